# The terms of a sum of kernels, and the names by which users know them.

# The terms of a kernel, in a list. A multiple of a sum is the sum of multiples.
summands <- function(kernel) {
  if (is.null(kernel)) {
    return(list())
  }
  if (kernel$type == "sum") {
    return(do.call(c, lapply(kernel$parts, summands)))
  }
  varying <- which(vapply(kernel$parts, `[[`, "", "type") != "constant")
  if (!kernel$type %in% c("product", "auto") || length(varying) != 1) {
    return(list(kernel))
  }
  lapply(summands(kernel$parts[[varying]]), function(term) {
    kernel$parts[[varying]] <- term
    kernel
  })
}

# Those terms, with names such as `rbf1(wt)` and `rbf2 * periodic`. `inputs` are
# the names of the model's inputs.
kernel_terms <- function(kernel, inputs) {
  columns <- leaf_columns(kernel, inputs)
  rest <- with_columns(leaf_labels(leaves(kernel)), columns)
  terms <- summands(map_leaves(kernel, function(leaf) {
    leaf$label <- rest[1]
    rest <<- rest[-1]
    leaf
  }))
  stats::setNames(terms, vapply(terms, function(term) {
    varying <- leaf_types(term) != "constant"
    labels <- vapply(leaves(term), `[[`, "", "label")
    paste(labels[varying | !any(varying)], collapse = " * ")
  }, ""))
}

# The inputs that were chosen for each leaf, as a string; "" for all of them.
leaf_columns <- function(kernel, inputs) {
  columns <- kernel$columns
  own <- toString(if (is.numeric(columns)) inputs[columns] else columns)
  # Within a warp, positions are those among its results.
  if (is_warp(kernel)) {
    return(rep(own, length(leaves(kernel))))
  }
  if (length(kernel$parts) == 0) {
    return(own[!is.null(kernel)])
  }
  unlist(lapply(kernel$parts, leaf_columns, inputs))
}

# Put the inputs of some terms, if any, in brackets after their labels.
with_columns <- function(labels, columns) {
  paste0(labels, ifelse(nzchar(columns), sprintf("(%s)", columns), ""))
}

# The `leaf_columns()` of each of some `names` from `hyperparameters()`.
parameter_columns <- function(kernel, inputs, names) {
  parameters <- kernel_parameters(kernel)
  leaf <- parameters$leaf[match(names, names(parameters$value))]
  replace(leaf_columns(kernel, inputs)[leaf], is.na(leaf), "")
}

# The terms of a sum of kernels, and the names by which users know them.

#' Split a kernel into the terms of its sum
#'
#' A multiple of a sum is the sum of the multiples.
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return List of kernels.
#' @noRd
summands <- function(kernel) {
  if (is.null(kernel)) {
    return(list())
  }
  if (kernel$type == "sum") {
    return(do.call(c, lapply(kernel$parts, summands)))
  }
  varying <- which(vapply(kernel$parts, `[[`, "", "type") != "constant")
  if (kernel$type != "product" || length(varying) != 1) {
    return(list(kernel))
  }
  lapply(summands(kernel$parts[[varying]]), function(term) {
    kernel$parts[[varying]] <- term
    kernel
  })
}

#' Split a kernel into named terms, such as `rbf1(wt)` and `rbf2 * periodic`
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param inputs Character vector. The model's inputs.
#' @return Named list of kernels.
#' @noRd
kernel_terms <- function(kernel, inputs) {
  labels <- full_leaf_labels(kernel, inputs)
  used <- 0
  label_leaves <- function(node) {
    if (length(node$parts) > 0) {
      node$parts <- lapply(node$parts, label_leaves)
    } else if (!is.null(node)) {
      used <<- used + 1
      node$label <- labels[used]
    }
    node
  }
  terms <- summands(label_leaves(kernel))
  stats::setNames(terms, vapply(terms, function(term) {
    parts <- leaves(term)
    varying <- vapply(parts, `[[`, "", "type") != "constant"
    labels <- vapply(parts, `[[`, "", "label")
    paste(labels[varying | !any(varying)], collapse = " * ")
  }, ""))
}

#' The inputs that were chosen for each kernel that has no parts
#'
#' @inheritParams kernel_terms
#' @return Character vector, laid out as by `leaves()`; `""` for all inputs.
#' @noRd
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

#' @rdname leaf_columns
#' @return From `full_leaf_labels()`, those in brackets after `leaf_labels()`.
#' @noRd
full_leaf_labels <- function(kernel, inputs) {
  with_columns(leaf_labels(leaves(kernel)), leaf_columns(kernel, inputs))
}

#' Put the inputs of some terms in brackets after their names
#'
#' @param labels,columns Character vectors. An element of `columns` may be `""`.
#' @return Character vector.
#' @noRd
with_columns <- function(labels, columns) {
  paste0(labels, ifelse(nzchar(columns), sprintf("(%s)", columns), ""))
}

#' The inputs that each of some hyperparameters concerns
#'
#' @inheritParams kernel_terms
#' @param names Character vector, as from `hyperparameters()`.
#' @return Character vector; `""` unless its kernel has `columns`.
#' @noRd
parameter_columns <- function(kernel, inputs, names) {
  parameters <- kernel_parameters(kernel)
  leaf <- parameters$leaf[match(names, names(parameters$value))]
  replace(leaf_columns(kernel, inputs)[leaf], is.na(leaf), "")
}

# A sum that is longer than this is written with a term on each line.
most_sum_characters <- 60

#' Write a kernel on one line, or a long sum with a term on each
#'
#' @param kernel A `bayeskern_kernel`.
#' @return String, which may hold line breaks.
#' @noRd
format_in_lines <- function(kernel) {
  text <- format(kernel)
  short <- length(kernel$parts) < 3 && nchar(text) <= most_sum_characters
  if (kernel$type != "sum" || short) {
    return(text)
  }
  paste(vapply(kernel$parts, format_part, "", "sum"), collapse = " +\n")
}

#' Make a kernel that has no parts
#'
#' A kernel is a tree of plain lists, whose leaves have the hyperparameters.
#' Each node has its `type`, its `maker` (the constructor's name), its `parts`,
#' and the elements below. `ard` says whether each column has a lengthscale.
#' `prepare_kernel()` adds what depends on the training inputs.
#'
#' @param type String. The constructor's name after `kern_`.
#' @param variance,columns The arguments as the user gave them.
#' @param parameters Named list of results of `as_hyperparameter()`.
#' @param settings Named list of what is never learned.
#' @param takes String or `NULL`, as described in kernel-inputs.R.
#' @return A list of class `bayeskern_kernel`.
#' @noRd
new_kernel <- function(type, variance, columns = NULL, parameters = list(),
                       settings = list(), takes = "numbers") {
  kernel <- new_composite(type, list(), settings, columns, takes)
  parameters$variance <- as_hyperparameter(variance, "variance")
  kernel$parameters <- parameters
  kernel
}

# A kernel that is made from a list of others.
new_composite <- function(type, parts, settings = list(), columns = NULL,
                          takes = NULL) {
  structure(
    list(
      type = type, maker = paste0("kern_", type), parts = parts,
      settings = settings, columns = check_columns(columns), takes = takes,
      ard = FALSE
    ),
    class = c("bayeskern_kernel", "bayeskern_specification")
  )
}

# Refuse anything but a kernel, with a hint if it is a basis.
check_is_kernel <- function(kernel, name = "kernel") {
  if (inherits(kernel, "bayeskern_basis")) {
    abort(
      "argument", "{.arg {name}} must be a kernel, not a basis.",
      "Give it as {.arg basis}, or wrap it in {.fn kern_features}."
    )
  }
  wanted <- "a kernel, such as kern_rbf() with its parentheses"
  check_class(kernel, "kernel", name, wanted)
}

# The nodes without parts of a kernel, or of its features, from left to right.
leaves <- function(node) {
  if (length(node$parts) > 0) {
    unlist(lapply(node$parts, leaves), recursive = FALSE)
  } else if (!is.null(node)) {
    list(node)
  }
}

# The type of each leaf.
leaf_types <- function(kernel) vapply(leaves(kernel), `[[`, "", "type")

# Apply a function to each leaf, from left to right, and keep the tree's shape.
map_leaves <- function(kernel, change) {
  if (length(kernel$parts) > 0) {
    replace(kernel, "parts", list(lapply(kernel$parts, map_leaves, change)))
  } else if (!is.null(kernel)) {
    change(kernel)
  }
}

#' Fit a specification to its training inputs
#'
#' Columns are found, and lengthscales are laid out by column. A variance with
#' no value becomes 1, and is marked as `provisional`.
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param x Double matrix of inputs.
#' @param blueprint List that says how `x` was encoded, or `NULL` if it was not.
#' @return An object like `kernel`.
#' @noRd
prepare_kernel <- function(kernel, x, blueprint = NULL) {
  if (is.null(kernel)) {
    return(NULL)
  }
  layout <- input_layout(x, blueprint)
  kernel <- locate_inputs(kernel, x, layout)
  if (length(kernel$parts) == 0) {
    return(prepare_leaf(kernel, x, blueprint))
  }
  if (kernel$type == "auto") {
    kernel <- locate_map(kernel, x, layout)
    x <- take_rows(x, integer())
  }
  if (is_warp(kernel)) {
    x <- own_features(kernel, x)
    # Codes stay the last columns.
    each <- seq_len(NCOL(x))
    coded <- utils::tail(each, kernel$map[["coded"]] %||% 0)
    blueprint <- if (length(coded) > 0) {
      list(terms = each, assign = each, coded = coded)
    }
  }
  kernel$parts <- lapply(kernel$parts, prepare_kernel, x, blueprint)
  kernel
}

# The part of `prepare_kernel()` that is for a kernel without parts.
prepare_leaf <- function(kernel, x, blueprint) {
  if (kernel$type == "matern" && is.null(kernel$settings$nu)) {
    abort(
      "argument", "The kernel's {.arg nu} has no value. Give a number.",
      "Only {.fn gaussian_process}, {.fn rvm} and {.fn kernel_ridge} learn it."
    )
  }
  if (is.na(kernel$parameters$variance$value)) {
    kernel$parameters$variance[c("value", "provisional")] <- list(1, TRUE)
  }
  if (kernel$ard) {
    width <- kernel$parameters$lengthscale
    numbers <- intersect(c("value", "lower", "upper"), names(width))
    kernel$parameters$lengthscale[numbers] <- lapply(
      width[numbers], by_column, selected_inputs(kernel, x[0, , drop = FALSE])
    )
  }
  if (kernel$type == "fisher") {
    kernel$whitening <- fisher_whitening(kernel, selected_inputs(kernel, x))
  }
  if (kernel$type == "features") {
    kernel$settings$basis <- prepare_basis(kernel$settings$basis, x, blueprint)
  }
  kernel
}

# A lengthscale for each column of `x`, named by it, from one value or one each.
by_column <- function(values, x) {
  columns <- colnames(x, do.NULL = FALSE, prefix = "x")
  # hyperparameters() puts "lengthscale." or "rbf1.lengthscale." before a name.
  if (!is.null(names(values)) && !setequal(names(values), columns)) {
    names(values) <- sub("^([^.]*[.])?lengthscale[.]", "", names(values))
  }
  named <- !is.null(names(values)) && !is.null(colnames(x))
  if (!length(values) %in% c(1, ncol(x)) ||
    (named && !setequal(names(values), columns))) {
    abort(
      "argument",
      "{.arg lengthscale} must have one value, or one for each column.",
      "The {ncol(x)} column{?s} {?is/are} {.val {columns}}."
    )
  }
  stats::setNames(
    if (named) values[columns] else rep_len(values, ncol(x)), columns
  )
}

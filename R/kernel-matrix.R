#' Evaluate a kernel
#'
#' The inputs are used as given: nothing is standardised. A `variance` left
#' `NULL` counts as 1 and `learn(v)` as `v`; any other `NULL` is an error.
#'
#' @param kernel A kernel, such as [kern_rbf()].
#' @param x,y Numeric matrices or data frames with a row for each input, or
#'   numeric vectors with an element for each. If both have column names, the
#'   columns are matched by name.
#' @return A numeric matrix, with `k(x[i, ], y[j, ])` in row `i` and column `j`.
#' @examples
#' kernel_matrix(kern_rbf(lengthscale = 2), c(0, 1, 3))
#' kernel_matrix(kern_linear(), iris[1:2, 1:4], iris[51:53, 1:4])
#' @export
kernel_matrix <- function(kernel, x, y = x) {
  check_is_kernel(kernel)
  left <- as_kernel_inputs(x, "x")
  right <- align_columns(as_kernel_inputs(y, "y"), left)
  kernel <- prepare_kernel(kernel, left)
  parameters <- kernel_parameters(kernel)
  unknown <- unique(parameters$role[is.na(parameters$value)])
  if (length(unknown) > 0) {
    abort(
      "argument", "The kernel's {.arg {unknown}} has no value.",
      "Only a model can learn it. Give a number."
    )
  }
  check_memory(
    as.double(nrow(left)) * nrow(right), "This kernel matrix",
    "Evaluate it in blocks of rows."
  )
  call_core(cpp_design_matrix, list(bind_kernel(kernel, left, right)))
}

#' Turn what the user gave into a matrix of inputs
#'
#' @param inputs Matrix, data frame or vector.
#' @param name String. The argument's name.
#' @return Double matrix.
#' @noRd
as_kernel_inputs <- function(inputs, name) {
  values <- if (is.null(inputs)) inputs else as.matrix(inputs)
  check_argument(
    is.numeric(values) && ncol(values) > 0, inputs, name,
    "a numeric matrix, data frame or vector"
  )
  if (!all(is.finite(values))) {
    abort("argument", "{.arg {name}} has missing or infinite values.")
  }
  storage.mode(values) <- "double"
  values
}

#' Put the columns of `right` in the order of those of `left`
#'
#' @param right,left Double matrices.
#' @return Double matrix.
#' @noRd
align_columns <- function(right, left) {
  by_name <- !is.null(colnames(left)) && !is.null(colnames(right)) &&
    !identical(colnames(left), colnames(right))
  if (ncol(left) != ncol(right) ||
    (by_name && !setequal(colnames(left), colnames(right)))) {
    abort("argument", "{.arg x} and {.arg y} must have the same columns.")
  }
  if (by_name) right[, colnames(left), drop = FALSE] else right
}

#' Bind a kernel to two sets of inputs, in the form that C++ reads
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param left,right Double matrices.
#' @return A list.
#' @noRd
bind_kernel <- function(kernel, left, right) {
  c(
    list(type = kernel$type, left = left, right = right),
    kernel$settings, lapply(kernel$parameters, `[[`, "value")
  )
}

#' Evaluate a kernel
#'
#' The inputs are used as given: nothing is standardised, and a factor is a 0/1
#' column for each level. A `variance` left `NULL` counts as 1 and `learn(v)` as
#' `v`; any other `NULL` is an error. What a kernel takes from its training
#' rows, such as the Fisher information, it takes from `y`.
#'
#' @param kernel A kernel, such as [kern_rbf()].
#' @param x,y Matrices or data frames with a row for each input, or vectors or
#'   lists with an element for each. If both have column names, the columns are
#'   matched by name.
#' @return A numeric matrix, with `k(x[i, ], y[j, ])` in row `i` and column `j`.
#'   The names of a vector or list label them.
#' @seealso [check_kernel()]
#' @examples
#' kernel_matrix(kern_rbf(lengthscale = 2), c(0, 1, 3))
#' kernel_matrix(kern_linear(), iris[1:2, 1:4], iris[51:53, 1:4])
#' kernel_matrix(kern_string(2), c("banana", "bandana", "cabana"))
#' @export
kernel_matrix <- function(kernel, x, y = x) {
  check_is_kernel(kernel)
  sets <- c(list(x = x), if (!missing(y)) list(y = y))
  given <- given_inputs(sets, input_readers(kernel))
  left <- given$sets[[1]]
  right <- given$sets[[length(given$sets)]]
  kernel <- valued_kernel(kernel, right, given$blueprint)
  check_memory(
    as.double(nrow(left)) * nrow(right), "This kernel matrix",
    "Evaluate it in blocks of rows."
  )
  values <- kernel_values(kernel, left, right)
  rownames(values) <- element_names(x, nrow(left))
  colnames(values) <- element_names(y, nrow(right))
  values
}

# The names of `count` inputs, if they are the elements of a vector or list.
element_names <- function(x, count) {
  if (is.null(dim(x)) && length(x) == count) names(x)
}

# Prepare a kernel for use outside a model, where nothing is learned.
valued_kernel <- function(kernel, x, blueprint) {
  kernel <- prepare_kernel(kernel, x, blueprint)
  parameters <- kernel_parameters(kernel)
  unknown <- unique(parameters$role[is.na(parameters$value)])
  if (length(unknown) > 0) {
    abort(
      "argument", "The kernel's {.arg {unknown}} {?has/have} no value.",
      "Only a model can learn it. Give a number."
    )
  }
  kernel
}

# Refuse a kernel matrix that has overflowed on the argument of this `name`.
check_finite_gram <- function(gram, name) {
  if (!all(is.finite(gram))) {
    abort(
      "numerical",
      "The kernel has infinite or missing values on {.arg {name}}.",
      "Rescale the inputs, or use {.code normalize = TRUE}."
    )
  }
  gram
}

#' Is a kernel valid on some inputs?
#'
#' A kernel is an inner product of features exactly if its Gram matrix \eqn{K}
#' is symmetric and has no negative eigenvalue, whatever the inputs. So a
#' failure here is a proof, and a pass only evidence. [rvm()] does not need a
#' valid kernel.
#'
#' @inheritParams kernel_matrix
#' @param x Inputs, as for [kernel_matrix()]; for `print()`, the result.
#' @param tolerance Positive number. The asymmetry to put down to rounding, as a
#'   share of the largest element, and likewise for a negative eigenvalue.
#' @param ... Not used.
#' @return A list of class `bayeskern_kernel_check`: the logicals `symmetric`
#'   and `positive_semidefinite`, which both judge \eqn{K}; `valid`, which is
#'   `TRUE` if both are; and `smallest_eigenvalue`, that of
#'   \eqn{(K + K^\top) / 2}.
#' @inherit kernels references
#' @examples
#' check_kernel(kern_rbf(1), iris[1:4])
#' check_kernel(kern_sigmoid(slope = 1, offset = -1), seq(-2, 2, by = 0.1))
#' @export
check_kernel <- function(kernel, x, tolerance = 1e-10) {
  check_positive(tolerance, "tolerance")
  check_memory(4 * NROW(x)^2, "This check", "Use a sample of the rows.")
  gram <- check_finite_gram(kernel_matrix(kernel, x), "x")
  values <- eigen(gram / 2 + t(gram) / 2, TRUE, only.values = TRUE)$values
  symmetric <- max(abs(gram - t(gram))) <= tolerance * max(abs(gram))
  positive <- min(values) >= -tolerance * max(abs(values))
  structure(
    list(
      valid = symmetric && positive, symmetric = symmetric,
      positive_semidefinite = positive, smallest_eigenvalue = min(values)
    ),
    class = "bayeskern_kernel_check"
  )
}

#' @rdname check_kernel
#' @export
print.bayeskern_kernel_check <- function(x, ...) {
  writeLines(sprintf(
    "The Gram matrix is %ssymmetric and %spositive semidefinite.",
    if (x$symmetric) "" else "NOT ", if (x$positive_semidefinite) "" else "NOT "
  ))
  writeLines(sprintf("Its smallest eigenvalue is %.3g.", x$smallest_eigenvalue))
  invisible(x)
}

#' Kernels on numeric inputs
#'
#' With \eqn{r} the Euclidean distance between inputs \eqn{x} and \eqn{z}, and
#' \eqn{l} the lengthscale, each kernel is `variance` times:
#'
#' | Kernel | Value |
#' |---|---|
#' | `kern_rbf()` | \eqn{\exp(-r^2 / (2 l^2))} |
#' | `kern_linear()` | \eqn{x^\top z} |
#' | `kern_polynomial()` | \eqn{(x^\top z + \mathrm{offset})^\mathrm{degree}} |
#' | `kern_spline()` | the product over columns of the linear spline below |
#'
#' The linear spline is \eqn{1 + xz + xzm - (x + z) m^2 / 2 + m^3 / 3} with
#' \eqn{m = \min(x, z)}. It is not positive semidefinite on negative inputs,
#' which does not matter to [rvm()].
#'
#' A hyperparameter that is `NULL` is learned, a number is held, and
#' [learn()] gives a starting value. Models standardise numeric inputs unless
#' `scale = FALSE`, so lengthscales are in standard deviations. The `gamma` of
#' libsvm and the `sigma` of kernlab equal \eqn{1 / (2 l^2)}.
#'
#' @param lengthscale `NULL`, [learn()] or a positive number; or a vector with
#'   one for each column, matched by name if it has names.
#' @param variance `NULL`, [learn()] or a positive number. A model that cannot
#'   identify it, such as [rvm()], holds it at 1 unless it is a number.
#' @param ard Logical. `TRUE` gives each column its own lengthscale (automatic
#'   relevance determination), so that irrelevant inputs drop out.
#' @param degree A whole number, at least 1. It is never learned.
#' @param offset `NULL`, [learn()] or a number, at least 0.
#' @return An object of class `bayeskern_kernel`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine
#'   Learning*, chapter 6. Springer.
#' @seealso [kernel_matrix()] to evaluate a kernel.
#' @examples
#' kern_rbf(lengthscale = 2)
#' kernel_matrix(kern_polynomial(degree = 3), 1:3)
#' rvm(dist ~ speed, cars, kernel = kern_spline())
#' @name kernels
NULL

#' @rdname kernels
#' @export
kern_rbf <- function(lengthscale = NULL, variance = NULL, ard = FALSE) {
  check_flag(ard, "ard")
  lengthscale <- as_hyperparameter(lengthscale, "lengthscale", several = TRUE)
  new_kernel(
    "rbf", list(lengthscale = lengthscale), variance,
    ard = ard || length(lengthscale$value) > 1
  )
}

#' @rdname kernels
#' @export
kern_linear <- function(variance = NULL) {
  new_kernel("linear", list(), variance)
}

#' @rdname kernels
#' @export
kern_polynomial <- function(degree = 2, offset = 1, variance = NULL) {
  check_count(degree, "degree")
  offset <- as_hyperparameter(offset, "offset", zero = TRUE)
  new_kernel(
    "polynomial", list(offset = offset), variance,
    settings = list(degree = as.integer(degree))
  )
}

#' @rdname kernels
#' @export
kern_spline <- function(variance = NULL) {
  new_kernel("spline", list(), variance)
}

#' Kernels on numeric inputs
#'
#' With \eqn{r} the Euclidean distance between inputs \eqn{x} and \eqn{z}, and
#' \eqn{l} the lengthscale, each kernel is `variance` times:
#'
#' | Kernel | Value |
#' |---|---|
#' | `kern_rbf()` | \eqn{\exp(-r^2 / (2 l^2))} |
#' | `kern_exponential()`, `kern_matern(nu = 0.5)` | \eqn{\exp(-r / l)} |
#' | `kern_matern(nu = 1.5)` | \eqn{(1 + a) e^{-a}}, \eqn{a = \sqrt{3} r / l} |
#' | `kern_matern()` | \eqn{(1 + a + a^2/3) e^{-a}}, \eqn{a = \sqrt{5} r / l} |
#' | `kern_rational_quadratic()` | \eqn{(1 + r^2 / (2 s l^2))^{-s}} |
#' | `kern_periodic()` | \eqn{\prod_d \exp(-2 \sin^2(\pi r_d / p) / l^2)} |
#' | `kern_linear()` | \eqn{x^\top z} |
#' | `kern_polynomial()` | \eqn{(x^\top z + \mathrm{offset})^\mathrm{degree}} |
#' | `kern_constant()` | 1 |
#' | `kern_sigmoid()` | \eqn{\tanh(b x^\top z + \mathrm{offset})} |
#' | `kern_spline()` | the product over columns of the linear spline below |
#'
#' Here \eqn{s} is the `shape`, \eqn{p} the `period`, \eqn{b} the `slope`, and
#' \eqn{r_d} the distance in column \eqn{d}. The linear spline is
#' \eqn{1 + xz + xzm - (x + z) m^2 / 2 + m^3 / 3} with \eqn{m = \min(x, z)}. On
#' negative inputs it is not positive semidefinite, and the sigmoid seldom is,
#' which does not matter to [rvm()].
#'
#' A hyperparameter that is `NULL` is learned, a number is held, and
#' [learn()] gives a start or bounds. Models standardise numeric inputs unless
#' `scale = FALSE`, so lengthscales are in standard deviations. The `gamma` of
#' libsvm and the `sigma` of kernlab equal \eqn{1 / (2 l^2)}.
#'
#' @param lengthscale `NULL`, [learn()] or a positive number; or a vector with
#'   one for each column, matched by name if it has names. It may also be the
#'   whole result of [hyperparameters()] for a fit with the same kernel, which
#'   holds all the kernel's values but for a `variance` of 1.
#' @param variance `NULL`, [learn()] or a positive number. A model that cannot
#'   identify it, such as [rvm()], holds it at 1 unless it is a number.
#' @param ard Logical. `TRUE` gives each column its own lengthscale (automatic
#'   relevance determination), so that irrelevant inputs drop out.
#' @param columns The inputs to use: `NULL` for all, or their names or positions
#'   among the columns of `x` or the terms of the formula. A factor counts as
#'   one.
#' @param nu The smoothness: 0.5, 1.5, 2.5, or `Inf` for the Gaussian kernel.
#'   With `NULL`, [gaussian_process()] takes the one with the highest evidence,
#'   and [rvm()] and [kernel_ridge()] the one that a process would.
#' @param shape,slope `NULL`, [learn()] or a positive number.
#' @param period `NULL`, [learn()] or a positive number, always in the data's
#'   own units: days for a `Date`, seconds for a time. The evidence has many
#'   peaks along it, so give a start or bounds if you know them.
#' @param degree A whole number, at least 1. It is never learned.
#' @param offset `NULL`, [learn()] or a number; for the polynomial, at least 0.
#'   A learned one is positive.
#' @param A `NULL`, or a symmetric positive semidefinite matrix with a row for
#'   each column, which makes the kernel \eqn{x^\top A z}.
#' @return An object of class `bayeskern_kernel`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine
#'   Learning*, chapter 6. Springer.
#'
#' Rasmussen, C. E. and Williams, C. K. I. (2006). *Gaussian Processes for
#' Machine Learning*, chapter 4. MIT Press.
#' @seealso [kernel_matrix()] to evaluate a kernel and
#'   [plot()][plot.bayeskern_kernel] to draw it; [kernel-algebra] to combine
#'   kernels; [structured-kernels], [generative-kernels] and [custom-kernels]
#'   for other inputs.
#' @examples
#' kern_rbf(lengthscale = 2)
#' kernel_matrix(kern_polynomial(degree = 3), 1:3)
#' kernel_matrix(kern_periodic(1, period = 12), c(0, 3, 12))
#' rvm(dist ~ speed, cars, kernel = kern_spline())
#' rvm(accel ~ times, MASS::mcycle, kernel = kern_matern(nu = 1.5))
#' @name kernels
NULL

# A kernel that has a lengthscale, and perhaps other `parameters`. All are as
# the user gave them.
new_stationary <- function(type, lengthscale, variance, ard, columns,
                           parameters = list(), settings = list()) {
  check_flag(ard, "ard")
  arguments <- unpacked(
    c(list(lengthscale = lengthscale), parameters, list(variance = variance))
  )
  roles <- setdiff(names(arguments), "variance")
  parameters <- Map(
    as_hyperparameter, arguments[roles], roles, roles == "lengthscale"
  )
  kernel <- new_kernel(type, arguments$variance, columns, parameters, settings)
  kernel$ard <- ard || any(lengths(parameters$lengthscale) > 1)
  kernel
}

# Deal out the result of `hyperparameters()` among a constructor's `arguments`,
# if it was given as the `lengthscale`. What the user gave by name stays.
unpacked <- function(arguments) {
  values <- arguments$lengthscale
  roles <- sub("[.].*", "", names(values))
  packed <- "lengthscale" %in% roles &&
    ("variance" %in% roles || all(roles == "lengthscale"))
  if (!is.numeric(values) || !packed) {
    return(arguments)
  }
  # Most models hold the variance at 1, which would flatten a process.
  roles[roles == "variance" & values == 1] <- "unused"
  arguments["lengthscale"] <- list(NULL)
  for (role in intersect(names(arguments), roles)) {
    arguments[[role]] <- arguments[[role]] %||% values[roles == role]
  }
  arguments
}

#' @rdname kernels
#' @export
kern_rbf <- function(lengthscale = NULL, variance = NULL, ard = FALSE,
                     columns = NULL) {
  new_stationary("rbf", lengthscale, variance, ard, columns)
}

#' @rdname kernels
#' @export
kern_exponential <- function(lengthscale = NULL, variance = NULL, ard = FALSE,
                             columns = NULL) {
  new_stationary("exponential", lengthscale, variance, ard, columns)
}

#' @rdname kernels
#' @export
kern_matern <- function(lengthscale = NULL, variance = NULL, ard = FALSE,
                        columns = NULL, nu = 2.5) {
  usable <- is.numeric(nu) && length(nu) == 1 && nu %in% matern_smoothnesses
  check_argument(is.null(nu) || usable, nu, "nu", "NULL, 0.5, 1.5, 2.5 or Inf")
  kernel <- new_stationary(
    "matern", lengthscale, variance, ard, columns,
    settings = list(nu = nu)
  )
  if (is.null(nu)) kernel$learns_nu <- TRUE
  kernel
}

#' @rdname kernels
#' @export
kern_rational_quadratic <- function(lengthscale = NULL, variance = NULL,
                                    ard = FALSE, columns = NULL, shape = NULL) {
  new_stationary(
    "rational_quadratic", lengthscale, variance, ard, columns,
    list(shape = shape)
  )
}

#' @rdname kernels
#' @export
kern_periodic <- function(lengthscale = NULL, variance = NULL, ard = FALSE,
                          columns = NULL, period = NULL) {
  new_stationary(
    "periodic", lengthscale, variance, ard, columns,
    list(period = period)
  )
}

#' @rdname kernels
#' @export
kern_linear <- function(variance = NULL, columns = NULL,
                        A = NULL) { # nolint: object_name_linter.
  kernel <- new_kernel("linear", variance, columns)
  if (!is.null(A)) {
    kernel$settings$A <- A
    kernel$root <- semidefinite_root(A)
  }
  kernel
}

# A matrix whose `tcrossprod()` is the argument `A` of a linear kernel.
semidefinite_root <- function(form) {
  symmetric <- is.matrix(form) && is_finite_numbers(form) &&
    isSymmetric(unname(form))
  parts <- if (symmetric) eigen(form, symmetric = TRUE)
  check_argument(
    symmetric && min(parts$values) >= -1e-10 * max(abs(parts$values)),
    form, "A", "a symmetric positive semidefinite matrix"
  )
  t(t(parts$vectors) * sqrt(pmax(parts$values, 0)))
}

# The features whose inner product is a linear kernel.
linear_features <- function(kernel, inputs) {
  if (is.null(kernel$root)) {
    return(inputs)
  }
  if (nrow(kernel$root) != ncol(inputs)) {
    abort(
      "argument",
      "{.arg A} must have a row for each of the {ncol(inputs)} column{?s}."
    )
  }
  inputs %*% kernel$root
}

#' @rdname kernels
#' @export
kern_polynomial <- function(degree = 2, offset = 1, variance = NULL,
                            columns = NULL) {
  check_count(degree, "degree")
  new_kernel(
    "polynomial", variance, columns,
    list(offset = as_hyperparameter(offset, "offset", least = 0)),
    list(degree = as.integer(degree))
  )
}

#' @rdname kernels
#' @export
kern_constant <- function(variance = NULL) {
  new_kernel("constant", variance, takes = NULL)
}

#' @rdname kernels
#' @export
kern_sigmoid <- function(slope = NULL, offset = 1, variance = NULL,
                         columns = NULL) {
  new_kernel("sigmoid", variance, columns, list(
    slope = as_hyperparameter(slope, "slope"),
    offset = as_hyperparameter(offset, "offset", least = -Inf)
  ))
}

#' @rdname kernels
#' @export
kern_spline <- function(variance = NULL, columns = NULL) {
  new_kernel("spline", variance, columns)
}

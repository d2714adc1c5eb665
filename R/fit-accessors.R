#' What a fit has learned
#'
#' @param fit A fit, such as that of [rvm()].
#' @param ... Must be empty.
#' @return
#' * `effective_parameters()`: a number. For an RVM it is the sum over weights
#'   of \eqn{\gamma_j = 1 - \alpha_j \Sigma_{jj}}, the bias included. So it is
#'   for a Bayesian linear model; for a smoother it is the trace of the matrix
#'   that maps outcomes to fitted values.
#' * `log_evidence()`: a number, the log marginal likelihood with every
#'   constant, in the outcome's units. An RVM maximises it over one precision
#'   for each row, so compare models with [compare_evidence()]. That of a
#'   process with neighbours has an attribute `"approximation"`.
#' * `hyperparameters()`: a named numeric vector of the kernel's, the prior's,
#'   the penalty's and the noise's, learned and held alike.
#' * `converged()`: `TRUE` or `FALSE`.
#' @seealso [relevance_vectors()]
#' @examples
#' fit <- rvm(dist ~ speed, cars)
#' effective_parameters(fit)
#' log_evidence(fit)
#' hyperparameters(fit)
#' converged(fit)
#' @name accessors
NULL

#' @rdname accessors
#' @export
effective_parameters <- function(fit, ...) UseMethod("effective_parameters")

#' @rdname accessors
#' @export
log_evidence <- function(fit, ...) UseMethod("log_evidence")

#' @rdname accessors
#' @export
hyperparameters <- function(fit, ...) UseMethod("hyperparameters")

#' @rdname accessors
#' @export
converged <- function(fit, ...) UseMethod("converged")

#' @export
log_evidence.bayeskern_fit <- function(fit, ...) {
  check_dots_empty(...)
  check_fit(fit)$log_evidence %||% refuse_request(fit, "evidence")
}

#' @export
effective_parameters.bayeskern_fit <- function(fit, ...) {
  check_dots_empty(...)
  check_fit(fit)$effective_parameters
}

#' @export
hyperparameters.bayeskern_fit <- function(fit, ...) {
  check_dots_empty(...)
  check_fit(fit)$hyperparameters
}

#' @export
converged.bayeskern_fit <- function(fit, ...) {
  check_dots_empty(...)
  check_fit(fit)$converged
}

#' The kernel of a fit, to use again
#'
#' @param fit A fit that has a kernel.
#' @param hold Logical. `TRUE` holds each hyperparameter at its value. `FALSE`
#'   leaves those that the fit learned to be learned again, from there. What
#'   [kern_auto()] chose stays either way.
#' @param ... Must be empty.
#' @return An object of class `bayeskern_kernel`, for any model or for
#'   [kernel_matrix()]. Only a Gaussian process learns a kernel's overall
#'   scale. From another model that scale is 1, and is left for a process to
#'   learn.
#'
#'   Lengthscales are in the standard deviations of whatever data the kernel is
#'   given, unless the model has `scale = FALSE`. But one from [kern_auto()] or
#'   [kern_space()] keeps the data's own units, and is the same function
#'   everywhere.
#' @examples
#' fit <- gaussian_process(mpg ~ wt + hp + qsec, mtcars, kern_rbf(ard = TRUE))
#' kernel <- learned_kernel(fit)
#' kernel
#' rvm(mpg ~ wt + hp + qsec, mtcars, kernel)
#' @export
learned_kernel <- function(fit, ...) UseMethod("learned_kernel")

#' @rdname learned_kernel
#' @export
learned_kernel.bayeskern_fit <- function(fit, ..., hold = TRUE) {
  check_dots_empty(...)
  kernel <- check_fit(fit)$design$kernel %||% refuse_request(fit, "kernel")
  if (check_flag(hold, "hold")) kernel <- hold_all(kernel)
  if (model_name(fit) == "gaussian_process") kernel else free_scale(kernel)
}

#' The relevance vectors of a fit
#'
#' @param fit A fit from [rvm()].
#' @param ... Must be empty.
#' @return A data frame with a row for each kernel basis function in the model:
#'   * `index`: the row of the data as given, before `subset` and `na.action`.
#'     Of rows with the same inputs, it is the first.
#'   * `weight`, `sd`: the posterior mode and standard deviation of its weight.
#'   * `alpha`: the prior precision of the weight.
#'   * `gamma`: how well the data determine the weight, from 0 to 1.
#'   * `class`: with more than two classes, the one whose latent function it
#'     belongs to. A row of the data may serve several.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' vectors <- relevance_vectors(fit)
#' cbind(MASS::mcycle[vectors$index, ], vectors)
#' @export
relevance_vectors <- function(fit, ...) UseMethod("relevance_vectors")

#' @export
relevance_vectors.bayeskern_fit <- function(fit, ...) {
  refuse_request(fit, "relevance vectors")
}

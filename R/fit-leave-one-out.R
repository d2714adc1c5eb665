#' Leave-one-out predictions
#'
#' The prediction for each training row from all the others, in closed form,
#' which exists for regression and for the
#' [beta classifier][summary.bayeskern_beta_classifier]. Exact repeats of a row
#' are left out with it.
#'
#' The hyperparameters stay as they are. For an RVM these include the choice of
#' relevance vectors, which has seen every row, so the errors are optimistic:
#' do not use them to choose a kernel.
#'
#' @param fit A fit, such as that of [rvm()].
#' @param ... Must be empty.
#' @return A numeric vector or matrix, like that of [fitted()].
#' @examples
#' fit <- rvm(dist ~ speed, cars)
#' sqrt(mean((cars$dist - loo_predictions(fit))^2))
#' @export
loo_predictions <- function(fit, ...) UseMethod("loo_predictions")

#' @export
loo_predictions.bayeskern_fit <- function(fit, ...) {
  check_dots_empty(...)
  fit <- check_leave_one_out(fit)
  if (!has_error_bars(fit)) refuse_request(fit, "closed form for this")
  latent <- latent_prediction(fit, fit$training$x, "textbook")
  leave_one_out(fit, latent$mean, latent$variance)
}

#' Open a fit whose leave-one-out predictions need a closed form
#'
#' @param fit A `bayeskern_fit`.
#' @return The result of `check_fit()`.
#' @noRd
check_leave_one_out <- function(fit) {
  fit <- check_fit(fit)
  fit$family$conjugate || abort(
    "unsupported", "{.fn loo_predictions} is for regression with normal noise.",
    "This is a fit for {fit$family$title}. Cross-validate it instead."
  )
  fit
}

#' Leave-one-out predictions of a Bayesian linear model
#'
#' With leverage h, the left-out residual is e / (1 - h).
#'
#' @param fit A `bayeskern_fit` for regression.
#' @param mean,variance Double matrices of one column. The posterior of the
#'   function at the training rows.
#' @return Double vector, as from `fitted()`.
#' @noRd
leave_one_out <- function(fit, mean, variance) {
  y <- fit$training$response$y
  errors <- net_outcome(fit$training$response) - mean[, 1]
  first <- first_copies(fit$training)
  weights <- sum_onto_first(error_weights(fit$training$response), first)[first]
  leverage <- weights * variance[, 1] / noise_level(fit$family)^2
  prediction_rows(fit, NULL)$restore(y - errors / (1 - leverage))
}

#' Leave-one-out predictions for all training rows, from those of a problem
#'
#' @param fit A `bayeskern_fit` for regression, with its `kernel_rows`.
#' @param values Double vector with an element for each of those.
#' @return Double vector, as from `fitted()`. A row without weight was never in.
#' @noRd
spread_left_out <- function(fit, values) {
  first <- first_copies(fit$training)
  values <- values[match(first, first[fit$kernel_rows])]
  unused <- take_rows(fit$training$x, is.na(values))
  offset <- fit$training$response$offset[is.na(values)] %||% 0
  values[is.na(values)] <- latent_prediction(fit, unused, "none")$mean + offset
  prediction_rows(fit, NULL)$restore(values)
}

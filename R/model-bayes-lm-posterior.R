#' Bring a regression's posterior into line with its factor and its prior
#'
#' @param fit A `bayeskern_bayes_lm`.
#' @param spectrum List from `prior_spectrum()`, for the fit's prior.
#' @param averaged The same for the prior of its calibration, if that has one.
#' @return `fit`.
#' @noRd
with_posterior <- function(fit,
                           spectrum = prior_spectrum(fit$factor, fit$prior),
                           averaged = NULL) {
  response <- fit$training$response
  variance <- noise_level(fit$family)^2
  ridge <- fit$alpha * variance
  total <- sum(response$weights)
  mean <- shrunken_weights(spectrum, fit$prior, ridge)
  fit$effective_parameters <- ridge_freedom(spectrum, ridge) + spectrum$flat
  fit$log_likelihood <- log_precision(response) +
    gaussian_log_likelihood(squared_errors(fit$factor, mean), total, variance)
  fit$log_evidence <- log_precision(response) +
    linear_evidence(spectrum, ridge, variance, total)
  if (!is.finite(fit$log_evidence)) {
    abort(
      "numerical", "The evidence is not a finite number.",
      "Give {.arg alpha} and {.arg noise_sd} in the outcome's units."
    )
  }
  calibration <- fit$calibration
  root <- if (is.null(calibration$ridges)) {
    shrunken_root(spectrum, fit$prior, ridge, variance)
  } else if (is.null(calibration$prior)) {
    averaged_root(spectrum, fit$prior, calibration, mean)
  } else {
    averaged <- averaged %||% prior_spectrum(fit$factor, calibration$prior)
    averaged_root(averaged, calibration$prior, calibration, mean)
  }
  fit$blocks <- one_block(mean, root)
  fit
}

#' A root of the expected squared error of some weights, over all ridges
#'
#' @inheritParams shrunken_weights
#' @param posterior List from `ridge_posterior()`.
#' @param weights Double matrix of one column.
#' @return Double matrix.
#' @noRd
averaged_root <- function(spectrum, prior, posterior, weights) {
  ridges <- posterior$ridges
  shares <- posterior$shares
  errors <- shrunken_weights(spectrum, prior, ridges) - c(weights)
  cbind(
    shrunken_root(spectrum, prior, ridges, shares * posterior$variances),
    errors * rep(sqrt(shares), each = nrow(errors))
  )
}

# The fit keeps only the calibrated covariance, since each may be large.
# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
weight_posterior.bayeskern_bayes_lm <- function(fit, variance) {
  if (!variance %in% c("none", "calibrated") && length(fit$calibration) > 0) {
    fit <- with_posterior(replace(fit, "calibration", NULL))
  }
  fit$blocks
}
# nolint end

#' Draw weights from their posterior
#'
#' Draws from the Gaussian whose mean is [coef()] and whose covariance is
#' [vcov()], with R's generator.
#'
#' @param fit A fit from [bayes_lm()] or [bayes_logit()].
#' @param n Whole number. How many sets of weights to draw.
#' @return A numeric matrix with a row for each weight and a column for each
#'   draw.
#' @inherit bayes_lm references
#' @seealso [draw_functions()]
#' @examples
#' fit <- bayes_lm(dist ~ speed, cars)
#' plot(t(draw_weights(fit, 200)))
#' @export
draw_weights <- function(fit, n = 1) {
  models <- c("bayes_lm", "bayes_logit")
  check_class(fit, models, "fit", "a fit from bayes_lm() or bayes_logit()")
  fit <- check_fit(fit)
  check_count(n, "n")
  root <- stack_blocks(fit, fit$blocks, "root")
  check_draws(2 * sum(dim(root)), n)
  coef(fit) + root %*% matrix(stats::rnorm(ncol(root) * n), ncol(root), n)
}

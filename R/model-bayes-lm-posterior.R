# Compute a regression's posterior from its factor and its prior. With `ard`,
# the error bars have another prior, which is in the `calibration`. `spectrum`
# is the `prior_spectrum()` under the prior of the error bars, if it is known.
with_posterior <- function(fit, spectrum = NULL) {
  factor <- fit_factor(fit)
  average <- fit$calibration
  prior <- average$prior %||% fit$prior
  spectrum <- spectrum %||% prior_spectrum(factor, prior, fit$span)
  pruned <- if (!is.null(average$prior)) prior_spectrum(factor, fit$prior)
  solution <- regression_at(fit$alpha, fit, pruned %||% spectrum)
  if (!is.finite(solution$log_evidence)) {
    abort(
      "numerical", "The evidence is not a finite number.",
      "Give {.arg alpha} and {.arg noise_sd} in the outcome's units."
    )
  }
  fit[names(solution)] <- solution
  mean <- fit$blocks[[1]]$mean
  response <- fit$training$response
  variance <- noise_level(fit$family)^2
  fit$log_likelihood <- log_precision(response) + gaussian_log_likelihood(
    squared_errors(factor, cbind(mean)), sum(response$weights), variance
  )
  fit$span <- spectrum$span
  if (is.null(average$ridges)) {
    ridge <- fit$alpha * variance
    fit$blocks <- shrunken_blocks(spectrum, prior, ridge, variance)
  } else {
    fit$blocks <- shrunken_blocks(
      spectrum, prior, average$ridges, average$variances, average$shares, mean
    )
    fit$calibration$unshrunk <- unshrunk_regression(fit, spectrum, prior)
  }
  if (!is.null(fit$span)) fit$factor <- NULL
  fit
}

# A regression's mean, effective parameters and log evidence at some `alpha`.
regression_at <- function(alpha, fit, spectrum) {
  response <- fit$training$response
  variance <- noise_level(fit$family)^2
  ridge <- alpha * variance
  list(
    blocks = one_block(shrunken_weights(spectrum, fit$prior, ridge)),
    effective_parameters = ridge_freedom(spectrum, ridge) + spectrum$flat,
    log_evidence = log_precision(response) +
      linear_evidence(spectrum, ridge, variance, sum(response$weights))
  )
}

# The `unshrunk_effects()` of a regression, at its typical ridge and noise.
unshrunk_regression <- function(fit, spectrum, prior) {
  ridge <- exp(sum(fit$calibration$shares * log(fit$calibration$ridges)))
  variance <- fit$calibration$noise_sd^2
  ridge <- variance * wide_precision(fit, ridge / variance)
  blocks <- shrunken_blocks(spectrum, prior, ridge, variance)
  ridges <- replace(rep(ridge, length(prior$mean)), prior$own, prior$ridges)
  unshrunk_effects(fit, blocks, list(variance / ridges), prior$mean)
}

# The factor of a regression's rows. A wide fit does not keep it, since it would
# be a copy of the data.
fit_factor <- function(fit) {
  fit$factor %||%
    full_factor(fit$design, new_problem(require_rows(fit)$training, fit$family))
}

# The fit keeps only the calibrated covariance, since each may be large.
# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
weight_posterior.bayeskern_bayes_lm <- function(fit, variance) {
  if (!variance %in% c("none", "calibrated") && length(fit$calibration) > 0) {
    plain <- with_posterior(replace(fit, "calibration", NULL))
    # A wide fit that was saved without a span needs the whole root.
    return(if (is.null(fit$span)) whole_blocks(plain) else plain$blocks)
  }
  fit$blocks
}
# nolint end

#' Draw weights from their posterior
#'
#' Draws from the Gaussian about [coef()] that gives the error bars of
#' predictions, with R's generator. Where a learned `alpha` shrinks a weight,
#' they vary less than [vcov()] says.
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
  first <- fit$blocks[[1]]
  check_draws(4 * length(coef(fit)) + 2 * ncol(first$root), n)
  within <- standard_normals(ncol(first$root), n)
  beyond <- lapply(first$rest, function(unused) {
    t(beyond_span(fit$span, t(standard_normals(length(first$mean), n))))
  })
  errors <- lapply(fit$blocks, function(block) {
    spanned <- from_span(fit$span, block$root %*% within)
    block$root <- Reduce(`+`, Map(`*`, block$rest, beyond), spanned)
    block
  })
  coef(fit) + stack_blocks(fit, errors, "root")
}

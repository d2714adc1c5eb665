# Numbers that are the latent function plus Gaussian noise.

# Without noise the evidence has no maximum, so a learned noise is at least this
# share of the outcome's size.
least_noise_share <- 1e-6

#' Make the Gaussian family
#'
#' @param origin,spread Numbers. The outcome's centre and standard deviation.
#' @param noise List from `as_hyperparameter()`, for the noise's sd.
#' @return A `bayeskern_family`.
#' @noRd
gaussian_family <- function(origin, spread, noise) {
  numeric_family(
    "gaussian",
    title = "regression", conjugate = TRUE, origin = origin, spread = spread,
    parameters = c(noise_sd = noise$value), open = is.na(noise$value),
    learned = c(noise_sd = noise$learned),
    lower = noise$lower, upper = noise$upper
  )
}

#' The scale of a new outcome about its predicted mean, and its noise's variance
#'
#' @inheritParams outcome_mean
#' @return Double vector.
#' @noRd
predictive_scale <- function(family, latent) {
  sqrt(latent$variance[, 1] + noise_variances(family, latent))
}

#' @rdname predictive_scale
#' @noRd
noise_variances <- function(family, latent) {
  (latent$noise %||% noise_level(family)^2) / row_precisions(latent)
}

#' The Gaussian log likelihood
#'
#' @param errors Number. The weighted sum of squared errors.
#' @param total Number. The sum of the weights.
#' @param variance Number. The noise's; by default the likeliest.
#' @return A number.
#' @noRd
gaussian_log_likelihood <- function(errors, total, variance = errors / total) {
  if (variance == 0) {
    return(Inf)
  }
  -(total * log(2 * pi * variance) + errors / variance) / 2
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
encode_response.bayeskern_gaussian <- function(family, response) {
  values <- response$y - family$origin
  # A constant outcome differs from its mean only by rounding.
  if (family$spread == 0 && family$origin != 0) values[] <- 0
  size <- max(abs(values), 0)
  if (size > 1e100 || (size > 0 && size < 1e-100)) {
    abort(
      "numerical", "The outcome's values are too large or small to square.",
      "Change their unit."
    )
  }
  constant <- max(abs(response$y[1]), least_noise_share)
  family$unit <- if (size > 0) sqrt(mean(values^2)) else constant
  family$noise_unit <- sqrt(typical_precision(response))
  family$least <- least_noise_share * family$unit * family$noise_unit
  spread <- weighted_moments(values)[2]
  family$variation <- min(family$unit, spread[spread > 0])
  start <- max(family$noise_unit * family$spread / 10, family$least)
  family$parameters[is.na(family$parameters)] <- within_limits(start, family)
  replace(response, c("y", "family"), list(values, family))
}

#' @export
constant_evidence.bayeskern_gaussian <- function(family, response) {
  weights <- error_weights(response)
  errors <- response$y - stats::weighted.mean(response$y, weights)
  gaussian_log_likelihood(sum(weights * errors^2), sum(response$weights)) +
    log_precision(response)
}

# An outcome that was constant may be so no longer.
#' @export
extend_family.bayeskern_gaussian <- function(family, response) {
  if (family$spread == 0) {
    family$spread <- weighted_moments(response$y, response$case_weights)[2]
  }
  family
}

#' @export
outcome_mean.bayeskern_gaussian <- function(family, latent) latent$mean

#' @export
outcome_quantile.bayeskern_gaussian <- function(family, latent, probability) {
  latent$mean[, 1] +
    stats::qt(probability, family$freedom) * predictive_scale(family, latent)
}

#' @export
outcome_cdf.bayeskern_gaussian <- function(family, latent, y) {
  errors <- (y - latent$mean[, 1]) / predictive_scale(family, latent)
  stats::pt(errors, family$freedom)
}

#' @export
log_density.bayeskern_gaussian <- function(family, latent, y) {
  if (!is.null(latent$own_density)) {
    return(log(latent$own_density(y)))
  }
  scale <- predictive_scale(family, latent)
  stats::dt((y - latent$mean[, 1]) / scale, family$freedom, log = TRUE) -
    log(scale)
}

#' @export
draw_outcomes.bayeskern_gaussian <- function(family, latent) {
  # A row of precision 0 has no distribution.
  noise_sd <- sqrt(noise_variances(family, latent))
  noise_sd[!is.finite(noise_sd)] <- NA
  latent$mean[, 1] + noise_sd * stats::rnorm(nrow(latent$mean))
}

# nolint end

# Numbers that are the latent function plus Gaussian noise.

# Without noise the evidence has no maximum, so a learned noise is at least this
# share of the outcome's size.
least_noise_share <- 1e-6

# `origin` and `spread` are the outcome's centre and standard deviation, and
# `noise` is a result of `as_hyperparameter()`.
gaussian_family <- function(origin, spread, noise) {
  family <- numeric_family(
    "gaussian",
    link = "identity", title = "regression", conjugate = TRUE,
    takes_precision = TRUE, inferences = "exact", origin = origin,
    spread = spread
  )
  with_own_parameters(family, noise_sd = noise)
}

# The Gaussian family, before it has seen any rows.
unstarted_gaussian <- function(choice, noise) gaussian_family(0, 0, noise)

# The variance of the noise at each input.
noise_variances <- function(family, latent) {
  (latent$noise %||% noise_level(family)^2) / row_precisions(latent)
}

# The degrees of freedom of a new outcome. A noise that varies is known with
# some `noise_freedom` at each input, and its sum with the latent variance has
# more, by Satterthwaite's rule.
predictive_freedom <- function(family, latent) {
  if (is.null(latent$noise_freedom)) {
    return(family$freedom)
  }
  ratio <- 1 + latent$variance[, 1] / noise_variances(family, latent)
  pmin(latent$noise_freedom * ratio^2, family$freedom)
}

# The log likelihood, from the weighted sum of squared `errors` and the `total`
# of the weights. The default `variance` is the likeliest.
gaussian_log_likelihood <- function(errors, total, variance = errors / total) {
  if (variance == 0) {
    return(Inf)
  }
  -(total * log(2 * pi * variance) + errors / variance) / 2
}

# Give a family whose first parameter is a noise the origin and the sizes that
# the Gaussian one would have, if these `values` were the outcomes.
with_normal_sizes <- function(family, training, values) {
  training$response$y <- values
  training$response[c("offset", "censoring")] <- NULL
  normal <- encode_response(choose_family(training), training$response)$family
  sizes <- c("origin", "spread", "unit", "variation")
  family[sizes] <- normal[sizes]
  family$least[1] <- normal$least
  family
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_gaussian <- function(family, y, name, rows) {
  if (is.matrix(y) && family$takes_precision) list(y = y) else NextMethod()
}

#' @export
start_family.bayeskern_gaussian <- function(family, training) {
  response <- training$response
  if (is.matrix(response$y)) {
    return(several_family(family, training))
  }
  moments <- training$chunks$outcome %||%
    weighted_moments(net_outcome(response), response$case_weights)
  family$origin <- if (training$blueprint$intercept) moments[1] else 0
  replace(family, "spread", moments[2])
}

#' @export
encode_response.bayeskern_gaussian <- function(family, response) {
  response$y <- net_outcome(response)
  response$offset <- NULL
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
  family <- with_first_values(family, start)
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
    moments <- weighted_moments(net_outcome(response), response$case_weights)
    family$spread <- moments[2]
  }
  family
}

#' @export
outcome_mean.bayeskern_gaussian <- function(family, latent) latent$mean

# A smoother such as Nadaraya and Watson's brings a density of its own.
#' @export
predictive_distribution.bayeskern_gaussian <- function(family, latent) {
  scale <- sqrt(latent$variance[, 1] + noise_variances(family, latent))
  freedom <- predictive_freedom(family, latent)
  distribution <- t_distribution(latent$mean[, 1], scale, freedom)
  if (!is.null(latent$own_density)) {
    distribution$log_density <- function(y) log(latent$own_density(y))
  }
  distribution
}

#' @export
outcome_sd.bayeskern_gaussian <- function(family, latent) {
  sqrt(noise_variances(family, latent))
}

#' @export
normal_scores.bayeskern_gaussian <- function(family, latent, y) {
  outcome_residuals(family, latent, y) / outcome_sd(family, latent)
}

#' @export
draw_outcomes.bayeskern_gaussian <- function(family, latent) {
  # A row of precision 0 has no distribution.
  noise_sd <- outcome_sd(family, latent)
  noise_sd[!is.finite(noise_sd)] <- NA
  freedom <- latent$noise_freedom %||% Inf
  t_distribution(latent$mean[, 1], noise_sd, freedom)$draw()
}

# nolint end

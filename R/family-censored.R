# The latent function plus Gaussian noise, where some outcomes are known only to
# lie in an interval. data-censoring.R says how those are stored.

censored_family <- function(noise) {
  if (identical(noise$value, 0)) {
    abort("argument", "A censored outcome needs a {.arg noise_sd} above 0.")
  }
  family <- numeric_family(
    "censored",
    link = "identity", title = "regression with censoring",
    inferences = c("ep", "laplace", "variational")
  )
  with_own_parameters(family, noise_sd = noise)
}

# A first guess at each outcome: within its interval, and near its known end.
guessed_outcomes <- function(response) {
  y <- net_outcome(response)
  spread <- weighted_moments(y, response$weights)[2]
  y + pmin(pmax(response$censoring, -spread), spread) / 2
}

# The `lower` and `upper` ends of each outcome's interval.
censoring_ends <- function(latent, y) {
  other <- y + (latent$censoring %||% 0)
  list(lower = pmin(y, other), upper = pmax(y, other))
}

# Those ends in the predictive `sd`, and the `log_chance` between them. Of the
# two ways to subtract the normal's tails, the smaller keeps its digits.
standard_ends <- function(family, latent, y) {
  sd <- sqrt(latent_variance(latent)[, 1] + noise_level(family)^2)
  ends <- lapply(censoring_ends(latent, y), function(end) {
    (end - latent$mean[, 1]) / sd
  })
  whole <- stats::pnorm(pmin(ends$upper, -ends$lower), log.p = TRUE)
  part <- stats::pnorm(pmin(ends$lower, -ends$upper), log.p = TRUE)
  c(ends, list(sd = sd, log_chance = whole + log(-expm1(part - whole))))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
start_family.bayeskern_censored <- function(family, training) {
  response <- training$response
  sides <- unique(response$censoring[response$weights > 0])
  if (length(sides) == 1 && is.infinite(sides)) {
    abort(
      "value", "{.var {training$blueprint$outcome}} is censored in every row.",
      "Nothing then bounds it on the other side. Check the coding of events."
    )
  }
  family <- with_normal_sizes(family, training, guessed_outcomes(response))
  with_first_values(family, family$variation / 2)
}

#' @export
encode_response.bayeskern_censored <- function(family, response) {
  response$guess <- guessed_outcomes(response) - family$origin
  response$y <- net_outcome(response) - family$origin
  response$offset <- NULL
  replace(response, "family", list(family))
}

#' @export
outcome_distribution.bayeskern_censored <- function(family, mean, trials) {
  t_distribution(mean, noise_level(family), Inf)
}

#' @export
predictive_distribution.bayeskern_censored <- function(family, latent) {
  predictive_distribution.bayeskern_gaussian(family, latent)
}

#' @export
log_density.bayeskern_censored <- function(family, latent, y) {
  ends <- standard_ends(family, latent, y)
  exact <- stats::dnorm(ends$lower, log = TRUE) - log(ends$sd)
  ifelse(ends$lower < ends$upper, ends$log_chance, exact)
}

#' @export
outcome_place.bayeskern_censored <- function(family, latent, y, cdf) {
  ends <- censoring_ends(latent, y)
  randomised_cdf(cdf, ends$upper, ends$lower)
}

# The mean of a normal that is truncated to the outcome's interval.
#' @export
outcome_residuals.bayeskern_censored <- function(family, latent, y) {
  ends <- standard_ends(family, latent, y)
  ratio <- function(end) exp(stats::dnorm(end, log = TRUE) - ends$log_chance)
  truncated <- ratio(ends$lower) - ratio(ends$upper)
  ends$sd * ifelse(ends$lower < ends$upper, truncated, ends$lower)
}

#' @export
held_out.bayeskern_censored <- function(family, latent, y, level) {
  rows <- NextMethod()
  rows$censoring <- latent$censoring
  rows$covered <- abs(2 * rows$quantile - 1) <= level
  rows
}

# A limit is no outcome, so neither has a squared error.
#' @export
score_predictions.bayeskern_censored <- function(family, rows) {
  average <- function(values) stats::weighted.mean(values, rows$weight)
  c(log_density = average(rows$log_density), coverage = average(rows$covered))
}

#' @export
training_loss.bayeskern_censored <- function(family, rows) NULL

# nolint end

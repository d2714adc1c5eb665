# Positive numbers with the mean m = exp(f) and the variance m^2 / shape.

#' Make the Gamma family
#'
#' @inheritParams unstarted_gaussian
#' @param shape List from `as_hyperparameter()`.
#' @return A `bayeskern_family`.
#' @noRd
gamma_family <- function(choice, noise, shape = learned_parameter) {
  family <- linked_family(
    "gamma",
    link = "log", title = "positive numbers (Gamma)"
  )
  with_own_parameters(family, list(shape = shape), upper = least_noise_share^-2)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_gamma <- function(family, y, name, rows) {
  check_numbers(family, y, name)
  list(y = check_outcomes(
    y > 0, y, name, rows, "{.fn Gamma} needs outcomes above 0.",
    "For counts, use {.fn family_negbin}."
  ))
}

#' @export
constant_latent.bayeskern_gamma <- function(family, response) {
  logs <- log(response$y) - (response$offset %||% 0)
  log_total(logs, response$weights) - log(sum(response$weights))
}

# The shape starts where it explains all that a constant leaves. The log of the
# mean exceeds the mean of the logs by about 1 / (2 shape).
#' @export
start_family.bayeskern_gamma <- function(family, training) {
  response <- training$response
  excess <- constant_latent(family, response) + mean_offset(response) -
    stats::weighted.mean(log(response$y), response$weights)
  family <- with_first_values(family, 1 / max(2 * excess, 0))
  start_family.bayeskern_linked(family, training)
}

#' @export
working_outcome.bayeskern_gamma <- function(family, response) {
  list(value = log(response$y), variance = 1 / family$parameters[["shape"]])
}

#' @export
outcome_law.bayeskern_gamma <- function(family, mean, trials) {
  shape <- family$parameters[["shape"]]
  rate <- shape / mean
  list(
    sd = mean / sqrt(shape),
    log_density = function(y) {
      replace(stats::dgamma(y, shape, rate, log = TRUE), y == 0, -Inf)
    },
    cdf = function(y) stats::pgamma(y, shape, rate),
    quantile = function(p) stats::qgamma(p, shape) / rate,
    draw = function() stats::rgamma(length(mean), shape, rate)
  )
}

# nolint end

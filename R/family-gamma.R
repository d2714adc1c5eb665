# Positive numbers with the mean m = exp(f) and the variance m^2 / shape.

gamma_family <- function(choice, noise, shape = learned_parameter) {
  title <- "positive numbers (Gamma)"
  family <- numeric_family("gamma", link = "log", title = title)
  with_own_parameters(family, shape = shape, upper = least_noise_share^-2)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_gamma <- function(family, y, name, rows) {
  check_outcomes(
    NextMethod()$y > 0, y, name, rows,
    "{.fn Gamma} needs outcomes above 0. For counts, use {.fn family_negbin}."
  )
  list(y = y)
}

#' @export
outcome_distribution.bayeskern_gamma <- function(family, mean, trials) {
  shape <- family$parameters[["shape"]]
  rate <- shape / mean
  list(
    sd = mean / sqrt(shape),
    log_density = function(y) {
      replace(stats::dgamma(y, shape, rate, log = TRUE), y == 0, -Inf)
    },
    cdf = function(y) stats::pgamma(y, shape, rate),
    draw = function() stats::rgamma(length(mean), shape, rate)
  )
}

# nolint end

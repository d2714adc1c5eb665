# Counts with the mean exp(f), which is also their variance.

#' Make the Poisson family
#'
#' @inheritParams unstarted_gaussian
#' @return A `bayeskern_family`.
#' @noRd
poisson_family <- function(choice, noise) {
  count_family("poisson", title = "counts (Poisson)")
}

#' Make a family of counts
#'
#' @inheritParams numeric_family
#' @return A `bayeskern_family`.
#' @noRd
count_family <- function(name, ...) {
  linked_family(name, link = "log", discrete = TRUE, ..., kinds = "counts")
}

# Half an event keeps the logarithm of a count finite, and removes its bias.
half_event <- 0.5

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_counts <- function(family, y, name, rows) {
  check_numbers(family, y, name)
  check_outcomes(
    is_count(y), y, name, rows, "A count is a whole number, at least 0.",
    "For a rate, give the count, and {.code offset(log(exposure))}."
  )
  list(y = abs(round(y)))
}

#' @export
constant_latent.bayeskern_counts <- function(family, response) {
  log(sum(response$weights * response$y) + half_event) - log_exposure(response)
}

#' @export
working_outcome.bayeskern_counts <- function(family, response) {
  mean <- response$y + half_event
  list(value = log(mean), variance = (outcome_law(family, mean)$sd / mean)^2)
}

#' @export
overdispersed.bayeskern_poisson <- function(family) {
  as_family(family_negbin(), NULL, NULL)
}

#' @export
outcome_law.bayeskern_poisson <- function(family, mean, trials) {
  list(
    sd = sqrt(mean),
    log_density = function(y) stats::dpois(y, mean, log = TRUE),
    cdf = function(y) stats::ppois(y, mean),
    quantile = function(p) stats::qpois(p, mean),
    draw = function() stats::rpois(length(mean), mean)
  )
}

# nolint end

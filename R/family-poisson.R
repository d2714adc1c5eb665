# Counts with the mean exp(f), which is also their variance.

poisson_family <- function(choice, noise) {
  count_family("poisson", title = "counts (Poisson)", overdispersed = "negbin")
}

# A family of counts under the log link.
count_family <- function(name, ...) {
  numeric_family(name, link = "log", discrete = TRUE, ..., kinds = "counts")
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_counts <- function(family, y, name, rows) {
  NextMethod()
  check_outcomes(
    is_count(y), y, name, rows, "A count is a whole number, at least 0.",
    "For a rate, give the count, and {.code offset(log(exposure))}."
  )
  list(y = abs(round(y)))
}

#' @export
outcome_distribution.bayeskern_poisson <- function(family, mean, trials) {
  list(
    sd = sqrt(mean),
    log_density = function(y) stats::dpois(y, mean, log = TRUE),
    cdf = function(y) stats::ppois(y, mean),
    quantile = function(p) stats::qpois(p, mean),
    draw = function() stats::rpois(length(mean), mean)
  )
}

# nolint end

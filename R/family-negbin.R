# Counts with the mean m = exp(f) and the variance m + m^2 / size.

negbin_family <- function(choice, noise) {
  family <- count_family("negbin", title = "counts (negative binomial)")
  with_own_parameters(family, size = as_hyperparameter(choice$size, "size"))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
outcome_distribution.bayeskern_negbin <- function(family, mean, trials) {
  size <- family$parameters[["size"]]
  list(
    sd = sqrt(mean + mean^2 / size),
    log_density = function(y) stats::dnbinom(y, size, mu = mean, log = TRUE),
    cdf = function(y) stats::pnbinom(y, size, mu = mean),
    quantile = function(p) stats::qnbinom(p, size, mu = mean),
    draw = function() stats::rnbinom(length(mean), size, mu = mean)
  )
}

# nolint end

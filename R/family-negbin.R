# Counts with the mean m = exp(f) and the variance m + m^2 / size.

# At a size this many times the largest count, the counts are Poisson's, and the
# evidence is flat.
most_size_ratio <- 1e4

#' Make the negative binomial family
#'
#' @inheritParams unstarted_gaussian
#' @return A `bayeskern_family`.
#' @noRd
negbin_family <- function(choice, noise) {
  family <- count_family("negbin", title = "counts (negative binomial)")
  with_own_parameters(
    family, list(size = as_hyperparameter(choice$size, "size"))
  )
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# The size starts where it explains all that a constant rate leaves, or at most
# where it doubles the variance.
#' @export
start_family.bayeskern_negbin <- function(family, training) {
  response <- training$response
  average <- function(values) stats::weighted.mean(values, response$weights)
  mean <- exp(constant_latent(family, response) + (response$offset %||% 0))
  mean <- rep_len(mean, length(response$y))
  excess <- max(average((response$y - mean)^2 - mean), average(mean))
  if (family$learned && is.infinite(family$upper)) {
    family$upper <- max(most_size_ratio * max(response$y, 1), family$lower)
  }
  family <- with_first_values(family, max(average(mean^2) / excess, 0.1))
  start_family.bayeskern_linked(family, training)
}

#' @export
outcome_law.bayeskern_negbin <- function(family, mean, trials) {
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

# The proportion of successes in n trials, which share a chance that is drawn
# from a beta distribution with the mean F(f). The trials have the correlation
# 1 / (size + 1), so the variance is (size + n) / (size + 1) of the binomial's.

# A distribution function adds up at most so many probabilities. Further from
# both ends it is that of the beta distribution with the same two moments.
most_summed_terms <- 100

betabinomial_family <- function(choice, noise) {
  family <- numeric_family(
    "betabinomial",
    link = choice$link, discrete = TRUE, kinds = "binomial",
    title = sprintf("proportions (beta-binomial, %s)", choice$link)
  )
  with_own_parameters(family, size = as_hyperparameter(choice$size, "size"))
}

# By what factor the variance exceeds the binomial's.
variance_inflation <- function(size, trials) 1 + (trials - 1) / (size + 1)

# The log probability of `y` successes. The shapes `a` and `b` of the beta
# distribution are as long as `y`.
betabinomial_log_density <- function(y, trials, a, b) {
  y[y < 0 | y > trials] <- NA
  logs <- lchoose(trials, y) + lbeta(a + y, b + (trials - y)) - lbeta(a, b)
  replace(logs, is.na(y), -Inf)
}

# The probability of at most `y` successes, from the shorter of the two tails.
betabinomial_cdf <- function(y, trials, a, b) {
  y <- pmin(pmax(floor(y), -1), trials)
  upper <- y > trials / 2
  terms <- ifelse(upper, trials - y, y + 1)
  shrink <- (trials / variance_inflation(a + b, trials) - 1) / (a + b)
  far <- terms > most_summed_terms
  summed <- betabinomial_tail(
    replace(terms, far, 0), trials, ifelse(upper, b, a), ifelse(upper, a, b)
  )
  replace(ifelse(upper, 1 - summed, summed), far, stats::pbeta(
    ((y + 0.5) / trials)[far], (shrink * a)[far], (shrink * b)[far]
  ))
}

# The sum of the first `terms` probabilities, each found from the one before.
betabinomial_tail <- function(terms, trials, a, b) {
  chance <- exp(lbeta(a, b + trials) - lbeta(a, b))
  total <- 0 * chance
  for (k in seq_len(max(terms, 0))) {
    total <- total + chance * (k <= terms)
    left <- pmax(trials - k, 0)
    chance <- chance * (k < terms) * (left + 1) / k * (a + (k - 1)) / (b + left)
  }
  pmin(total, 1)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
outcome_distribution.bayeskern_betabinomial <- function(family, mean, trials) {
  size <- family$parameters[["size"]]
  trials <- rep_len(trials, length(mean))
  a <- size * mean
  b <- size * (1 - mean)
  at <- function(law) function(y) law(rep_len(y, length(mean)), trials, a, b)
  cdf <- function(y, rows) betabinomial_cdf(y, trials[rows], a[rows], b[rows])
  list(
    sd = sqrt(trials * mean * (1 - mean) * variance_inflation(size, trials)),
    log_density = at(betabinomial_log_density), cdf = at(betabinomial_cdf),
    quantile = function(p) count_quantile(cdf, p, 0 * trials - 1, trials),
    draw = function() {
      stats::rbinom(length(mean), trials, stats::rbeta(length(mean), a, b))
    }
  )
}

# nolint end

# The proportion of successes in some trials, each of which has the chance F(f).
# Given two classes instead, `binomial()` is the family in family-classes.R.

binomial_family <- function(choice, noise) {
  numeric_family(
    "binomial",
    link = choice$link, discrete = TRUE, overdispersed = "betabinomial",
    title = sprintf("proportions (binomial, %s)", choice$link)
  )
}

# Read an outcome of one column as a factor of two classes.
as_two_classes <- function(y, name, rows) {
  if (!is.factor(y)) {
    check_outcomes(
      y == 0 | y == 1, y, name, rows, "Alone, it must be 0 or 1.",
      "For trials, the outcome is {.code cbind(successes, failures)}."
    )
    return(factor(y, 0:1))
  }
  if (length(present_levels(y)) > 2) {
    abort(
      "classes", "{.fn binomial} is for two classes, but {.var {name}} has",
      "{length(present_levels(y))}.",
      "Leave out {.arg family}, or use {.fn family_ordinal}."
    )
  }
  y
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_binomial <- function(family, y, name, rows) {
  if (!is.matrix(y)) {
    return(list(y = as_two_classes(y, name, rows)))
  }
  if (ncol(y) != 2) {
    abort(
      "type", "{.var {name}} has {ncol(y)} columns.",
      "{.fn binomial} needs two: {.code cbind(successes, failures)}."
    )
  }
  for (k in 1:2) {
    check_outcomes(
      is_count(y[, k]), y[, k], colnames(y)[k], rows,
      "Successes and failures are whole numbers, at least 0.",
      if (k == 2) "There cannot be more successes than trials."
    )
  }
  y <- abs(round(y))
  trials <- y[, 1] + y[, 2]
  list(y = y[, 1] / pmax(trials, 1), trials = trials)
}

#' @export
start_family.bayeskern_binomial <- function(family, training) {
  if (!is.factor(training$response$y)) {
    return(NextMethod())
  }
  family <- choose_family(training, family$link)
  replace(family, "link", family$name)
}

#' @export
encode_response.bayeskern_binomial <- function(family, response) {
  response <- with_guess(family, response)
  replace(response, "y", list(round(response$y * response$trials)))
}

#' @export
outcome_distribution.bayeskern_binomial <- function(family, mean, trials) {
  list(
    sd = sqrt(trials * mean * (1 - mean)),
    log_density = function(y) stats::dbinom(y, trials, mean, log = TRUE),
    cdf = function(y) stats::pbinom(y, trials, mean),
    quantile = function(p) stats::qbinom(p, trials, mean),
    draw = function() stats::rbinom(length(mean), trials, mean)
  )
}

#' @export
draw_outcomes.bayeskern_binomial <- function(family, latent) {
  successes <- NextMethod()
  cbind(successes, failures = latent$trials - successes)
}

# nolint end

# A row's precision divides the variance of its Gaussian noise, as the weights
# of `lm()` do. Unlike a weight, it does not make the row count more often.

# Weights whose mean is this many times above or below 1 may not be counts.
suspicious_weight <- 5

# The precisions of a response's rows, or 1 if none were given.
row_precisions <- function(response) response$precision %||% 1

# The weight of each row's squared error.
error_weights <- function(response, weights = response$weights) {
  if (is.null(response$precision)) weights else weights * response$precision
}

# What the precisions add to a Gaussian log likelihood.
log_precision <- function(response, weights = response$weights) {
  sum((weights * log(row_precisions(response)))[weights > 0]) / 2
}

# The geometric mean of the precisions.
typical_precision <- function(response) {
  total <- sum(response$weights)
  if (total > 0) exp(2 * log_precision(response) / total) else 1
}

# Weights are counts. Say so where they add up to too few rows to learn from.
check_weight_total <- function(weights) {
  count <- sum(weights > 0)
  if (!is.null(weights) && count < 2) {
    abort(
      "rows",
      "A model needs at least 2 rows with positive {.arg weights}, not {count}."
    )
  }
  if (count > 0 && sum(weights) < max(count / suspicious_weight, 1.5)) {
    warn(
      "weights",
      "{.arg weights} are counts, so these {count} rows carry the evidence",
      "of only {signif(sum(weights), 3)}.",
      "If they are relative weights, divide them by their mean."
    )
  }
}

# And say so where they look like the weights of `lm()`.
check_meaning_of_weights <- function(cases, arguments) {
  could_be <- "precision" %in% arguments$takes &&
    has_noise(cases, arguments$family)
  meant <- !is.null(cases$precision) || arguments$repeats == "count"
  total <- sum(cases$weights)
  rows <- sum(cases$weights > 0)
  if (could_be && !meant && total > suspicious_weight * rows) {
    inform(
      "weights", "{.arg weights} are counts, so these {rows} rows are taken as",
      "{signif(total, 3)} observations, and the error bars shrink to match.",
      "For the weights of {.fn lm}, such as the sizes of averaged groups or",
      "1 / se^2, use {.arg precision}."
    )
  }
}

# Have these outcomes the Gaussian noise that a precision divides? The `family`
# is `NULL` until the outcome has chosen it.
has_noise <- function(cases, family) {
  !is.factor(cases$y) && is.null(cases$censoring) &&
    !isFALSE(family$takes_precision)
}

# Refuse a `precision` under a family that has no use for one.
refuse_precision <- function() {
  abort(
    "argument", "{.arg precision} is for regression with Gaussian noise.",
    "It does not go with censoring, another family, or a noise that varies.",
    "To count rows more or less often, use {.arg weights}."
  )
}

# Any precisions that the user gave, as opposed to those that a fit learned.
given_precision <- function(training, family) {
  if (family$takes_precision) training$response$precision
}

# A row's precision divides the variance of its Gaussian noise, as the weights
# of `lm()` do. Unlike a weight, it does not make the row count more often.

# Weights with a mean above this are likelier to be precisions than counts.
suspicious_mean_weight <- 5

#' Check the `precision` argument
#'
#' @param precision The argument's value, of any type.
#' @param count Integer. The number of rows.
#' @param data String. The argument that holds those rows.
#' @return Double vector with an element for each row, or `NULL`.
#' @noRd
as_precision <- function(precision, count, data = "data") {
  if (!is.null(precision)) as_row_numbers(precision, "precision", count, data)
}

#' Refuse precisions that no noise can have
#'
#' @param precision Double vector, or `NULL`.
#' @param rows Integer vector. The row numbers, for messages.
#' @return `precision`.
#' @noRd
check_precision_values <- function(precision, rows = seq_along(precision)) {
  check_finite(precision, "precision", rows)
  negative <- match(TRUE, precision < 0)
  if (!is.na(negative)) {
    abort(
      "weights", "{.arg precision} is negative in row {rows[negative]}.",
      "It divides the variance of a row's noise, so it is 0 or more."
    )
  }
  precision
}

#' Take the weight from rows of no precision or no trials, which say nothing
#'
#' @param cases List with any `weights`, `precision` and `trials`.
#' @return Double vector, or `NULL`.
#' @noRd
informative_weights <- function(cases) {
  size <- cases$precision %||% cases$trials
  if (any(size == 0)) (cases$weights %||% 1) * (size > 0) else cases$weights
}

#' The precisions of a response's rows, and what follows from them
#'
#' @param response List from `new_response()` or `encode_response()`.
#' @param weights Double vector. How many times each row counts.
#' @return
#' * `row_precisions()`: double vector, or 1 if none were given.
#' * `error_weights()`: double vector. The weight of each squared error.
#' * `log_precision()`: a number. What they add to a Gaussian log likelihood.
#' * `typical_precision()`: a number. Their geometric mean.
#' @noRd
row_precisions <- function(response) response$precision %||% 1

#' @rdname row_precisions
#' @noRd
error_weights <- function(response, weights = response$weights) {
  if (is.null(response$precision)) weights else weights * response$precision
}

#' @rdname row_precisions
#' @noRd
log_precision <- function(response, weights = response$weights) {
  if (is.null(response$precision)) {
    return(0)
  }
  sum((weights * log(response$precision))[weights > 0]) / 2
}

#' @rdname row_precisions
#' @noRd
typical_precision <- function(response) {
  total <- sum(response$weights)
  if (total > 0) exp(2 * log_precision(response) / total) else 1
}

#' Refuse misplaced precisions, and point out weights that look like them
#'
#' @param cases List from `usable_cases()`.
#' @param arguments List from `model_arguments()`.
#' @return `NULL`.
#' @noRd
check_meaning_of_weights <- function(cases, arguments) {
  given <- !is.null(cases$precision)
  if (is.factor(cases$y) || isFALSE(arguments$family$takes_precision)) {
    if (given) refuse_precision()
    return(NULL)
  }
  total <- sum(cases$weights)
  rows <- sum(cases$weights > 0)
  meant <- given || arguments$repeats == "count" || !arguments$takes_precision
  if (!meant && total > suspicious_mean_weight * rows) {
    inform(
      "weights", "{.arg weights} are counts, so these {rows} rows are taken as",
      "{signif(total, 3)} observations, and the error bars shrink to match.",
      "For the weights of {.fn lm}, such as the sizes of averaged groups or",
      "1 / se^2, use {.arg precision}."
    )
  }
}

#' @rdname check_meaning_of_weights
#' @noRd
refuse_precision <- function() {
  abort(
    "argument", "{.arg precision} is for regression with Gaussian noise.",
    "It does not go with another family, nor with {.fn family_varying_noise}.",
    "To count rows more or less often, use {.arg weights}."
  )
}

#' The precisions of more rows for a fit
#'
#' @param training List from `training_data()`.
#' @param family The fit's `bayeskern_family`.
#' @param precision The argument's value, of any type.
#' @param count Integer. The number of new rows.
#' @return Double vector, or `NULL`.
#' @noRd
added_precision <- function(training, family, precision, count) {
  if (is.null(precision) && !is.null(given_precision(training, family))) {
    abort(
      "argument", "This fit's rows each have a {.arg precision}.",
      "Give that of the new rows too."
    )
  }
  if (!is.null(precision) && !family$takes_precision) refuse_precision()
  check_precision_values(as_precision(precision, count, "x"))
}

#' The precisions that the user gave, as opposed to any that a fit learned
#'
#' @inheritParams added_precision
#' @return Double vector, or `NULL`.
#' @noRd
given_precision <- function(training, family) {
  if (family$takes_precision) training$response$precision
}

# The rows that a fit predicts: their encoded inputs `x`, and their conditions,
# as in `row_conditions()`.

#' The rows to predict for
#'
#' @param fit A `bayeskern_fit`.
#' @param newdata New inputs in any form, or `NULL` for the training rows.
#' @param ... For `encode_inputs()`.
#' @param offset The argument's value, of any type.
#' @return A list: `x`, the encoded complete rows; their `stand_ins` and any
#'   `offset`, and for the training rows their other conditions; which of the
#'   rows are `complete`; and `restore`, a function that gives a vector or
#'   matrix of results for those rows its names, and `NA` for the other rows.
#' @noRd
prediction_rows <- function(fit, newdata, ..., offset = NULL) {
  blueprint <- fit$training$blueprint
  if (is.null(newdata)) {
    return(training_rows(fit, offset))
  }
  encoded <- encode_inputs(blueprint, newdata, ...)
  complete <- encoded$complete
  offset <- new_offsets(blueprint, newdata, offset, length(complete))
  known <- complete & !is.na(offset %||% 0)
  c(encoded[c("x", "stand_ins", "complete")], list(
    offset = if (!is.null(offset)) replace(offset, !known, 0)[complete],
    restore = function(values) {
      if (!all(known)) {
        values <- take_rows(values, replace(cumsum(complete), !known, NA))
      }
      name_rows(values, encoded$row_names)
    }
  ))
}

# The same list for the training rows.
training_rows <- function(fit, offset = NULL) {
  training <- require_rows(fit)$training
  rows <- c(training["x"], row_conditions(training$response))
  rows$complete <- rep(TRUE, nrow(rows$x))
  rows$precision <- given_precision(training, fit$family)
  if (!is.null(offset)) {
    rows$offset <- new_offsets(training$blueprint, NULL, offset, nrow(rows$x))
    if (anyNA(offset)) abort("missing", "{.arg offset} has missing values.")
  }
  c(rows, restore = function(values) {
    stats::napredict(training$na_action, name_rows(values, training$row_names))
  })
}

# Name the elements of a vector or the rows of a matrix.
name_rows <- function(values, labels) {
  if (is.matrix(values)) rownames(values) <- labels else names(values) <- labels
  values
}

# Far from the data a varying noise is hardly known. Student's t stands for that
# with at least these degrees of freedom, which keep its variance finite.
least_noise_freedom <- 3

# Give the list from `latent_prediction()` what a family needs to know about the
# `rows`: any offset in its `mean`, and their `row_conditions()`. A noise that
# differs by row adds its variance, `noise`, and perhaps its `noise_freedom`.
conditioned <- function(fit, latent, rows) {
  if (!is.null(rows$offset)) latent$mean <- latent$mean + rows$offset
  conditions <- row_conditions(rows)
  latent[names(conditions)] <- conditions
  if (!is.null(fit$gap_noise) && !is.null(rows$x)) {
    gaps <- gap_indicators(fit$training$blueprint, rows$x)
    ratios <- c(gaps %*% fit$gap_noise)
    latent$noise <- noise_level(outcome_family(fit))^2 * ratios
  }
  if (!is.null(fit$noise_process)) {
    logs <- latent_prediction(fit$noise_process, rows$x, "calibrated")
    latent$noise <- noise_level(outcome_family(fit))^2 * exp(logs$mean[, 1])
    # The log of a chi-squared with n degrees has a variance of about 2 / n.
    latent$noise_freedom <- pmax(2 / logs$variance[, 1], least_noise_freedom)
  }
  latent
}

# The variance of a fit's noise at inputs `x`, over its typical one.
relative_noise <- function(fit, x) {
  if (is.null(fit$noise_process)) {
    return(1)
  }
  exp(latent_prediction(fit$noise_process, x, "none")$mean[, 1])
}

# The posterior at the training inputs, with all that the outcome's mean needs.
fitted_latent <- function(fit) {
  rows <- training_rows(fit)
  conditioned(fit, latent_prediction(fit, rows$x, variance_for_mean(fit)), rows)
}

# The kind of latent variance that an outcome's mean needs. Under a link, the
# mean is an average over the latent error.
variance_for_mean <- function(fit) {
  if (fit$family$conjugate) "none" else "calibrated"
}

# The `prediction_rows()` with the `given` conditions, a list. If their outcomes
# are `needed`, and not only their means, a lack of those is pointed out.
outcome_rows <- function(fit, newdata, given, needed, ...) {
  rows <- prediction_rows(fit, newdata, ..., offset = given$offset)
  rows$precision <- outcome_precision(fit, rows, needed, given$precision)
  rows$trials <- outcome_trials(fit, rows, needed, given$trials, newdata)
  rows
}

# Any precisions of the outcomes that are to be predicted.
outcome_precision <- function(fit, rows, needed, precision) {
  if (!is.null(precision)) {
    if (!fit$family$takes_precision) refuse_precision()
    return(numbers_at(rows, precision, "precision"))
  }
  weighed <- !is.null(given_precision(fit$training, fit$family))
  if (needed && weighed && is.null(rows$precision)) {
    warn(
      "weights", "The new outcomes are taken to have a {.arg precision} of 1.",
      "That of the training rows is about",
      "{signif(typical_conditions(fit)$precision, 2)}.",
      "Give it for the new rows too."
    )
  }
  rows$precision
}

# Any numbers of trials of the outcomes that are to be predicted.
outcome_trials <- function(fit, rows, needed, trials, newdata) {
  has_trials <- !is.null(fit$training$response$trials)
  if (!has_trials && !is.null(trials)) {
    abort("argument", "{.arg trials} is for a fit to successes and failures.")
  }
  if (!has_trials || !needed || is.null(trials %||% newdata)) {
    return(rows$trials)
  }
  trials <- trials %||% new_outcomes(fit, newdata)$trials
  if (is.null(trials)) {
    warn(
      "weights", "Each new outcome is taken to be of one trial.",
      "Give their numbers as {.arg trials}."
    )
  }
  trials <- numbers_at(rows, trials %||% 1, "trials")
  check_outcomes(
    is_count(trials) %in% TRUE, trials, "trials", which(rows$complete),
    "Give each row a whole number of {.arg trials}, at least 0."
  )
  round(trials)
}

# The values of an argument such as `precision`, at the complete `rows`.
numbers_at <- function(rows, value, name) {
  value <- as_row_numbers(value, name, length(rows$complete), "newdata")
  check_row_numbers(value, name)[rows$complete]
}

# The list from `read_outcome()` for some rows of new data, if they have one.
new_outcomes <- function(fit, newdata, rows = NULL) {
  blueprint <- fit$training$blueprint
  y <- encode_outcome(blueprint, newdata)
  if (!is.null(y)) {
    rows <- rows %||% seq_len(NROW(y))
    read_outcome(fit$family, take_rows(y, rows), blueprint$outcome, rows)
  }
}

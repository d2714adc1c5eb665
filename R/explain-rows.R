# Effects and importance change one variable of some rows, and predict again.
# Those are all the rows, or a priority sample that stands for them.

#' Choose the rows on which a fit is explained
#'
#' @param fit A `bayeskern_fit`.
#' @param data New rows in any form, or `NULL` for the training rows.
#' @param most Number. The most rows to take.
#' @param offset The argument's value, of any type.
#' @param caller Environment in which the training data can be found.
#' @param outcomes Function of the new rows' count that gives their outcomes, as
#'   `read_outcome()` does, if any are needed.
#' @return A list of the chosen rows':
#'   * `places` among all the rows, and `chances`: inclusion probabilities;
#'   * `variables`, as they were given, and encoded inputs `x`;
#'   * `response`, whose weights are divided by those chances;
#'   * `population`, a list of `x` and `response` for all the rows.
#' @noRd
explained_rows <- function(fit, data, most, offset, caller,
                           outcomes = function(count) NULL) {
  check_count(most, "max_rows")
  if (is.null(data)) {
    check_argument(is.null(offset), offset, "offset", "NULL without `data`")
    all <- require_rows(fit)$training
    rows <- priority_sample(all, most, if (most <= most_sample_rows) all$sample)
    rows$variables <- training_variables(fit, rows$places, caller)
  } else {
    all <- naming_data(read_rows(
      c(fit$training, fit["family"]), data, list(weights = 1, offset = offset),
      outcomes, complete_rows, declared_levels(fit$training$blueprint)
    ))
    rows <- priority_sample(all, most)
    rows$variables <- lapply(all$variables, take_rows, rows$places)
  }
  if (length(rows$places) == 0) {
    abort("rows", "There are no complete rows on which to explain this fit.")
  }
  recheck_rowwise(fit$training$blueprint, rows$variables)
  c(reweighted(all, rows), list(population = all[c("x", "response")]))
}

# Give a sample its `x` and `response`, with weights divided by its chances.
reweighted <- function(all, sample) {
  response <- response_rows(all$response, sample$places)
  response$case_weights <- case_weights(response) / sample$chances
  response$weights <- response$weights / sample$chances
  c(sample, list(x = take_rows(all$x, sample$places), response = response))
}

# Run code that reads new rows, and let its errors call them by another name.
naming_data <- function(code, name = "data") {
  tryCatch(code, bayeskern_error = function(failure) {
    failure$message <- gsub("`newdata`", sprintf("`%s`", name), failure$message)
    stop(failure)
  })
}

#' The posterior at those rows, after some variables are changed
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param rows List from `explained_rows()`.
#' @param changes Named list of the variables' new values, for every row.
#' @param posterior Function of a list from `encode_inputs()`, which gives one
#'   as from `latent_prediction()`; or `NULL` for the fit's own.
#' @return List from `conditioned()`, with the encoded inputs `x`, and which of
#'   the rows are `complete`. It has a variance only if the mean needs it.
#' @noRd
changed_latent <- function(fit, rows, changes, posterior = NULL) {
  encoded <- encode_changed(fit$training$blueprint, rows$variables, changes)
  conditions <- row_conditions(response_rows(rows$response, encoded$complete))
  latent <- if (is.null(posterior)) {
    latent_at(fit, encoded, variance_for_mean(fit))
  } else {
    posterior(encoded)
  }
  fit$noise_process <- NULL
  c(conditioned(fit, latent, conditions), encoded[c("x", "complete")])
}

# The places at which the cumulative share of some weights reaches each level.
weighted_places <- function(weights, levels) {
  totals <- cumsum(weights)
  findInterval(levels * totals[length(totals)], totals, left.open = TRUE) + 1L
}

#' Explain each outcome of a fit, in one table
#'
#' @param fit A `bayeskern_fit`.
#' @param rows List from `explained_rows()`.
#' @param explain Function of a fit to one outcome and its rows, which gives a
#'   data frame.
#' @return A data frame. For several outcomes it has a column `outcome`.
#' @noRd
explain_outcomes <- function(fit, rows, explain) {
  parts <- outcome_fits(fit)
  if (length(parts) == 1) {
    return(explain(fit, rows))
  }
  tables <- lapply(seq_along(parts), function(k) {
    if (!is.null(rows$response$y)) rows$response$y <- rows$response$y[, k]
    cbind(explain(parts[[k]], rows), outcome = names(parts)[k])
  })
  do.call(rbind, tables)
}

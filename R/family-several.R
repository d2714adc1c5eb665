# Several numeric outcomes, each with its own latent function and its own
# Gaussian family: one of the `parts`. Every answer is that of the parts, side
# by side.

#' Make the family of several outcomes
#'
#' @param family The unstarted Gaussian `bayeskern_family`.
#' @param training List from `training_data()`.
#' @return A `bayeskern_family`.
#' @noRd
several_family <- function(family, training) {
  outcomes <- colnames(training$response$y)
  parts <- lapply(seq_along(outcomes), function(k) {
    own <- outcome_training(training, k)
    if (anyNA(own$response$y)) {
      check_row_count(sum(own$response$weights > 0), outcomes[k])
    }
    start_family(family, own)
  })
  new_family(
    "several",
    name = "several", link = "identity", types = family$types,
    title = sprintf("regression of %d outcomes", length(outcomes)),
    conjugate = TRUE, takes_precision = TRUE, outputs = length(outcomes),
    functions = outcomes, parts = stats::setNames(parts, outcomes)
  )
}

#' The training data of one of several outcomes
#'
#' @inheritParams several_family
#' @param k Integer. Its place.
#' @return A list like `training`.
#' @noRd
outcome_training <- function(training, k) {
  training$blueprint$outcome <- colnames(training$response$y)[k]
  training$response <- outcome_response(training$response, k)
  training
}

# The response of one outcome, in which a row that lacks it has no weight.
outcome_response <- function(response, k) {
  response$y <- unname(response$y[, k])
  if (anyNA(response$y)) {
    response$case_weights <- case_weights(response) * !is.na(response$y)
    response$weights <- response$weights * !is.na(response$y)
  }
  response
}

#' Ask each part of a family about its own latent function
#'
#' @inheritParams outcome_mean
#' @param answer Function of a part and its `latent`, and with `y`, of its own.
#' @param y Double matrix of outcomes, or `NULL`.
#' @param ... Further arguments for `answer`.
#' @return A list of the answers, named by outcome.
#' @noRd
ask_parts <- function(family, latent, answer, y = NULL, ...) {
  answers <- lapply(seq_along(family$parts), function(k) {
    own <- latent
    own$mean <- latent$mean[, k, drop = FALSE]
    if (NCOL(own$variance) > 1) own$variance <- own$variance[, k, drop = FALSE]
    part <- family$parts[[k]]
    if (is.null(y)) answer(part, own, ...) else answer(part, own, y[, k], ...)
  })
  stats::setNames(answers, family$functions)
}

#' @rdname ask_parts
#' @return From `part_columns()`, a matrix with a column for each outcome.
#' @noRd
part_columns <- function(...) do.call(cbind, ask_parts(...))

#' Gather tables with the same columns, one for each outcome
#'
#' @param tables Named list of matrices or data frames.
#' @return A list with a matrix for each of their columns.
#' @noRd
by_outcome <- function(tables) {
  lapply(stats::setNames(nm = colnames(tables[[1]])), function(column) {
    do.call(cbind, lapply(tables, function(table) unname(table[, column])))
  })
}

#' Judge each part's predictions
#'
#' @inheritParams score_predictions
#' @param judge Function of a part and its rows, which gives a named vector.
#' @return A list of those vectors, named by outcome.
#' @noRd
judge_parts <- function(family, rows, judge) {
  places <- stats::setNames(seq_along(family$parts), family$functions)
  lapply(places, function(k) {
    own <- lapply(rows, function(part) if (is.matrix(part)) part[, k] else part)
    judge(family$parts[[k]], lapply(own, take_rows, !is.na(own$observed)))
  })
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
outcome_mean.bayeskern_several <- function(family, latent) latent$mean

#' @export
predict_outcome.bayeskern_several <- function(family, latent, request) {
  answers <- ask_parts(family, latent, predict_outcome, request = request)
  if (request$type == "density") {
    answers
  } else if (request$interval == "none") {
    do.call(cbind, answers)
  } else {
    by_outcome(answers)
  }
}

#' @export
draw_outcomes.bayeskern_several <- function(family, latent) {
  part_columns(family, latent, draw_outcomes)
}

#' @export
outcome_residuals.bayeskern_several <- function(family, latent, y) {
  part_columns(family, latent, outcome_residuals, y)
}

#' @export
outcome_sd.bayeskern_several <- function(family, latent) {
  part_columns(family, latent, function(part, own) {
    rep_len(outcome_sd(part, own), nrow(own$mean))
  })
}

#' @export
normal_scores.bayeskern_several <- function(family, latent, y) {
  part_columns(family, latent, normal_scores, y)
}

#' @export
held_out.bayeskern_several <- function(family, latent, y, level) {
  as_frame(by_outcome(ask_parts(family, latent, held_out, y, level = level)))
}

#' @export
score_predictions.bayeskern_several <- function(family, rows) {
  unlist(by_score(judge_parts(family, rows, score_predictions)))
}

#' @export
training_loss.bayeskern_several <- function(family, rows) {
  losses <- unlist(judge_parts(family, rows, training_loss))
  c("Training RMSE" = describe_outcomes(family, losses))
}

#' @export
outcome_strata.bayeskern_several <- function(family, y) {
  strata <- integer(nrow(y))
  present <- !is.na(y[, 1])
  replace(strata, present, outcome_strata(family$parts[[1]], y[present, 1]))
}

#' @export
extend_family.bayeskern_several <- function(family, response) {
  family$parts[] <- lapply(seq_along(family$parts), function(k) {
    extend_family(family$parts[[k]], outcome_response(response, k))
  })
  family
}

# nolint end

#' Turn named numbers for each outcome into the outcomes' for each name
#'
#' @param values List of double vectors with the same names, named by outcome.
#' @return A list, which `unlist()` names as in `rmse.fat`.
#' @noRd
by_score <- function(values) {
  lapply(stats::setNames(nm = names(values[[1]])), function(name) {
    vapply(values, `[[`, 0, name)
  })
}

#' Show a value for each outcome on one line
#'
#' @param family A `bayeskern_several`.
#' @param values Character vector.
#' @return String.
#' @noRd
describe_outcomes <- function(family, values) {
  labels <- encodeString(family$functions)
  toString(sprintf("%s (%s)", values, labels), width = 70)
}

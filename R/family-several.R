# Several numeric outcomes, each with its own latent function and its own
# Gaussian family: one of the `parts`. Every answer is that of the parts, side
# by side.

# The family of several outcomes, from a Gaussian one that has seen no rows.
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

# The training data of the k-th outcome.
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

# Call `answer` on each part, with its own latent function and any column of
# `y`. The result is a list by outcome.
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

# The same answers as the columns of a matrix.
part_columns <- function(...) do.call(cbind, ask_parts(...))

# Turn a table for each outcome into a matrix for each of their columns.
by_outcome <- function(tables) {
  lapply(stats::setNames(nm = colnames(tables[[1]])), function(column) {
    do.call(cbind, lapply(tables, function(table) unname(table[, column])))
  })
}

# Call `score` on each part, with its own columns of the `rows` that have it.
score_parts <- function(family, rows, score) {
  places <- stats::setNames(seq_along(family$parts), family$functions)
  lapply(places, function(k) {
    own <- lapply(rows, function(part) if (is.matrix(part)) part[, k] else part)
    score(family$parts[[k]], lapply(own, take_rows, !is.na(own$observed)))
  })
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
outcome_mean.bayeskern_several <- function(family, latent) latent$mean

#' @export
predict_outcome.bayeskern_several <- function(family, latent, request) {
  answers <- ask_parts(family, latent, predict_outcome, request = request)
  if (request$type %in% distribution_types) {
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
  unlist(by_score(score_parts(family, rows, score_predictions)))
}

#' @export
training_loss.bayeskern_several <- function(family, rows) {
  losses <- unlist(score_parts(family, rows, training_loss))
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

# Turn named numbers for each outcome into a list by name, which `unlist()`
# labels as in `rmse.fat`.
by_score <- function(values) {
  lapply(stats::setNames(nm = names(values[[1]])), function(name) {
    vapply(values, `[[`, 0, name)
  })
}

# Show a value for each outcome on one line.
describe_outcomes <- function(family, values) {
  labels <- encodeString(family$functions)
  toString(sprintf("%s (%s)", values, labels), width = 70)
}

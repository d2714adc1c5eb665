# The rows of a regression's factor (linear-spectrum.R) have the same sums of
# squares and products as the rows that it stands for, however many those are.
# So the solvers need nothing new for data in chunks: they get a problem whose
# rows are a factor's. Its `x` is marked as `evaluated`, since it holds the
# design's columns and not inputs.

#' Make a problem of a factor
#'
#' @param factor Double matrix.
#' @param family A Gaussian `bayeskern_family`, whose sizes are set.
#' @param like List. The `problem` from `standing_for_all()`.
#' @return A list, as from `new_problem()`.
#' @noRd
factor_problem <- function(factor, family, like) {
  count <- nrow(factor)
  last <- ncol(factor)
  shared <- function(weights) rep(sum(weights) / count, count)
  weights <- shared(like$weights)
  list(
    rows = seq_len(count), group = seq_len(count), centre = rep(last, count),
    x = structure(factor[, -last, drop = FALSE], evaluated = TRUE),
    weights = weights, learning_weights = weights,
    observations = shared(like$observations), heaviest = like$heaviest,
    copies = 0L, textbook = like$textbook,
    response = list(
      y = factor[, last], weights = shared(like$response$weights),
      precision = 1 / weights, family = family
    )
  )
}

#' Make a factor from sums over rows
#'
#' @param gram Double matrix. The lower triangle of Phi' B Phi.
#' @param slope Double vector. Phi' B r, for the residuals r at `weights`.
#' @param weights Double vector.
#' @param squares Number. r' B r; or 0 if only its changes matter.
#' @return Double matrix.
#' @noRd
moment_factor <- function(gram, slope, weights, squares) {
  norms <- sqrt(diag(gram))
  norms[norms == 0] <- 1
  # Pivoting stops at the columns that only rounding tells from the others.
  root <- suppressWarnings(chol(t(gram / outer(norms, norms)), pivot = TRUE))
  pivot <- attr(root, "pivot")
  rank <- seq_len(attr(root, "rank"))
  step <- if (length(rank) > 0) {
    backsolve(root, (slope / norms)[pivot], length(rank), transpose = TRUE)
  }
  columns <- t(norms * t(root[rank, order(pivot), drop = FALSE]))
  rbind(
    cbind(columns, columns %*% weights + step),
    c(0 * weights, sqrt(max(squares - sum(step^2), 0)))
  )
}

#' Weigh the sample of some chunks, so that it stands for all their rows
#'
#' @param training List from `training_data()`, with `chunks`.
#' @param family A `bayeskern_family`.
#' @return A list: `training`, whose weights add up to those of all the rows;
#'   and its `problem`, whose weights and `observations` do so too.
#' @noRd
standing_for_all <- function(training, family) {
  totals <- training$chunks$totals
  response <- training$response
  multiples <- training$chunks$multiples
  represented <- sum(multiples * case_weights(response))
  multiples <- multiples * totals$weight / represented
  response$case_weights <- multiples * case_weights(response)
  response$weights <- response$case_weights
  if (!is.null(training$class_weights)) {
    response$weights <- response$weights *
      weight_of_class(training$class_weights, response$y)
  }
  if (!is.null(response$precision)) {
    lack <- totals$log_precision - log_precision(response)
    response$precision <- response$precision * exp(2 * lack / totals$weight)
  }
  sampled <- distinct_rows(training)
  training[c("response", "repeats")] <- list(response, "count")
  problem <- new_problem(training, family)
  observations <- sampled$observations * multiples[sampled$rows]
  total <- totals$rows + sampled$share * (totals$draws - totals$rows)
  problem$observations <- observations * total / sum(observations)
  problem$heaviest <- totals$heaviest
  if (any(family$learned)) problem$response$weights <- tempered_weights(problem)
  list(training = training, problem = problem)
}

#' Reduce a regression on chunks to the problem of its factor, in one pass
#'
#' @param design List. A design without a kernel.
#' @param problem List. The `problem` from `standing_for_all()`.
#' @param chunks List. The `chunks` of the training data.
#' @return List from `factor_problem()`.
#' @noRd
summed_problem <- function(design, problem, chunks) {
  family <- problem$response$family
  outcome <- chunks$outcome
  if (outcome[2] > 0) {
    family$unit <- sqrt(outcome[3]^2 + (outcome[1] - family$origin)^2)
  }
  reduce <- function(encoded) {
    response <- encode_response(family, encoded$response)
    least_squares_factor(design, encoded$x, response$y, error_weights(response))
  }
  factor <- pass_over_rows(chunks, "sums", reduce, function(earlier, factor) {
    rows <- factor_problem(factor, family, problem)
    ones <- rep(1, nrow(factor))
    least_squares_factor(design, rows$x, rows$response$y, ones, earlier)
  })
  factor_problem(factor, family, problem)
}

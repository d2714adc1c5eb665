# Regression on data in chunks. The rows of a factor (see linear-spectrum.R)
# have the same sums of squares and products as all the rows that went into it.
# So a solver needs nothing new for chunks: it gets a problem whose rows are a
# factor's. Its `x` is marked as `evaluated`, since it holds the design's
# columns and not inputs.

# A problem whose rows are those of a factor, with the same total weights as the
# problem `like`.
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

# Make a factor from sums over rows with the design Phi and the weights B.
# `gram` is the lower triangle of Phi' B Phi. For the residuals r at the model's
# `weights`, `slope` is Phi' B r and `squares` is r' B r, or 0 if only its
# changes matter.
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

# Weigh a sample of chunked data so that it represents all the rows. The result
# has the `training` data and their `problem`, whose weights and observations
# add up to those of all the rows.
weighted_sample <- function(training, family) {
  totals <- training$chunks$totals
  response <- training$response
  multiples <- training$chunks$multiples
  represented <- sum(multiples * case_weights(response))
  multiples <- multiples * totals$weight / represented
  response$weights <- multiples * case_weights(response)
  response <- new_response(response, training$class_weights)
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

# Reduce a regression on chunks to the problem of its factor, in one pass.
# `problem` is that of the sample, from `weighted_sample()`.
summed_problem <- function(design, problem, chunks) {
  family <- problem$response$family
  outcome <- chunks$outcome
  if (outcome[2] > 0) {
    family$unit <- sqrt(outcome[3]^2 + (outcome[1] - family$origin)^2)
  }
  reduce <- function(encoded) {
    response <- encode_response(family, encoded$response)
    least_squares_factor(design, encoded$x, response)
  }
  factor <- pass_over_rows(chunks, "sums", reduce, join_factors)
  factor_problem(factor, family, problem)
}

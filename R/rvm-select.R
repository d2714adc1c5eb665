# The evidence takes the columns as given, although they were the best of many.
# Among enough candidates some always fit the noise, so outside the textbook's
# model the choice is paid for.

# Is an RVM held to a local optimum of the evidence alone?
is_uncharged <- function(problem, control) {
  problem$textbook || identical(control$candidates, "all") ||
    control$algorithm == "reestimate"
}

# The price of one more basis function, in nats. If every size of model is
# equally likely, one with k + 1 of P functions is (k + 1) / (P - k) times as
# likely as one with k (Scott and Berger, 2010).
basis_price <- function(count, kept) {
  log(max((count - kept) / (kept + 1), 1)) + basis_charge
}

#' Solve an RVM, with each column paying for its place
#'
#' A basis function's price depends on how many are kept, so the two are
#' iterated. The first price is low, which lets in functions that only stand out
#' together. Neighbouring vectors are nearly one candidate, and charging them
#' costs accuracy, so they pay only if they would otherwise fit the noise.
#'
#' @inheritParams solve_rvm
#' @param score Function from `trial_score()`, which says whether they would.
#' @return List from `solve_rvm()`.
#' @noRd
solve_with_charges <- function(problem, design, control, candidates, start,
                               score) {
  if (is_uncharged(problem, control)) {
    return(solve_rvm(problem, design, control, candidates, start))
  }
  # settle_rvm() will change the priors, and find the exact mode under those.
  control$rough <- TRUE
  functions <- design$intercept + seq_along(basis_names(design$basis))
  kept <- function(solution) {
    sum(gather_blocks(solution, "columns") %in% functions) /
      length(solution$blocks)
  }
  rows <- sum(problem$observations)
  count <- length(functions)
  control$basis_price <- basis_price(
    count, if (is.null(start)) min(count / 2, rows / 10) else kept(start)
  )
  # A solve that may be fitting noise pauses here, before it grows costly.
  most <- max(2 * most_narrowed_weights, interpolating_share * rows)
  paused <- replace(control, "max_weights", min(most, control$max_weights))
  solution <- solve_rvm(problem, design, paused, candidates, start)
  control$nearly_solved <- NULL
  if (length(candidates) > 0 && may_fit_noise(problem, solution)) {
    charging <- replace(control, "vector_price", weight_charge)
    sparser <- solve_rvm(problem, design, charging, candidates)
    if (score(design, sparser) > score(design, solution)) {
      solution <- sparser
      control <- charging
    }
  }
  for (round in seq_len(most_steps)) {
    price <- basis_price(count, kept(solution))
    if (price == control$basis_price && weight_count(solution) <= most) break
    most <- Inf
    control$basis_price <- price
    earlier <- solution$trace
    solution <- solve_rvm(problem, design, control, candidates, solution)
    solution$trace <- Map(c, earlier, solution$trace)
  }
  solution
}

# Has a solution so many weights that they may have fitted the noise?
may_fit_noise <- function(problem, solution) {
  any(problem$response$family$learned) &&
    weight_count(solution) > interpolating_share * sum(problem$observations)
}

# How far the data determine each weight: 1 - alpha * its posterior variance.
block_gammas <- function(block) {
  pmax(1 - block$alpha * rowSums(block$root^2), 0)
}

# The sum of an RVM's gammas.
effective_weights <- function(solution) {
  sum(unlist(lapply(solution$blocks, block_gammas)))
}

# The log evidence of a solution, less the charge for its weights.
charged <- function(solution) {
  solution$log_evidence - weight_charge * weight_count(solution)
}

#' Give the bias the prior that the fit will report
#'
#' The intercept was not chosen from anything, and the outcome was centred on a
#' mean that is itself uncertain. So it stays, under a wide prior. One that is
#' held at that mean has only the mean's own error.
#'
#' @inheritParams solve_rvm
#' @param solution List from `solve_rvm()`.
#' @return `solution`, whose posterior must be computed anew.
#' @noRd
with_final_priors <- function(problem, design, solution) {
  precision <- problem$response$family$unit^-2 *
    sum(problem$observations)^isTRUE(design$held_bias)
  if (!design$intercept) {
    return(solution)
  }
  solution$blocks <- lapply(solution$blocks, function(block) {
    place <- match(1L, block$columns, length(block$columns) + 1)
    block$alpha[place] <- min(block$alpha[place], precision, na.rm = TRUE)
    block$mean[place] <- sum(block$mean[place], na.rm = TRUE)
    block$columns[place] <- 1L
    block
  })
  solution
}

# The ladder of widths. Each rung multiplies all of a kernel's learned
# lengthscales by the root of 2. A *trial* is an RVM under one kernel: a list of
# its `design`, its `solution` and its `score`, of which more is better.

#' Make the function that solves and scores trials
#'
#' @inheritParams learn_rvm
#' @param score Function from `trial_score()`.
#' @return A function of a design, and of any solution to start from, that gives
#'   a trial.
#' @noRd
new_trial_solver <- function(problem, design, control, score) {
  candidates <- candidate_pool(centre_candidates(problem, design), control)
  problem$response$weights <- tempered_weights(problem)
  rough <- rvm_control(
    max_iterations = min(most_trial_rounds, control$max_iterations)
  )
  rough$hyperprior <- c(shape = 0, rate = 0)
  rough[c("hasty", "rough")] <- TRUE
  rough$max_weights <- 2 * most_narrowed_weights
  if (!is_uncharged(problem, control)) {
    rough$tolerance <- trial_tolerance
    count <- length(basis_names(design$basis))
    rough$basis_price <- basis_price(count, sqrt(count))
  }
  if (length(problem$rows) > most_trial_rows) {
    problem <- first_rows(problem, most_trial_rows)
  }
  function(design, start = NULL) {
    if (!is.null(control$report)) {
      control$report(paste("Trying", format(design$kernel)))
    }
    solution <- solve_rvm(problem, design, rough, candidates, start)
    list(design = design, solution = solution, score = score(design, solution))
  }
}

#' Multiply the learned lengthscales of a design's kernel
#'
#' @param design List.
#' @param factor Number.
#' @return `design`.
#' @noRd
stretched <- function(design, factor) {
  kernel <- design$kernel
  values <- kernel_parameters(kernel)$value * factor^learned_widths(kernel)
  replace(design, "kernel", list(with_parameters(kernel, values)))
}

# Move a process's widths to the rung at which a search begins. Two Gaussian
# kernels of width l make a covariance of width l times the root of 2, so an
# RVM's is one rung below a process's. A rough process can have a range far
# beyond the data, so the start is at most `widest_start`. Rungs count from the
# typical widths, so that rounding in the process moves nothing.
at_first_rung <- function(design, typical) {
  ratios <- kernel_parameters(design$kernel)$value /
    kernel_parameters(typical)$value
  size <- mean(ratios[learned_widths(typical)]^-2)^-0.5
  rung <- round(2 * log2(min(size / sqrt(2), widest_start)))
  stretched(design, sqrt(2)^rung / size)
}

#' Find the best rung of the ladder
#'
#' @param solve Function from `new_trial_solver()`.
#' @inheritParams stretched
#' @param patience Integer. After how many misses no narrower kernel is tried.
#' @return The best trial.
#' @noRd
search_width <- function(solve, design, patience) {
  start <- solve(design)
  if (!any(learned_widths(design$kernel))) {
    return(start)
  }
  walk <- function(factor, patience) {
    walk_ladder(start, patience = patience, function(trial) {
      size <- weight_count(trial$solution) / length(trial$solution$blocks)
      if (factor < 1 && isTRUE(size > most_narrowed_weights)) {
        return(trial)
      }
      design <- stretched(trial$design, factor)
      # Separated classes have weights so large that another width may overflow.
      unless_failed(solve(design)) %||% list(design = design, score = -Inf)
    })
  }
  ends <- list(walk(sqrt(2), widening_patience), walk(sqrt(1 / 2), patience))
  ends[[which.max(vapply(ends, `[[`, 0, "score"))]]
}

#' Step from trial to trial, until some in a row gain nothing on the last
#'
#' @param start A trial.
#' @param step Function of a trial that returns the next.
#' @param patience Integer. How many.
#' @return The best trial.
#' @noRd
walk_ladder <- function(start, step, patience) {
  best <- trial <- start
  misses <- 0
  for (count in seq_len(most_steps)) {
    last <- trial
    trial <- step(last)
    beats <- function(other) trial$score > other$score + least_search_gain
    misses <- if (beats(last)) 0 else misses + 1
    if (beats(best)) best <- trial
    if (misses == patience) break
  }
  best
}

# An RVM on chunks starts from its fit to their sample. Each *growing* pass then
# offers it fresh columns, and the solver climbs on the sums of all the rows
# (rvm-sums.R). *Settling* passes find the mode for the columns that it
# kept, unless the noise is Gaussian and that is already exact.
#
# A *step* is a list of the latest `sums` that were trusted, the `stiffness` and
# the `solution` that they led to, the `gain` that they promise, in nats, and
# the `trace` of all steps so far.

# Refuse the settings of an RVM that do not go with chunks.
allow_rvm_chunks <- function(control, family) {
  if (control$algorithm != "sequential") refuse_with_chunks("Re-estimation")
  if (identical(control$candidates, "all")) {
    refuse_with_chunks("{.code candidates = \"all\"}")
  }
  if (identical(family$choice$family, "varying_noise")) {
    refuse_with_chunks("{.fn family_varying_noise}")
  }
  control$verbose
}

#' Go on from an RVM on the sample of some chunks to all their rows
#'
#' @param fit A `bayeskern_rvm` whose `training` has `chunks`.
#' @return A `bayeskern_rvm`.
#' @noRd
extend_to_chunks <- function(fit) {
  job <- chunk_job(fit)
  # Each of several functions moves as if the others stood still, which at most
  # doubles the step.
  step <- list(
    solution = first_solution(fit, job), stiffness = min(fit$family$outputs, 2)
  )
  slow <- 0
  while (slow < 2 && NROW(step$trace) < most_passes[["growing"]]) {
    job <- with_fresh_columns(job, step)
    step <- take_step(job, step, grow_on_sums, job$offered)
    slow <- slow + (step$gain < worthwhile_gain(job, step))
  }
  finish_on_chunks(fit, job, settle_on_chunks(job, step))
}

#' Lay out the job of going on to all the rows
#'
#' @inheritParams extend_to_chunks
#' @return A list: the `training` and `problem` of `weighted_sample()`; the
#'   `chunks`; the `control`; a `design` with the fit's centres, and their
#'   `rows` in the data; the problem's rows that are still `waiting` to be
#'   offered; and the `temper` that multiplies the weights while columns are
#'   chosen.
#' @noRd
chunk_job <- function(fit) {
  job <- weighted_sample(fit$training, fit$family)
  control <- new_search(fit$control, fit$hyperprior, job$training, fit$family)
  control$report <- NULL
  problem <- job$problem
  pool <- candidate_pool(centre_candidates(problem, fit$design), control)
  choosing <- choosing_problem(problem, control)$response$weights
  c(job, list(
    chunks = fit$training$chunks, control = control, design = fit$design,
    rows = fit$training$rows[fit$centre_rows],
    waiting = pool[private_sample(length(pool), seed = 2L)],
    temper = sum(choosing) / sum(problem$weights)
  ))
}

#' The sample's solution, corrected for any classes that it has too many of
#'
#' @inheritParams extend_to_chunks
#' @param job List from `chunk_job()`.
#' @return A list of `blocks` and `parameters`.
#' @noRd
first_solution <- function(fit, job) {
  solution <- list(blocks = fit$blocks, parameters = fit$family$parameters)
  multiples <- job$chunks$multiples
  if (max(multiples) < 1.1 * min(multiples)) {
    return(solution)
  }
  problem <- job$problem
  problem$response$weights <- problem$response$weights / min(multiples)
  control <- replace(job$control, "max_iterations", 0L)
  solve_rvm(problem, job$design, control, integer(), solution)
}

#' Choose the columns that the next pass offers
#'
#' Half the new centres come evenly from the sample, and half from where the
#' last pass found the largest errors.
#'
#' @inheritParams first_solution
#' @param step List. A step.
#' @return `job`, with more centres, and the columns that are `offered`.
#' @noRd
with_fresh_columns <- function(job, step) {
  design <- job$design
  basis_end <- basis_size(design)
  size <- weight_count(step$solution) / length(step$solution$blocks)
  count <- least_offered + min(ceiling(offered_per_weight * size), most_offered)
  turn <- NROW(step$trace) * most_offered_functions
  job$offered <- (turn + seq_len(min(basis_end, most_offered_functions))) %%
    basis_end + 1L
  if (is.null(design$kernel)) {
    return(job)
  }
  aimed <- if (identical(job$control$candidates, "auto")) step$sums$aimed
  aimed <- if (!is.null(aimed)) first_aimed(aimed, count / 2)
  even <- utils::head(job$waiting, count - length(aimed$rows))
  job$waiting <- c(job$waiting[-seq_along(even)], even)
  x <- rbind(design$centres, take_rows(job$problem$x, even), aimed$x)
  rows <- c(job$rows, job$training$rows[job$problem$rows[even]], aimed$rows)
  first <- first_equal_row(x)
  kept <- first == seq_along(first)
  fresh <- cumsum(kept)[first][seq_along(first) > length(job$rows)]
  job$offered <- c(job$offered, basis_end + fresh)
  job$design <- with_centres(design, x[kept, , drop = FALSE])
  replace(job, "rows", list(rows[kept]))
}

#' Make a pass at the latest solution, and solve its sums
#'
#' A solution that fits clearly worse than the one that it came from has
#' overshot. The earlier sums then give a shorter step.
#'
#' @inheritParams with_fresh_columns
#' @param solve Function of a job, and of the arguments of that in
#'   `solve_sums()`.
#' @inheritParams working_sums
#' @return List. A step, whose `trace` has one more row.
#' @noRd
take_step <- function(job, step, solve, offered = NULL) {
  solution <- step$solution
  sums <- if (is.null(step$sums)) {
    working_sums(job, solution, offered)
  } else {
    unless_failed(working_sums(job, solution, offered))
  }
  # Pruning and the final priors may cost about a nat for each weight.
  allowed <- step$sums$misfit +
    2 * (weight_count(step$sums$solution) + 1) / job$temper
  if (job$problem$response$family$conjugate || is.null(step$sums) ||
    isTRUE(sums$misfit < allowed)) {
    step$sums <- sums
  } else {
    step$stiffness <- stiffening * step$stiffness
    solution <- step$sums$solution
  }
  solved_step(job, step, solution, solve)
}

#' @rdname take_step
#' @param solution List. The solution to start from.
#' @noRd
solved_step <- function(job, step, solution, solve) {
  step$solution <- solve_sums(
    job, step$sums, solution, function(...) solve(job, ...), step$stiffness
  )
  height <- chunk_likelihood(job, step$solution$misfit, step$solution)
  before <- chunk_likelihood(job, step$sums$misfit, step$solution)
  step$gain <- job$temper * (height - before)
  step$trace <- rbind(step$trace, list2DF(list(
    log_evidence = height + step$solution$occam,
    weights = weight_count(step$solution)
  )))
  step
}

# The log likelihood of all the rows.
chunk_likelihood <- function(job, misfit, solution) {
  if (!job$problem$response$family$conjugate) {
    return(-misfit / 2)
  }
  totals <- job$chunks$totals
  totals$log_precision +
    gaussian_log_likelihood(misfit, totals$weight, solution$parameters^2)
}

# The gain below which a pass has not been worth its cost.
worthwhile_gain <- function(job, step) {
  rows <- sum(job$problem$weights)
  job$temper * job$control$tolerance * rows / rows_per_tolerance +
    weight_count(step$solution) / 2
}

#' Let the solver choose columns in a working set, or only find their weights
#'
#' @inheritParams first_solution
#' @inheritParams solve_rvm
#' @param start List. The solution to start from.
#' @return List from `solve_rvm()`.
#' @noRd
grow_on_sums <- function(job, problem, design, start) {
  control <- job$control
  problem$response$weights <- job$temper * problem$weights
  if (!is_uncharged(problem, control)) {
    problem <- with_least_noise(problem, job$chunks$totals$rows)
    basis_end <- basis_size(job$design)
    columns <- start$blocks[[1]]$columns
    control$basis_price <- basis_price(
      basis_end - design$intercept,
      sum(columns > design$intercept & columns <= basis_size(design))
    )
  }
  control[c("candidates", "max_iterations")] <- list("all", most_trial_rounds)
  candidates <- seq_len(ncol(problem$x) - basis_size(design))
  solve_rvm(problem, design, control, candidates, start)
}

#' @rdname grow_on_sums
#' @noRd
refit_on_sums <- function(job, problem, design, start) {
  if (any(problem$response$family$learned)) {
    start <- with_residual_noise(problem, design, start)
  }
  problem$response$weights <- problem$weights
  refit_posterior(problem, design, start)
}

#' Give the columns that were kept their final priors, and find their mode
#'
#' @inheritParams with_fresh_columns
#' @return List. A step, which says whether it has `converged`.
#' @noRd
settle_on_chunks <- function(job, step) {
  problem <- job$problem
  solution <- step$solution
  if (!is_uncharged(problem, job$control)) {
    solution <- with_final_priors(problem, job$design, solution)
  }
  step$trace <- utils::head(step$trace, -1)
  step <- solved_step(job, step, solution, refit_on_sums)
  if (problem$response$family$conjugate) {
    return(c(step, converged = TRUE))
  }
  while (nrow(step$trace) < most_passes[["all"]]) {
    step <- take_step(job, step, refit_on_sums)
    if (step$gain < settled_gain * weight_count(step$solution)) break
  }
  step$converged <- step$gain < unsettled_gains * worthwhile_gain(job, step)
  # The last step has not been tried, so the fit stays where the sums were made.
  tried <- step$sums$solution
  step$solution <- solve_sums(
    job, step$sums, tried, function(...) refit_on_sums(job, ...)
  )
  for (k in seq_along(tried$blocks)) {
    block <- step$solution$blocks[[k]]
    mean <- weights_on(tried$blocks[[k]], block$columns)
    step$solution$blocks[[k]]$mean <- mean
    step$solution$occam <-
      step$solution$occam + sum(block$alpha * (block$mean^2 - mean^2)) / 2
  }
  step$solution$misfit <- step$sums$misfit
  step
}

#' Put the solution for all the rows into the fit, and calibrate it
#'
#' @inheritParams first_solution
#' @inheritParams with_fresh_columns
#' @return A `bayeskern_rvm`.
#' @noRd
finish_on_chunks <- function(fit, job, step) {
  solution <- step$solution
  basis_end <- basis_size(job$design)
  centres <- setdiff(gather_blocks(solution, "columns"), seq_len(basis_end))
  centres <- centres[order(job$rows[centres - basis_end])]
  fit$blocks <- lapply(
    solution$blocks, renumber_block, c(seq_len(basis_end), centres)
  )
  fit$design$centres <- take_rows(job$design$centres, centres - basis_end)
  fit$training <- job$training
  fit$family$parameters[] <- solution$parameters
  fit$log_likelihood <- chunk_likelihood(job, solution$misfit, solution)
  fit$log_evidence <- fit$log_likelihood + solution$occam
  step$trace$log_evidence[nrow(step$trace)] <- fit$log_evidence
  fit[c("converged", "trace")] <- step[c("converged", "trace")]
  fit$candidates[] <- c(length(job$rows), nobs(fit))
  fit[c("exhaustive", "copies")] <- list(FALSE, 0L)
  if (!fit$converged) {
    warn(
      "convergence", "The weights had not settled after the last pass.",
      "A few rows may be far from all the others, or the classes separable."
    )
  }
  # The sample's rows count in their true proportions, but not as more rows.
  sample <- job$training
  sample$response$weights <- sample$response$weights / min(job$chunks$multiples)
  fit$calibration$reference <-
    without_training(with_rows(reference_of(fit), sample))
  fit$centre_rows <- seq_along(centres)
  fit <- stripped(fit)
  fit$training$rows <- job$rows[centres - basis_end]
  fit
}

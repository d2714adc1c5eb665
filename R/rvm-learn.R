#' Learn the RVM of one outcome
#'
#' @param job List from `prepare_rvm()`.
#' @return List from `learn_beside_reference()`.
#' @noRd
learn_lone_rvm <- function(job) learn_with_needed_factors(job, learn_with_bumps)

#' Fit a job's reference process, after any RVM that chooses its basis functions
#'
#' Very few rows cannot tell noise from detail, and the process's prior then
#' takes them for noise. That keeps the error bars honest. But the RVM follows
#' the `peak` of the evidence, so that it can pass through rows without noise.
#'
#' @inheritParams learn_lone_rvm
#' @return A list: the `reference`, the `kernel` from which it learned, any
#'   process at the `peak`, and any `design` and `solution` of that RVM.
#' @noRd
learn_reference <- function(job) {
  linear <- if (!is.null(job$design$basis)) {
    learn_rvm(job$problem, replace(job$design, "kernel", NULL), job$search)
  }
  model <- c(linear["design"], linear$solution)
  kernel <- job$reference_kernel
  few <- job$family$conjugate && length(job$problem$rows) <= most_peak_rows
  c(linear, list(
    reference = job_reference(job, model), kernel = kernel,
    peak = if (few) new_reference(kernel, job$training, job$family, model, TRUE)
  ))
}

#' Fit a job's RVM, given its reference process
#'
#' @inheritParams learn_lone_rvm
#' @param learned List from `learn_reference()`.
#' @return `learned`, with the RVM's `design` and `solution`, and the function
#'   to `compare` it with the process.
#' @noRd
learn_beside_reference <- function(job, learned) {
  problem <- job$problem
  reference <- learned$peak %||% learned$reference
  compare <- new_comparison(reference, problem, job$training$blueprint)
  if (!is.null(job$design$kernel) ||
    !identical(with_cut_points(problem, reference), problem)) {
    learned[c("design", "solution")] <-
      learn_rvm(problem, job$design, job$search, reference, compare)
  }
  c(learned, compare = compare)
}

#' Learn everything that is free in an RVM
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @param control List, as for `solve_rvm()`.
#' @param reference A `bayeskern_gaussian_process` on the problem, or `NULL`.
#' @param compare Result of `new_comparison()`.
#' @return A list of the `design` with its learned kernel, and the `solution`.
#' @noRd
learn_rvm <- function(problem, design, control, reference = NULL,
                      compare = NULL) {
  problem <- with_cut_points(problem, reference)
  problem <- choosing_problem(problem, control)
  best <- list(design = design)
  if (is_learned(design$kernel)) {
    best <- learn_kernel(problem, design, control, reference, compare)
    if (!is.null(compare)) control$max_weights <- most_weights(design, problem)
  }
  score <- trial_score(compare, problem)
  solution <- solve_from_trial(problem, best, control, score)
  list(
    design = best$design,
    solution = settle_rvm(problem, best$design, control, solution)
  )
}

# More rows of a rough field would support ever more vectors, at the square of
# their cost. So a fit that a process corrects stops where its trials do, apart
# from what the levels of a coded factor need.
most_weights <- function(design, problem) {
  codes <- utils::tail(design$kernel$places, sum(design$kernel$coded))
  levels <- vapply(codes, function(place) max(problem$x[, place]), 0)
  2 * (most_narrowed_weights + sum(levels))
}

#' Learn a kernel's free hyperparameters
#'
#' They are the process's, with all lengthscales moved together along a ladder.
#' Where the evidence decides, which is less smooth than the agreement, a kernel
#' narrows past one miss. Whatever else is free then follows its gradient.
#'
#' @inheritParams learn_rvm
#' @return The best trial.
#' @noRd
learn_kernel <- function(problem, design, control, reference, compare) {
  given <- design$kernel
  typical <- with_starting_values(without_starts(given), problem$x)
  if (is_same_form(given, reference$design$kernel)) {
    design$kernel <- with_process_values(given, reference$design$kernel)
  } else {
    design$kernel <- with_starting_values(given, problem$x)
    compare <- NULL
  }
  widths <- learned_widths(given)
  if (any(widths)) design <- at_first_rung(design, typical)
  score <- trial_score(compare, problem)
  solve <- new_trial_solver(problem, design, control, score)
  best <- search_width(solve, design, patience = 1 + is.null(compare))
  if (is.null(compare) && sum(kernel_parameters(given)$learned) > any(widths)) {
    best <- follow_gradient(problem, solve, best)
  }
  with_best_bias(solve, best, problem, compare)
}

# Hold the bias at the outcome's mean, if that agrees clearly better. Away from
# its vectors an RVM falls back on its bias. For skewed grades the evidence puts
# that at the level of barren rock, which understates the metal between the
# holes.
with_best_bias <- function(solve, best, problem, compare) {
  if (is.null(compare) || !best$design$intercept ||
    !is.null(problem$response$family$classes) ||
    !isTRUE(compare(best$design, best$solution)[["drift"]] > least_drift)) {
    return(best)
  }
  design <- c(best$design, held_bias = TRUE)
  held <- unless_failed(search_width(solve, design, 1))
  if (isTRUE(held$score > best$score + decisive_gain)) held else best
}

#' Has a process's kernel the parts of an RVM's?
#'
#' @param kernel,found Prepared `bayeskern_kernel`s: the RVM's, and the
#'   process's or `NULL`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_same_form <- function(kernel, found) {
  types <- function(kernel) sub("rbf", "matern", leaf_types(kernel))
  !is.null(kernel) &&
    identical(types(kernel), utils::tail(types(found), length(types(kernel))))
}

#' Give an RVM's kernel the values that a process has learned
#'
#' The RVM holds the kernel's overall scale, so the variances of a sum's terms
#' carry over as ratios.
#'
#' @inheritParams is_same_form
#' @return An object like `kernel`.
#' @noRd
with_process_values <- function(kernel, found) {
  own <- kernel_parameters(kernel)
  # Each argument of the RVM's kernel takes the process's, be that one number.
  groups <- kernel_parameters(found)$group
  last <- function(values) {
    values <- utils::tail(split(values, groups), max(own$group))
    unlist(Map(rep_len, values, tabulate(own$group)))
  }
  values <- last(kernel_parameters(found)$value)
  powers <- last(variance_powers(without_starts(found)))
  anchor <- match(TRUE, powers > 0 & !own$learned)
  if (!is.na(anchor)) {
    factor <- own$value[anchor] / values[anchor]
    values <- values * factor^(powers / powers[anchor])
  }
  with_parameters(kernel, ifelse(own$learned, values, own$value))
}

#' Solve an RVM on all its rows, going on from any trial
#'
#' @inheritParams learn_rvm
#' @param best A trial, or a list with only a `design`.
#' @inheritParams solve_with_charges
#' @return List from `solve_rvm()`.
#' @noRd
solve_from_trial <- function(problem, best, control, score) {
  candidates <- centre_candidates(problem, best$design)
  solve <- function() {
    solve_with_charges(
      problem, best$design, control, candidates, best$solution, score
    )
  }
  trace <- best$solution$trace
  if (is.null(trace) || length(problem$rows) > most_trial_rows ||
    control$algorithm != "sequential") {
    return(solve())
  }
  control$nearly_solved <- identical(control$candidates, "auto") &&
    length(candidates) > most_scanned_candidates &&
    !is_uncharged(problem, control)
  control$max_iterations <- control$max_iterations - length(trace$weights)
  # A vector on a row without curvature can overflow. The trial then stands.
  solution <- unless_failed(solve())
  if (is.null(solution)) {
    return(best$solution)
  }
  replace(solution, "trace", list(Map(c, trace, solution$trace)))
}

#' Give a solution its final priors, and the weight that rows lost in learning
#'
#' @inheritParams learn_rvm
#' @param solution List from `solve_rvm()`.
#' @return A solution for the problem's `learning_weights`, at the same noise.
#' @noRd
settle_rvm <- function(problem, design, control, solution) {
  if (is_nearly_exact(problem, solution)) {
    problem <- with_least_noise(problem, 0)
    solution <- with_residual_noise(problem, design, solution)
  }
  discounted <- !identical(problem$response$weights, problem$learning_weights)
  problem$response$weights <- problem$learning_weights
  if (!is_uncharged(problem, control)) {
    solution <- with_final_priors(problem, design, solution)
  } else if (!discounted) {
    return(solution)
  }
  if (!identical(control$candidates, "all")) {
    return(refit_posterior(problem, design, solution))
  }
  # The local optimum that was asked for is that of the weights as given.
  problem$response$family$learned[] <- FALSE
  candidates <- centre_candidates(problem, design)
  solve_rvm(problem, design, control, candidates, solution)
}

# A problem with the weights and the least noise under which columns are chosen.
# A rare row that counts ten times would earn a vector of its own. Outcomes
# without noise would earn vectors for ever.
choosing_problem <- function(problem, control) {
  if (!is_uncharged(problem, control)) {
    problem$response$weights <- tempered_weights(problem)
    problem <- with_least_noise(problem, length(problem$rows))
  }
  problem
}

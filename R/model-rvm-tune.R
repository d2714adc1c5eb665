#' Learn everything that is free in an RVM
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @param control List, as for `solve_rvm()`.
#' @param scout List from `new_scout()`, or `NULL`.
#' @return A list of the `design` with its learned kernel, and the `solution`.
#' @noRd
learn_rvm <- function(problem, design, control, scout = NULL) {
  problem <- with_distances(choosing_problem(problem, control), design)
  guided <- is_guided(problem, design, control)
  learner <- if (guided) learn_guided else learn_kernel
  best <- learner(problem, design, control, scout)
  best <- past_stall(best, problem, control, scout)
  best$solution <- settle_rvm(problem, best$design, control, best$solution)
  best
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

#' A problem with the weights and the least noise under which columns are chosen
#'
#' A rare row that counts ten times would earn a vector of its own. Outcomes
#' without noise would earn vectors for ever.
#'
#' @inheritParams learn_rvm
#' @return List like `problem`.
#' @noRd
choosing_problem <- function(problem, control) {
  if (!is_uncharged(problem, control)) {
    problem$response$weights <- tempered_weights(problem)
    problem <- with_least_noise(problem, length(problem$rows))
  }
  problem
}

#' Learn a kernel's free hyperparameters, and solve the RVM with them
#'
#' Lengthscales first move together along a ladder of widths. Whatever else is
#' free then follows the gradient of the evidence.
#'
#' @inheritParams learn_rvm
#' @return A list of the `design` with its learned kernel, and the `solution`.
#' @noRd
learn_kernel <- function(problem, design, control, scout) {
  candidates <- centre_candidates(problem, design)
  best <- list(design = design)
  trace <- NULL
  if (is_learned(design$kernel)) {
    best <- search_samples_in_turn(problem, design, control, scout)
    # The last solve goes on from the best trial, if that had the same data.
    if (identical(best$response, problem$response) &&
      control$algorithm == "sequential") {
      trace <- best$solution$trace
      control$nearly_solved <- identical(control$candidates, "auto") &&
        length(candidates) > most_scanned_candidates &&
        !is_uncharged(problem, control)
    }
  }
  control$max_iterations <- control$max_iterations - length(trace$weights)
  solve <- function() {
    solve_with_charges(problem, best$design, control, candidates, best$solution)
  }
  if (is.null(trace)) {
    return(list(design = best$design, solution = solve()))
  }
  # A vector on a row without curvature can overflow. The trial then stands.
  solution <- unless_failed(solve())
  if (is.null(solution)) {
    return(best[c("design", "solution")])
  }
  solution$trace <- Map(c, trace, solution$trace)
  list(design = best$design, solution = solution)
}

#' Learn everything that is free in an RVM
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @param control List, as for `solve_rvm()`.
#' @return A list of the `design` with its learned kernel, and the `solution`.
#' @noRd
learn_rvm <- function(problem, design, control) {
  problem <- choosing_problem(problem, control)
  best <- learn_kernel(problem, design, control)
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

#' A problem with the weights under which columns are chosen
#'
#' A rare row that counts ten times would earn a vector of its own.
#'
#' @inheritParams learn_rvm
#' @return List like `problem`.
#' @noRd
choosing_problem <- function(problem, control) {
  if (!is_uncharged(problem, control)) {
    problem$response$weights <- tempered_weights(problem)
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
learn_kernel <- function(problem, design, control) {
  candidates <- centre_candidates(problem, design)
  best <- list(design = design)
  trace <- NULL
  if (is_learned(design$kernel)) {
    best$design$kernel <- with_starting_values(design$kernel, problem$x)
    for (rows in search_samples(problem)) {
      trials <- new_trials(problem, rows, candidates, control)
      best <- search_kernel(trials, best)
    }
    # The last solve goes on from the best trial, if that had the same data.
    if (identical(trials$problem$response, problem$response) &&
      control$algorithm == "sequential") {
      trace <- best$solution$trace
    }
  }
  control$max_iterations <- control$max_iterations - length(trace$weights)
  solution <- solve_with_charges(
    problem, best$design, control, candidates, best$solution
  )
  if (!is.null(trace)) solution$trace <- Map(c, trace, solution$trace)
  list(design = best$design, solution = solution)
}

#' The growing samples of rows on which a kernel is searched
#'
#' More rows support a narrower kernel, so each sample refines the last one's.
#'
#' @param problem List from `new_problem()`.
#' @return A list of integer vectors, each within the next.
#' @noRd
search_samples <- function(problem) {
  count <- length(problem$rows)
  first <- max(first_search_rows, 100 * problem$response$family$outputs)
  sizes <- growing_sizes(count, first)
  shuffled <- private_sample(count)
  lapply(sizes[sizes <= 16 * first], function(size) sort(shuffled[1:size]))
}

#' Make the functions with which a search tries kernels on some rows
#'
#' A trial is a list of a `design`, its `solution` and their `score`.
#'
#' @inheritParams learn_rvm
#' @param rows Integer vector. The rows of the problem to use.
#' @param candidates Integer vector. The centres that may enter the model.
#' @return A list: the `problem` on those rows; whether it is `charging` for
#'   choices; and `solve`, a function of a design and a solution to start from
#'   (or `NULL`) that returns a trial.
#' @noRd
new_trials <- function(problem, rows, candidates, control) {
  candidates <- candidate_pool(candidates, control)
  problem$response$weights <- tempered_weights(problem)
  size <- length(rows)
  if (size < length(problem$rows)) problem <- problem_rows(problem, rows)
  report <- control$report
  charging <- !is_uncharged(problem, control)
  control <- rvm_control(
    max_iterations = min(most_trial_rounds, control$max_iterations)
  )
  control[c("hyperprior", "hasty")] <- list(c(shape = 0, rate = 0), TRUE)
  solve <- function(design, start = NULL) {
    if (!is.null(report)) {
      report(sprintf("Trying %s on %d rows", format(design$kernel), size))
    }
    count <- length(basis_names(design$basis))
    if (charging) control$basis_price <- basis_price(count, sqrt(count))
    solution <- solve_rvm(problem, design, control, candidates, start)
    score <- charged(solution, charging * least_charged_weights)
    list(design = design, solution = solution, score = score)
  }
  list(problem = problem, charging = charging, solve = solve)
}

#' The log evidence of a solution, less the charge for its weights
#'
#' @param solution List from `solve_rvm()`.
#' @param least Number. It pays for at least this many.
#' @return A number.
#' @noRd
charged <- function(solution, least = 0) {
  solution$log_evidence - weight_charge * max(weight_count(solution), least)
}

#' Search for the kernel on one sample of rows
#'
#' @param trials List from `new_trials()`.
#' @param start List with the `design` to start from, and its `solution` if an
#'   earlier sample gave one.
#' @return The best trial.
#' @noRd
search_kernel <- function(trials, start) {
  parameters <- kernel_parameters(start$design$kernel)
  widths <- learned_widths(start$design$kernel)
  best <- first <- trials$solve(start$design, start$solution)
  if (any(widths)) {
    best <- search_width(trials, best, widths, is.null(start$solution))
  }
  if (sum(parameters$learned) == 1 && any(widths)) {
    return(best)
  }
  # Many irrelevant inputs can make a shared width so wide that the model is
  # linear, and no gradient leads back from there. So try a narrower start too.
  growth <- kernel_parameters(best$design$kernel)$value / parameters$value
  starts <- list(best)
  if (any(growth[competing(parameters)] > 2.5)) {
    starts[[2]] <- try_width(trials, first, ifelse(widths, 2, 1), TRUE)
  }
  ends <- lapply(starts, follow_gradient, trials = trials)
  ends[[which.max(vapply(ends, function(end) charged(end$solution), 0))]]
}

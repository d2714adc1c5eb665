#' Learn everything that is free in an RVM
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @param control List, as for `solve_rvm()`.
#' @param scout List from `new_scout()`, or `NULL`.
#' @return A list of the `design` with its learned kernel, and the `solution`.
#' @noRd
learn_rvm <- function(problem, design, control, scout = NULL) {
  problem <- choosing_problem(problem, control)
  guide <- if (is_uncharged(problem, control)) problem else guided_problem(problem, design)
  best <- learn_kernel(guide, design, control, scout)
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
learn_kernel <- function(problem, design, control, scout) {
  candidates <- centre_candidates(problem, design)
  best <- list(design = design)
  trace <- NULL
  if (is_learned(design$kernel)) {
    kernels <- starting_kernels(design$kernel, problem$x)
    typical <- kernels[[length(kernels)]]
    if (!is.null(scout$kernel)) {
      kernels <- c(list(scout$kernel), if (!scout$settled && getOption("both", TRUE)) kernels)
    }
    starts <- lapply(kernels, function(kernel) {
      list(design = replace(design, "kernel", list(kernel)))
    })
    for (rows in search_samples(problem)) {
      trials <- new_trials(problem, rows, candidates, control, typical)
      trials$settled <- isTRUE(scout$settled)
      best <- best_end(lapply(starts, search_kernel, trials = trials), trials)
      best <- pursue_rvm_detail(trials, best)
      starts <- list(best)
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
  shuffled <- search_order(problem)
  lapply(sizes[sizes <= 16 * first], function(size) sort(shuffled[1:size]))
}

#' Make the functions with which a search tries kernels on some rows
#'
#' A trial is a list of a `design`, its `solution` and their `score`.
#'
#' @inheritParams learn_rvm
#' @param rows Integer vector. The rows of the problem to use.
#' @param candidates Integer vector. The centres that may enter the model.
#' @param typical A `bayeskern_kernel` with the values that priors centre on.
#' @return A list: the `problem` on those rows; `typical`; whether it is `charging` for
#'   choices; and `solve`, a function of a design and a solution to start from
#'   (or `NULL`) that returns a trial.
#' @noRd
new_trials <- function(problem, rows, candidates, control, typical) {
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
  list(problem = problem, typical = typical, charging = charging, solve = solve)
}

#' The log evidence of a solution, less the charge for its weights
#'
#' @param solution List from `solve_rvm()`.
#' @param least Number. It pays for at least this many.
#' @return A number.
#' @noRd
charged <- function(solution, least = 0) {
  solution$log_evidence - getOption('wc', weight_charge) * max(weight_count(solution), least)
}

#' Search for the kernel on one sample of rows
#'
#' @param trials List from `new_trials()`.
#' @param start List with the `design` to start from, and its `solution` if an
#'   earlier sample gave one.
#' @inheritParams search_width
#' @return The best trial.
#' @noRd
search_kernel <- function(trials, start, thorough = is.null(start$solution)) {
  parameters <- kernel_parameters(start$design$kernel)
  widths <- learned_widths(start$design$kernel)
  best <- first <- trials$solve(start$design, start$solution)
  if (any(widths)) {
    best <- search_width(trials, best, widths, thorough)
  }
  if (trials$settled || has_one_width(start$design$kernel)) {
    return(best)
  }
  # Many irrelevant inputs can make a shared width so wide that the model is
  # linear, and no gradient leads back from there. So try a narrower start too.
  growth <- kernel_parameters(best$design$kernel)$value / parameters$value
  starts <- list(best)
  if (any(growth[competing(parameters)] > 2.5)) {
    starts[[2]] <- try_width(trials, first, ifelse(widths, 2, 1), TRUE)
  }
  best_end(lapply(starts, follow_gradient, trials = trials), trials)
}

#' The best of the trials at which several searches ended
#'
#' @param ends List of trials.
#' @inheritParams search_kernel
#' @return A trial.
#' @noRd
best_end <- function(ends, trials) {
  relevance <- relevance_prior(trials$typical)
  best_trial(lapply(ends, function(end) {
    kernel <- end$design$kernel
    end$score <- charged(end$solution, trials$charging * least_charged_weights) +
      width_prior(trials, kernel) + relevance(kernel)$value
    end
  }))
}

#' Search again from a narrower kernel, if the residuals ask for one
#'
#' @inheritParams search_kernel
#' @param best A trial.
#' @return The best trial.
#' @noRd
pursue_rvm_detail <- function(trials, best) {
  problem <- trials$problem
  design <- best$design
  if (!any(learned_widths(design$kernel)) || trials$settled) {
    return(best)
  }
  sources <- bind_design(design, problem$x)
  latent <- call_core(cpp_linear_latent, sources, best$solution$blocks, FALSE)
  residuals <- working_residuals(problem, best$solution$parameters, latent$mean)
  finds <- overlooked_detail(design$kernel, problem$x, residuals)
  values <- kernel_parameters(design$kernel)$value
  if (length(finds) == 0 || finds[[1]]$width > values[finds[[1]]$place] / 3) {
    return(best)
  }
  values[finds[[1]]$place] <- finds[[1]]$width
  design$kernel <- with_parameters(design$kernel, values)
  other <- unless_failed(search_kernel(trials, list(design = design), FALSE))
  best_end(c(list(best), if (!is.null(other)) list(other)), trials)
}

# Where no process guides an RVM, its kernel follows its own evidence.

#' Learn a kernel's hyperparameters from the gradient of the evidence
#'
#' Two steps alternate: the hyperparameters and the precisions move together at
#' fixed columns, and then the solver chooses the columns anew.
#'
#' @param problem List from `new_problem()`.
#' @param solve Function from `new_trial_solver()`.
#' @param start A trial.
#' @return The best trial.
#' @noRd
follow_gradient <- function(problem, solve, start) {
  walk_ladder(start, patience = 2, function(trial) {
    moved <- unless_failed(climb_evidence(problem, trial)) %||% trial
    solve(moved$design, moved$solution)
  })
}

#' Raise the evidence of a trial without changing its columns
#'
#' @inheritParams follow_gradient
#' @param trial A trial.
#' @return A list with a `design` and a `solution`.
#' @noRd
climb_evidence <- function(problem, trial) {
  parameters <- kernel_parameters(trial$design$kernel)
  free <- parameters$learned
  alphas <- lapply(trial$solution$blocks, `[[`, "alpha")
  # A point has the log hyperparameters, and each function's log precisions.
  owners <- rep(seq(0, length(alphas)), c(sum(free), lengths(alphas)))
  evidence <- function(point, near) {
    design <- trial$design
    values <- replace(parameters$value, free, exp(point[owners == 0]))
    design$kernel <- with_parameters(design$kernel, values)
    solution <- near$solution %||% trial$solution
    for (k in seq_along(alphas)) {
      solution$blocks[[k]]$alpha <- exp(point[owners == k])
    }
    solution <- refit_posterior(problem, design, solution, gradient = TRUE)
    # (gamma - alpha mean^2) / 2
    by_precision <- lapply(solution$blocks, function(block) {
      (1 - block$alpha * (rowSums(block$root^2) + block$mean^2)) / 2
    })
    by_kernel <- kernel_gradient(design, solution$gradient)[free]
    list(
      design = design, solution = solution, value = solution$log_evidence,
      gradient = c(by_kernel, unlist(by_precision)),
      # Laplace's gradient ignores that the mode moves.
      approximate = !problem$response$family$conjugate
    )
  }
  limits <- Map(function(own, none) {
    log(c(own[free], rep(none, sum(owners > 0))))
  }, parameters[c("lower", "upper")], c(0, Inf))
  ascend(
    evidence, log(unname(c(parameters$value[free], unlist(alphas)))), limits,
    diag(ifelse(owners == 0, sum(owners > 0) + 1, 1), length(owners)),
    climbing_tolerance, most_steps, function(...) NULL
  )
}

#' Learn a kernel's hyperparameters from the gradient of the evidence
#'
#' Two steps alternate: the hyperparameters and the precisions move together at
#' fixed columns, and then the solver chooses the columns anew.
#'
#' @param problem List from `new_problem()`.
#' @param solve Function from `new_trial_solver()`.
#' @param start A trial.
#' @param typical A `bayeskern_kernel` with typical values.
#' @return The best trial.
#' @noRd
follow_gradient <- function(problem, solve, start, typical) {
  prior <- relevance_prior(typical)
  with_prior <- function(trial) {
    trial$score <- trial$score + prior(trial$design$kernel)$value
    trial
  }
  step <- function(trial) {
    moved <- climb_evidence(problem, trial, prior)
    with_prior(solve(moved$design, moved$solution))
  }
  ascend <- function(trial) walk_ladder(with_prior(trial), step, 2)
  # The vectors can hold an irrelevant input in place, so also try without one.
  without_input <- function(trial) {
    design <- drop_weakest(trial$design, typical)
    if (is.null(design)) trial else ascend(solve(design))
  }
  walk_ladder(ascend(start), without_input, 1)
}

#' Which hyperparameters compete to be relevant
#'
#' @param parameters List from `kernel_parameters()`.
#' @return Logical vector: the learned lengthscales that are one of several in
#'   their kernel.
#' @noRd
competing <- function(parameters) {
  group <- parameters$group
  parameters$learned & parameters$role == "lengthscale" &
    group %in% group[duplicated(group)]
}

#' Make the weakest input that still has an effect irrelevant
#'
#' @param design List. A design.
#' @param typical A `bayeskern_kernel` with typical values.
#' @return A design, or `NULL` if at most one input has an effect.
#' @noRd
drop_weakest <- function(design, typical) {
  parameters <- kernel_parameters(design$kernel)
  values <- parameters$value
  far <- irrelevant_ratio * kernel_parameters(typical)$value
  present <- which(competing(parameters) & values < far)
  if (length(present) < 2) {
    return(NULL)
  }
  weakest <- present[which.max((values / far)[present])]
  values[weakest] <- 10 * far[weakest]
  design$kernel <- with_parameters(design$kernel, values)
  design
}

#' A prior that draws each of several lengthscales towards irrelevance
#'
#' The vectors were chosen to suit the present lengthscales, so the evidence
#' alone finds some use for every input. This prior rewards a lengthscale for
#' growing, until it is irrelevant.
#'
#' @inheritParams drop_weakest
#' @return A function of a kernel that gives the log prior's `value` and its
#'   `gradient` by log hyperparameters.
#' @noRd
relevance_prior <- function(typical) {
  parameters <- kernel_parameters(typical)
  strength <- irrelevance_reward * competing(parameters)
  far <- irrelevant_ratio * parameters$value
  function(kernel) {
    nearness <- ifelse(strength > 0, far / kernel_parameters(kernel)$value, 0)
    list(
      value = -sum(strength * log1p(nearness)),
      gradient = strength * nearness / (1 + nearness)
    )
  }
}

#' Raise the evidence of a trial without changing its columns
#'
#' @param problem List from `new_problem()`.
#' @param trial A trial.
#' @param prior Function from `relevance_prior()`.
#' @return A list of a `design` and a `solution`.
#' @noRd
climb_evidence <- function(problem, trial, prior) {
  parameters <- kernel_parameters(trial$design$kernel)
  free <- which(parameters$learned)
  alphas <- lapply(trial$solution$blocks, `[[`, "alpha")
  owner <- factor(rep(seq_along(alphas), lengths(alphas)), seq_along(alphas))
  start <- log(unname(c(parameters$value[free], unlist(alphas))))

  best <- last <- c(trial, list(value = -Inf, point = Inf))
  evaluate <- function(point) {
    if (max(abs(point - last$point)) > least_gradient_move) {
      values <- replace(parameters$value, free, exp(point[seq_along(free)]))
      alphas <- split(exp(point[-seq_along(free)]), owner)
      last <<- move_trial(problem, best, values, alphas, prior)
      last$point <<- point
      if (last$value > best$value) best <<- last
    }
    last
  }
  # The columns suit the present kernel, so it may only move so far at a time.
  counts <- c(length(free), length(owner))
  reach <- rep(c(2, 10), counts)
  bounds <- list(
    lower = log(c(parameters$lower[free], double(length(owner)))),
    upper = log(c(parameters$upper[free], rep(Inf, length(owner))))
  )
  # If a step makes the kernel overflow, the best so far stands.
  unless_failed(
    stats::optim(
      start,
      function(point) evaluate(point)$value,
      function(point) evaluate(point)$gradient,
      method = "L-BFGS-B", lower = within_limits(start - reach, bounds),
      upper = within_limits(start + reach, bounds),
      control = list(
        fnscale = -1, maxit = 40, factr = 1e9, lmm = 15,
        parscale = rep(c(0.3, 1), counts)
      )
    )
  )
  best
}

#' Move a trial to other hyperparameters and precisions
#'
#' @inheritParams climb_evidence
#' @param values Double vector of the kernel's hyperparameters.
#' @param alphas List with a double vector for each latent function.
#' @return A list: the `design`, the `solution`, the `value` of log evidence
#'   plus log prior, and its `gradient` by the logarithms of the learned
#'   hyperparameters and of the precisions.
#' @noRd
move_trial <- function(problem, trial, values, alphas, prior) {
  design <- trial$design
  design$kernel <- with_parameters(design$kernel, values)
  solution <- trial$solution
  for (k in seq_along(alphas)) solution$blocks[[k]]$alpha <- alphas[[k]]
  solution <- refit_posterior(problem, design, solution, gradient = TRUE)

  log_prior <- prior(design$kernel)
  by_kernel <- kernel_gradient(design, solution$gradient) + log_prior$gradient
  # (gamma - alpha mean^2) / 2
  by_precision <- lapply(solution$blocks, function(block) {
    (1 - block$alpha * (rowSums(block$root^2) + block$mean^2)) / 2
  })
  list(
    design = design, solution = solution,
    value = solution$log_evidence + log_prior$value,
    gradient = c(
      by_kernel[kernel_parameters(design$kernel)$learned], unlist(by_precision)
    )
  )
}

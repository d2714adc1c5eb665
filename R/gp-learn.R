#' Learn a process's free hyperparameters
#'
#' @param process A `bayeskern_process` whose kernel may lack values.
#' @param problem List from `new_problem()`.
#' @param control List from `gp_control()`, with a `report`.
#' @return A list: the `process` with all its values, the `state` of its
#'   inference, the `trace`, and whether the search `converged`.
#' @noRd
learn_process <- function(process, problem, control) {
  space <- search_space(process, problem)
  if (!any(space$free) && length(smoothness_choices(process$kernel)) == 1) {
    process <- with_inducing(with_values(process, space$start), problem)
    return(list(process = process, converged = TRUE))
  }
  problem$response$weights <- tempered_weights(problem)
  search_globally(process, problem, space, control)
}

# Search from all the starts that suit a process's approximation.
search_globally <- function(process, problem, space, control) {
  UseMethod("search_globally")
}

#' @export
search_globally.bayeskern_process <- function(process, problem, space,
                                              control) {
  best <- likeliest(lapply(smoothness_choices(process$kernel), function(nu) {
    process$kernel <- with_smoothness(process$kernel, nu)
    search_in_stages(process, problem, space, control)
  }))
  best <- with_restarts(best, problem, space, control)
  idle_search(best, problem, space, control)
}

# The one of some searches that ended highest.
likeliest <- function(searches) {
  searches[[which.max(vapply(searches, `[[`, 0, "value"))]]
}

# Search again from as many scattered starts as the user asked for.
with_restarts <- function(best, problem, space, control) {
  if (control$restarts == 0) {
    return(best)
  }
  starts <- lapply(
    seq_len(control$restarts), scattered_start,
    values = best$start, free = space$free
  )
  control$report <- NULL
  climb <- new_climber(best$process, problem, space, control)
  likeliest(c(list(best), map_tasks(starts, restarter(climb))))
}

# Guess the curvature of the log evidence in the free log hyperparameters.
first_curvature <- function(space, problem) {
  rows <- sum(problem$response$weights)
  guesses <- c(noise_sd = rows, period = 100 * rows, variance = 1)
  guesses <- guesses[space$role[space$free]]
  # Every row informs a family's own parameters, which belong to no leaf.
  others <- ifelse(space$leaf[space$free] == 0, rows / 10, 4)
  diag(ifelse(is.na(guesses), others, guesses), length(guesses))
}

#' Raise a process's log evidence plus log prior from its present values
#'
#' @param process A `bayeskern_process` with all its values.
#' @inheritParams search_in_stages
#' @param curvature Double matrix, as `ascend()` takes.
#' @return A list: the best `process`, with the objective's `value`, its `state`
#'   and its `curvature`; the `trace`; and whether the search `converged`.
#' @noRd
search_process <- function(process, problem, space, control, curvature) {
  free <- space$free
  values <- process_values(process)
  rows <- problem$sample_size %||% length(problem$rows)
  report <- function(step, value) {
    if (!is.null(control$report)) {
      control$report(
        sprintf("%d rows, step %d: log posterior %.2f", rows, step, value)
      )
    }
  }
  best <- ascend(
    process_objective(process, problem, space), log(values[free]),
    search_limits(space, problem), curvature, search_tolerance(problem),
    control$max_iterations, report
  )
  priors <- apply(best$points, 1, function(point) {
    hyperparameter_prior(point, space, problem)$value
  })
  c(best[c("value", "curvature", "converged")], list(
    process = with_values(process, replace(values, free, exp(best$point))),
    state = best$state,
    trace = data.frame(
      log_evidence = best$values - priors, exp(best$points),
      check.names = FALSE
    )
  ))
}

# Rows can determine at most one hyperparameter for so many of them.
rows_per_hyperparameter <- 3

#' A weak prior on the free log hyperparameters
#'
#' Each lengthscale or standard deviation is half Cauchy about its `scale`,
#' which keeps it from 0 and from infinity unless the data insist. But an idle
#' input needs an infinite lengthscale, and a straight line a huge variance too,
#' so their priors are flat above the scale, if the rows are enough to tell.
#' That of the variance stays for labels and counts, which could raise it
#' without end.
#'
#' The textbook's model has no prior.
#'
#' @param point Double vector. The free log hyperparameters.
#' @inheritParams search_in_stages
#' @return A list of the log density's `value` and `gradient`.
#' @noRd
hyperparameter_prior <- function(point, space, problem) {
  role <- space$role[space$free]
  power <- ifelse(role == "variance", 0.5, 1)
  log_ratio <- power * (point - log(space$scale[space$free]))
  flat <- c("lengthscale", if (problem$response$family$conjugate) "variance")
  few <- length(problem$rows) < rows_per_hyperparameter * length(point)
  # A sample must not leave a value so far out that the next cannot move it.
  if (!isTRUE(problem$preliminary)) {
    log_ratio[problem$textbook | (!few & role %in% flat & log_ratio > 0)] <- 0
  }
  list(value = -sum(log(cosh(log_ratio))), gradient = -power * tanh(log_ratio))
}

# On up to so many rows, a step of any search takes milliseconds.
most_quick_rows <- 200

# The nats that a search may leave. It is more where steps are costly: on many
# rows, and above all with neighbours or several latent functions.
search_tolerance <- function(problem) {
  rows <- problem$sample_size %||% length(problem$rows)
  costly <- problem$response$family$outputs > 1 || !is.null(problem$sample_size)
  if (costly && rows > most_quick_rows) {
    each <- nats_per_conditional[[1 + problem$response$family$conjugate]]
    return(max(least_search_gain, each * problem$sample_size))
  }
  min(0.01, 1e-5 * max(1, rows / 100)^1.5)
}

#' Make the function of the free log hyperparameters that a search raises
#'
#' @inheritParams search_process
#' @return A function, as `ascend()` takes.
#' @noRd
process_objective <- function(process, problem, space) {
  values <- process_values(process)
  force(problem)
  force(space)
  function(point, near) {
    moved <- with_values(process, replace(values, space$free, exp(point)))
    result <- infer_process(moved, problem, "gradient", near$state)
    free <- which(space$free)
    gradient <- c(result$gradient, result$family_gradient)[free]
    # An approximation that ran away can claim any evidence, and any gradient.
    absurd <- !result$converged && result$log_evidence > result$log_likelihood
    if (!isFALSE(absurd) || !is.finite(sum(gradient^2))) {
      abort(
        "numerical", "The approximation to the posterior has diverged.",
        "Rescale the data, or hold the kernel's {.arg variance}."
      )
    }
    prior <- hyperparameter_prior(point, space, problem)
    list(
      value = result$log_evidence + prior$value,
      gradient = gradient + prior$gradient, state = result$state,
      information = result$information[free, free, drop = FALSE],
      approximate = has_neighbours(process) && !is.null(result$state)
    )
  }
}

# The range within which the free log hyperparameters are searched. Separable
# classes would take the variance to infinity, and data without noise would take
# the noise to 0.
search_limits <- function(space, problem) {
  family <- problem$response$family
  role <- space$role[space$free]
  starts <- lapply(space[c("value", "start")], function(values) {
    log(values[space$free])
  })
  below <- ifelse(role %in% c("variance", "noise_sd"), 50, 14)
  above <- if (family$conjugate) below else pmin(below, 12)
  least <- family$least[match(role, names(family$parameters))]
  lower <- ifelse(is.na(least), do.call(pmin, starts) - below, log(least))
  upper <- pmax(do.call(pmax, starts) + above, lower)
  bounds <- lapply(space[c("lower", "upper")], function(values) {
    log(values[space$free])
  })
  lapply(list(lower = lower, upper = upper), within_limits, bounds)
}

# The search starts on at most this many rows, where a step costs milliseconds.
first_process_rows <- 750

# A process has found more than noise if it beats a constant by this many nats.
least_signal <- 5

# Searches whose evidence differs by less have found the same optimum.
least_search_gain <- 0.1

# The optimum that a user's start leads to stays unless it loses by these nats.
own_start_bonus <- 1

# The most times that a search on one sample follows detail in its residuals.
most_pursuits <- 5

#' Learn a process's free hyperparameters
#'
#' @param process List. A process whose kernel may lack values.
#' @param problem List from `new_problem()`.
#' @param control List from `gp_control()`, with a `report`.
#' @return A list: the `process` with all its values, the `state` of its
#'   inference, the `trace`, and whether the search `converged`. A regression on
#'   few rows has a `panel` too.
#' @noRd
learn_process <- function(process, problem, control) {
  space <- search_space(process, problem)
  if (!any(space$free)) {
    process <- with_inducing(with_values(process, space$start), problem)
    return(list(process = process, converged = TRUE))
  }
  problem$response$weights <- tempered_weights(problem)
  best <- search_in_stages(process, problem, space, control)
  if (control$restarts > 0) {
    starts <- lapply(
      seq_len(control$restarts), scattered_start,
      values = best$start, free = space$free
    )
    control$report <- NULL
    climb <- new_climber(best$process, problem, space, control)
    searches <- c(list(best), map_tasks(starts, restarter(climb)))
    best <- searches[[which.max(vapply(searches, `[[`, 0, "log_evidence"))]]
  }
  allow_for_learning(best, problem, space)
}

#' Learn a dense process in the service of another model
#'
#' @param kernel A prepared `bayeskern_kernel` whose scale is free.
#' @inheritParams learn_process
#' @param blueprint List from `new_blueprint()`.
#' @param averaged Logical. Allow for the error of the hyperparameters?
#' @return List from `learn_process()`.
#' @noRd
dense_search <- function(kernel, problem, blueprint, averaged = TRUE) {
  problem$x <- with_kernel_features(kernel, problem$x)
  inference <- if (!problem$response$family$conjugate) "laplace"
  process <- new_process(problem, inference, NULL, blueprint)
  process$kernel <- kernel
  problem$textbook <- problem$textbook || !averaged
  learn_process(process, problem, gp_control())
}

#' Search on growing samples of the rows, and at last on all
#'
#' Each sample is four times the last, whose optimum and curvature it inherits.
#' So the costly steps are few.
#'
#' @inheritParams learn_process
#' @param space List from `search_space()`.
#' @return List from `search_process()`, with the first `start`.
#' @noRd
search_in_stages <- function(process, problem, space, control) {
  count <- length(problem$rows)
  shuffled <- search_order(problem)
  informed <- FALSE
  for (size in growing_sizes(count, first_process_rows)) {
    sample <- problem
    if (size < count) sample <- problem_rows(problem, shuffled[seq_len(size)])
    climb <- new_climber(process, sample, space, control)
    best <- if (informed) {
      continued_search(best, climb, sample, space)
    } else {
      fresh_search(process, climb, sample, space)
    }
    best <- pursue_detail(best, climb, sample, space)
    # A sample that looks like noise leaves the kernel where nothing moves it.
    informed <- found_signal(best, sample) > least_signal
  }
  best
}

#' Make the function that searches from a start
#'
#' @inheritParams search_in_stages
#' @return A function of a double vector of hyperparameters, and perhaps of the
#'   curvature there. It gives the result of `search_process()` with that
#'   `start`, and carries no more than it needs to a worker.
#' @noRd
new_climber <- function(process, problem, space, control) {
  guess <- first_curvature(space, problem)
  force(process)
  force(control)
  function(values, curvature = guess) {
    trial <- with_inducing(with_values(process, values), problem)
    search <- search_process(trial, problem, space, control, curvature)
    c(search, list(start = values))
  }
}

#' Search from one more start, and keep the better of that and a first search
#'
#' @param best List from a climber.
#' @param values Double vector. The start.
#' @param climb Function from `new_climber()`.
#' @param margin Number. The nats by which it must win.
#' @return List from a climber.
#' @noRd
better_search <- function(best, values, climb, margin = least_search_gain) {
  other <- tryCatch(
    climb(values),
    bayeskern_error_numerical = function(failure) list(log_evidence = -Inf)
  )
  if (other$log_evidence > best$log_evidence + margin) other else best
}

#' Search from the ladder's starts, and from the user's
#'
#' @inheritParams search_in_stages
#' @inheritParams better_search
#' @return List from a climber.
#' @noRd
fresh_search <- function(process, climb, problem, space) {
  starts <- ladder_starts(process, problem, space)
  best <- climb(starts[[1]])
  for (values in starts[-1]) best <- better_search(best, values, climb)
  given <- space$free & !space$open & space$start != space$value
  if (!any(given)) {
    return(best)
  }
  better_search(best, ifelse(given, space$start, best$start), climb, -own_start_bonus)
}

#' Go on from the search on a smaller sample
#'
#' @inheritParams search_in_stages
#' @inheritParams better_search
#' @return List from a climber.
#' @noRd
continued_search <- function(best, climb, problem, space) {
  curvature <- first_curvature(space, problem)
  values <- revived_values(best$process, problem, space)
  kept <- (values == process_values(best$process))[space$free]
  # The noise is learned from every row, and the kernel from fewer.
  growth <- ifelse(space$role[space$free] == "noise_sd", 2, 1.5)
  inherited <- best$curvature * outer(growth, growth)
  curvature[kept, kept] <- inherited[kept, kept]
  climb(values, curvature)
}

#' Search again from a narrower kernel, while the residuals ask for one
#'
#' @inheritParams search_in_stages
#' @inheritParams better_search
#' @return List from a climber.
#' @noRd
pursue_detail <- function(best, climb, problem, space) {
  if (!any(learned_widths(best$process$kernel))) {
    return(best)
  }
  for (round in seq_len(most_pursuits)) {
    process <- best$process
    blocks <- infer_process(process, problem, "posterior", best$state)$blocks
    centres <- process[["inducing"]] %||% problem$x
    latent <- process_latent(process, centres, blocks, problem$x, FALSE)$mean
    residuals <- working_residuals(problem, process$parameters, latent)
    finds <- overlooked_detail(process$kernel, problem$x, residuals)
    if (length(finds) == 0) break
    before <- best$log_evidence
    start <- detail_start(finds[[1]], process_values(process), space)
    best <- better_search(best, start, climb)
    if (best$log_evidence == before) break
  }
  best
}

#' By how many nats a search has beaten a constant
#'
#' @param search List from `search_process()`.
#' @param problem List from `new_problem()`. The one that it searched.
#' @return A number.
#' @noRd
found_signal <- function(search, problem) {
  response <- problem$response
  search$log_evidence - constant_evidence(response$family, response)
}

#' Bring back the inputs and terms that a smaller sample had no use for
#'
#' Near an infinite lengthscale or a variance of 0, the evidence is too flat to
#' climb. So each is tried at a small strength, and stays if it wants more.
#'
#' @inheritParams search_in_stages
#' @return Double vector, laid out as by `process_values()`.
#' @noRd
revived_values <- function(process, problem, space) {
  values <- process_values(process)
  powers <- -2 * (space$role == "lengthscale") + (space$role == "variance")
  for (strength in c(1e-5, 1e-3)) {
    dormant <- which(space$free & (values / space$value)^powers < strength)
    if (length(dormant) == 0) next
    moved <- values
    moved[dormant] <- (space$value * strength^(1 / powers))[dormant]
    trial <- with_inducing(with_values(process, moved), problem)
    gradient <- infer_process(trial, problem, "gradient")$gradient
    rising <- dormant[gradient[dormant] * powers[dormant] > 0]
    values[rising] <- moved[rising]
  }
  values
}

#' Make the function that a worker calls for one more start
#'
#' @inheritParams better_search
#' @return A function like `climb`, whose evidence is `-Inf` where that fails.
#' @noRd
restarter <- function(climb) {
  force(climb)
  function(values) better_search(list(log_evidence = -Inf), values, climb)
}

#' Guess the curvature of the log evidence in the free log hyperparameters
#'
#' @inheritParams search_in_stages
#' @return Double matrix.
#' @noRd
first_curvature <- function(space, problem) {
  rows <- sum(problem$response$weights)
  guesses <- c(noise_sd = rows, period = 100 * rows, variance = 1)
  guesses <- guesses[space$role[space$free]]
  diag(replace(guesses, is.na(guesses), 4), length(guesses))
}

#' Raise a process's evidence from its present values
#'
#' @param process List. A process with all its values.
#' @inheritParams search_in_stages
#' @param curvature Double matrix, as `ascend()` takes.
#' @param weak_prior Logical. Add `hyperparameter_prior()` to the evidence?
#' @return A list: the best `process`, its `log_evidence`, `state` and
#'   `curvature`, the `trace`, and whether the search `converged`.
#' @noRd
search_process <- function(process, problem, space, control, curvature,
                           weak_prior = FALSE) {
  free <- space$free
  values <- process_values(process)
  objective <- process_objective(process, problem, space, weak_prior)
  rows <- length(problem$rows)
  report <- function(step, value) {
    if (!is.null(control$report)) {
      control$report(
        sprintf("%d rows, step %d: log evidence %.2f", rows, step, value)
      )
    }
  }
  best <- ascend(
    objective, log(values[free]), search_limits(space, problem), curvature,
    # Where steps are costly, a little more evidence may be left.
    tolerance = min(0.01, 1e-5 * max(1, rows / 100)^1.5),
    control$max_iterations, report
  )
  evidence <- best$values - weak_prior * apply(best$points, 1, function(point) {
    hyperparameter_prior(point, space)$value
  })
  list(
    process = with_values(process, replace(values, free, exp(best$point))),
    log_evidence = evidence[length(evidence)], state = best$state,
    curvature = best$curvature, converged = best$converged,
    trace = data.frame(
      log_evidence = evidence, exp(best$points),
      check.names = FALSE
    )
  )
}

#' Make the function of the free log hyperparameters that a search raises
#'
#' @inheritParams search_process
#' @return A function, as `ascend()` takes.
#' @noRd
process_objective <- function(process, problem, space, weak_prior) {
  values <- process_values(process)
  function(point, near) {
    moved <- with_values(process, replace(values, space$free, exp(point)))
    result <- infer_process(moved, problem, "gradient", near$state)
    gradient <- c(result$gradient, result$family_gradient)[which(space$free)]
    prior <- hyperparameter_prior(point, space)
    list(
      value = result$log_evidence + weak_prior * prior$value,
      gradient = gradient + weak_prior * prior$gradient, state = result$state
    )
  }
}

#' The range within which the free log hyperparameters are searched
#'
#' Separable classes would take the variance to infinity, and data without noise
#' would take the noise to 0.
#'
#' @inheritParams search_in_stages
#' @return A list of double vectors `lower` and `upper`.
#' @noRd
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

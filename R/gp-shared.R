# Processes for several outcomes share the *shape* of their kernel: all that it
# learns but its variances. That maximises the sum of their evidences.

# The joint search starts from the own optimum of at most this many outcomes.
most_shape_starts <- 3

#' Learn processes that share a shape, but for those whose evidence is against
#'
#' @param jobs List of lists from `prepare_process()`.
#' @return List of lists from `learn_process()`.
#' @noRd
learn_shared_processes <- function(jobs) {
  joint <- search_shape(jobs)
  Map(function(job, values) {
    process <- job$process
    process$kernel <- with_held_shape(process$kernel, values)
    learned <- learn_process(process, job$problem, job$control)
    if (is.null(values)) {
      return(learned)
    }
    alone <- learn_process(job$process, job$problem, job$control)
    gain <- alone$value - learned$value
    if (needs_own_kernel(gain, job$process$kernel)) {
      return(alone)
    }
    learned$converged <- learned$converged && joint$converged
    values <- process_values(learned$process)
    learned$process$kernel <- with_parameters(job$process$kernel, values)
    learned
  }, jobs, joint$values)
}

# Hold a kernel's shape at some values, and start its variances from theirs.
with_held_shape <- function(kernel, values = NULL) {
  if (!is.null(values)) kernel <- with_parameters(kernel, values)
  for (name in setdiff(names(kernel$parameters), "variance")) {
    kernel$parameters[[name]]$learned <- FALSE
  }
  kernel$parts <- lapply(kernel$parts, with_held_shape)
  kernel
}

#' Find the hyperparameters at which several processes are likeliest together
#'
#' @param jobs List of lists with a `process`, its `problem` and a `control`.
#' @return A list: whether the search `converged`, and for each job its
#'   `values`, as from `process_values()`, or `NULL` if no shape is learned.
#' @noRd
search_shape <- function(jobs) {
  jobs <- lapply(jobs, function(job) {
    c(job, list(space = search_space(job$process, job$problem)))
  })
  if (!any(is_shape(jobs[[1]]$space))) {
    return(list(converged = TRUE, values = vector("list", length(jobs))))
  }
  # With neighbours, a sample is one of the conditionals, and not of the rows.
  near <- has_neighbours(jobs[[1]]$process)
  samples <- lapply(jobs, function(job) {
    job$problem <- if (near) {
      replace(with_places(job$problem), "sample_size", max(sample_sizes))
    } else {
      first_rows(job$problem, sample_sizes[1])
    }
    job
  })
  ends <- lapply(utils::head(samples, most_shape_starts), function(job) {
    own <- learn_process(job$process, job$problem, job$control)$process
    # The others' variances and noises are as far from their typical ones.
    ratios <- process_values(own) / job$space$value
    for (k in seq_along(samples)[near]) {
      samples[[k]]$process[["inducing"]] <- own[["inducing"]]
    }
    climb_together(samples, lapply(jobs, function(other) {
      space <- other$space
      ifelse(space$free, ratios * space$value, space$start)
    }))
  })
  best <- ends[[which.max(vapply(ends, `[[`, 0, "value"))]]
  whole <- near || length(jobs[[1]]$problem$rows) <= sample_sizes[1]
  if (whole) best else climb_together(jobs, best$values)
}

# Which hyperparameters of a search are a free part of the kernel's shape.
is_shape <- function(space) {
  space$free & !space$role %in% c("variance", "noise_sd")
}

#' Raise the sum of the evidences of processes that share a shape
#'
#' @param jobs List as for `search_shape()`, each with its `space`.
#' @param starts List with a double vector of hyperparameters for each.
#' @return A list of their `values`, the `value` of the sum, and whether it
#'   `converged`.
#' @noRd
climb_together <- function(jobs, starts) {
  free <- jobs[[1]]$space$free
  own <- !is_shape(jobs[[1]]$space)[free]
  # Each job's place in the joint point, which has the shape only once.
  places <- lapply(seq_along(jobs) - 1, function(k) {
    ifelse(own, sum(!own) + k * sum(own) + cumsum(own), cumsum(!own))
  })
  point <- lower <- upper <- curvature <- double(max(unlist(places)))
  objectives <- vector("list", length(jobs))
  for (k in rev(seq_along(jobs))) {
    job <- jobs[[k]]
    at <- places[[k]]
    problem <- job$problem
    process <- process_at(job$process, starts[[k]], problem)
    objectives[[k]] <- process_objective(process, problem, job$space)
    limits <- search_limits(job$space, problem)
    point[at] <- log(starts[[k]][free])
    lower[at] <- limits$lower
    upper[at] <- limits$upper
    curvature[at] <- curvature[at] + diag(first_curvature(job$space, problem))
  }
  total <- function(point, near) {
    sum <- list(value = 0, gradient = 0 * point)
    for (k in seq_along(jobs)) {
      at <- places[[k]]
      part <- objectives[[k]](point[at], NULL)
      sum$value <- sum$value + part$value
      sum$gradient[at] <- sum$gradient[at] + part$gradient
    }
    sum
  }
  best <- ascend(
    total, point, list(lower = lower, upper = upper),
    diag(curvature, length(point)), 1e-3, jobs[[1]]$control$max_iterations,
    function(...) NULL
  )
  values <- Map(function(start, at) {
    replace(start, free, exp(best$point[at]))
  }, starts, places)
  c(best[c("value", "converged")], list(values = values))
}

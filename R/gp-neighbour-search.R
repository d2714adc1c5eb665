# The search for the hyperparameters of a process with neighbours. It learns
# from a growing sample of the conditionals, whose neighbours are as close as
# those of all the places, so even the first sample sees the finest detail.

# A climb may leave so many nats for each conditional. That is the share by
# which it raises the RMSE. It is more where each step must find the sites.
nats_per_conditional <- c(sites = 4e-4, regression = 5e-5)

# A search has at most so many inducing inputs, except in so many last steps.
most_learning_inducing <- 128
most_costly_steps <- 6

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
search_globally.bayeskern_vecchia <- function(process, problem, space,
                                              control) {
  problem <- with_places(problem)
  last <- min(nrow(problem$places$x), max(sample_sizes))
  sizes <- c(sample_sizes[2 * sample_sizes <= last], last)
  # The outcome is centred, so on many rows an intercept has little to add, and
  # without it each step takes one pass instead of two.
  intercept <- process["intercept_variance"]
  if (length(sizes) > 1 && problem$response$family$conjugate) {
    process$intercept_variance <- 0
  }
  sample <- sampled_places(with_values(process, space$start), problem, sizes[1])
  process <- with_first_inducing(process, sample, space)
  searches <- first_searches(process, sample, space, control)
  for (size in sizes[-1]) {
    growth <- size / sample$sample_size
    process <- searches[[1]]$process
    sample <- sampled_places(process, problem, size)
    process <- with_conditionals(process, sample)
    places <- observed_places(process, sample)
    sample$state <- places$state
    process <- with_enough_inducing(
      process, sample, places, most_learning_inducing,
      learning = TRUE
    )
    searches <- leading_searches(lapply(searches, function(search) {
      process$kernel <- search$process$kernel
      climb <- settling_climber(process, sample, space, control)
      climb(process_values(search$process), growth * search$curvature)
    }))
  }
  best <- faint_search(searches[[1]], sample, space, control)
  best <- idle_search(best, sample, space, control)
  best <- polished_search(best, sample, space, control)
  best <- detailed_search(best, sample, space, control)
  best <- with_restarts(best, sample, space, control)
  best$process[names(intercept)] <- intercept
  # A sample of neighbourhoods cannot tell what all the places need.
  whole <- length(sample$rows) == length(problem$rows)
  best$process$screened <- whole && isTRUE(best$process$screened)
  if (whole) best else replace(best, "state", NULL)
}

# These are the errors of the conditionals' predictions, over their variances.
#' @export
search_residuals.bayeskern_vecchia <- function(process, problem, start) {
  own <- process$conditionals
  result <- infer_process(process, problem, "evidence", start)
  latent <- call_core(
    cpp_krige_left_out, bind_neighbours(process, own$x), own$earlier, result
  )
  rows <- own$earlier[nrow(own$earlier), ]
  observed <- observed_at(process, result, rows)
  errors <- (observed$values - latent$mean) / (observed$noise + latent$variance)
  list(x = take_rows(own$x, rows), residuals = errors)
}

# Neighbours come from all the rows, so the widths go on down to their spacing.
#' @export
starting_widths.bayeskern_vecchia <- function(process, space) {
  spacing <- neighbour_spacing(with_values(process, space$value))
  step <- sort(width_rungs)[2] / min(width_rungs)
  further <- max(0, floor(log(min(width_rungs) / spacing, step)))
  c(width_rungs, min(width_rungs) / step^seq_len(further))
}

# nolint end

# Start a search on labels or counts with the fewest inducing inputs. Each such
# row says little, and neighbours alone would miss what distant rows say
# together.
with_first_inducing <- function(process, problem, space) {
  if (!process$automatic || problem$response$family$conjugate) {
    return(process)
  }
  started <- with_values(process, space$start)
  started$inducing_count <- inducing_counts[1]
  replace(with_inducing(started, problem), "kernel", process["kernel"])
}

#' Try narrower kernels, where a regression's signal is fainter than its noise
#'
#' The first sample may have had none of the few rows that show it.
#'
#' @inheritParams polished_search
#' @return List from a climber.
#' @noRd
faint_search <- function(best, problem, space, control) {
  process <- best$process
  widths <- space$free & space$role == "lengthscale"
  signal <- constant_diagonal(process$kernel)
  if (!problem$response$family$conjugate || !any(widths) ||
    !isTRUE(signal < noise_level(process)^2)) {
    return(best)
  }
  starts <- lapply(width_rungs[width_rungs < 1], function(rung) {
    within_limits(process_values(process) * rung^widths, space)
  })
  evidence <- vapply(starts, start_value, 0, process, problem, space)
  if (max(evidence) < best$value) {
    return(best)
  }
  climb <- settling_climber(process, problem, space, control)
  better_search(best, starts[[which.max(evidence)]], climb)
}

#' Take a few more steps, if the end of a search wants more inducing inputs
#'
#' @param best List from a climber.
#' @inheritParams search_in_stages
#' @return List from a climber.
#' @noRd
polished_search <- function(best, problem, space, control) {
  problem$state <- best$state
  process <- with_enough_inducing(
    best$process, problem, observed_places(best$process, problem),
    learning = TRUE
  )
  if (inducing_size(process) <= inducing_size(best$process)) {
    return(replace(best, "process", list(process)))
  }
  control$max_iterations <- min(control$max_iterations, most_costly_steps)
  climb <- new_climber(process, problem, space, control)
  polished <- climb(process_values(process), best$curvature)
  replace(polished, "converged", best$converged)
}

#' Search again from a narrower kernel, if the residuals ask for one
#'
#' Under a wide kernel, neighbours alone follow faint detail by chance, which
#' hides it. So this is judged with the inducing inputs of the posterior.
#'
#' @inheritParams polished_search
#' @return List from a climber.
#' @noRd
detailed_search <- function(best, problem, space, control) {
  # Where the nearest rows screen off the rest, no detail has been missed.
  # Nor has any where no noise is left.
  least <- vanished_noise_share * problem$response$family$variation
  if (isTRUE(best$process$latent_share < poor_screening[["latent"]]) ||
    isTRUE(noise_level(best$process) < least)) {
    return(best)
  }
  problem$state <- best$state
  if (isFALSE(best$process$screened)) {
    places <- observed_places(best$process, problem)
    best$process <- with_enough_inducing(best$process, problem, places)
    best$value <- start_value(
      process_values(best$process), best$process, problem, space
    )
  }
  climb <- settling_climber(best$process, problem, space, control)
  pursued <- pursue_detail(best, climb, problem, space)
  if (!identical(pursued, best)) pursued$process$screened <- FALSE
  pursued
}

# Make a climber that climbs again, where it gained much and moved the metric.
settling_climber <- function(process, problem, space, control) {
  function(values, ...) {
    search <- new_climber(process, problem, space, control)(values, ...)
    for (round in seq_len(most_steps)) {
      gain <- diff(range(search$trace$log_evidence))
      if (gain < decisive_gain) break
      moved <- with_conditionals(search$process, problem)
      if (identical(moved, search$process)) break
      problem$state <- search$state
      climb <- new_climber(moved, problem, space, control)
      search <- climb(process_values(moved), search$curvature)
    }
    replace(search, "start", list(values))
  }
}

#' A problem whose evidence is that of a sample of its conditionals
#'
#' A regression reads each neighbour's outcome as it stands. Another family must
#' find each neighbour's site, so its sample is of whole neighbourhoods.
#'
#' @param process A `bayeskern_process` with all its values.
#' @param problem List from `with_places()`.
#' @param size Integer. How many conditionals.
#' @return A list like `problem`, with that `sample_size`.
#' @noRd
sampled_places <- function(process, problem, size) {
  places <- problem$places
  problem$preliminary <- size < min(nrow(places$x), max(sample_sizes))
  if (!problem$response$family$conjugate && size < nrow(places$x)) {
    count <- 2 * process$neighbours
    centres <- unique(places$of_row[search_order(problem)])
    centres <- centres[seq_len(ceiling(size / count))]
    near <- nearest_rows(process$kernel, places$x, centres, count)$members
    problem <- problem_rows(problem, which(places$of_row %in% near))
    problem$group <- renumber(match(problem$group, problem$group))
    problem <- with_places(problem)
  }
  replace(problem, "sample_size", size)
}

#' Climb on the first sample, under each smoothness that may be the best
#'
#' The evidence has one peak along the smoothness. So they are tried from the
#' roughest up, all from its start, until the evidence has clearly fallen.
#'
#' @inheritParams search_in_stages
#' @return List from `leading_searches()`.
#' @noRd
first_searches <- function(process, problem, space, control) {
  started <- with_conditionals(with_values(process, space$start), problem)
  few <- replace(problem, "sample_size", most_quick_rows)
  process$conditionals <- with_conditionals(started, few)$conditionals
  searches <- beaten <- list()
  for (choice in smoothness_choices(process$kernel)) {
    if (any(vapply(beaten, function(other) all(choice >= other), NA))) next
    started$kernel <- with_smoothness(started$kernel, choice)
    climb <- settling_climber(started, problem, space, control)
    search <- if (length(searches) == 0) {
      fresh_search(process, climb, few, space)
    } else {
      climb(search$start)
    }
    searches <- leading_searches(c(searches, list(search)))
    if (search$value < searches[[1]]$value - decisive_gain) {
      beaten <- c(beaten, list(choice))
    }
    problem$state <- searches[[1]]$state
  }
  searches
}

# The searches that may yet win, the best first.
leading_searches <- function(searches) {
  evidence <- vapply(searches, `[[`, 0, "value")
  ranked <- order(-evidence)
  searches[ranked[evidence[ranked] >= max(evidence) - decisive_gain]]
}

#' How close rows lie to their nearest neighbours, in lengthscales
#'
#' @param process List. A process with its `conditionals`.
#' @return A number. The median along the axes that have the least, or 1.
#' @noRd
neighbour_spacing <- function(process) {
  own <- process$conditionals
  pairs <- utils::tail(own$earlier, 2)
  pairs <- pairs[, pairs[1, ] > 0, drop = FALSE]
  if (length(pairs) < 2) {
    return(1)
  }
  features <- features_of(process$kernel, take_rows(own$x, c(pairs)))
  factors <- unlist(term_axes(process$kernel, features), recursive = FALSE)
  spacings <- lapply(factors, function(axes) {
    own <- 2 * seq_len(ncol(pairs))
    steps <- take_rows(axes$points, own) - take_rows(axes$points, own - 1)
    distances <- sqrt(steps^2 %*% axes$scales^2)
    if (axes$falls) stats::median(distances[distances > 0])
  })
  min(1, unlist(spacings), na.rm = TRUE)
}

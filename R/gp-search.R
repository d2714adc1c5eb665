# The course of a process's search: its samples, and its starts on each.

# A search learns on growing samples, from the first of these sizes, where a
# step costs milliseconds. With neighbours it ends at the last.
sample_sizes <- c(750, 4000, 12000)

# Searches that differ by fewer nats than this have found the same
# optimum.
least_search_gain <- 0.1

# So many rounds end a search that gains a little for ever.
most_steps <- 25

# A kernel that catches detail is within this factor of the width of the half
# cell in which its residuals agree.
most_detail_growth <- 3

#' Search on growing samples of the rows, and at last on all
#'
#' Each sample is four times the last, whose optimum and curvature it inherits.
#' So the costly steps are few.
#'
#' @inheritParams learn_process
#' @param space List from `search_space()`.
#' @return List from `search_process()`, with its `start`.
#' @noRd
search_in_stages <- function(process, problem, space, control) {
  count <- length(problem$rows)
  shuffled <- search_order(problem)
  first <- sample_sizes[1] / sqrt(problem$response$family$outputs)
  informed <- FALSE
  for (size in growing_sizes(count, first)) {
    sample <- problem
    if (size < count) {
      sample <- problem_rows(problem, shuffled[seq_len(size)])
      sample$preliminary <- TRUE
    }
    climb <- new_climber(process, sample, space, control)
    best <- if (informed) {
      # The noise is learned from every row, and the kernel from fewer.
      growth <- ifelse(space$role[space$free] == "noise_sd", 2, 1.5)
      climb(process_values(best$process), best$curvature * (growth %o% growth))
    } else {
      fresh_search(process, climb, sample, space)
    }
    best <- pursue_detail(best, climb, sample, space)
    # A sample that looks like noise leaves the kernel where nothing moves it.
    informed <- found_signal(best, sample) > decisive_gain
  }
  best
}

#' Make the function that searches from a start
#'
#' @inheritParams search_in_stages
#' @return A function of a double vector of hyperparameters, and perhaps of the
#'   curvature there and of other `bounds`. It gives the result of
#'   `search_process()` with that `start`, and carries no more than it needs to
#'   a worker.
#' @noRd
new_climber <- function(process, problem, space, control) {
  guess <- first_curvature(space, problem)
  force(process)
  force(control)
  function(values, curvature = guess, bounds = list()) {
    space[names(bounds)] <- bounds
    trial <- process_at(process, values, problem)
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
  other <- unless_failed(climb(values))
  if (isTRUE(other$value > best$value + margin)) other else best
}

# Search from the ladder's starts, and from the user's.
fresh_search <- function(process, climb, problem, space) {
  starts <- ladder_starts(process, problem, space)
  best <- climb(starts[[1]])
  for (values in starts[-1]) best <- better_search(best, values, climb)
  given <- space$free & !space$open & space$start != space$value
  if (!any(given)) {
    return(best)
  }
  # The optimum that the user's start leads to wins a tie.
  own <- ifelse(given, space$start, best$start)
  better_search(best, own, climb, -least_search_gain)
}

#' Search again from no signal, unless a narrow kernel has clearly beaten that
#'
#' A kernel that is narrower than the gaps between rows is one more noise. On
#' rows without a signal it is as likely as any, and would make intervals wide.
#' So the narrower it is, the more it must gain.
#'
#' @inheritParams search_in_stages
#' @inheritParams better_search
#' @return List from a climber.
#' @noRd
idle_search <- function(best, problem, space, control) {
  widths <- space$free & space$role == "lengthscale"
  ratios <- space$value / process_values(best$process)
  margin <- 2 * log(max(ratios[widths], 1))
  if (margin == 0 || problem$textbook) {
    return(best)
  }
  idle <- idle_start(best$process, problem, space, widths)
  gain <- best$value - start_value(idle, best$process, problem, space)
  if (gain > margin) {
    return(best)
  }
  space$lower[widths] <- pmax(space$lower, idle)[widths]
  climb <- new_climber(best$process, problem, space, control)
  better_search(best, idle, climb, -margin)
}

# The values at which the parts that learn these `widths` are wide and faint,
# and the noise has the variance that they lose. Their own variances fall, or if
# they have none, all do.
idle_start <- function(process, problem, space, widths) {
  values <- process_values(process)
  sizes <- space$free & space$role == "variance"
  own <- sizes & space$leaf %in% space$leaf[widths]
  if (any(own)) sizes <- own
  idle <- ifelse(widths, space$scale, values)
  idle[sizes] <- space$scale[sizes] / length(problem$rows)
  lost <- constant_diagonal(process$kernel) -
    constant_diagonal(with_values(process, idle)$kernel)
  noise <- space$free & space$role == "noise_sd"
  left <- sqrt(values[noise]^2 + max(lost, 0))
  idle[noise] <- pmin(space$scale[noise], left, na.rm = TRUE)
  within_limits(idle, space)
}

#' Search again from a narrower kernel, while the residuals ask for one
#'
#' @inheritParams search_in_stages
#' @inheritParams better_search
#' @return List from a climber.
#' @noRd
pursue_detail <- function(best, climb, problem, space) {
  if (length(gridded_inputs(best$process$kernel, problem$x)) == 0) {
    return(best)
  }
  for (round in seq_len(most_steps)) {
    process <- best$process
    left <- search_residuals(process, problem, best$state)
    finds <- overlooked_detail(process$kernel, left$x, left$residuals)
    if (length(finds) == 0 || !is_worth_pursuit(finds[[1]], problem)) break
    before <- best$value
    start <- detail_start(finds[[1]], process_values(process), space)
    start <- settled_near_width(start, finds[[1]]$place, climb, space)
    best <- better_search(best, start, climb)
    if (best$value == before) break
  }
  best
}

#' What a process leaves unexplained of the rows that it was searched on
#'
#' @inheritParams infer_process
#' @return A list of double matrices: inputs `x`, and their `residuals`.
#' @noRd
search_residuals <- function(process, problem, start) {
  UseMethod("search_residuals")
}

#' @export
search_residuals.bayeskern_process <- function(process, problem, start) {
  blocks <- infer_process(process, problem, "posterior", start)$blocks
  centres <- process_centres(process, problem)
  latent <- process_latent(process, centres, blocks, problem$x, FALSE)$mean
  residuals <- working_residuals(problem, process$parameters, latent)
  list(x = problem$x, residuals = residuals)
}

# Climb from a start while one of its lengthscales stays near the detail's.
# Until the noise and the variance suit the start, the steepest way up is a leap
# over the detail's width, back to the wide kernel, or down to one so narrow
# that it is only noise.
settled_near_width <- function(values, place, climb, space) {
  bounds <- space[c("lower", "upper")]
  near <- values[place] * most_detail_growth^c(-1, 1)
  bounds$lower[place] <- max(bounds$lower[place], near[1])
  bounds$upper[place] <- min(bounds$upper[place], near[2])
  search <- unless_failed(climb(values, bounds = bounds))
  if (is.null(search)) values else process_values(search$process)
}

# Is some detail clear enough for the search that it would cost? Among many
# lengthscales some residuals agree by chance, and on many rows the search that
# follows costs more than all the rest. True detail stands out in proportion to
# the rows, so little is lost by asking for their logarithm more.
is_worth_pursuit <- function(find, problem) {
  growth <- length(problem$rows) / sample_sizes[1]
  find$agreement > least_agreement + log(growth)
}

# By how many nats a search has beaten a constant.
found_signal <- function(search, problem) {
  response <- problem$response
  search$value - constant_evidence(response$family, response)
}

#' Make the function that a worker calls for one more start
#'
#' @inheritParams better_search
#' @return A function like `climb`, whose evidence is `-Inf` where that fails.
#' @noRd
restarter <- function(climb) {
  force(climb)
  function(values) better_search(list(value = -Inf), values, climb)
}

# Where the search for a process's hyperparameters begins.

# The noise starts at this share of the outcome's variation.
first_noise_share <- 0.3

# The ladder of starts multiplies the typical lengthscales and noise by these.
width_rungs <- 2^c(0, 3, 1.5, -1.5, -3, -4.5)
noise_rungs <- c(1, 2.5, 0.1)

#' Lay out the search for a process's hyperparameters
#'
#' @param process A `bayeskern_process` whose kernel may lack values.
#' @param problem List from `new_problem()`.
#' @return A list of vectors laid out as by `process_values()`: each typical
#'   `value`, the user's `start` or else that value, the `scale` of its prior,
#'   its `role`, its `leaf`, and its `lower` and `upper` bounds; whether it is
#'   `free`; and whether it is `open`: free, and with no start from the user.
#' @noRd
search_space <- function(process, problem) {
  family <- problem$response$family
  given <- kernel_parameters(process$kernel)
  values_of <- function(kernel) {
    filled <- kernel_parameters(with_starting_values(kernel, problem$x))$value
    filled * family$unit^(2 * variance_powers(kernel))
  }
  value <- values_of(without_starts(process$kernel))
  own <- family$parameters
  noise <- family$learned & names(own) == "noise_sd"
  all_noise <- family$variation * family$noise_unit
  typical <- replace(own, noise, first_noise_share * all_noise)
  list(
    value = c(value, typical), scale = c(value, replace(own, noise, all_noise)),
    start = c(
      values_of(process$kernel), replace(own, family$open, typical[family$open])
    ),
    role = c(given$role, names(own)), leaf = c(given$leaf, double(length(own))),
    lower = c(given$lower, rep_len(family$lower %||% 0, length(own))),
    upper = c(given$upper, rep_len(family$upper %||% Inf, length(own))),
    free = c(given$learned, unname(family$learned)),
    open = c(is.na(given$value), family$open)
  )
}

#' How to rescale a kernel through the variances that have no value yet
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @param power Number. The power of the factor that this node must supply.
#' @return Double vector, laid out as by `kernel_parameters()`. Multiplying each
#'   hyperparameter by a factor to this power multiplies the kernel by it.
#' @noRd
variance_powers <- function(kernel, power = 1) {
  if (length(kernel$parts) == 0) {
    unset <- isTRUE(kernel$parameters$variance$provisional)
    return(power * unset * (kernel_parameters(kernel)$role == "variance"))
  }
  powers <- switch(kernel$type,
    product = power * (seq_along(kernel$parts) == 1),
    power = power / kernel$settings$degree,
    exp = ,
    normalize = 0,
    power
  )
  unlist(Map(variance_powers, kernel$parts, powers))
}

#' The starts from which to climb: the best of a ladder, and its rivals
#'
#' The ladder moves all lengthscales together. Where there are several, its best
#' rung suits the broadest feature of the data, so a narrower one is tried too.
#'
#' @param process A `bayeskern_process`.
#' @param problem List from `new_problem()`.
#' @param space List from `search_space()`.
#' @return List of double vectors, laid out as by `process_values()`.
#' @noRd
ladder_starts <- function(process, problem, space) {
  moved <- function(role) space$free & space$role == role
  periods <- if (any(moved("period"))) {
    sample <- working_problem(first_rows(problem, max(sample_sizes)))
    period_starts(process$kernel, sample$x, sample$response$y, space$value)
  } else {
    list(space$value)
  }
  widths <- starting_widths(process, space)
  rungs <- expand.grid(
    width = if (any(moved("lengthscale"))) widths else 1,
    noise = if (any(moved("noise_sd"))) noise_rungs else 1,
    period = seq_along(periods)
  )
  starts <- Map(function(width, noise, period) {
    factors <- width^moved("lengthscale") * noise^moved("noise_sd")
    within_limits(factors * periods[[period]], space)
  }, rungs$width, rungs$noise, rungs$period)
  if (length(starts) == 1) {
    return(starts)
  }
  # The rungs for one period share their neighbours.
  processes <- rep(list(process), length(periods))
  if (has_neighbours(process)) {
    processes <- Map(process_at, processes, periods, list(problem))
  }
  ranked <- order(-mapply(
    start_value, starts, processes[rungs$period], list(problem), list(space)
  ))
  rungs <- rungs[ranked, ]
  rivals <- c(
    if (sum(space$free & !space$role %in% c("noise_sd", "variance")) > 1) {
      match(TRUE, rungs$width <= min(1, rungs$width[1] / 2))
    },
    match(TRUE, rungs$period != rungs$period[1])
  )
  c(
    starts[ranked[unique(c(1, rivals[!is.na(rivals)]))]],
    polynomial_start(periods[[1]], problem, space)
  )
}

# A list of one more start, for a regression on few rows; or `NULL`. An ever
# wider and larger kernel tends to a polynomial. Without noise, that is a peak
# of the evidence to which no rung of the ladder leads.
polynomial_start <- function(values, problem, space) {
  factors <- c(lengthscale = 40, variance = 1e6, noise_sd = 0.01)
  if (problem$response$family$conjugate && !problem$textbook &&
    length(problem$rows) <= most_quick_rows &&
    all(names(factors)[1:2] %in% space$role[space$free])) {
    factors <- replace(factors[space$role], !space$free, NA)
    list(within_limits(values * replace(factors, is.na(factors), 1), space))
  }
}

# The multiples of the typical lengthscales from which a search may start.
starting_widths <- function(process, space) UseMethod("starting_widths")

#' @export
starting_widths.bayeskern_process <- function(process, space) width_rungs

#' The log evidence plus the log prior at a start
#'
#' Laplace's method ranks starts about as well as the slower ones.
#'
#' @param values Double vector, laid out as by `process_values()`.
#' @inheritParams ladder_starts
#' @return A number, which is `-Inf` if it cannot be computed.
#' @noRd
start_value <- function(values, process, problem, space) {
  dense <- !is_sparse(process) && !has_neighbours(process)
  if (dense) process$inference <- "laplace"
  unless_failed({
    trial <- process_at(process, values, problem)
    infer_process(trial, problem, "evidence")$log_evidence +
      hyperparameter_prior(log(values[space$free]), space, problem)$value
  }) %||% -Inf
}

# A start that can catch some detail which a search has overlooked. A kernel
# that has become a trend has a huge variance and huge lengthscales, under which
# the detail would be huge too. So those come back to typical ones.
detail_start <- function(find, values, space) {
  own <- space$free & space$leaf == space$leaf[find$place]
  widths <- own & space$role == "lengthscale"
  values[widths] <- pmin(values, max(width_rungs) * space$value)[widths]
  values[find$place] <- find$width
  values[own & !widths] <- space$value[own & !widths]
  within_limits(values * 0.5^(space$free & space$role == "noise_sd"), space)
}

#' A repeatable start at some distance from another
#'
#' @param values Double vector of hyperparameters.
#' @param free Logical vector. Which of them may move.
#' @param seed Integer.
#' @return Double vector, each free value within a factor of 20 of its own.
#' @noRd
scattered_start <- function(values, free, seed) {
  count <- 1000 + length(values)
  values * exp(free * 6 * (private_sample(count, length(values), seed) /
    count - 0.5))
}

#' Lay out the search for a process's hyperparameters
#'
#' @param process List. A process whose kernel may lack values.
#' @param problem List from `new_problem()`.
#' @return A list of vectors laid out as by `process_values()`: each typical
#'   `value`, the `scale` of its prior and its `role`; whether it is `free`; and
#'   whether it is `open`: free, and with no start from the user.
#' @noRd
search_space <- function(process, problem) {
  given <- kernel_parameters(process$kernel)
  powers <- variance_powers(process$kernel)
  family <- problem$response$family
  kernel <- with_starting_values(process$kernel, problem$x)
  value <- kernel_parameters(kernel)$value * family$unit^(2 * powers)
  open <- is.na(given$value)
  # Equal terms would get equal gradients, and never part.
  widths <- open & given$role == "lengthscale"
  value[widths] <- value[widths] * 4^stagger(process$kernel)[widths]
  own <- family$parameters
  unknown <- family$open & names(own) == "noise_sd"
  all_noise <- family$variation * family$noise_unit
  list(
    value = c(value, replace(own, unknown, 0.3 * all_noise)),
    scale = c(value, replace(own, unknown, all_noise)),
    role = c(given$role, names(own)),
    free = c(given$learned, unname(family$learned)), open = c(open, family$open)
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

#' Rank each of a kernel's leaves among those of its type, about 0
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @return Double vector, laid out as by `kernel_parameters()`.
#' @noRd
stagger <- function(kernel) {
  kernels <- leaves(kernel)
  types <- vapply(kernels, `[[`, "", "type")
  ranks <- stats::ave(
    as.double(seq_along(types)), types,
    FUN = function(places) (length(places) + 1) / 2 - seq_along(places)
  )
  rep(ranks, lengths(lapply(lapply(kernels, kernel_parameters), `[[`, "value")))
}

#' Find the best of a ladder of starts
#'
#' @param process List. A process.
#' @param problem List from `new_problem()`.
#' @param space List from `search_space()`.
#' @return Double vector, laid out as by `process_values()`.
#' @noRd
best_start <- function(process, problem, space) {
  multiples <- function(role, factors) {
    moved <- space$open & space$role == role
    lapply(if (any(moved)) factors else 1, `^`, moved)
  }
  choices <- list(
    multiples("lengthscale", 2^c(0, 3, 1.5, -1.5, -3, -4.5)),
    multiples("noise_sd", c(1, 2.5, 0.1)),
    period_multiples(process$kernel, problem, space)
  )
  starts <- Reduce(function(starts, factors) {
    unlist(lapply(starts, function(start) lapply(factors, `*`, start)), FALSE)
  }, choices, list(space$value))
  if (length(starts) == 1) {
    return(space$value)
  }
  # Laplace's method ranks them about as well as the slower ones.
  if (!is_sparse(process)) process$inference <- "laplace"
  evidence <- vapply(starts, function(values) {
    tryCatch(
      {
        trial <- with_inducing(with_values(process, values), problem)
        infer_process(trial, problem, "evidence")$log_evidence
      },
      bayeskern_error_numerical = function(failure) -Inf
    )
  }, 0)
  stats::setNames(starts[[which.max(evidence)]], names(space$value))
}

#' Starts for the first period that has none, from the outcome's periodogram
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @inheritParams best_start
#' @return List of double vectors by which to multiply the typical values.
#' @noRd
period_multiples <- function(kernel, problem, space) {
  unset <- vapply(leaves(kernel), function(leaf) {
    anyNA(leaf$parameters$period$value)
  }, NA)
  if (!any(unset)) {
    return(list(1))
  }
  first <- which(unset)[1]
  inputs <- leaves(features_of(kernel, problem$x))[[first]]$own
  times <- in_data_units(leaves(kernel)[[first]], inputs)[, 1]
  periods <- likely_periods(times, problem$response$y)
  place <- which(space$open & space$role == "period")[1]
  lapply(c(1, periods / space$value[[place]]), function(multiple) {
    replace(rep(1, length(space$value)), place, multiple)
  })
}

#' The periods at a periodogram's three highest peaks, and the best long one
#'
#' @param times,values Numeric vectors of one length.
#' @return Double vector.
#' @noRd
likely_periods <- function(times, values) {
  distinct <- length(unique(times))
  if (distinct < 6) {
    return(double())
  }
  places <- (times - min(times)) / diff(range(times))
  detrended <- stats::lm.fit(outer(places, 0:2, `^`), values)$residuals
  cycles <- seq(1, distinct / 2, by = 0.125)
  power <- vapply(cycles, function(count) {
    Mod(sum(detrended * exp(2i * pi * count * places)))
  }, 0)
  peaks <- which(diff(sign(diff(c(0, power, 0)))) < 0)
  highest <- cycles[utils::head(peaks[order(-power[peaks])], 3)]
  diff(range(times)) / c(highest, slow_cycles(places, values))
}

#' The best sinusoid among those so slow that they pass for a trend
#'
#' @param places Double vector, from 0 to 1.
#' @param values Numeric vector of the same length.
#' @return A number: its cycles, from a half to 2.
#' @noRd
slow_cycles <- function(places, values) {
  cycles <- seq(0.5, 2, by = 1 / 16)
  errors <- vapply(2 * pi * cycles, function(angle) {
    waves <- cbind(1, sin(angle * places), cos(angle * places))
    sum(stats::lm.fit(waves, values)$residuals^2)
  }, 0)
  cycles[which.min(errors)]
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

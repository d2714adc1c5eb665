#' Find the best common multiple of a kernel's lengthscales
#'
#' The ladder has two rungs to the octave. A wider kernel starts from the last
#' one's solution, which avoids the stall that greedy growth meets there. That
#' start may also carry needless vectors, so a thorough search tries a fresh
#' one too.
#'
#' @param trials List from `new_trials()`.
#' @param start A trial.
#' @param widths Logical vector. Which hyperparameters to multiply.
#' @param thorough Logical. `FALSE` stops at the first rung that does not gain.
#' @return The best trial.
#' @noRd
search_width <- function(trials, start, widths, thorough) {
  with_prior <- function(trial) {
    trial$score <- trial$score + width_prior(trials, trial$design$kernel)
    trial
  }
  rung <- function(trial, factor) {
    with_prior(try_width(trials, trial, ifelse(widths, factor, 1), thorough))
  }
  start <- with_prior(start)
  rows <- length(trials$problem$rows)
  best <- walk_ladder(
    start, function(trial) rung(trial, sqrt(0.5)),
    most = most_trials[["narrower"]],
    # Detail may only show well below the width of a trend, so small models go
    # on. Large ones cost too much.
    done = function(trial, misses, deficit) {
      size <- weight_count(trial$solution)
      any(
        !thorough, misses >= 2 & size > min(30, rows / 4),
        deficit > 0.02 * rows & size > 100
      )
    }
  )
  if (!thorough && best$score > start$score) {
    return(best)
  }
  widen <- function(from) {
    walk_ladder(
      from, function(trial) rung(trial, sqrt(2)),
      most = most_trials[["wider"]],
      done = function(trial, misses, deficit) !thorough || misses >= 3
    )
  }
  # A narrower kernel needs more vectors, unless it is too narrow to see much.
  # Then it can beat a start that overfits, and hide the wider kernels beyond.
  bare <- weight_count(best$solution) <=
    max(weight_count(start$solution), 2 * length(best$solution$blocks))
  starts <- c(if (bare && best$score > start$score) list(start), list(best))
  best_trial(lapply(starts, widen))
}

#' A weak prior against narrow kernels
#'
#' The narrower the kernel, the more its candidates differ, and the better the
#' luckiest of them fits the noise.
#'
#' @inheritParams search_width
#' @param kernel A `bayeskern_kernel` with all its values.
#' @return A number: the log of its prior density over the typical kernel's.
#' @noRd
width_prior <- function(trials, kernel) {
  widths <- learned_widths(kernel)
  if (!trials$charging || !any(widths)) {
    return(0)
  }
  ratios <- kernel_parameters(kernel)$value /
    kernel_parameters(trials$typical)$value
  log(2) - log1p(mean(ratios[widths]^-2))
}

#' The trial with the highest score
#'
#' @param tried List of trials.
#' @return A trial.
#' @noRd
best_trial <- function(tried) {
  tried[[which.max(vapply(tried, `[[`, 0, "score"))]]
}

#' Try the next rung of the ladder
#'
#' @inheritParams search_width
#' @param trial A trial.
#' @param factors Double vector that multiplies its hyperparameters.
#' @return A trial.
#' @noRd
try_width <- function(trials, trial, factors, thorough) {
  design <- trial$design
  values <- factors * kernel_parameters(design$kernel)$value
  design$kernel <- with_parameters(design$kernel, values)
  starts <- c(
    if (thorough) list(NULL),
    if (!thorough || any(factors > 1)) list(trial$solution)
  )
  # Separated classes have weights so large that another width may overflow.
  failed <- list(
    design = design, solution = trial$solution, charged = -Inf, score = -Inf
  )
  best_trial(lapply(starts, function(start) {
    tryCatch(
      trials$solve(design, start),
      bayeskern_error_numerical = function(failure) failed
    )
  }))
}

#' Step from trial to trial, and keep the best
#'
#' @param start A trial.
#' @param step Function of a trial that returns the next.
#' @param most Integer. The most steps.
#' @param done Function of a trial that was not the best, the number of such
#'   in a row, and its score's deficit. It returns `TRUE` to stop.
#' @return The best trial.
#' @noRd
walk_ladder <- function(start, step, most, done) {
  best <- trial <- start
  misses <- 0
  for (count in seq_len(most)) {
    trial <- step(trial)
    deficit <- best$score - trial$score
    misses <- if (-deficit > least_trial_gain) 0 else misses + 1
    if (misses == 0) {
      best <- trial
    } else if (done(trial, misses, deficit)) {
      break
    }
  }
  best
}

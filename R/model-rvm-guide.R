# An RVM's vectors are chosen one by one, each for the few rows that it
# explains, and on few rows much of that is luck. So with kern_auto(), they are
# chosen for outcomes that a dense pilot (linear-pilot.R) has partly cleared of
# noise, as Paul, Bair, Hastie and Tibshirani (2008) do for the lasso. The
# weights of those vectors are then fitted to the outcomes as they were given.

# Cleared numbers are taken to keep this share of the noise's variance.
guided_noise_share <- 0.45

# A row has its own label with this share of its weight, and the pilot's
# leave-one-out chances with the rest. Smaller shares than the least are
# dropped.
own_label_share <- 0.3
least_label_share <- 0.02

# Such labels bear this many times the weight, and a kernel pays this many nats
# for each weight in place of `weight_charge`.
guided_label_weight <- 3
guided_weight_charge <- 0.75

#' Should a pilot guide the choice of an RVM's vectors?
#'
#' @inheritParams learn_rvm
#' @return `TRUE` or `FALSE`.
#' @noRd
is_guided <- function(problem, design, control) {
  all(
    identical(design$kernel$type, "auto"), !is_uncharged(problem, control),
    problem$response$family$learned, !problem$response$family$graded,
    length(problem$rows) %in% least_teaching_rows:most_teaching_rows
  )
}

#' Learn an RVM's kernel and vectors under a pilot's guidance
#'
#' @inheritParams learn_rvm
#' @return List, as from `learn_kernel()`, with the posterior for `problem`.
#' @noRd
learn_guided <- function(problem, design, control, scout) {
  lesson <- new_lesson(problem)
  mapped <- features_of(design$kernel, problem$x)$parts[[1]]$own
  map <- design$kernel$map
  numbers <- is.null(lesson$labels)
  pilot <- (if (numbers) new_pilot else tuned_pilot)(map$pilot, mapped, lesson)
  if (!beats_constant(pilot$loss + map$optimism$loss, lesson)) {
    return(learn_kernel(problem, design, control, scout))
  }
  clear <- if (numbers) with_smoothed_outcome else with_soft_labels
  best <- learn_kernel(clear(problem, pilot, lesson), design, control, scout)
  if (numbers) {
    best$solution <- with_residual_noise(problem, best$design, best$solution)
  }
  best$solution <- refit_posterior(problem, best$design, best$solution)
  # The evidence on the way was that of other outcomes.
  best$solution$trace <- lapply(best$solution$trace, utils::tail, 1)
  best
}

#' A problem whose labels a pilot has softened
#'
#' @param problem List from `new_problem()`.
#' @param pilot,lesson Lists. A pilot on the problem's rows, and its lesson.
#' @return List like `problem`, marked as `softened`. Its rows come first, and
#'   then copies of them with other labels.
#' @noRd
with_soft_labels <- function(problem, pilot, lesson) {
  odds <- exp(pilot$slope * (pilot$left_out - apply(pilot$left_out, 1, max)))
  shares <- own_label_share * lesson$targets +
    (1 - own_label_share) * odds / rowSums(odds)
  own <- cbind(seq_along(lesson$labels), lesson$labels)
  cells <- rbind(own, which(replace(shares, own, 0) > least_label_share, TRUE))
  guided <- problem_rows(problem, cells[, 1])
  weights <- guided_label_weight * shares[cells] * guided$response$weights
  guided[c("weights", "learning_weights", "observations")] <- list(weights)
  guided$response[c("y", "weights")] <- list(as.double(cells[, 2]), weights)
  c(guided, softened = TRUE)
}

#' A problem whose outcome is a pilot's fit, under a smaller noise that is held
#'
#' @inheritParams with_soft_labels
#' @return List like `problem`.
#' @noRd
with_smoothed_outcome <- function(problem, pilot, lesson) {
  response <- problem$response
  unit <- response$family$unit
  errors <- sqrt(guided_noise_share) * (response$y - unit * c(pilot$left_out))
  response$family$parameters[] <- noise_of(errors, response)
  response$family$learned[] <- FALSE
  residuals <- pilot$ridge / lesson$weights * c(pilot$coefficients)
  response$y <- response$y - unit * residuals
  replace(problem, "response", list(response))
}

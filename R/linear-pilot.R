# A *pilot* is a quick kernel ridge regression, by which kern_auto() compares
# ways to map the inputs. It is fitted to a *lesson*: a list of the `targets`, a
# double matrix with the outcome or the indicators of its classes; the rows'
# `weights`; and for classes their `labels`, as integers.

# Where a pilot's settings start; a width is in typical distances. The rough
# kernel is so wide that only its ridge needs tuning, and it suits most tables.
rough_pilot <- list(smoothness = 0.5, width = 3, ridge = 0.04)

# A ridge is tried at multiples of this, within these limits.
ridge_step <- 4
ridge_limits <- list(lower = 1e-10, upper = 100)

# A pilot is tuned until a step gains less than this, in nats for each row.
least_pilot_gain <- 0.002

# A fit has found more than noise if it beats a constant by this many nats.
least_signal <- 5

# Scores in units of indicators become log odds by a slope of at most this.
steepest_slope <- 40

# A pilot costs the cube of its rows, so at most this many teach it.
most_teaching_rows <- 1200

# Fewer rows cannot be split into folds that tell anything.
least_teaching_rows <- 20

#' The centre and the spread by which a pilot's columns are standardised
#'
#' Indicators and flags are not standardised, so that a rare level does not lie
#' far from all the others.
#'
#' @param x Double matrix.
#' @param indicator Logical vector. Which columns mark a category.
#' @return A list of the double vectors `centre` and `spread`.
#' @noRd
column_moments <- function(x, indicator) {
  moments <- unname(apply(x, 2, weighted_moments))
  spread <- unname(apply(x, 2, flag_spread))
  spread <- ifelse(is.na(spread), moments[2, ], spread)
  unscaled <- indicator | spread == 0
  list(centre = moments[1, ], spread = replace(spread, unscaled, 1))
}

#' Which columns hold nothing but zeros and ones
#'
#' @param x Double matrix.
#' @return Logical vector.
#' @noRd
is_zero_or_one <- function(x) colSums(x != 0 & x != 1) == 0

#' The lesson that some rows of a problem teach
#'
#' @param problem List from `new_problem()`.
#' @return List. A lesson.
#' @noRd
new_lesson <- function(problem) {
  response <- problem$response
  weights <- error_weights(response, tempered_weights(problem))
  lesson <- list(weights = weights / mean(weights))
  if (is.null(response$family$classes)) {
    return(c(lesson, list(targets = cbind(response$y / response$family$unit))))
  }
  indicators <- outer(response$y, seq_along(response$family$classes), "==") + 0
  c(lesson, list(targets = indicators, labels = as.integer(response$y)))
}

#' The same lesson on some of its rows
#'
#' @param lesson List. A lesson.
#' @param rows Integer vector.
#' @return List. A lesson.
#' @noRd
lesson_rows <- function(lesson, rows) lapply(lesson, take_rows, rows)

#' Score the predictions of rows that were held out
#'
#' A pilot's scores for classes are not chances. So they are judged as the log
#' odds that the best `slope` makes of them, as a classifier would use them.
#'
#' @param predicted Double matrix like the lesson's `targets`.
#' @inheritParams lesson_rows
#' @return A list: the `loss`, in nats for each row; and for classes the
#'   `slope`, and the `margin`: the covariance of the scores with the
#'   indicators.
#' @noRd
pilot_score <- function(predicted, lesson) {
  average <- function(values) stats::weighted.mean(values, lesson$weights)
  if (is.null(lesson$labels)) {
    errors <- average((predicted - lesson$targets)^2)
    return(list(loss = log(max(errors, least_noise_share^2)) / 2))
  }
  leads <- predicted - rowSums(predicted * lesson$targets)
  best <- stats::optimize(function(slope) {
    average(log(rowSums(exp(pmin(slope * leads, 500)))))
  }, c(0, steepest_slope), tol = 0.01)
  shares <- apply(lesson$targets, 2, average)
  margin <- average(colSums(t(predicted) * (t(lesson$targets) - shares)))
  list(loss = best$objective, slope = best$minimum, margin = margin)
}

#' Does a loss show more than noise?
#'
#' @param loss Number, as from `pilot_score()`.
#' @inheritParams lesson_rows
#' @return `TRUE` or `FALSE`.
#' @noRd
beats_constant <- function(loss, lesson) {
  means <- colSums(lesson$weights * lesson$targets) / sum(lesson$weights)
  constant <- t(array(means, rev(dim(lesson$targets))))
  if (!is.null(lesson$labels)) constant <- log(constant + 1e-10)
  nrow(constant) * (pilot_score(constant, lesson)$loss - loss) > least_signal
}

#' Bind a pilot's kernel to some inputs and its own
#'
#' @param pilot List. A pilot.
#' @param z Double matrix of mapped inputs.
#' @return List from `as_sources()`.
#' @noRd
bind_pilot <- function(pilot, z) {
  kernel <- smooth_kernel(pilot$smoothness, pilot$width * pilot$distance, 1)
  kernel_sources(kernel, z, pilot$z)
}

#' The stationary kernel of some smoothness
#'
#' @param smoothness Number: 0.5, 1.5, 2.5 or `Inf`.
#' @param ... For its constructor.
#' @return A `bayeskern_kernel`.
#' @noRd
smooth_kernel <- function(smoothness, ...) {
  if (smoothness == 0.5) {
    kern_exponential(...)
  } else if (is.finite(smoothness)) {
    kern_matern(..., nu = smoothness)
  } else {
    kern_rbf(...)
  }
}

#' Fit a pilot
#'
#' @param settings List of its `smoothness`, its `ridge`, and its `width` in
#'   typical distances.
#' @param z Double matrix of mapped inputs.
#' @inheritParams lesson_rows
#' @return List. A pilot: those settings, `z` and its typical `distance`, the
#'   `intercept` and `coefficients`, and each row's `left_out` prediction with
#'   the `pilot_score()` of those.
#' @noRd
new_pilot <- function(settings, z, lesson) {
  pilot <- c(
    settings[c("smoothness", "ridge", "width")],
    list(z = z, distance = typical_distance(z))
  )
  dual <- call_core(
    cpp_solve_dual, bind_pilot(pilot, z), lesson$targets,
    pilot$ridge / lesson$weights, TRUE
  )
  pilot$left_out <- lesson$targets - dual$coefficients / dual$diagonal
  c(
    pilot, dual[c("intercept", "coefficients")],
    pilot_score(pilot$left_out, lesson)
  )
}

#' Fit a pilot, and change its ridge by steps while that gains
#'
#' @inheritParams new_pilot
#' @return List. A pilot.
#' @noRd
tuned_pilot <- function(settings, z, lesson) {
  best <- first <- new_pilot(settings, z, lesson)
  for (factor in c(1 / ridge_step, ridge_step)) {
    repeat {
      settings$ridge <- within_limits(factor * best$ridge, ridge_limits)
      other <- new_pilot(settings, z, lesson)
      if (other$loss > best$loss - least_pilot_gain) break
      best <- other
    }
    if (best$ridge != first$ridge) break
  }
  best
}

#' A pilot's predictions at new inputs
#'
#' @inheritParams bind_pilot
#' @return Double matrix with a row for each input.
#' @noRd
pilot_predictions <- function(pilot, z) {
  values <- call_core(cpp_design_matrix, bind_pilot(pilot, z))
  t(t(matrix_product(values, pilot$coefficients)) + pilot$intercept)
}

# A pilot estimate is a quick kernel ridge regression, by which kern_auto()
# compares ways to map the inputs. Its `targets` are a list of the `values`, a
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

# Scores in units of indicators become log odds by a slope of at most this.
steepest_slope <- 40

# A pilot costs the cube of its rows, so it has at most this many.
most_pilot_rows <- 1200

# Fewer rows cannot be split into folds that tell anything.
least_pilot_rows <- 20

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

# Which columns hold nothing but zeros and ones.
is_zero_or_one <- function(x) colSums(x != 0 & x != 1) == 0

# The targets of a pilot, on the rows of a problem.
new_targets <- function(problem) {
  response <- problem$response
  weights <- error_weights(response, tempered_weights(problem))
  targets <- list(weights = weights / mean(weights))
  if (is.null(response$family$classes)) {
    return(c(targets, list(values = cbind(response$y / response$family$unit))))
  }
  indicators <- outer(response$y, seq_along(response$family$classes), "==") + 0
  c(targets, list(values = indicators, labels = as.integer(response$y)))
}

#' The same targets on some of their rows
#'
#' @param targets List of targets.
#' @param rows Integer vector.
#' @return List of targets.
#' @noRd
target_rows <- function(targets, rows) lapply(targets, take_rows, rows)

#' Score the predictions of rows that were held out
#'
#' A pilot's scores for classes are not chances. So they are judged as the log
#' odds that the best `slope` makes of them, as a classifier would use them.
#'
#' @param predicted Double matrix like the targets' `values`.
#' @inheritParams target_rows
#' @return A list: the `loss`, in nats for each row; and for classes the
#'   `slope`, and the `margin`: the covariance of the scores with the
#'   indicators.
#' @noRd
pilot_score <- function(predicted, targets) {
  average <- function(values) stats::weighted.mean(values, targets$weights)
  if (is.null(targets$labels)) {
    errors <- average((predicted - targets$values)^2)
    return(list(loss = log(max(errors, least_noise_share^2)) / 2))
  }
  leads <- predicted - rowSums(predicted * targets$values)
  best <- stats::optimize(function(slope) {
    average(log(rowSums(exp(pmin(slope * leads, 500)))))
  }, c(0, steepest_slope), tol = 0.01)
  shares <- apply(targets$values, 2, average)
  margin <- average(colSums(t(predicted) * (t(targets$values) - shares)))
  list(loss = best$objective, slope = best$minimum, margin = margin)
}

# Does a loss show more than noise?
beats_constant <- function(loss, targets) {
  means <- colSums(targets$weights * targets$values) / sum(targets$weights)
  constant <- t(array(means, rev(dim(targets$values))))
  if (!is.null(targets$labels)) constant <- log(constant + 1e-10)
  nrow(constant) * (pilot_score(constant, targets)$loss - loss) > decisive_gain
}

# Bind a pilot's kernel to some inputs and its own.
bind_pilot <- function(pilot, z) {
  kernel <- smooth_kernel(pilot$smoothness, pilot$width * pilot$distance, 1)
  kernel_sources(kernel, z, pilot$z)
}

# The stationary kernel of some smoothness.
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
#' @inheritParams target_rows
#' @return List. A pilot: those settings, `z` and its typical `distance`, the
#'   `intercept` and `coefficients`, and each row's `left_out` prediction with
#'   the `pilot_score()` of those.
#' @noRd
new_pilot <- function(settings, z, targets) {
  pilot <- c(
    settings[c("smoothness", "ridge", "width")],
    list(z = z, distance = typical_distance(z))
  )
  dual <- call_core(
    cpp_solve_dual, bind_pilot(pilot, z), targets$values,
    pilot$ridge / targets$weights, TRUE
  )
  pilot$left_out <- targets$values - dual$coefficients / dual$diagonal
  c(
    pilot, dual[c("intercept", "coefficients")],
    pilot_score(pilot$left_out, targets)
  )
}

# Fit a pilot, and change its ridge by steps while that gains.
tuned_pilot <- function(settings, z, targets) {
  best <- first <- new_pilot(settings, z, targets)
  for (factor in c(1 / ridge_step, ridge_step)) {
    repeat {
      settings$ridge <- within_limits(factor * best$ridge, ridge_limits)
      other <- new_pilot(settings, z, targets)
      if (other$loss > best$loss - least_pilot_gain) break
      best <- other
    }
    if (best$ridge != first$ridge) break
  }
  best
}

# A pilot's predictions at new inputs.
pilot_predictions <- function(pilot, z) {
  values <- call_core(cpp_design_matrix, bind_pilot(pilot, z))
  t(t(matrix_product(values, pilot$coefficients)) + pilot$intercept)
}

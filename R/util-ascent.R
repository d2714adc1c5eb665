#' Maximise a costly smooth function within a box, by the BFGS method
#'
#' Unlike `optim()`, this starts from a given curvature and hands it back, stops
#' on the gain that is left, and steps back from points that fail. `nlminb()`
#' cannot inherit a curvature, so on thousands of rows it needs more steps.
#'
#' @param objective Function of a point, and of its own result at a point near
#'   it or `NULL`. It gives a list with the `value` and the `gradient`. If
#'   that is only `approximate`, it says so. It may also give the `information`,
#'   an estimate of the curvature, which then replaces the guess.
#' @param point Named double vector. The start, on a logarithmic scale.
#' @param limits List of double vectors `lower` and `upper`.
#' @param curvature Double matrix, positive definite: a guess of the negative
#'   Hessian.
#' @param tolerance Number. The smallest gain worth a step.
#' @param max_steps Integer.
#' @param report Function of the step's number and the value.
#' @return The objective's last list, with the `point`, the `curvature`, whether
#'   it `converged`, and the `values` and the matrix of `points` on the way.
#' @noRd
ascend <- function(objective, point, limits, curvature, tolerance, max_steps,
                   report) {
  point <- within_limits(point, limits)
  here <- c(objective(point, NULL), list(point = point))
  curvature <- here$information %||% curvature
  points <- t(point)
  values <- here$value
  repeat {
    converged <- has_converged(here, limits, curvature, values, tolerance)
    if (converged || length(values) > max_steps) break
    step <- newton_step(here, limits, curvature)
    step <- step / max(1, abs(step) / 2)
    least <- if (isTRUE(here$approximate)) tolerance else 1e-7
    there <- search_line(objective, here, step, limits, least)
    # With no way up, what is left of the gradient is rounding.
    converged <- is.null(there)
    if (converged) break
    curvature <- updated_curvature(
      curvature, there$point - here$point, here$gradient - there$gradient
    )
    here <- there
    points <- rbind(points, here$point)
    values <- c(values, here$value)
    report(length(values) - 1L, here$value)
  }
  c(here, list(
    curvature = curvature, converged = converged, values = values,
    points = points
  ))
}

# An objective for `ascend()` from a function that gives only its value. The
# gradient is by central differences.
with_differences <- function(value_at, step = 1e-3) {
  function(point, near) {
    rises <- apply(diag(step, length(point)), 2, function(move) {
      value_at(point + move) - value_at(point - move)
    })
    list(value = value_at(point), gradient = rises / (2 * step))
  }
}

#' Maximise a function of one number that may have several peaks
#'
#' @param objective Function of one number.
#' @param grid Increasing double vector. Brent's method searches between the
#'   neighbours of its best point.
#' @param tolerance Number. The precision that is wanted.
#' @return A number. The best point.
#' @noRd
maximise_on_grid <- function(objective, grid, tolerance = 1e-8) {
  grid <- unique(grid)
  heights <- vapply(grid, objective, 0)
  if (!any(is.finite(heights)) || length(grid) == 1) {
    return(grid[1])
  }
  best <- which.max(heights)
  around <- grid[c(max(best - 1, 1), min(best + 1, length(grid)))] - grid[best]
  refined <- stats::optimize(
    function(offset) objective(grid[best] + offset), around,
    maximum = TRUE, tol = tolerance
  )
  grid[best] + if (refined$objective > heights[best]) refined$maximum else 0
}

# Is less than the tolerance left to gain?
has_converged <- function(here, limits, curvature, values, tolerance) {
  step <- newton_step(here, limits, here$information %||% curvature)
  promise <- sum(step * here$gradient) / 2
  gains <- here$value - rev(c(-Inf, -Inf, values))[2:3]
  # The promise alone would trust a curvature that was guessed too high.
  trusted <- !is.null(here$information) || gains[1] < 30 * tolerance
  # An approximate gradient promises more than there is, even at the peak.
  isTRUE(promise < tolerance && trusted) ||
    (isTRUE(here$approximate) && gains[2] < tolerance)
}

# The nearest point within `limits`, a list with any of `lower` and `upper`.
within_limits <- function(point, limits) {
  pmin(pmax(point, limits$lower %||% -Inf), limits$upper %||% Inf)
}

#' The quasi-Newton step in the coordinates that no limit holds
#'
#' @param here List of a `point` and its `gradient`.
#' @inheritParams ascend
#' @return Double vector.
#' @noRd
newton_step <- function(here, limits, curvature) {
  blocked <- function(direction) {
    (here$point <= limits$lower & direction < 0) |
      (here$point >= limits$upper & direction > 0)
  }
  free <- !blocked(here$gradient)
  repeat {
    step <- double(length(free))
    if (!any(free)) break
    own <- curvature[free, free, drop = FALSE]
    diag(own) <- diag(own) * (1 + 1e-10) + 1e-6
    step[free] <- solve(own, here$gradient[free], tol = 0)
    if (!any(blocked(step))) break
    free <- free & !blocked(step)
  }
  step
}

#' Shorten a step until it gains a share of what its slope promises
#'
#' @inheritParams newton_step
#' @inheritParams ascend
#' @param step Double vector.
#' @param least Number. The smallest promise that is worth a try.
#' @return The objective's list with its `point`, or `NULL` if none gains.
#' @noRd
search_line <- function(objective, here, step, limits, least) {
  while (isTRUE(sum(step * here$gradient) > least && max(abs(step)) > 1e-7)) {
    point <- within_limits(here$point + step, limits)
    there <- unless_failed(objective(point, here)) %||% list(value = -Inf)
    slope <- sum(step * here$gradient)
    gain <- there$value - here$value
    if (!all(is.finite(c(gain, there$gradient)))) gain <- -Inf
    if (gain > 1e-4 * slope) {
      return(c(there, list(point = point)))
    }
    # To the top of the parabola through both values and the slope.
    step <- step * max(0.1, slope / (slope - gain) / 2)
  }
  NULL
}

# The BFGS update, with Powell's damping to keep it positive definite. The
# `decrease` is the gradient before the step, less that after it.
updated_curvature <- function(curvature, step, decrease) {
  expected <- c(curvature %*% step)
  predicted <- sum(step * expected)
  observed <- sum(step * decrease)
  if (!(predicted > 0)) {
    return(curvature)
  }
  if (observed < 0.2 * predicted) {
    share <- 0.8 * predicted / (predicted - observed)
    decrease <- share * decrease + (1 - share) * expected
  }
  curvature - tcrossprod(expected) / predicted +
    tcrossprod(decrease) / sum(step * decrease)
}

# Turns log weights into shares that sum to 1. One that is not finite gets none.
as_shares <- function(heights) {
  heights[!is.finite(heights)] <- -.Machine$double.xmax
  shares <- exp(heights - max(heights))
  shares / sum(shares)
}

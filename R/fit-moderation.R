# Where classes are nearly separable, the posterior of a latent value is skewed:
# the data bound it on one side only. Laplace's Gaussian spreads it over both,
# and probabilities that are averaged over that Gaussian stay too near a half.

# The share of the variance is judged on about this many rows.
most_moderation_rows <- 1000

# It must gain this many nats for each factor of e below 1, so it stays at 1
# wherever Laplace's approximation is good.
moderation_charge <- 0.5
least_moderation <- 1e-3

#' Choose how much of Laplace's variance moderates a fit's probabilities
#'
#' The share is the one that best predicts each row from the others.
#'
#' @param fit A `bayeskern_fit` for classes, by Laplace's approximation.
#' @param problem List from `new_problem()`.
#' @return `fit`, with the `moderation` in its `calibration`.
#' @noRd
with_moderation <- function(fit, problem) {
  family <- fit$family
  sample <- problem_sample(problem, most_moderation_rows)
  rows <- sample$rows
  y <- as_classes(family, problem$response$y[rows])
  latent <- if (is.null(fit[["neighbours"]])) {
    latent <- latent_prediction(fit, take_rows(problem$x, rows), "calibrated")
    # Of several observations in a row, one is left out.
    one <- (problem$weights / problem$observations)[rows]
    response <- encode_response(family, list(y = y, weights = one))
    without_own_rows(response, latent)
  } else {
    # Neighbours have each row's own site, which its curvature would not match.
    lapply(left_out_latent(fit), take_rows, problem$rows[rows])
  }
  weights <- tempered_weights(problem)[rows] / sample$chances
  loss <- function(point) {
    family$moderation <- exp(point)
    densities <- pmax(log_density(family, latent, y), log(.Machine$double.eps))
    -sum(weights * densities) - moderation_charge * point
  }
  best <- stats::optimize(loss, c(log(least_moderation), 0), tol = 1e-3)
  gains <- best$objective < loss(0)
  fit$calibration$moderation <- if (gains) exp(best$minimum) else 1
  fit
}

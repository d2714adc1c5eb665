# Where classes are nearly separable, the posterior of a latent value is skewed:
# the data bound it on one side only. Laplace's Gaussian spreads it over both,
# and probabilities that are averaged over that Gaussian stay too near a half.

# A statistic of all the rows is estimated on a sample of this many.
subsample_size <- 1000

#' Choose how much of Laplace's variance moderates a fit's probabilities
#'
#' The share maximises the leave-one-out log likelihood, plus the log of a prior
#' that is in proportion to its square root. So it stays at 1 wherever Laplace's
#' approximation is good.
#'
#' @param fit A `bayeskern_fit` for classes, by Laplace's approximation.
#' @param problem List from `new_problem()`.
#' @return `fit`, with the `moderation` in its `calibration`.
#' @noRd
with_moderation <- function(fit, problem) {
  family <- fit$family
  sample <- problem_sample(problem, subsample_size)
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
  height <- function(log_share) {
    family$moderation <- exp(log_share)
    densities <- pmax(log_density(family, latent, y), log(.Machine$double.eps))
    sum(weights * densities) + log_share / 2
  }
  fit$calibration$moderation <- exp(maximise_on_grid(height, c(-7, 0), 1e-3))
  fit
}

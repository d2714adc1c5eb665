# A kernel that learned its metric from a fit's rows suits those rows better
# than it will suit new ones, and the fit's posterior cannot tell. kern_auto()
# has measured that gap on held-out rows, and here the fit pays for it. The
# calibration's `optimism` is a list: for numbers the `ratio` of the honest
# predictive variance to the posterior's, and the variance of the `noise` on the
# latent scale; for classes the `slope` by which log odds shrink, and the
# `origin` that they shrink towards.

# The transforms, the metric and the smoothness were each the best of several.
# So even held-out rows flatter them, by about these nats in all.
choice_nats <- 6

# The origin is found on this many rows, in this many steps.
most_origin_rows <- 5000
origin_steps <- 30

#' Charge a fit for what its kernel learned from the same rows
#'
#' @param fit A `bayeskern_fit` without an `optimism`.
#' @return `fit`.
#' @noRd
with_optimism <- function(fit) {
  maps <- kernel_maps(fit$design$kernel)
  blueprint <- fit$training$blueprint
  # A reference process has charged the variance that it lends to an RVM.
  lent <- !is_nominal(fit$family) && !is.null(fit$calibration[["reference"]])
  if (length(maps) == 0 || is_textbook(blueprint) || lent) {
    return(fit)
  }
  # Only the rows from which a map was learned are flattered by it.
  rows <- fit$training$chunks$totals$rows %||%
    length(distinct_rows(fit$training)$rows)
  charge <- function(part) {
    sum(vapply(maps, function(map) min(map$rows / rows, 1) * part(map), 0))
  }
  if (!is_nominal(fit$family)) {
    loss <- charge(function(map) map$optimism$loss + choice_nats / map$rows)
    noise <- latent_noise(outcome_family(fit), fit$training$response)
    fit$calibration$optimism <- list(ratio = exp(2 * loss), noise = noise^2)
  } else {
    slope <- exp(charge(function(map) log(map$optimism$slope)))
    if (slope < 1) {
      origin <- steady_origin(fit, slope)
      fit$calibration$optimism <- list(slope = slope, origin = origin)
    }
  }
  fit
}

#' The log odds to shrink towards, so that each class keeps its expected count
#'
#' @param fit A `bayeskern_fit` for classes.
#' @param slope Number below 1.
#' @return Double vector with an element for each latent function.
#' @noRd
steady_origin <- function(fit, slope) {
  training <- fit$training
  rows <- private_sample(nrow(training$x), most_origin_rows)
  mean <- latent_prediction(fit, take_rows(training$x, rows), "none")$mean
  log_counts <- function(mean) {
    mean <- mean + (training$response$offset[rows] %||% 0)
    shares <- outcome_mean(fit$family, list(mean = mean))
    log(colSums(training$response$weights[rows] * shares) + 1e-100)
  }
  wanted <- log_counts(mean)
  shift <- double(ncol(mean))
  # Iterative scaling: each class's log odds move by the log of what it lacks.
  for (step in seq_len(origin_steps)) {
    lack <- wanted - log_counts(t(slope * t(mean) + shift))
    shift <- shift + if (ncol(mean) == 1) diff(lack) / 2 else lack
  }
  shift / (1 - slope)
}

# Apply a fit's optimism to its latent functions.
discounted <- function(fit, x, latent, variance) {
  optimism <- fit$calibration$optimism
  if (!is.null(optimism$slope)) {
    centred <- t(latent$mean) - optimism$origin
    latent$mean <- t(optimism$origin + optimism$slope * centred)
  } else if (!is.null(optimism) && variance == "calibrated") {
    latent$variance <- latent$variance +
      excess_variance(fit, x, latent$variance)
  }
  latent
}

# The variance that a regression's optimism adds to its latent function.
excess_variance <- function(fit, x, variance) {
  optimism <- fit$calibration$optimism
  (optimism$ratio - 1) * (variance + optimism$noise * relative_noise(fit, x))
}

# Widen the roots of a regression's covariance by its optimism.
discounted_roots <- function(fit, x, roots, variance) {
  if (is.null(fit$calibration$optimism$ratio) || variance != "calibrated") {
    return(roots)
  }
  lapply(roots, function(root) {
    own <- pmax(rowSums(root^2), .Machine$double.xmin)
    root / sqrt(own) * sqrt(own + excess_variance(fit, x, own))
  })
}

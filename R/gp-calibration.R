# A process's posterior takes its hyperparameters as known, although they were
# fitted to the same rows. Its calibrated variance allows for that.

#' Give a fit the calibration of its error bars
#'
#' The average variance is in proportion to the effective parameters, and each
#' learned hyperparameter of the kernel counts as one more, and a map as its
#' `count`. Neighbours take the kernel as known: they leave out distant rows,
#' which already widens theirs.
#'
#' A regression also learns the size of its errors, so its intervals are
#' Student's. With k lengthscales or the like fitted to N rows, new rows have
#' 1 + 2 k / N times the squared error of those (Akaike, 1969). A map was
#' also chosen from several, so in k its parameters count at their price.
#'
#' @param fit A `bayeskern_gaussian_process` with its posterior.
#' @param rows Number. The rows from which it learned.
#' @param counted Logical. Count the hyperparameters?
#' @return `fit`. Its `calibration` has the `ratio` that multiplies its
#'   variance, and perhaps the `noise_sd` and the degrees of `freedom`.
#' @noRd
with_calibration <- function(fit, rows, counted = TRUE) {
  family <- fit$family
  own <- kernel_parameters(fit$design$kernel)
  most <- rows / rows_per_hyperparameter
  mapped <- sum(unlist(lapply(kernel_maps(fit$design$kernel), `[[`, "count")))
  count <- min(sum(own$learned) + mapped, most)
  ratio <- if (inference_of(fit)$bounds) bound_shortfall(family) else 1
  if (counted && count > 0 && !has_neighbours(fit)) {
    ratio <- ratio * (1 + count / max(effective_parameters(fit), 1))
  }
  sizes <- own$role == "variance"
  if (family$conjugate && any(own$learned & sizes, family$learned)) {
    price <- map_settings$numbers$price
    shapes <- min(sum(own$learned & !sizes) + price * mapped, most)
    excess <- 1 + 2 * shapes / rows
    ratio <- ratio * excess
    fit$calibration$noise_sd <- fit$calibration$noise_sd %||%
      (noise_level(family) * sqrt(excess)^family$learned)
    fit$calibration$freedom <- max(rows - 1, 1)
  }
  fit$calibration$ratio <- ratio
  fit
}

# The ratio for one kind of error bars.
variance_ratio <- function(fit, variance) {
  if (variance == "calibrated") fit$calibration[["ratio"]] %||% 1 else 1
}

# Calibrate a process's posterior at some inputs.
calibrated_latent <- function(fit, latent, variance) {
  errors <- intersect(c("variance", "covariance"), names(latent))
  latent[errors] <- lapply(latent[errors], `*`, variance_ratio(fit, variance))
  shrunken_odds(fit, latent)
}

# Format 2 averaged over draws of the hyperparameters, which were its `panel`.
# The noise that they gave is kept, unless a map's `optimism` widened it.
# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
from_format_2.bayeskern_gaussian_process <- function(fit) {
  if (!is.null(fit$calibration$optimism$ratio)) {
    fit$calibration[c("optimism", "noise_sd")] <- NULL
  } else if (is.null(fit$calibration$panel)) {
    return(fit)
  }
  fit$calibration$panel <- NULL
  with_calibration(fit, nobs(fit))
}
# nolint end

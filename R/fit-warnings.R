# Signs, common to several models, that a finished fit should not be trusted.

# Warn about a held width at which a model learns nothing, and return the fit.
check_held_width <- function(fit) {
  kernel <- fit$design$kernel
  if (nobs(fit) > 1 && !any(learned_widths(kernel))) {
    check_kernel_width(kernel, fit$training$x, FALSE)
  }
  fit
}

# Warn about a regression that leaves no rows from which to learn the noise.
check_interpolation <- function(fit) {
  rows <- nobs(fit) - fit$copies
  limit <- 0.8 * rows
  if ("noise_sd" %in% names(which(fit$family$learned)) && rows >= 10 &&
    weight_count(fit) > limit && effective_parameters(fit) > limit) {
    warn(
      "interpolation",
      "The model uses nearly as many parameters as there are rows ({rows}).",
      "Its noise, and intervals that rest on that alone, may be far too small.",
      "Hold {.arg noise_sd}."
    )
  }
}

# Below this share of the outcome's variation, Student's noise has shrunk onto
# tied outcomes.
vanished_noise_share <- 1e-4

# Warn about a learned noise that its floor has kept large, or that vanished.
check_noise_floor <- function(fit) {
  family <- fit$family
  floored <- family$learned & family$parameters < 1.01 * family$least
  large <- family$least > 0.01 * family$spread * family$noise_unit
  if (family$spread > 0 && any(floored & large)) {
    warn(
      "numerical",
      "The outcome is so far from 0 that a smaller noise cannot be learned.",
      "Use {.code intercept = TRUE}, or subtract its mean."
    )
  }
  values <- as.list(family$parameters)
  vanished <- values$noise_sd < vanished_noise_share * family$variation
  # Gross outliers or a strong trend make a real noise look as small. But that
  # stays above its floor, and leaves no ties.
  tied <- function(y) mean(y == stats::median(y)) > 0.5
  if (isTRUE(vanished & family$learned[1] & values$df < first_freedom) &&
    (floored[1] || tied(fit$training$response$y))) {
    warn(
      "interpolation",
      "Most outcomes lie exactly on the fit, so all others count as outliers.",
      "Its intervals mean little. Hold {.arg noise_sd}, or use another family."
    )
  }
}

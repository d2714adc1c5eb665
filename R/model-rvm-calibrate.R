# An RVM's own posterior takes the choice of its vectors as certain, and knows
# nothing of the function where it has none. Its calibrated variance has two
# parts. The first is the variance of its weights, charged for their choice. The
# second is whatever more a dense process expects: on few rows from a judge
# (model-rvm-judge.R), and otherwise beyond a frontier (model-rvm-frontier.R).
#
# The `calibration` is a list of the `roots` of the charged covariances, the
# `noise_sd`, any `judge` and `frontier`, and the `kernel` that a judge takes.

#' Give an RVM its calibrated error bars
#'
#' @param fit A `bayeskern_rvm`.
#' @param problem List from `new_problem()`.
#' @param kernel A prepared `bayeskern_kernel` from `judge_kernel()`, or `NULL`.
#' @param frontier List from `new_frontier()` that still holds, or `NULL`.
#' @return `fit`.
#' @noRd
with_calibration <- function(fit, problem, kernel, frontier = NULL) {
  if (problem$textbook) {
    return(fit)
  }
  family <- fit$family
  # The share of the rows that each latent function has used up.
  used <- effective_weights(fit) / family$outputs / sum(problem$observations)
  unless_failed <- function(code) {
    tryCatch(code, bayeskern_error_numerical = function(failure) NULL)
  }
  judge <- if (is_judged(fit, problem, kernel)) {
    unless_failed(new_judge(fit, problem, kernel))
  }
  calibration <- list(kernel = kernel, judge = judge)
  if (!family$conjugate || is.null(judge)) {
    calibration$frontier <- frontier %||%
      unless_failed(new_frontier(fit, problem, kernel))
  }
  if (family$conjugate) {
    charge <- if (is.null(judge)) getOption("lc", chosen_variance_ratio) else getOption("lj", 1)
    roots <- lapply(fit$blocks, `[[`, "root")
    calibration$noise_sd <- calibrated_noise(fit, judge, used)
  } else {
    charge <- 1 + if (is.null(judge)) getOption("cc", class_variance_charge) * used else 0
    roots <- tightened_roots(fit, problem)
  }
  calibration$roots <- lapply(roots, `*`, sqrt(charge))
  fit$calibration <- calibration
  fit
}

#' The sum of an RVM's gammas
#'
#' @param solution List with `blocks`: a fit, or a solver's result.
#' @return A number.
#' @noRd
effective_weights <- function(solution) {
  sum(vapply(solution$blocks, function(block) {
    sum(pmax(1 - block$alpha * rowSums(block$root^2), 0))
  }, 0))
}

#' The noise of new outcomes
#'
#' Columns that were chosen to fit the rows have fitted some of their noise.
#'
#' @param fit A `bayeskern_rvm` for regression.
#' @param judge List from `new_judge()`, or `NULL`.
#' @param used Number. The effective parameters for each row.
#' @return A number.
#' @noRd
calibrated_noise <- function(fit, judge, used) {
  noise_sd <- noise_level(fit$family)
  if (!fit$family$learned) {
    return(noise_sd)
  }
  if (!is.null(judge)) {
    # The judge never saw what the trend had fitted.
    noise_sd <- panel_noise(judge)
    used <- used * length(judge$trend$columns) / max(weight_count(fit), 1)
  }
  noise_sd * sqrt(1 + getOption("nc", noise_charge) * used)
}

#' The variance that a dense process expects beyond that of the weights
#'
#' @param fit A `bayeskern_rvm` with a calibration.
#' @param x Double matrix of encoded inputs.
#' @param latent List from `latent_prediction()`, for the weights alone.
#' @return Double matrix like the latent `variance`.
#' @noRd
further_variance <- function(fit, x, latent) {
  judge <- fit$calibration$judge
  frontier <- fit$calibration$frontier
  further <- 0 * latent$variance
  if (nrow(x) == 0) {
    return(further)
  }
  if (!is.null(judge)) {
    judged <- judged_variance(fit, judge, x, latent$mean)
    further <- pmax(judged - latent$variance, 0)
  }
  if (is.null(frontier)) further else further + frontier_variance(frontier, x)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
weight_posterior.bayeskern_rvm <- function(fit, variance) {
  if (variance != "calibrated" || is.null(fit$calibration)) {
    return(fit$blocks)
  }
  if (length(fit$calibration$roots) != length(fit$blocks)) {
    refuse_damaged("calibration")
  }
  Map(replace, fit$blocks, "root", lapply(fit$calibration$roots, list))
}

#' @export
latent_prediction.bayeskern_rvm <- function(fit, x, variance) {
  latent <- NextMethod()
  if (variance == "calibrated" && !is.null(fit$calibration)) {
    latent$variance <- latent$variance + further_variance(fit, x, latent)
  } else if (variance %in% c("calibrated", "augmented") && is_augmented(fit)) {
    latent$variance <- latent$variance + augmented_variance(fit, x)
  }
  latent
}

#' @export
latent_roots.bayeskern_rvm <- function(fit, x, variance) {
  roots <- NextMethod()
  panel <- fit$calibration$frontier %||% fit$calibration$judge
  if (variance != "calibrated" || is.null(panel)) {
    return(roots)
  }
  latent <- latent_prediction.bayeskern_fit(fit, x, variance)
  further <- further_variance(fit, x, latent)
  predicted <- if (is.null(fit$calibration$frontier)) {
    judged_part(fit, panel, x, latent$mean)
  }
  lapply(seq_along(roots), function(k) {
    cbind(roots[[k]], error_root(panel, x, further[, k], predicted))
  })
}

# The training rows lie within the frontier, and may be too many to draw at.
#' @export
predictive_draws.bayeskern_rvm <- function(fit, x, count) {
  if (!is.null(fit$calibration) && is.null(fit$calibration$judge)) {
    fit$calibration$frontier <- NULL
  }
  predictive_draws.bayeskern_fit(fit, x, count)
}

# nolint end

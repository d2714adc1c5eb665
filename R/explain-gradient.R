# `predict(type = "gradient")`. Slopes are central differences in the variables
# as the user gave them, so they hold for any formula, kernel and model.

# The steps that are tried in turn, as shares of a variable's size, until the
# slope changes by less than this share of itself or of a typical slope.
slope_steps <- 2e-3 / 8^(0:16)
slope_tolerance <- 0.01

#' Predict the slopes of the latent functions
#'
#' @inheritParams predict_terms
#' @inheritParams prediction_rows
#' @param caller Environment in which the training data can be found.
#' @return A matrix, array or list, as `predict()` describes.
#' @noRd
predict_gradient <- function(fit, newdata, rows, variance, caller) {
  refuse_unknown_groups(rows, "slopes")
  check_choice(variance, c("none", joint_variance_kinds), "variance")
  blueprint <- fit$training$blueprint
  inputs <- continuous_inputs(blueprint)
  if (length(inputs) == 0) {
    abort("unsupported", "Slopes need an input that is one column of numbers.")
  }
  variables <- if (is.null(newdata)) {
    training_variables(fit, seq_len(nrow(rows$x)), caller)
  } else {
    lapply(new_variables(blueprint, newdata), take_rows, which(rows$complete))
  }
  recheck_rowwise(blueprint, variables)
  slopes <- lapply(stats::setNames(nm = inputs), function(name) {
    found <- settled_slopes(fit, variables, name)
    if (variance != "none") {
      found$errors <- differences(fit, variables, name, found$steps, variance)
    }
    found
  })
  stacked <- function(part) {
    stack_functions(fit, rows, lapply(seq_len(fit$family$outputs), function(k) {
      do.call(cbind, lapply(slopes, function(found) found[[part]][, k]))
    }))
  }
  if (variance == "none") {
    return(stacked("slopes"))
  }
  list(fit = stacked("slopes"), se.fit = stacked("errors"))
}

#' Find the slopes along one variable, with a step that is short enough
#'
#' A central difference errs by the square of its step, so two of them give a
#' far better slope than either (Richardson's extrapolation). The errors take
#' the longer step, as differences of covariances have lost half their digits.
#'
#' @param fit A `bayeskern_fit`.
#' @param variables Named list of vectors and matrices.
#' @param name String. The variable that moves.
#' @return A list: a double matrix of `slopes`, with a column for each latent
#'   function, and a double vector of each row's `steps`. Both are `NA` where
#'   the function jumps, or is undefined on one side.
#' @noRd
settled_slopes <- function(fit, variables, name) {
  blueprint <- fit$training$blueprint
  sizes <- c(diff(blueprint$ranges[[name]]) / 4, blueprint$spread[name], 1)
  size <- sizes[[which(sizes > 0)[1]]]
  units <- vapply(outcome_fits(fit), function(part) part$family$variation, 0)
  steps <- size * slope_steps
  coarse <- differences(fit, variables, name, steps[1])
  found <- list(slopes = NA * coarse, steps = rep(NA_real_, nrow(coarse)))
  open <- seq_len(nrow(coarse))
  for (k in seq_along(steps)[-1]) {
    if (length(open) == 0) break
    fine <- differences(fit, lapply(variables, take_rows, open), name, steps[k])
    scale <- pmax(t(abs(fine)), units / size)
    settled <- colSums(t(abs(fine - coarse)) > slope_tolerance * scale) %in% 0
    best <- fine + (fine - coarse) / ((steps[k - 1] / steps[k])^2 - 1)
    found$slopes[open[settled], ] <- best[settled, ]
    found$steps[open[settled]] <- steps[k - 1]
    open <- open[!settled]
    coarse <- take_rows(fine, !settled)
  }
  found
}

#' The central differences of the latent functions along one variable
#'
#' @inheritParams settled_slopes
#' @param steps Double vector: one step, or one for each row.
#' @param variance String: `"none"` for their mean, or a kind for their sd.
#' @return Double matrix with a column for each function.
#' @noRd
differences <- function(fit, variables, name, steps, variance = "none") {
  values <- as.double(variables[[name]])
  ends <- list(above = values + steps, below = values - steps)
  sides <- lapply(ends, function(moved) {
    changes <- lapply(variables[name], as_quantity, numbers = moved)
    encode_changed(fit$training$blueprint, variables, changes)
  })
  distance <- ends$above - ends$below
  both <- sides$above$complete & sides$below$complete & (distance > 0) %in% TRUE
  x <- lapply(sides, function(side) take_rows(side$x, both[side$complete]))
  change <- latent_change(fit, x$above, x$below, variance)
  change <- if (variance == "none") change$mean else sqrt(change$variance)
  take_rows(change / distance[both], replace(cumsum(both), !both, NA))
}

#' The differences of the latent functions between paired inputs
#'
#' @param fit A `bayeskern_fit`.
#' @param above,below Double matrices of encoded inputs.
#' @inheritParams latent_prediction
#' @return A list of double matrices with a column for each function: the
#'   `mean`, and unless `variance` is `"none"`, the `variance`.
#' @noRd
latent_change <- function(fit, above, below, variance) {
  UseMethod("latent_change")
}

#' @export
latent_change.bayeskern_fit <- function(fit, above, below, variance) {
  means <- lapply(list(above, below), latent_prediction, fit = fit, "none")
  change <- list(mean = means[[1]]$mean - means[[2]]$mean)
  if (variance == "none") {
    return(change)
  }
  change$variance <- 0 * change$mean
  for (rows in runs_of(nrow(above), most_joint_rows)) {
    ends <- lapply(list(above, below), take_rows, rows)
    roots <- joint_roots(fit, ends, variance)
    change$variance[rows, ] <- rowSums((roots[[1]] - roots[[2]])^2)
  }
  change
}

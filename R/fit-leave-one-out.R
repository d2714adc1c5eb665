#' Leave-one-out predictions and residuals
#'
#' The prediction for each training row from all the others, without fitting
#' again. Under Gaussian noise, exact repeats of a row are left out with it.
#' Equal classes or counts are common, so of those that count as
#' [separate observations][bayeskern-data], only one is left out.
#'
#' For regression with Gaussian noise this is exact, and so it is for
#' [nadaraya_watson()] and a conjugate [beta_classifier()]. For classes and
#' other families it is approximate: the row's share is taken out of the
#' Gaussian that stands for the posterior. That is least accurate for a row that
#' alone holds up part of the fit. The lasso has no such formula.
#'
#' The kernel and the noise stay as they are, so to compare models or to choose
#' a kernel, use [cv_fit()]. An RVM's vectors would flatter the rows on which
#' they were chosen. So it chooses them again without each fifth of the rows,
#' which takes about as long as the fit did. With `variance = "textbook"`, and
#' in the textbook's model, it keeps its vectors, and its errors are optimistic.
#'
#' @param fit,model A fit, such as that of [rvm()].
#' @param type String, as for [predict()][predict.bayeskern_fit]: `"response"`,
#'   `"class"`, `"prob"` or `"latent"`. For classes the default is `"class"`, or
#'   `"prob"` if errors or intervals are asked for.
#' @param ... Must be empty.
#' @inheritParams predict.bayeskern_fit
#' @return
#' * `loo_predictions()`: a vector, factor, matrix or list, as `predict()` gives
#'   for the training rows. A row that alone decides a weight gets `NA`.
#' * `rstandard()`: a numeric vector or matrix, like that of [residuals()]. Each
#'   outcome less its leave-one-out mean, over the standard deviation with which
#'   it was predicted. Under a good model these have a variance near 1.
#' @seealso `plot(fit, "residuals")` draws them.
#' @examples
#' fit <- gaussian_process(dist ~ speed, cars)
#' sqrt(mean((cars$dist - loo_predictions(fit))^2))
#' head(loo_predictions(fit, interval = "prediction"))
#' which(abs(rstandard(fit)) > 2)
#'
#' diabetes <- gaussian_process(type ~ ., MASS::Pima.tr)
#' table(MASS::Pima.tr$type, loo_predictions(diabetes))
#' @export
loo_predictions <- function(fit, ...) UseMethod("loo_predictions")

#' @rdname loo_predictions
#' @export
loo_predictions.bayeskern_fit <- function(fit, type = NULL, ...,
                                          se.fit = FALSE, # nolint: object_name.
                                          interval = "none", level = 0.95,
                                          threshold = NULL,
                                          variance = "calibrated") {
  check_dots_empty(...)
  fit <- check_fit(fit)
  check_choice(variance, joint_variance_kinds, "variance")
  types <- setdiff(offered_types(fit$family), c(distribution_types, "shape"))
  if (isTRUE(se.fit) || !identical(interval, "none")) {
    type <- type %||% mean_type(fit)
  }
  request <- new_request(
    fit, type, se.fit, interval, level, threshold, types = types
  )
  rows <- training_rows(fit)
  # "textbook" also tells an RVM to keep its vectors, so it always counts.
  needed <- request$needs_variance || variance == "textbook"
  latent <- left_out(fit, if (needed) variance else "none")
  prediction_from(outcome_family(fit, variance), latent, rows, request)
}

#' @rdname loo_predictions
#' @importFrom stats rstandard
#' @export
rstandard.bayeskern_fit <- function(model, ...) {
  check_dots_empty(...)
  fit <- check_fit(model)
  restore <- training_rows(fit)$restore
  errors <- lapply(outcome_fits(fit), function(part) {
    standardised_residuals(part, left_out(part, "calibrated"))
  })
  restore(if (length(errors) == 1) errors[[1]] else do.call(cbind, errors))
}

# The residuals of one outcome, over the standard deviation with which they were
# predicted.
standardised_residuals <- function(fit, latent) {
  family <- outcome_family(fit)
  spread <- predictive_sd(family, latent)
  # A row with no precision, or no trials, has no distribution.
  spread[!is.finite(spread)] <- NA
  outcome_residuals(family, latent, fit$training$response$y) / spread
}

# The standard deviation of a new outcome about its predicted mean.
predictive_sd <- function(family, latent) {
  spread <- outcome_sd(family, latent)
  # The sd of a class at its averaged probability has the latent error in it.
  if (!is.null(family$classes) || is.null(latent$variance)) {
    return(spread)
  }
  sqrt(spread^2 + standard_errors(family, latent, "response")^2)
}

# The posterior at each training row without that row, as from `conditioned()`.
left_out <- function(fit, variance) {
  rows <- training_rows(fit)
  conditioned(fit, left_out_prediction(fit, variance), rows)
}

# The same, before the rows' offsets and precisions are added.
left_out_prediction <- function(fit, variance) UseMethod("left_out_prediction")

# Leaving a row out widens the textbook's posterior. A calibrated variance grows
# by as much, or by the same ratio if it is the smaller.
#' @export
left_out_prediction.bayeskern_fit <- function(fit, variance) {
  latent <- left_out_latent(fit)
  if (variance == "calibrated" && length(latent$variance) > 0) {
    plain <- latent_prediction(fit, fit$training$x, "textbook")$variance
    calibrated <- latent_prediction(fit, fit$training$x, variance)$variance
    latent$variance <- calibrated + (latent$variance - plain) *
      pmin(calibrated / plain, 1, na.rm = TRUE)
  }
  latent
}

# The same under the textbook's posterior, as from `latent_prediction()`.
left_out_latent <- function(fit) UseMethod("left_out_latent")

#' @export
left_out_latent.bayeskern_fit <- function(fit) {
  has_error_bars(fit) || abort(
    "unsupported", "This fit has no formula for leaving out a row.",
    "Cross-validate it with {.fn cv_fit}."
  )
  without_each_row(fit, latent_prediction(fit, fit$training$x, "textbook"))
}

# With a leverage nearer to 1 than this, the other rows say nothing of a row.
least_kept_leverage <- 1e-10

# The share of each of the `distinct_rows()` that is left out. Under Gaussian
# noise equal rows are copies, and all go. Otherwise one observation goes.
left_out_shares <- function(family, distinct) {
  if (family$conjugate) 1 else 1 / distinct$observations
}

#' Take each training row out of the posterior at its input
#'
#' Under Gaussian noise a row has the leverage h. Without it, its residual and
#' the variance are both divided by 1 - h.
#'
#' @param fit A `bayeskern_fit`.
#' @param latent List from `latent_prediction()`, at the training rows.
#' @param spread Double matrix: the variances over which a variational posterior
#'   averages the likelihood. `NULL` for Laplace's, which takes it at the mean.
#' @return A list like `latent`.
#' @noRd
without_each_row <- function(fit, latent, spread = NULL) {
  family <- fit$family
  response <- fit$training$response
  distinct <- distinct_rows(fit$training)
  first <- first_copies(fit$training)
  weights <- distinct$weights * left_out_shares(family, distinct)
  response$weights <- c(0, weights)[1 + match(first, first[distinct$rows], 0)]
  if (family$conjugate) {
    kept <- 1 - error_weights(response) * latent$variance /
      noise_level(family)^2
    kept[kept < least_kept_leverage] <- NA
    # A row that lacks this one of several outcomes has nothing to leave out.
    y <- net_outcome(response)
    y[is.na(y)] <- latent$mean[is.na(y)]
    return(list(
      mean = y - (y - latent$mean) / kept, variance = latent$variance / kept
    ))
  }
  latent$mean <- latent$mean - family$origin
  latent <- without_own_rows(encode_response(family, response), latent, spread)
  replace(latent, "mean", list(latent$mean + family$origin))
}

#' Take from the posterior at each training row what that row contributed
#'
#' With slope g and curvature W, the covariance S becomes C = S (I - W S)^-1,
#' and the mean falls by C g.
#'
#' @param response List from `encode_response()`, with the weights to take away.
#' @param latent List from `latent_prediction()` at its rows, about an origin
#'   of 0.
#' @inheritParams without_each_row
#' @return A list like `latent`.
#' @noRd
without_own_rows <- function(response, latent, spread = NULL) {
  own <- if (is.null(spread)) {
    call_core(cpp_likelihood, response, latent$mean)
  } else {
    call_core(cpp_expected_likelihood, response, latent$mean, spread)
  }
  # Rounding can make a row seem to know more than the whole posterior.
  least_kept <- 1e-3
  if (is.null(latent$covariance)) {
    kept <- pmax(1 - own$curvature * latent$variance, least_kept)
    variance <- latent$variance / kept
    return(list(mean = latent$mean - variance * own$slope, variance = variance))
  }
  shares <- outcome_mean(response$family, latent["mean"])
  weights <- (1 - least_kept) * response$weights
  for (row in seq_along(weights)) {
    p <- shares[row, ]
    curvature <- weights[row] * (diag(p) - tcrossprod(p))
    covariance <- latent$covariance[row, , ]
    covariance <- solve(
      diag(length(p)) - covariance %*% curvature, covariance,
      tol = 0
    )
    latent$mean[row, ] <- latent$mean[row, ] - covariance %*% own$slope[row, ]
    latent$variance[row, ] <- diag(covariance)
    latent$covariance[row, , ] <- covariance
  }
  latent
}

#' Leave-one-out results for all training rows, from those of distinct ones
#'
#' @param fit A `bayeskern_fit`.
#' @param latent List of vectors and matrices, named as by
#'   `latent_prediction()`, with a row for each of `rows`.
#' @param rows Integer vector of training rows.
#' @return A list like `latent`. A row without weight was never in.
#' @noRd
spread_left_out <- function(fit, latent, rows = fit$kernel_rows) {
  first <- first_copies(fit$training)
  places <- match(first, first[rows])
  unused <- which(is.na(places))
  places[unused] <- length(rows) + seq_along(unused)
  variance <- if (is.null(latent$variance)) "none" else "textbook"
  others <- latent_prediction(fit, take_rows(fit$training$x, unused), variance)
  joined <- Map(stack_rows, latent, others[names(latent)])
  lapply(joined, take_rows, places)
}

# Multiply normal distributions by sites exp(shift f - precision f^2 / 2).
with_site <- function(latent, precision, shift) {
  variance <- latent$variance / (1 + precision * latent$variance)
  list(
    mean = latent$mean + variance * (shift - precision * latent$mean),
    variance = variance
  )
}

# Coefficients as estimates of effects. A precision that is learned for many
# weights suits the idle ones. It shrinks a lone effect, and hands part of it to
# any column that is correlated. So effects are estimated under wider priors.

#' By what factor the shared prior variance is widened
#'
#' Any one weight may then carry the signal of all. With few rows for each, that
#' would leave none of them known.
#'
#' @param fit A `bayeskern_fit` with a design.
#' @return A number.
#' @noRd
prior_widening <- function(fit) {
  count <- standing_count(fit$design)
  rows <- sum(fit$training$response$weights)
  if (rows >= least_wide_ratio * count * fit$family$outputs) count else 1
}

#' The posterior of each weight under a flat prior of its own
#'
#' If the data removed the share gamma of its prior variance, that has the mean
#' m / gamma and the variance S / gamma.
#'
#' @param fit A `bayeskern_fit` with its calibrated `blocks`.
#' @param blocks List of blocks. The posterior at fixed precisions.
#' @param priors List with a double vector of prior variances for each block.
#' @param centre Double vector. The prior mean.
#' @return A list of blocks. In place of a root, each has the `ratio` of those
#'   errors to the calibrated ones.
#' @noRd
unshrunk_blocks <- function(fit, blocks, priors, centre = 0) {
  Map(function(block, own, prior) {
    variance <- weight_variances(block, fit$span)
    gamma <- pmax(1 - variance / prior, .Machine$double.eps)
    list(
      columns = block$columns, mean = centre + (block$mean - centre) / gamma,
      ratio = sqrt(variance / gamma / weight_variances(own, fit$span))
    )
  }, blocks, fit$blocks, priors)
}

#' The variance of each weight of a block
#'
#' @param block A block.
#' @param span The span of its root, if it has a `rest`.
#' @return Double vector.
#' @noRd
weight_variances <- function(block, span) {
  if (is.null(block$rest)) {
    return(rowSums(block$root^2))
  }
  beyond <- double(length(block$mean))
  beyond[span$shared] <- pmax(1 - rowSums(span$directions^2), 0)
  rowSums(from_span(span, block$root)^2) + sum(block$rest^2) * beyond
}

# For each block, what the errors of its weights are multiplied by.
error_ratios <- function(fit) {
  lapply(seq_along(fit$blocks), function(k) {
    fit$calibration$unshrunk[[k]]$ratio %||% 1
  })
}

#' The middle of each coefficient's interval, and its estimate
#'
#' They differ only for a weight that was pruned, whose estimate stays 0.
#'
#' @param fit A `bayeskern_fit`.
#' @return A double vector, in the order of `coef()`.
#' @noRd
coefficient_centres <- function(fit) {
  blocks <- fit$calibration$unshrunk
  if (is.null(blocks)) coef(fit) else stack_blocks(fit, blocks, "mean")[, 1]
}

coefficient_estimates <- function(fit) {
  replace(coefficient_centres(fit), coef(fit) == 0, 0)
}

#' The standard errors of a fit's coefficients, without their whole covariance
#'
#' @inherit coefficient_centres params return
#' @noRd
coefficient_errors <- function(fit) {
  fit <- check_fit(fit)
  if (!has_rest(fit$blocks)) {
    return(sqrt(diag(vcov(fit))))
  }
  units <- fit$design$units %||% list(centre = 0, spread = 1)
  unlist(Map(function(block, ratio) {
    errors <- ratio * sqrt(weight_variances(block, fit$span)) / units$spread
    if (fit$design$intercept) {
      # The intercept is the function where every input is 0.
      origin <- replace(0 * errors - units$centre / units$spread, 1, 1)
      fit$blocks <- list(block)
      errors[1] <- sqrt(sum(spanned_roots(fit, t(ratio * origin))[[1]]^2))
    }
    errors
  }, fit$blocks, error_ratios(fit)))
}

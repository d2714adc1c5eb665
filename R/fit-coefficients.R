# Coefficients as estimates of effects. A precision that is learned for many
# weights suits the irrelevant ones. It shrinks a lone effect, and hands part of
# it to any column that is correlated. So effects are estimated under wider
# priors.

# The shared precision under which effects are estimated, given the learned
# `alpha`. Any one weight may carry the signal of all, or the outcome's whole
# variance. But with few rows for each weight, so wide a prior would leave none
# of them known.
wide_precision <- function(fit, alpha) {
  count <- basis_size(fit$design)
  rows <- sum(fit$training$response$weights)
  enough <- rows >= least_wide_ratio * count * fit$family$outputs
  if (enough) min(alpha / count, 1 / fit$family$unit^2) else alpha
}

# The posterior of each weight under a flat prior of its own. If the data
# removed the share gamma of its prior variance, that has the mean m / gamma and
# the variance S / gamma. The intercept is left as it is, since correlated
# weights that are freed one by one may each claim the same effect.
#
# `blocks` are the posterior under `wide_precision()`, whose prior has the mean
# `centre` and, for each block, the variances in `priors`. The result has those
# `blocks`; and in the order and units of `coef()`, the new `means` and the
# `ratios` of the new errors to the old.
unshrunk_effects <- function(fit, blocks, priors, centre = 0) {
  freed <- Map(function(block, prior) {
    gamma <- 1 - weight_variances(block, fit$span) / prior
    block$gamma <- pmax(gamma, .Machine$double.eps)
    replace(block, "mean", list(centre + (block$mean - centre) / block$gamma))
  }, blocks, priors)
  intercepts <- fit$design$intercept &
    gather_blocks(list(blocks = blocks), "columns") == 1
  means <- function(blocks) c(stack_blocks(fit, blocks, "mean"))
  gamma <- gather_blocks(list(blocks = freed), "gamma")
  list(
    blocks = blocks, means = ifelse(intercepts, means(blocks), means(freed)),
    ratios = ifelse(intercepts, 1, 1 / sqrt(gamma))
  )
}

# A fit with the blocks from which its effects have their errors.
unshrunk <- function(fit) {
  fit$blocks <- fit$calibration$unshrunk$blocks %||% fit$blocks
  fit
}

# What those errors are multiplied by.
error_ratios <- function(fit) fit$calibration$unshrunk$ratios %||% 1

# The variance of each weight of a block.
weight_variances <- function(block, span) {
  if (is.null(block$rest)) {
    return(rowSums(block$root^2))
  }
  beyond <- double(length(block$mean))
  beyond[span$shared] <- pmax(1 - rowSums(span$directions^2), 0)
  rowSums(from_span(span, block$root)^2) + sum(block$rest^2) * beyond
}

# The middle of each coefficient's interval.
coefficient_centres <- function(fit) {
  centres <- coef(fit)
  centres[] <- fit$calibration$unshrunk$means %||% centres
  centres
}

# The estimates are those middles, but that a pruned weight stays 0.
coefficient_estimates <- function(fit) {
  replace(coefficient_centres(fit), coef(fit) == 0, 0)
}

# The standard errors of a fit's coefficients. A wide fit finds them without
# their whole covariance.
coefficient_errors <- function(fit) {
  fit <- check_fit(fit)
  if (!has_rest(fit$blocks)) {
    return(sqrt(diag(vcov(fit))))
  }
  units <- design_units(fit$design)
  error_ratios(fit) * unlist(lapply(unshrunk(fit)$blocks, function(block) {
    errors <- sqrt(weight_variances(block, fit$span)) / units$spread
    if (fit$design$intercept) {
      # The intercept is the function where every input is 0.
      origin <- replace(0 * errors - units$centre / units$spread, 1, 1)
      fit$blocks <- list(block)
      errors[1] <- sqrt(sum(feature_roots(fit, t(origin))[[1]]^2))
    }
    errors
  }))
}

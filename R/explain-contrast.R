#' Set the mean prediction at each point of an effect against the first
#'
#' A ratio is a difference of logarithms. The interval is that of the same
#' contrast at a few rows, moved to the estimate from all of them.
#'
#' @inheritParams point_averages
#' @param contrast String: `"difference"` or `"ratio"`.
#' @return A list, as from `point_averages()`.
#' @noRd
point_contrasts <- function(fit, rows, points, estimator, level, contrast) {
  scale <- contrast_scale(contrast)
  means <- estimated_means(points, estimator)$estimate
  estimate <- less_first(scale$link(means))
  few <- few_rows(rows, points)
  joint <- if (has_error_bars(fit)) {
    unless_refused(joint_contrasts(fit, few, scale), NULL)
  }
  if (is.null(joint)) {
    return(list(estimate = scale$inverse(estimate)))
  }
  linearised <- Map(function(point, mean) {
    t(t(point$means) / scale$slope(scale$link(mean)))
  }, points, split_columns(t(means)))
  changes <- lapply(linearised, function(values) {
    list(means = values - linearised[[1]])
  })
  variance <- joint$variance + estimated_means(changes, estimator)$variance
  margin <- stats::qt((1 + level) / 2, outcome_family(fit)$freedom) *
    sqrt(variance)
  limits <- list(
    estimate = estimate, lwr = estimate + pmin(joint$shift - margin, 0),
    upr = estimate + pmax(joint$shift + margin, 0)
  )
  # No two means differ by more than their whole range.
  range <- diff(mean_link(fit$family)$inverse(c(-Inf, Inf)))
  most <- if (contrast == "difference") range else Inf
  lapply(limits, function(limit) scale$inverse(pmin(pmax(limit, -most), most)))
}

# The `link_functions()` of the scale on which a contrast is a difference.
contrast_scale <- function(contrast) {
  if (contrast == "difference") {
    return(link_functions(list(link = "identity")))
  }
  replace(link_functions(list(link = "log")), "link", list(function(means) {
    all(means > 0) || abort(
      "value", "A ratio needs averages above 0, but one is",
      "{signif(min(means), 3)}.",
      "Use {.code contrast = \"difference\"}, or a family with a log link."
    )
    log(means)
  }))
}

# Subtract the first row of a matrix from each.
less_first <- function(values) sweep(values, 2, values[1, ])

#' The posterior of the contrasts at a few rows, under a wide prior
#'
#' A prior that was learned for all the inputs shrinks the effect of each, and
#' its interval then misses.
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param few List from `few_rows()`.
#' @param scale List from `contrast_scale()`.
#' @return A list of double matrices with a row for each point: the `variance`,
#'   and the `shift` from the fit's own contrasts to the posterior's mean.
#' @noRd
joint_contrasts <- function(fit, few, scale) {
  family <- outcome_family(fit)
  model <- effect_model(fit)
  linked <- function(family, latent) {
    scale$link(group_means(family, latent, few$shares, few$group))
  }
  latent <- mean_latent(model, few)
  centres <- linked(replace(family, "moderation", 1), latent)
  slopes <- Map(function(slopes, centre) {
    few$shares * slopes / scale$slope(centre[few$group])
  }, mean_slopes(family, latent), split_columns(centres))
  variance <- do.call(cbind, lapply(slopes, contrast_variances, model, few))
  prior <- shrinking_prior(model)
  divisor <- 1
  if (!is.null(prior)) {
    count <- length(fit$training$blueprint$inputs)
    divisor <- do.call(cbind, Map(function(slopes, after) {
      prior_divisors(slopes, after, model, prior, few, count)
    }, slopes, split_columns(variance)))
  }
  own <- less_first(linked(family, mean_latent(fit, few)))
  list(
    variance = variance / divisor, shift = less_first(centres) / divisor - own
  )
}

#' What a wide prior divides each contrast's posterior mean and variance by
#'
#' As in `wide_precision()`, any one input may carry the signal of all, so the
#' prior variance is multiplied by their count. A kernel that found no use for
#' the input leaves it almost none, so it is also at least `line_variances()`.
#' If it grows m times, and the data removed the share gamma of it, the divisor
#' is gamma + (1 - gamma) / m.
#'
#' @inheritParams joint_contrasts
#' @param slopes Double matrix. The weight of each latent value in the averages.
#' @param after Double vector. The `contrast_variances()` with those slopes.
#' @param prior The `shrinking_prior()` of `fit`.
#' @param count Integer. The number of inputs.
#' @return Double vector, with an element for each point.
#' @noRd
prior_divisors <- function(slopes, after, fit, prior, few, count) {
  # With the same slopes at every point, the intercept has no part in gamma.
  same <- take_rows(slopes, rep_len(which(few$group == 1), nrow(slopes)))
  if (!identical(c(same), c(slopes))) {
    after <- contrast_variances(same, fit, few)
  }
  before <- contrast_variances(same, prior, few)
  least <- line_variances(same, fit, few)
  kept <- pmin(after / before, 1)
  divisors <- 1 - kept + kept / pmax(least / before, count)
  # The data remove nothing where the kernel does not read the input at all.
  replace(divisors, kept %in% c(1, NaN), 1 / count)
}

# The variance of each point's sum with these `slopes`, less the first point's.
contrast_variances <- function(slopes, fit, few) {
  others <- which(few$group > 1)
  if (length(others) == 0) {
    return(0)
  }
  both <- c(others, rep_len(which(few$group == 1), length(others)))
  signs <- rep(c(1, -1), each = length(others))
  c(0, sum_variances(
    fit, take_rows(few$x, both), signs * take_rows(slopes, both),
    rep(few$group[others] - 1L, 2)
  ))
}

# Those variances under a linear prior, in which one standard deviation of any
# column may move the function by its typical size.
line_variances <- function(slopes, fit, few) {
  columns <- scale(few$x, FALSE, apply(fit$design$centres, 2, stats::sd))
  columns[!is.finite(columns)] <- 0
  by_function <- lapply(split_columns(slopes), function(slopes) {
    rowSums(less_first(rowsum(slopes * columns, few$group))^2)
  })
  fit$family$unit^2 * unname(Reduce(`+`, by_function))
}

# The fit from whose posterior a contrast has its interval.
effect_model <- function(fit) UseMethod("effect_model")

#' @export
effect_model.bayeskern_fit <- function(fit) {
  process <- fit_process(fit)
  if (is.null(process)) unshrunk(fit) else effect_model(process)
}

# A fit as it was before any rows, if that prior is to be widened; or `NULL`.
shrinking_prior <- function(fit) UseMethod("shrinking_prior")

#' @export
shrinking_prior.bayeskern_fit <- function(fit) NULL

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
  lapply(list(
    estimate = estimate, lwr = estimate + pmin(joint$shift - margin, 0),
    upr = estimate + pmax(joint$shift + margin, 0)
  ), scale$inverse)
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

# The posterior of the contrasts of the `few_rows()`, on a `scale`: matrices of
# its `variance`, and of the `shift` from the fit's own contrasts to its mean.
joint_contrasts <- function(fit, few, scale) {
  family <- outcome_family(fit)
  model <- unshrunk(outcome_model(fit))
  linked <- function(latent) {
    scale$link(group_means(family, latent, few$shares, few$group))
  }
  latent <- mean_latent(model, few)
  centres <- linked(latent)
  # Each point's sum has its own rows, and then those of the first.
  others <- which(few$group > 1)
  both <- c(others, rep_len(which(few$group == 1), length(others)))
  group <- rep(few$group[others] - 1L, 2)
  signs <- rep(c(1, -1), each = length(others))
  variances <- Map(function(slopes, centre) {
    slopes <- few$shares * slopes / scale$slope(centre[few$group])
    c(0, if (length(others) > 0) {
      sum_variances(
        model, take_rows(few$x, both), signs * take_rows(slopes, both), group
      )
    })
  }, mean_slopes(family, latent), split_columns(centres))
  list(
    variance = do.call(cbind, variances),
    shift = less_first(centres - linked(mean_latent(fit, few)))
  )
}

# A skewed column, or one with outliers, crowds most rows into a small part of
# its range. A transform spreads them out: asinh((x - knee) / reach) is a
# straight line within `reach` of the `knee`, and a logarithm beyond. It is
# smooth and rising, and is defined for every x.
no_transform <- c(knee = 0, reach = Inf)

# A transform must explain this much more of the variance of a column's normal
# scores than a straight line does.
least_transform_gain <- 0.05

# Of two transforms that fit alike, the straighter wins by this much for each
# factor of e in its reach.
straightness_bonus <- 0.002

#' The transform that makes a column most nearly normal
#'
#' @param values Double vector.
#' @return Named double vector: the `knee` and the `reach`.
#' @noRd
best_transform <- function(values) {
  if (length(unique(values)) <= 2) {
    return(no_transform)
  }
  scores <- stats::qnorm((rank(values) - 0.5) / length(values))
  deviations <- abs(values - stats::median(values))
  bulk <- 2 * stats::median(deviations[deviations > 0])
  spread <- weighted_moments(values)[2]
  grid <- expand.grid(
    knee = unique(stats::quantile(values, names = FALSE)),
    reach = c(spread / 4^(0:3), bulk)
  )
  transformed <- asinh(t(outer(-grid$knee, values, "+") / grid$reach))
  fits <- c(stats::cor(transformed, scores))
  if (max(fits)^2 < stats::cor(values, scores)^2 + least_transform_gain) {
    return(no_transform)
  }
  unlist(grid[which.max(fits + straightness_bonus * log(grid$reach)), ])
}

# Transform some columns.
transformed_columns <- function(x, transforms) {
  for (k in which(is.finite(transforms$reach))) {
    x[, k] <- asinh((x[, k] - transforms$knee[k]) / transforms$reach[k])
  }
  x
}

# A skewed column, or one with outliers, crowds most rows into a small part of
# its range. A *bend* spreads them out: asinh((x - knee) / reach) is a straight
# line within `reach` of the `knee`, and a logarithm beyond. It is smooth and
# rising, and is defined for every x.
no_bend <- c(knee = 0, reach = Inf)

# A bend must explain this much more of the variance of a column's normal scores
# than a straight line does.
least_bend_gain <- 0.05

# Of two bends that fit alike, the straighter wins by this much for each factor
# of e in its reach.
straightness_bonus <- 0.002

#' The bend that makes a column most nearly normal
#'
#' @param values Double vector.
#' @return Named double vector: the `knee` and the `reach`.
#' @noRd
best_bend <- function(values) {
  if (length(unique(values)) <= 2) {
    return(no_bend)
  }
  scores <- stats::qnorm((rank(values) - 0.5) / length(values))
  deviations <- abs(values - stats::median(values))
  bulk <- 2 * stats::median(deviations[deviations > 0])
  spread <- weighted_moments(values)[2]
  bends <- expand.grid(
    knee = unique(stats::quantile(values, names = FALSE)),
    reach = c(spread / 4^(0:3), bulk)
  )
  bent <- asinh(t(outer(-bends$knee, values, "+") / bends$reach))
  fits <- c(stats::cor(bent, scores))
  if (max(fits)^2 < stats::cor(values, scores)^2 + least_bend_gain) {
    return(no_bend)
  }
  unlist(bends[which.max(fits + straightness_bonus * log(bends$reach)), ])
}

#' Bend some columns
#'
#' @param x Double matrix.
#' @param bends List of the double vectors `knee` and `reach`, by column.
#' @return Double matrix like `x`.
#' @noRd
bent_columns <- function(x, bends) {
  for (k in which(is.finite(bends$reach))) {
    x[, k] <- asinh((x[, k] - bends$knee[k]) / bends$reach[k])
  }
  x
}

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
  # A flag has nothing to spread out, even with the mean in its gaps.
  if (length(unique(values)) <= 3) {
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

#' Give a map the transforms that suit some rows, or none
#'
#' @param map List. A map that names its columns.
#' @param x Double matrix of them, in the data's units; or `NULL`.
#' @return `map`, with a `knee` and a `reach` for each column.
#' @noRd
with_transforms <- function(map, x = NULL) {
  transforms <- matrix(no_transform, 2, length(map$columns))
  for (k in seq_len(if (is.null(x)) 0 else ncol(x) - map$coded)) {
    transforms[, k] <- best_transform(x[, k])
  }
  replace(map, c("knee", "reach"), list(transforms[1, ], transforms[2, ]))
}

#' Give a map the centre and the spread of its transformed columns
#'
#' Categories and flags are not standardised, so that a rare one does not lie
#' far from all the others.
#'
#' @inheritParams with_transforms
#' @param weights Double vector. The rows' weights.
#' @return `map`, with a `centre` and a `spread` for each column.
#' @noRd
with_moments <- function(map, x, weights) {
  columns <- split_columns(transformed_columns(x, map))
  kept <- are_indicators(x, map) | rev(seq_along(columns)) <= map$coded
  moments <- mapply(function(values, kept) {
    if (kept) {
      return(c(0, 1))
    }
    own <- weighted_moments(values, weights)
    spreads <- c(flag_spread(values), own[2], 1)
    c(own[1], spreads[which(spreads > 0)[1]])
  }, columns, kept)
  replace(map, c("centre", "spread"), list(moments[1, ], moments[2, ]))
}

# Which of a map's columns are the 0/1 indicators of a variable that has several
# columns? Undoing a standardisation leaves some rounding in them.
are_indicators <- function(x, map) {
  shared <- map$inputs %in% map$inputs[duplicated(map$inputs)]
  shared & colSums(abs(x * (x - 1)) > sqrt(.Machine$double.eps)) == 0
}

# The error of an average, a slope or a comparison needs the joint posterior at
# several inputs. This file has the steps that they share: a root of that
# posterior, and the delta method.

# A joint posterior costs the cube of its size, so this many rows stand for a
# larger set.
most_joint_rows <- 100

# A matrix whose `tcrossprod()` is the covariance of all the latent values at
# `x`. Its rows are the inputs for the first function, then for the second.
joint_root <- function(fit, x, variance = "calibrated") {
  roots <- latent_roots(fit, x, variance)
  if (isTRUE(fit$coupled)) do.call(rbind, roots) else block_diagonal(roots)
}

# Such a matrix for each of several `sets` of inputs. The covariance of two sets
# is the `tcrossprod()` of theirs.
joint_roots <- function(fit, sets, variance = "calibrated") {
  root <- joint_root(fit, do.call(stack_inputs, sets), variance)
  set <- rep_len(rep(seq_along(sets), vapply(sets, nrow, 0L)), nrow(root))
  lapply(seq_along(sets), function(k) take_rows(root, set == k))
}

# Lay matrices with equally many rows along a diagonal.
block_diagonal <- function(blocks) {
  do.call(cbind, Map(kronecker, asplit(diag(length(blocks)), 2), blocks))
}

#' The derivatives of some estimates by the latent values of their rows
#'
#' @inheritParams outcome_mean
#' @param estimate Function of `family` and `latent`, like `outcome_mean()`.
#' @return Double matrix with the rows of `joint_root()`, and the columns of the
#'   estimates.
#' @noRd
latent_slopes <- function(family, latent, estimate = outcome_mean) {
  step <- slope_steps[1] * family$unit
  do.call(rbind, lapply(seq_len(ncol(latent$mean)), function(k) {
    moved_by <- function(move) {
      latent$mean[, k] <- latent$mean[, k] + move
      estimate(family, latent)
    }
    (moved_by(step) - moved_by(-step)) / (2 * step)
  }))
}

# Scale each row of a matrix to a length. A row of zeros stays.
with_lengths <- function(values, lengths) {
  values / sqrt(pmax(rowSums(values^2), .Machine$double.xmin)) * lengths
}

# The error of an average, a slope or a comparison needs the joint posterior at
# several inputs. This file has the steps that they share: a root of that
# posterior, and the delta method.

# A joint posterior costs the cube of its size. So it is found for about this
# many latent values at once, and this many rows stand for a larger set.
most_joint_values <- 600
most_joint_rows <- 100

#' The joint posterior at several sets of inputs
#'
#' @inheritParams latent_prediction
#' @param sets List of double matrices of encoded inputs.
#' @return A list with a double matrix for each set, whose rows are its inputs
#'   for the first latent function, then for the second, and so on. The
#'   covariance of two sets is the `tcrossprod()` of their matrices.
#' @noRd
joint_roots <- function(fit, sets, variance = "calibrated") {
  roots <- latent_roots(fit, Reduce(stack_inputs, sets), variance)
  coupled <- isTRUE(fit$coupled)
  root <- if (coupled) do.call(rbind, roots) else block_diagonal(roots)
  set <- rep(seq_along(sets), vapply(sets, nrow, 0L))
  set <- rep(set, length(roots))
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
#' @return Double matrix with the rows of `joint_roots()`, and the columns of
#'   the estimates.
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

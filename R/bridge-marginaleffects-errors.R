# marginaleffects finds standard errors by varying a finite set of parameters.
# Here those are standard normal errors z, and an estimate moves by F z, where
# F F' is the covariance of the estimates. A linear model has such an F, whose
# columns are the features. A kernel model's posterior has no finite rank, so
# its z are the whitened errors at some inducing inputs, and F is then corrected
# to give each average that was asked for its exact variance.

# A joint posterior is found for about this many latent values at once.
most_joint_values <- 600

# The joint posterior of a process with neighbours is too coarse for the tiny
# step of a slope. So the slopes' correlations come from a step whose error is
# this share of the function's.
least_change_share <- 0.2

# Choose what z stands for: a list of its `count`, and for a kernel model the
# encoded `inducing` inputs.
error_basis <- function(fit) {
  inputs <- require_rows(fit)$training$x
  root <- joint_root(fit, take_rows(inputs, 1))
  if (model_name(fit) %in% c("bayes_lm", "bayes_logit", "penalized_lm")) {
    return(list(count = ncol(root)))
  }
  rows <- even_choice(seq_len(nrow(inputs)), most_joint_rows)
  list(count = length(rows) * nrow(root), inducing = take_rows(inputs, rows))
}

# The delta method: turn a `joint_root()` at `count` inputs into a root of the
# estimates, whose `latent_slopes()` are given.
estimate_root <- function(slopes, root, count) {
  input <- rep_len(seq_len(count), nrow(root))
  do.call(rbind, lapply(seq_len(ncol(slopes)), function(k) {
    rowsum(slopes[, k] * root, input)
  }))
}

#' Features under which each group's average has its posterior variance
#'
#' The inducing inputs explain only part of an error. They give the directions,
#' so that all batches of rows agree, and each batch's own joint posterior gives
#' the sizes.
#'
#' @param fit A `bayeskern_fit`.
#' @param basis List from `error_basis()`.
#' @param rows List from `remembered_rows()`.
#' @param base `NULL`, or such a list from whose estimates the change is wanted.
#' @param averages List from `asked_averages()`.
#' @return Double matrix with a row for each of the `values` of `rows`.
#' @noRd
averaged_features <- function(fit, basis, rows, base, averages) {
  group <- match(averages$group, unique(averages$group))
  totals <- pmax(rowsum(averages$weight, group), .Machine$double.xmin)
  shares <- rep(averages$weight / totals[group], ncol(rows$values))
  # Each group has an average for each column of the values.
  target <- c(group + length(totals) * (col(rows$values) - 1))
  seen <- matrix(0, length(target), basis$count)
  sums <- matrix(0, max(target), basis$count)
  within <- alone <- parts <- double(max(target))
  size <- most_joint_values / ((1 + !is.null(base)) * fit$family$outputs)
  for (batch in grouped_batches(group, ceiling(size))) {
    found <- batch_root(fit, basis$inducing, rows, base, batch)
    at <- which(row(rows$values) %in% batch)
    seen[at, ] <- matrix_product(found$root, found$directions)
    root <- rowsum(shares[at] * found$root, target[at])
    # A rotation keeps the covariance of a few averages.
    rotation <- nearest_rotation(matrix_product(
      t(root), rowsum(shares[at] * seen[at, , drop = FALSE], target[at])
    ))
    own <- sort(unique(target[at]))
    sums[own, ] <- sums[own, ] + matrix_product(root, rotation)
    within[own] <- within[own] + rowSums(root^2)
    alone[own] <- alone[own] +
      rowsum(shares[at]^2 * rowSums(found$root^2), target[at])
    parts[own] <- parts[own] + 1
  }
  # Of a group's pairs of rows, a random 1 / parts are within one batch.
  variances <- within + (parts - 1) * pmax(within - alone, 0)
  moves <- with_lengths(sums, sqrt(variances)) - rowsum(shares * seen, target)
  seen + moves[target, , drop = FALSE]
}

# The nearest matrix with orthonormal rows or columns: U V', of the SVD.
nearest_rotation <- function(matrix) {
  axes <- svd(matrix)
  tcrossprod(axes$u, axes$v)
}

# Cut rows into batches of at most `size`, by the number of their `group`. Only
# a group that is too large is split, and that at random.
grouped_batches <- function(group, size) {
  rows <- order(group, private_sample(length(group)))
  counts <- tabulate(group)
  parts <- ceiling(counts / size)
  part <- rep(cumsum(parts), counts) - sequence(counts) %% rep(parts, counts)
  counts <- tabulate(part)
  filled <- Reduce(function(used, count) {
    if (used + count > size) count else used + count
  }, counts, accumulate = TRUE)
  lapply(split(rows, cumsum(filled == counts)[part]), sort)
}

#' The joint posterior of a batch's estimates, or of their changes
#'
#' @inheritParams averaged_features
#' @param inducing Double matrix of encoded inputs.
#' @param batch Increasing integer vector of rows.
#' @return A list of two double matrices: the `root`, and the `directions` among
#'   its columns that the errors stand for.
#' @noRd
batch_root <- function(fit, inducing, rows, base, batch) {
  at_batch <- function(rows, root) {
    own <- rep_len(seq_len(nrow(rows$x)) %in% batch, nrow(rows$slopes))
    estimate_root(take_rows(rows$slopes, own), root, length(batch))
  }
  to <- take_rows(rows$x, batch)
  if (is.null(base)) {
    roots <- joint_roots(fit, list(inducing, to))
    root <- at_batch(rows, roots[[2]])
  } else {
    from <- take_rows(base$x, batch)
    exact <- sqrt(latent_change(fit, to, from, "calibrated")$variance)
    variance <- latent_prediction(fit, to, "calibrated")$variance
    stretch <- least_change_share * sqrt(rowSums(variance) / rowSums(exact^2))
    small <- is.finite(stretch) & stretch > 1
    to[small, ] <- (from + stretch * (to - from))[small, ]
    roots <- joint_roots(fit, list(inducing, to, from))
    change <- roots[[2]] - roots[[3]]
    change[small, ] <- with_lengths(change, c(exact))[small, ]
    root <- at_batch(rows, roots[[3]] + change) - at_batch(base, roots[[3]])
  }
  list(root = root, directions = nearest_rotation(t(roots[[1]])))
}

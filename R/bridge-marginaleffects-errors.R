# The parameters that marginaleffects varies are standard normal *errors*. An
# estimate moves by their sum with its *features*, whose inner products are the
# estimates' covariance. In a kernel model the errors stand for those of the
# function at some *anchors*.

# So many anchors are chosen among so many training rows. New rows are joined to
# them in batches of so many latent values.
most_error_anchors <- 100
most_anchor_candidates <- 500
most_anchored_values <- 900

# A joint posterior loses the tiny step of a slope to rounding. So the slopes'
# correlations come from a step whose error is this share of the function's, or
# that is one standard deviation long.
least_change_share <- 0.2

# A combination of anchors with less than this share of the largest variance is
# mostly rounding.
least_anchor_share <- 1e-6

#' Choose what a fit's errors stand for
#'
#' @param fit A `bayeskern_fit`.
#' @return A list of the `count` of errors. For a kernel model it has the
#'   anchors' encoded inputs `x`, and a `whitener`: the matrix that turns the
#'   latent values there into the errors.
#' @noRd
error_anchors <- function(fit) {
  inputs <- require_rows(fit)$training$x
  root_at <- function(rows) {
    joint_root(fit, take_rows(inputs, rows), "calibrated")
  }
  if (model_name(fit) %in% c("bayes_lm", "bayes_logit", "penalized_lm")) {
    return(list(count = ncol(root_at(1))))
  }
  rows <- even_choice(seq_len(nrow(inputs)), most_anchor_candidates)
  first <- latent_roots(fit, take_rows(inputs, rows), "calibrated")[[1]]
  # Pivoting takes in turn the row that the earlier ones say least about.
  order <- suppressWarnings(chol(matrix_product(first, t(first)), pivot = TRUE))
  rows <- rows[utils::head(attr(order, "pivot"), most_error_anchors)]
  axes <- eigen(tcrossprod(root_at(rows)), symmetric = TRUE)
  # The errors that the anchors do not need are left for other rows.
  idle <- axes$values <= least_anchor_share * axes$values[1]
  whitener <- t(t(axes$vectors) / sqrt(replace(axes$values, idle, Inf)))
  list(count = length(idle), x = take_rows(inputs, rows), whitener = whitener)
}

#' Turn a root of latent values into one of estimates, by the delta method
#'
#' @param slopes List, as in `remembered_rows()`.
#' @param root Double matrix, as from `joint_root()`.
#' @return Double matrix with a row for each estimate.
#' @noRd
estimate_root <- function(slopes, root) {
  Reduce(`+`, lapply(seq_along(slopes), function(k) {
    own <- (k - 1) * nrow(slopes[[k]]) + row(slopes[[k]])
    c(slopes[[k]]) * root[c(own), , drop = FALSE]
  }))
}

#' Features under which each group's average has its posterior variance
#'
#' The anchors see only part of an error. They give the directions, so that all
#' batches agree, and the joint posterior of each batch gives the sizes.
#'
#' @param fit A `bayeskern_fit`.
#' @param anchors List from `error_anchors()`.
#' @param rows List from `remembered_rows()`.
#' @param base `NULL`, or such a list from whose estimates the change is wanted.
#' @param averages List from `asked_averages()`.
#' @return Double matrix with a row for each of the `values` of `rows`.
#' @noRd
averaged_features <- function(fit, anchors, rows, base, averages) {
  group <- match(averages$group, unique(averages$group))
  totals <- pmax(rowsum(averages$weight, group), .Machine$double.xmin)
  shares <- rep(averages$weight / totals[group], ncol(rows$values))
  # Each group has an average for each column of the values.
  target <- c(group + length(totals) * (col(rows$values) - 1))
  seen <- matrix(0, length(target), anchors$count)
  sums <- matrix(0, max(target), anchors$count)
  within <- alone <- parts <- double(max(target))
  versions <- if (is.null(base)) 1 else 2
  size <- ceiling(most_anchored_values / (versions * length(rows$slopes)))
  for (batch in grouped_batches(group, size)) {
    found <- batch_root(fit, anchors, rows, base, batch)
    at <- c(take_rows(array(seq_along(target), dim(rows$values)), batch))
    seen[at, ] <- matrix_product(found$root, found$directions)
    root <- rowsum(shares[at] * found$root, target[at])
    # The nearest rotation (Procrustes) keeps the covariance of a few averages.
    axes <- svd(matrix_product(
      t(root), rowsum(shares[at] * seen[at, , drop = FALSE], target[at])
    ))
    own <- sort(unique(target[at]))
    sums[own, ] <- sums[own, ] + matrix_product(root, axes$u %*% t(axes$v))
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

#' Cut rows into batches, and split at random only the groups that are too large
#'
#' @param group Integer vector that numbers the groups from 1.
#' @param size Integer. The most rows of a batch.
#' @return List of integer vectors.
#' @noRd
grouped_batches <- function(group, size) {
  rows <- order(group, private_sample(length(group)))
  counts <- tabulate(group)
  parts <- ceiling(counts / size)
  part <- rep(cumsum(parts), counts) - sequence(counts) %% rep(parts, counts)
  counts <- tabulate(part)
  filled <- Reduce(function(used, count) {
    if (used + count > size) count else used + count
  }, counts, accumulate = TRUE)
  split(rows, cumsum(filled == counts)[part])
}

#' The joint posterior of a batch's estimates, or of their changes
#'
#' @inheritParams averaged_features
#' @param batch Integer vector of rows.
#' @return A list of two double matrices: the `root`, and the `directions` among
#'   its columns that the errors stand for.
#' @noRd
batch_root <- function(fit, anchors, rows, base, batch) {
  x <- take_rows(rows$x, batch)
  sets <- list(anchors$x, x)
  if (!is.null(base)) {
    sets[[3]] <- take_rows(base$x, batch)
    exact <- latent_change(fit, x, sets[[3]], "calibrated")
    variance <- latent_prediction(fit, x, "calibrated")$variance
    stretch <- pmin(
      least_change_share * sqrt(rowSums(variance) / rowSums(exact^2)),
      1 / sqrt(rowSums((x - sets[[3]])^2))
    )
    small <- is.finite(stretch) & stretch > 1
    sets[[2]][small, ] <- (sets[[3]] + stretch * (x - sets[[3]]))[small, ]
  }
  root <- joint_root(fit, Reduce(stack_inputs, sets), "calibrated")
  set <- rep_len(rep(seq_along(sets), vapply(sets, nrow, 0L)), nrow(root))
  roots <- split.data.frame(root, set)
  at_batch <- function(rows, root) {
    estimate_root(lapply(rows$slopes, take_rows, batch), root)
  }
  root <- roots[[2]]
  if (is.null(base)) {
    root <- at_batch(rows, root)
  } else {
    shrunk <- roots[[3]] + with_lengths(root - roots[[3]], c(exact))
    root[small, ] <- shrunk[small, ]
    root <- at_batch(rows, root) - at_batch(base, roots[[3]])
  }
  list(root = root, directions = crossprod(roots[[1]], anchors$whitener))
}

# Scale each row of a matrix to a length. A row of zeros stays.
with_lengths <- function(values, lengths) {
  values / sqrt(pmax(rowSums(values^2), .Machine$double.xmin)) * lengths
}

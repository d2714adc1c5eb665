#' The calibrated variances of weighted sums of latent values
#'
#' This is the joint posterior as averages and contrasts need it. No model
#' forms the covariance of all the rows for it.
#'
#' @inheritParams latent_prediction
#' @param slopes Double matrix like the latent `mean`: each value's weight.
#' @param group Integer vector. The sum that each row is in. None from 1 to the
#'   last is empty.
#' @return Double vector with an element for each sum.
#' @noRd
sum_variances <- function(fit, x, slopes, group) UseMethod("sum_variances")

# A sum is linear in the weights, with the sum of its rows' columns.
#' @export
sum_variances.bayeskern_fit <- function(fit, x, slopes, group) {
  if (is.null(fit$blocks)) refuse_request(fit, "posterior over functions")
  fit$blocks <- weight_posterior(fit, "calibrated")
  width <- basis_size(fit$design) + NROW(fit$design$centres)
  size <- ceiling(most_batch_values / max(width, 1))
  batch <- cumsum(tabulate(group)) %/% size
  in_batches(x, slopes, group, batch, function(x, slopes, group) {
    sums <- list(0)
    for (rows in runs_of(nrow(x), size)) {
      columns <- design_matrix(fit$design, take_rows(x, rows))
      sums <- Map(function(sum, own) {
        sum + group_sums(own * columns, group[rows], max(group))
      }, sums, split_columns(take_rows(slopes, rows)))
    }
    joined_variances(fit, lapply(seq_along(sums), function(k) {
      feature_roots(fit, sums[[k]])[[k]]
    }))
  })
}

# The sums of a matrix's rows in each of `count` groups, which may be empty.
group_sums <- function(values, group, count) {
  sums <- matrix(0, count, ncol(values))
  sums[unique(group), ] <- rowsum(values, group, reorder = FALSE)
  sums
}

# Call `compute` with the arguments of `sum_variances()`, for the groups of one
# `batch` at a time. That has a number for each group.
in_batches <- function(x, slopes, group, batch, compute) {
  variances <- double(length(batch))
  for (rows in split(seq_along(group), match(batch, batch)[group])) {
    own <- unique(group[rows])
    variances[own] <- compute(
      take_rows(x, rows), take_rows(slopes, rows), match(group[rows], own)
    )
  }
  variances
}

# The variances of sums over the latent functions, from each one's root.
joined_variances <- function(fit, roots) {
  if (isTRUE(fit$coupled)) roots <- list(Reduce(`+`, roots))
  Reduce(`+`, lapply(roots, function(root) rowSums(root^2)))
}

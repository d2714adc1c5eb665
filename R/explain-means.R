# The mean outcome of a group of rows, from the joint posterior.

# Which columns of `outcome_mean()` to show: of two classes, only the second.
shown_columns <- function(count) if (count == 2) 2 else seq_len(count)

# The posterior at some `prediction_rows()`, with all that their means need.
mean_latent <- function(fit, rows) {
  fit$noise_process <- NULL
  variance <- if (has_link(fit$family)) "calibrated" else "none"
  conditioned(fit, latent_at(fit, rows, variance), rows)
}

# For each shown column of `outcome_mean()`, its slopes as a matrix like the
# latent mean. They are averaged over all the latent error, with no moderation.
mean_slopes <- function(family, latent) {
  if (!has_link(family)) {
    return(list(array(1, dim(latent$mean))))
  }
  family$moderation <- 1
  slopes <- split_columns(latent_slopes(family, latent))
  lapply(slopes[shown_columns(length(slopes))], array, dim(latent$mean))
}

# The weighted mean of each group's predictions, in their shown columns.
group_means <- function(family, latent, shares, group) {
  means <- outcome_mean(family, latent)
  unname(rowsum(shares * means[, shown_columns(ncol(means))], group))
}

# How far each latent value moves with one sd of its own row's sum of the values
# times their `slopes`.
joint_moves <- function(latent, slopes) {
  pulls <- if (is.null(latent$covariance)) {
    latent$variance * slopes
  } else {
    colSums(aperm(latent$covariance * c(slopes), c(2, 1, 3)))
  }
  pulls / sqrt(pmax(rowSums(pulls * slopes), .Machine$double.xmin))
}

# The posterior given that a standard normal is `z`, if `moves` are the latent
# values' covariances with it.
given_moves <- function(latent, moves, z) {
  latent$mean <- latent$mean + z * moves
  latent$variance <- pmax(latent$variance - moves^2, 0)
  for (k in seq_len(ncol(moves))[!is.null(latent$covariance)]) {
    latent$covariance[, , k] <- latent$covariance[, , k] - moves * moves[, k]
  }
  latent
}

#' The mean prediction of each group of rows, with its joint error
#'
#' To first order a mean is a sum with a term for each row, and its limits are
#' its expectations given that this sum is at its own. Each term is taken to
#' have the same correlation with the sum. For one row, or without a link, that
#' is exact.
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param rows List from `prediction_rows()`.
#' @param shares Double vector. The rows' weights, which sum to 1 in a group.
#' @inheritParams sum_variances
#' @param level Number. The probability within the limits.
#' @return A list of double matrices with a row for each group, and the
#'   `shown_columns()`: the `estimate`, its `se`, and its limits `lwr` and
#'   `upr`.
#' @noRd
joint_average <- function(fit, rows, shares, group, level) {
  family <- outcome_family(fit)
  own <- mean_latent(fit, rows)
  latent <- outcome_latent(family, own)
  slopes <- lapply(mean_slopes(family, latent), `*`, shares)
  errors <- do.call(cbind, lapply(slopes, function(slope) {
    hidden <- rowSums(rowsum(slope^2 * (latent$between %||% 0), group))
    sqrt(sum_variances(outcome_model(fit), rows$x, slope, group) + hidden)
  }))
  estimate <- group_means(family, own, shares, group)
  limit <- function(z) {
    if (!has_link(family)) {
      return(estimate + z * errors)
    }
    do.call(cbind, Map(function(slope, k) {
      moves <- joint_moves(latent, slope)
      share <- errors[, k] / rowSums(rowsum(slope * moves, group))
      moves <- pmin(replace(share, is.na(share), 0), 1)[group] * moves
      group_means(family, given_moves(latent, moves, z), shares, group)[, k]
    }, slopes, seq_along(slopes)))
  }
  ends <- lapply(stats::qt(c(1 - level, 1 + level) / 2, family$freedom), limit)
  # An RVM's mean also errs by its distance from that of its reference.
  shift <- estimate - group_means(family, latent, shares, group)
  list(
    estimate = estimate, se = unname(sqrt(errors^2 + shift^2)),
    lwr = pmin(estimate, ends[[1]], ends[[2]]),
    upr = pmax(estimate, ends[[1]], ends[[2]])
  )
}

# The mean outcome of a set of rows, and how well it is known. Errors at
# different rows partly cancel, so this needs their joint posterior.

# That posterior is taken at this many rows. Fewer rows cancel less, so the
# limits err on the wide side.
most_joint_rows <- 100

# An outcome's slope is found over this share of the latent function's size.
outcome_slope_step <- 0.01

#' The weighted mean of some rows' predictions, with its limits
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param latent List from `changed_latent()`.
#' @param weights Double vector, with an element for each row.
#' @param level Number. The probability within the limits.
#' @return Double matrix of `estimate`, `lwr` and `upr`, with one row, or one
#'   for each class.
#' @noRd
average_outcome <- function(fit, latent, weights, level) {
  family <- outcome_family(fit)
  means <- outcome_mean(family, latent)
  if (nrow(means) == 0) {
    return(cbind(estimate = rep(NA_real_, ncol(means)), lwr = NA, upr = NA))
  }
  estimate <- column_averages(means, weights)
  if (!has_error_bars(fit)) {
    return(cbind(estimate, lwr = NA, upr = NA))
  }
  few <- seq_len(min(nrow(means), most_joint_rows))
  limits <- limits_of_average(fit, latent, few, weights[few], level)
  # Those limits are moved to all the rows, on the scale of the link.
  link <- link_functions(if (is.null(family$classes)) family else logit_link)
  linked <- function(mean) link$link(link$inverse(link$link(mean)))
  own <- column_averages(take_rows(means, few), weights[few])
  limits <- link$inverse(linked(limits) + linked(estimate) - linked(own))
  cbind(
    estimate,
    lwr = pmin(limits[, 1], limits[, 2], estimate),
    upr = pmax(limits[, 1], limits[, 2], estimate)
  )
}

logit_link <- list(link = "logit")

#' The weighted mean of each column
#'
#' @param values Double matrix.
#' @param weights Double vector.
#' @return Double vector.
#' @noRd
column_averages <- function(values, weights) {
  unname(colSums(weights * values)) / sum(weights)
}

#' The limits of the mean prediction at a few rows
#'
#' @inheritParams average_outcome
#' @param few Integer vector. Which of the rows.
#' @return Double matrix of two columns, in either order.
#' @noRd
limits_of_average <- function(fit, latent, few, weights, level) {
  family <- outcome_family(fit)
  x <- take_rows(latent$x, few)
  root <- unless_refused(joint_root(outcome_model(fit), x, "calibrated"), NULL)
  if (is.null(root)) {
    own <- mean_interval(family, latent_prediction(fit, x, "calibrated"), level)
    limits <- lapply(own[c("lwr", "upr")], column_averages, weights)
    return(do.call(cbind, limits))
  }
  joint <- list(mean = take_rows(outcome_latent(family, latent)$mean, few))
  joint$variance <- array(rowSums(root^2), dim(joint$mean))
  joint$covariance <- latent$covariance[few, , , drop = FALSE]
  margin <- stats::qt((1 + level) / 2, family$freedom)
  slopes <- average_slopes(family, joint, weights)
  t(vapply(seq_len(ncol(slopes)), function(k) {
    ends <- shifted_along(joint, root, slopes[, k], margin)
    vapply(ends, function(end) {
      column_averages(outcome_mean(family, end), weights)[k]
    }, 0)
  }, double(2)))
}

#' The slopes of the mean prediction by every latent value
#'
#' @inheritParams outcome_mean
#' @inheritParams column_averages
#' @return Double matrix with a row for each of the latent values, as in
#'   `joint_root()`, and a column for each of `outcome_mean()`. Only their
#'   ratios mean anything.
#' @noRd
average_slopes <- function(family, latent, weights) {
  if (identical(family$link, "identity")) {
    return(cbind(weights))
  }
  here <- outcome_mean(family, latent)
  do.call(rbind, lapply(seq_len(ncol(latent$mean)), function(k) {
    latent$mean[, k] <- latent$mean[, k] + outcome_slope_step * family$unit
    weights * (outcome_mean(family, latent) - here)
  }))
}

#' The posterior, given that one combination of the values is at its limits
#'
#' For a single row, or without a link, the mean prediction is then exactly at
#' its own limits.
#'
#' @param latent List from `latent_prediction()`.
#' @param root Double matrix from `joint_root()`.
#' @param slopes Double vector. The combination.
#' @param margin Number. The limits' distance, in standard deviations.
#' @return A list of two lists like `latent`.
#' @noRd
shifted_along <- function(latent, root, slopes, margin) {
  slopes <- slopes / max(abs(slopes), .Machine$double.xmin)
  direction <- crossprod(root, slopes)
  size <- sqrt(max(sum(direction^2), .Machine$double.xmin))
  move <- array(root %*% direction / size, dim(latent$mean))
  latent$variance <- pmax(latent$variance - move^2, 0)
  for (k in seq_len(ncol(move))[!is.null(latent$covariance)]) {
    latent$covariance[, , k] <- latent$covariance[, , k] - move * move[, k]
  }
  lapply(c(-1, 1), function(side) {
    replace(latent, "mean", list(latent$mean + side * margin * move))
  })
}

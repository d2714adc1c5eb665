#' The posterior at some rows, of which some may be of an unknown group
#'
#' Such a group is taken as one more draw from the K known ones. So its mean is
#' their average, and its variance is the largest of theirs plus 1 + 1 / K times
#' the variance between them. With one known group, nothing says how groups
#' differ, and the outcome's own variance takes that place.
#'
#' @param fit A `bayeskern_fit`.
#' @param rows List from `prediction_rows()`.
#' @param variance String, as for `latent_prediction()`.
#' @return List from `latent_prediction()`. Any `unknown` rows are listed, with
#'   the variance `between` groups, and the list for the `known` stand-ins.
#' @noRd
latent_at <- function(fit, rows, variance) UseMethod("latent_at")

#' @export
latent_at.bayeskern_fit <- function(fit, rows, variance) {
  latent <- latent_prediction(fit, rows$x, variance)
  if (is.null(rows$stand_ins)) {
    return(latent)
  }
  known <- latent_prediction(fit, rows$stand_ins$x, variance)
  row <- rows$stand_ins$row
  at <- unique(row)
  counts <- tabulate(row)[at]
  latent$mean[at, ] <- rowsum(known$mean, row) / counts
  squares <- rowsum((known$mean - latent$mean[row, ])^2, row)
  between <- (1 + 1 / counts) * squares / (counts - 1)
  size <- if (fit$family$spread > 0) fit$family$spread else fit$family$unit
  between[counts == 1, ] <- size^2
  for (k in seq_len(ncol(between))[length(latent$variance) > 0]) {
    widest <- tapply(known$variance[, k], row, max)
    latent$variance[at, k] <- pmax(latent$variance[at, k], widest) +
      between[, k]
    if (!is.null(latent$covariance)) {
      latent$covariance[at, k, k] <- latent$variance[at, k]
    }
  }
  c(latent, list(unknown = at, between = between, known = known))
}

#' The posterior at some rows, of which some may be of an unknown group
#'
#' Such a group is taken as one more draw from the K known ones. So its mean is
#' their average, and its variance is the largest of theirs plus 1 + 1 / K times
#' the variance between them. With one known group, nothing says how groups
#' differ, and the outcome's own variance takes that place. A row with a gap
#' that training never had keeps its mean, but its variance grows in that way.
#'
#' @param fit A `bayeskern_fit`.
#' @param rows List from `prediction_rows()`.
#' @param variance String, as for `latent_prediction()`.
#' @return List from `latent_prediction()`. Any `unknown` rows are listed, with
#'   a matrix of the variance `between` stand-ins, and the list for those
#'   `known` ones.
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
  grouped <- at %in% rows$stand_ins$grouped
  latent$mean[at[grouped], ] <- (rowsum(known$mean, row) / counts)[grouped, ]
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
  latent$between <- 0 * latent$mean
  latent$between[at, ] <- between
  c(latent, list(unknown = at, known = known))
}

# Refuse a level that no training row had, since it has no `what` of its own.
refuse_unknown_groups <- function(rows, what) {
  if (!is.null(rows$stand_ins)) {
    abort(
      "level", "Some rows have a level, or a gap, that no training row had.",
      "They have no {what} of their own. Leave out those rows."
    )
  }
}

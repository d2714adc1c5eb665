# An RVM's prediction f comes with the posterior N(m, V) of its `reference`
# process, as the `variance` V and the `shift` m - f. On the latent scale its
# error is one normal about f. But that normal has a tail which the posterior
# lacks, and a link magnifies it. This file allows for that.

# Under a link, a variance v raises a small mean by exp(v / 2). So a shift d
# beyond this counts as only 2 |d|, which takes that mean to the process's.
most_linked_shift <- 2

# Does the outcome's mean differ from the latent value?
has_link <- function(family) !identical(family$link, "identity")

# Shorten a shift to what it counts in a squared error.
counted_shift <- function(family, shift) {
  most <- if (has_link(family)) most_linked_shift else Inf
  sign(shift) * sqrt(abs(shift) * pmin(abs(shift), most))
}

# The posterior from which the limits and the density of an outcome follow.
# Under a link, the reference's posterior serves as it is.
outcome_latent <- function(family, latent) {
  if (!takes_reference_limits(family, latent)) {
    return(latent)
  }
  shift <- latent$reference$shift
  latent$mean <- latent$mean + shift
  latent$variance <- pmax(latent$variance - counted_shift(family, shift)^2, 0)
  replace(latent, "reference", NULL)
}

# Is this a prediction under a link, with a reference?
takes_reference_limits <- function(family, latent) {
  !is.null(latent$reference) && has_link(family)
}

#' How far an outcome's mean is averaged over the one normal
#'
#' The mean lies on the way from that at the known latent value to the one that
#' is averaged in full, and as near to the reference's own as it can.
#'
#' @inheritParams outcome_mean
#' @return A list: the double matrix of the `mean`, and a double vector with the
#'   `share` of that way for each input.
#' @noRd
partly_averaged <- function(family, latent) {
  theirs <- outcome_mean(family, list(
    mean = latent$mean + latent$reference$shift,
    variance = latent$reference$variance
  ))
  plain <- outcome_mean(family, latent["mean"])
  way <- outcome_mean(family, replace(latent, "reference", NULL)) - plain
  direction <- way / rowSums(abs(way))
  share <- rowSums((theirs - plain) * direction) / rowSums(way * direction)
  share <- pmin(pmax(share, 0, na.rm = TRUE), 1)
  list(mean = plain + way * share, share = share)
}

# More than two classes, with probabilities in proportion to the exponentials of
# a latent value for each.

# The variance at each input of the sum of the latent functions times `slopes`.
combined_variance <- function(latent, slopes) {
  if (is.null(latent$covariance)) {
    return(rowSums(slopes^2 * latent$variance))
  }
  products <- aperm(latent$covariance * c(slopes), c(1, 3, 2)) * c(slopes)
  abs(rowSums(products))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# Where the functions are correlated, each difference of two is divided by
# sqrt(1 + pi v / 8), with v its variance (MacKay, 1992).
#' @export
outcome_mean.bayeskern_softmax <- function(family, latent) {
  if (is.null(latent$covariance)) {
    return(NextMethod())
  }
  shares <- latent$mean
  for (k in seq_len(ncol(shares))) {
    spread <- latent$variance + latent$variance[, k] -
      2 * latent$covariance[, , k]
    spread <- family$moderation * abs(spread)
    leads <- (latent$mean - latent$mean[, k]) / sqrt(1 + pi * spread / 8)
    shares[, k] <- 1 / rowSums(exp(leads))
  }
  shares / rowSums(shares)
}

# The log odds of class k are f_k - log(sum over j != k of exp(f_j)), which is
# linearised for its variance. The limits include the averaged probability.
#' @export
mean_interval.bayeskern_softmax <- function(family, latent, level) {
  contrasts <- latent
  for (k in seq_len(ncol(latent$mean))) {
    rest <- latent$mean[, -k, drop = FALSE]
    largest <- rest[cbind(seq_len(nrow(rest)), max.col(rest, "first"))]
    odds <- exp(rest - largest)
    total <- rowSums(odds)
    contrasts$mean[, k] <- latent$mean[, k] - largest - log(total)
    slopes <- array(1, dim(latent$mean))
    slopes[, -k] <- -odds / total
    contrasts$variance[, k] <- combined_variance(latent, slopes)
  }
  limits <- lapply(latent_interval(family, contrasts, level), stats::plogis)
  fit <- outcome_mean(family, latent)
  list(fit = fit, lwr = pmin(fit, limits$lwr), upr = pmax(fit, limits$upr))
}

# nolint end

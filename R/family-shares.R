# Classes whose probabilities are local proportions of the training rows. There
# is no link: the model's latent `mean` is the probabilities, and if it has a
# posterior for them, it supplies their `limits`.

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
outcome_mean.bayeskern_shares <- function(family, latent) latent$mean

#' @export
mean_interval.bayeskern_shares <- function(family, latent, level) {
  c(list(fit = latent$mean), latent$limits(level))
}

# nolint end

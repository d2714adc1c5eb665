# Two classes. The second has the logistic function, or the normal distribution
# function, of one latent value as its probability.

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# Only a fit whose family was named `binomial()` has the type "response".
#' @export
predict_outcome.bayeskern_binary <- function(family, latent, request) {
  if (request$type != "response") {
    return(NextMethod())
  }
  if (request$interval == "none") {
    return(outcome_mean(family, latent)[, 2])
  }
  limits <- mean_interval(family, latent, request$level)
  do.call(cbind, lapply(limits, function(values) values[, 2]))
}

# nolint end

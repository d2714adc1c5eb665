# What families of numbers share if their noise is not Gaussian. Each gives its
# `outcome_law()` and its `working_outcome()`. What it predicts follows from
# those by the quadrature in family-mixture.R.

#' Make a family of numbers whose posterior must be approximated
#'
#' @inheritParams numeric_family
#' @return A `bayeskern_family`.
#' @noRd
linked_family <- function(name, ..., kinds = NULL) {
  numeric_family(name, graded = TRUE, ..., kinds = c(kinds, "linked"))
}

#' The distribution of outcomes whose mean is known
#'
#' @param family A `bayeskern_family`.
#' @param mean Double vector.
#' @param trials Double vector, or `NULL` for a family without any.
#' @return A list of the double vector `sd`, and of functions: the `log_density`
#'   and the `cdf` at outcomes, the `quantile` at a probability, and one to
#'   `draw` an outcome for each mean. All count successes, not their proportion.
#' @noRd
outcome_law <- function(family, mean, trials) UseMethod("outcome_law")

#' What each outcome alone says of its latent value
#'
#' @param family A `bayeskern_family` that is `graded`.
#' @param response List of `y` and any `trials`, as in `new_response()`.
#' @return A list of double vectors: a rough `value`, and its `variance`.
#' @noRd
working_outcome <- function(family, response) UseMethod("working_outcome")

#' The constant latent value that suits some rows, beside their offsets
#'
#' @param family A `bayeskern_family`.
#' @param response List from `new_response()`.
#' @return A number.
#' @noRd
constant_latent <- function(family, response) UseMethod("constant_latent")

#' The mean offset of some rows
#'
#' @param response List from `new_response()`.
#' @return A number.
#' @noRd
mean_offset <- function(response) {
  sum(response$weights * (response$offset %||% 0)) / sum(response$weights)
}

#' The logarithm of a weighted sum of exponentials, which does not overflow
#'
#' @param logs,weights Double vectors.
#' @return A number.
#' @noRd
log_total <- function(logs, weights) {
  largest <- max(logs)
  largest + log(sum(weights * exp(logs - largest)))
}

# The log of all the trials of a response, or else of all its exposure.
log_exposure <- function(response) {
  if (is.null(response$trials)) {
    log_total(response$offset %||% 0, response$weights)
  } else {
    log(sum(response$weights * response$trials))
  }
}

#' Keep the limits of a mean from excluding what no rows could
#'
#' A smooth function may sink without end beneath a run of zeros. But even if a
#' whole exposure E had no event, the rate could be -log(tail) / E. So no upper
#' limit is below that, and with trials no lower one is above 1 less that.
#'
#' @inheritParams outcome_mean
#' @param limits List with double vectors or matrices `lwr` and `upr`.
#' @param exposure Double vector. That of each mean, for counts.
#' @return `limits`.
#' @noRd
with_rule_of_three <- function(family, limits, level, exposure) {
  if (is.null(family$log_exposure)) {
    return(limits)
  }
  rate <- -log((1 - level) / 2) / exp(family$log_exposure)
  if (family$link == "log") {
    limits$upr <- pmax(limits$upr, rate * exposure)
  } else {
    limits$upr <- pmax(limits$upr, -expm1(-rate))
    limits$lwr <- pmin(limits$lwr, exp(-rate))
  }
  limits
}

#' The sd with which a typical row measures its latent value
#'
#' A label tells about as much as a number whose noise is the latent unit.
#'
#' @inheritParams constant_latent
#' @return A number.
#' @noRd
latent_noise <- function(family, response) {
  if (family$conjugate) {
    return(noise_level(family) / family$noise_unit)
  }
  if (is_nominal(family)) {
    return(family$unit)
  }
  counted <- response_rows(response, response$weights > 0)
  precisions <- 1 / working_outcome(family, counted)$variance
  sqrt(sum(counted$weights) / sum(counted$weights * precisions))
}

#' Give a response the total `offset` and the first `guess` that C++ reads
#'
#' @inheritParams constant_latent
#' @return A list like `response`, with the `family`.
#' @noRd
with_guess <- function(family, response) {
  value <- working_outcome(family, response)$value
  response$offset <- family$origin + (response$offset %||% (0 * value))
  response$guess <- value - response$offset
  replace(response, "family", list(family))
}

#' The highest log likelihood of a constant, and of a family's free parameters
#'
#' @param response List from `encode_response()`.
#' @return A number.
#' @noRd
best_constant_likelihood <- function(response) {
  family <- response$family
  free <- which(family$learned)
  loss <- function(point) {
    response$family$parameters[free] <- exp(point[-1])
    latent <- matrix(family$unit * point[1], length(response$y))
    -call_core(cpp_likelihood, response, latent)$value
  }
  limits <- own_limits(family)
  -stats::nlminb(
    c(0, log(family$parameters[free])), loss,
    lower = c(-Inf, limits$lower), upper = c(Inf, limits$upper),
    control = list(rel.tol = 1e-6)
  )$objective
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# With sparse counts the working values are nearly constant, although the rate
# may vary a lot. So a variation below what one row can show is not trusted.
#' @export
start_family.bayeskern_linked <- function(family, training) {
  response <- response_rows(training$response, training$response$weights > 0)
  constant <- constant_latent(family, response)
  working <- working_outcome(family, response)
  values <- working$value - (response$offset %||% 0)
  family$origin <- if (training$blueprint$intercept) constant else 0
  family$variation <- max(
    weighted_moments(values, response$weights)[2],
    min(latent_noise(family, response), 1)
  )
  family$unit <- sqrt(family$variation^2 + (constant - family$origin)^2)
  if (family$discrete && !is_textbook(training$blueprint)) {
    family$log_exposure <- log_exposure(response)
  }
  family
}

#' @export
extend_family.bayeskern_linked <- function(family, response) {
  if (!is.null(family$log_exposure)) {
    family$log_exposure <- log_exposure(response)
  }
  family
}

#' @export
mean_interval.bayeskern_linked <- function(family, latent, level) {
  with_rule_of_three(family, NextMethod(), level, exp(latent$offset %||% 0))
}

#' @export
encode_response.bayeskern_linked <- function(family, response) {
  with_guess(family, response)
}

#' @export
constant_evidence.bayeskern_linked <- function(family, response) {
  best_constant_likelihood(response)
}

#' @export
log_density.bayeskern_linked <- function(family, latent, y) {
  latent <- outcome_latent(family, latent)
  mixed_log_density(family, latent, as_tally(family, latent, y))
}

#' @export
outcome_quantile.bayeskern_linked <- function(family, latent, probability) {
  latent <- outcome_latent(family, latent)
  # Adding 0 clears the sign from a zero that R's quantiles return.
  tallies <- mixed_quantile(family, latent, probability) + 0
  tallies / tally_scale(latent)
}

#' @export
outcome_cdf.bayeskern_linked <- function(family, latent, y) {
  latent <- outcome_latent(family, latent)
  y <- as_tally(family, latent, y)
  above <- mixed_cdf(family, latent, y)
  if (!family$discrete) {
    return(above)
  }
  stats::pnorm(randomised_scores(mixed_cdf(family, latent, y - 1), above))
}

#' @export
draw_outcomes.bayeskern_linked <- function(family, latent) {
  mean <- inverse_link(family, latent$mean[, 1])
  as.double(outcome_law(family, mean, latent$trials)$draw())
}

#' @export
outcome_sd.bayeskern_linked <- function(family, latent) {
  mean <- outcome_mean(family, latent)[, 1]
  outcome_law(family, mean, latent$trials)$sd / (latent$trials %||% 1)
}

#' @export
normal_scores.bayeskern_linked <- function(family, latent, y) {
  law <- outcome_law(family, outcome_mean(family, latent)[, 1], latent$trials)
  y <- as_tally(family, latent, y)
  if (family$discrete) {
    randomised_scores(law$cdf(y - 1), law$cdf(y))
  } else {
    normal_quantiles(law$cdf(y))
  }
}

# nolint end

#' Outcomes as a law takes them: a proportion becomes a number of successes
#'
#' @inheritParams outcome_mean
#' @return Double vector.
#' @noRd
as_tally <- function(family, latent, y) {
  if (!family$discrete) {
    return(y)
  }
  y <- y * tally_scale(latent)
  ifelse(is_count(y) %in% TRUE, round(y), y)
}

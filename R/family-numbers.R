# How a family of numbers is fitted. As in a generalised linear model, all of it
# follows from the link and from `outcome_distribution()`. So a new family needs
# that method, a constructor, and `read_outcome()` if some numbers are invalid.
# family-gamma.R is an example.

# A family of numbers. Its `name` is its class, and its likelihood's in C++.
numeric_family <- function(name, ..., kinds = NULL) {
  new_family(
    c(name, kinds, "numbers"),
    name = name, types = c("response", "latent", "density"), ...
  )
}

#' The distribution of outcomes whose mean is known
#'
#' @param family A `bayeskern_family`.
#' @param mean Double vector.
#' @param trials Double vector, or `NULL` for a family without any.
#' @return A list of the double vector `sd`, and of functions: the `log_density`
#'   and the `cdf` at outcomes, one to `draw` an outcome for each mean, and for
#'   counts the `quantile` at a probability. All count successes, not their
#'   proportion.
#' @noRd
outcome_distribution <- function(family, mean, trials) {
  UseMethod("outcome_distribution")
}

# The working response of IRLS: a list of each outcome's `value` on the latent
# scale, and of its `variance`.
working_response <- function(family, response) UseMethod("working_response")

# The link of the outcome, with its variance by the delta method. As in the
# empirical logit, half an event of each kind keeps the link of a count finite.
#' @export
working_response.bayeskern_numbers <- function(family, response) {
  link <- link_functions(family)
  trials <- (response$trials %||% 0) + 1
  mean <- (response$y * (response$trials %||% 1) + family$discrete / 2) / trials
  value <- link$link(mean)
  sd <- outcome_distribution(family, mean, trials)$sd / trials
  list(value = value, variance = (sd / link$slope(value))^2)
}

# The intercept of the null model, from all the rows pooled into one.
null_intercept <- function(family, response) {
  trials <- response$weights * (response$trials %||% 1)
  total <- sum(trials * response$y)
  if (family$link == "log") {
    working_response(family, list(y = total))$value - log_exposure(response)
  } else {
    pooled <- list(y = total / sum(trials), trials = sum(trials))
    working_response(family, pooled)$value - mean_offset(response)
  }
}

# The weighted mean of the offsets.
mean_offset <- function(response) {
  sum(response$weights * (response$offset %||% 0)) / sum(response$weights)
}

# The log of all the trials of a response, or else of all its exposure.
log_exposure <- function(response) {
  logs <- response$offset %||% 0
  if (!is.null(response$trials)) logs <- log(response$trials)
  max(logs) + log(sum(response$weights * exp(logs - max(logs))))
}

# The sd with which a typical row measures its latent value. A class label tells
# about as much as a number whose noise is the family's `unit`.
latent_noise <- function(family, response) {
  if (family$conjugate) {
    return(noise_level(family) / family$noise_unit)
  }
  if (is_nominal(family)) {
    return(family$unit)
  }
  counted <- response_rows(response, response$weights > 0)
  precisions <- 1 / working_response(family, counted)$variance
  sqrt(sum(counted$weights) / sum(counted$weights * precisions))
}

# Give a response what C++ reads: its total `offset`, and a `guess` of each
# latent value from which to start.
with_guess <- function(family, response) {
  value <- working_response(family, response)$value
  response$offset <- family$origin + (response$offset %||% (0 * value))
  response$guess <- value - response$offset
  replace(response, "family", list(family))
}

# Refuse the first outcome that is not `valid`. The dots say what is.
check_outcomes <- function(valid, y, name, rows, ...) {
  place <- match(FALSE, valid)
  if (!is.na(place)) {
    abort(
      "value",
      "{.var {name}} is {format(y[place], digits = 15)} in row {rows[place]}.",
      ...
    )
  }
  y
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_numbers <- function(family, y, name, rows) {
  if (is.factor(y) || is.matrix(y)) {
    abort(
      "type", "The {family$choice$family} {.arg family} needs one column of",
      "numbers, which {.var {name}} is not.",
      if (is.factor(y)) "For classes, leave out {.arg family}.",
      if (is.matrix(y)) "Fit its columns one at a time."
    )
  }
  list(y = y)
}

# Sparse counts have a nearly constant working response, although their rate may
# vary a lot. So the variation is at least what one row could show. A `size` or
# a `shape` is a precision on the latent scale, and starts where it explains all
# that variation.
#' @export
start_family.bayeskern_numbers <- function(family, training) {
  response <- response_rows(training$response, training$response$weights > 0)
  values <- working_response(family, response)$value - (response$offset %||% 0)
  spread <- weighted_moments(values, response$weights)[2]
  noise <- latent_noise(with_first_values(family, Inf), response)
  family$variation <- max(spread, min(noise, 1))
  family <- with_first_values(family, family$variation^-2)
  intercept <- null_intercept(family, response)
  family$origin <- if (training$blueprint$intercept) intercept else 0
  family$unit <- sqrt(family$variation^2 + (intercept - family$origin)^2)
  if (family$discrete && !is_textbook(training$blueprint)) {
    family$log_exposure <- log_exposure(response)
  }
  family
}

#' @export
extend_family.bayeskern_numbers <- function(family, response) {
  if (!is.null(family$log_exposure)) {
    family$log_exposure <- log_exposure(response)
  }
  family
}

#' @export
encode_response.bayeskern_numbers <- function(family, response) {
  with_guess(family, response)
}

# nolint end

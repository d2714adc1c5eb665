# A family's own parameters: their bounds, their starts and their search.

learned_parameter <- list(value = NA_real_, learned = TRUE)

#' Did the user give a hyperparameter a value or a bound?
#'
#' @param parameter List from `as_hyperparameter()`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_given <- function(parameter) {
  !all(is.na(c(parameter$value, parameter$lower, parameter$upper)))
}

#' Give a family its own parameters
#'
#' @param family A `bayeskern_family`.
#' @param given Named list of lists from `as_hyperparameter()`.
#' @param lower,upper Double vectors. Bounds on those that are learned, unless
#'   the user gave others.
#' @return `family`.
#' @noRd
with_own_parameters <- function(family, given, lower = 0, upper = Inf) {
  part <- function(name, otherwise) {
    unlist(Map(function(own, other) own[[name]] %||% other, given, otherwise))
  }
  family$parameters <- part("value", NA)
  family$learned <- part("learned", NA)
  family$open <- unname(is.na(family$parameters))
  lower <- ifelse(family$learned, lower, 0)
  upper <- ifelse(family$learned, upper, Inf)
  family$lower <- unname(part("lower", pmin(lower, part("upper", Inf))))
  family$upper <- unname(pmax(part("upper", upper), family$lower))
  family$least <- double(length(given))
  family
}

#' Start the parameters to which the user gave no value
#'
#' @param family A `bayeskern_family`.
#' @param values Double vector with an element for each parameter.
#' @return `family`.
#' @noRd
with_first_values <- function(family, values) {
  unset <- is.na(family$parameters)
  family$parameters[unset] <- within_limits(values, family)[unset]
  family
}

# A family's parameter is searched within this many factors of e of its start.
parameter_reach <- 14

#' The range within which a family's free log parameters are searched
#'
#' @param family A `bayeskern_family`, whose parameters have values.
#' @return A list of double vectors `lower` and `upper`.
#' @noRd
own_limits <- function(family) {
  reach <- exp(parameter_reach)
  lower <- pmax(family$parameters / reach, family$least)
  limits <- list(lower = lower, upper = pmax(family$parameters * reach, lower))
  lapply(limits, function(limit) {
    log(unname(within_limits(limit, family)[family$learned]))
  })
}

#' The standard deviation of a family's noise
#'
#' @param family A `bayeskern_family`, or a list with its `parameters`.
#' @return A number for each outcome, or `NULL` without such a parameter.
#' @noRd
noise_level <- function(family) {
  as.list(family$parameters)[["noise_sd"]] %||%
    unlist(lapply(family[["parts"]], noise_level))
}

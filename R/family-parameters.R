# A family's own parameters, such as the noise: their bounds and their starts.

# A parameter that is learned and has no start, as from `as_hyperparameter()`.
learned_parameter <- list(value = NA_real_, learned = TRUE)

# Did the user give a hyperparameter a value or a bound?
is_given <- function(parameter) {
  !all(is.na(c(parameter$value, parameter$lower, parameter$upper)))
}

# Give a family its parameters, each a named result of `as_hyperparameter()`.
# Those that are learned have these bounds, unless the user gave others.
with_own_parameters <- function(family, ..., lower = 0, upper = Inf) {
  given <- list(...)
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

# Start the parameters to which the user gave no value.
with_first_values <- function(family, values) {
  unset <- is.na(family$parameters)
  family$parameters[unset] <- within_limits(values, family)[unset]
  family
}

# A family's parameter is searched within this many factors of e of its start.
parameter_reach <- 14

# The `lower` and `upper` limits of the search for the learned log parameters.
own_limits <- function(family) {
  reach <- exp(parameter_reach)
  lower <- pmax(family$parameters / reach, family$least)
  limits <- list(lower = lower, upper = pmax(family$parameters * reach, lower))
  lapply(limits, function(limit) {
    log(unname(within_limits(limit, family)[family$learned]))
  })
}

# The standard deviation of each outcome's noise, or `NULL` if there is none.
noise_level <- function(family) {
  as.list(family$parameters)[["noise_sd"]] %||%
    unlist(lapply(family[["parts"]], noise_level))
}

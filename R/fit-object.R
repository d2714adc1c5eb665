#' Make a fit
#'
#' A model that is linear in a `design` gives the `blocks` of its weights, and
#' inherits every method. Any other adds one for `latent_prediction()`.
#'
#' @param model String. The model's function.
#' @param training List from `training_data()`.
#' @param family A `bayeskern_family`, with the fitted values of its parameters.
#' @param ... The model's parts. Shared methods read `log_likelihood`,
#'   `log_evidence`, `converged`, `trace`, `copies`, `effective_parameters`,
#'   `hyperparameters` and `learned`; and `no_error_bars`, a string that says
#'   what to do instead, if there are none. A `calibration` is a list of what
#'   the model's calibrated error bars need, with any `noise_sd`, `parameters`,
#'   `freedom` or `moderation` that they take in place of the family's.
#' @return A list of class `c("bayeskern_<model>", "bayeskern_fit")`.
#' @noRd
new_fit <- function(model, training, family, ...) {
  structure(
    list(
      format_version = format_version,
      call = training$call,
      training = training[names(training) != "call"],
      family = family, ...
    ),
    class = c(paste0("bayeskern_", model), "bayeskern_fit")
  )
}

# Does a fit know how uncertain it is?
has_error_bars <- function(fit) is.null(fit$no_error_bars)

# Refuse a fit that does not.
require_error_bars <- function(fit) {
  has_error_bars(fit) || abort(
    "unsupported", "This fit has no standard errors, intervals or draws.",
    fit$no_error_bars
  )
}

# The family of new outcomes, under one kind of error bars.
outcome_family <- function(fit, variance = "calibrated") {
  UseMethod("outcome_family")
}

#' @export
outcome_family.bayeskern_fit <- function(fit, variance = "calibrated") {
  family <- fit$family
  if (variance == "calibrated") {
    family$parameters[] <- fit$calibration$noise_sd %||%
      fit$calibration$parameters %||% family$parameters
    shared <- intersect(c("freedom", "moderation"), names(fit$calibration))
    family[shared] <- fit$calibration[shared]
  } else {
    family$log_exposure <- NULL
  }
  family
}

# The fit whose joint posterior describes new outcomes. That is the fit itself,
# but for an RVM under a link it is the reference process.
outcome_model <- function(fit) UseMethod("outcome_model")

#' @export
outcome_model.bayeskern_fit <- function(fit) fit

variance_kinds <- c("calibrated", "augmented", "textbook")

# Refuse a request for something that a model does not have.
refuse_request <- function(fit, what) {
  check_fit(fit)
  abort("unsupported", "A fit from {.fn {model_name(fit)}} has no {what}.")
}

# The name of the function that made a fit.
model_name <- function(fit) {
  sub("^bayeskern_", "", class(fit)[match("bayeskern_fit", class(fit)) - 1])
}

# A list of the fits to each outcome. If there are several, it has their names.
outcome_fits <- function(fit) UseMethod("outcome_fits")

#' @export
outcome_fits.bayeskern_fit <- function(fit) list(fit)

# The log likelihood at the posterior mean, or `NULL` if the model has none.
fitted_likelihood <- function(fit) UseMethod("fitted_likelihood")

#' @export
fitted_likelihood.bayeskern_fit <- function(fit) fit$log_likelihood

#' The posterior of a model's latent functions at some inputs
#'
#' @param fit A `bayeskern_fit`.
#' @param x Double matrix of encoded inputs, with no missing values.
#' @param variance String: `"none"`, or one of `variance_kinds`.
#' @return A list of double matrices `mean` and `variance`, with a row for each
#'   input and a column for each latent function. In regression the mean is in
#'   the outcome's units, without any offset. Coupled functions add their
#'   `covariance`, an array by input and two functions. A local model adds the
#'   variance of the `noise` at each input, and functions for
#'   `predict_distribution()` and for the `own_density` of one value at each. An
#'   RVM adds its `reference`: see family-reference.R. For classes see
#'   family-shares.R.
#' @noRd
latent_prediction <- function(fit, x, variance) UseMethod("latent_prediction")

#' Roots of the joint covariance of the latent functions at some inputs
#'
#' @inheritParams latent_prediction
#' @return A list with a double matrix `root` for each latent function, whose
#'   covariance is `tcrossprod(root)`.
#' @noRd
latent_roots <- function(fit, x, variance) UseMethod("latent_roots")

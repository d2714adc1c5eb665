# The layout of a fit. A change to it needs a migration in `check_fit()`.
format_version <- 1L

#' Make a fit
#'
#' A model adds its own parts, and methods for `latent_prediction()`,
#' `latent_roots()` and the accessors. The rest is inherited.
#'
#' @param model String. The model's function.
#' @param training List from `training_data()`.
#' @param ... The model's parts. Shared methods read `link`, `noise_sd`,
#'   `log_likelihood`, `log_evidence`, `converged` and `trace`.
#' @return A list of class `c("bayeskern_<model>", "bayeskern_fit")`.
#' @noRd
new_fit <- function(model, training, ...) {
  structure(
    list(
      format_version = format_version,
      call = training$call,
      training = training[names(training) != "call"],
      ...
    ),
    class = c(paste0("bayeskern_", model), "bayeskern_fit")
  )
}

#' Refuse a fit that this release cannot read
#'
#' @param fit A `bayeskern_fit`.
#' @return `fit`, invisibly.
#' @noRd
check_fit <- function(fit) {
  if (!identical(fit$format_version, format_version)) {
    abort(
      "format",
      "This fit has {.field format_version} {describe(fit$format_version)}.",
      "This release of bayeskern reads version {format_version}. Update it."
    )
  }
  invisible(fit)
}

#' Does a fit predict numbers?
#'
#' @param fit A `bayeskern_fit`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_regression <- function(fit) {
  fit$training$task == "regression"
}

#' Refuse a request that only makes sense in regression
#'
#' @param fit A `bayeskern_fit`.
#' @param request String. What was asked for, as code.
#' @param alternative String in cli's markup. What a classifier offers.
#' @return `NULL`, invisibly.
#' @noRd
require_regression <- function(fit, request, alternative) {
  if (!is_regression(fit)) {
    abort(
      "unsupported",
      "{.code {request}} is for regression, but this fit is a classifier.",
      alternative
    )
  }
  invisible()
}

#' The posterior of a model's latent functions at some inputs
#'
#' @param fit A `bayeskern_fit`.
#' @param x Double matrix of encoded inputs, with no missing values.
#' @param variance String: `"none"`, `"textbook"` or `"augmented"`.
#' @return A list of double matrices `mean` and `variance`, with a row for each
#'   input and a column for each latent function. In regression the mean is in
#'   the outcome's units.
#' @noRd
latent_prediction <- function(fit, x, variance) {
  UseMethod("latent_prediction")
}

#' Roots of the joint covariance of the latent functions at some inputs
#'
#' @inheritParams latent_prediction
#' @return A list with a double matrix `root` for each latent function, whose
#'   covariance is `tcrossprod(root)`.
#' @noRd
latent_roots <- function(fit, x) {
  UseMethod("latent_roots")
}

#' The rows to predict for
#'
#' @param fit A `bayeskern_fit`.
#' @param newdata New inputs in any form, or `NULL` for the training rows.
#' @return A list: `x`, the encoded complete rows, and `restore`, a function
#'   that gives a vector or matrix of results for those rows its names, and
#'   `NA` for the other rows.
#' @noRd
prediction_rows <- function(fit, newdata) {
  check_fit(fit)
  training <- fit$training
  if (is.null(newdata)) {
    return(list(x = training$x, restore = function(values) {
      stats::napredict(
        training$na_action, name_rows(values, training$row_names)
      )
    }))
  }
  encoded <- encode_inputs(training$blueprint, newdata)
  list(x = encoded$x, restore = function(values) {
    if (!all(encoded$complete)) {
      position <- cumsum(encoded$complete)
      values <- take_rows(values, replace(position, !encoded$complete, NA))
    }
    name_rows(values, encoded$row_names)
  })
}

#' Name the elements of a vector or the rows of a matrix
#'
#' @param values Vector or matrix.
#' @param labels Character vector, or `NULL`.
#' @return `values`, named.
#' @noRd
name_rows <- function(values, labels) {
  if (is.matrix(values)) rownames(values) <- labels else names(values) <- labels
  values
}

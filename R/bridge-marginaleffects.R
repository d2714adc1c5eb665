#' Predictions, comparisons and slopes with marginaleffects
#'
#' The functions of the package marginaleffects take a fit that was made from a
#' formula, and give [calibrated][bayeskern-uncertainty] standard errors.
#'
#' `type = "response"` is the mean or the probability: for two classes that of
#' the second, and for more each one's, by `group`. `type = "link"` is the
#' latent function. Leave `vcov` as it is, or set it to `FALSE` for speed. A
#' model without a joint posterior, such as the lasso or a smoother, gets no
#' errors.
#'
#' The error of each prediction, comparison or slope, and of each average of
#' them, with any `by` and `wts`, is that of the joint posterior. For a kernel
#' model, an average of many hundreds of rows is worked out from random parts of
#' them, to within a few percent. The correlations between the estimates, which
#' a `hypothesis` needs, are exact for a linear model. For a kernel model they
#' are exact for a few averages of so many rows in all, and otherwise are
#' approximate: so take an average with `by`, and not with `hypothesis`.
#'
#' The parameters that marginaleffects varies mean nothing by themselves, so
#' test hypotheses on predictions or slopes, and not on the fit.
#'
#' @examplesIf requireNamespace("marginaleffects", quietly = TRUE)
#' fit <- gaussian_process(mpg ~ wt + hp, mtcars)
#' marginaleffects::avg_slopes(fit)
#' marginaleffects::predictions(fit, mtcars[1:3, ])
#' @name bayeskern-marginaleffects
#' @rawNamespace S3method(marginaleffects::get_coef, bayeskern_fit, get_errors)
#' @rawNamespace S3method(marginaleffects::set_coef, bayeskern_fit, set_errors)
#' @rawNamespace S3method(marginaleffects::get_vcov, bayeskern_fit, unit_vcov)
#' @rawNamespace S3method(marginaleffects::get_predict, bayeskern_fit,
#'   moved_estimates)
NULL

# marginaleffects steps by 1e-8 of a parameter's value. About this origin that
# is large enough to show in a slope, which is itself a small difference.
error_origin <- 1e4

# Let marginaleffects accept our fits.
register_with_marginaleffects <- function() {
  known <- getOption("marginaleffects_model_classes")
  options(marginaleffects_model_classes = union(known, "bayeskern_fit"))
}

#' The training rows, which marginaleffects asks of the package insight
#'
#' @param x A `bayeskern_fit`.
#' @param ... Not used.
#' @return A data frame: the rows of the data that the model was given, or where
#'   those are gone, the inputs that the fit kept.
#' @rawNamespace S3method(insight::get_data, bayeskern_fit, model_data)
#' @noRd
model_data <- function(x, ...) {
  fit <- check_fit(x)
  rows <- fit$training$rows
  as.data.frame(tryCatch(
    given_rows(given_data(fit, NULL, globalenv()), rows),
    bayeskern_error_argument = function(absent) {
      as_frame(training_variables(fit, seq_along(rows), globalenv()))
    }
  ))
}

#' The parameters that marginaleffects varies, and their covariance
#'
#' @param model A `bayeskern_fit`.
#' @param coefs Double vector like that of `get_errors()`.
#' @param vcov `NULL`, `TRUE` or `FALSE`.
#' @param ... Not used.
#' @return A named double vector, with a `memory` for the features; the fit with
#'   those `errors`; and a double matrix, or `NULL` for no standard errors.
#' @noRd
get_errors <- function(model, ...) {
  basis <- unless_refused(error_basis(check_fit(model)), NULL)
  count <- basis$count %||% 0
  structure(
    stats::setNames(rep(error_origin, count), sprintf("z%d", seq_len(count))),
    memory = list2env(list(basis = basis, seen = list()))
  )
}

#' @rdname get_errors
#' @noRd
set_errors <- function(model, coefs, ...) {
  if (is.null(attr(coefs, "memory"))) {
    attr(coefs, "memory") <- attr(get_errors(model), "memory")
  }
  replace(model, "errors", list(coefs))
}

#' @rdname get_errors
#' @noRd
unit_vcov <- function(model, vcov = NULL, ...) {
  check_flag(vcov %||% TRUE, "vcov")
  count <- if (isFALSE(vcov)) 0 else length(get_errors(model))
  if (count > 0) diag(count)
}

#' Predict for marginaleffects, with any errors that it has set
#'
#' @inheritParams get_errors
#' @param newdata Data frame.
#' @param type String, or `NULL` for `"response"`.
#' @return A data frame of `rowid` and `estimate`, and with several classes or
#'   outcomes their `group`.
#' @noRd
moved_estimates <- function(model, newdata, type = NULL, ...) {
  types <- c("response", "prob", "link", "latent")
  linked <- check_choice(type %||% "response", types, "type") %in% types[3:4]
  fit <- check_fit(model)
  groups <- if (!linked) fit$family$classes
  rows <- remembered_rows(fit, newdata, function(family, latent) {
    values <- if (linked) latent$mean else outcome_mean(family, latent)
    if (length(groups) == 2) values[, 2, drop = FALSE] else values
  })
  values <- rows$values
  if (!is.null(fit$errors)) {
    values <- values + c(rows$features %*% (fit$errors - error_origin))
  }
  values <- rows$restore(values)
  table <- data.frame(
    rowid = newdata[["rowid"]] %||% seq_len(nrow(values)), estimate = c(values)
  )
  groups <- groups %||% fit$family$functions
  if (ncol(values) > 1) table$group <- factor(groups[col(values)], groups)
  table
}

#' The estimates at some rows, which are found once for all the errors
#'
#' @param fit A `bayeskern_fit`, with any `errors`.
#' @inheritParams moved_estimates
#' @inheritParams latent_slopes
#' @return List from `prediction_rows()`, with the matrix of estimated `values`.
#'   With errors it has their `slopes` from `latent_slopes()`, and their
#'   `features`, a matrix with a row for each value.
#' @noRd
remembered_rows <- function(fit, newdata, estimate) {
  memory <- attr(fit$errors, "memory")
  blueprint <- fit$training$blueprint
  rows <- prediction_rows(fit, newdata, declared_levels(blueprint))
  rows$key <- rows[c("x", "offset", "complete")]
  known <- Find(function(seen) identical(seen$key, rows$key), memory$seen)
  if (!is.null(known)) {
    return(known)
  }
  latent <- conditioned(fit, latent_at(fit, rows, variance_for_mean(fit)), rows)
  family <- outcome_family(fit)
  rows$values <- estimate(family, latent)
  if (is.null(memory)) {
    return(rows)
  }
  refuse_unknown_groups(rows, "errors")
  family$unit <- outcome_fits(fit)[[1]]$family$unit
  rows$slopes <- latent_slopes(family, latent, estimate)
  rows$features <- if (is.null(memory$basis$inducing)) {
    estimate_root(rows$slopes, joint_root(fit, rows$x), nrow(rows$x))
  } else {
    # A comparison or a slope asks for the same rows twice, with one input
    # changed. The second time it is the change whose error must be right.
    base <- Find(function(seen) {
      identical(seen$complete, rows$complete)
    }, memory$seen)
    averages <- lapply(asked_averages(newdata), `[`, rows$complete)
    (base$features %||% 0) +
      averaged_features(fit, memory$basis, rows, base, averages)
  }
  memory$seen <- c(memory$seen, list(rows))
  rows
}

#' Find out which rows marginaleffects is going to average
#'
#' For comparisons and slopes it hands a model only the changed rows, and none
#' of its exported generics gets `by`. So its request `mfx` is read from the
#' function that is running. Without it, an average's error would be too small.
#'
#' @inheritParams moved_estimates
#' @return A list of the `group` and the `weight` of each row. A row that is not
#'   averaged has a group of its own.
#' @noRd
asked_averages <- function(newdata) {
  requests <- lapply(rev(sys.frames()), function(frame) {
    if (environmentName(topenv(frame)) == "marginaleffects") frame[["mfx"]]
  })
  request <- attributes(Find(isS4, requests))
  rows <- seq_len(nrow(newdata))
  by <- request[["by"]] %||% FALSE
  if (isFALSE(by)) {
    return(list(group = rows, weight = rep(1, length(rows))))
  }
  # The groups are those of the rows as given, before any input was changed.
  given <- as.data.frame(request$newdata)
  if (nrow(given) != nrow(newdata)) rows <- match(newdata$rowid, given$rowid)
  given <- given[rows, , drop = FALSE]
  columns <- c(
    given[names(given) %in% c(by[is.character(by)], names(by))],
    .subset(newdata, grep("^(term|contrast|contrast_.*)$", names(newdata)))
  )
  codes <- lapply(unname(columns), function(column) match(column, column))
  list(
    group = do.call(paste, c(codes, list(character(length(rows))))),
    weight = given[["marginaleffects_wts_internal"]] %||% rep(1, length(rows))
  )
}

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
#' marginaleffects needs a finite set of parameters. For a linear model these
#' stand for its weights, and the errors are exact. For a kernel model they
#' stand for the function's errors at up to 100 training rows. The error of each
#' row's prediction, comparison or slope is then exact, and that of an average
#' is approximate. These parameters mean nothing by themselves, so test
#' hypotheses on predictions or slopes, and not on the fit.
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

# The parameters are standard normal *errors*. The function moves from its mean
# by their sum with some features, whose inner products are its covariance.

# Features come from the covariance with so many *anchors*, which are chosen
# among so many rows. New rows are joined to them in batches.
most_error_anchors <- 100
most_anchor_candidates <- 500
anchored_batch_rows <- 200

# A combination of anchors with less than this share of the largest variance is
# mostly rounding.
least_anchor_share <- 1e-6

# marginaleffects steps by 1e-8 of a parameter's value. About this origin that
# is large enough to show in a slope, which is itself a small difference.
error_origin <- 1e4

#' Let marginaleffects accept our fits
#'
#' @return A list of the option's earlier value, invisibly.
#' @noRd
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
  features <- unless_refused(error_features(check_fit(model)), NULL)
  count <- attr(features, "count") %||% 0
  structure(
    stats::setNames(rep(error_origin, count), sprintf("z%d", seq_len(count))),
    memory = list2env(list(features = features, seen = list()))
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

#' Make the function that gives the features of a fit's errors
#'
#' @param fit A `bayeskern_fit`.
#' @return A function of encoded inputs, which gives a double matrix like that
#'   of `joint_root()`. Its attribute `count` is the number of columns.
#' @noRd
error_features <- function(fit) {
  inputs <- require_rows(fit)$training$x
  root_at <- function(x) joint_root(fit, x, "calibrated")
  if (model_name(fit) %in% c("bayes_lm", "bayes_logit", "penalized_lm")) {
    return(structure(root_at, count = ncol(root_at(take_rows(inputs, 1)))))
  }
  rows <- even_choice(seq_len(nrow(inputs)), most_anchor_candidates)
  first <- latent_roots(fit, take_rows(inputs, rows), "calibrated")[[1]]
  # Pivoting takes in turn the row that the earlier ones say least about.
  order <- suppressWarnings(chol(matrix_product(first, t(first)), pivot = TRUE))
  rows <- rows[utils::head(attr(order, "pivot"), most_error_anchors)]
  anchors <- take_rows(inputs, rows)
  axes <- eigen(tcrossprod(root_at(anchors)), symmetric = TRUE)
  kept <- which(axes$values > least_anchor_share * axes$values[1])
  whitener <- t(t(axes$vectors[, kept, drop = FALSE]) / sqrt(axes$values[kept]))
  structure(function(x) {
    features <- array(0, c(nrow(x), fit$family$outputs, length(kept)))
    for (batch in runs_of(nrow(x), anchored_batch_rows)) {
      root <- root_at(stack_inputs(anchors, take_rows(x, batch)))
      new <- rep(c(FALSE, TRUE), c(nrow(anchors), length(batch)))
      own <- root[new, , drop = FALSE]
      directions <- crossprod(root[!new, , drop = FALSE], whitener)
      seen <- matrix_product(own, directions)
      # What the anchors do not see is put back by scaling up what they do.
      share <- pmax(rowSums(seen^2), .Machine$double.xmin)
      features[batch, , ] <- seen / sqrt(share) * sqrt(rowSums(own^2))
    }
    matrix(features, ncol = length(kept))
  }, count = length(kept))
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
  rows <- remembered_rows(fit, newdata)
  latent <- rows$latent
  if (!is.null(fit$errors)) {
    errors <- fit$errors - error_origin
    latent$mean <- latent$mean + c(rows$features %*% errors)
  }
  family <- outcome_family(fit)
  values <- if (linked) latent$mean else outcome_mean(family, latent)
  groups <- if (!linked) family$classes
  if (length(groups) == 2) values <- values[, 2, drop = FALSE]
  values <- rows$restore(values)
  table <- data.frame(
    rowid = newdata[["rowid"]] %||% seq_len(nrow(values)), estimate = c(values)
  )
  groups <- groups %||% family$functions
  if (ncol(values) > 1) table$group <- factor(groups[col(values)], groups)
  table
}

#' The posterior at some rows, which is found once for all the errors
#'
#' @param fit A `bayeskern_fit`, with any `errors`.
#' @inheritParams moved_estimates
#' @return List from `prediction_rows()`, with the `latent` list and any
#'   `features` of the errors.
#' @noRd
remembered_rows <- function(fit, newdata) {
  memory <- attr(fit$errors, "memory")
  blueprint <- fit$training$blueprint
  rows <- prediction_rows(fit, newdata, declared_levels(blueprint))
  key <- rows[c("x", "offset", "complete")]
  known <- Find(function(seen) identical(seen$key, key), memory$seen)
  if (!is.null(known)) {
    return(known)
  }
  variance <- variance_for_mean(fit)
  rows$latent <- conditioned(fit, latent_at(fit, rows, variance), rows)
  if (!is.null(memory)) {
    refuse_unknown_groups(rows, "errors")
    rows[c("key", "features")] <- list(key, memory$features(rows$x))
    other <- Find(function(seen) identical(seen$key[3], key[3]), memory$seen)
    if (!is.null(other)) rows$features <- compared_features(fit, rows, other)
    memory$seen <- c(memory$seen, list(rows))
  }
  rows
}

#' Give the differences between two versions of some rows their exact errors
#'
#' A comparison or a slope asks for the same rows twice, with one input changed.
#' In many dimensions the anchors see only part of the error of that change.
#'
#' @inheritParams remembered_rows
#' @param rows,other Lists from `remembered_rows()`.
#' @return Double matrix. New features for `rows`.
#' @noRd
compared_features <- function(fit, rows, other) {
  change <- rows$features - other$features
  exact <- latent_change(fit, rows$x, other$x, "calibrated")
  seen <- sqrt(rowSums(change^2))
  other$features + change * ifelse(seen > 0, c(exact) / seen, 0)
}

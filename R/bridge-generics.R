#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' A fit as tidy data frames
#'
#' @param x A fit, such as that of [rvm()].
#' @param conf.int Logical. Add credible intervals for the weights?
#' @param conf.level Number between 0 and 1. The probability within them.
#' @param data The `data` or `x` that the model was given. By default they
#'   are looked up from the fit's call.
#' @param newdata New rows, as for `predict()`, used in place of `data`.
#' @param se_fit Logical. For regression, add `.se.fit`?
#' @param ... Not used.
#' @return A data frame.
#'   * `tidy()` has a row for each weight: `term`, `estimate` and `std.error`,
#'     and on request `conf.low` and `conf.high`. Without error bars these are
#'     `NA`. A model without weights gives its [hyperparameters()] instead.
#'   * `glance()` has one row: `sigma`, `df` (the effective parameters),
#'     `logLik`, `log_evidence`, `converged` and `nobs`; `NA` for what the
#'     model does not have.
#'   * `augment()` has the data and `.fitted`. Regression adds `.resid` where
#'     the outcome is known, and classification `.prob_<level>` for each level.
#'     For several outcomes, each of these is a matrix.
#' @examples
#' fit <- rvm(dist ~ speed, cars)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' head(augment(fit))
#' @name tidiers
NULL

#' @rdname tidiers
#' @export
tidy.bayeskern_fit <- function(x,
                               conf.int = FALSE, # nolint: object_name_linter.
                               conf.level = 0.95, # nolint: object_name_linter.
                               ...) {
  check_flag(conf.int, "conf.int")
  check_probability(conf.level, "conf.level")
  estimate <- unless_refused(coef(x), hyperparameters(x))
  unknown <- rep(NA_real_, length(estimate))
  table <- data.frame(
    term = as.character(names(estimate)), estimate = unname(estimate),
    std.error = unless_refused(unname(coefficient_errors(x)), unknown)
  )
  if (conf.int) {
    limits <- unless_refused(
      confint(x, level = conf.level), cbind(unknown, unknown)
    )
    table$conf.low <- unname(limits[, 1])
    table$conf.high <- unname(limits[, 2])
  }
  table
}

#' Ask a fit for something that its model may not have
#'
#' @param request Any expression.
#' @param otherwise Any object.
#' @return The value of `request`, or `otherwise` if it is refused.
#' @noRd
unless_refused <- function(request, otherwise) {
  tryCatch(request, bayeskern_error_unsupported = function(refusal) otherwise)
}

#' @rdname tidiers
#' @export
glance.bayeskern_fit <- function(x, ...) {
  sigma <- unless_refused(sigma(x), NULL)
  data.frame(
    sigma = if (length(sigma) == 1) sigma else NA_real_,
    df = effective_parameters(x), logLik = c(x$log_likelihood, NA_real_)[1],
    log_evidence = c(x$log_evidence, NA_real_)[1], converged = converged(x),
    nobs = nobs(x)
  )
}

#' @rdname tidiers
#' @export
augment.bayeskern_fit <- function(x, data = NULL, newdata = NULL,
                                  se_fit = FALSE, ...) {
  check_flag(se_fit, "se_fit")
  x <- check_fit(x)
  observed <- offset <- NULL
  if (is.null(newdata)) {
    newdata <- given_rows(given_data(x, data, parent.frame()), x$training$rows)
    observed <- x$training$response$y
    offset <- x$training$response$offset
  }
  ask <- function(...) do.call(predict, list(x, newdata, ..., offset = offset))
  table <- augmented_columns(newdata, x$training$blueprint)
  table$.fitted <- name_rows(ask(), NULL)
  if (se_fit) table$.se.fit <- name_rows(ask(se.fit = TRUE)$se.fit, NULL)
  if (is.null(x$family$classes)) {
    observed <- observed %||% new_outcomes(x, newdata)$y
    if (!is.null(observed)) table$.resid <- observed - table$.fitted
  } else {
    probabilities <- ask(type = "prob")
    table[paste0(".prob_", colnames(probabilities))] <- as.data.frame(
      unname(probabilities)
    )
  }
  table
}

#' The user's rows as a data frame, whatever form they came in
#'
#' @param newdata Data frame, matrix, list or vector.
#' @param blueprint List from `new_blueprint()`.
#' @return A data frame.
#' @noRd
augmented_columns <- function(newdata, blueprint) {
  if (length(dim(newdata)) == 2) {
    return(as.data.frame(as_dense(newdata)))
  }
  prototypes <- blueprint$prototypes
  as_frame(match_columns(
    as_new_table(newdata, prototypes), names(prototypes), blueprint$named
  ))
}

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
#' @param conf.level Number between 0 and 1. The probability within intervals.
#' @param exponentiate Logical. Give the exponentials of the estimates and their
#'   limits, such as odds ratios? `std.error` stays that of the weight. It needs
#'   a logit, softmax or log link.
#' @param data The `data` or `x` that the model was given. By default they
#'   are looked up from the fit's call.
#' @param newdata,new_data New rows, as for `predict()`, used in place of
#'   `data`. The second is the name that tidymodels uses.
#' @param se_fit Logical. Add `.se.fit`?
#' @param interval String: `"none"`, `"confidence"` or `"prediction"`.
#' @param type.predict String. `"response"`, or `"link"` for `.fitted` and its
#'   errors on the latent scale.
#' @param offset `NULL`, or a numeric vector, as for `predict()`.
#' @param ... Must be empty: an argument that is not honoured is an error.
#' @return A data frame.
#'   * `tidy()` has a row for each weight: `term`, `estimate` and `std.error`,
#'     and on request `conf.low` and `conf.high`. Without error bars these are
#'     `NA`. A model without weights gives its [hyperparameters()] instead,
#'     with the `columns` of their kernels if those were chosen.
#'     With a learned `alpha`, the estimates are
#'     [not shrunk][bayeskern-uncertainty], as those of [coef()] are.
#'   * `glance()` has one row: `sigma`, `df` (the effective parameters),
#'     `logLik`, `log_evidence`, `converged` and `nobs`; `NA` for what the
#'     model does not have.
#'   * `augment()` has the data and `.fitted`. Regression adds `.resid` where
#'     the outcome is known, and classification `.prob_<level>` for each level.
#'     An `interval` adds `.lower` and `.upper`. For several outcomes, each of
#'     these is a matrix. A classifier's errors and limits are those of its
#'     probabilities, with the level after each name. A tibble stays a tibble.
#'     Under `na.action = na.exclude`, dropped rows stay, with `NA`.
#' @examples
#' fit <- rvm(dist ~ speed, cars)
#' tidy(fit, conf.int = TRUE)
#' glance(fit)
#' head(augment(fit, interval = "prediction"))
#' @name tidiers
NULL

# The names of the tidiers' arguments are broom's.
# nolint start: object_name_linter.

#' @rdname tidiers
#' @export
tidy.bayeskern_fit <- function(x, conf.int = FALSE, conf.level = 0.95, ...,
                               exponentiate = FALSE) {
  check_dots_empty(...)
  check_flag(conf.int, "conf.int")
  check_probability(conf.level, "conf.level")
  x <- check_fit(x)
  weights <- unless_refused(coefficient_estimates(x), NULL)
  estimate <- weights %||% hyperparameters(x)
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
  columns <- parameter_columns(
    x$design$kernel, x$training$blueprint$inputs, table$term
  )
  if (is.null(weights) && any(nzchar(columns))) table$columns <- columns
  if (check_flag(exponentiate, "exponentiate")) {
    link <- if (!is.null(weights)) x$family[["link"]] %||% x$family$name
    isTRUE(link %in% c("log", "logit", "softmax")) || abort(
      "unsupported",
      "{.arg exponentiate} needs weights under a logit or a log link.",
      "For this fit, take {.fn exp} of the columns yourself if you mean to."
    )
    ratios <- names(table) %in% c("estimate", "conf.low", "conf.high")
    table[ratios] <- exp(table[ratios])
  }
  table
}

#' @rdname tidiers
#' @export
glance.bayeskern_fit <- function(x, ...) {
  check_dots_empty(...)
  sigma <- unless_refused(sigma(x), NULL)
  data.frame(
    sigma = if (length(sigma) == 1) sigma else NA_real_,
    df = effective_parameters(x), logLik = c(fitted_likelihood(x), NA_real_)[1],
    log_evidence = c(x$log_evidence, NA_real_)[1], converged = converged(x),
    nobs = nobs(x)
  )
}

#' @rdname tidiers
#' @export
augment.bayeskern_fit <- function(x, data = NULL, newdata = new_data,
                                  se_fit = FALSE, ..., interval = "none",
                                  conf.level = 0.95, type.predict = "response",
                                  new_data = NULL, offset = NULL) {
  check_dots_empty(...)
  check_flag(se_fit, "se_fit")
  check_probability(conf.level, "conf.level")
  check_choice(type.predict, c("response", "link"), "type.predict")
  if (!missing(newdata) && !is.null(new_data)) {
    abort("argument", "Give {.arg newdata} or {.arg new_data}, not both.")
  }
  x <- check_fit(x)
  if (is.null(newdata)) data <- given_data(x, data, parent.frame())
  added <- predicted_columns(
    x, newdata, type.predict == "link", se_fit, interval, conf.level, offset
  )
  if (is.null(newdata)) newdata <- given_rows(data, padded_rows(x$training))
  table <- augmented_columns(newdata, x$training$blueprint)
  for (name in names(added)) table[[name]] <- name_rows(added[[name]], NULL)
  table
}

# nolint end

#' The columns that `augment()` adds
#'
#' @inheritParams prediction_rows
#' @param linked Logical. Are `.fitted` and its errors on the latent scale?
#' @param se Logical. Add standard errors?
#' @inheritParams predict.bayeskern_fit
#' @return Named list of vectors and matrices.
#' @noRd
predicted_columns <- function(fit, newdata, linked, se, interval, level,
                              offset) {
  ask <- function(...) predict_parts(fit, newdata, ..., offset = offset)
  type <- if (linked) "latent" else mean_type(fit)
  parts <- ask(type, interval, se.fit = se, level = level)
  means <- if (linked) ask(mean_type(fit))$fit else parts$fit
  columns <- c(
    list(.fitted = if (type == "prob") ask(NULL)$fit else parts$fit),
    named_columns(parts$lwr, ".lower", apart = type == "prob"),
    named_columns(parts$upr, ".upper", apart = type == "prob"),
    named_columns(parts$se.fit, ".se.fit", apart = type == "prob")
  )
  if (mean_type(fit) == "prob") {
    return(c(columns, named_columns(means, ".prob")))
  }
  known <- if (is.null(newdata)) {
    lapply(Filter(length, fit$training$response), training_rows(fit)$restore)
  } else {
    new_outcomes(fit, newdata)
  }
  # A censored outcome has only a limit.
  if (!is.null(known)) {
    columns$.resid <- replace(known$y - means, known$censoring != 0, NA)
  }
  columns
}

# A list of any `values` under a `name`. The columns of a matrix may be taken
# `apart`, and are then named as in `.prob_setosa`.
named_columns <- function(values, name, apart = is.matrix(values)) {
  if (is.null(values) || !apart) {
    return(Filter(Negate(is.null), stats::setNames(list(values), name)))
  }
  stats::setNames(split_columns(values), paste0(name, "_", colnames(values)))
}

# The rows of the data as given, for which `fitted()` has a value or an `NA`.
padded_rows <- function(training) {
  rows <- stats::napredict(training$na_action, training$rows)
  replace(rows, is.na(rows), training$dropped %||% NA)
}

# The user's rows as a data frame, whatever form they came in.
augmented_columns <- function(newdata, blueprint) {
  if (inherits(newdata, "tbl_df")) {
    return(newdata)
  }
  if (length(dim(newdata)) == 2) {
    return(as.data.frame(as_dense(newdata)))
  }
  prototypes <- blueprint$prototypes
  as_frame(match_columns(
    as_new_table(newdata, prototypes), names(prototypes), blueprint$named
  ))
}

# Bring an outcome into its plainest form, or refuse it: a vector of numbers,
# durations or labels. If it may have `several` columns, also a named matrix.
as_outcome <- function(value, name, several = FALSE) {
  value <- without_frame(value)
  if (inherits(value, "Surv")) {
    several || abort(
      "type", "The outcome {.var {name}} is censored, which this cannot take.",
      "Fit it from the start with {.fn rvm} or {.fn gaussian_process}."
    )
    return(read_surv(value, name))
  }
  value <- simplify_variable(value)
  columns <- is.matrix(value) && is.numeric(value) && ncol(value) > 1
  if (several && columns) {
    labels <- colnames(value) %||% character(ncol(value))
    labels <- ifelse(is_blank(labels), paste0("y", seq_along(labels)), labels)
    return(`colnames<-`(as_column(value), make.unique(labels)))
  }
  kinds <- c("numbers", "categories", "durations")
  if (!is_bare_vector(value) || !variable_kind(value) %in% kinds) {
    abort(
      "type", "The outcome {.var {name}} cannot be {describe(value)}.",
      "Give one column: numbers for regression, or a factor for classes.",
      if (columns) {
        c(
          "{.fn rvm} and {.fn gaussian_process} take several. Here, fit",
          "several outcomes one at a time. For successes and failures, give",
          "each its own row and class, with its count in {.arg weights}."
        )
      }
    )
  }
  value
}

# Take an outcome out of a data frame of one column, or of numbers.
without_frame <- function(value) {
  if (!is.data.frame(value)) {
    value
  } else if (length(value) == 1) {
    value[[1]]
  } else if (all(vapply(value, is.numeric, NA))) {
    do.call(cbind, lapply(value, simplify_variable))
  } else {
    value
  }
}

# The value from `evaluate_outcome()`, with names for any columns that `cbind()`
# joined. That function would turn a factor into its codes, so it is refused.
bound_outcomes <- function(left, code) {
  value <- left$value
  if (called_name(code) != "cbind") {
    return(value)
  }
  parts <- vapply(as.list(code)[-1], code_label, "", USE.NAMES = FALSE)
  labels <- intersect(parts, names(Filter(is_label, left$used)))
  if (length(labels) > 0) {
    abort(
      "type", "{.fn cbind} in the outcome needs numbers, unlike",
      "{.var {labels[1]}}.", "Fit classes in a model of their own."
    )
  }
  if (length(parts) == NCOL(value)) {
    given <- colnames(value) %||% character(length(parts))
    colnames(value) <- ifelse(nzchar(given), given, parts)
  }
  value
}

#' Check an outcome against a family, and give it the form that a fit keeps
#'
#' @param family A `bayeskern_family`, or `NULL` if the outcome is to choose it.
#' @param y Double vector or matrix, or a factor. It may have missing values.
#' @param name String. Its name, for messages.
#' @param rows Integer vector. The row numbers, for messages.
#' @return A list of `y` and any `trials` or `censoring`, as in
#'   `new_response()`.
#' @noRd
read_outcome <- function(family, y, name, rows) {
  if (!is_censored(y)) UseMethod("read_outcome")
  read_censored(family, y, name)
}

#' @export
read_outcome.default <- function(family, y, name, rows) {
  counts <- identical(ncol(y), 2L) && all(is_count(y), na.rm = TRUE)
  if (is.null(family) && counts) {
    inform(
      "outcome", "{.var {name}} is taken as two outcomes with normal noise.",
      "For successes and failures, use {.code family = binomial()}."
    )
  }
  list(y = y)
}

# Which numbers are whole, and not negative, apart from rounding.
is_count <- function(values) {
  values > -0.5 & abs(values - round(values)) <= 1e-9 * pmax(values, 1)
}

# Suit an outcome to a model that does only one task, or refuse it.
outcome_for_task <- function(y, name, task) {
  if (identical(task, "regression") && is.factor(y)) {
    abort(
      "type", "This model needs numbers, but {.var {name}} is not.",
      "For classes, use {.fn bayes_logit} or {.fn rvm}."
    )
  }
  if (!identical(task, "classification") || is.factor(y)) {
    return(y)
  }
  if (any(y != round(y)) || length(unique(y)) > max(2, length(y) / 2)) {
    abort(
      "type", "{.var {name}} looks like a measurement, not classes.",
      "Use {.fn bayes_lm}, or {.fn factor} if its values are labels."
    )
  }
  factor(y)
}

# Check the training outcome, and give the weights of any classes.
learn_outcome <- function(cases, name, arguments) {
  if (!is.factor(cases$y)) {
    return(check_regression(cases$y, name, arguments))
  }
  totals <- class_totals(cases$y, cases$weights)
  classes <- names(totals)
  if (length(classes) < 2 && !arguments$few_rows) {
    abort(
      "classes", "{.var {name}} has only one class, {.val {classes}}.",
      "Classification needs usable rows from at least two."
    )
  }
  check_label_spelling(classes, name)
  as_class_weights(arguments$class_weights, totals, levels(cases$y))
}

# Point out signs that a numeric outcome was meant as classes. Gives `NULL`.
check_regression <- function(y, name, arguments) {
  way_out <- "For classification, use {.code factor({name})} as the outcome."
  if (!is.null(arguments$class_weights)) {
    abort(
      "argument",
      "{.arg class_weights} needs classes, but {.var {name}} is numeric.",
      way_out
    )
  }
  two_values <- length(y) > 2 && !is.matrix(y) && !is.na(flag_spread(y))
  if (two_values && is.null(arguments$family)) {
    inform(
      "outcome",
      "{.var {name}} has only two values, but is numeric: this is regression.",
      way_out
    )
  }
  NULL
}

#' Compute columns from variables
#'
#' @param expressions Named list of calls and symbols, or `NULL` when the
#'   columns are the variables.
#' @param variables Named list of vectors and matrices.
#' @param home Environment of the formula.
#' @param rows Integer vector. The row numbers, for messages.
#' @param learn Logical. Are these training rows, on which terms are checked?
#' @param claims Named character vector from `claimed_inputs()`, or `NULL`.
#' @param strict Logical. Is an undefined term an error, and not `NaN`?
#' @return A list: `columns`, a named list of factors, double vectors and
#'   double matrices; the `items` that structured columns number, from
#'   `find_items()`; and `expressions`, as from `freeze_expression()`.
#' @noRd
compute_columns <- function(expressions, variables, home, rows, learn = FALSE,
                            claims = NULL, strict = TRUE) {
  columns <- Map(check_finite, variables, names(variables), list(rows))
  if (!is.null(expressions)) {
    columns <- variables[match(names(expressions), names(variables))]
    names(columns) <- names(expressions)
  }
  for (place in which(vapply(expressions, is.call, NA))) {
    label <- names(expressions)[place]
    if (learn) check_term(expressions[[place]], variables, home, label)
    term <- evaluate_term(expressions[[place]], variables, home, label)
    column <- term$column
    if (strict) check_finite(column, label, rows)
    if (!strict && is.double(column)) column[is.infinite(column)] <- NaN
    columns[[place]] <- column
    if (learn && isTRUE(uses_other_rows(term, variables, home))) {
      warn(
        "formula",
        "{.code {label}} depends on the other rows, so it will mean something",
        "else in new data. Compute it beforehand, or write its constants out."
      )
    }
    expressions[[place]] <- term$code
  }
  items <- find_items(columns, claims)
  columns[names(items)] <- lapply(items, item_codes)
  list(
    columns = lapply(columns, as_column), items = items,
    expressions = expressions
  )
}

# Evaluate one term of a formula. This gives its `column`, with a row for each
# row of `variables`, and the `code` that gives the same values on other rows.
# `poly()` refuses missing values and `ns()` refuses to have no others, so a
# failure is tried again on the complete rows.
evaluate_term <- function(code, variables, home, label = code_label(code)) {
  used <- variables[names(variables) %in% all.vars(code)]
  if (length(used) == 0) {
    abort("formula", "The term {.code {label}} uses no column of the data.")
  }
  rows <- all_rows <- seq_len(NROW(used[[1]]))
  value <- if (length(rows) > 0) evaluate_on_rows(code, used, home, rows)
  if (length(rows) == 0 || inherits(value, "error")) {
    rows <- which(complete_rows(used))
    if (length(rows) == 0) {
      return(list(code = code, column = rep(NA, length(all_rows))))
    }
    value <- evaluate_on_rows(code, used, home, rows)
  }
  if (inherits(value, "error")) abort_evaluation(value, label, used)
  column <- as_variable(value, label)
  check_length(column, length(at_least_two(rows)), label, names(used)[1])
  list(
    code = freeze_expression(value, code),
    column = take_rows(column, match(all_rows, rows))
  )
}

# The value of an expression on some rows, or the error that it raised.
evaluate_on_rows <- function(expression, variables, home, rows) {
  variables <- lapply(variables, take_rows, at_least_two(rows))
  tryCatch(eval(expression, variables, home), error = identity)
}

# Double a single row, in which `poly(a, b)` would take `b` for the degree.
at_least_two <- function(rows) if (length(rows) == 1) c(rows, rows) else rows

# Evaluate the left side of a formula. This gives its `value`, and a named list
# of the variables and constants that it `used`.
evaluate_outcome <- function(expression, data, home) {
  used <- lapply(mentioned_values(expression, data, home), read_by_class)
  value <- tryCatch(eval(expression, c(used, data), home), error = identity)
  if (inherits(value, "error") || is.function(value)) {
    absent <- setdiff(variable_names(list(expression)), names(used))
    check_present(absent, names(data), "data")
  }
  if (inherits(value, "error")) {
    abort_evaluation(value, code_label(expression), used)
  }
  list(value = value, used = used)
}

# The variables and constants that some code names, from `data` or else `home`.
mentioned_values <- function(code, data, home) {
  mentioned <- variable_names(list(code))
  inside <- mentioned %in% names(data)
  c(.subset(data, mentioned[inside]), look_up(mentioned[!inside], home))
}

# A named list of the `wanted` variables that `home` can see, but no functions.
look_up <- function(wanted, home) {
  found <- mget(wanted, home, inherits = TRUE, ifnotfound = list(NULL))
  Filter(function(value) !is.null(value) && !is.function(value), found)
}

# Report an expression that failed, with the likeliest cause first.
abort_evaluation <- function(error, label, variables) {
  for (name in names(Filter(is_label, variables))) {
    text <- as.character(variables[[name]])
    if (!is.na(misread_number(unique(text[!is_blank(text)]), length(text)))) {
      check_categories(text, name)
    }
  }
  abort("formula", "Cannot compute {.code {label}}: {conditionMessage(error)}.")
}

# Write what an expression learned into it, like the knots of a spline. The
# methods fail on a local function that returns a `poly` or a spline.
freeze_expression <- function(value, expression) {
  tryCatch(
    stats::makepredictcall(value, expression),
    error = function(error) expression
  )
}

# Does the value of a `term` from `evaluate_term()` depend on the other rows, as
# that of `cut(x, 3)` does? The first, last, least and greatest values are
# computed again, each from two copies of its row, which exposes `cumsum(x)`
# too. If the code then fails, the answer is `NA`.
uses_other_rows <- function(term, variables, home) {
  column <- term$column
  differs <- function(row) {
    alone <- suppressWarnings(evaluate_on_rows(term$code, variables, home, row))
    if (inherits(alone, "error")) {
      return(NA)
    }
    expected <- take_rows(column, rep(row, min(NROW(alone), 2)))
    !isTRUE(all.equal(plain_values(alone), plain_values(expected)))
  }
  known <- which(complete_rows(list(column)))
  probes <- c(utils::head(known, 1), utils::tail(known, 1))
  if (is.numeric(column) || is.logical(column)) {
    ends <- c(which.min(column), which.max(column))
    probes <- c(probes, (ends - 1) %% NROW(column) + 1)
  }
  any(vapply(probes, differs, NA))
}

# Warn again of a term that depends on the other rows, before a fit is
# explained, since the explanation is wrong.
recheck_rowwise <- function(blueprint, variables) {
  compute_columns(
    Filter(is.call, as.list(blueprint$expressions)), variables,
    environment(blueprint$formula), seq_len(NROW(variables[[1]])),
    learn = TRUE, claims = blueprint$claims
  )
}

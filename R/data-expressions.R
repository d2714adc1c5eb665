#' Compute columns from variables
#'
#' @param expressions Named list of calls and symbols, or `NULL` when the
#'   columns are the variables.
#' @param variables Named list of vectors and matrices.
#' @param home Environment of the formula.
#' @param rows Integer vector. The row numbers, for messages.
#' @param learn Logical. Are these the training rows, from which `poly()` and
#'   the like take their constants?
#' @param claims Named character vector from `claimed_inputs()`, or `NULL`.
#' @param strict Logical. Is an undefined term an error, and not missing?
#' @return A list: `columns`, a named list of factors, double vectors and
#'   double matrices; the `items` that structured columns number, from
#'   `find_items()`; and `expressions`, with what was learned written in.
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
    result <- evaluate_expression(expressions[[place]], variables, home, label)
    if (!strict && is.double(result$column)) {
      result$column[!is.finite(result$column)] <- NA
    }
    columns[[place]] <- check_finite(result$column, label, rows)
    if (learn) {
      frozen <- freeze_expression(result$value, expressions[[place]])
      check_rowwise(frozen, result$column, variables, home, label)
      expressions[[place]] <- frozen
    }
  }
  items <- find_items(columns, claims)
  columns[names(items)] <- lapply(items, item_codes)
  if (learn) items <- place_precomputed(items, claims, rows)
  list(
    columns = lapply(columns, as_column), items = items,
    expressions = expressions
  )
}

#' Evaluate one expression of a formula
#'
#' `poly()` refuses missing values and `ns()` refuses to have no others, so a
#' failure is tried again on the complete rows.
#'
#' @param expression Call.
#' @param variables Named list of vectors and matrices.
#' @param home Environment of the formula.
#' @param label String. The expression's name, for messages.
#' @return A list: `value` as the expression returned it, and `column`, a
#'   vector or matrix with a row for each row of `variables`.
#' @noRd
evaluate_expression <- function(expression, variables, home, label) {
  used <- variables[names(variables) %in% all.vars(expression)]
  if (length(used) == 0) {
    abort("formula", "The term {.code {label}} uses no column of the data.")
  }
  all_rows <- seq_len(NROW(used[[1]]))
  rows <- all_rows
  value <- if (length(rows) > 0) evaluate_on_rows(expression, used, home, rows)
  if (length(rows) == 0 || inherits(value, "error")) {
    rows <- which(complete_rows(used))
    if (length(rows) == 0) {
      return(list(value = NULL, column = rep(NA, length(all_rows))))
    }
    value <- evaluate_on_rows(expression, used, home, rows)
  }
  if (inherits(value, "error")) {
    abort_evaluation(value, label, used)
  }
  column <- as_variable(value, label)
  check_length(column, length(at_least_two(rows)), label, names(used)[1])
  list(value = value, column = take_rows(column, match(all_rows, rows)))
}

# The value of an expression on some rows, or the error that it raised.
evaluate_on_rows <- function(expression, variables, home, rows) {
  variables <- lapply(variables, take_rows, at_least_two(rows))
  tryCatch(eval(expression, variables, home), error = identity)
}

# Double a single row, in which `poly(a, b)` would take `b` for the degree.
at_least_two <- function(rows) if (length(rows) == 1) c(rows, rows) else rows

#' Evaluate the left side of a formula
#'
#' @param expression Call or symbol.
#' @param data Data frame, named list or `NULL`.
#' @param home Environment of the formula.
#' @return A list: the `value`, of any type, and the named list of variables and
#'   constants that it `used`.
#' @noRd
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

# Write what an expression learned into it, like the knots of a spline.
freeze_expression <- function(value, expression) {
  if (!is.call(expression)) {
    return(expression)
  }
  # The methods fail on a local function that returns a `poly` or a spline.
  tryCatch(
    stats::makepredictcall(value, expression),
    error = function(error) expression
  )
}

# Does the value of some code in one row depend on the other rows, as that of
# `cut(x, 3)` does? `column` is its value on all of them. The first, last, least
# and greatest are computed again, each from two copies of its row, which
# exposes `cumsum(x)` too. If the code then fails, the answer is `NA`.
uses_other_rows <- function(code, column, variables, home) {
  differs <- function(row) {
    alone <- suppressWarnings(evaluate_on_rows(code, variables, home, row))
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

# Warn of a term of the formula that depends on the other rows.
check_rowwise <- function(code, column, variables, home, label) {
  if (isTRUE(uses_other_rows(code, column, variables, home))) {
    warn(
      "formula",
      "{.code {label}} depends on the other rows, so it will mean something",
      "else in new data. Compute it beforehand, or write its constants out."
    )
  }
}

# Repeat that warning before a fit is explained, since the explanation is wrong.
recheck_rowwise <- function(blueprint, variables) {
  home <- environment(blueprint$formula)
  computed <- Filter(is.call, blueprint$expressions)
  for (label in names(computed)) {
    code <- computed[[label]]
    column <- evaluate_expression(code, variables, home, label)$column
    check_rowwise(code, column, variables, home, label)
  }
}

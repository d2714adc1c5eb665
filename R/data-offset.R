# An offset is a known part of the latent function, such as the log of an
# exposure. It is the sum of the formula's `offset()` terms and the argument.
# For new rows each is computed again by its *rule*: a list of the `code`, the
# `variables` that it needs, and a `home` with its constants. A rule is empty if
# the code cannot be applied to other rows.

#' Check the value of an offset
#'
#' @param offset Any object.
#' @param count Integer. The number of rows.
#' @param data String. The argument that holds those rows.
#' @return Double vector with an element for each row.
#' @noRd
as_offset <- function(offset, count, data = "data") {
  if (is.logical(offset) && all(is.na(offset))) offset <- as.double(offset)
  as_row_numbers(offset, "offset", count, data)
}

#' Refuse offsets that are not finite
#'
#' @param offset Double vector, or `NULL`.
#' @param rows Integer vector. The row numbers, for messages.
#' @return `offset`.
#' @noRd
check_offset_values <- function(offset, rows = seq_along(offset)) {
  empty <- match(-Inf, offset)
  if (!is.na(empty)) {
    abort(
      "value", "The {.arg offset} is -Inf in row {rows[empty]}, as is log(0).",
      "A row without exposure says nothing about a rate: leave it out."
    )
  }
  check_finite(offset, "offset", rows)
}

#' Read the offsets of a model
#'
#' @param given List from `read_xy()` or `read_formula()`.
#' @param arguments List from `model_arguments()`.
#' @return A list of the `values`, a double vector, and the `rules`; or `NULL`.
#' @noRd
read_offsets <- function(given, arguments) {
  from_x <- is.null(arguments$formula)
  home <- if (from_x) baseenv() else environment(arguments$formula)
  parts <- lapply(given$offset_terms, function(code) {
    if (!arguments$takes_family) {
      abort(
        "formula", "{.fn offset} is for {.fn rvm} and {.fn gaussian_process}.",
        "Here, subtract it from a numeric outcome, as in {.code I(y - z) ~ x}."
      )
    }
    data <- if (from_x) split_columns(as_dense(arguments$x)) else arguments$data
    value <- evaluate_outcome(code, data, home)$value
    list(code = code, home = home, data = data, value = value)
  })
  if (!is.null(arguments[["offset"]])) {
    own <- list(data = arguments$data, value = arguments[["offset"]])
    parts <- c(parts, list(c(arguments$sources$offset, own)))
  }
  if (length(parts) == 0) {
    return(NULL)
  }
  values <- lapply(parts, function(part) as_offset(part$value, NROW(given$y)))
  list(values = Reduce(`+`, values), rules = Map(offset_rule, parts, values))
}

#' Make the rule for one part of an offset
#'
#' It must give some rows their values when it sees each alone.
#'
#' @param part List of its `code`, the `home` in which that was written, and the
#'   `data`: a data frame, a named list or `NULL`.
#' @param values Double vector. Its value at each row.
#' @return List. A rule.
#' @noRd
offset_rule <- function(part, values) {
  data <- part$data
  mentioned <- variable_names(list(part$code))
  variables <- c(
    .subset(data, intersect(mentioned, names(data))),
    look_up(setdiff(mentioned, names(data)), part$home)
  )
  variables <- Filter(function(value) {
    is_bare_vector(value) && length(value) == length(values)
  }, variables)
  holds_alone <- function(row) {
    alone <- suppressWarnings(
      evaluate_on_rows(part$code, variables, part$home, row)
    )
    is.numeric(alone) && length(alone) == 1 + (length(variables) > 0) &&
      isTRUE(all.equal(as.double(alone[1]), values[row]))
  }
  probes <- c(1L, which.min(values), which.max(values), length(values))
  if (!all(vapply(probes, holds_alone, NA))) {
    return(list())
  }
  list(
    code = part$code, variables = lapply(variables, take_rows, integer()),
    home = capture_environment(list(part$code), part$home, names(variables))
  )
}

#' The offsets of new rows
#'
#' @param blueprint List from `new_blueprint()`.
#' @param newdata The rows, in any form that `predict()` takes.
#' @param offset The argument's value, of any type. It replaces the rules.
#' @param count Integer. The number of rows.
#' @return Double vector, which may have missing values; or `NULL` for none.
#' @noRd
new_offsets <- function(blueprint, newdata, offset, count) {
  rules <- blueprint$offset_rules
  if (is.null(rules)) {
    if (is.null(offset)) {
      return(NULL)
    }
    abort("argument", "{.arg offset} is for a model that was fitted with one.")
  }
  values <- if (is.null(offset)) {
    lapply(rules, apply_offset_rule, split_columns(as_dense(newdata)))
  } else {
    list(offset)
  }
  check_offset_values(Reduce(`+`, lapply(values, as_offset, count, "newdata")))
}

#' Compute one part of an offset from new columns
#'
#' @param rule List. A rule.
#' @param columns Named list of the columns of new data.
#' @return The value of its code.
#' @noRd
apply_offset_rule <- function(rule, columns) {
  wanted <- names(rule$variables)
  absent <- setdiff(wanted, names(columns))
  if (length(rule) == 0 || length(absent) > 0) {
    abort(
      "column", "This fit has an offset, which the new rows need too.",
      if (length(absent) > 0) "It comes from {.var {absent}}, which they lack.",
      "You can give its values as {.arg offset}."
    )
  }
  variables <- Map(conform_variable, columns[wanted], rule$variables, wanted)
  evaluate_outcome(rule$code, variables, rule$home)$value
}

# An offset is a known part of the latent function, such as the log of an
# exposure. It is the sum of the formula's `offset()` terms and the argument.
# For new rows each is computed again by its *rule*: a list of the `code`, the
# `variables` that it needs, and a `home` with its constants. A rule is empty if
# the code cannot be applied to other rows.

# For each `offset()` term and for the argument, a list of its `values` and its
# `rule`. `given` is from `read_xy()` or `read_formula()`.
read_offsets <- function(given, arguments) {
  read <- function(code, home, data,
                   value = evaluate_outcome(code, data, home)$value) {
    values <- as_row_numbers(value, "offset", NROW(given$y))
    list(values = values, rule = offset_rule(code, home, data, values))
  }
  if (length(given$offset_terms) > 0 && !"family" %in% arguments$takes) {
    abort(
      "formula", "{.fn offset} is for {.fn rvm} and {.fn gaussian_process}.",
      "Here, subtract it from a numeric outcome, as in {.code I(y - z) ~ x}."
    )
  }
  parts <- lapply(given$offset_terms, read, given$home, given$table)
  if (is.null(arguments[["offset"]])) {
    return(parts)
  }
  own <- arguments$sources$offset
  c(parts, list(read(own$code, own$home, arguments$data, arguments$offset)))
}

# The rule for code from `home`, which has these `values` on `data`.
offset_rule <- function(code, home, data, values) {
  variables <- Filter(function(value) {
    is_bare_vector(value) && length(value) == length(values)
  }, mentioned_values(code, data, home))
  term <- list(code = code, column = values)
  if (!isFALSE(uses_other_rows(term, variables, home))) {
    return(list())
  }
  list(
    code = code, variables = lapply(variables, take_rows, integer()),
    home = capture_environment(list(code), home, names(variables))
  )
}

# The offsets of `count` new rows, or `NULL` for none. An `offset` that is given
# replaces the rules.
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
  values <- lapply(values, as_row_numbers, "offset", count, "newdata")
  check_row_numbers(Reduce(`+`, values), "offset")
}

# Compute one part of an offset from new columns.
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

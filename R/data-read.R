#' Describe how inputs and outcome are made from variables
#'
#' @param inputs Character vector. The names of the model's terms.
#' @param terms List, for each input the places of the columns that it
#'   multiplies: one, unless it is an interaction.
#' @param named Logical. Did the user name the variables?
#' @param formula Formula with a captured environment, or `NULL`.
#' @param expressions Named list of the code for each column; `NULL` when the
#'   columns are the variables.
#' @param intercept Logical. Does the formula allow an intercept?
#' @param outcome String. The outcome's name.
#' @param outcome_expression Call or symbol that gives the outcome.
#' @param outcome_variables Character vector of the variables that it needs.
#' @param outcome_sources Named list of those variables without their rows, if
#'   the outcome is computed from them.
#' @return A list of the arguments.
#' @noRd
new_recipe <- function(inputs, terms = as.list(seq_along(inputs)), named = TRUE,
                       formula = NULL, expressions = NULL, intercept = TRUE,
                       outcome = "y", outcome_expression = as.name(outcome),
                       outcome_variables = setdiff(outcome, inputs),
                       outcome_sources = NULL) {
  mget(names(formals()))
}

#' Read the `x` and `y` interface
#'
#' A model frame, such as parsnip gives, names an offset's column `offset(z)`.
#'
#' @param x Matrix, data frame, vector or list.
#' @param y The outcome, of any type.
#' @param readers List from `input_readers()`.
#' @param several Logical. May the outcome have several columns?
#' @return A list: `variables`, a named list; `y`; `row_names`, a character
#'   vector or `NULL`; `offset_terms`, a list of code, with the `table` and the
#'   `home` in which to evaluate it; and `recipe`, from `new_recipe()`.
#' @noRd
read_xy <- function(x, y, readers, several = FALSE) {
  inputs <- read_inputs(x, "x", readers)
  y <- as_outcome(y, "y", several)
  check_length(y, NROW(inputs$variables[[1]]), "y", "x")
  offsets <- grepl("^(stats::)?offset[(].*[)]$", names(inputs$variables))
  if (all(offsets)) abort("column", "{.arg x} has no inputs, only an offset.")
  variables <- inputs$variables[!offsets]
  list(
    variables = variables, y = y, row_names = given_row_names(x),
    offset_terms = lapply(names(inputs$variables)[offsets], as.name),
    table = inputs$variables, home = baseenv(),
    recipe = new_recipe(names(variables), named = inputs$named)
  )
}

# Split a set of inputs into a list of its `variables`, and say whether they
# were `named` by the user.
read_inputs <- function(x, name, readers) {
  x <- as_dense(x)
  single <- is_bare_vector(x) || is_bare_list(x)
  check_argument(
    is.data.frame(x) || is.matrix(x) || single,
    x, name, "a data frame, a matrix, a vector or a list of inputs"
  )
  whole <- is.matrix(x) && "a kernel matrix" %in% kinds_taken(readers)
  variables <- if (single || whole) list(x) else split_columns(x)
  if (is.data.frame(x)) {
    check_unambiguous(names(x), names(x), name)
    variables <- without_geometry(variables)
  }
  if (length(variables) == 0) {
    abort("column", "{.arg {name}} has no columns; it needs at least one.")
  }
  named <- are_usable_names(names(variables))
  if (!named) names(variables) <- default_names(length(variables))
  list(variables = Map(as_variable, variables, names(variables)), named = named)
}

# Name the columns of an `x` that has no names.
default_names <- function(count) {
  if (count == 1) "x" else paste0("x", seq_len(count))
}

# Read the formula interface, into the same list as `read_xy()` gives.
read_formula <- function(formula, data, several = FALSE) {
  home <- environment(formula)
  parts <- parse_formula(formula, data)
  response <- formula[[2]]
  outcome <- code_label(response)
  left <- evaluate_outcome(response, data, home)
  y <- as_outcome(bound_outcomes(left, response), outcome, several)
  if (is.data.frame(data)) check_length(y, nrow(data), outcome, "data")
  variables <- find_variables(parts$expressions, data, home, NROW(y))
  Map(check_length, variables, NROW(y), names(variables), outcome)
  outcome_variables <- Filter(
    function(name) name %in% names(data) || has_rows(name, home, NROW(y)),
    names(left$used)
  )
  sources <- Filter(is_bare_vector, left$used[outcome_variables])
  formula <- parts$formula
  environment(formula) <- capture_environment(
    Filter(is.call, c(response, parts$expressions)), home,
    bound = c(names(variables), outcome_variables)
  )
  list(
    variables = variables, y = y, row_names = given_row_names(data),
    offset_terms = parts$offset_terms, table = data, home = home,
    recipe = new_recipe(
      parts$inputs, parts$terms,
      formula = formula, expressions = parts$expressions,
      intercept = parts$intercept, outcome = outcome,
      outcome_expression = with_fixed_status(
        freeze_expression(left$value, response), left$value, data, home
      ),
      outcome_variables = outcome_variables,
      outcome_sources = if (is.call(response)) lapply(sources, `[`, 0)
    )
  )
}

# Collect the variables of a formula's right side. Without `data`, a name is a
# variable if it has a value for each row, and otherwise a constant, like the
# `k` of `poly(x, k)`.
find_variables <- function(expressions, data, home, count) {
  mentioned <- variable_names(expressions)
  outside <- setdiff(mentioned, names(data))
  constants <- Filter(function(name) {
    exists(name, home) && !has_rows(name, home, count)
  }, outside)
  # Each term needs a variable, so a constant that stands alone is a mistake.
  if (length(constants) > 0) {
    for (needs in lapply(expressions, function(e) variable_names(list(e)))) {
      if (all(needs %in% constants)) constants <- setdiff(constants, needs)
    }
  }
  wanted <- setdiff(mentioned, constants)
  data <- data %||% look_up(wanted, home)
  check_present(wanted, names(data), "data")
  Map(as_variable, .subset(data, wanted), wanted)
}

# List the variables and constants that code mentions.
variable_names <- function(code) {
  symbols <- vapply(code, is.symbol, NA)
  found <- c(
    as.character(lapply(code[symbols], as.character)),
    if (!all(symbols)) global_names(code[!symbols])$variables
  )
  # They keep the order in which they were written.
  intersect(c(unlist(lapply(code, all.names)), found), found)
}

# Does a name outside the data hold a value for each row?
has_rows <- function(name, home, count) {
  count > 1 && NROW(get0(name, home)) == count
}

# Write code as a name for messages and columns.
code_label <- function(code) {
  if (is.symbol(code)) as.character(code) else deparse1(code)
}

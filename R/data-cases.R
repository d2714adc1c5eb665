# Beside its inputs, a row has an outcome and up to four numbers: its `weights`,
# `precision`, `offset` and `trials`. Training data, chunks and updates all read
# these by `read_cases()`, and judge what is missing by `required_values()`.

# Check the `numbers` of some rows, a named list from `as_row_numbers()`, and
# join them to the list from `read_outcome()`. This gives the `cases` of
# `new_response()`, which may still have missing values.
read_cases <- function(outcome, numbers, family, rows) {
  Map(check_row_numbers, numbers, names(numbers), list(rows))
  cases <- c(outcome, Filter(Negate(is.null), numbers))
  if (!is.null(cases$precision) && !has_noise(cases, family)) refuse_precision()
  # A row of no precision or no trials says nothing, so its weight is 0.
  empty <- (cases$precision %||% cases$trials) %in% 0
  if (any(empty)) cases$weights <- (cases$weights %||% 1) * !empty
  cases
}

# An argument with a number for each of `count` rows, or one for all, as a
# double vector. `data` names the argument that holds the rows.
as_row_numbers <- function(value, name, count, data = "data") {
  if (is.null(value)) {
    return(NULL)
  }
  # A column that is blank throughout a file is read as logical.
  blank <- is.logical(value) && all(is.na(value))
  check_argument(is.numeric(value) || blank, value, name, "a numeric vector")
  value <- as.double(simplify_variable(value))
  if (length(value) == 1) value <- rep(value, count)
  check_length(value, count, name, data)
  value
}

# Such numbers must be finite or missing, and only an offset may be negative.
check_row_numbers <- function(value, name, rows = seq_along(value)) {
  if (name == "offset" && -Inf %in% value) {
    abort(
      "value", "The {.arg offset} is -Inf in row {rows[which.min(value)]},",
      "as is log(0).",
      "A row without exposure says nothing about a rate: leave it out."
    )
  }
  check_finite(value, name, rows)
  negative <- if (name == "offset") NA else match(TRUE, value < 0)
  if (!is.na(negative)) {
    abort(
      "weights", "{.arg {name}} is negative in row {rows[negative]}.",
      "Give every row a number that is 0 or more."
    )
  }
  value
}

# The values that a row cannot do without, as a list. Of several outcomes it
# needs only one, because each outcome is fitted to the rows that have it.
required_values <- function(cases) {
  if (is.matrix(cases$y)) cases$y <- rowMeans(cases$y, na.rm = TRUE)
  replace(cases, c("trials", "censoring"), NULL)
}

#' Read the rows that a model is first fitted to
#'
#' `subset` comes first, so that it equals subsetting the data.
#'
#' @param given List from `read_xy()` or `read_formula()`, with the `numbers`
#'   of `read_cases()`.
#' @param arguments List from `model_arguments()`, with the value of `subset`.
#' @return A list: the elements of `read_cases()` and `compute_columns()`,
#'   without missing values; any `gaps`; and `rows`, `dropped` and `na_action`,
#'   as in `training_data()`.
#' @noRd
usable_cases <- function(given, arguments) {
  recipe <- given$recipe
  family <- arguments$family
  count <- NROW(given$y)
  rows <- subset_rows(arguments$subset, count, given$row_names)
  if (!is.null(arguments$subset)) {
    by_row <- c("variables", "numbers")
    given[by_row] <- lapply(given[by_row], lapply, take_rows, rows)
    given$y <- take_rows(given$y, rows)
  }
  if (!arguments$few_rows) check_row_count(length(rows))
  if (!is.call(recipe$outcome_expression)) {
    check_categories(given$y, recipe$outcome)
  }
  y <- as_column(check_finite(given$y, recipe$outcome, rows))
  outcome <- read_outcome(family, y, recipe$outcome, rows)
  cases <- read_cases(outcome, given$numbers, family, rows)
  inputs <- compute_columns(
    recipe$expressions, given$variables, environment(recipe$formula), rows,
    learn = TRUE, claims = recipe$claims
  )
  inputs$items <- place_precomputed(inputs$items, recipe$claims, rows, count)
  plain <- intersect(names(inputs$columns), names(given$variables))
  plain <- setdiff(plain, names(inputs$items))
  Map(check_categories, given$variables[plain], plain)
  required <- required_values(cases)
  names(required)[1] <- recipe$outcome
  # Only gaps in numbers and categories can be filled.
  fills <- identical(arguments$na_action, stats::na.pass)
  needed <- !fills | names(inputs$columns) %in% names(inputs$items)
  gaps <- names(Filter(anyNA, c(required, inputs$columns[needed])))
  cases$rows <- rows
  if (length(gaps) > 0) {
    kept <- apply_na_action(
      inputs$columns[needed], required,
      if (fills) stats::na.omit else arguments$na_action,
      given$row_names[rows] %||% rows
    )
    inputs$columns[needed] <- kept$columns
    inputs$columns[!needed] <-
      lapply(inputs$columns[!needed], take_rows, kept$places)
    cases <- lapply(cases, take_rows, kept$places)
    cases$na_action <- kept$dropped
    cases$dropped <- rows[kept$dropped]
  }
  # A factor takes its levels from the rows.
  few_rows <- arguments$few_rows && !any(vapply(inputs$columns, is.factor, NA))
  if (!few_rows) check_row_count(length(cases$rows), gaps)
  if (!few_rows || sum(cases$weights > 0) > 1) check_weight_total(cases$weights)
  c(cases, if (fills) with_learned_gaps(inputs, cases$weights) else inputs)
}

# The numbers of the rows that `subset` keeps, out of `count`.
subset_rows <- function(subset, count, row_names = NULL) {
  if (is.null(subset)) {
    return(seq_len(count))
  }
  if (is.logical(subset)) {
    check_length(subset, count, "subset", "data")
    return(which(as.vector(subset)))
  }
  rows <- subset
  if (is.character(rows)) rows <- match(rows, row_names %||% seq_len(count))
  check_argument(
    is.numeric(rows) && all(abs(rows) <= count & rows == round(rows)) &&
      (all(rows >= 0) || all(rows <= 0)),
    subset, "subset", "logical, or the numbers or names of rows in the data"
  )
  seq_len(count)[rows]
}

# Let `na.action` drop rows with missing values, or fill in their input
# `columns`. `labels` names the rows. This gives the `columns` of the rows that
# are left, their `places`, and those `dropped`, as `naresid()` takes them.
apply_na_action <- function(columns, required, action, labels) {
  table <- as_frame(c(columns, required, list("(place)" = seq_along(labels))))
  result <- tryCatch(
    action(structure(table, row.names = labels)),
    error = identity
  )
  valid <- is.data.frame(result) && length(result) == length(table)
  kept <- split_columns(if (valid) result else table)
  places <- kept[["(place)"]]
  columns <- kept[seq_along(columns)]
  gaps <- names(Filter(anyNA, c(lapply(required, take_rows, places), columns)))
  if (length(gaps) > 0) {
    abort(
      "missing", "There are missing values in {.var {gaps}}.",
      if (inherits(result, "error")) {
        "{.arg na.action} stopped with: {conditionMessage(result)}."
      },
      "Drop their rows with {.code na.action = na.omit}, or let the model fill",
      "in its inputs with {.code na.action = na.pass}."
    )
  }
  list(columns = columns, places = places, dropped = attr(result, "na.action"))
}

# Refuse fewer than two rows. `gaps` names the columns that cost rows.
check_row_count <- function(count, gaps = NULL) {
  if (count < 2) {
    abort(
      "rows", "A model needs at least 2 rows; the data have {count} usable.",
      if (length(gaps) > 0) {
        "Rows were dropped for missing values in {.var {gaps}}."
      }
    )
  }
}

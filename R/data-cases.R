#' Select the rows that a model is fitted to
#'
#' `subset` comes first, so that it equals subsetting the data.
#'
#' @param given List from `read_xy()` or `read_formula()`.
#' @param arguments List from `model_arguments()`.
#' @return A list: the elements of `compute_columns()`; `y`; `weights`,
#'   `precision`, `offset` and `trials`, double vectors or `NULL`; `rows`, an
#'   integer vector; and `na_action`.
#' @noRd
usable_cases <- function(given, arguments) {
  recipe <- given$recipe
  variables <- given$variables
  cases <- list(
    y = given$y,
    weights = as_case_weights(arguments$weights, NROW(given$y)),
    precision = as_precision(arguments$precision, NROW(given$y)),
    offset = given$offsets$values,
    rows = seq_len(NROW(given$y))
  )
  if (!is.null(arguments$subset)) {
    rows <- subset_rows(arguments$subset, NROW(given$y), given$row_names)
    variables <- lapply(variables, take_rows, rows)
    cases <- lapply(cases, take_rows, rows)
  }
  if (!arguments$few_rows) check_row_count(length(cases$rows))
  if (!is.call(recipe$outcome_expression)) {
    check_categories(cases$y, recipe$outcome)
  }
  cases$y <- as_column(check_finite(cases$y, recipe$outcome, cases$rows))
  check_weight_values(cases$weights, cases$rows)
  check_precision_values(cases$precision, cases$rows)
  check_offset_values(cases$offset, cases$rows)
  cases <- c(cases, compute_columns(
    recipe$expressions, variables, environment(recipe$formula), cases$rows,
    learn = TRUE, claims = recipe$claims
  ))
  check_square(cases$items, recipe$claims, NROW(given$y))
  as_given <- intersect(names(cases$columns), names(variables))
  as_given <- setdiff(as_given, names(cases$items))
  Map(check_categories, variables[as_given], as_given)
  gaps <- columns_with_gaps(cases, recipe$outcome)
  if (length(gaps) > 0) {
    cases <- with_partial_outcomes(cases, arguments$family, function(cases) {
      apply_na_action(
        cases, arguments$na_action, recipe$outcome, given$row_names
      )
    })
  }
  outcome <- read_outcome(arguments$family, cases$y, recipe$outcome, cases$rows)
  cases[names(outcome)] <- outcome
  cases["weights"] <- list(informative_weights(cases))
  # A factor takes its levels from the rows.
  few_rows <- arguments$few_rows && !any(vapply(cases$columns, is.factor, NA))
  if (!few_rows) check_row_count(length(cases$rows), gaps)
  if (!few_rows || sum(cases$weights > 0) > 1) check_weight_total(cases$weights)
  cases
}

#' Turn the `subset` argument into row numbers
#'
#' @param subset The argument's value: logical, row numbers or row names.
#' @param count Integer. The number of rows.
#' @param row_names Character vector or `NULL`.
#' @return Integer vector.
#' @noRd
subset_rows <- function(subset, count, row_names) {
  if (is.logical(subset)) {
    check_length(subset, count, "subset", "data")
    return(which(as.vector(subset)))
  }
  rows <- if (is.character(subset)) {
    match(subset, if (is.null(row_names)) seq_len(count) else row_names)
  } else {
    subset
  }
  check_argument(
    is.numeric(rows) && all(abs(rows) <= count & rows == round(rows)) &&
      (all(rows >= 0) || all(rows <= 0)),
    subset, "subset", "logical, or the numbers or names of rows in the data"
  )
  seq_len(count)[rows]
}

#' Name the columns that have missing values
#'
#' @param cases List, as from `usable_cases()`.
#' @param outcome String. The outcome's name.
#' @return Character vector.
#' @noRd
columns_with_gaps <- function(cases, outcome) {
  c(
    if (anyNA(cases$y)) outcome,
    names(cases$columns)[vapply(cases$columns, anyNA, NA)],
    Filter(function(name) anyNA(cases[[name]]), row_numbers)
  )
}

# The arguments that give each row a number.
row_numbers <- c("weights", "precision", "offset")

#' Hide the gaps of rows that have some of several outcomes, while rows are cut
#'
#' @param cases List with the outcomes `y`, which are finite or missing.
#' @param family A `bayeskern_family`, or `NULL` if the outcome is to choose it.
#' @param cut Function that gives `cases` without its incomplete rows.
#' @return Its result.
#' @noRd
with_partial_outcomes <- function(cases, family, cut) {
  if (!is.matrix(cases$y) || isFALSE(family$conjugate)) {
    return(cut(cases))
  }
  cases$y[is.na(cases$y) & has_outcome(cases$y)] <- Inf
  cases <- cut(cases)
  cases$y[is.infinite(cases$y)] <- NA
  cases
}

# Which rows have at least one of several outcomes?
has_outcome <- function(y) rowSums(!is.na(y)) > 0

#' Let `na.action` drop or fill the rows with missing values
#'
#' @param cases List, as from `usable_cases()`.
#' @param action Function of a data frame.
#' @param outcome String. The outcome's name.
#' @param row_names Character vector for the data as given, or `NULL`.
#' @return `cases`, without missing values.
#' @noRd
apply_na_action <- function(cases, action, outcome, row_names) {
  extras <- list(cases$y, "(rows)" = cases$rows)
  names(extras)[1] <- outcome
  for (name in row_numbers) extras[[sprintf("(%s)", name)]] <- cases[[name]]
  table <- structure(
    c(cases$columns, extras),
    class = "data.frame",
    row.names = if (is.null(row_names)) cases$rows else row_names[cases$rows]
  )
  result <- tryCatch(action(table), error = identity)
  if (is.data.frame(result) && length(result) == length(table)) {
    inputs <- seq_along(cases$columns)
    kept <- split_columns(result)
    cases$columns <- kept[inputs]
    cases$y <- kept[[length(inputs) + 1]]
    cases$dropped <- cases$rows[attr(result, "na.action")]
    cases$rows <- kept[["(rows)"]]
    cases[row_numbers] <- kept[sprintf("(%s)", row_numbers)]
    cases$na_action <- attr(result, "na.action")
  }
  gaps <- columns_with_gaps(cases, outcome)
  if (length(gaps) > 0) {
    abort(
      "missing", "There are missing values in {.var {gaps}}.",
      if (inherits(result, "error")) {
        "{.arg na.action} stopped with: {conditionMessage(result)}."
      },
      "Fill them in, or drop their rows with {.code na.action = na.omit}."
    )
  }
  cases
}

#' Refuse data with too few rows
#'
#' @param count Integer. The number of usable rows.
#' @param gaps Character vector of the columns for which rows were dropped.
#' @return `NULL`.
#' @noRd
check_row_count <- function(count, gaps = character()) {
  if (count < 2) {
    abort(
      "rows", "A model needs at least 2 rows; the data have {count} usable.",
      if (length(gaps) > 0) {
        "Rows were dropped for missing values in {.var {gaps}}."
      }
    )
  }
}

#' Check the type and length of the `weights` argument
#'
#' @param weights The argument's value, of any type.
#' @param count Integer. The number of rows.
#' @return Double vector, or `NULL`.
#' @noRd
as_case_weights <- function(weights, count) {
  if (is.null(weights)) {
    return(NULL)
  }
  check_argument(is.numeric(weights), weights, "weights", "a numeric vector")
  weights <- as.double(simplify_variable(weights))
  check_length(weights, count, "weights", "data")
  weights
}

#' Refuse weights that cannot be counts
#'
#' @param weights Double vector, or `NULL`.
#' @param rows Integer vector. The row numbers, for messages.
#' @return `NULL`.
#' @noRd
check_weight_values <- function(weights, rows) {
  check_finite(weights, "weights", rows)
  negative <- match(TRUE, weights < 0)
  if (!is.na(negative)) {
    abort(
      "weights", "{.arg weights} is negative in row {rows[negative]}.",
      "A weight is the number of times that its row counts: 0 or more."
    )
  }
}

#' Check that the weights leave enough data to learn from
#'
#' @param weights Double vector without missing values, or `NULL`.
#' @return `NULL`.
#' @noRd
check_weight_total <- function(weights) {
  if (is.null(weights)) {
    return(NULL)
  }
  count <- sum(weights > 0)
  if (count < 2) {
    abort(
      "rows",
      "A model needs at least 2 rows with positive {.arg weights}, not {count}."
    )
  }
  if (sum(weights) < max(count / 5, 1.5)) {
    warn(
      "weights",
      "{.arg weights} are counts, so these {count} rows carry the evidence",
      "of only {signif(sum(weights), 3)}.",
      "If they are relative weights, divide them by their mean."
    )
  }
}

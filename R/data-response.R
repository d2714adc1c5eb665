# The response record holds the outcome and all else that comes with a row. Each
# element has a value for every row, or is `NULL`, so code that takes or joins
# rows needs no list of them. Only an encoded one has more: its `family`.

#' Make a response record
#'
#' @param cases List with these elements, of which all but the first may be
#'   `NULL`:
#'   * `y`: a double vector in the data's units, or a factor; for several
#'     outcomes, a double matrix. With `trials`, the proportion of successes.
#'   * `weights`, `precision`, `offset`, `trials`, `censoring`: double vectors.
#' @param class_weights Named double vector, or `NULL`.
#' @return A list of `y`, `case_weights`, any `row_conditions()`, and the
#'   `weights` with which rows count: the case weight times the class weight.
#' @noRd
new_response <- function(cases, class_weights = NULL) {
  response <- c(
    list(y = cases$y, case_weights = cases$weights), row_conditions(cases)
  )
  response$weights <- case_weights(response)
  if (!is.null(class_weights) && !is.null(cases$y)) {
    response$weights <- response$weights *
      weight_of_class(class_weights, cases$y)
  }
  response
}

# Any `precision`, `offset`, `trials` and `censoring` of some rows: what the
# likelihood of an outcome depends on, beside its inputs.
row_conditions <- function(rows, wanted = c(given_conditions, "censoring")) {
  Filter(Negate(is.null), rows[names(rows) %in% wanted])
}

# Those that a user may give for a new outcome.
given_conditions <- c("precision", "offset", "trials")

# The weight of each row, without that of its class.
case_weights <- function(response) {
  response$case_weights %||% rep(1, NROW(response$y))
}

# The outcome of a regression, less any offset.
net_outcome <- function(response) {
  if (is.null(response$offset)) response$y else response$y - response$offset
}

# Take rows of a response record.
response_rows <- function(response, rows) {
  by_row <- names(response) != "family"
  replace(response, by_row, lapply(response[by_row], take_rows, rows))
}

# Put one response record below another. A factor gets the levels of both.
join_responses <- function(first, second) {
  first$case_weights <- case_weights(first)
  second$case_weights <- case_weights(second)
  # If the new rows have no precisions, any of the old were learned, and go.
  first$precision <- if (!is.null(second$precision)) {
    rep_len(row_precisions(first), NROW(first$y))
  }
  joined <- Map(stack_rows, first, second[names(first)])
  oldClass(joined$y) <- oldClass(first$y)
  joined
}

# Sum the weights of each class that has any. `NULL` weights are ones.
class_totals <- function(y, weights) {
  totals <- if (is.null(weights)) {
    stats::setNames(tabulate(y, nlevels(y)), levels(y))
  } else {
    vapply(split(weights, y), sum, 0)
  }
  totals[totals > 0]
}

# Turn the `class_weights` argument into a weight for each of the
# `class_totals()`, or `NULL`. A class that it does not name gets 1.
as_class_weights <- function(value, totals, levels) {
  if (is.null(value)) {
    return(NULL)
  }
  if (identical(value, "balanced")) {
    return(sum(totals) / (length(totals) * totals))
  }
  check_argument(
    is.numeric(value) && are_usable_names(names(value)) &&
      all(is.finite(value) & value > 0 | !names(value) %in% names(totals)),
    value, "class_weights", "\"balanced\" or positive numbers named by class"
  )
  if (!all(names(value) %in% levels)) {
    abort(
      "argument",
      "{.arg class_weights} names {.val {setdiff(names(value), levels)}}.",
      "The classes are {.val {levels}}."
    )
  }
  weights <- as.double(value)[match(names(totals), names(value))]
  stats::setNames(replace(weights, is.na(weights), 1), names(totals))
}

# The class weight of each label: 1 for a class that is not named.
weight_of_class <- function(class_weights, y) {
  named <- match(levels(y), names(class_weights))
  replace(as.double(class_weights)[named], is.na(named), 1)[y]
}

# What turns a proportion into a count of successes: the trials, or at least 1.
tally_scale <- function(rows) pmax(rows$trials %||% 1, 1)

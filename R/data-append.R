# Rows that arrive after a model was fitted, for `add_observations()`.

#' Encode more rows
#'
#' @param training List from `training_data()`.
#' @param family The fit's `bayeskern_family`.
#' @param x,y The arguments' values, of any type.
#' @param numbers List of the values of `weights`, `precision` and `offset`.
#' @return A list: the `cases` of `new_response()`, `x`, the plotted `variables`
#'   and all those `given`, for the complete rows; and `complete`, a logical
#'   vector for all.
#' @noRd
read_observations <- function(training, family, x, y, numbers) {
  blueprint <- training$blueprint
  if ("a kernel matrix" %in% blueprint$claims) {
    abort(
      "unsupported", "A precomputed kernel has no values among new rows.",
      "Fit again, to the kernel matrix of all the rows."
    )
  }
  variables <- new_variables(blueprint, x)
  inputs <- encode_inputs(blueprint, variables)
  rows <- seq_along(inputs$complete)
  count <- length(rows)
  cases <- c(read_new_outcomes(blueprint, family, x, y, count, "x"), list(
    weights = as_case_weights(numbers$weights, count) %||% rep(1, count),
    precision = added_precision(training, family, numbers$precision, count),
    offset = new_offsets(blueprint, x, numbers$offset, count)
  ))
  check_weight_values(cases$weights, rows)
  needed <- cases
  if (is.matrix(cases$y)) needed$y <- ifelse(has_outcome(cases$y), 0, NA)
  complete <- inputs$complete & complete_rows(needed)
  cases <- lapply(cases, take_rows, complete)
  cases$weights <- informative_weights(cases)
  list(
    cases = cases, x = take_rows(inputs$x, complete[inputs$complete]),
    variables = plotted_variables(variables, complete),
    given = lapply(variables, take_rows, complete),
    complete = complete
  )
}

#' Append rows to those that a fit keeps
#'
#' @param training List from `training_data()`.
#' @param added List from `read_observations()`.
#' @param known Character vector of the classes so far, or `NULL`.
#' @return A list like `training`. The class weights stay; a new class has 1.
#' @noRd
append_training <- function(training, added, known) {
  blueprint <- training$blueprint
  seen <- length(training$rows) + length(training$na_action)
  given <- training$rows_given
  training$x <- stack_inputs(training$x, added$x)
  items <- attr(training$x, "items")
  for (name in names(items)) {
    training$x[, blueprint$inputs[blueprint$assign] == name] <-
      item_codes(items[[name]])
  }
  if (!all(added$complete)) {
    training$dropped <- c(training$dropped, given + which(!added$complete))
    dropped <- training$na_action
    training$na_action <- structure(
      c(dropped, seen + which(!added$complete)),
      class = if (is.null(dropped)) "omit" else class(dropped)
    )
  }
  if (!is.null(training$variables)) {
    training$variables <- list2DF(Map(c, training$variables, added$variables))
  }
  training$given <- NULL
  response <- new_response(added$cases, training$class_weights)
  training$response <- join_responses(training$response, response)
  training$sample <- extended_sample(training, added$given)
  if (is.factor(response$y)) {
    training$blueprint$outcome_levels <- levels(response$y)
    classes <- union(known, present_levels(response$y[response$weights > 0]))
    if (!all(classes %in% known)) {
      check_label_spelling(classes, blueprint$outcome)
    }
  }
  training$rows <- c(training$rows, given + which(added$complete))
  training$rows_given <- given + length(added$complete)
  training["row_names"] <- list(NULL)
  training
}

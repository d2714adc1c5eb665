# Rows that arrive after a model was fitted, for `add_observations()`.

#' Encode more rows
#'
#' @param training List from `training_data()`.
#' @param x,y,weights,precision The arguments' values, of any type.
#' @return A list: `x`, `y`, `weights`, `precision` and the plotted `variables`
#'   of the complete rows, and `complete`, a logical vector for all.
#' @noRd
read_observations <- function(training, x, y, weights, precision) {
  blueprint <- training$blueprint
  if ("a kernel matrix" %in% blueprint$claims) {
    abort(
      "unsupported", "A precomputed kernel has no values among new rows.",
      "Fit again, to the kernel matrix of all the rows."
    )
  }
  variables <- table_variables(blueprint, as_new_table(x, blueprint$prototypes))
  inputs <- encode_inputs(blueprint, variables)
  rows <- seq_along(inputs$complete)
  if (!is.null(y)) y <- conform_outcome(blueprint, y, "y")
  y <- y %||% encode_outcome(blueprint, x) %||% abort(
    "column", "Cannot find the outcome {.var {blueprint$outcome}}.",
    "Put it among the new data, or give it as {.arg y}."
  )
  check_length(y, length(rows), "y", "x")
  weights <- as_case_weights(weights, length(rows)) %||% rep(1, length(rows))
  check_weight_values(weights, rows)
  precision <- added_precision(training, precision, length(rows))
  complete <- inputs$complete & !is.na(y) & !is.na(weights * (precision %||% 1))
  list(
    x = take_rows(inputs$x, complete[inputs$complete]),
    y = y[complete], precision = precision[complete],
    weights = informative_weights(weights[complete], precision[complete]),
    variables = plotted_variables(variables, complete),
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
  items <- attr(training$x, "items")
  training$x <- rbind(training$x, added$x)
  for (name in names(items)) {
    joined <- c(items[[name]], attr(added$x, "items")[[name]])
    attr(training$x, "items")[[name]] <- joined
    training$x[, blueprint$inputs[blueprint$assign] == name] <-
      item_codes(joined)
  }
  if (!all(added$complete)) {
    dropped <- training$na_action
    training$na_action <- structure(
      c(dropped, seen + which(!added$complete)),
      class = if (is.null(dropped)) "omit" else class(dropped)
    )
  }
  if (!is.null(training$variables)) {
    training$variables <- list2DF(Map(c, training$variables, added$variables))
  }
  response <- new_response(
    added$y, added$weights, training$class_weights, added$precision
  )
  training$response <- join_responses(training$response, response)
  if (is.factor(added$y)) {
    training$blueprint$outcome_levels <- levels(added$y)
    classes <- union(known, present_levels(added$y[added$weights > 0]))
    if (!all(classes %in% known)) {
      check_label_spelling(classes, blueprint$outcome)
    }
  }
  training$rows <- c(training$rows, given + which(added$complete))
  training$rows_given <- given + length(added$complete)
  training["row_names"] <- list(NULL)
  training
}

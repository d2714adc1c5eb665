# Rows that arrive after the encoding was learned: a chunk, or an update.

#' Read and encode more rows, and leave out the incomplete ones
#'
#' @param blueprint List from `new_blueprint()`.
#' @param family A `bayeskern_family`, or `NULL`.
#' @param data The rows, in any form that `predict()` takes.
#' @param y The outcomes, of any type; or `NULL` to find them in `data`.
#' @param numbers List of the values of any `weights`, `precision` and `offset`.
#' @param weightless Logical. Keep the rows of weight zero?
#' @return A list: which rows were `kept`, a logical vector; their `cases` and
#'   encoded inputs `x`; and the `variables` of all the rows.
#' @noRd
read_rows <- function(blueprint, family, data, y, numbers, weightless = TRUE) {
  variables <- new_variables(blueprint, data)
  count <- NROW(variables[[1]])
  outcome <- read_new_outcomes(blueprint, family, data, y, count, "x")
  numbers$offset <- new_offsets(blueprint, data, numbers$offset, count)
  for (name in names(numbers)) {
    numbers[[name]] <- as_row_numbers(numbers[[name]], name, count, "x")
  }
  cases <- read_cases(outcome, numbers, family, seq_len(count))
  wanted <- complete_rows(required_values(cases)) &
    (weightless | (cases$weights %||% 1) > 0)
  inputs <- encode_variables(blueprint, variables, wanted = wanted)
  list(
    kept = inputs$complete, cases = lapply(cases, take_rows, inputs$complete),
    x = inputs$x, variables = variables
  )
}

# Append the result of `read_rows()` to the rows that a fit keeps. The `known`
# classes keep their weights, and a new class has 1.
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
  if (!all(added$kept)) {
    training$dropped <- c(training$dropped, given + which(!added$kept))
    training$na_action <- structure(
      c(training$na_action, seen + which(!added$kept)),
      class = oldClass(training$na_action) %||% "omit"
    )
  }
  variables <- lapply(added$variables, take_rows, added$kept)
  response <- new_response(added$cases, training$class_weights)
  training$response <- join_responses(training$response, response)
  training$sample <- extended_sample(training, variables)
  if (is.factor(response$y)) {
    training$blueprint$outcome_levels <- levels(response$y)
    classes <- union(known, present_levels(response$y[response$weights > 0]))
    if (!all(classes %in% known)) {
      check_label_spelling(classes, blueprint$outcome)
    }
  }
  training$rows <- c(training$rows, given + which(added$kept))
  training$rows_given <- given + length(added$kept)
  training["row_names"] <- list(NULL)
  training
}

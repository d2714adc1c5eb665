# Rows that arrive after the encoding was learned: a chunk, an update, or the
# data on which a fit is explained.

#' Read and encode more rows, and leave out the incomplete ones
#'
#' @param encoding List of a `blueprint`, and any `family` and `class_weights`.
#' @param data The rows, in any form that `predict()` takes.
#' @param numbers List of the values of any `weights`, `precision` and `offset`.
#' @param outcomes Function from the number of rows to their `read_outcome()`,
#'   or to `NULL` if none are needed.
#' @param keep Function from their `read_cases()` to which rows may stay.
#' @param allowed List, for each column the labels that it may have.
#' @return A list: which rows were `kept`, a logical vector; and their
#'   `variables`, encoded inputs `x` and `response`.
#' @noRd
read_rows <- function(encoding, data, numbers, outcomes,
                      keep = function(cases) TRUE,
                      allowed = encoding$blueprint$levels) {
  blueprint <- encoding$blueprint
  variables <- new_variables(blueprint, data)
  count <- NROW(variables[[1]])
  outcome <- outcomes(count)
  numbers$offset <- new_offsets(blueprint, data, numbers$offset, count)
  numbers <- Map(as_row_numbers, numbers, names(numbers), count, "x")
  cases <- read_cases(outcome, numbers, encoding$family, seq_len(count))
  wanted <- complete_rows(required_values(cases)) & keep(cases)
  inputs <- encode_variables(blueprint, variables, allowed, wanted = wanted)
  kept <- inputs$complete
  cases <- lapply(cases, take_rows, kept)
  list(
    kept = kept, variables = lapply(variables, take_rows, kept), x = inputs$x,
    response = new_response(cases, encoding$class_weights)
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
  response <- added$response
  training$response <- join_responses(training$response, response)
  training$sample <- extended_sample(training, added$variables)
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

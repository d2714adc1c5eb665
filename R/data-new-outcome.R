# Read the outcomes of new rows, which are given apart or among their inputs.
read_new_outcomes <- function(blueprint, family, newdata, y, count, name) {
  if (!is.null(y)) y <- conform_outcome(blueprint, y, "y")
  y <- y %||% encode_outcome(blueprint, newdata) %||% abort(
    "column", "Cannot find the outcome {.var {blueprint$outcome}}.",
    "Put it among the new data, or give it as {.arg y}."
  )
  check_length(y, count, "y", name)
  read_outcome(family, y, blueprint$outcome, seq_len(count))
}

# The outcome of every row of new data, or `NULL` if they do not have it. A
# factor has the training levels, and then any new ones.
encode_outcome <- function(blueprint, newdata) {
  needed <- blueprint$outcome_variables
  present <- if (is.list(newdata)) names(newdata) else colnames(newdata)
  if (length(needed) == 0 || !all(needed %in% present)) {
    return(NULL)
  }
  data <- split_columns(as_dense(newdata))[needed]
  # `as.numeric(y)` must see the unit, or the levels, that it saw in training.
  for (name in names(blueprint$outcome_sources)) {
    prototype <- blueprint$outcome_sources[[name]]
    if (isTRUE(variable_kind(data[[name]]) == variable_kind(prototype))) {
      data[[name]] <- conform_variable(data[[name]], prototype, name)
    }
  }
  home <- environment(blueprint$formula) %||% baseenv()
  y <- evaluate_outcome(blueprint$outcome_expression, data, home)$value
  conform_outcome(blueprint, y, blueprint$outcome)
}

# Bring new outcomes into the form that `encode_outcome()` gives.
conform_outcome <- function(blueprint, y, name) {
  columns <- blueprint$outcome_columns
  named <- colnames(y)
  y <- as_outcome(y, name, several = !is.null(columns))
  check_finite(y, name, seq_len(NROW(y)))
  if (identical(columns, censoring_columns)) {
    return(conform_censored(y, name))
  }
  if (!is.null(columns)) {
    if (NCOL(y) != length(columns) || is_censored(y)) {
      abort("column", "{.var {name}} needs the columns {.var {columns}}.")
    }
    if (setequal(named, columns)) y <- y[, columns, drop = FALSE]
    return(`colnames<-`(y, columns))
  }
  if (is.null(blueprint$outcome_levels)) {
    prototype <- blueprint$outcome_prototype %||% double()
    return(as.double(conform_variable(y, prototype, name)))
  }
  if (is.numeric(y)) check_numeric_labels(y, blueprint$outcome_levels, name)
  y <- as_labels(as.character(y))
  factor(y, union(blueprint$outcome_levels, levels(y)))
}

# Refuse numbers that cannot be meant as further labels.
check_numeric_labels <- function(y, levels, name) {
  fresh <- y[!is.na(y) & !as.character(y) %in% levels]
  whole <- all(grepl("^-?[0-9]+$", levels, useBytes = TRUE))
  if (whole) fresh <- fresh[fresh != round(fresh)]
  if (length(fresh) > 0) {
    abort(
      "type", "{.var {name}} has the number {fresh[1]}, which is not a class.",
      "Use one of {.val {levels}}, or {.fn factor} for a new class."
    )
  }
}

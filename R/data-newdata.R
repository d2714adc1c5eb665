#' Encode new data as the training data were encoded
#'
#' @param blueprint List from `new_blueprint()`.
#' @param newdata Data frame, matrix, list or vector.
#' @param allowed List, for each column the labels that it may have.
#' @inheritParams compute_columns
#' @return A list: `x`, a double matrix of the complete rows; their `stand_ins`,
#'   if any is of an unknown group, with their own `x`; and for every row of
#'   `newdata`, `complete`, a logical vector, and `row_names`, a character
#'   vector or `NULL`.
#' @noRd
encode_inputs <- function(blueprint, newdata, allowed = blueprint$levels,
                          strict = TRUE) {
  newdata <- as_new_table(newdata, blueprint$prototypes)
  variables <- table_variables(blueprint, newdata)
  encoded <- encode_variables(blueprint, variables, allowed, strict)
  c(encoded, list(row_names = given_row_names(newdata)))
}

# The same for the result of `new_variables()`. Only the `wanted` rows count as
# complete, so the others may have any label.
encode_variables <- function(blueprint, variables, allowed = blueprint$levels,
                             strict = TRUE, wanted = TRUE) {
  count <- NROW(variables[[1]])
  computed <- compute_columns(
    blueprint$expressions, variables, environment(blueprint$formula),
    seq_len(count),
    claims = blueprint$claims, strict = strict
  )
  gaps <- blueprint$gaps
  given <- computed$columns
  columns <- with_gap_levels(given, gaps)
  complete <- complete_rows(with_gap_means(columns, gaps)) & wanted
  Map(check_levels, given, allowed, names(given), list(complete))
  if (!all(complete)) columns <- lapply(columns, take_rows, complete)
  encode <- function(columns) {
    encode_columns(blueprint, with_gap_means(columns, gaps), computed$items)
  }
  list(
    x = encode(columns), complete = complete,
    stand_ins = if (any(complete)) stand_ins(columns, blueprint, encode)
  )
}

# Encode rows in which some variables were given other values. The formula may
# be undefined there, as `sqrt(x)` is just below 0. Such a row counts as
# incomplete.
encode_changed <- function(blueprint, variables, changes) {
  changed <- as_frame(replace(variables, names(changes), changes))
  suppressWarnings(
    encode_inputs(blueprint, changed, declared_levels(blueprint), FALSE)
  )
}

# Take a model's variables from a table, in their training types.
table_variables <- function(blueprint, table) {
  prototypes <- blueprint$prototypes
  table <- with_coordinates(table, blueprint$crs)
  variables <- match_columns(
    split_columns(table), names(prototypes), blueprint$named
  )
  labels <- names(prototypes)
  variables <- Map(conform_variable, variables, prototypes, labels)
  Map(check_length, variables, NROW(variables[[1]]), labels, labels[1])
  variables
}

# The same from `newdata` in any form.
new_variables <- function(blueprint, newdata) {
  table_variables(blueprint, as_new_table(newdata, blueprint$prototypes))
}

# Give `newdata` the shape of a table: a data frame, a matrix or a list of
# columns.
as_new_table <- function(newdata, prototypes) {
  if (is_chunks(newdata)) {
    refuse_with_chunks("{.arg newdata}", "Give it one chunk's rows at a time.")
  }
  newdata <- as_dense(newdata)
  check_argument(
    is.list(newdata) || is.matrix(newdata) || is_bare_vector(newdata),
    newdata, "newdata", "a data frame, a matrix or a vector"
  )
  if (length(prototypes) > 1) {
    if (is_bare_vector(newdata)) as.list(newdata) else newdata
  } else if (is.matrix(prototypes[[1]]) && !is.list(newdata)) {
    list(if (is.matrix(newdata)) newdata else t(newdata))
  } else if (is_one_variable(newdata, prototypes)) {
    list(newdata)
  } else {
    newdata
  }
}

# Is `newdata` a model's only variable, as opposed to a table that holds it?
is_one_variable <- function(newdata, prototypes) {
  if (!is.list(prototypes[[1]]) || !is.list(newdata)) {
    return(is_bare_vector(newdata))
  }
  !is.data.frame(newdata) && !is_bare_list(.subset2(newdata, names(prototypes)))
}

# Pick the `wanted` columns of new data: by name if they have names and the
# training variables were `named`, and otherwise by position.
match_columns <- function(columns, wanted, named) {
  present <- names(columns)
  if ((named && !is.null(present)) || all(wanted %in% present)) {
    check_present(wanted, present, "newdata")
    check_unambiguous(wanted, present, "newdata")
    return(columns[wanted])
  }
  if (length(columns) != length(wanted)) {
    abort(
      "column",
      "{.arg newdata} has {length(columns)} column{?s},",
      "but the model has {length(wanted)}.",
      "Without names, columns are matched by position to {.var {wanted}}."
    )
  }
  names(columns) <- wanted
  columns
}

# Give a new variable the type of its training `prototype`, or refuse it.
conform_variable <- function(value, prototype, name) {
  value <- as_variable(value, name)
  # A typed `NA` is logical, whatever it stands for.
  if (is.logical(value) && all(is.na(value))) {
    return(take_rows(prototype, rep(NA_integer_, length(value))))
  }
  kind <- variable_kind(prototype)
  if (variable_kind(value) != kind) {
    abort(
      "type",
      "{.var {name}} held {kind} in training, but in {.arg newdata} it is",
      "{.cls {class(value)[1]}}.",
      "Convert it to {.cls {class(prototype)[1]}}."
    )
  }
  value <- conform_unit(value, prototype, name)
  switch(kind,
    numbers = conform_matrix(value, prototype, name),
    categories = conform_labels(value, prototype),
    "date-times" = structure(value, tzone = attr(prototype, "tzone")),
    value
  )
}

# Put the columns of a variable that is itself a matrix in the training order.
conform_matrix <- function(value, prototype, name) {
  if (!is.matrix(value) && !is.matrix(prototype)) {
    return(value)
  }
  wanted <- colnames(prototype)
  if (are_usable_names(wanted) && !is.null(colnames(value))) {
    check_present(wanted, colnames(value), "newdata")
    return(value[, wanted, drop = FALSE])
  }
  if (NCOL(value) != NCOL(prototype)) {
    abort(
      "column",
      "{.var {name}} had {NCOL(prototype)} column{?s} in training,",
      "but in {.arg newdata} it has {NCOL(value)}."
    )
  }
  value
}

# Store categories as in training, for formulas like `as.integer(grade)`.
conform_labels <- function(value, prototype) {
  if (is.factor(prototype)) {
    labels <- as.character(value)
    levels <- union(levels(prototype), labels[!is.na(labels)])
    factor(labels, levels, exclude = NULL, ordered = is.ordered(prototype))
  } else if (is.character(prototype)) {
    as.character(value)
  } else {
    value
  }
}

# What a model computes from each chunk. A *term* is a list of some `code` and
# its `home`, an environment that can go to a worker. The *terms* are a list of
# the `inputs`, and of the `conditions` on which a row counts: the `outcome`,
# each `offset`, and any `weights`, `precision` and `subset`.

#' Gather the terms of a model
#'
#' @param parts List from `parse_formula()`.
#' @param sources Named list from `argument_source()`, for each argument that
#'   was given of those that may use columns.
#' @param columns Character vector. The names of the chunks' columns.
#' @return A list: the terms, and the names of the columns that are `used`.
#' @noRd
chunk_terms <- function(parts, sources, columns) {
  home <- environment(parts$formula)
  written <- function(code) list(code = code, home = home)
  offsets <- lapply(parts$offset_terms, written)
  conditions <- c(
    list(outcome = written(parts$formula[[2]])),
    stats::setNames(offsets, rep("offset", length(offsets))), sources
  )
  terms <- list(
    inputs = lapply(parts$expressions, written), conditions = conditions
  )
  terms <- lapply(terms, lapply, function(term) {
    term$uses <- intersect(all.vars(term$code), columns)
    if (length(term$uses) == 0) {
      check_present(variable_names(list(term$code)), columns, "data")
      abort("formula", "{.code {code_label(term$code)}} uses no column.")
    }
    term$home <- capture_environment(list(term$code), term$home, columns)
    term
  })
  used <- lapply(c(terms$inputs, terms$conditions), `[[`, "uses")
  c(terms, list(used = unique(unlist(used, use.names = FALSE))))
}

#' Keep the arguments with a value for each row that can be computed on chunks
#'
#' @inheritParams chunk_terms
#' @return A list like `sources`, without those whose value is `NULL`.
#' @noRd
chunk_arguments <- function(sources, columns) {
  for (name in names(sources)) {
    source <- sources[[name]]
    if (any(all.vars(source$code) %in% columns)) next
    if (!is.null(tryCatch(eval(source$code, source$home), error = identity))) {
      abort(
        "argument", "{.arg {name}} must be computed from the chunks' columns.",
        "They are {.val {columns}}."
      )
    }
    sources[[name]] <- NULL
  }
  sources
}

#' Compute a term on a chunk, before anything has been fixed on a sample
#'
#' @param term List. A term.
#' @param data Data frame.
#' @return Named list of factors, double vectors and double matrices. A term
#'   such as `poly()` has no value yet, and stands for its variables.
#' @noRd
provisional_columns <- function(term, data) {
  label <- code_label(term$code)
  found <- if (is.call(term$code)) {
    tryCatch(
      evaluate_expression(term$code, data, term$home, label),
      bayeskern_error = function(error) NULL
    )
  }
  columns <- .subset(data, term$uses)
  if (!is.null(found) &&
    identical(freeze_expression(found$value, term$code), term$code)) {
    columns <- stats::setNames(list(found$column), label)
  }
  lapply(columns, as_column)
}

#' Select the rows of a chunk that may count, and check their numbers
#'
#' @param data Data frame. A chunk's used columns.
#' @param conditions Named list of terms.
#' @return A list: the `rows` that `subset` keeps, their `data`, and their
#'   `weights` and `precision`, double vectors or `NULL`.
#' @noRd
selected_rows <- function(data, conditions) {
  value <- function(name) {
    term <- conditions[[name]]
    found <- if (!is.null(term)) evaluate_outcome(term$code, data, term$home)
    # A column that is blank throughout a file is read as logical.
    blank <- is.logical(found$value) && all(is.na(found$value))
    if (blank && name != "subset") as.double(found$value) else found$value
  }
  rows <- seq_len(nrow(data))
  subset <- value("subset")
  if (!is.null(subset)) {
    check_argument(is.logical(subset), subset, "subset", "logical")
    rows <- subset_rows(subset, nrow(data), NULL)
    data <- table_rows(data, rows)
  }
  weights <- as_case_weights(value("weights"), length(rows))
  check_weight_values(weights, rows)
  precision <- as_precision(value("precision"), length(rows))
  list(
    rows = rows, data = data, weights = weights,
    precision = check_precision_values(precision, rows)
  )
}

#' Refuse a term whose value in one row depends on the other rows
#'
#' @param term List. A term.
#' @param data Data frame. Rows from all the chunks.
#' @return `NULL`.
#' @noRd
check_chunkwise <- function(term, data) {
  if (!is.call(term$code)) {
    return(NULL)
  }
  label <- code_label(term$code)
  # With every row twice, code such as `!duplicated(id)` shows itself too.
  twice <- rep(seq_len(nrow(data)), 2)
  data <- lapply(.subset(data, term$uses), take_rows, twice)
  found <- suppressWarnings(
    evaluate_expression(term$code, data, term$home, label)
  )
  frozen <- freeze_expression(found$value, term$code)
  withCallingHandlers(
    check_rowwise(frozen, found$column, data, term$home, label),
    bayeskern_warning_formula = function(warning) {
      abort(
        "formula", "{.code {label}} depends on the other rows, so it would",
        "mean something else in each chunk. Write its constants out."
      )
    }
  )
}

#' Encode the rows of a chunk that count
#'
#' @param data Data frame. A chunk's used columns.
#' @param encoding List of a `blueprint`, the `conditions`, the `family` that
#'   the user named or `NULL`, and any `class_weights`.
#' @return A list of the integer vector `rows`, their encoded `x`, their
#'   `response`, and the number of rows `dropped` for missing values.
#' @noRd
encode_chunk <- function(data, encoding) {
  blueprint <- encoding$blueprint
  selected <- selected_rows(data, encoding$conditions)
  data <- selected$data
  rows <- selected$rows
  if (length(rows) == 0) {
    return(list(rows = rows, dropped = 0))
  }
  y <- encode_outcome(blueprint, data)
  cases <- list(y = y)
  if (!is.factor(y)) {
    cases <- read_outcome(encoding$family, y, blueprint$outcome, rows)
  }
  cases$weights <- selected$weights
  cases$precision <- selected$precision
  cases$offset <- new_offsets(blueprint, data, NULL, length(rows))
  cases$weights <- informative_weights(cases)
  complete <- complete_rows(cases)
  # A row that does not count may have a level that no other has.
  kept <- which(complete & (cases$weights %||% 1) > 0)
  inputs <- encode_inputs(blueprint, table_rows(data, kept))
  kept <- kept[inputs$complete]
  cases <- lapply(cases, take_rows, kept)
  list(
    rows = rows[kept], x = inputs$x,
    response = new_response(cases, encoding$class_weights),
    dropped = sum(!complete, !inputs$complete)
  )
}

#' Take rows of a data frame whose columns are variables
#'
#' @param data Data frame from `as_frame()`.
#' @param rows Increasing integer vector.
#' @return A data frame.
#' @noRd
table_rows <- function(data, rows) {
  if (length(rows) == nrow(data)) {
    return(data)
  }
  as_frame(lapply(data, take_rows, rows))
}

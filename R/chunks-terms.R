# What a model computes from each chunk. A term is a list of some `code` and
# its `home`, an environment that can go to a worker. The `terms` are a list of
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

# Drop the `sources` whose value is `NULL`, and refuse others that use no
# column.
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

# Compute terms on a chunk, as a named list of columns. A term such as `poly()`
# has no value until it is fixed on a sample, so its variables take its place.
provisional_columns <- function(terms, data) {
  compute <- function(term) {
    label <- code_label(term$code)
    found <- if (is.call(term$code)) {
      tryCatch(
        evaluate_expression(term$code, data, term$home, label),
        bayeskern_error = function(error) NULL
      )
    }
    fixed <- !is.null(found) &&
      identical(freeze_expression(found$value, term$code), term$code)
    if (fixed) stats::setNames(list(found$column), label) else data[term$uses]
  }
  lapply(do.call(c, lapply(unname(terms), compute)), as_column)
}

# The `rows` of a chunk that `subset` keeps, their `data`, and the `numbers` of
# `read_cases()` but for the offset.
selected_rows <- function(data, conditions) {
  value <- function(name) {
    if (!is.null(conditions[[name]])) {
      source_value(conditions[[name]], name, data)
    }
  }
  subset <- value("subset")
  check_argument(is.logical(subset %||% NA), subset, "subset", "logical")
  rows <- subset_rows(subset, nrow(data))
  data <- table_rows(data, rows)
  numbers <- list(
    weights = as_row_numbers(value("weights"), "weights", length(rows)),
    precision = as_row_numbers(value("precision"), "precision", length(rows))
  )
  list(rows = rows, data = data, numbers = numbers)
}

# Refuse a term that depends on the other rows of `data`, a sample.
check_chunkwise <- function(term, data) {
  label <- code_label(term$code)
  found <- evaluate_expression(term$code, data, term$home, label) |>
    suppressWarnings()
  frozen <- freeze_expression(found$value, term$code)
  if (isTRUE(uses_other_rows(frozen, found$column, data, term$home))) {
    abort(
      "formula", "{.code {label}} depends on the other rows, so it would",
      "mean something else in each chunk. Write its constants out."
    )
  }
}

#' Encode the rows of a chunk that count
#'
#' @param data Data frame. A chunk's used columns.
#' @param encoding List of a `blueprint`, the `conditions`, any `family` that
#'   must read the outcome, and any `class_weights`.
#' @return A list of the integer vector `rows`, their encoded `x` and their
#'   `response`; or `NULL` if there are none.
#' @noRd
encode_chunk <- function(data, encoding) {
  selected <- selected_rows(data, encoding$conditions)
  read <- if (length(selected$rows) > 0) {
    read_rows(
      encoding$blueprint, encoding$family, selected$data, NULL,
      selected$numbers,
      weightless = FALSE
    )
  }
  if (any(read$kept)) {
    response <- new_response(read$cases, encoding$class_weights)
    list(rows = selected$rows[read$kept], x = read$x, response = response)
  }
}

# Take rows of a data frame whose columns are variables.
table_rows <- function(data, rows) {
  if (length(rows) == nrow(data)) {
    return(data)
  }
  as_frame(lapply(data, take_rows, rows))
}

#' Gather what a model computes from each chunk
#'
#' @param parts List from `parse_formula()`.
#' @param sources Named list from `argument_source()`, for each argument that
#'   was given of those that may use columns.
#' @param columns Character vector. The names of the chunks' columns.
#' @return Three lists of terms: the `inputs`, the `outcome`, and the
#'   `arguments`, which are each `offset` and any `weights`, `precision` and
#'   `subset`. A term has its `code`, the columns that it `uses`, and a `home`
#'   environment that can go to a worker.
#' @noRd
chunk_terms <- function(parts, sources, columns) {
  written <- function(code) list(code = code, home = environment(parts$formula))
  terms <- list(
    inputs = lapply(parts$expressions, written),
    outcome = list(written(parts$formula[[2]])),
    arguments = c(
      lapply(parts$offset_terms, written), column_sources(sources, columns)
    )
  )
  lapply(terms, lapply, function(term) {
    term$uses <- intersect(all.vars(term$code), columns)
    if (length(term$uses) == 0) {
      check_present(variable_names(list(term$code)), columns, "data")
      abort("formula", "{.code {code_label(term$code)}} uses no column.")
    }
    term$home <- capture_environment(list(term$code), term$home, columns)
    term
  })
}

# Drop the `sources` whose value is `NULL`, and refuse others that use no
# column.
column_sources <- function(sources, columns) {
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

# The columns that a list of terms use.
used_columns <- function(terms) {
  unique(unlist(lapply(terms, `[[`, "uses"), use.names = FALSE))
}

# Compute terms on a chunk, as a named list of columns. A term such as `poly()`
# has no value until it is fixed on a sample, so its variables take its place.
provisional_columns <- function(terms, data) {
  compute <- function(term) {
    found <- if (is.call(term$code)) {
      tryCatch(
        evaluate_term(term$code, data, term$home),
        bayeskern_error = function(error) NULL
      )
    }
    if (!identical(found$code, term$code)) {
      return(data[term$uses])
    }
    stats::setNames(list(found$column), code_label(term$code))
  }
  lapply(do.call(c, lapply(unname(terms), compute)), as_column)
}

# The rows of a chunk that `subset` keeps.
selected_rows <- function(data, terms) {
  subset <- source_value(terms$arguments$subset, "subset", data)
  check_argument(is.logical(subset %||% NA), subset, "subset", "logical")
  rows <- subset_rows(subset, nrow(data))
  if (is.null(subset)) data else table_rows(data, rows)
}

# The `numbers` of `read_cases()` for those rows, but for the offset.
chunk_numbers <- function(data, terms) {
  lapply(c(weights = "weights", precision = "precision"), function(name) {
    value <- source_value(terms$arguments[[name]], name, data)
    as_row_numbers(value, name, nrow(data))
  })
}

# Refuse a term that depends on the other rows of `data`, a sample.
check_chunkwise <- function(term, data) {
  found <- suppressWarnings(evaluate_term(term$code, data, term$home))
  if (isTRUE(uses_other_rows(found, data, term$home))) {
    abort(
      "formula", "{.code {code_label(term$code)}} depends on the other rows,",
      "so it would mean something else in each chunk. Write its constants out."
    )
  }
}

# The `rows` of a chunk that have weight, their encoded `x` and their
# `response`; or `NULL` if there are none. The `encoding` is that of
# `read_rows()`, with the `terms` too.
encode_chunk <- function(data, encoding) {
  data <- selected_rows(data, encoding$terms)
  blueprint <- encoding$blueprint
  outcomes <- function(count) {
    read_new_outcomes(blueprint, encoding$family, data, NULL, count, "data")
  }
  read <- if (nrow(data) > 0) {
    read_rows(
      encoding, data, chunk_numbers(data, encoding$terms), outcomes,
      keep = function(cases) (cases$weights %||% 1) > 0
    )
  }
  if (any(read$kept)) {
    c(list(rows = data[["(row)"]][read$kept]), read[c("x", "response")])
  }
}

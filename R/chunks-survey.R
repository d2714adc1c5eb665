# The first pass over chunks brings home a *preview*: the same share of each
# chunk's rows, and *witnesses*, which between them have every level and the
# least and greatest value of every number. A blueprint that is learned from the
# preview can therefore encode every chunk.
#
# Rows travel as a *batch*: a list of their `data`, the `places` of their chunks
# among the sources, and their `rows` within those.

#' Survey some chunks
#'
#' @param archive Environment. An archive.
#' @param terms List from `chunk_terms()`.
#' @param family The `bayeskern_family` that the user named, or `NULL`.
#' @param size Number. About the most usable rows of each chunk in the preview;
#'   or `NULL` for all its rows, usable or not.
#' @return A list: batches for the `preview` and the `witnesses`; the variables
#'   whose storage or levels have `varied`; the numbers of rows that are
#'   `usable`, and that were `dropped` for missing values; and the rows of any
#'   `classes`. The archive gains the `prototypes` of the variables.
#' @noRd
survey_chunks <- function(archive, terms, family, size) {
  visit <- function(data, chunk) survey_chunk(data, chunk, terms, family, size)
  combine <- function(survey, found) {
    survey$types <- agreed_types(survey$types, found$types, found$label)
    survey$counts <- survey$counts + found$counts
    survey$classes <- add_by_name(survey$classes, found$classes)
    survey$rate <- min(
      survey$rate, found$rate, chunk_sample_rows / survey$counts[["usable"]]
    )
    survey$drawn <- c(survey$drawn, list(batch_share(found$drawn, survey$rate)))
    survey$gap <- survey$gap %||% found$gap
    seen <- stack_batches(
      list(survey$witnesses, found$witnesses),
      lapply(survey$types, `[[`, "prototype")
    )
    survey$witnesses <- witnesses_among(seen, c(terms$inputs, terms$conditions))
    survey
  }
  survey <- pass_over(archive, "survey", visit, combine, list(counts = 0))
  drawn <- lapply(survey$drawn, batch_share, survey$rate)
  preview <- stack_batches(
    c(drawn, survey[c("witnesses", "gap")]),
    lapply(survey$types, `[[`, "prototype")
  )
  archive$prototypes <- lapply(preview$data, take_rows, integer())
  varied <- names(Filter(function(type) isTRUE(type$varied), survey$types))
  c(
    list(preview = preview, varied = varied), as.list(survey$counts),
    survey[names(survey) %in% c("witnesses", "classes")]
  )
}

#' Keep a share of a batch's rows, whatever the sizes of their chunks
#'
#' @param batch List. A batch.
#' @param rate Number. The share of a chunk's rows. A smaller one keeps some of
#'   the same.
#' @return List. A batch.
#' @noRd
batch_share <- function(batch, rate) {
  batch_rows(batch, which(even_keys(batch$rows + 1e6 * batch$places) < rate))
}

#' Survey one chunk
#'
#' @inheritParams survey_chunks
#' @inheritParams within_chunk
#' @param data Data frame. The chunk's used columns.
#' @return A list of its `label` and `types`, and its share of the survey.
#' @noRd
survey_chunk <- function(data, chunk, terms, family, size) {
  selected <- selected_rows(data, terms$conditions)
  rows <- selected$rows
  columns <- lapply(
    c(terms$inputs, terms$conditions), provisional_columns, selected$data
  )
  outcome <- columns[[length(terms$inputs) + 1]]
  columns <- do.call(c, unname(columns))
  Map(check_finite, columns, names(columns), list(rows))
  y <- if (length(outcome) == 1) outcome[[1]]
  if (!is.null(family) && is.numeric(y) && !all(is.na(y))) {
    y <- read_outcome(family, y, names(outcome), rows)$y
  }
  complete <- complete_rows(columns)
  if (!any(complete)) {
    warn_of_gaps(
      if (length(rows) > 0) columns else data[terms$conditions$subset$uses]
    )
  }
  usable <- which(complete & (informative_weights(selected) %||% 1) > 0)
  rate <- (size %||% Inf) / length(usable)
  seen <- usable[witness_rows(lapply(columns, take_rows, usable))]
  batch <- function(places) new_batch(data, chunk, rows[places])
  eligible <- if (is.null(size)) seq_along(rows) else usable
  list(
    label = chunk$label, types = lapply(data, variable_type), rate = rate,
    drawn = batch_share(batch(eligible), rate),
    # The model's `na.action` is shown a row with a missing value.
    gap = if (!all(complete)) batch(which.min(complete)),
    witnesses = batch(seen),
    counts = c(usable = length(usable), dropped = sum(!complete)),
    classes = if (is.factor(y)) class_totals(y[usable], NULL)
  )
}

#' Warn that missing values have cost a chunk all its rows
#'
#' @param columns Named list of the columns that may have done so. Those without
#'   any value are named, or else all that have a gap.
#' @return `NULL`.
#' @noRd
warn_of_gaps <- function(columns) {
  gaps <- Filter(anyNA, columns)
  empty <- Filter(function(column) !any(complete_rows(list(column))), gaps)
  named <- unique(names(if (length(empty) > 0) empty else gaps))
  if (length(named) > 0) {
    warn(
      "chunk",
      "All its rows are dropped, for missing values in {.var {named}}.",
      "Correct the data, or leave the chunk or the column out."
    )
  }
}

#' The first row with each level, and the rows with each number's extremes
#'
#' @param columns List of factors, double vectors and double matrices.
#' @return Integer vector.
#' @noRd
witness_rows <- function(columns) {
  rows <- lapply(columns, function(column) {
    if (is.factor(column)) {
      which(!duplicated(column))
    } else if (is.matrix(column)) {
      witness_rows(split_columns(column))
    } else {
      c(which.min(column), which.max(column))
    }
  })
  sort(unique(unlist(rows, use.names = FALSE)))
}

# Each level is a row in memory, and beyond this many a column is an identifier.
most_witnesses <- 1e5

#' Keep the rows of a batch that are witnesses for some terms
#'
#' @param batch List. A batch.
#' @param terms List of terms.
#' @return List. A batch.
#' @noRd
witnesses_among <- function(batch, terms) {
  columns <- lapply(unname(terms), provisional_columns, batch$data) |>
    suppressWarnings()
  columns <- do.call(c, columns)
  counts <- vapply(columns, nlevels, 0L)
  if (max(counts) > most_witnesses) {
    name <- names(columns)[which.max(counts)]
    if (name %in% names(batch$data)) check_categories(batch$data[[name]], name)
    abort(
      "identifier", "{.var {name}} has over {as.integer(most_witnesses)}",
      "levels. Merge rare ones, or leave it out."
    )
  }
  batch_rows(batch, witness_rows(columns))
}

#' Make a batch of some rows of a chunk
#'
#' @inheritParams survey_chunk
#' @param rows Increasing integer vector.
#' @return List. A batch.
#' @noRd
new_batch <- function(data, chunk, rows) {
  list(
    data = table_rows(data, rows), places = rep(chunk$place, length(rows)),
    rows = rows
  )
}

#' Take rows of a batch
#'
#' @param batch List. A batch.
#' @param rows Integer vector.
#' @return List. A batch.
#' @noRd
batch_rows <- function(batch, rows) {
  list(
    data = as_frame(lapply(batch$data, take_rows, rows)),
    places = batch$places[rows], rows = batch$rows[rows]
  )
}

#' Join batches, with each row once and in the order of the chunks
#'
#' @param batches List of batches, or of `NULL`.
#' @param prototypes Named list of the variables, without rows.
#' @return List. A batch. A factor has the levels of all, as after `rbind()`.
#' @noRd
stack_batches <- function(batches, prototypes) {
  batches <- unname(Filter(length, batches))
  stack <- function(name, prototype) {
    pieces <- lapply(batches, function(batch) {
      value <- batch$data[[name]]
      own_levels <- is.factor(value) && is.factor(prototype)
      if (own_levels) value else like_prototype(value, prototype, name)
    })
    do.call(if (is.matrix(prototype)) rbind else c, pieces)
  }
  batch <- list(
    data = Map(stack, names(prototypes), prototypes),
    places = unlist(lapply(batches, `[[`, "places")),
    rows = unlist(lapply(batches, `[[`, "rows"))
  )
  keys <- batch$places * 2^31 + batch$rows
  batch_rows(batch, match(sort(unique(keys)), keys))
}

#' Describe a variable's type, as far as all chunks must agree on it
#'
#' `read.csv()` makes `FALSE` of a column that has only "F", so logical values
#' are told from other labels.
#'
#' @param value Vector or matrix from `as_variable()`.
#' @return A list of its `prototype`, and a string that `says` what it holds.
#'   That is `NULL` if every value is missing.
#' @noRd
variable_type <- function(value) {
  says <- if (is.logical(value)) {
    "TRUE and FALSE"
  } else if (is.ordered(value)) {
    paste("the ordered levels", toString(encodeString(levels(value))))
  } else if (is.matrix(value)) {
    paste(ncol(value), "columns of numbers")
  } else {
    variable_kind(value)
  }
  list(
    prototype = take_rows(value, integer()), says = if (!all(is.na(value))) says
  )
}

#' Refuse a chunk whose variables have other types than an earlier one's
#'
#' @param known,found Named lists from `variable_type()`. The first may be
#'   `NULL`.
#' @param label String. The chunk in which the second were found.
#' @return A list like `known`. Each type has the `label` of its chunk, and says
#'   whether its storage or levels have `varied`.
#' @noRd
agreed_types <- function(known, found, label) {
  for (name in names(found)) {
    type <- c(found[[name]], label = label)
    first <- known[[name]]
    if (is.null(first$says)) {
      known[[name]] <- type
    } else if (!is.null(type$says) && type$says != first$says) {
      abort(
        c("chunk", "type"),
        "{.var {name}} holds {type$says} in chunk {label}, but {first$says}",
        "in chunk {first$label}.",
        "Correct the data, or let {.arg read} set the type, as with",
        "{.arg colClasses} in {.fn read.csv}."
      )
    } else if (!identical(type$prototype, first$prototype)) {
      known[[name]]$varied <- TRUE
    }
  }
  known
}

#' Add two vectors of totals by their names
#'
#' @param first,second Named numeric vectors, or `NULL`.
#' @return Named double vector, or `NULL` if both are empty.
#' @noRd
add_by_name <- function(first, second) {
  both <- c(first, second)
  if (length(both) > 0) c(tapply(as.double(both), enc2utf8(names(both)), sum))
}

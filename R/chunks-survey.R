# The first pass over chunks counts their rows, and draws a stratified sample.
# It adds a row with each level, and the rows with each input's least and
# greatest value. So an encoding that is learned from the sample suits all rows.
#
# Rows travel in a batch: a list of their `data`, the `places` of their chunks
# among the sources, their `rows` within those, and perhaps their `classes`.

# Up to this many rows are simply gathered. A sample draws a share of as many,
# which leaves room for chance and for the extreme rows.
chunk_sample_rows <- 40000
sampled_share <- 0.95

# This share of a sample is split equally among the classes, the rest by size.
balanced_share <- 0.2

#' Count the rows of some chunks, and sample them
#'
#' @param archive Environment from `open_archive()`. It gains the `prototypes`.
#' @param terms List from `chunk_terms()`.
#' @param family The `bayeskern_family` that the user named, or `NULL`.
#' @return A list: the `sample`, a batch; the `counts` of usable rows in each of
#'   the `outcome_classes()`; the number of rows `dropped` for missing values;
#'   and the `types` of `agreed_types()`.
#' @noRd
survey_chunks <- function(archive, terms, family) {
  visit <- function(data, chunk) survey_chunk(data, chunk, terms, family)
  combine <- function(survey, found) {
    survey$types <- agreed_types(survey$types, found$types, found$label)
    survey$prototypes <- lapply(survey$types, `[[`, "prototype")
    survey$counts <- add_by_name(survey$counts, found$counts)
    survey$dropped <- sum(survey$dropped, found$dropped)
    drawn <- sampled_batch(found$drawn, survey$counts, family)
    survey$drawn <- c(survey$drawn, list(drawn))
    survey$gap <- survey$gap %||% found$gap
    seen <- stack_batches(list(survey$seen, found$seen), survey$prototypes)
    columns <- suppressWarnings(surveyed_columns(terms, seen$data))
    check_level_count(c(columns$inputs, columns$outcome), seen$data)
    survey$seen <- batch_rows(seen, extreme_rows(columns))
    survey
  }
  survey <- pass_over(archive, "sample", visit, combine)
  drawn <- lapply(survey$drawn, sampled_batch, survey$counts, family)
  survey$sample <-
    stack_batches(c(drawn, list(survey$seen, survey$gap)), survey$prototypes)
  archive$prototypes <- lapply(survey$sample$data, take_rows, integer())
  survey
}

# One chunk's part of that, with its `label` and the `types` of its variables.
survey_chunk <- function(data, chunk, terms, family) {
  selected <- selected_rows(data, terms$conditions)
  rows <- selected$rows
  found <- surveyed_columns(terms, selected$data)
  others <- provisional_columns(terms$conditions[-1], selected$data)
  columns <- c(found$inputs, found$outcome, others)
  Map(check_finite, columns, names(columns), list(rows))
  y <- found$outcome[[1]]
  outcome <- list(y = y)
  readable <- length(found$outcome) == 1 && is.numeric(y) && !all(is.na(y))
  if (readable && !is.null(family)) {
    outcome <- read_outcome(family, y, names(found$outcome), rows)
  }
  cases <- read_cases(outcome[-1], selected$numbers, NULL, rows)
  complete <- complete_rows(columns)
  if (!any(complete)) {
    warn_of_gaps(
      if (length(rows) > 0) columns else data[terms$conditions$subset$uses]
    )
  }
  usable <- which(complete & (cases$weights %||% 1) > 0)
  all <- new_batch(selected$data, chunk, rows, outcome_classes(outcome$y))
  counts <- add_by_name(class_totals(all$classes[usable], NULL), NULL)
  seen <- extreme_rows(lapply(found, lapply, take_rows, usable))
  list(
    label = chunk$label, types = lapply(data, variable_type),
    counts = counts, dropped = sum(!complete),
    drawn = sampled_batch(all, counts, family, usable),
    seen = batch_rows(all, usable[seen]),
    # The model's `na.action` is shown a row with a missing value.
    gap = if (!all(complete)) batch_rows(all, which.min(complete))
  )
}

# The `provisional_columns()` of the `inputs` and of the `outcome`.
surveyed_columns <- function(terms, data) {
  wanted <- list(inputs = terms$inputs, outcome = terms$conditions[1])
  lapply(wanted, provisional_columns, data)
}

# The strata of a sample: the classes, or else one for all the rows.
outcome_classes <- function(y) {
  if (is.factor(y)) y else new_factor(rep(1L, NROW(y)), "all")
}

# Keep those rows of a batch that belong in the sample. Each row has a fixed key
# between 0 and 1, and stays if that is below the sampling rate of its class.
# Rates only fall as more rows are counted, so a row that goes early would have
# gone at the end.
sampled_batch <- function(batch, counts, family, rows = seq_along(batch$rows)) {
  balanced <- balanced_share * samples_by_class(family)
  shares <- (1 - balanced) / sum(counts) + balanced / (length(counts) * counts)
  shares <- shares[match(enc2utf8(levels(batch$classes)), names(counts))]
  rates <- sampled_share * chunk_sample_rows * shares[batch$classes]
  keys <- even_keys(batch$rows + 1e6 * batch$places)
  batch_rows(batch, rows[keys[rows] < rates[rows]])
}

# Among `surveyed_columns()`, the first row with each level, and the rows with
# each input's extremes. Those of the outcome would inflate the sample's noise.
extreme_rows <- function(columns) {
  find <- function(column) {
    if (is.factor(column)) {
      which(!duplicated(column))
    } else if (is.matrix(column)) {
      lapply(split_columns(column), find)
    } else {
      c(which.min(column), which.max(column))
    }
  }
  rows <- lapply(c(columns$inputs, Filter(is.factor, columns$outcome)), find)
  sort(unique(unlist(rows, use.names = FALSE)))
}

# Each level needs a row of the sample, so an identifier would bring them all.
check_level_count <- function(columns, data) {
  counts <- vapply(columns, nlevels, 0L)
  for (name in names(which(counts > chunk_sample_rows))) {
    check_categories(data[[name]], name)
    abort(
      "identifier", "{.var {name}} has over {chunk_sample_rows} levels.",
      "Merge rare ones, or leave it out."
    )
  }
}

# Warn that missing values have cost a chunk all its rows.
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

# One batch of all the rows.
gather_chunks <- function(archive) {
  visit <- function(data, chunk) list(new_batch(data, chunk))
  stack_batches(pass_over(archive, "rows", visit, c), archive$prototypes)
}

# A batch of `data`, which has these `rows` of a chunk.
new_batch <- function(data, chunk, rows = seq_len(nrow(data)), classes = NULL) {
  places <- rep(chunk$place, length(rows))
  list(data = data, places = places, rows = rows, classes = classes)
}

# Take some rows of a batch.
batch_rows <- function(batch, rows) {
  data <- as_frame(lapply(batch$data, take_rows, rows))
  c(list(data = data), lapply(batch[-1], take_rows, rows))
}

# Join batches, with each row once and in the order of the chunks. A factor gets
# the levels of all, as after `rbind()`.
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

# Add two named vectors of totals, of which either may be `NULL`.
add_by_name <- function(first, second) {
  both <- c(first, second)
  if (length(both) > 0) c(tapply(as.double(both), enc2utf8(names(both)), sum))
}

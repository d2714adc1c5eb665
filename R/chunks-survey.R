# The first pass over chunks counts their rows, and draws a stratified sample.
# It adds a row with each level, and the rows with each input's least and
# greatest value. So an encoding that is learned from the sample suits all rows.

# Up to this many rows are simply gathered. A sample draws a share of as many,
# which leaves room for chance and for the extreme rows.
chunk_sample_rows <- 40000
sampled_share <- 0.95

#' Count the rows of some chunks, and sample them
#'
#' @param archive Environment from `open_archive()`. It gains the `prototypes`.
#' @param terms List from `chunk_terms()`.
#' @param family The `bayeskern_family` that the user named, or `NULL`.
#' @return A list: the `sample`, as from `stack_tables()`; the `counts` of
#'   usable rows in each of the `sample_strata()`; the number of rows `dropped`
#'   for missing values; and the `types` of `agreed_types()`.
#' @noRd
survey_chunks <- function(archive, terms, family) {
  visit <- function(data, chunk) survey_chunk(data, chunk, terms, family)
  combine <- function(survey, found) {
    survey$types <- agreed_types(survey$types, found$types)
    survey$prototypes <- lapply(survey$types, `[[`, "prototype")
    survey$counts <- add_by_name(survey$counts, found$counts)
    survey$dropped <- sum(survey$dropped, found$dropped)
    drawn <- rows_for_sample(found$drawn, survey$counts, family)
    survey$drawn <- c(survey$drawn, list(drawn))
    survey$gap <- survey$gap %||% found$gap
    seen <- stack_tables(list(survey$seen, found$seen), survey$prototypes)
    columns <- suppressWarnings(surveyed_columns(terms, seen))
    check_level_count(c(columns$inputs, columns$outcome), seen)
    survey$seen <- table_rows(seen, extreme_rows(columns))
    survey
  }
  survey <- pass_over(archive, "sample", visit, combine)
  drawn <- lapply(survey$drawn, rows_for_sample, survey$counts, family)
  survey$sample <-
    stack_tables(c(drawn, list(survey$seen, survey$gap)), survey$prototypes)
  archive$layout$prototypes <- lapply(survey$sample, take_rows, integer())
  survey
}

# One chunk's part of that. Of its rows, it gives those `drawn`, the extreme
# ones that it has `seen`, and one with a `gap`, to show to `na.action`.
survey_chunk <- function(all, chunk, terms, family) {
  data <- selected_rows(all, terms)
  rows <- data[["(row)"]]
  numbers <- chunk_numbers(data, terms)
  found <- surveyed_columns(terms, data)
  others <- provisional_columns(terms$arguments, data)
  columns <- c(found$inputs, found$outcome, others)
  Map(check_finite, columns, names(columns), list(rows))
  y <- found$outcome[[1]]
  outcome <- list(y = y)
  readable <- length(found$outcome) == 1 && is.numeric(y) && !all(is.na(y))
  if (readable && !is.null(family)) {
    outcome <- read_outcome(family, y, names(found$outcome), rows)
  }
  cases <- read_cases(outcome[-1], numbers, NULL, rows)
  complete <- complete_rows(columns)
  if (length(rows) == 0) columns <- all[terms$arguments$subset$uses]
  if (!any(complete)) warn_of_gaps(columns)
  usable <- which(complete & (cases$weights %||% 1) > 0)
  data[["(stratum)"]] <- strata <- sample_strata(outcome$y)
  counts <- add_by_name(class_totals(strata[usable], NULL), NULL)
  seen <- extreme_rows(lapply(found, lapply, take_rows, usable))
  list(
    types = lapply(all, variable_type, chunk$label),
    counts = counts, dropped = sum(!complete),
    drawn = rows_for_sample(data, counts, family, usable),
    seen = table_rows(data, usable[seen]),
    gap = if (!all(complete)) table_rows(data, which.min(complete))
  )
}

# The `provisional_columns()` of the `inputs` and of the `outcome`.
surveyed_columns <- function(terms, data) {
  lapply(terms[c("inputs", "outcome")], provisional_columns, data)
}

# The strata of a sample: the classes, or else one for all the rows.
sample_strata <- function(y) {
  if (is.factor(y)) y else new_factor(rep(1L, NROW(y)), "all")
}

# Keep those `rows` of a table that belong in the sample. Each has a fixed key
# between 0 and 1, and stays if that is below the sampling rate of its stratum.
# Rates only fall as more rows are counted, so a row that goes early would have
# gone at the end. A share of the sample is split equally among the classes.
rows_for_sample <- function(data, counts, family, rows = seq_len(nrow(data))) {
  balanced <- least_class_allotment * samples_by_class(family)
  shares <- (1 - balanced) / sum(counts) + balanced / (length(counts) * counts)
  strata <- data[["(stratum)"]]
  shares <- shares[match(enc2utf8(levels(strata)), names(counts))]
  rates <- sampled_share * chunk_sample_rows * shares[strata]
  keys <- even_keys(data[["(row)"]] + 1e6 * data[["(chunk)"]])
  table_rows(data, rows[keys[rows] < rates[rows]])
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

# Add two named vectors of totals, of which either may be `NULL`.
add_by_name <- function(first, second) {
  both <- c(first, second)
  if (length(both) > 0) c(tapply(as.double(both), enc2utf8(names(both)), sum))
}

# A model gets a sample of the chunks' rows, as if that were its data. It then
# makes passes over all the rows, through the `chunks` that come with it.

#' Prepare training data that are in chunks
#'
#' @param arguments List, as in `gathered_training()`.
#' @param report Function from `new_reporter()`, or `NULL`.
#' @return A list as from `training_data()`, with the `archive`. Unless it holds
#'   all the rows, it has `chunks`, a list of:
#'   * the `archive`, and the `encoding` that `encode_chunk()` takes;
#'   * `multiples`: how many rows each row of the sample stands for;
#'   * the `totals` of `chunk_totals()`, and the `heaviest` weight among them;
#'   * the `outcome`'s `outcome_moments()`, which mean nothing for classes.
#' @noRd
chunked_training <- function(arguments, report) {
  archive <- open_archive(arguments$data, report)
  columns <- names(archive$head)
  parts <- parse_formula(arguments$formula, archive$head)
  terms <- chunk_terms(parts, arguments$sources, columns)
  archive$layout$used <- used_columns(do.call(c, terms))
  # A `.` in the formula would stand for a later chunk's new column too.
  mentioned <- all.vars(arguments$formula)
  if ("." %in% mentioned) archive$layout$allowed <- union(columns, mentioned)
  survey <- survey_chunks(archive, terms, arguments$family)
  computed <- Filter(function(term) is.call(term$code), do.call(c, terms))
  # Code may have seen a factor without the levels that other chunks add.
  types <- survey$types[used_columns(computed)]
  if (any(unlist(lapply(types, `[[`, "varied")))) {
    survey <- survey_chunks(archive, terms, arguments$family)
  }
  check_survey(survey, archive, arguments)
  lapply(computed, check_chunkwise, survey$sample)
  data <- survey$sample
  if (archive$rows <= chunk_sample_rows) {
    tables <- pass_over(archive, "rows", function(data, chunk) list(data), c)
    data <- stack_tables(tables, archive$layout$prototypes)
  }

  arguments[c("formula", "data")] <- list(parts$formula, data)
  training <- gathered_training(arguments)
  if (is.matrix(training$response$y)) {
    refuse_with_chunks("A model of several outcomes", "Fit them one at a time.")
  }
  keeps <- is.null(training$na_action) || !is.null(training$blueprint$gaps)
  if (survey$dropped > 0 && keeps) {
    refuse_with_chunks(
      "An {.arg na.action} that keeps rows", "Let {.arg read} fill them in."
    )
  }
  data <- table_rows(data, training$rows)
  if (nrow(data) < sum(survey$counts)) {
    training <- with_totals(training, data, archive, terms, arguments)
  }
  before <- vapply(archive$chunks, `[[`, 0, "before")
  training$rows <- as.integer(before[data[["(chunk)"]]] + data[["(row)"]])
  training$rows_given <- as.integer(archive$rows)
  training$na_action <- seq_len(survey$dropped)
  training$archive <- archive
  training
}

# Refuse chunks that no model can take.
check_survey <- function(survey, archive, arguments) {
  if (archive$rows > .Machine$integer.max) {
    refuse_with_chunks("A total of over {(.Machine$integer.max)} rows")
  }
  if (arguments$repeats == "once") {
    refuse_with_chunks(
      "{.code repeats = \"once\"}", "Remove the duplicates beforehand."
    )
  }
  check_row_count(sum(survey$counts), names(Filter(anyNA, survey$sample)))
}

# Give the `training` of a sample its `chunks`, and the scaling and class
# weights of all the rows. `data` has the sample's rows, as they were read.
with_totals <- function(training, data, archive, terms, arguments) {
  y <- training$response$y
  # The blueprint knows the classes, so only numbers need their family.
  encoding <- list(
    blueprint = training$blueprint, terms = terms["arguments"],
    family = if (!is.factor(y)) arguments$family
  )
  encoding$blueprint$ignored[] <- FALSE
  sums <- sum_chunks(archive, encoding, data)
  training$blueprint <- encoding$blueprint <- rescaled(encoding$blueprint, sums)
  training$x <- encode_inputs(training$blueprint, data)$x
  totals <- sums$weights[sums$counts > 0]
  encoding$class_weights <- training$class_weights <-
    as_class_weights(arguments$class_weights, totals, levels(y))
  strata <- sample_strata(y)
  multiples <- sums$counts / tabulate(strata, nlevels(strata))
  training$chunks <- list(
    archive = archive, encoding = encoding,
    totals = c(as.list(sums$totals), sums["heaviest"]),
    multiples = multiples[strata], outcome = outcome_moments(sums)
  )
  training
}

# Make a pass over the encoded rows of chunks.
pass_over_rows <- function(chunks, purpose, reduce, combine) {
  encoding <- chunks$encoding
  visit <- function(data, chunk) {
    encoded <- encode_chunk(data, encoding)
    if (!is.null(encoded)) {
      encoded$rows <- as.integer(chunk$before + encoded$rows)
      reduce(encoded)
    }
  }
  pass_over(chunks$archive, purpose, visit, combine)
}

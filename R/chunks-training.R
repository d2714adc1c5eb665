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
#'   * for a numeric `outcome`, its `outcome_moments()`.
#' @noRd
chunked_training <- function(arguments, report) {
  archive <- open_archive(arguments$data, report)
  parts <- parse_formula(arguments$formula, archive$head)
  arguments$sources <- chunk_arguments(arguments$sources, archive$columns)
  terms <- chunk_terms(parts, arguments$sources, archive$columns)
  archive$used <- terms$used
  mentioned <- all.vars(arguments$formula)
  if ("." %in% mentioned) archive$aware <- union(archive$columns, mentioned)
  survey <- survey_chunks(archive, terms, arguments$family)
  computed <- Filter(
    function(term) is.call(term$code), c(terms$inputs, terms$conditions)
  )
  # Code may have seen a factor without the levels that other chunks add.
  types <- survey$types[unlist(lapply(computed, `[[`, "uses"))]
  if (any(unlist(lapply(types, `[[`, "varied")))) {
    survey <- survey_chunks(archive, terms, arguments$family)
  }
  check_survey(survey, archive, arguments)
  sample <- survey$sample
  lapply(computed, check_chunkwise, sample$data)
  if (archive$rows <= chunk_sample_rows) sample <- gather_chunks(archive)

  arguments[c("formula", "data")] <- list(parts$formula, sample$data)
  training <- gathered_training(arguments)
  if (is.matrix(training$response$y)) {
    refuse_with_chunks("A model of several outcomes", "Fit them one at a time.")
  }
  if (survey$dropped > 0 && is.null(training$na_action)) {
    refuse_with_chunks(
      "An {.arg na.action} that keeps rows", "Let {.arg read} fill them in."
    )
  }
  if (length(training$rows) < sum(survey$counts)) {
    data <- table_rows(sample$data, training$rows)
    training <- with_totals(training, data, archive, terms, arguments)
  }
  before <- vapply(archive$chunks, `[[`, 0, "before")[sample$places]
  training$rows <- as.integer(before + sample$rows)[training$rows]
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
  check_row_count(sum(survey$counts), names(Filter(anyNA, survey$sample$data)))
}

# Give the `training` of a sample its `chunks`, and the scaling and class
# weights of all the rows. `data` has the sample's rows, as they were read.
with_totals <- function(training, data, archive, terms, arguments) {
  y <- training$response$y
  # The blueprint knows the classes, so only numbers need their family.
  encoding <- list(
    blueprint = training$blueprint, conditions = terms$conditions,
    family = if (!is.factor(y)) arguments$family
  )
  encoding$blueprint$ignored[] <- FALSE
  sums <- sum_chunks(archive, encoding, data)
  training$blueprint <- encoding$blueprint <- rescaled(encoding$blueprint, sums)
  training$x <- encode_inputs(training$blueprint, data)$x
  strata <- outcome_classes(y)
  known <- match(enc2utf8(levels(strata)), names(sums$counts))
  if (is.factor(y)) {
    totals <- stats::setNames(sums$weights[known], levels(y))[!is.na(known)]
    encoding$class_weights <- training$class_weights <-
      as_class_weights(arguments$class_weights, totals, levels(y))
  }
  multiples <- sums$counts[known] / tabulate(strata, nlevels(strata))
  training$chunks <- list(
    archive = archive, encoding = encoding,
    totals = c(as.list(sums$totals), sums["heaviest"]),
    multiples = unname(multiples)[strata],
    outcome = if (!is.factor(y)) outcome_moments(sums)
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

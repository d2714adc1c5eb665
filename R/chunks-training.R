# Training data in chunks. A model gets a sample, as if that were its data, and
# the sample's `chunks`: a list of
#
# * the `archive`, and the `encoding` that `encode_chunk()` takes;
# * the `multiples`: how many rows each row of the sample stands for;
# * the `totals` of all the rows that count, from `census_chunk()`;
# * for a numeric outcome its mean, sd and root mean square deviation.

# An RVM's kernel is searched on at most this many rows. A sample draws that
# share of them, which leaves room for chance and for the witnesses.
chunk_sample_rows <- 40000
sampled_share <- 0.95

# However many chunks there are, the largest gives a preview this many rows.
least_preview_rows <- 2000

# A rare class has at least this share of a sample, over the number of classes.
least_class_share <- 0.2

#' Prepare training data that are in chunks
#'
#' @param arguments List from `model_arguments()`.
#' @param report Function from `new_reporter()`, or `NULL`.
#' @param gather Function of such arguments, whose `data` are a data frame. It
#'   gives a list as `training_data()` does.
#' @return Such a list, with the `archive`. It has `chunks` unless it holds all
#'   the rows.
#' @noRd
chunked_training <- function(arguments, report, gather) {
  archive <- open_archive(arguments$data, report)
  parts <- parse_formula(arguments$formula, archive$head)
  sources <- chunk_arguments(arguments$sources, archive$columns)
  terms <- chunk_terms(parts, sources, archive$columns)
  archive$used <- terms$used
  mentioned <- all.vars(arguments$formula)
  if ("." %in% mentioned) archive$aware <- union(archive$columns, mentioned)
  survey <- settled_survey(archive, terms, arguments$family)
  check_survey(survey, archive, terms, arguments)

  arguments[c("formula", "data")] <- list(parts$formula, survey$preview$data)
  arguments$sources <- sources
  training <- gather(arguments)
  check_preview(training, survey)
  training$rows <- row_numbers_of(survey$preview, archive)[training$rows]
  training$rows_given <- as.integer(archive$rows)
  training$na_action <- seq_len(survey$dropped)
  training$archive <- archive
  if (survey$usable <= chunk_sample_rows) {
    return(training)
  }
  sampled_training(training, survey, terms, arguments)
}

#' Survey some chunks, and do so again where that is needed
#'
#' Code may have seen a factor without the levels of other chunks. And if the
#' rows turn out to be few, all are fetched.
#'
#' @inheritParams survey_chunks
#' @return List from `survey_chunks()`.
#' @noRd
settled_survey <- function(archive, terms, family) {
  size <- max(chunk_sample_rows / length(archive$chunks), least_preview_rows)
  survey <- survey_chunks(archive, terms, family, size)
  computed <- Filter(
    function(term) is.call(term$code), c(terms$inputs, terms$conditions)
  )
  if (any(survey$varied %in% unlist(lapply(computed, `[[`, "uses")))) {
    survey <- survey_chunks(archive, terms, family, size)
  }
  if (survey$usable > chunk_sample_rows) {
    return(survey)
  }
  size <- if (archive$rows > chunk_sample_rows) Inf
  survey_chunks(archive, terms, family, size)
}

#' Refuse chunks and terms that no model can take
#'
#' @param survey List from `survey_chunks()`.
#' @inheritParams survey_chunks
#' @inheritParams chunked_training
#' @return `NULL`.
#' @noRd
check_survey <- function(survey, archive, terms, arguments) {
  if (archive$rows > .Machine$integer.max) {
    refuse_with_chunks("A total of over {(.Machine$integer.max)} rows")
  }
  if (arguments$repeats == "once") {
    refuse_with_chunks(
      "{.code repeats = \"once\"}", "Remove the duplicates beforehand."
    )
  }
  gaps <- names(Filter(anyNA, survey$preview$data))
  check_row_count(survey$usable, if (survey$dropped > 0) gaps)
  for (term in c(terms$inputs, terms$conditions)) {
    check_chunkwise(term, survey$preview$data)
  }
}

#' Refuse a model of the preview that cannot go on to all the rows
#'
#' @param training List from `training_data()`, for the preview.
#' @inheritParams check_survey
#' @return `NULL`.
#' @noRd
check_preview <- function(training, survey) {
  if (is.matrix(training$response$y)) {
    refuse_with_chunks("A model of several outcomes", "Fit them one at a time.")
  }
  if (survey$dropped > 0 && is.null(training$na_action)) {
    refuse_with_chunks(
      "An {.arg na.action} that keeps rows", "Let {.arg read} fill them in."
    )
  }
}

#' Number a batch's rows among those of all the chunks
#'
#' @param batch List. A batch.
#' @inheritParams survey_chunks
#' @return Integer vector.
#' @noRd
row_numbers_of <- function(batch, archive) {
  before <- vapply(archive$chunks, `[[`, 0, "before")
  as.integer(before[batch$places] + batch$rows)
}

#' Scale the inputs by all the rows, and put a sample in place of the preview
#'
#' @inheritParams check_preview
#' @inheritParams check_survey
#' @return `training`, with its `chunks`.
#' @noRd
sampled_training <- function(training, survey, terms, arguments) {
  archive <- training$archive
  encoding <- list(
    blueprint = training$blueprint, conditions = terms$conditions,
    family = arguments$family
  )
  encoding$blueprint$ignored[] <- FALSE
  census <- take_census(archive, encoding, survey)
  encoding$blueprint <- rescaled(encoding$blueprint, census)
  # The extremes of the inputs are too few to tilt the sample.
  seen <- witnesses_among(survey$witnesses, terms$inputs)
  batch <- stack_batches(c(census$batches, list(seen)), archive$prototypes)
  sample <- encode_chunk(batch$data, encoding)

  y <- sample$response$y
  strata <- if (is.factor(y)) y else factor(integer(length(y)))
  counts <- if (is.factor(y)) census$classes[levels(y)] else census$totals[1]
  if (is.factor(y)) {
    oldClass(sample$response$y) <- oldClass(training$response$y)
    weigh <- function(totals) {
      totals <- totals[intersect(levels(y), names(totals))]
      as_class_weights(arguments$class_weights, totals, levels(y))
    }
    training$class_weights <- weigh(census$class_totals)
    encoding$class_weights <- training$class_weights
    own <- weigh(class_totals(y, sample$response$case_weights))
    sample$response$weights <- sample$response$weights * weight_of_class(own, y)
  }
  training[c("x", "response")] <- sample[c("x", "response")]
  training$rows <- row_numbers_of(batch, archive)[sample$rows]
  training$blueprint <- encoding$blueprint
  training$na_action <- seq_len(census$totals[["dropped"]])
  training$chunks <- list(
    archive = archive, encoding = encoding, totals = as.list(census$totals),
    multiples = unname(counts / tabulate(strata, nlevels(strata)))[strata],
    outcome = if (!is.factor(y)) outcome_moments(census)
  )
  training$chunks$totals$heaviest <- census$heaviest
  training
}

#' Make a pass over the encoded rows of chunks
#'
#' @param chunks List. The `chunks` of the training data.
#' @param reduce Function of a list from `encode_chunk()`, whose `rows` are
#'   numbered among those of all the chunks.
#' @inheritParams pass_over
#' @return The last result of `combine`.
#' @noRd
pass_over_rows <- function(chunks, purpose, reduce, combine) {
  encoding <- chunks$encoding
  visit <- function(data, chunk) {
    encoded <- encode_chunk(data, encoding)
    encoded$rows <- as.integer(chunk$before + encoded$rows)
    if (length(encoded$rows) > 0) reduce(encoded)
  }
  pass_over(chunks$archive, purpose, visit, combine)
}

# A *pass* reads every chunk, wherever the user's plan puts it, and combines
# what each gives in the order of the sources. So the result does not depend on
# the plan. An *archive* is an environment that remembers from pass to pass:
#
# * `read`, and a `report` function or `NULL`;
# * the `chunks`: for each its `source`, `place` and `label`, and after the
#   first pass its `fingerprint` and the number of rows `before` it;
# * the `columns` and the label of the `first` chunk with rows, the columns that
#   are `used`, and if the formula has a `.`, all those that it is `aware` of;
# * after the first pass, `prototypes` of the used variables that suit every chunk;
# * the `head` of that first chunk, and after a pass the number of `rows`;
# * the number of `passes` so far.

#' Open some chunks, and look at the first that has rows
#'
#' @param chunks List from `data_chunks()`.
#' @param report Function from `new_reporter()`, or `NULL`.
#' @return Environment. An archive, with the `head` of that chunk: a data frame
#'   without rows.
#' @noRd
open_archive <- function(chunks, report) {
  read <- chunks$read
  labels <- chunk_labels(chunks$sources)
  chunks <- lapply(seq_along(labels), function(place) {
    list(source = chunks$sources[[place]], place = place, label = labels[place])
  })
  look <- function(chunk) {
    within_chunk(chunk, TRUE, {
      data <- read_chunk(chunk, read, 0)
      if (nrow(data) > 0) data[0, , drop = FALSE]
    })
  }
  for (chunk in chunks) {
    head <- map_tasks(list(chunk), look, least = 1)[[1]]
    if (!is.null(head)) {
      return(list2env(list(
        read = read, report = report, chunks = chunks, head = head,
        columns = names(head), first = chunk$label, passes = 0L
      )))
    }
  }
  abort("rows", "A model needs at least 2 rows, but every chunk is empty.")
}

#' Make one pass over the chunks
#'
#' @param archive Environment. An archive.
#' @param purpose String, for the reports.
#' @param visit Function of a chunk's used columns, as a data frame, and of the
#'   chunk. It goes to the workers with the variables that it names.
#' @param combine Function of the result so far, and of the next from `visit`.
#' @param start Any object. The result before the first chunk.
#' @return The last result of `combine`.
#' @noRd
pass_over <- function(archive, purpose, visit, combine, start = NULL) {
  archive$passes <- archive$passes + 1L
  known <- as.list(archive)[c("used", "first", "passes")]
  known$prototypes <- archive$prototypes
  known$aware <- archive$aware
  run <- chunk_task(archive$read, known, visit)
  count <- length(archive$chunks)
  before <- 0
  total <- start
  for (wave in task_waves(count)) {
    if (!is.null(archive$report)) {
      archive$report(sprintf(
        "Pass %d (%s): chunk %d of %d", archive$passes, purpose, wave[1], count
      ))
    }
    results <- map_tasks(archive$chunks[wave], run, least = 1)
    for (k in seq_along(wave)) {
      result <- results[[k]]
      archive$chunks[[wave[k]]][c("fingerprint", "before")] <-
        list(result$fingerprint, before)
      before <- before + result$rows
      if (!is.null(result$value)) total <- combine(total, result$value)
    }
  }
  archive$rows <- before
  total
}

#' Make the task of reading and visiting a chunk
#'
#' @inheritParams pass_over
#' @inheritParams data_chunks
#' @param known List of an archive's `used`, `first` and `passes`, and any
#'   `prototypes` and `aware`.
#' @return Function of a chunk. It gives a list of its `fingerprint`, its number
#'   of `rows`, and the `value` of `visit` if there are any.
#' @noRd
chunk_task <- function(read, known, visit) {
  function(chunk) {
    within_chunk(chunk, known$passes > 1, {
      data <- read_chunk(chunk, read, known$passes)
      count <- nrow(data)
      variables <- if (count > 0) used_variables(data, known)
      fingerprint <- cli::hash_obj_md5(lapply(variables, cli::hash_obj_md5))
      if (fingerprint != chunk$fingerprint %||% fingerprint) {
        abort(
          "chunk", "It has changed since it was first read.",
          "{.arg read} must give the same rows, in the same order, every time.",
          "If it draws random numbers, let it set a seed."
        )
      }
      prototypes <- known$prototypes
      if (count > 0 && !is.null(prototypes)) {
        variables <- Map(like_prototype, variables, prototypes, known$used)
      }
      list(
        fingerprint = fingerprint, rows = count,
        value = if (count > 0) visit(as_frame(variables), chunk)
      )
    })
  }
}

# Evaluate code for a chunk, so that its errors and warnings name it.
within_chunk <- function(chunk, quiet, code) {
  named <- "In chunk {chunk$label}: {conditionMessage(condition)}"
  withCallingHandlers(
    code,
    error = function(condition) {
      own <- grep("^bayeskern_error_", class(condition), value = TRUE)
      kinds <- union("chunk", sub("bayeskern_error_", "", own))
      abort(kinds, named)
    },
    warning = function(condition) {
      if (!quiet) warn("chunk", named)
      tryInvokeRestart("muffleWarning")
    },
    message = function(message) if (quiet) tryInvokeRestart("muffleMessage")
  )
}

#' Read one chunk
#'
#' Each reading has a seed of its own. A `read` that draws without setting one
#' is then found out under every plan.
#'
#' @inheritParams data_chunks
#' @param pass Integer. The number of the pass.
#' @return A data frame.
#' @noRd
read_chunk <- function(chunk, read, pass) {
  set.seed(100 * chunk$place + pass)
  warnings <- character()
  data <- tryCatch(
    withCallingHandlers(read(chunk$source), warning = function(warning) {
      warnings <<- conditionMessage(warning)
    }),
    error = function(error) {
      # R says why a file cannot be opened only in a warning.
      abort(
        "chunk", "It cannot be read: {conditionMessage(error)}.",
        if (length(warnings) > 0) "The last warning was: {warnings}."
      )
    }
  )
  if (!is.data.frame(data)) {
    abort("chunk", "{.arg read} must give a data frame, not {describe(data)}.")
  }
  data
}

# Check a chunk's columns, and take those that a model uses.
used_variables <- function(data, known) {
  lacking <- encodeString(setdiff(known$used, names(data)))
  # A `.` in the formula would stand for a new column too.
  extra <- encodeString(setdiff(names(data), known$aware %||% names(data)))
  if (length(c(lacking, extra)) > 0) {
    abort(
      "column", "Its columns are not those of chunk {known$first}.",
      if (length(lacking) > 0) "It lacks {.var {lacking}}.",
      if (length(extra) > 0) "It also has {.var {extra}}.",
      "Let {.arg read} give every chunk the columns that the formula uses."
    )
  }
  check_unambiguous(known$used, names(data), "data")
  Map(as_variable, .subset(data, known$used), known$used)
}

# A *pass* reads every chunk, wherever the user's plan puts it, and combines
# what each gives in the order of the sources. So the result does not depend on
# the plan.

#' Open some chunks, and look at the first that has rows
#'
#' @param chunks List from `data_chunks()`.
#' @param report Function from `new_reporter()`, or `NULL`.
#' @return An *archive*: an environment that remembers from pass to pass
#'   * `read`, `report`, and the number of `passes` so far;
#'   * the `chunks`: for each its `source`, `place` and `label`, and after a
#'     pass its `fingerprint` and the number of rows `before` it;
#'   * after a pass, the number of all the `rows`;
#'   * the `head` of the first chunk, a data frame without rows;
#'   * the `layout` that every chunk must have: the label of that `first` chunk,
#'     and later the columns that are `used`, any limit to those `allowed`, and
#'     `prototypes` of the variables.
#' @noRd
open_archive <- function(chunks, report) {
  read <- chunks$read
  labels <- chunk_labels(chunks$sources)
  chunks <- lapply(seq_along(labels), function(place) {
    list(source = chunks$sources[[place]], place = place, label = labels[place])
  })
  look <- function(chunk) {
    data <- within_chunk(chunk, TRUE, read_chunk(chunk, read, 0))
    if (nrow(data) > 0) data[0, , drop = FALSE]
  }
  for (chunk in chunks) {
    head <- map_tasks(list(chunk), look, least = 1)[[1]]
    if (!is.null(head)) {
      return(list2env(list(
        read = read, report = report, passes = 0L, chunks = chunks, head = head,
        layout = list(first = chunk$label)
      )))
    }
  }
  abort("rows", "A model needs at least 2 rows, but every chunk is empty.")
}

#' Make one pass over the chunks
#'
#' @param archive Environment from `open_archive()`.
#' @param purpose String, for the reports.
#' @param visit Function of a chunk's `chunk_table()`, and of the chunk. It goes
#'   to the workers with the variables that it names.
#' @param combine Function of the result so far, and of the next from `visit`.
#'   The first time, the result so far is `NULL`.
#' @return The last result of `combine`.
#' @noRd
pass_over <- function(archive, purpose, visit, combine) {
  pass <- archive$passes <- archive$passes + 1L
  run <- chunk_task(archive$read, archive$layout, pass, visit)
  count <- length(archive$chunks)
  archive$rows <- 0
  total <- NULL
  for (wave in task_waves(count)) {
    if (!is.null(archive$report)) {
      archive$report(
        sprintf("Pass %d (%s): chunk %d of %d", pass, purpose, wave[1], count)
      )
    }
    for (result in map_tasks(archive$chunks[wave], run, least = 1)) {
      archive$chunks[[result$place]][c("fingerprint", "before")] <-
        list(result$fingerprint, archive$rows)
      archive$rows <- archive$rows + result$rows
      if (!is.null(result$value)) total <- combine(total, result$value)
    }
  }
  total
}

# Make the function that reads and visits a chunk. That gives the chunk's
# `place`, `fingerprint` and number of `rows`, and any `value` of `visit`.
chunk_task <- function(read, layout, pass, visit) {
  function(chunk) {
    within_chunk(chunk, pass > 1, {
      data <- read_chunk(chunk, read, pass)
      count <- nrow(data)
      variables <- if (count > 0) used_variables(data, layout)
      fingerprint <- cli::hash_obj_md5(lapply(variables, cli::hash_obj_md5))
      if (fingerprint != chunk$fingerprint %||% fingerprint) {
        abort(
          "chunk", "It has changed since it was first read.",
          "{.arg read} must give the same rows, in the same order, every time.",
          "If it draws random numbers, let it set a seed."
        )
      }
      list(
        place = chunk$place, fingerprint = fingerprint, rows = count,
        value =
          if (count > 0) visit(chunk_table(variables, chunk, layout), chunk)
      )
    })
  }
}

# A data frame of a chunk's variables, stored as they would be among all the
# rows. Two more columns number each row's `(chunk)`, and its `(row)` in that.
chunk_table <- function(variables, chunk, layout) {
  count <- NROW(variables[[1]])
  variables[["(chunk)"]] <- rep(chunk$place, count)
  variables[["(row)"]] <- seq_len(count)
  if (!is.null(layout$prototypes)) {
    variables <-
      Map(like_prototype, variables, layout$prototypes, names(variables))
  }
  as_frame(variables)
}

# Take rows of such a table.
table_rows <- function(data, rows) as_frame(lapply(data, take_rows, rows))

# Join such tables, with each row once and in the order of the chunks. A factor
# gets the levels of all, as after `rbind()`.
stack_tables <- function(tables, prototypes) {
  stack <- function(name, prototype) {
    pieces <- lapply(unname(Filter(length, tables)), function(data) {
      value <- data[[name]]
      own_levels <- is.factor(value) && is.factor(prototype)
      if (own_levels) value else like_prototype(value, prototype, name)
    })
    do.call(if (is.matrix(prototype)) rbind else c, pieces)
  }
  data <- Map(stack, names(prototypes), prototypes)
  keys <- data[["(chunk)"]] * 2^31 + data[["(row)"]]
  table_rows(data, match(sort(unique(keys)), keys))
}

# Evaluate code for a chunk, so that its errors and warnings name it.
within_chunk <- function(chunk, quiet, code) {
  named <- "In chunk {chunk$label}: {conditionMessage(condition)}"
  withCallingHandlers(
    code,
    error = function(condition) {
      own <- grep("^bayeskern_error_", class(condition), value = TRUE)
      abort(union("chunk", sub("bayeskern_error_", "", own)), named)
    },
    warning = function(condition) {
      if (!quiet) warn("chunk", named)
      tryInvokeRestart("muffleWarning")
    },
    message = function(message) if (quiet) tryInvokeRestart("muffleMessage")
  )
}

# Read one chunk. Each reading has a seed of its own, so that a `read` that
# draws without setting one is found out under every plan.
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
used_variables <- function(data, layout) {
  lacking <- encodeString(setdiff(layout$used, names(data)))
  extra <- encodeString(setdiff(names(data), layout$allowed %||% names(data)))
  if (length(c(lacking, extra)) > 0) {
    abort(
      "column", "Its columns are not those of chunk {layout$first}.",
      if (length(lacking) > 0) "It lacks {.var {lacking}}.",
      if (length(extra) > 0) "It also has {.var {extra}}.",
      "Let {.arg read} give every chunk the columns that the formula uses."
    )
  }
  check_unambiguous(layout$used, names(data), "data")
  Map(as_variable, .subset(data, layout$used), layout$used)
}

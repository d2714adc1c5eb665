# What the tables share: timing, losses and printing.

#' Time several contenders in turn, round after round
#'
#' Interleaving gives each the same share of a machine's good and bad moments.
#'
#' @param contenders Named list of functions without arguments.
#' @param rounds Integer. The least number of rounds.
#' @param at_least Number. Rounds go on until they have taken this many seconds.
#' @return A list: `seconds`, each contender's median, and `results`, the value
#'   that each returned last.
race <- function(contenders, rounds = 5, at_least = 3) {
  seconds <- NULL
  results <- list()
  while (NROW(seconds) < rounds || sum(seconds) < at_least) {
    seconds <- rbind(seconds, vapply(names(contenders), function(name) {
      gc() # No contender pays for the garbage of another.
      start <- Sys.time()
      results[[name]] <<- contenders[[name]]()
      as.double(Sys.time() - start, units = "secs")
    }, 0))
  }
  list(seconds = apply(seconds, 2, stats::median), results = results)
}

#' Call a function in a new process, so that its peak memory is its own
#'
#' @param job Function. It can use the tasks and these helpers.
#' @param ... Its arguments.
#' @return Its value.
in_own_process <- function(job, ...) {
  cluster <- parallel::makeCluster(1)
  on.exit(parallel::stopCluster(cluster))
  parallel::clusterCall(cluster, function(files) {
    for (file in files) source(file)
    loadNamespace("bayeskern")
    NULL
  }, normalizePath(c("tasks.R", "measure.R", "chunks.R", "fields.R")))
  parallel::clusterCall(cluster, job, ...)[[1]]
}

#' The peak resident size of this process, R and the data included
#'
#' @return A number of GB, or `NA` except on Linux.
peak_gigabytes <- function() {
  status <- if (dir.exists("/proc/self")) readLines("/proc/self/status")
  peak <- grep("^VmHWM", status, value = TRUE)
  as.double(gsub("\\D", "", peak))[1] * 1024 / 1e9
}

#' The RMSE, or the error rate, on a task's test rows
#'
#' @param fit Any model with a `predict()` method.
#' @param task List with `x_test` and `y_test`.
#' @return A number.
test_error <- function(fit, task) {
  predicted <- stats::predict(fit, task$x_test)
  if (is.numeric(task$y_test)) {
    sqrt(mean((predicted - task$y_test)^2))
  } else {
    mean(as.character(predicted) != as.character(task$y_test))
  }
}

#' The RMSE, or the log loss, on a task's test rows
#'
#' @param fit An RVM.
#' @param task List with `x_test` and `y_test`.
#' @return A number.
test_loss <- function(fit, task) {
  if (is.numeric(task$y_test)) {
    return(test_error(fit, task))
  }
  probabilities <- stats::predict(fit, task$x_test, type = "prob")
  -mean(log(probabilities[cbind(seq_along(task$y_test), task$y_test)]))
}

#' The number of distinct rows that are relevance vectors
#'
#' @param fit An RVM.
#' @return Integer.
vector_count <- function(fit) {
  length(unique(bayeskern::relevance_vectors(fit)$index))
}

#' Build a table with a row for each of some values
#'
#' @param values Vector.
#' @param row Function of one value that returns a named list.
#' @return A data frame.
table_of <- function(values, row) {
  do.call(rbind, lapply(values, function(value) list2DF(row(value))))
}

#' Print a data frame as a Markdown table
#'
#' @param table Data frame.
#' @return `NULL`, invisibly.
print_table <- function(table) {
  cells <- lapply(table, function(column) {
    text <- vapply(column, format, "", digits = 4, scientific = FALSE)
    ifelse(is.na(column), "", text)
  })
  lines <- c(
    paste(names(table), collapse = " | "),
    paste(rep("---", ncol(table)), collapse = " | "),
    do.call(paste, c(unname(cells), sep = " | "))
  )
  writeLines(paste("|", lines, "|"))
}

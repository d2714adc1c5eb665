# In a script, a job that may take hours reports this many seconds apart.
report_interval <- 30

#' Make the function through which a solver reports
#'
#' With `verbose = NULL`, an interactive session gets a status line once the
#' fit has taken a few seconds. It is cleared when `frame` exits.
#'
#' @param verbose `TRUE` (a message for each report), `FALSE` or `NULL`.
#' @param frame Environment. The frame of the model's function.
#' @param long Logical. May the job take so long that a script should report?
#' @return A function of one string, or `NULL` if nothing is shown.
#' @noRd
new_reporter <- function(verbose, frame = parent.frame(), long = FALSE) {
  if (isTRUE(verbose)) {
    return(function(status) inform("progress", "{status}"))
  }
  if (isFALSE(verbose) || !interactive()) {
    return(if (long && is.null(verbose)) occasional_reporter())
  }
  bar <- cli::cli_progress_bar(
    format = "{cli::pb_spin} {cli::pb_status} [{cli::pb_elapsed}]",
    current = !long, .envir = frame
  )
  function(status) {
    cli::cli_progress_update(id = bar, status = status, .envir = frame)
  }
}

# A reporter whose messages are at least `interval` seconds apart.
occasional_reporter <- function(interval = report_interval) {
  last <- proc.time()[["elapsed"]]
  function(status) {
    if (proc.time()[["elapsed"]] - last >= interval) {
      last <<- proc.time()[["elapsed"]]
      inform("progress", "{status}")
    }
  }
}

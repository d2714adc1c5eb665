#' Make the function through which a solver reports
#'
#' With `verbose = NULL`, an interactive session gets a status line once the
#' fit has taken a few seconds. It is cleared when `frame` exits.
#'
#' @param verbose `TRUE` (a message for each report), `FALSE` or `NULL`.
#' @param frame Environment. The frame of the model's function.
#' @return A function of one string, or `NULL` if nothing is shown.
#' @noRd
new_reporter <- function(verbose, frame = parent.frame()) {
  if (isTRUE(verbose)) {
    return(function(status) inform("progress", "{status}"))
  }
  if (isFALSE(verbose) || !interactive()) {
    return(NULL)
  }
  bar <- cli::cli_progress_bar(
    format = "{cli::pb_spin} {cli::pb_status} [{cli::pb_elapsed}]",
    .envir = frame
  )
  function(status) {
    cli::cli_progress_update(id = bar, status = status, .envir = frame)
  }
}

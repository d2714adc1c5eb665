# Millions of rows of `drill`, in chunks that are made from their seeds.
# nolint start: object_usage_linter. The helpers are in other files.

#' Make one chunk of `drill`
#'
#' @param seed Integer.
#' @return A data frame of 500,000 rows.
drill_chunk <- function(seed) {
  set.seed(seed)
  rows <- drill_rows(5e5)
  data.frame(rows$x, ore = rows$y)
}

#' Fit chunks of `drill` with a held kernel, and a bounded number of vectors
#'
#' @param count,workers Integers. The chunks, and the processes that read them.
#' @return A list of the `fit`, its `seconds`, and the peak `gigabytes` of this
#'   process and of each worker.
fit_chunks <- function(count, workers) {
  options(bayeskern.threads = workers)
  cluster <- if (workers > 1) parallel::makeCluster(workers)
  if (workers > 1) {
    on.exit(parallel::stopCluster(cluster))
    future::plan(future::cluster, workers = cluster)
  }
  seconds <- system.time(fit <- bayeskern::rvm(
    ore ~ ., bayeskern::data_chunks(seq_len(count), drill_chunk),
    kernel = bayeskern::kern_rbf(0.7),
    control = bayeskern::rvm_control(candidates = 100)
  ))[["elapsed"]]
  peaks <- if (workers > 1) parallel::clusterCall(cluster, peak_gigabytes)
  list(
    fit = fit, seconds = seconds, gigabytes = c(peak_gigabytes(), unlist(peaks))
  )
}

#' How time and memory follow the rows and the workers
#'
#' @return A data frame.
chunks_table <- function() {
  table_of(list(c(2, 1), c(4, 1), c(4, 2)), function(size) {
    run <- in_own_process(fit_chunks, size[1], size[2])
    list(
      Rows = stats::nobs(run$fit), Workers = size[2],
      Seconds = signif(run$seconds, 3), Vectors = vector_count(run$fit),
      "Peak GB" = toString(round(run$gigabytes, 2))
    )
  })
}
# nolint end

# Starts two R processes on this machine, and makes them the plan until `frame`
# exits.
local_cluster <- function(frame = parent.frame()) {
  skip_if_not_installed("future.apply")
  local_libraries()
  # Otherwise each small message waits for the last to be acknowledged.
  withr::local_options(socketOptions = "no-delay")
  cluster <- parallel::makePSOCKcluster(
    2,
    master = "127.0.0.1",
    rscript_args = c("-e", shQuote("options(socketOptions = 'no-delay')"))
  )
  before <- future::plan(future::cluster, workers = cluster)
  withr::defer(
    {
      suppressWarnings(future::plan(before))
      for (place in 1:2) try(parallel::stopCluster(cluster[place]), TRUE)
    },
    frame
  )
  invisible(cluster)
}

# Evaluates code in a new R session, and returns its value.
in_new_session <- function(code) {
  script <- withr::local_tempfile()
  result <- withr::local_tempfile()
  writeLines(deparse(call("saveRDS", code, result)), script)
  local_libraries()
  output <- suppressWarnings(system2(
    file.path(R.home("bin"), "Rscript"), shQuote(script),
    stdout = TRUE, stderr = TRUE
  ))
  if (!file.exists(result)) stop(paste(output, collapse = "\n"))
  readRDS(result)
}

# Lets the R processes that start here find the packages under test.
local_libraries <- function(frame = parent.frame()) {
  libraries <- paste(.libPaths(), collapse = .Platform$path.sep)
  withr::local_envvar(R_LIBS = libraries, R_TESTS = "", .local_envir = frame)
}

# Expects `make()` to use both workers, and to give what it gives without them.
expect_same_on_cluster <- function(make) {
  run <- function() withr::with_seed(1, list(make(), globalenv()$.Random.seed))
  serial <- run()
  cluster <- local_cluster()
  used <- function() {
    unlist(parallel::clusterCall(cluster, isNamespaceLoaded, "bayeskern"))
  }
  expect_identical(used(), c(FALSE, FALSE))
  expect_identical(run(), serial)
  expect_identical(used(), c(TRUE, TRUE))
}

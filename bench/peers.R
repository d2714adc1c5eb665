# Other relevance vector machines, with the same kernel.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' Compile a file for this very processor
#'
#' @param file String. C++ source with Rcpp's attributes.
#' @return An environment with its functions.
compile_native <- function(file) {
  Sys.setenv(
    PKG_CXXFLAGS = "-march=native -w", PKG_LIBS = "$(LAPACK_LIBS) $(BLAS_LIBS)"
  )
  on.exit(Sys.unsetenv(c("PKG_CXXFLAGS", "PKG_LIBS")))
  compiled <- new.env()
  Rcpp::sourceCpp(file, env = compiled)
  compiled
}

#' Time a trainer in a child process, and give up after a while
#'
#' @param train Function without arguments that returns a number of vectors.
#' @param limit Number of seconds.
#' @return String.
within_limit <- function(train, limit = 30) {
  job <- parallel::mcparallel(
    race(list(train = train), rounds = 1, at_least = 1),
    silent = TRUE
  )
  run <- parallel::mccollect(job, wait = FALSE, timeout = limit)[[1]]
  if (is.null(run)) {
    tools::pskill(job$pid, tools::SIGKILL)
    suppressWarnings(parallel::mccollect(job))
    return(sprintf("over %d s", limit))
  }
  if (inherits(run, "try-error")) {
    return("fails")
  }
  sprintf("%.3g s, %d vectors", run$seconds, run$results$train)
}

#' The RVMs of kernlab and dlib beside ours
#'
#' @return A data frame.
peers_table <- function() {
  dlib <- compile_native("dlib_rvm.cpp")
  table_of(c("sinc_1000", "friedman_2000", "drill_1616"), function(name) {
    task <- benchmark_task(name)
    classify <- is.factor(task$y)
    y <- if (classify) 2 * as.integer(task$y) - 3 else task$y - mean(task$y)
    list(
      Task = name,
      bayeskern = within_limit(function() vector_count(fixed_rvm(task))),
      kernlab = if (classify) {
        "no classifier"
      } else {
        within_limit(function() {
          fit <- kernlab::rvm(task$x, y, kpar = list(sigma = task$gamma))
          length(kernlab::RVindex(fit))
        })
      },
      dlib = within_limit(function() {
        dlib$dlib_rvm(task$x, y, task$gamma, classify)
      })
    )
  })
}
# nolint end

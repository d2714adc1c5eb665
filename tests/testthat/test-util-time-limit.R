# R raises a time limit, like Ctrl-C, where the C++ core polls for it. The first
# must reach the caller as an error, and the second as an interrupt.

#' Smooth data, with many columns so that a fit spends its time in C++
#'
#' @param rows Integer.
#' @return Data frame with the outcome `y`.
waves <- function(rows) {
  x <- sin(outer(seq_len(rows), sqrt(2:11)))
  data.frame(x, y = rowSums(sin(3 * x)) + cos(seq_len(rows)) / 10)
}

#' Fit again and again, until a condition is raised within the core
#'
#' @param fit Function of a data frame.
#' @param arm Function of a number of seconds, after which it raises one.
#' @return The condition, or `NULL` if none came from the core.
condition_from_core <- function(fit, arm) {
  withr::local_options(bayeskern.threads = 2)
  on.exit(setTimeLimit())
  many <- waves(3000)
  in_core <- FALSE
  note_place <- function(condition) {
    called <- vapply(sys.calls(), function(call) deparse(call[[1]])[1], "")
    in_core <<- any(called == "call_core")
  }
  # A condition may also fall in R code, which proves nothing about the core.
  for (seconds in 0.3 * 1:10) {
    deadline <- Sys.time() + 30
    condition <- tryCatch(
      withCallingHandlers(
        {
          arm(seconds)
          while (Sys.time() < deadline) fit(many)
        },
        error = note_place, interrupt = note_place
      ),
      error = identity, interrupt = identity
    )
    if (in_core || is.null(condition)) {
      return(condition)
    }
  }
}

#' Press Ctrl-C after a while
#'
#' @param seconds Number.
interrupt_after <- function(seconds) {
  command <- sprintf("(sleep %.1f; kill -INT %d)", seconds, Sys.getpid())
  system(command, wait = FALSE)
}

# kern_auto() would first spend seconds in calls too short for the core to poll.
slow_fits <- list(
  "an RVM" = function(data) rvm(y ~ ., data, kern_rbf()),
  "a Gaussian process" = function(data) {
    gaussian_process(y ~ ., data, kern_rbf(), neighbours = Inf)
  },
  "a process with neighbours" = function(data) {
    gaussian_process(y ~ ., data, kern_rbf(), neighbours = 500)
  },
  "a kernel that calls R" = function(data) {
    kernel <- kern_function(function(x, z) exp(-sum((x - z)^2) / 10))
    rvm(y ~ ., data, kernel = kernel, noise_sd = 0.5)
  }
)

for (name in names(slow_fits)) {
  fit <- slow_fits[[name]]

  test_that(paste("a time limit is an ordinary error in", name), {
    skip_on_cran()
    few <- waves(20)
    before <- predict(fit(few), few)
    threads <- dir("/proc/self/task")
    condition <- condition_from_core(fit, function(seconds) {
      setTimeLimit(elapsed = seconds)
    })
    expect_s3_class(condition, "error")
    expect_match(
      conditionMessage(condition),
      gettext("reached elapsed time limit", domain = "R"),
      fixed = TRUE
    )
    Sys.sleep(0.1) # Linux lists a thread for a moment after it is joined.
    expect_length(setdiff(dir("/proc/self/task"), threads), 0)
    expect_identical(predict(fit(few), few), before)
  })

  test_that(paste("Ctrl-C is still an interrupt in", name), {
    skip_on_cran()
    skip_on_os("windows")
    # In a child, so that a stray signal cannot end the other tests.
    child <- parallel::mcparallel(
      class(condition_from_core(fit, interrupt_after))
    )
    expect_equal(parallel::mccollect(child)[[1]], c("interrupt", "condition"))
  })
}

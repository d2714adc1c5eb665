# The RVM against one fit of libsvm, and both models on many rows and threads.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' `rvm()` with `kern_rbf()`, against one SVM with probabilities
#'
#' @return A data frame.
svm_table <- function() {
  tasks <- c(
    "sinc_10000", "friedman_2000", "friedman_5000", "drill_1616", "drill_10000",
    "waveform_2000", "satellite"
  )
  table_of(lapply(tasks, benchmark_task), function(task) {
    run <- race(rounds = 1, list(
      rvm = function() suppressMessages(rvm(task$x, task$y, kern_rbf())),
      svm = function() {
        e1071::svm(
          task$x, task$y,
          gamma = task$gamma, probability = TRUE, fitted = FALSE
        )
      }
    ))
    list(
      Task = task$name, "RVM, s" = signif(run$seconds[["rvm"]], 3),
      Ratio = signif(run$seconds[["rvm"]] / run$seconds[["svm"]], 2),
      Loss = test_loss(run$results$rvm, task),
      Vectors = vector_count(run$results$rvm),
      "The SVM's" = run$results$svm$tot.nSV
    )
  })
}

# Each makes so many rows, and gives a function that fits them.
large_fits <- list(
  "RVM, drill" = function(count) {
    task <- benchmark_task(sprintf("drill_%.0f", count))
    function() bayeskern::rvm(task$x, task$y, bayeskern::kern_rbf())
  },
  "Process, rough field" = function(count) {
    set.seed(1)
    rows <- simulated_field(count, 0.5, 0.05, 0.3, waves = 100)$train
    kernel <- bayeskern::kern_matern(nu = NULL)
    function() bayeskern::gaussian_process(z ~ ., rows, kernel, scale = FALSE)
  }
)

#' The time and memory of a million rows, on two threads
#'
#' @return A data frame.
million_table <- function() {
  table_of(names(large_fits), function(name) {
    runs <- lapply(c(1e5, 1e6), function(count) {
      in_own_process(function(prepare, count) {
        fit <- prepare(count)
        options(bayeskern.threads = 2)
        c(system.time(fit())[["elapsed"]], peak_gigabytes())
      }, large_fits[[name]], count)
    })
    list(
      Fit = name, "100,000 rows, s" = signif(runs[[1]][1], 3),
      "1,000,000 rows, s" = signif(runs[[2]][1], 3),
      Ratio = signif(runs[[2]][1] / runs[[1]][1], 2),
      "Peak GB" = round(runs[[2]][2], 2)
    )
  })
}

#' What a second thread gains
#'
#' @return A data frame.
threads_table <- function() {
  counts <- stats::setNames(c(1e5, 1e6), names(large_fits))
  table_of(names(counts), function(name) {
    fit <- large_fits[[name]](counts[[name]])
    contenders <- lapply(c(one = 1, two = 2), function(threads) {
      function() withr::with_options(list(bayeskern.threads = threads), fit())
    })
    run <- race(contenders, rounds = 1, at_least = 10)
    list(
      Fit = name, Rows = counts[[name]],
      "One thread, s" = signif(run$seconds[["one"]], 3),
      "Speed-up" = signif(run$seconds[["one"]] / run$seconds[["two"]], 3),
      Identical = identical(run$results$one, run$results$two)
    )
  })
}
# nolint end

# The RVM against libsvm with the same kernel, and the speed of its parts.
# nolint start: object_usage_linter. The helpers are in measure.R.

fixed_targets <- data.frame(
  task = c(
    "sinc_10000", "friedman_2000", "friedman_5000", "drill_1616", "drill_10000",
    "waveform_2000", "satellite"
  ),
  loss = c(0.0995, 1.24, 1.17, 0.185, 0.141, 0.32, 0.28),
  vectors = c(12, 175, 225, 30, 55, 60, 300),
  plain = c(0.025, 0.8, 0.4, 1, 0.25, 0.8, 1),
  probability = c(0.5, 0.5, 0.5, 0.5, 0.5, 3, 3)
)

default_targets <- data.frame(
  task = c(fixed_targets$task, "concrete", "boston"),
  ratio = c(0.025, 1, 0.35, 1, 0.25, 1, 1, 2.5, 8),
  loss = 1.02 * c(0.0991, 1.154, 1.095, 0.173, 0.1345, 0.289, 0.294, 5.56, 3.81)
)

#' Training time and test loss with a fixed kernel, on one thread
#'
#' @return A data frame.
fixed_kernel_table <- function() {
  table_of(seq_len(nrow(fixed_targets)), function(row) {
    target <- fixed_targets[row, ]
    task <- benchmark_task(target$task)
    run <- race(rounds = 3, list(
      rvm = function() fixed_rvm(task),
      plain = function() fixed_svm(task),
      probability = function() fixed_svm(task, probability = TRUE)
    ))
    seconds <- as.list(run$seconds)
    list(
      Task = task$name, "RVM, s" = signif(seconds$rvm, 3),
      "RVM / SVM" = signif(seconds$rvm / seconds$plain, 2),
      "at most" = target$plain,
      "RVM / SVM prob." = signif(seconds$rvm / seconds$probability, 2),
      "at most" = target$probability,
      Loss = test_loss(run$results$rvm, task), "at most" = target$loss,
      Vectors = vector_count(run$results$rvm), "at most" = target$vectors,
      "SVM vectors" = run$results$plain$tot.nSV
    )
  })
}

#' The default call, which learns its kernel, against one SVM with probabilities
#'
#' @return A data frame.
default_call_table <- function() {
  table_of(seq_len(nrow(default_targets)), function(row) {
    target <- default_targets[row, ]
    task <- benchmark_task(target$task)
    run <- race(rounds = 3, list(
      rvm = function() rvm(task$x, task$y, kern_rbf()),
      svm = function() fixed_svm(task, probability = TRUE)
    ))
    seconds <- as.list(run$seconds)
    list(
      Task = task$name, "RVM, s" = signif(seconds$rvm, 3),
      "SVM prob., s" = signif(seconds$svm, 3),
      Ratio = signif(seconds$rvm / seconds$svm, 2), "at most" = target$ratio,
      Loss = test_loss(run$results$rvm, task), "at most" = target$loss
    )
  })
}

#' The time to predict 5,000 rows, on two threads
#'
#' @return A data frame.
prediction_table <- function() {
  task <- benchmark_task("drill_10000")
  fit <- fixed_rvm(task)
  svm <- fixed_svm(task)
  previous <- options(bayeskern.threads = 2)
  on.exit(options(previous))
  seconds <- race(list(
    class = function() predict(fit, task$x_test),
    prob = function() predict(fit, task$x_test, type = "prob"),
    svm = function() predict(svm, task$x_test)
  ))$seconds
  table_of(c("class", "prob"), function(type) {
    list(
      Type = type, "RVM, ms" = signif(1000 * seconds[[type]], 3),
      "SVM classes, ms" = signif(1000 * seconds[["svm"]], 3),
      "RVM / SVM" = signif(seconds[[type]] / seconds[["svm"]], 2)
    )
  })
}

#' What a second thread gains
#'
#' One large product, which has no serial part, shows what the machine allows.
#'
#' @return A data frame.
threads_table <- function() {
  columns <- matrix(stats::rnorm(4096 * 960), 4096)
  product <- function(threads) {
    runtime <- replace(bayeskern:::runtime(), "threads", threads)
    bayeskern:::cpp_crossprod(columns, columns, runtime)
  }
  table_of(c("friedman_5000", "drill_100000"), function(name) {
    task <- benchmark_task(name)
    run <- race(rounds = 9, at_least = 25, list(
      one = function() fixed_rvm(task, 1), two = function() fixed_rvm(task, 2),
      product_one = function() product(1), product_two = function() product(2)
    ))
    seconds <- as.list(run$seconds)
    list(
      Task = name, "One thread, s" = signif(seconds$one, 3),
      "Two, s" = signif(seconds$two, 3),
      "Speed-up" = signif(seconds$one / seconds$two, 3), "at least" = 1.7,
      "Of a product" = signif(seconds$product_one / seconds$product_two, 3),
      Identical = identical(run$results$one, run$results$two)
    )
  })
}

#' The speed of the matrix product, against what the core can do at most
#'
#' @return A data frame.
products_table <- function() {
  compiled <- compile_native("peak.cpp")
  columns <- matrix(stats::rnorm(4096 * 480), 4096)
  product <- function(instructions) {
    runtime <- list(threads = 1L, instructions = instructions)
    function() bayeskern:::cpp_crossprod(columns, columns, runtime)
  }
  sets <- bayeskern:::cpp_instruction_sets()
  other <- columns + 1
  run <- race(c(
    peak = compiled$peak_flops, blas = function() crossprod(columns, other),
    sapply(sets, product)
  ), rounds = 5)
  peak <- run$results$peak / run$seconds[["peak"]]
  table_of(c("blas", sets), function(name) {
    flops <- 2 * nrow(columns) * ncol(columns)^2 / run$seconds[[name]]
    list(
      Product = if (name == "blas") "R's BLAS" else name,
      "GFLOP/s" = round(flops / 1e9, 1), "Peak" = round(peak / 1e9, 1),
      "Share of peak" = round(flops / peak, 2)
    )
  })
}
# nolint end

# How soon a long fit gives the prompt back after Ctrl-C.
# nolint start: object_usage_linter. The helpers are in measure.R.

# Fits of many seconds: rows, columns, and the call.
long_fits <- list(
  list(1e5, 10, quote(rvm(x, y))),
  list(1e5, 10, quote(rvm(x, classes))),
  list(3000, 10, quote(rvm(x, y, kern_rbf(3), control = reestimate))),
  list(1e5, 400, quote(bayes_lm(x, y))),
  list(1500, 1500, quote(bayes_lm(x, y))),
  list(400, 6000, quote(bayes_lm(x, y))),
  list(5e4, 300, quote(bayes_logit(x, classes))),
  list(1500, 1500, quote(penalized_lm(x, y))),
  list(2e4, 500, quote(penalized_lm(x, y, penalty = "lasso"))),
  list(10000, 10, quote(kernel_ridge(x, y, kern_rbf(3), lambda = 1))),
  list(1e5, 10, quote(nadaraya_watson(x, y))),
  list(10000, 10, quote(exact(x, y, held, noise_sd = 0.3))),
  list(3000, 10, quote(exact(x, classes, held))),
  list(4000, 10, quote(exact(x, sign, held, inference = "ep"))),
  list(1e6, 3, quote(gaussian_process(x, y))),
  list(1e5, 10, quote(gaussian_process(x, classes))),
  list(1e5, 10, quote(gaussian_process(x, sign, inducing = 500))),
  list(1e5, 10, quote(beta_classifier(x, classes))),
  list(4000, 10, quote(beta_classifier(x, sign, inference = "mcmc")))
)

#' Interrupt long fits on two threads, at several moments (not on Windows)
#'
#' @param fits List like `long_fits`.
#' @param moments Double vector of seconds from the start.
#' @return A data frame.
interrupts_table <- function(fits = long_fits, moments = c(0.5, 1.5)) {
  table_of(fits, function(fit) {
    set.seed(1)
    x <- matrix(stats::runif(fit[[1]] * fit[[2]], -2, 2), fit[[1]])
    y <- sin(x[, 1] * x[, 2]) + x[, 3] + stats::rnorm(nrow(x), sd = 0.3)
    data <- list(
      x = x, y = y, classes = cut(y, c(-Inf, -1, 1, Inf)), sign = y > 0,
      exact = function(...) gaussian_process(..., neighbours = Inf),
      held = kern_rbf(3, variance = 1),
      reestimate = rvm_control("reestimate", "all")
    )
    delays <- vapply(moments, interrupt_delay, 0, fit[[3]], data)
    list(
      Fit = sprintf("`%s`", deparse1(fit[[3]])), Rows = fit[[1]],
      Columns = fit[[2]], "Longest delay, s" = round(max(delays), 2)
    )
  })
}

#' Interrupt a forked process that evaluates a call again and again
#'
#' @param moment Number. The seconds to wait.
#' @param call Call.
#' @param data Named list of its variables.
#' @return The seconds until the process has handled the signal.
interrupt_delay <- function(moment, call, data) {
  child <- parallel::mcparallel({
    options(bayeskern.threads = 2)
    tryCatch(repeat eval(call, data), interrupt = function(signal) Sys.time())
  })
  Sys.sleep(moment)
  sent <- Sys.time()
  tools::pskill(child$pid, tools::SIGINT)
  as.double(parallel::mccollect(child)[[1]] - sent, units = "secs")
}

# nolint end

# Usage: Rscript tools/random-cases.R address|thread [FIRST LAST]
#
# Runs the cases of sanitize.sh on the installed package, from the checkout's
# root. To look at one, call random_case() with its seed, or for every ninth
# random_family_case().

library(bayeskern)
source("tools/damaged-fits.R")
for (helper in c("model-table", "properties")) {
  source(sprintf("tests/testthat/helper-%s.R", helper))
}

#' Run random cases, and print those that break a property
#'
#' @param seeds Integer vector.
#' @param large Logical. Should they be large enough for threads?
#' @return Integer. The number of faults.
run_cases <- function(seeds, large) {
  verdicts <- vapply(seeds, function(seed) {
    if (large || seed %% 100 == 0) message("Case ", seed)
    setTimeLimit(cpu = 300)
    on.exit(setTimeLimit())
    of_family <- !large && seed %% 9 == 0
    verdict <- case_verdict(
      if (of_family) random_family_case(seed) else random_case(seed, large)
    )
    if (is_fault(verdict)) message("Case ", seed, ": ", verdict)
    verdict
  }, "")
  print(table(replace(verdicts, is_fault(verdicts), "fault")))
  sum(is_fault(verdicts))
}

#' Give the core damaged fits
#'
#' Any result or error will do, as long as the sanitizer is silent.
#'
#' @param way List from `model_ways()`.
#' @return Integer. The number of damaged fits.
probe_core <- function(way) {
  case <- suppressWarnings(small_fit(way))
  type <- if (way$task == "regression") "response" else "prob"
  rows <- case$data[1:3, ]
  quietly <- function(code) try(suppressWarnings(code), silent = TRUE)
  damaged <- damaged_fits(case$fit) # nolint: object_usage_linter.
  for (fit in damaged) {
    quietly(predict(fit, rows, type))
    quietly(predict(fit, type = type, interval = "confidence"))
    quietly(posterior_function(fit, rows))
    quietly(average_predictions(fit, rows))
  }
  length(damaged)
}

arguments <- commandArgs(trailingOnly = TRUE)
large <- arguments[1] == "thread"
limits <- as.integer(arguments[-1])
if (length(limits) == 0) limits <- c(1, if (large) 100 else 10000)
faults <- run_cases(limits[1]:limits[2], large)
if (!large && limits[1] == 1) {
  message(sum(vapply(model_ways(), probe_core, 0L)), " damaged fits were used")
}
quit(status = as.integer(faults > 0))

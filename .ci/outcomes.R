# Usage: Rscript .ci/outcomes.R FILE...
#
# Joins the outcomes that runs of tools/test.R wrote, and counts each test once.
# Fails if a test failed in any run, or was skipped in all that came to it.

runs <- lapply(commandArgs(trailingOnly = TRUE), utils::read.csv)
outcomes <- do.call(rbind, runs)
tests_that <- function(outcome) {
  unique(outcomes$test[outcomes$outcome == outcome])
}

failed <- tests_that("failed")
passed <- setdiff(tests_that("passed"), failed)
skipped <- setdiff(tests_that("skipped"), c(passed, failed, tests_that("read")))

writeLines(sprintf("Failed: %s", failed))
writeLines(sprintf("Never run: %s", skipped))
counts <- lengths(list(passed = passed, failed = failed, skipped = skipped))
if (length(skipped) == 0) counts <- counts[c("passed", "failed")]
writeLines(toString(paste(counts, names(counts))))
quit(status = as.integer(length(c(failed, skipped)) > 0))

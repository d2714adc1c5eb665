# Usage: Rscript tools/test.R [PATTERN]
#
# Installs the package from this checkout, then runs its tests: all of them, or
# those in the files whose names match PATTERN. The tests of `heavy_packages`
# are skipped unless those are installed. If the variable TEST_OUTCOMES names a
# file, the outcome of each test is written there.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))

# These take long to build with all that they need, or need a program or a
# system library.
heavy_packages <- c(
  "butcher", "caret", "dials", "glmnet", "gstat", "haven", "igraph", "insight",
  "knitr", "marginaleffects", "mirai", "mlr3", "paradox", "parsnip",
  "posterior", "rjags", "rmarkdown", "rsample", "scales", "sf", "tune", "units",
  "workflows"
)

pattern <- commandArgs(trailingOnly = TRUE)
set_up(
  root, setdiff(dependencies(root, "Suggests"), heavy_packages),
  # For a few tests, byte-compiling every function takes longer than it saves.
  flags = if (length(pattern) > 0) "--no-byte-compile"
)

# The results of test_dir() leave out a file that is skipped as a whole. Here a
# file's top level has an outcome too, which is "read" if nothing stopped it.
ranked_outcomes <- c("read", "passed", "skipped", "failed")
outcome_of_type <- c(
  success = "passed", warning = "read", skip = "skipped", failure = "failed",
  error = "failed"
)
reporter <- R6::R6Class(inherit = testthat::SummaryReporter, public = list(
  file = NULL,
  outcomes = character(),
  start_file = function(file) {
    self$file <- file
    self$outcomes[file] <- "read"
    super$start_file(file)
  },
  add_result = function(context, test, result) {
    name <- paste(c(self$file, test), collapse = ": ")
    type <- sub("expectation_", "", class(result)[1])
    so_far <- c(self$outcomes[name], outcome_of_type[[type]])
    self$outcomes[name] <- rev(intersect(ranked_outcomes, so_far))[1]
    super$add_result(context, test, result)
  }
))$new(max_reports = Inf)

Sys.setenv(NOT_CRAN = "true")
testthat::test_dir(
  file.path(root, "tests", "testthat"),
  filter = if (length(pattern) > 0) pattern[1],
  reporter = reporter, stop_on_failure = FALSE,
  package = "bayeskern", load_package = "installed"
)
outcomes <- reporter$outcomes
if (nzchar(Sys.getenv("TEST_OUTCOMES"))) {
  utils::write.csv(
    data.frame(test = names(outcomes), outcome = outcomes),
    Sys.getenv("TEST_OUTCOMES"), row.names = FALSE
  )
}

counts <- table(factor(outcomes, c("passed", "failed", "skipped")))
if (counts[["skipped"]] == 0) counts <- counts[c("passed", "failed")]
writeLines(toString(paste(counts, names(counts))))
quit(status = as.integer(counts[["failed"]] > 0 || counts[["passed"]] == 0))

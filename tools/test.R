# Usage: Rscript tools/test.R [PATTERN]
#
# Installs the package from this checkout, then runs its tests: all of them, or
# those in the files whose names match PATTERN. The tests of `heavy_packages`
# are skipped unless those are installed.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))

# These take long to build with all that they need, or need a program or a
# system library.
heavy_packages <- c(
  "caret", "dials", "haven", "knitr", "parsnip", "posterior", "rjags",
  "rmarkdown", "rsample", "scales", "sf", "tune", "units", "workflows"
)

#' Count the tests by outcome
#'
#' @param results The result of `testthat::test_dir()`.
#' @param reporter Its `SummaryReporter`, which alone sees a whole file skipped.
#' @return Numeric vector, named `passed`, `failed` and `skipped`.
count_outcomes <- function(results, reporter) {
  tests <- as.data.frame(results)
  failed <- tests$failed > 0 | tests$error
  c(
    passed = sum(!failed & !tests$skipped), failed = sum(failed),
    skipped = reporter$skips$size()
  )
}

pattern <- commandArgs(trailingOnly = TRUE)
set_up(
  root, setdiff(dependencies(root, "Suggests"), heavy_packages),
  # For a few tests, byte-compiling every function takes longer than it saves.
  flags = if (length(pattern) > 0) "--no-byte-compile"
)

Sys.setenv(NOT_CRAN = "true")
reporter <- testthat::SummaryReporter$new(max_reports = Inf)
results <- testthat::test_dir(
  file.path(root, "tests", "testthat"),
  filter = if (length(pattern) > 0) pattern[1],
  reporter = reporter, stop_on_failure = FALSE,
  package = "bayeskern", load_package = "installed"
)
counts <- count_outcomes(results, reporter)

if (counts[["skipped"]] == 0) counts <- counts[c("passed", "failed")]
writeLines(toString(paste(counts, names(counts))))
quit(status = as.integer(counts[["failed"]] > 0 || counts[["passed"]] == 0))

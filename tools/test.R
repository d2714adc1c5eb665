# Usage: Rscript tools/test.R [PATTERN]
#
# Installs the package from this checkout, then runs its tests: all of them, or
# those in the files whose names match PATTERN.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))

#' Find the suggested packages that the tests use
#'
#' @param root String. The checkout's directory.
#' @return Character vector of packages.
test_packages <- function(root) {
  tests <- file.path(root, "tests")
  files <- dir(tests, "\\.R$", full.names = TRUE, recursive = TRUE)
  code <- unlist(lapply(files, readLines))
  words <- unlist(strsplit(code, "[^[:alnum:].]+"))
  intersect(names(dependencies(root, "Suggests")), words)
}

#' Count the tests by outcome
#'
#' @param results The result of `testthat::test_dir()`.
#' @return Integer vector, named `passed`, `failed` and `skipped`.
count_outcomes <- function(results) {
  tests <- as.data.frame(results)
  failed <- tests$failed > 0 | tests$error
  skipped <- tests$skipped & !failed
  colSums(cbind(passed = !failed & !skipped, failed, skipped))
}

set_up(root, suggested = test_packages(root))

Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(trailingOnly = TRUE)
counts <- count_outcomes(testthat::test_dir(
  file.path(root, "tests", "testthat"),
  filter = if (length(pattern) > 0) pattern[1],
  reporter = testthat::SummaryReporter$new(max_reports = Inf),
  stop_on_failure = FALSE,
  package = "bayeskern", load_package = "installed"
))

if (counts[["skipped"]] == 0) counts <- counts[c("passed", "failed")]
writeLines(toString(paste(counts, names(counts))))
quit(status = as.integer(counts[["failed"]] > 0 || counts[["passed"]] == 0))

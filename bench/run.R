# Prints the benchmark tables. See README.md beside this file.
#
#   Rscript bench/run.R             # the timed tables
#   Rscript bench/run.R svm kuss    # any tables, by name

library(bayeskern)

script <- grep("^--file=", commandArgs(), value = TRUE)
setwd(dirname(gsub("~+~", " ", sub("^--file=", "", script), fixed = TRUE)))
first <- c("tasks.R", "datasets.R", "measure.R")
for (part in setdiff(c(first, dir(pattern = "[.]R$")), "run.R")) source(part)

timed_tables <- list(
  svm = svm_table, auto_time = auto_time_table, fields = fields_table,
  million = million_table, threads = threads_table, chunks = chunks_table,
  cliffs = cliffs_table, sweep = sweep_table, bridges = bridges_table,
  report_times = report_times_table, interrupts = interrupts_table
)
untimed_tables <- list(
  kuss = kuss_table, near_exact = near_exact_table,
  regressions = function() accuracy_table(regression_tables),
  classifications = function() accuracy_table(class_tables),
  svm_cover = svm_cover_table,
  auto_regressions = function() accuracy_table(regression_tables, kern_auto()),
  auto_classes = function() accuracy_table(class_tables, kern_auto()),
  ard_classes = function() {
    accuracy_table(class_tables, kern_rbf(ard = TRUE), c(RVM = "rvm"))
  },
  searches = searches_table, families = families_table,
  outliers = outliers_table, uneven = uneven_table, several = several_table,
  explanations = explanations_table, intervals = intervals_table,
  probabilities = probabilities_table, tipping = tipping_table,
  sparse_fields = sparse_fields_table, imbalanced = imbalanced_table,
  ablations = ablations_table,
  reports = reports_table, tweedie = tweedie_table
)
tables <- c(timed_tables, untimed_tables)
chosen <- commandArgs(trailingOnly = TRUE)
if (length(chosen) == 0) chosen <- names(timed_tables)
if (!all(chosen %in% names(tables))) {
  stop("The tables are: ", toString(names(tables)))
}

options(bayeskern.threads = 1)
cat(R.version.string, "with", basename(extSoftVersion()[["BLAS"]]), "\n")
for (name in chosen) {
  writeLines(c("", paste("##", name), ""))
  print_table(with_targets(tables[[name]](), name))
}

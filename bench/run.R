# Prints the benchmark tables. See README.md beside this file.
#
#   Rscript bench/run.R            # every table
#   Rscript bench/run.R fixed ard  # some

library(bayeskern)
# Loaded after rjags, mlbench would call its C function `initialize`, and crash.
invisible(loadNamespace("mlbench"))

script <- grep("^--file=", commandArgs(), value = TRUE)
setwd(dirname(gsub("~+~", " ", sub("^--file=", "", script), fixed = TRUE)))
parts <- c(
  "tasks", "datasets", "measure", "fixed", "large", "defaults", "quality",
  "tables", "calibration", "tipping", "gp", "beta", "peers", "linear",
  "kernels", "online", "interrupts", "searches", "families", "cliffs",
  "explanations", "chunks", "rounding", "fields", "ablations", "reports",
  "targets"
)
for (part in parts) source(paste0(part, ".R"))

timed_tables <- list(
  fixed = fixed_kernel_table, default_call = default_call_table,
  cliffs = cliffs_table, peers = peers_table, large = large_table,
  scaling = scaling_table, prediction = prediction_table,
  threads = threads_table, products = products_table,
  gp = process_table, inducing = inducing_table, auto_large = auto_large_table,
  sparse_fields = sparse_fields_table, ablations = ablations_table,
  fields = fields_table, field_scaling = field_scaling_table,
  counts = counts_table, defaults = defaults_table, ard = ard_table,
  kernels = kernels_table, imbalanced = imbalanced_table, mcmc = mcmc_table,
  linear = linear_table, smoother = smoother_table, online = online_table,
  interrupts = interrupts_table, auto_time = auto_time_table,
  chunk_scaling = chunk_scaling_table, chunks = chunks_table,
  report_times = report_times_table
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
  quality = quality_table, strings = strings_table, rounding = rounding_table,
  reports = reports_table, tweedie = tweedie_table
)
tables <- c(timed_tables, untimed_tables)
chosen <- commandArgs(trailingOnly = TRUE)
if (length(chosen) == 0) chosen <- names(tables)
if (!all(chosen %in% names(tables))) {
  stop("The tables are: ", toString(names(tables)))
}

options(bayeskern.threads = 1)
cat(R.version.string, "with", basename(extSoftVersion()[["BLAS"]]), "\n")
for (name in chosen) {
  writeLines(c("", paste("##", name), ""))
  print_table(with_targets(tables[[name]](), name))
}

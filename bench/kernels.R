# Kernel matrices, beside kernlab's, and one job on strings. Needs kernlab.
#
#   Rscript bench/kernels.R

library(bayeskern)

# The least elapsed seconds of several runs.
seconds <- function(run, times = 3) {
  min(replicate(times, system.time(run())[["elapsed"]]))
}

compare <- function(task, kernel, peer, x, peer_x = x, peer_times = 3) {
  ours <- vapply(1:2, function(threads) {
    previous <- options(bayeskern.threads = threads)
    on.exit(options(previous))
    seconds(function() kernel_matrix(kernel, x))
  }, 0)
  theirs <- seconds(function() kernlab::kernelMatrix(peer, peer_x), peer_times)
  data.frame(
    task = task, kernlab = theirs, one_thread = ours[1], two_threads = ours[2],
    speedup_one = theirs / ours[1], speedup_two = theirs / ours[2]
  )
}

set.seed(1)
points <- matrix(rnorm(5000 * 10), 5000)
strings <- replicate(1000, {
  paste(sample(c("a", "c", "g", "t"), 100, replace = TRUE), collapse = "")
})
cat("BLAS:", extSoftVersion()[["BLAS"]], "\n")
print(digits = 3, row.names = FALSE, rbind(
  compare("RBF, 5000 x 10", kern_rbf(2), kernlab::rbfdot(1 / 8), points),
  compare(
    "4-spectrum, 1000 x 100", kern_string(4), kernlab::stringdot(length = 4),
    strings, as.list(strings),
    peer_times = 1
  )
))

# The 10-fold error on 106 DNA sequences, over ten random splits.
data(promotergene, package = "kernlab")
sequences <- do.call(paste0, promotergene[-1])
classes <- promotergene$Class
splits <- replicate(10, sample(rep_len(1:10, length(classes))), FALSE)

fold_error <- function(fold, kernel) {
  wrong <- lapply(1:10, function(k) {
    fit <- rvm(sequences[fold != k], classes[fold != k], kernel)
    predict(fit, sequences[fold == k]) != classes[fold == k]
  })
  mean(unlist(wrong))
}

for (kernel in list(kern_string(5), kern_string(5, "subsequence"))) {
  errors <- 100 * vapply(splits, fold_error, 0, kernel)
  cat(sprintf(
    "promotergene, %s: %.1f%% (%.1f%% to %.1f%%)\n",
    kernel$settings$method, mean(errors), min(errors), max(errors)
  ))
}

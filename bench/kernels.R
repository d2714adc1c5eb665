# Kernel matrices beside kernlab's, and one job on strings.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' The time for a whole kernel matrix, on one thread
#'
#' @return A data frame.
kernels_table <- function() {
  set.seed(1)
  points <- matrix(stats::rnorm(5000 * 10), 5000)
  strings <- replicate(1000, {
    paste(sample(c("a", "c", "g", "t"), 100, replace = TRUE), collapse = "")
  })
  row <- function(name, target, rounds, ours, theirs) {
    seconds <- race(list(ours = ours, theirs = theirs), rounds)$seconds
    list2DF(list(
      Matrix = name, "bayeskern, s" = signif(seconds[["ours"]], 3),
      "kernlab, s" = signif(seconds[["theirs"]], 3),
      "Speed-up" = signif(seconds[["theirs"]] / seconds[["ours"]], 3),
      "at least" = target
    ))
  }
  spectrum <- kernlab::stringdot(length = 4)
  rbind(
    row(
      "RBF, 5,000 rows of 10 columns", 5, 7,
      function() dim(kernel_matrix(kern_rbf(2), points)),
      function() dim(kernlab::kernelMatrix(kernlab::rbfdot(1 / 8), points))
    ),
    row(
      "4-spectrum, 1,000 strings of 100", 10, 1,
      function() dim(kernel_matrix(kern_string(4), strings)),
      function() dim(kernlab::kernelMatrix(spectrum, as.list(strings)))
    )
  )
}

#' The ten-fold error on kernlab's 106 promoter sequences, over ten splits
#'
#' @return A data frame.
strings_table <- function() {
  found <- new.env()
  utils::data("promotergene", package = "kernlab", envir = found)
  sequences <- do.call(paste0, found$promotergene[-1])
  classes <- found$promotergene$Class
  set.seed(1)
  splits <- replicate(10, sample(rep_len(1:10, length(classes))), FALSE)
  table_of(c("spectrum", "subsequence"), function(method) {
    errors <- vapply(splits, function(fold) {
      mean(unlist(lapply(1:10, function(k) {
        train <- fold != k
        fit <- rvm(sequences[train], classes[train], kern_string(5, method))
        predict(fit, sequences[!train]) != classes[!train]
      })))
    }, 0)
    list(
      Kernel = method, "Mean error" = round(mean(errors), 3), "at most" = 0.15,
      Least = round(min(errors), 3), Most = round(max(errors), 3)
    )
  })
}
# nolint end

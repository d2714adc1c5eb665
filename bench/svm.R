# The tuned SVM, against which losses and times are measured.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' Tune libsvm by five-fold cross-validation
#'
#' @param x Double matrix of standardised inputs.
#' @param y Numeric vector or factor.
#' @return The best model, fitted to all rows, with its `validation_error`.
tuned_svm <- function(x, y) {
  set.seed(1)
  tuning <- suppressWarnings(e1071::tune(
    e1071::svm, x, y,
    ranges = list(cost = 10^(0:3), gamma = 4^(-2:2) / ncol(x)),
    tunecontrol = e1071::tune.control(cross = 5)
  ))
  tuning$best.model$validation_error <- tuning$best.performance
  tuning$best.model
}

#' Give a task the encoded inputs that an RVM would see, for libsvm
#'
#' @param task List with `x` and `x_test`.
#' @return The task, with matrices for those.
encoded_task <- function(task) {
  fit <- suppressWarnings(rvm(task$x, task$y, kernel = kern_rbf(1e6)))
  task$x <- fit$training$x
  blueprint <- fit$training$blueprint
  task$x_test <- bayeskern:::encode_inputs(blueprint, task$x_test)$x
  task
}
# nolint end

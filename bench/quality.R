# Intervals, rare classes and many classes.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' The share of test rows within the 95% prediction interval
#'
#' @param fit An RVM.
#' @param task List with `x_test` and `y_test`.
#' @return A number.
coverage <- function(fit, task) {
  limits <- predict(fit, task$x_test, interval = "prediction")
  mean(task$y_test >= limits[, "lwr"] & task$y_test <= limits[, "upr"])
}

#' The geometric mean of the shares of each class that are found
#'
#' @inheritParams coverage
#' @return A number.
mean_recall <- function(fit, task) {
  found <- tapply(predict(fit, task$x_test) == task$y_test, task$y_test, mean)
  exp(mean(log(found)))
}

#' 5,000 rows of the 26 letters, and the other 15,000 to test on
#'
#' @return A task.
letter_task <- function() {
  rows <- table_rows("LetterRecognition", "mlbench", "lettr")
  set.seed(1)
  train <- sample(nrow(rows$x), 5000)
  list(
    x = rows$x[train, ], y = rows$y[train],
    x_test = rows$x[-train, ], y_test = rows$y[-train]
  )
}

#' The quality of intervals, class weights and the softmax
#'
#' @return A data frame.
quality_table <- function() {
  both <- function(name, score, ...) {
    task <- benchmark_task(name)
    sprintf(
      "%.3f (held kernel), %.3f (learned)", score(fixed_rvm(task, ...), task),
      score(rvm(task$x, task$y, ...), task)
    )
  }
  letter <- letter_task()
  data.frame(
    Measure = c(
      "Coverage of 95% intervals, sinc_1000",
      "Coverage of 95% intervals, friedman_2000",
      "Geometric mean of recalls, balanced drill_1616", "Error on 26 letters"
    ),
    Result = c(
      both("sinc_1000", coverage), both("friedman_2000", coverage),
      both("drill_1616", mean_recall, class_weights = "balanced"),
      sprintf(
        "%.3f; tuned SVM %.3f", test_error(rvm(letter$x, letter$y), letter),
        test_error(tuned_svm(letter$x, letter$y, "fix"), letter)
      )
    ),
    Target = c("0.92 to 0.98", "0.92 to 0.98", "at least 0.86", "within 0.06")
  )
}
# nolint end

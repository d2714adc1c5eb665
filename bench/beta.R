# The beta classifier on rare classes, against an SVM.
# nolint start: object_usage_linter. The helpers are in other files.

#' Set one class against all the others
#'
#' @param rare String. The class.
#' @return A function of labels that gives a factor, with that class second.
against_rest <- function(rare) {
  function(y) factor(y == rare, c(FALSE, TRUE), c("rest", "rare"))
}

imbalanced_datasets <- list(
  churn = dataset(
    "modeldata", "mlc_churn", "churn", "state", against_rest("yes")
  ),
  attrition = dataset(
    "modeldata", "attrition", "Attrition", NULL, against_rest("Yes")
  ),
  lending = dataset(
    "modeldata", "lending_club", "Class", "addr_state", against_rest("bad")
  ),
  remote = dataset(
    "modeldata", "stackoverflow", "Remote", NULL, against_rest("Remote")
  ),
  satellite = dataset(
    "mlbench", "Satellite", "classes", NULL, against_rest("damp grey soil")
  ),
  letter = dataset(
    "mlbench", "LetterRecognition", "lettr", NULL, against_rest("H")
  )
)

#' The share of each class that was found
#'
#' @param observed,predicted Factors with two levels, the rare one second.
#' @return Double vector: the true-positive and the true-negative rate.
class_rates <- function(observed, predicted) {
  rev(c(tapply(predicted == observed, observed, mean)))
}

#' Tune a class-weighted libsvm for the geometric mean of the rates
#'
#' @param x Double matrix of standardised inputs.
#' @param y Factor with two levels.
#' @return The best model by five-fold cross-validation, fitted to all rows.
balanced_svm <- function(x, y) {
  set.seed(1)
  e1071::tune(
    e1071::svm, x, y,
    class.weights = c(length(y) / (2 * table(y))),
    scale = FALSE, fitted = FALSE,
    ranges = list(cost = 10^(-1:2), gamma = 4^(-2:2) / ncol(x)),
    tunecontrol = e1071::tune.control(cross = 5, error.fun = function(...) {
      1 - sqrt(prod(class_rates(...)))
    })
  )$best.model
}

#' Rates and times of three balanced classifiers on rare classes
#'
#' @return A data frame.
imbalanced_table <- function() {
  tasks <- c(
    lapply(names(imbalanced_datasets), real_task, from = imbalanced_datasets),
    list(benchmark_task("drill_10000"))
  )
  table <- table_of(tasks, function(task) {
    encoded <- encoded_task(task)
    balanced <- function(model) {
      model(task$x, task$y, class_weights = "balanced")
    }
    run <- race(rounds = 1, at_least = 0, list(
      Beta = function() balanced(beta_classifier),
      SVM = function() balanced_svm(encoded$x, task$y),
      RVM = function() balanced(rvm)
    ))
    rates <- mapply(function(fit, inputs) {
      class_rates(task$y_test, stats::predict(fit, inputs$x_test))
    }, run$results, list(task, encoded, task))
    list(
      Task = rep(task$name, 3), Columns = rep(ncol(encoded$x), 3),
      Rare = rep(round(mean(as.integer(task$y) == 2), 3), 3),
      Model = colnames(rates),
      "True positive" = rates[1, ], "True negative" = rates[2, ],
      "Geometric mean" = sqrt(rates[1, ] * rates[2, ]), Seconds = run$seconds
    )
  })
  means <- table[1:3, ]
  means[1:3] <- list("Mean", NA, NA)
  means[5:8] <- rowsum(table[5:8], table$Model, reorder = FALSE) / length(tasks)
  table <- rbind(table, means)
  table[5:8] <- c(round(table[5:7], 3), signif(table[8], 3))
  table[duplicated(table$Task), 1:3] <- NA
  table
}
# nolint end

# Ordinary jobs whose cost could grow faster than it need. Each is timed against
# a yardstick: an easier job, or a peer on the same one.
# nolint start: object_usage_linter. The helpers are in other files.

#' Rows of sin(a) cos(b / 2), as a simulator would give them
#'
#' @param count Integer.
#' @param noise_sd Number.
#' @return A data frame of `a`, `b` and `y`.
simulator_rows <- function(count, noise_sd = 0) {
  set.seed(count)
  rows <- data.frame(a = runif(count, -5, 5), b = runif(count, -5, 5))
  rows$y <- sin(rows$a) * cos(rows$b / 2) + rnorm(count, sd = noise_sd)
  rows
}

#' Rows of a curve in `x`, beside a factor
#'
#' @param count Integer.
#' @param levels Integer.
#' @param effect_sd Number. The sd of the levels' effects.
#' @return A data frame of `x`, `group` and `y`.
grouped_rows <- function(count, levels, effect_sd) {
  set.seed(1)
  effects <- rnorm(levels, sd = effect_sd)
  set.seed(count)
  x <- runif(count, -3, 3)
  group <- sample(rep_len(seq_len(levels), count))
  y <- sin(2 * x) + effects[group] + rnorm(count, sd = 0.3)
  data.frame(x, group = factor(group, seq_len(levels)), y)
}

#' A table of 200 rows and 10,000 columns, of which 20 matter
#'
#' @return A list of the matrix `x`, the numbers `y` and the factor `class`.
wide_rows <- function() {
  set.seed(1)
  x <- matrix(rnorm(200 * 10000), 200)
  y <- rowSums(x[, 1:20]) + rnorm(200)
  list(x = x, y = y, class = factor(y > 0))
}

#' A thousand rows of four columns, in clouds about the centres of some classes
#'
#' @param classes Integer.
#' @return A list of the matrix `x` and the factor `y`.
cloud_rows <- function(classes) {
  set.seed(classes)
  y <- rep_len(seq_len(classes), 1000)
  centres <- matrix(rnorm(4 * classes), classes)
  list(x = centres[y, ] + rnorm(4000, sd = 0.3), y = factor(y))
}

#' Describe a job and its yardstick
#'
#' @param job,yardstick Functions without arguments.
#' @param against String. What the yardstick is.
#' @param most Number. The target for the ratio of their times.
#' @param note Function of the job's fit that gives a string.
#' @return A list of those.
cliff <- function(job, yardstick, against, most, note = function(fit) NA) {
  mget(c("job", "yardstick", "against", "most", "note"))
}

#' Make a function that notes a fit's RMSE
#'
#' @param rows Data frame with the outcome `y`.
#' @return A function of a fit that gives a string.
note_rmse <- function(rows) {
  function(fit) {
    sprintf("RMSE %.3g", sqrt(mean((predict(fit, rows) - rows$y)^2)))
  }
}

#' The jobs of an RVM
#'
#' @return A named list of lists from `cliff()`.
rvm_cliffs <- function() {
  fitter <- function(formula, rows) {
    force(rows)
    function() rvm(formula, rows)
  }
  exact <- fitter(y ~ ., simulator_rows(10000))
  grouped <- function(levels, effect_sd, most) {
    rows <- grouped_rows(10000, levels, effect_sd)
    cliff(
      fitter(y ~ ., rows), fitter(y ~ x, rows), "no factor", most,
      note_rmse(grouped_rows(4000, levels, effect_sd))
    )
  }
  classes <- function(rows) function() rvm(rows$x, rows$y)
  ames <- dataset("modeldata", "ames", "Sale_Price", transform = log)()
  set.seed(1)
  ames <- droplevels(ames[sample(nrow(ames), 1950), ])
  ames <- Filter(function(column) length(unique(column)) > 1, ames)
  list(
    "10,000 noise-free rows" = cliff(
      exact, fitter(y ~ ., simulator_rows(10000, 0.1)), "noise of sd 0.1", 5,
      note_rmse(simulator_rows(2000))
    ),
    "100,000 noise-free rows" = cliff(
      fitter(y ~ ., simulator_rows(100000)), exact, "10,000", 15,
      note_rmse(simulator_rows(2000))
    ),
    "2,000 levels, no effect" = grouped(2000, 0, 10),
    "100 levels, with an effect" = grouped(100, 1, NA),
    "ames, all columns" = cliff(
      fitter(target ~ ., ames),
      function() suppressWarnings(e1071::svm(target ~ ., ames)), "svm()", 1
    ),
    "100 classes" = cliff(
      classes(cloud_rows(100)), classes(cloud_rows(30)), "30 classes", 4
    )
  )
}

#' The jobs of the linear models, on 200 rows of 10,000 columns
#'
#' @return A named list of lists from `cliff()`.
linear_cliffs <- function() {
  rows <- wide_rows()
  wide <- function(job, most, y = rows$y, ...) {
    cliff(
      job, function() glmnet::cv.glmnet(rows$x, y, ...), "cv.glmnet()", most,
      function(fit) {
        size <- length(serialize(fit, NULL)) / (8 * length(rows$x))
        sprintf("%.1f times the data", size)
      }
    )
  }
  list(
    "Wide bayes_lm()" = wide(
      function() bayes_lm(rows$x, rows$y), 0.2,
      alpha = 0
    ),
    "Wide bayes_logit()" = wide(
      function() bayes_logit(rows$x, rows$class), 1, rows$class,
      alpha = 0, family = "binomial"
    ),
    "Wide ridge" = wide(function() penalized_lm(rows$x, rows$y), 1, alpha = 0),
    "Wide lasso" = wide(
      function() penalized_lm(rows$x, rows$y, penalty = "lasso"), 1
    )
  )
}

#' The jobs of a Gaussian process
#'
#' @return A named list of lists from `cliff()`.
process_cliffs <- function() {
  tables <- class_tables[c("vehicle", "vowel", "satellite")]
  classes <- lapply(tables, function(read) {
    data <- sampled_table(read())
    data <- data[seq_len(nrow(data)) %% 5 != 0, ]
    x <- scale(data.matrix(data[names(data) != "target"]))
    cliff(
      function() gaussian_process(x, data$target),
      function() tuned_svm(x, data$target), "tuning the SVM", 0.5
    )
  })
  set.seed(1)
  x <- rep_len(seq(0, 10, length.out = 50), 50000)
  y <- sin(x) + rnorm(50000, sd = 0.3)
  c(stats::setNames(classes, paste("Process on", names(tables))), list(
    "Process on 50 inputs, 50,000 rows" = cliff(
      function() gaussian_process(x, y),
      function() gaussian_process(x[1:50], y[1:50]), "50 rows", NA
    )
  ))
}

#' Time every job against its yardstick
#'
#' @param cliffs Named list of lists from `cliff()`.
#' @return A data frame.
cliffs_table <- function(cliffs = c(
                           rvm_cliffs(), linear_cliffs(), process_cliffs()
                         )) {
  table_of(names(cliffs), function(name) {
    cliff <- cliffs[[name]]
    run <- race(cliff[c("job", "yardstick")], rounds = 1)
    seconds <- as.list(run$seconds)
    list(
      Job = name, Seconds = signif(seconds$job, 3), Against = cliff$against,
      "Its seconds" = signif(seconds$yardstick, 3),
      Ratio = signif(seconds$job / seconds$yardstick, 2),
      "at most" = cliff$most, Note = cliff$note(run$results$job)
    )
  })
}
# nolint end

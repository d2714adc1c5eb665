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
#' @return A list of the matrix `x`, and the numbers `y`.
wide_rows <- function() {
  set.seed(1)
  x <- matrix(rnorm(200 * 10000), 200)
  list(x = x, y = rowSums(x[, 1:20]) + rnorm(200))
}

#' Describe a job and its yardstick
#'
#' @param job,yardstick Expressions.
#' @param against String. What the yardstick is.
#' @param most Number. The target for the ratio of their times.
#' @return A list of those, with functions for the expressions.
cliff <- function(job, yardstick, against, most = NA) {
  frame <- parent.frame()
  runner <- function(code) function() suppressMessages(eval(code, frame))
  list(
    job = runner(substitute(job)), yardstick = runner(substitute(yardstick)),
    against = against, most = most
  )
}

#' The jobs of fitting
#'
#' @return A named list of lists from `cliff()`.
fitting_cliffs <- function() {
  set.seed(1)
  rough <- eval(field_tasks$walker_20000)$train
  holes <- walker_holes()$train
  exact <- simulator_rows(10000)
  noisy <- simulator_rows(10000, 0.1)
  idle <- grouped_rows(10000, 2000, 0)
  grouped <- grouped_rows(10000, 2000, 1)
  wide <- wide_rows()
  long <- matrix(rnorm(1e6 * 50), 1e6)
  list(
    "A rough field of 20,000 rows" = cliff(
      rvm(z ~ ., rough), ranger::ranger(z ~ ., rough, num.threads = 1),
      "ranger", 1
    ),
    "Drill holes, with a held kernel that is too narrow" = cliff(
      rvm(z ~ ., holes, kern_exponential(15.7), scale = FALSE),
      rvm(z ~ ., holes), "the default"
    ),
    "10,000 rows without noise" =
      cliff(rvm(y ~ ., exact), rvm(y ~ ., noisy), "with noise", 5),
    "2,000 levels with no effect" =
      cliff(rvm(y ~ ., idle), rvm(y ~ x, idle), "no factor", 10),
    "2,000 levels with an effect" =
      cliff(rvm(y ~ ., grouped), rvm(y ~ x, grouped), "no factor", 20),
    "bayes_lm() on 200 x 10,000" = cliff(
      bayes_lm(wide$x, wide$y), glmnet::cv.glmnet(wide$x, wide$y, alpha = 0),
      "cv.glmnet()", 0.2
    ),
    "bayes_lm() on 1,000,000 x 50" = cliff(
      bayes_lm(long, long[, 1] + sin(1:1e6)), lm.fit(long, sin(1:1e6)),
      "lm.fit()", 1
    )
  )
}

#' The jobs of predicting and explaining, from RVMs on up to 1,000 rows
#'
#' @return A named list of lists from `cliff()`.
answer_cliffs <- function() {
  rows <- function(count, columns = 2, outcome = "numbers") {
    drawn <- sweep_rows(count, columns, 1)
    cbind(drawn$inputs[1:columns], y = drawn$outcomes[[outcome]])
  }
  new <- rows(20000)
  counts <- rvm(y ~ ., rows(1000, outcome = "counts"), family = poisson())
  fits <- lapply(c(few = 500, many = 1000), function(count) {
    rvm(y ~ ., rows(count))
  })
  slopes <- function(fit) {
    cliff(
      predict(fit, new[1:1e4, ], "gradient", se.fit = TRUE),
      predict(fit, new[1:1e4, ], se.fit = TRUE), "values with errors", 2 * 5
    )
  }
  explained <- function(columns) {
    table <- rows(1000, columns)
    fit <- rvm(y ~ ., table)
    stats::setNames(nm = paste(c("Importance", "Effects"), "of", columns), list(
      cliff(input_importance(fit), rvm(y ~ ., table), "the fit", 3),
      cliff(partial_effects(fit), rvm(y ~ ., table), "the fit", 3)
    ))
  }
  c(explained(10), explained(100), list(
    "Importance for counts" = cliff(
      input_importance(counts), input_importance(fits$many), "Gaussian", 3
    ),
    "Prediction intervals of 20,000 counts" = cliff(
      predict(counts, new, interval = "prediction"),
      predict(counts, new, interval = "confidence"), "confidence intervals", 5
    ),
    "Two slopes with errors, from 500 rows" = slopes(fits$few),
    "Two slopes with errors, from 1,000 rows" = slopes(fits$many),
    "Intervals from 1,000 rows" = cliff(
      predict(fits$many, new, interval = "prediction"),
      predict(fits$few, new, interval = "prediction"), "500 rows", 2
    )
  ))
}

#' Time every job against its yardstick
#'
#' @param cliffs Named list of lists from `cliff()`.
#' @return A data frame.
cliffs_table <- function(cliffs = c(fitting_cliffs(), answer_cliffs())) {
  table_of(names(cliffs), function(name) {
    cliff <- cliffs[[name]]
    seconds <- race(cliff[c("job", "yardstick")], 1, at_least = 1)$seconds
    list(
      Job = name, Seconds = signif(seconds[["job"]], 3),
      Against = cliff$against,
      Ratio = signif(seconds[["job"]] / seconds[["yardstick"]], 2),
      "at most" = cliff$most
    )
  })
}
# nolint end

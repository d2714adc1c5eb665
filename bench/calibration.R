# A simulation study of intervals and probabilities. Each setting changes a base
# problem in a few ways, and is drawn many times with a new true function.
# nolint start: object_usage_linter. The helpers are in other files.

source("../tests/testthat/helper-simulation.R")

#' Average a model's scores over draws of each setting
#'
#' @param models Named list of functions of `x` and `y`.
#' @param base List. The base setting.
#' @param changes List of lists, each of which replaces some of its elements.
#' @param score Function of a model and a setting.
#' @return A data frame with a row for each model and change.
simulated_scores <- function(models, base, changes, score) {
  do.call(rbind, lapply(names(models), function(name) {
    table_of(changes, function(change) {
      setting <- utils::modifyList(base, change)
      draws <- max(3, min(40, 4000 %/% setting$rows))
      scores <- mean_scores(score, models[[name]], setting, draws)
      label <- toString(paste(names(change), change))
      c(
        list(Model = name, Setting = if (nzchar(label)) label else "base"),
        as.list(signif(scores, 3))
      )
    })
  }))
}

#' Changes of one element of a setting
#'
#' @param ... Named vectors of its values.
#' @return List of lists.
each_of <- function(...) {
  values <- list(...)
  do.call(c, lapply(names(values), function(name) {
    lapply(values[[name]], function(value) stats::setNames(list(value), name))
  }))
}

#' A process, through inducing inputs if the rows are many
#'
#' @param x,y The inputs and the outcome.
#' @param ... Any kernel.
#' @return A fit.
scalable_process <- function(x, y, ...) {
  gaussian_process(x, y, ..., inducing = if (nrow(x) > 2000) 100)
}

#' The coverage of 95% intervals, and the log density, in regression
#'
#' @return A data frame.
intervals_table <- function() {
  base <- list(rows = 100, columns = 2, noise = 0.1, shape = "smooth")
  shared <- c(
    list(list()),
    each_of(rows = c(10, 30, 1000, 10000), columns = c(1, 10, 100, 1000)),
    each_of(noise = c(0, 0.5, 1))
  )
  kernel_changes <- c(
    shared, each_of(shape = c("linear", "rough", "jagged", "step")),
    list(
      list(rows = 1000, noise = 0), list(rows = 1000, columns = 10),
      list(rows = 3000, shape = "jagged"), list(rows = 3000, noise = 1)
    )
  )
  linear_changes <- c(shared, list(
    list(columns = 30, shape = "dense"), list(columns = 300, shape = "dense")
  ))
  rbind(
    simulated_scores(
      list(rvm = rvm, process = scalable_process), base, kernel_changes,
      interval_scores
    ),
    simulated_scores(
      list(
        bayes_lm = bayes_lm,
        "bayes_lm, ARD" = function(x, y) bayes_lm(x, y, ard = TRUE),
        "rvm, linear basis" = function(x, y) rvm(x, y, basis = basis_linear())
      ),
      replace(base, "shape", "linear"), linear_changes, interval_scores
    )
  )
}

#' The calibration of class probabilities
#'
#' @return A data frame.
probabilities_table <- function() {
  base <- list(
    rows = 200, columns = 2, strength = 3, share = 0.5, shape = "smooth"
  )
  changes <- c(
    list(list()),
    each_of(rows = c(30, 1000), columns = c(10, 100), strength = c(0, 100)),
    list(
      list(rows = 500, share = 0.05), list(rows = 1000, share = 0.02),
      list(rows = 10000, share = 0.005)
    )
  )
  rbind(
    simulated_scores(
      list(rvm = rvm, process = scalable_process), base, changes,
      probability_scores
    ),
    simulated_scores(
      list(
        bayes_logit = bayes_logit,
        "bayes_logit, ARD" = function(x, y) bayes_logit(x, y, ard = TRUE)
      ),
      replace(base, "shape", "linear"), changes, probability_scores
    )
  )
}
# nolint end

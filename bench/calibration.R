# A simulation study of intervals and probabilities. Each setting changes a base
# problem in a few ways, and is drawn many times with a new true function.
# nolint start: object_usage_linter. The helpers are in measure.R.

#' Draw a true function of standard normal inputs, with variance about 1
#'
#' It depends on up to five columns. `"smooth"`, `"rough"` and `"jagged"` are
#' sums of random waves, whose covariance is the Gaussian kernel and Matern's
#' with smoothness 3/2 and 1/2. `"dense"` is linear in every column.
#'
#' @param shape String: one of those, `"linear"` or `"step"`.
#' @param columns Integer.
#' @return A function of a double matrix, which gives a double vector.
random_truth <- function(shape, columns) {
  used <- if (shape == "dense") columns else min(columns, 5)
  inputs <- function(x) x[, seq_len(used), drop = FALSE] / sqrt(used)
  slopes <- rnorm(used)
  slopes <- slopes / sqrt(mean(slopes^2))
  if (shape %in% c("linear", "dense", "step")) {
    bend <- if (shape == "step") sign else identity
    return(function(x) bend(drop(inputs(x) %*% slopes)))
  }
  waves <- 300
  freedom <- c(smooth = 1e6, rough = 3, jagged = 1)[[shape]]
  frequencies <- t(
    matrix(rnorm(waves * used), waves) / sqrt(rchisq(waves, freedom) / freedom)
  )
  phases <- runif(waves, 0, 2 * pi)
  function(x) {
    sqrt(2 / waves) * colSums(cos(t(1.5 * inputs(x) %*% frequencies) + phases))
  }
}

#' Draw standard normal inputs
#'
#' @param rows,columns Integers.
#' @return Double matrix.
random_inputs <- function(rows, columns) matrix(rnorm(rows * columns), rows)

#' Fit and score one draw of a regression
#'
#' @param model Function of `x` and `y`.
#' @param setting List of `rows`, `columns`, `shape`, and the share of the
#'   variance that is `noise`.
#' @return Named double vector, as `intervals_table()` describes.
interval_scores <- function(model, setting) {
  truth <- random_truth(setting$shape, setting$columns)
  observe <- function(x) {
    mean <- sqrt(1 - setting$noise) * truth(x)
    list(x = x, mean = mean, y = rnorm(nrow(x), mean, sqrt(setting$noise)))
  }
  train <- observe(random_inputs(setting$rows, setting$columns))
  near <- observe(random_inputs(500, setting$columns))
  far <- observe(near$x + 5 / sqrt(min(setting$columns, 5)))
  fit <- suppressWarnings(model(train$x, train$y))
  scores <- function(rows, values, interval, ...) {
    limits <- predict(fit, rows$x, interval = interval, ...)
    sd <- (limits[, "upr"] - limits[, "lwr"]) / (2 * qnorm(0.975))
    c(
      mean(limits[, "lwr"] <= values & values <= limits[, "upr"]),
      mean(dnorm(values, limits[, "fit"], sd, log = TRUE))
    )
  }
  own <- scores(near, near$y, "prediction")
  plain <- scores(near, near$y, "prediction", variance = "textbook")
  c(
    Outcome = own[1], Mean = scores(near, near$mean, "confidence")[1],
    Far = scores(far, far$y, "prediction")[1], "Log density" = own[2],
    "Textbook's outcome" = plain[1], "Its log density" = plain[2]
  )
}

#' Fit and score one draw of a classification
#'
#' @param model Function of `x` and `y`.
#' @param setting List of `rows`, `columns`, `shape`, the sd of the true log
#'   odds (`strength`), and the `share` of the second class.
#' @return Named double vector, as `probabilities_table()` describes.
probability_scores <- function(model, setting) {
  truth <- random_truth(setting$shape, setting$columns)
  rows <- setting$rows
  x <- random_inputs(rows + max(rows, 2000), setting$columns)
  latent <- setting$strength * truth(x)
  shift <- stats::uniroot(
    function(shift) mean(plogis(latent + shift)) - setting$share, c(-999, 999)
  )$root
  chance <- plogis(latent + shift)
  train <- seq_len(rows)
  repeat {
    y <- factor(runif(rows) < chance[train])
    if (nlevels(y) == 2) break
  }
  fit <- suppressWarnings(model(x[train, , drop = FALSE], y))
  chance <- chance[-train]
  predicted <- function(...) predict(fit, x[-train, , drop = FALSE], "prob", ...)
  loss <- function(p) {
    p <- pmax(p, 1e-6)
    -mean((1 - chance) * log(p[, 1]) + chance * log(p[, 2]))
  }
  limits <- predicted(interval = "confidence")
  plain <- predicted(variance = "textbook")
  # Chances that differ by less than this are the same for any purpose.
  slack <- setting$share / 50
  within <- limits$lwr[, 2] - slack <= chance & chance <= limits$upr[, 2] + slack
  c(
    Chance = mean(within), Count = mean(limits$fit[, 2]) / mean(chance),
    "Log loss" = loss(limits$fit), "The truth's" = loss(cbind(1 - chance, chance)),
    "Textbook's count" = mean(plain[, 2]) / mean(chance),
    "Its log loss" = loss(plain)
  )
}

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
      scores <- sapply(seq_len(draws), function(seed) {
        set.seed(seed)
        score(models[[name]], setting)
      })
      label <- toString(paste(names(change), change))
      c(
        list(Model = name, Setting = if (nzchar(label)) label else "base"),
        as.list(signif(rowMeans(scores), 3))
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
#' @return A fit.
scalable_process <- function(x, y) {
  gaussian_process(x, y, inducing = if (nrow(x) > 2000) 100)
}

#' The coverage of 95% intervals, and the log density, in regression
#'
#' The coverage is that of a new `Outcome`, of the true `Mean`, and of an outcome
#' `Far` from the data: five standard deviations from their centre.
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
#' `Chance` is the coverage of the true one by 95% intervals, and `Count` the
#' predicted number of the second class over the expected.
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

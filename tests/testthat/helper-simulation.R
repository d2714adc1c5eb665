# Problems whose truth is known, for the tests and for bench/calibration.R.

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
normal_inputs <- function(rows, columns) matrix(rnorm(rows * columns), rows)

#' The mean interval score of 95% limits (Gneiting and Raftery, 2007)
#'
#' It is the width, plus 40 times the distance by which the truth is missed.
#'
#' @param lower,upper,truth Double vectors.
#' @return A number.
interval_score <- function(lower, upper, truth) {
  mean(upper - lower + 40 * pmax(lower - truth, truth - upper, 0))
}

#' Fit and score one draw of a regression
#'
#' @param model Function of `x` and `y`.
#' @param setting List of `rows`, `columns`, `shape`, and the share of the
#'   variance that is `noise`.
#' @return Named double vector: the coverage by 95% intervals of a new
#'   `Outcome`, of the true `Mean`, and of an outcome `Far` from the data, five
#'   standard deviations from their centre; the interval `Score` for the true
#'   mean; the mean `Log density`; and the first and the last of those under the
#'   textbook's error bars.
interval_scores <- function(model, setting) {
  truth <- random_truth(setting$shape, setting$columns)
  observe <- function(x) {
    mean <- sqrt(1 - setting$noise) * truth(x)
    list(x = x, mean = mean, y = rnorm(nrow(x), mean, sqrt(setting$noise)))
  }
  train <- observe(normal_inputs(setting$rows, setting$columns))
  near <- observe(normal_inputs(500, setting$columns))
  far <- observe(near$x + 5 / sqrt(min(setting$columns, 5)))
  fit <- suppressWarnings(model(train$x, train$y))
  scores <- function(rows, values, interval, ...) {
    limits <- predict(fit, rows$x, interval = interval, ...)
    sd <- (limits[, "upr"] - limits[, "lwr"]) / (2 * qnorm(0.975))
    c(
      mean(limits[, "lwr"] <= values & values <= limits[, "upr"]),
      mean(dnorm(values, limits[, "fit"], sd, log = TRUE)),
      interval_score(limits[, "lwr"], limits[, "upr"], values)
    )
  }
  own <- scores(near, near$y, "prediction")
  plain <- scores(near, near$y, "prediction", variance = "textbook")
  mean <- scores(near, near$mean, "confidence")
  c(
    Outcome = own[1], Mean = mean[1], Far = scores(far, far$y, "prediction")[1],
    Score = mean[3], RMSE = sqrt(mean((predict(fit, near$x) - near$mean)^2)),
    "Log density" = own[2],
    "Textbook's outcome" = plain[1], "Its log density" = plain[2]
  )
}

#' Fit and score one draw of a classification
#'
#' @param model Function of `x` and `y`.
#' @param setting List of `rows`, `columns`, `shape`, the sd of the true log
#'   odds (`strength`), and the `share` of the second class.
#' @return Named double vector: the coverage of the true `Chance` by 95%
#'   intervals, and their `Score`; the predicted `Count` of the second class
#'   over the expected; the expected `Log loss`, and the truth's; and two of
#'   those under the textbook's error bars.
probability_scores <- function(model, setting) {
  truth <- random_truth(setting$shape, setting$columns)
  rows <- setting$rows
  x <- normal_inputs(rows + max(rows, 2000), setting$columns)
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
  new <- x[-train, , drop = FALSE]
  loss <- function(p) {
    p <- pmax(p, 1e-6)
    -mean((1 - chance) * log(p[, 1]) + chance * log(p[, 2]))
  }
  limits <- predict(fit, new, "prob", interval = "confidence")
  plain <- predict(fit, new, "prob", variance = "textbook")
  # Chances that differ by less than this are the same for any purpose.
  slack <- setting$share / 50
  within <- pmax(limits$lwr[, 2] - chance, chance - limits$upr[, 2]) <= slack
  c(
    Chance = mean(within),
    Score = interval_score(limits$lwr[, 2], limits$upr[, 2], chance),
    Count = mean(limits$fit[, 2]) / mean(chance),
    "Log loss" = loss(limits$fit),
    "The truth's" = loss(cbind(1 - chance, chance)),
    "Textbook's count" = mean(plain[, 2]) / mean(chance),
    "Its log loss" = loss(plain)
  )
}

#' Average a model's scores over draws of a setting, each with a new truth
#'
#' @param score `interval_scores()` or `probability_scores()`.
#' @param model,setting As that takes them.
#' @param draws Integer.
#' @return Named double vector.
mean_scores <- function(score, model, setting, draws) {
  rowMeans(sapply(seq_len(draws), function(seed) {
    withr::with_seed(seed, score(model, setting))
  }))
}

#' The share of some values that a fit's 95% intervals cover
#'
#' @param fit A fit.
#' @param x,y New inputs, and the values at them.
#' @param interval String, as for `predict()`.
#' @return A number.
covers <- function(fit, x, y, interval = "prediction") {
  limits <- predict(fit, x, interval = interval)
  mean(limits[, "lwr"] <= y & y <= limits[, "upr"])
}

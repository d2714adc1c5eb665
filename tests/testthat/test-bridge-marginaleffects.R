skip_if_not_installed("marginaleffects")

same_answers <- function(own, peer, tolerance) {
  expect_close(own$estimate, peer$estimate, tolerance)
  expect_close(own$std.error, peer$std.error, tolerance)
}

test_that("least squares has the slopes and errors of lm()", {
  data <- transform(mtcars, cyl = factor(cyl))
  fit <- penalized_lm(mpg ~ wt * hp + cyl, data, penalty = "none")
  peer <- lm(mpg ~ wt * hp + cyl, data)
  for (ask in c(marginaleffects::avg_slopes, marginaleffects::predictions)) {
    same_answers(ask(fit), ask(peer), 1e-3)
  }
})

test_that("predictions and slopes have the errors that predict() gives", {
  rows <- MASS::Boston[seq(1, 500, 50), ]
  for (model in c(rvm, gaussian_process)) {
    fit <- model(medv ~ ., MASS::Boston[seq(1, 506, 2), ])
    own <- predict(fit, rows, se.fit = TRUE)
    same_answers(
      marginaleffects::predictions(fit, rows),
      list(estimate = own$fit, std.error = own$se.fit), 1e-4
    )
    own <- predict(fit, rows, "gradient", se.fit = TRUE)
    same_answers(
      marginaleffects::slopes(fit, rows, variables = "rm"),
      list(estimate = own$fit[, "rm"], std.error = own$se.fit[, "rm"]), 0.03
    )
  }
})

test_that("an average has the error of the joint posterior", {
  fit <- gaussian_process(mpg ~ wt + hp, mtcars)
  average <- marginaleffects::avg_predictions(fit)
  expect_close(average$std.error, sqrt(mean(posterior_function(fit)$cov)), 0.01)
})

# Rows of a surface that has far more detail than 100 inducing inputs show.
rough_rows <- function(count) {
  withr::local_seed(1)
  data <- data.frame(
    a = runif(count), b = runif(count), c = runif(count), w = rexp(count),
    flag = gl(2, 1, count), site = sample(3, count, TRUE)
  )
  truth <- sin(9 * data$a) * cos(8 * data$b) + sin(7 * data$c)
  cbind(data, y = truth + rnorm(count, 0, 0.1), k = rpois(count, exp(truth)))
}

rough_fit <- function(data, ...) {
  kernel <- kern_rbf(0.8, variance = 1)
  gaussian_process(y ~ a + b + c + flag, data, kernel, noise_sd = 0.1, ...)
}

# Expects the errors of the sums of latent values that `weights` has as columns.
expect_joint <- function(result, fit, rows, weights, tolerance = 0.01) {
  covariance <- posterior_function(fit, rows)$cov
  exact <- sqrt(colSums(cbind(weights) * (covariance %*% weights)))
  expect_lt(max(abs(result$std.error / exact - 1)), tolerance)
}

test_that("weighted groups and their differences have their joint errors", {
  data <- rough_rows(300)
  sparse <- suppressMessages(rvm(y ~ a + b + c, data, kern_rbf(0.8)))
  shares <- proportions(data$w * outer(data$site, 1:3, "=="), 2)
  for (fit in list(rough_fit(data), sparse)) {
    ask <- function(...) {
      marginaleffects::avg_predictions(fit, data, by = "site", wts = "w", ...)
    }
    expect_joint(ask(), fit, data, shares)
    differences <- shares[, -1] - shares[, 1]
    expect_joint(ask(hypothesis = ~reference), fit, data, differences)
  }
})

test_that("average comparisons and slopes have their joint errors", {
  data <- rough_rows(300)
  fit <- rough_fit(data)
  shares <- proportions(outer(data$flag, levels(data$flag), "=="), 2)
  both <- data[c(1:300, 1:300), ]
  expect_joint(
    marginaleffects::avg_comparisons(fit, data, "flag", by = "flag"), fit,
    transform(both, flag = gl(2, 300)), rbind(-shares, shares)
  )
  sides <- rep(c(-1, 1), each = 300)
  expect_joint(
    marginaleffects::avg_slopes(fit, data, c("a", "b"))[1, ], fit,
    transform(both, a = a + 0.001 * sides), sides / (0.002 * 300)
  )
})

test_that("neighbours give an average slope about the exact process's error", {
  data <- rough_rows(150)
  errors <- vapply(c(Inf, 20), function(neighbours) {
    fit <- rough_fit(data, neighbours = neighbours)
    marginaleffects::avg_slopes(fit, data, "a")$std.error
  }, 0)
  expect_lt(abs(errors[2] / errors[1] - 1), 0.1)
})

test_that("an average of more rows than one batch has its joint error", {
  data <- rough_rows(1000)
  for (neighbours in c(Inf, 20)) {
    fit <- rough_fit(data, neighbours = neighbours)
    average <- marginaleffects::avg_predictions(fit, data)
    expect_joint(average, fit, data, rep(0.001, 1000), 0.05)
  }
})

test_that("an average count weighs each row's error by its rate", {
  data <- rough_rows(300)
  fit <- gaussian_process(
    k ~ a + b + c + offset(log(w)), transform(data, w = 1 + w),
    kern_rbf(0.5, variance = 1),
    family = family_negbin(50)
  )
  average <- marginaleffects::avg_predictions(fit, data)
  expect_joint(average, fit, data, predict(fit, data) / 300)
})

test_that("classifiers give probabilities, by group if there are many", {
  fit <- bayes_logit(type ~ glu + bmi, MASS::Pima.tr)
  peer <- glm(type ~ glu + bmi, binomial(), MASS::Pima.tr)
  same_answers(
    marginaleffects::avg_slopes(fit), marginaleffects::avg_slopes(peer), 0.1
  )
  flowers <- rvm(Species ~ Petal.Length + Sepal.Width, iris)
  table <- marginaleffects::predictions(flowers, iris[c(1, 71), ])
  expect_identical(table$group, iris$Species[c(1, 1, 51, 51, 101, 101)])
  expect_close(table$estimate, predict(flowers, iris[c(1, 71), ], "prob"))
  expect_true(all(table$std.error > 0))
})

test_that("a model without a posterior gets estimates alone", {
  fit <- kernel_ridge(dist ~ speed, cars)
  slopes <- marginaleffects::avg_slopes(fit)
  expect_close(slopes$estimate, mean(predict(fit, type = "gradient")), 1e-4)
  expect_null(slopes$std.error)
  expect_error(marginaleffects::avg_slopes(cars_fit(), vcov = "HC3"), "vcov")
})

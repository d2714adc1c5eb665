test_that("slopes follow the chain rule through a formula", {
  formula <- mpg ~ log(hp) + wt * qsec + factor(cyl)
  peer <- lm(formula, mtcars)
  fit <- penalized_lm(formula, mtcars, penalty = "none")
  slopes <- predict(fit, type = "gradient", se.fit = TRUE)
  expect_identical(colnames(slopes$fit), c("hp", "wt", "qsec"))
  by_wt <- cbind(0, 0, 1, 0, 0, 0, mtcars$qsec)
  expect_close(slopes$fit[, "hp"], coef(peer)[[2]] / mtcars$hp)
  expect_close(slopes$fit[, "wt"], by_wt %*% coef(peer))
  expect_close(
    slopes$se.fit[, "wt"], sqrt(diag(by_wt %*% vcov(peer) %*% t(by_wt)))
  )
})

test_that("a process has the analytic slope and error", {
  x <- seq(0, 6, 0.5)
  fit <- gaussian_process(
    x, sin(x), kern_rbf(1.2, variance = 2),
    noise_sd = 0.1, scale = FALSE, intercept = FALSE
  )
  at <- c(0.3, 3, 9)
  gram <- function(a) 2 * exp(-outer(a, x, "-")^2 / 2.88)
  cross <- -outer(at, x, "-") / 1.44 * gram(at)
  gain <- cross %*% solve(gram(x) + diag(0.01, 13))
  slopes <- predict(fit, at, "gradient", se.fit = TRUE)
  expect_close(slopes$fit, gain %*% sin(x), 1e-6)
  expect_close(slopes$se.fit, sqrt(2 / 1.44 - rowSums(gain * cross)), 1e-4)
})

test_that("slopes are in the data's units, however large or small", {
  slopes <- function(unit, shift = 0, ...) {
    data <- data.frame(x = shift + unit * cars$speed, y = cars$dist)
    answer <- predict(rvm(y ~ x, data, ...), data, "gradient", se.fit = TRUE)
    unit * unlist(answer)
  }
  expected <- slopes(1, kernel = kern_rbf(1))
  expect_close(slopes(1e-9, kernel = kern_rbf(1)), expected, 1e-4)
  expect_close(slopes(1e3, 1.7e9, kernel = kern_rbf(1)), expected, 1e-4)
  unscaled <- slopes(1, kernel = kern_rbf(5), scale = FALSE)
  large <- slopes(1e6, kernel = kern_rbf(5e6), scale = FALSE)
  expect_close(large, unscaled, 1e-4)

  days <- data.frame(day = as.Date("2021-03-01") + cars$speed, y = cars$dist)
  fit <- rvm(y ~ day, days, kern_rbf(1))
  expect_close(predict(fit, days, "gradient"), expected[1:50], 1e-4)
})

test_that("a log is followed close to 0, and a root has no slope at 0", {
  data <- data.frame(x = 10^seq(-8, 4, length.out = 30))
  data$y <- 2 * log(data$x) + sin(1:30)
  fit <- bayes_lm(y ~ log(x), data)
  slopes <- predict(fit, data, "gradient")
  expect_close(slopes * data$x, rep(coef(fit)[[2]], 30), 1e-5)
  root <- bayes_lm(dist ~ sqrt(speed), cars)
  slopes <- predict(root, c(0, NA, 4), "gradient", se.fit = TRUE)
  expect_identical(c(is.na(slopes$se.fit)), c(TRUE, TRUE, FALSE))
  expect_close(slopes$fit[3], coef(root)[[2]] / 4)
})

test_that("the step shrinks to suit the function, and a jump has no slope", {
  set.seed(1)
  x <- c(runif(59, 0, 10), 99999)
  fit <- gaussian_process(x, sin(x), kern_rbf(1.5), scale = FALSE)
  expect_close(predict(fit, 3, "gradient"), cos(3), 1e-3)

  data <- data.frame(n = c(0, round(10^runif(59, 0, 6))), t = 60 * 1:60)
  data$y <- log1p(data$n) + sin(2 * pi * data$t / 7) + rnorm(60, sd = 0.1)
  fit <- bayes_lm(y ~ log1p(n) + sin(2 * pi * t / 7), data)
  slopes <- predict(fit, data.frame(n = 0, t = 7), "gradient", se.fit = TRUE)
  chain <- c(1, 2 * pi / 7)
  expect_close(slopes$fit, chain * coef(fit)[-1], 1e-4)
  expect_close(slopes$se.fit, chain * sqrt(diag(vcov(fit)))[-1], 0.01)

  fit <- bayes_lm(dist ~ speed + I(speed > 15), cars)
  expect_close(predict(fit, 14:15, "gradient"), c(coef(fit)[[2]], NA))
})

test_that("a term that reads other rows is warned of again", {
  fit <- suppressWarnings(bayes_lm(dist ~ I(speed - mean(speed)), cars))
  expect_warning(predict(fit, cars, "gradient"), "other rows")
  expect_warning(partial_effects(fit, points = 2), "other rows")
})

test_that("every model's slopes agree with differences of its predictions", {
  for (fit in model_fits) {
    rows <- eval(fit$call$data)[c(1, 20, 30), ]
    input <- all.vars(formula(fit))[2]
    type <- if ("latent" %in% fit$family$types) "latent" else "prob"
    at <- function(step) {
      predict(fit, replace(rows, input, rows[[input]] + step), type)
    }
    slopes <- predict(fit, rows, "gradient")
    own <- if (is.matrix(slopes)) slopes[, input] else slopes[, input, ]
    expect_close(own, (at(1e-5) - at(-1e-5)) / 2e-5, 1e-4)
  }
})

test_that("errors cover the true slopes, for classes too", {
  set.seed(1)
  for (classes in c(FALSE, TRUE)) {
    covered <- replicate(8, {
      data <- data.frame(a = rnorm(150), b = rnorm(150))
      y <- 1.5 * sin(1.5 * data$a) + data$b
      y <- if (classes) runif(150) < plogis(y) else rnorm(150, y, 0.5)
      fit <- rvm(data, y, kern_rbf(1.3))
      slopes <- predict(fit, data[1:20, ], "gradient", se.fit = TRUE)
      truth <- cbind(2.25 * cos(1.5 * data$a[1:20]), 1)
      abs(slopes$fit - truth) < 1.96 * slopes$se.fit
    })
    expect_gt(mean(covered), 0.85)
  }
})

test_that("a model without numeric inputs has no slopes", {
  fit <- rvm(mpg ~ factor(cyl), mtcars)
  expect_refusal(predict(fit, type = "gradient"), "numbers", "unsupported")
  expect_identical(dim(predict(cars_rvm, cars[0, ], "gradient")), 0:1)
})

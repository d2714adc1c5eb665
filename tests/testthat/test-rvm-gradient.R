test_that("irrelevant inputs drop out of a regression", {
  withr::local_seed(1)
  x <- matrix(runif(1200), 200, dimnames = list(NULL, letters[1:6]))
  y <- sin(5 * x[, "a"]) + 4 * (x[, "b"] - 0.5)^2 + rnorm(200, sd = 0.1)
  fit <- rvm(x, y, kern_rbf(ard = TRUE))
  relevance <- summary(fit)$relevance
  expect_gt(min(relevance[c("a", "b")]), 10 * max(relevance[3:6]))
  expect_equal(sigma(fit), 0.1, tolerance = 0.2)
  expect_output(print(summary(fit)), "Relevance of inputs")
})

test_that("irrelevant inputs drop out of two and of three classes", {
  withr::local_seed(1)
  x <- matrix(rnorm(1500), 300)
  radius <- sqrt(x[, 1]^2 + x[, 2]^2) + rnorm(300, sd = 0.15)
  for (breaks in list(c(-1, 1.2, 9), c(-1, 0.9, 1.5, 9))) {
    fit <- rvm(x, cut(radius, breaks), kern_rbf(ard = TRUE))
    relevance <- summary(fit)$relevance
    expect_gt(min(relevance[1:2]), 3 * max(relevance[3:5]))
  }
})

test_that("a period is learned from a nearby start", {
  withr::local_seed(1)
  x <- runif(150, 0, 20)
  y <- sin(2 * pi * x / 3) + rnorm(150, sd = 0.1)
  fit <- rvm(x, y, kern_periodic(1, period = learn(3.1)))
  expect_equal(hyperparameters(fit)[["period"]], 3, tolerance = 0.01)
})

test_that("the textbook's model finds the inputs that matter by its evidence", {
  withr::local_seed(1)
  x <- matrix(runif(2400), 600)
  truth <- sin(5 * x[, 1]) + 4 * (x[, 2] - 0.5)^2
  fit <- rvm(
    x[1:100, ], truth[1:100] + rnorm(100, sd = 0.1), kern_rbf(ard = TRUE),
    scale = FALSE, intercept = FALSE
  )
  relevance <- summary(fit)$relevance
  expect_gt(min(relevance[1:2]), 3 * max(relevance[3:4]))
  expect_lt(sd(predict(fit, x[-(1:100), ]) - truth[-(1:100)]), 0.1)
})

test_that("many irrelevant inputs do not leave the model linear", {
  # Here the best shared width is all but linear, and finds twice the noise.
  for (seed in c(4, 19)) {
    withr::local_seed(seed)
    x <- matrix(runif(1500), 150)
    y <- 10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 +
      10 * x[, 4] + 5 * x[, 5] + rnorm(150)
    expect_lt(sigma(rvm(x, y, kern_rbf(ard = TRUE))), 1.4)
  }
})

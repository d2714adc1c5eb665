test_that("the default kernel predicts real data well", {
  pima <- rvm(type ~ ., MASS::Pima.tr)
  expect_lt(mean(predict(pima, MASS::Pima.te) != MASS::Pima.te$type), 0.24)
  expect_lte(nrow(relevance_vectors(pima)), 10)

  withr::local_seed(1)
  train <- sample(nrow(MASS::Boston), 380)
  error <- function(fit) {
    test <- MASS::Boston[-train, ]
    sqrt(mean((predict(fit, test) - test$medv)^2))
  }
  expect_lt(
    error(rvm(medv ~ ., MASS::Boston[train, ])),
    0.85 * error(lm(medv ~ ., MASS::Boston[train, ]))
  )
})

test_that("a search on samples of many rows finds the noise", {
  withr::local_seed(1)
  x <- runif(12000, -10, 10)
  fit <- rvm(x, sin(x) / x + rnorm(12000, sd = 0.1))
  expect_equal(sigma(fit), 0.1, tolerance = 0.03)
  expect_lte(nrow(relevance_vectors(fit)), 15)
})

test_that("a search keeps to the pool and to the limit on iterations", {
  pooled <- rvm(dist ~ speed, cars, control = rvm_control(candidates = 1))
  expect_lte(nrow(relevance_vectors(pooled)), 1)
  expect_warning(
    capped <- rvm(Species ~ ., iris, control = rvm_control(max_iterations = 1)),
    class = "bayeskern_warning_convergence"
  )
  expect_identical(nrow(capped$trace), 1L)
})

test_that("large weights do not teach a noise of zero", {
  withr::local_seed(1)
  x <- matrix(runif(120), 60)
  y <- sin(6 * x[, 1]) + rnorm(60, sd = 0.3)
  plain <- rvm(x, y, kern_rbf(0.8))
  for (candidates in c("auto", "all")) {
    heavy <- rvm(
      x, y, kern_rbf(0.8),
      weights = rep(5, 60), control = rvm_control(candidates = candidates)
    )
    expect_equal(sigma(heavy), sigma(plain), tolerance = 0.1)
  }
})

test_that("a table of counts teaches the same as its rows", {
  withr::local_seed(1)
  rows <- data.frame(dose = rep(1:6, each = 60))
  rows$y <- rpois(360, rows$dose)
  table <- aggregate(list(count = rep(1, 360)), rows, sum)
  expect_message(
    counted <- rvm(y ~ dose, table, kern_rbf(2), weights = count), "are counts"
  )
  expect_equal(
    sigma(counted), sigma(rvm(y ~ dose, rows, kern_rbf(2))),
    tolerance = 0.005
  )
})

test_that("a model that interpolates its noise says so", {
  withr::local_seed(1)
  x <- matrix(rnorm(20 * 300), 20)
  y <- rnorm(20)
  expect_warning(
    textbook(rvm, x, y, basis = basis_linear()), "noise_sd",
    class = "bayeskern_warning_interpolation"
  )
  expect_no_warning(rvm(x, y, basis = basis_linear(), noise_sd = 1))
})

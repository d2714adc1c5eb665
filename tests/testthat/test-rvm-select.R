few_true_columns <- function(rows, columns, seed) {
  withr::local_seed(seed)
  x <- matrix(rnorm(rows * columns), rows)
  list(x = x, y = drop(x[, 1:3] %*% c(1.5, -1, 1)) + rnorm(rows))
}

test_that("selection finds the true columns, few others, and the noise", {
  for (columns in c(10, 100, 1000)) {
    found <- sapply(1:4, function(seed) {
      case <- few_true_columns(80, columns, seed)
      fit <- expect_no_warning(bayes_lm(case$x, case$y, ard = TRUE))
      kept <- coef(fit)[-1] != 0
      c(true = sum(kept[1:3]), false = sum(kept[-(1:3)]), noise = sigma(fit))
    })
    expect_identical(min(found["true", ]), 3)
    expect_lt(mean(found["false", ]), 2)
    expect_close(mean(found["noise", ]), 1, 0.15)
  }
})

test_that("pure noise is not interpolated, by basis functions or by classes", {
  withr::local_seed(1)
  x <- matrix(rnorm(40 * 300), 40)
  y <- rnorm(40)
  fit <- expect_no_warning(rvm(x, y, basis = basis_linear()))
  expect_gt(sigma(fit), 0.75 * sd(y))
  expect_lt(sum(coef(bayes_logit(x, y > 0, ard = TRUE))[-1] != 0), 3)
})

test_that("a dense truth keeps its many columns", {
  withr::local_seed(1)
  x <- matrix(rnorm(100 * 25), 100)
  y <- rowSums(x) + rnorm(100)
  expect_true(all(coef(bayes_lm(x, y, ard = TRUE))[-1] != 0))
})

test_that("balanced weights find a weak signal in a rare class", {
  recalls <- sapply(1:4, function(seed) {
    withr::local_seed(seed)
    x <- matrix(rexp(5000 * 10), 5000)
    y <- factor(runif(5000) < plogis(x[, 1] - x[, 2] - 3.7))
    fit <- rvm(x[1:800, ], y[1:800], class_weights = "balanced")
    tapply((predict(fit, x) == y)[-(1:800)], y[-(1:800)], mean)
  })
  # The best rule has about 0.76.
  expect_gt(mean(sqrt(apply(recalls, 2, prod))), 0.67)
})

test_that("and find a slope from a handful of events", {
  found <- sapply(1:20, function(seed) {
    withr::local_seed(seed)
    x <- matrix(rnorm(100), 50)
    y <- runif(50) < plogis(1.2 * x[, 1] - 2)
    fit <- rvm(x, y, class_weights = "balanced")
    diff(predict(fit, cbind(c(-1, 1), 0), "latent")) > 0
  })
  expect_gt(mean(found), 0.75)
})

test_that("a solve that pauses to ask about noise goes on if there is none", {
  withr::local_seed(1)
  x <- seq(0, 1, length.out = 300)
  y <- rnorm(300)
  smooth <- c(stats::filter(y, dnorm(-3:3), circular = TRUE))
  error <- function() sd(fitted(rvm(x, smooth, kern_rbf(0.015))) - smooth)
  expect_lt(with_constant("most_narrowed_weights", 5, error()), 2 * error())
})

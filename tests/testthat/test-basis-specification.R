test_that("an RVM on a basis alone finds a few columns among more than rows", {
  withr::local_seed(1)
  x <- matrix(rnorm(60 * 300), 60)
  y <- drop(x[, c(7, 100, 250)] %*% c(3, -2, 1.5)) + rnorm(60, sd = 0.05)
  fit <- rvm(x, y, basis = basis_linear(), scale = FALSE, noise_sd = 0.1)
  weights <- coef(fit)[abs(coef(fit)) > 0.2]
  expect_equal(weights, c(x7 = 3, x100 = -2, x250 = 1.5), tolerance = 0.02)
  expect_identical(nrow(relevance_vectors(fit)), 0L)
  expect_identical(summary(fit)$basis_weights$term, names(coef(fit))[-1])
  expect_named(hyperparameters(fit), "noise_sd")
  expect_output(print(summary(fit)), "of 300: .*Basis functions kept.*x100")
})

test_that("the weights of a basis are the Bayesian linear model's", {
  basis <- basis_constant() + basis_polynomial(3)
  fit <- rvm(dist ~ speed - 1, cars, basis = basis, scale = FALSE)
  kept <- summary(fit)$basis_weights
  design <- basis_matrix(basis, cars["speed"])[, kept$term, drop = FALSE]
  precision <- crossprod(design) / sigma(fit)^2 + diag(kept$alpha, nrow(kept))
  expect_equal(vcov(fit), solve(precision))
  expect_equal(
    coef(fit),
    solve(precision, crossprod(design, cars$dist))[, 1] / sigma(fit)^2
  )
})

test_that("centres are fixed by the fit, and given in the data's units", {
  fit <- function(basis) rvm(accel ~ times, MASS::mcycle, basis = basis)
  placed <- fit(basis_gaussian(12))
  expect_equal(
    predict(placed, MASS::mcycle[50:51, ]), fitted(placed)[50:51],
    ignore_attr = TRUE
  )
  given <- fit(basis_gaussian(seq(2.4, 57.6, length.out = 12)))
  expect_equal(coef(given), coef(placed), tolerance = 1e-6)
})

test_that("a basis classifies, by either solver", {
  for (algorithm in c("sequential", "reestimate")) {
    fit <- rvm(
      Species ~ ., iris,
      basis = basis_linear(), control = rvm_control(algorithm)
    )
    expect_gt(mean(fitted(fit) == iris$Species), 0.95)
    expect_match(summary(fit)$basis_weights$term, "^[a-z]+:(Sepal|Petal)")
  }
})

test_that("a basis beside a kernel keeps the augmented error bars", {
  basis <- basis_function(function(x) cbind(wave = sin(x[, 1])))
  fit <- rvm(accel ~ times, MASS::mcycle, kern_matern(0.5), basis = basis)
  far <- predict(fit, data.frame(times = 500), se.fit = TRUE)$se.fit
  expect_gt(far, 0.95 * sd(MASS::mcycle$accel))
  expect_identical(predict(fit, MASS::mcycle[0, ]), double())
})

test_that("a model needs a kernel or a basis, each in its place", {
  fit <- function(...) rvm(dist ~ speed, cars, ...)
  expect_error(fit(kernel = NULL), "kernel", class = "bayeskern_error_argument")
  expect_error(fit(basis_linear()), "basis", class = "bayeskern_error_argument")
  expect_error(
    fit(basis = kern_rbf()), "basis", class = "bayeskern_error_argument"
  )
})

# His lengthscales follow the RVM's own evidence, as the textbook's model does.
sinc_and_line <- function(seed, intercept) {
  truth <- function(x) sin(x[, 1]) / x[, 1] + 0.1 * x[, 2]
  draw <- function(count) matrix(runif(2 * count, -10, 10), count)
  withr::local_seed(seed)
  x <- draw(100)
  basis <- basis_polynomial(2)
  fit <- rvm(
    x, truth(x) + rnorm(100, sd = 0.1), kern_rbf(ard = TRUE),
    basis = if (intercept) basis else basis_constant() + basis,
    scale = FALSE, intercept = intercept
  )
  new <- draw(1000)
  scales <- hyperparameters(fit)
  c(
    ratio = scales[["lengthscale.x2"]] / scales[["lengthscale.x1"]],
    slope = sum(coef(fit)["x2"], na.rm = TRUE),
    functions = sum(diag(vcov(fit)) > 0),
    error = sqrt(mean((predict(fit, new) - truth(new))^2))
  )
}

test_that("a linear term is told apart from a sinc, as in Tipping (2001)", {
  for (intercept in c(FALSE, TRUE)) {
    results <- vapply(1:3, sinc_and_line, double(4), intercept)
    typical <- apply(results, 1, median)
    expect_gt(min(results["ratio", ]), 10)
    expect_gt(typical[["ratio"]], 100)
    expect_equal(typical[["slope"]], 0.1, tolerance = 0.03)
    expect_lte(typical[["functions"]], 10)
    expect_lt(typical[["error"]], 0.06)
  }
})

test_that("without a penalty it is lm()", {
  d <- transform(mtcars, cyl = factor(cyl))
  expected <- lm(mpg ~ wt * cyl + hp, d)
  fit <- penalized_lm(mpg ~ wt * cyl + hp, d, penalty = "none")
  for (method in list(coef, vcov, confint, sigma, fitted)) {
    expect_equal(method(fit), method(expected))
  }
  expect_close(logLik(fit), logLik(expected))
  expect_equal(
    predict(fit, d, interval = "prediction"),
    predict(expected, d, interval = "prediction")
  )
  expect_close(d$mpg - loo_predictions(fit), rstandard(expected, type = "pred"))
})

test_that("a polynomial of degree 9 passes through 10 points", {
  withr::local_seed(1)
  x <- seq(0, 1, length.out = 10)
  y <- sin(2 * pi * x) + rnorm(10, sd = 0.3)
  fit <- function(...) {
    penalized_lm(x, y, basis_polynomial(9), ..., scale = FALSE)
  }
  exact <- fit(penalty = "none")
  expect_lt(max(abs(residuals(exact))), 1e-8)
  expect_close(coef(exact), solve(outer(x, 0:9, "^"), y), 1e-7)
  expect_refusal(vcov(exact), "every row", "unsupported")
  expect_silent(predict(exact, 0.5))
  stacked <- rbind(outer(x, 0:9, "^"), cbind(0, diag(exp(-9), 9)))
  expect_close(
    coef(fit(lambda = exp(-18))), qr.solve(stacked, c(y, double(9))), 1e-8
  )
})

test_that("the ridge solves its normal equations, primal and dual", {
  for (case in list(linear_case(), linear_case(8, 20))) {
    weights <- rep(1:2, nrow(case$x) / 2)
    fit <- penalized_lm(
      case$x, case$y,
      lambda = 3, weights = weights, scale = FALSE
    )
    phi <- cbind(1, case$x)
    gram <- crossprod(phi, weights * phi)
    inverse <- solve(gram + diag(c(0, rep(3, ncol(case$x)))))
    expect_close(coef(fit), inverse %*% crossprod(phi, weights * case$y))
    expect_close(vcov(fit), sigma(fit)^2 * inverse)
    expect_close(effective_parameters(fit), sum(inverse * gram))
  }
})

test_that("the lasso and the ridge are glmnet's", {
  skip_if_not_installed("glmnet")
  for (case in list(linear_case(60, 10), linear_case(20, 50))) {
    # glmnet scales its ridge by the outcome's sd, so make that 1.
    y <- case$y / sqrt(mean((case$y - mean(case$y))^2))
    for (lambda in c(0.5, 5)) {
      for (penalty in c("ridge", "lasso")) {
        expected <- glmnet::glmnet(
          case$x, y,
          alpha = as.double(penalty == "lasso"), lambda = lambda / length(y),
          standardize = FALSE, thresh = 1e-20, maxit = 1e7
        )
        fit <- penalized_lm(
          case$x, y,
          penalty = penalty, lambda = lambda, scale = FALSE
        )
        expect_close(coef(fit), as.matrix(coef(expected)), 1e-6)
      }
    }
  }
})

test_that("the lasso is optimal on columns that are nearly or quite equal", {
  x <- seq(0, 1, length.out = 30)
  y <- sin(2 * pi * x) + cos(40 * x) / 3
  bases <- list(
    basis_polynomial(9), basis_gaussian(60, 0.1),
    basis_polynomial(3) + basis_linear()
  )
  for (basis in bases) {
    for (lambda in c(1e-4, 0.1)) {
      fit <- textbook(
        penalized_lm, x, y, basis,
        penalty = "lasso", lambda = lambda
      )
      slopes <- crossprod(basis_matrix(basis, x), residuals(fit)) / lambda
      active <- coef(fit) != 0
      expect_close(slopes[active], sign(coef(fit)[active]), 1e-4)
      expect_lt(max(abs(slopes)), 1 + 1e-4)
    }
  }
})

test_that("lambda has the least cross-validated error", {
  case <- linear_case(10, 5)
  for (penalty in c("ridge", "lasso")) {
    fit <- function(rows, ...) {
      penalized_lm(
        case$x[rows, ], case$y[rows], ...,
        penalty = penalty, scale = FALSE
      )
    }
    best <- fit(1:10)
    lambdas <- coef_path(best)$lambda
    errors <- rowMeans(vapply(1:10, function(row) {
      path <- coef_path(fit(-row, lambda = 1), 0.9 * lambdas)
      c(path$weights %*% c(1, case$x[row, ]) - case$y[row])^2
    }, lambdas))
    expect_equal(hyperparameters(best), c(lambda = lambdas[which.min(errors)]))
    expect_close(best$validation_error^2, min(errors))
  }
})

test_that("with nothing but an intercept it predicts the mean", {
  expect_close(coef(penalized_lm(c(1, 1), c(2, 2))), 2)
  expect_close(coef(penalized_lm(rep(1, 3), 1:3, penalty = "lasso")), 2)
})

test_that("what cannot be solved or has no meaning is refused", {
  fit <- function(...) penalized_lm(..., penalty = "none")
  expect_refusal(fit(mpg ~ wt + I(2 * wt), mtcars), "2 \\* wt", "collinear")
  expect_refusal(fit(mpg ~ ., mtcars[c(1, 3:6), ]), "at least 11", "rows")
  expect_refusal(fit(mpg ~ wt, mtcars, lambda = 1), "lambda")
  lasso <- penalized_lm(mpg ~ ., mtcars, penalty = "lasso")
  expect_refusal(predict(lasso, se.fit = TRUE), "ard", "unsupported")
  expect_true(all(is.na(tidy(lasso)$std.error)))
})

test_that("cross-validation weighs errors and penalties by precision", {
  case <- linear_case(10, 2)
  precision <- 1:10
  fit <- function(rows, ...) {
    penalized_lm(
      case$x[rows, ], case$y[rows], ...,
      precision = precision[rows], scale = FALSE
    )
  }
  best <- fit(1:10)
  errors <- vapply(1:10, function(row) {
    lambda <- hyperparameters(best)[["lambda"]] * (1 - row / sum(precision))
    sum(coef(fit(-row, lambda = lambda)) * c(1, case$x[row, ])) - case$y[row]
  }, 0)
  expect_close(best$validation_error^2, weighted.mean(errors^2, precision))
})

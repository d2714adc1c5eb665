test_that("it solves the dual equations", {
  case <- linear_case()
  fit <- textbook(kernel_ridge, case$x, case$y, kern_rbf(2), lambda = 0.3)
  gram <- exp(-as.matrix(dist(case$x))^2 / 8)
  inverse <- solve(gram + diag(0.3, 40))
  expect_close(coef(fit), inverse %*% case$y)
  expect_close(fitted(fit), gram %*% inverse %*% case$y)
  expect_close(effective_parameters(fit), sum(gram * inverse))
})

test_that("it equals the primal ridge through kern_features()", {
  basis <- basis_gaussian(7) + basis_linear()
  weights <- rep(0:4, 10)
  new <- data.frame(speed = c(1, 12.5, 30))
  for (intercept in c(TRUE, FALSE)) {
    fit <- function(model, ...) {
      model(
        dist ~ speed, cars, ...,
        lambda = 0.4, weights = weights, intercept = intercept
      )
    }
    dual <- fit(kernel_ridge, kernel = kern_features(basis))
    primal <- fit(penalized_lm, basis = basis)
    expect_equal(predict(dual, new), predict(primal, new))
    for (method in list(loo_predictions, effective_parameters, sigma, logLik)) {
      expect_equal(method(dual), method(primal))
    }
  }
})

test_that("leave-one-out equals fitting without the row and its copies", {
  case <- linear_case(12)
  rows <- c(1:12, 3)
  fit <- function(rows) {
    kernel_ridge(
      case$x[rows, ], case$y[rows], kern_rbf(2),
      lambda = 0.1, scale = FALSE
    )
  }
  expected <- vapply(rows, function(row) {
    predict(fit(rows[rows != row]), case$x[row, , drop = FALSE])
  }, 0)
  expect_close(loo_predictions(fit(rows)), expected)
})

test_that("the kernel and lambda minimise the leave-one-out error", {
  d <- MASS::mcycle
  refit <- function(lengthscale, lambda) {
    kernel_ridge(accel ~ times, d, kern_rbf(lengthscale), lambda = lambda)
  }
  score <- function(fit) -mean((d$accel - loo_predictions(fit))^2)
  expect_peak(refit(NULL, NULL), refit, score, c("lengthscale", "lambda"))

  case <- linear_case(80, 3)
  y <- sin(2 * case$x[, 1]) + case$y / 20
  widths <- hyperparameters(kernel_ridge(case$x, y, kern_rbf(ard = TRUE)))
  expect_gt(widths[[3]], 2 * widths[[1]])
})

test_that("a kernel that is not positive semidefinite is named", {
  expect_refusal(
    kernel_ridge(dist ~ speed, cars, kern_sigmoid(3, -2), lambda = 1e-3),
    "check_kernel", "numerical"
  )
})

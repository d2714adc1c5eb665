skip_if_not_installed("kernlab")
skip_if_not_installed("e1071")

x <- as.matrix(mtcars[c("wt", "drat", "qsec")])
y <- mtcars$mpg

test_that("kernlab's kernels translate as the manual says", {
  pairs <- list(
    list(kernlab::rbfdot(0.3), kern_rbf(1 / sqrt(2 * 0.3))),
    list(kernlab::laplacedot(0.3), kern_exponential(1 / 0.3)),
    list(kernlab::polydot(3, 0.2, 0.7), kern_polynomial(3, 0.7 / 0.2, 0.2^3)),
    list(kernlab::tanhdot(0.002, 0.1), kern_sigmoid(0.002, 0.1)),
    list(kernlab::vanilladot(), kern_linear())
  )
  for (pair in pairs) {
    expect_close(
      kernel_matrix(pair[[2]], x), kernlab::kernelMatrix(pair[[1]], x), 1e-6
    )
  }
})

test_that("translated kernels and our scaling give e1071's predictions", {
  kernels <- list(
    radial = kern_rbf(1 / sqrt(2 * 0.2)),
    polynomial = kern_polynomial(3, 0.7 / 0.2, 0.2^3),
    sigmoid = kern_sigmoid(0.2, 0.7), linear = kern_linear()
  )
  scaled <- rvm(x, y, kern_rbf(1))$training$x
  rebuild <- function(svm, kernel) {
    values <- kernel_matrix(kernel, scaled)[, svm$index] %*% svm$coefs
    mean(y) + sd(y) * (values - svm$rho)
  }
  for (name in names(kernels)) {
    svm <- e1071::svm(x, y, kernel = name, gamma = 0.2, coef0 = 0.7, degree = 3)
    expect_close(rebuild(svm, kernels[[name]]), predict(svm, x))
  }
  default <- e1071::svm(x, y)
  expect_close(rebuild(default, kern_rbf(sqrt(3 / 2))), predict(default, x))
})

test_that("a negative coef0 translates to a function", {
  svm <- e1071::svm(x, y, kernel = "polynomial", gamma = 0.2, coef0 = -0.7)
  kernel <- kern_function(function(x, z) (0.2 * sum(x * z) - 0.7)^3)
  values <- kernel_matrix(kernel, scale(x))[, svm$index] %*% svm$coefs
  expect_close(mean(y) + sd(y) * (values - svm$rho), predict(svm, x))
  expect_lt(sigma(rvm(x, y, kernel)), sd(y))
  expect_refusal(kern_polynomial(3, -0.7 / 0.2), "offset")
})

test_that("e1071's coding of factors is the model matrix without a constant", {
  inputs <- data.frame(
    wt = mtcars$wt, cyl = factor(mtcars$cyl), gear = factor(mtcars$gear)
  )
  svm <- e1071::svm(y ~ ., cbind(inputs, y), gamma = 0.2)
  columns <- model.matrix(~ . - 1, transform(inputs, wt = c(scale(wt))))
  gram <- kernel_matrix(kern_rbf(1 / sqrt(2 * 0.2)), columns)
  values <- gram[, svm$index] %*% svm$coefs
  expect_close(mean(y) + sd(y) * (values - svm$rho), fitted(svm))
})

test_that("scikit-learn's processes translate, by their formulas", {
  z <- x[, 1]
  r <- abs(outer(z, z, "-"))
  s <- sqrt(3) * r / 0.8
  pairs <- list(
    list(kern_rbf(0.8, variance = 1), exp(-r^2 / (2 * 0.8^2))),
    list(kern_rbf(0.8, variance = 5), 5 * exp(-r^2 / (2 * 0.8^2))),
    list(kern_matern(0.8, nu = 1.5, variance = 1), (1 + s) * exp(-s)),
    list(
      kern_rational_quadratic(0.8, 1, shape = 2), (1 + r^2 / (4 * 0.8^2))^-2
    ),
    list(
      kern_periodic(0.8, 1, period = 3), exp(-2 * sin(pi * r / 3)^2 / 0.8^2)
    ),
    list(kern_polynomial(1, 2^2, variance = 1), 2^2 + outer(z, z))
  )
  for (pair in pairs) {
    expected <- pair[[2]] %*% solve(pair[[2]] + diag(0.3, 32), y)
    plain <- list(z, y, pair[[1]], scale = FALSE, intercept = FALSE)
    process <- do.call(gaussian_process, c(plain, noise_sd = sqrt(0.3)))
    expect_close(fitted(process), expected)
    ridge <- do.call(kernel_ridge, c(plain, lambda = 0.3))
    expect_close(fitted(ridge), expected)
  }
})

test_that("scikit-learn's linear models translate, by their objectives", {
  centred <- scale(x, scale = FALSE)
  pull <- function(fit) c(crossprod(centred, residuals(fit)))
  # Ridge minimises |e|^2 + alpha |w|^2.
  ridge <- penalized_lm(x, y, lambda = 0.4, scale = FALSE)
  expect_close(pull(ridge), 0.4 * coef(ridge)[-1])
  # Lasso minimises |e|^2 / (2 N) + alpha |w|.
  lasso <- penalized_lm(
    x, y,
    penalty = "lasso", lambda = 32 * 0.4, scale = FALSE
  )
  used <- coef(lasso)[-1] != 0
  expect_close(pull(lasso)[used] / 32, 0.4 * sign(coef(lasso)[-1][used]), 1e-4)
  expect_true(all(abs(pull(lasso)[!used]) / 32 <= 0.4))
  # LogisticRegression minimises C times the log loss, plus |w|^2 / 2.
  weights <- coef(bayes_logit(
    x, factor(mtcars$am),
    alpha = 1 / 2, scale = FALSE, intercept = FALSE
  ))
  errors <- mtcars$am - plogis(x %*% weights)
  expect_close(2 * crossprod(x, errors), weights, 1e-4)
})

test_that("kernlab's rvm() works on unscaled inputs, without an intercept", {
  peer <- kernlab::rvm(x, y, kpar = list(sigma = 0.1), var = 4, var.fix = TRUE)
  kernel <- kern_rbf(1 / sqrt(2 * 0.1))
  theirs <- kernlab::predict(peer, x)
  columns <- kernel_matrix(kernel, x)[, kernlab::RVindex(peer)]
  expect_close(columns %*% kernlab::alpha(peer), theirs)
  own <- rvm(x, y, kernel, noise_sd = 2, scale = FALSE, intercept = FALSE)
  # The two solvers need not reach the same optimum.
  expect_lt(sqrt(mean((fitted(own) - theirs)^2)), 0.15 * sd(y))
})

test_that("kernlab's gausspr() is the plain Gaussian process", {
  peer <- kernlab::gausspr(
    x, y, scaled = FALSE, kpar = list(sigma = 0.1), var = 0.3
  )
  own <- gaussian_process(
    x, y, kern_rbf(1 / sqrt(2 * 0.1), variance = 1),
    noise_sd = sqrt(0.3), scale = FALSE, intercept = FALSE
  )
  expect_close(predict(own, x + 0.1), kernlab::predict(peer, x + 0.1))
})

test_that("fits work with kernlab attached before or after", {
  use_fits <- quote(lapply(fits, function(fit) {
    plot(fit)
    list(
      capture.output(print(fit), fit, summary(fit)), predict(fit),
      predict(fit, cbind(iris[1:32, ], mtcars)), fitted(fit),
      try(coef(fit), silent = TRUE)[1]
    )
  }))
  saved <- withr::local_tempfile()
  saveRDS(model_fits, saved)
  session <- function(packages) {
    in_new_session(bquote({
      library(bayeskern)
      own <- rvm(dist ~ speed, cars)
      detach("package:bayeskern")
      lapply(.(packages), library, character.only = TRUE)
      pdf(NULL)
      fits <- readRDS(.(saved))
      list(.(use_fits), fitted(update(own, kernel = kern_rbf(1))))
    }))
  }
  alone <- session("bayeskern")
  expect_identical(alone[[2]], fitted(cars_fit()))
  expect_identical(session(c("kernlab", "bayeskern")), alone)
  expect_identical(session(c("bayeskern", "kernlab")), alone)
})

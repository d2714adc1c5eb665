wave <- withr::with_seed(1, {
  x <- runif(50, 0, 10)
  data.frame(x = x, y = sin(x) + rnorm(50, sd = 0.2), high = sin(x) > 0)
})

test_that("a start and its bounds must agree", {
  expect_refusal(learn(), "value")
  expect_refusal(learn(lower = 0), "lower")
  expect_refusal(learn(upper = NA), "upper")
  expect_refusal(learn(lower = 2, upper = 1), "at most")
  expect_refusal(learn(3, upper = 2), "at most")
  expect_refusal(learn(1:2, lower = c(1, 1, 1)), "same length")
  expect_refusal(kern_periodic(period = learn(lower = 1:2)), "period")
  expect_refusal(rvm(high ~ x, wave, noise_sd = learn(upper = 1)), "noise_sd")
})

test_that("every model keeps a lengthscale within its bounds", {
  fits <- list(
    function(kernel) rvm(y ~ x, wave, kernel),
    function(kernel) rvm(high ~ x, wave, kernel),
    function(kernel) gaussian_process(y ~ x, wave, kernel),
    function(kernel) gaussian_process(high ~ x, wave, kernel),
    function(kernel) kernel_ridge(y ~ x, wave, kernel),
    function(kernel) nadaraya_watson(y ~ x, wave, kernel),
    function(kernel) beta_classifier(high ~ x, wave, kernel)
  )
  for (fit in fits) {
    width <- function(...) hyperparameters(fit(kern_rbf(...)))[["lengthscale"]]
    free <- width()
    expect_gte(width(learn(lower = 2 * free)), 2 * free)
    expect_lte(width(learn(upper = free / 2)), free / 2)
    expect_equal(width(learn(lower = 0.3, upper = 0.3)), 0.3)
    expect_close(width(learn(lower = 1e-4, upper = 1e4)), free, 0.01)
  }
})

test_that("a bound that binds gives the fit that holds the value there", {
  models <- list(
    noise_sd = function(sd) rvm(y ~ x, wave, kern_rbf(0.5), noise_sd = sd),
    noise_sd = function(value) gaussian_process(y ~ x, wave, noise_sd = value),
    noise_sd = function(value) bayes_lm(y ~ x, wave, noise_sd = value),
    noise_sd = function(sd) bayes_lm(y ~ x, wave, noise_sd = sd, alpha = 1),
    noise_sd = function(value) {
      bayes_lm(y ~ x, wave, noise_sd = value, ard = TRUE)
    },
    alpha = function(value) bayes_lm(y ~ x, wave, alpha = value),
    alpha = function(value) bayes_logit(high ~ x, wave, alpha = value),
    lambda = function(value) kernel_ridge(y ~ x, wave, lambda = value),
    lambda = function(value) penalized_lm(y ~ x, wave, lambda = value)
  )
  for (k in seq_along(models)) {
    name <- names(models)[k]
    free <- hyperparameters(models[[k]](NULL))[[name]]
    bounds <- list(learn(lower = 1.5 * free), learn(upper = free / 1.5))
    for (bound in bounds) {
      limit <- c(bound$lower, bound$upper)
      fit <- models[[k]](bound)
      value <- hyperparameters(fit)[[name]]
      expect_equal(within_limits(value, bound), value)
      # Leave-one-out has several optima, so it may find one within the bound.
      if (name != "lambda") expect_equal(value, limit, tolerance = 1e-3)
      if (name != "lambda" && !inherits(fit, "bayeskern_rvm")) {
        expect_equal(fitted(fit), fitted(models[[k]](limit)), tolerance = 0.02)
      }
    }
  }
})

test_that("each column may have its own bounds, and a period a window", {
  kernel <- kern_rbf(learn(lower = c(hp = 9, wt = 0.1), upper = 20))
  for (model in list(rvm, gaussian_process)) {
    widths <- hyperparameters(model(mpg ~ wt + hp, mtcars, kernel))
    expect_gte(widths[["lengthscale.hp"]], 9)
    expect_lte(max(widths[1:2]), 20)
  }
  expect_lt(widths[["lengthscale.wt"]], 9)
  withr::local_seed(1)
  day <- 1:150
  y <- 3 * sin(2 * pi * day / 30) + sin(2 * pi * day / 7) + rnorm(150, sd = 0.2)
  weekly <- kern_periodic(period = learn(lower = 5, upper = 10))
  period <- hyperparameters(gaussian_process(day, y, weekly))[["period"]]
  expect_equal(period, 7, tolerance = 0.01)
})

test_that("hyperparameters go back into their constructor", {
  for (maker in list(kern_rbf, kern_rational_quadratic)) {
    for (ard in c(FALSE, TRUE)) {
      fit <- gaussian_process(mpg ~ wt + hp, mtcars, maker(ard = ard))
      values <- hyperparameters(fit)
      again <- function(kernel) {
        gaussian_process(mpg ~ hp + wt, mtcars, kernel, noise_sd = sigma(fit))
      }
      expect_false(is_learned(maker(values)))
      expect_equal(fitted(again(maker(values))), fitted(fit))
      expect_equal(fitted(again(learned_kernel(fit))), fitted(fit))
    }
  }
  sum <- kern_rbf(ard = TRUE) + kern_linear()
  values <- hyperparameters(rvm(mpg ~ wt + hp, mtcars, sum))
  for (widths in list(values[1:2], learn(values[2:1]))) {
    expect_named(
      hyperparameters(rvm(mpg ~ wt + hp, mtcars, kern_rbf(widths)))[1:2],
      c("lengthscale.wt", "lengthscale.hp")
    )
  }
  expect_refusal(rvm(mpg ~ wt + qsec, mtcars, kern_rbf(values[1:2])), "qsec")
})

test_that("a fit's kernel is held or free, and leaves an unused scale open", {
  fit <- rvm(y ~ x, wave)
  width <- hyperparameters(fit)[["lengthscale"]]
  kernel <- learned_kernel(fit)
  process <- hyperparameters(gaussian_process(100 * y ~ x, wave, kernel))
  expect_identical(process[["lengthscale"]], width)
  expect_gt(process[["variance"]], 1000)
  expect_true(any(learned_widths(learned_kernel(fit, hold = FALSE))))
  expect_refusal(learned_kernel(bayes_lm(y ~ x, wave)), "kernel", "unsupported")
})

test_that("no kernel of another model flattens a process", {
  loud <- transform(wave, y = 100 * y)
  kernels <- list(
    kern_rbf() + kern_linear(), kern_matern() * kern_rbf(3), kern_rbf()^2
  )
  kernels <- c(
    lapply(kernels, function(kernel) learned_kernel(rvm(y ~ x, loud, kernel))),
    lapply(c(rvm, kernel_ridge, nadaraya_watson), function(model) {
      kern_rbf(hyperparameters(model(y ~ x, loud)))
    })
  )
  for (kernel in kernels) {
    expect_lt(sd(residuals(gaussian_process(y ~ x, loud, kernel))), 25)
    expect_false(is_learned(hold_scale(kernel)))
  }
})

test_that("a kernel prints its bounds", {
  expect_output(print(kern_rbf(learn(lower = 2))), "lengthscale \\(2 to Inf")
})

test_that("lengthscales are printed in the data's units", {
  shown <- sprintf("lengthscale %.4g \\(x\\)", 0.5 * sd(wave$x))
  for (model in list(rvm, gaussian_process, kernel_ridge)) {
    expect_output(print(model(y ~ x, wave, kern_rbf(0.5))), shown)
  }
  unscaled <- capture_output(print(rvm(y ~ x, wave, scale = FALSE)))
  expect_no_match(unscaled, "data units")
})

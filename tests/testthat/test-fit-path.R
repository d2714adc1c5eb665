test_that("each step of a path is the fit at that value", {
  d <- transform(mtcars, cyl = factor(cyl))
  models <- list(
    function(value) bayes_lm(mpg ~ wt + cyl, d, alpha = value, noise_sd = 3),
    function(value) bayes_logit(am ~ wt, d, alpha = value, link = "probit"),
    function(value) bayes_logit(cyl ~ wt + hp, d, alpha = value),
    function(value) penalized_lm(mpg ~ ., d, lambda = value),
    function(value) penalized_lm(mpg ~ ., d, lambda = value, penalty = "lasso")
  )
  withr::local_pdf(NULL)
  values <- c(0.1, 20, 2)
  for (model in models) {
    path <- coef_path(model(1), values)
    expect_identical(path[[1]], values)
    for (k in 1:3) {
      fit <- model(values[k])
      expect_equal(path$weights[k, ], coef(fit), tolerance = 1e-6)
      expect_close(path$effective_parameters[k], effective_parameters(fit))
      expect_close(path$log_evidence[k], fit$log_evidence)
    }
    expect_error(plot(coef_path(fit), main = "A path"), NA)
  }
})

test_that("a fit without one alpha or lambda has no path", {
  fits <- list(
    cars_fit(), bayes_lm(dist ~ speed, cars, ard = TRUE),
    penalized_lm(dist ~ speed, cars, penalty = "none"),
    kernel_ridge(dist ~ speed, cars)
  )
  for (fit in fits) expect_refusal(coef_path(fit), "no path", "unsupported")
  expect_refusal(coef_path(bayes_lm(dist ~ speed, cars), -1), "values")
})

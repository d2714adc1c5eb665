test_that("every method works, or says that it does not apply", {
  fits <- list(
    bayes_lm(dist ~ speed, cars), bayes_lm(mpg ~ ., mtcars, ard = TRUE),
    bayes_logit(am ~ wt, mtcars), bayes_logit(Species ~ Petal.Width, iris),
    penalized_lm(dist ~ speed, cars),
    penalized_lm(dist ~ speed, cars, penalty = "lasso"),
    penalized_lm(dist ~ speed, cars, penalty = "none"),
    kernel_ridge(dist ~ speed, cars), nadaraya_watson(dist ~ speed, cars),
    nadaraya_watson(factor(am) ~ wt, mtcars),
    nadaraya_watson(Species ~ Petal.Width + Sepal.Width, iris)
  )
  always <- list(
    plot, fitted, residuals, nobs, formula, update, glance, augment, converged,
    effective_parameters, hyperparameters
  )
  sometimes <- list(
    coef, vcov, confint, sigma, simulate, logLik, tidy, log_evidence,
    relevance_vectors, posterior_function, draw_functions, loo_predictions,
    coef_path, function(fit) plot(fit, "evidence"),
    function(fit) plot(fit, "gamma")
  )
  withr::local_pdf(NULL)
  for (fit in fits) {
    expect_output(print(fit), "Rows")
    expect_output(print(summary(fit)), "Training")
    for (method in always) expect_silent(method(fit))
    for (method in sometimes) {
      expect_silent(
        tryCatch(method(fit), bayeskern_error_unsupported = identity)
      )
    }
  }
})

test_that("fits leave R's generator alone, and ignore the thread count", {
  case <- linear_case(700)
  labels <- cut(case$y, 3)
  fit_all <- function(threads) {
    withr::local_options(bayeskern.threads = threads)
    list(
      bayes_lm(case$x, case$y), bayes_logit(case$x, labels),
      penalized_lm(case$x, case$y, penalty = "lasso"),
      kernel_ridge(case$x, case$y, kern_rbf(3)), nadaraya_watson(case$x, labels)
    )
  }
  withr::local_seed(1)
  seed <- .Random.seed
  expect_identical(fit_all(1), fit_all(2))
  expect_identical(.Random.seed, seed)
})

test_that("print() names the textbook's mode, and counts duplicate rows", {
  shown <- function(fit) paste(capture.output(fit), collapse = "\n")
  expect_match(shown(textbook(bayes_lm, dist ~ speed, cars)), "Mode: +textbook")
  doubled <- shown(bayes_lm(mpg ~ wt + qsec, mtcars[c(1:32, 1:3), ]))
  expect_match(doubled, "Duplicate rows: +3,")
  expect_false(grepl("Mode", doubled))
})

test_that("the training error leaves out the rows that na.exclude pads", {
  fit <- bayes_lm(Ozone ~ Wind, airquality, na.action = na.exclude)
  shown <- as.double(summary(fit)$fields[["Training RMSE"]])
  expect_close(shown, sqrt(mean(residuals(fit)^2, na.rm = TRUE)), 1e-3)
})

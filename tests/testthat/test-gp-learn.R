test_that("learning reaches the optimum that a general method finds", {
  case <- gp_case(count = 80)
  fit <- held_gp(case, kernel = kern_rbf())
  best <- optim(c(0, 0, -1), function(logs) {
    gram <- gp_gram(case$x, case$x, exp(logs[1]), exp(logs[2]))
    -gp_log_density(case$y, gram + diag(exp(2 * logs[3]), 80))
  }, control = list(reltol = 1e-12))
  expect_lt(abs(log_evidence(fit) + best$value), 1e-3)
  expect_close(hyperparameters(fit), exp(best$par), 0.02)
  expect_named(hyperparameters(fit), c("lengthscale", "variance", "noise_sd"))
})

test_that("every classifier ends at a peak of its evidence", {
  for (inference in c("laplace", "ep", "variational", "softmax", "inducing")) {
    case <- gp_case(if (inference == "softmax") inference else "logit", 80)
    refit <- function(...) {
      kernel <- kern_rbf(...)
      switch(inference,
        softmax = held_gp(case, kernel = kernel),
        inducing = held_gp(case, kernel = kernel, inducing = case$x[1:9, ]),
        held_gp(case, kernel = kernel, inference = inference)
      )
    }
    expect_peak(refit(), refit, log_evidence, c("lengthscale", "variance"))
  }
})

test_that("a search that starts on a sample ends at the peak for all rows", {
  case <- gp_case(count = 900)
  refit <- function(noise_sd = NULL, ...) {
    held_gp(case, kernel = kern_rbf(...), noise_sd = noise_sd)
  }
  fit <- refit()
  expect_peak(fit, refit, log_evidence, c("lengthscale", "noise_sd"))
  expect_close(tail(fit$trace$log_evidence, 1), log_evidence(fit))
})

test_that("a signal too fine for the first sample is found", {
  withr::local_seed(1)
  x <- runif(1000)
  fit <- gaussian_process(x, sin(400 * x) + rnorm(1000, sd = 0.5))
  expect_lt(abs(sigma(fit) - 0.5), 0.05)
})

test_that("an input too weak for the first sample comes back", {
  for (seed in c(1, 6, 7)) {
    withr::local_seed(seed)
    x <- matrix(rnorm(6 * 6000), 6000)
    y <- sin(2 * x[, 1]) + 0.06 * x[, 2] + rnorm(6000)
    fit <- gaussian_process(x, y, kern_rbf(ard = TRUE), inducing = 60)
    ends <- predict(fit, cbind(0, c(-1, 1), 0, 0, 0, 0))
    expect_gt(diff(ends) / 2, 0.02)
  }
})

test_that("what is held stays, and learn() is the start", {
  case <- gp_case()
  fit <- held_gp(case, kernel = kern_rbf(learn(2), 3), noise_sd = learn(0.9))
  expect_close(unlist(fit$trace[1, c("lengthscale", "noise_sd")]), c(2, 0.9))
  expect_identical(hyperparameters(fit)[["variance"]], 3)
  expect_true(all(diff(fit$trace$log_evidence) > 0))
  expect_output(print(fit), "Noise sd: +[0-9.]+ \\(learned\\)")
})

test_that("the outcome's unit does not change what any kernel learns", {
  case <- gp_case(count = 50)
  kernels <- list(
    kern_rbf() + kern_linear(), kern_rbf() * kern_linear(), kern_matern()^2
  )
  for (kernel in kernels) {
    in_unit <- function(unit) {
      fit <- gaussian_process(case$x, unit * case$y, kernel)
      predict(fit, case$new_x) / unit
    }
    expect_close(in_unit(1e8), in_unit(1e-8), 0.01)
  }
})

test_that("an unknown period is found, and like terms part ways", {
  withr::local_seed(1)
  x <- runif(150, 0, 40)
  noise <- rnorm(150, sd = 0.1)
  wave <- exp(sin(2 * pi * x / 3.3))
  periodic <- gaussian_process(x, wave + noise, kern_periodic())
  expect_lt(abs(hyperparameters(periodic)[["period"]] - 3.3), 0.01)
  both <- gaussian_process(
    x, 10 * sin(x / 8) + sin(2 * x) + noise, kern_rbf() + kern_rbf()
  )
  widths <- hyperparameters(both)[c("rbf1.lengthscale", "rbf2.lengthscale")]
  expect_gt(max(widths) / min(widths), 5)
})

test_that("a period longer than the data is found", {
  withr::local_seed(1)
  x <- runif(40, 0, 6)
  y <- sin(x) + rnorm(40, sd = 0.2)
  told <- gaussian_process(x, y, kern_periodic(period = learn(2 * pi)))
  found <- gaussian_process(x, y, kern_periodic())
  expect_gt(log_evidence(found), log_evidence(told) - 3)
})

test_that("an outcome far from 0 is not taken for noise", {
  withr::local_seed(1)
  x <- runif(40, 0, 6)
  y <- 100 + sin(x) + rnorm(40, sd = 0.2)
  expect_lt(sigma(gaussian_process(x, y, intercept = FALSE)), 0.25)
})

test_that("restarts escape a poor optimum, and repeat", {
  withr::local_seed(1)
  x <- runif(60, 0, 10)
  y <- sin(3 * x) + rnorm(60, sd = 0.2)
  # The only starts are near this period, which is far from the true 2.1.
  fit_with <- function(restarts) {
    gaussian_process(
      x, y, kern_periodic(1, period = learn(40)),
      control = gp_control(restarts)
    )
  }
  expect_gt(log_evidence(fit_with(8)), log_evidence(fit_with(0)) + 10)
  expect_identical(fit_with(3)$trace, fit_with(3)$trace)
})

test_that("relevance ranks the inputs, and the search can be watched", {
  withr::local_seed(1)
  d <- data.frame(strong = rnorm(100), weak = rnorm(100), idle = rnorm(100))
  d$y <- sin(2 * d$strong) + 0.3 * d$weak + rnorm(100, sd = 0.1)
  steps <- capture_messages(
    fit <- gaussian_process(
      y ~ ., d, kern_rbf(ard = TRUE),
      control = gp_control(verbose = TRUE), scale = FALSE, intercept = FALSE
    )
  )
  # The trace is that of the climb which won.
  won <- sprintf("step %d: ", nrow(fit$trace) - 1)
  won <- sprintf("%slog posterior %.2f", won, log_evidence(fit))
  expect_match(steps, won, fixed = TRUE, all = FALSE)
  fit <- gaussian_process(y ~ ., d, kern_rbf(ard = TRUE))
  relevance <- summary(fit)$relevance
  expect_named(sort(relevance), c("idle", "weak", "strong"))
  expect_lt(relevance[["idle"]], relevance[["strong"]] / 50)
  expect_output(print(summary(fit)), "Effective param.*Relevance of inputs")
  withr::local_pdf(NULL)
  for (which in c("evidence", "hyperparameters", "relevance")) {
    expect_identical(plot(fit, which), fit)
  }
  expect_refusal(plot(cars_fit(), "hyperparameters"), "trace", "unsupported")
})

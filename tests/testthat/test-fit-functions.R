test_that("the joint posterior is the dense textbook one", {
  for (task in c("regression", "probit")) {
    case <- new_case(task, weighted = TRUE)
    expect_equal(
      posterior_function(case$fit, case$new_x, variance = "textbook"),
      reference_latent(case, case$new_x),
      tolerance = 1e-6
    )
  }
})

test_that("more classes add a last dimension", {
  withr::local_seed(1)
  case <- new_case("softmax")
  posterior <- posterior_function(case$fit, case$new_x, variance = "textbook")
  for (k in 1:3) {
    expected <- reference_latent(case, case$new_x, k)
    class <- levels(case$y)[k]
    expect_close(posterior$mean[, class], expected$mean, 1e-6)
    expect_close(posterior$cov[, , class], expected$cov, 1e-6)
  }
  draws <- draw_functions(case$fit, case$new_x, n = 2)
  expect_identical(dim(draws), c(7L, 2L, 3L))
  expect_identical(dimnames(draws)[[3]], levels(case$y))
})

test_that("draws have the posterior's mean and covariance", {
  withr::local_seed(1)
  case <- new_case("regression")
  posteriors <- list(
    textbook = reference_latent(case, case$new_x),
    calibrated = posterior_function(case$fit, case$new_x)
  )
  for (kind in names(posteriors)) {
    expected <- posteriors[[kind]]
    draws <- draw_functions(case$fit, case$new_x, n = 20000, variance = kind)
    sd <- sqrt(diag(expected$cov))
    expect_lt(max(abs(rowMeans(draws) - expected$mean) / sd), 0.03)
    expect_lt(max(abs(cov(t(draws)) - expected$cov) / outer(sd, sd)), 0.05)
  }
})

test_that("draws follow R's seed", {
  fit <- cars_rvm
  draw <- function(seed) withr::with_seed(seed, draw_functions(fit))
  expect_identical(dim(draw(1)), c(50L, 1L))
  expect_identical(draw(1), draw(1))
  expect_false(identical(draw(1), draw(2)))
})

test_that("an incomplete row is NA, and spoils no other", {
  withr::local_seed(1)
  fit <- cars_rvm
  newdata <- data.frame(speed = c(10, NA, 20))
  gap <- is.na(newdata$speed)
  covariance <- posterior_function(fit, newdata)$cov
  expect_identical(unname(is.na(covariance)), outer(gap, gap, "|"))
  expect_identical(unname(is.na(draw_functions(fit, newdata)[, 1])), gap)
})

test_that("a textbook model with no weights has one function", {
  case <- new_case(
    "regression", noise_sd = 1000, scale = FALSE, intercept = FALSE
  )
  expect_close(posterior_function(case$fit, case$new_x)$cov, double(49))
  expect_close(draw_functions(case$fit, case$new_x), double(7))
})

test_that("bad requests are refused by name", {
  fit <- cars_rvm
  expect_refusal(draw_functions(fit, n = 0), "`n`")
  expect_refusal(draw_functions(fit, draws = 2), "draws")
  expect_refusal(posterior_function(fit, level = 0.9), "level")
  withr::local_options(bayeskern.memory = 1e-6)
  expect_refusal(posterior_function(fit), "se.fit", "memory")
})

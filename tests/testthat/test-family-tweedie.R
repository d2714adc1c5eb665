held_tweedie <- function(dispersion, power) {
  family <- as_family(family_tweedie(), NULL, NULL)
  family$parameters[] <- c(3^(2 - power) / dispersion, power, 3)
  replace(family, "nudge", 0.1)
}

test_that("the density is mgcv's, in R and in the core", {
  skip_if_not_installed("mgcv")
  y <- c(0, 0.01, 0.7, 4, 60, 3000)
  mean <- c(2, 0.5, 1, 3, 40, 3100)
  for (power in c(1.1, 1.5, 1.95)) {
    for (dispersion in c(0.05, 2)) {
      family <- held_tweedie(dispersion, power)
      expected <- mgcv::ldTweedie(y, mean, power, dispersion)[, 1]
      own <- outcome_distribution(family, mean)
      expect_close(own$log_density(y), expected, 1e-6)
      expect_close(own$sd^2, dispersion * mean^power)
      response <- list(y = y, weights = rep(1, 6), family = family)
      core <- call_core(cpp_likelihood, response, cbind(log(mean)))
      expect_close(core$value, sum(expected), 1e-6)
    }
  }
})

test_that("the cdf is the chance of 0 plus the density's integral", {
  for (power in c(1.05, 1.5)) {
    for (dispersion in c(0.002, 3)) {
      family <- held_tweedie(dispersion, power)
      density <- function(y) {
        exp(outcome_distribution(family, 0 * y + 2)$log_density(y))
      }
      expected <- density(0) + 2.05 * mean(density(2.05 * ppoints(5000)))
      own <- outcome_distribution(family, c(2, 2, 2))
      expect_close(own$cdf(c(-1, 0, 2.05)), c(0, density(0), expected), 1e-5)
    }
  }
})

test_that("the power and the dispersion are learned, in any unit", {
  skip_if_not_installed("mgcv")
  withr::local_seed(1)
  rows <- data.frame(x = runif(1200, 0, 6), years = runif(1200, 0.5, 2))
  rows$y <- mgcv::rTweedie(rows$years * exp(sin(rows$x)), 1.3, 2)
  new <- rows[601:1200, ]
  formula <- y ~ x + offset(log(years))
  # mgcv's family looks for its helpers on the search path.
  withr::local_package("mgcv")
  theirs <- gam(update(formula, ~ . - x + s(x)), tw(), rows[1:600, ])
  their_density <- ldTweedie(
    new$y, predict(theirs, new, "response"), theirs$family$getTheta(TRUE),
    theirs$scale
  )[, 1]
  for (model in list(rvm, gaussian_process)) {
    fit <- model(formula, rows[1:600, ], family = family_tweedie())
    found <- hyperparameters(fit)
    expect_lt(abs(found[["power"]] - 1.3), 0.05)
    expect_lt(abs(log(found[["dispersion"]] / 2)), 0.12)
    scores <- held_out_predictions(fit, new, list(NULL), list(y = new$y), 0.9)
    expect_gt(mean(scores$log_density - their_density), -0.01)
    expect_gt(ks.test(scores$quantile, "punif")$p.value, 0.001)
    cents <- update(fit, data = transform(rows[1:600, ], y = 1e6 * y))
    expect_close(predict(cents, new) / 1e6, predict(fit, new), 1e-3)
  }
})

test_that("a power can be held, and a quantile can be exactly 0", {
  rows <- family_rows(200)
  fit <- gaussian_process(claim ~ x, rows, family = family_tweedie(1.7))
  expect_identical(hyperparameters(fit)[["power"]], 1.7)
  expect_output(print(fit), "Power: +1.7 \\(held\\)")
  none <- c(predict(fit, rows, "density", at = 0))
  expect_close(c(predict(fit, rows, "cdf", at = 0)), none, 1e-6)
  expect_identical(c(predict(fit, rows, "quantile", at = 0.1)) == 0, none > 0.1)
})

test_that("what is no amount, or no power, is refused", {
  rows <- family_rows(30)
  fit <- function(formula) rvm(formula, rows, family = "tweedie")
  expect_refusal(fit(near ~ x), "negative", "value")
  expect_refusal(fit(0 * near ~ x), "0 in every row", "value")
  for (power in list(1, 2, 3, learn(1.5, upper = 2.5))) {
    expect_refusal(family_tweedie(power), "between 1 and 2")
  }
})

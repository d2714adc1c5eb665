idle_rows <- function(rows, columns) {
  data.frame(matrix(rnorm(rows * columns), rows))
}

# The share of some seeds in which each true coefficient is within its limits.
covered <- function(make, truth, seeds = 40) {
  rowMeans(vapply(seq_len(seeds), function(seed) {
    limits <- confint(withr::with_seed(seed, make()))[names(truth), ]
    limits[, 1] <= truth & truth <= limits[, 2]
  }, truth > 0))
}

for (ard in c(FALSE, TRUE)) {
  test_that(paste("one arm of three is covered, with ard", ard), {
    shares <- covered(function() {
      rows <- cbind(idle_rows(120, 12), arm = gl(3, 40))
      rows$y <- 2 + 0.7 * (rows$arm == 3) + rnorm(120)
      bayes_lm(y ~ ., rows, ard = ard)
    }, c(arm2 = 0, arm3 = 0.7, "(Intercept)" = 2))
    expect_gte(min(shares), 0.85)
  })

  test_that(paste("a cause does not leak to its twin, with ard", ard), {
    shares <- covered(function() {
      rows <- idle_rows(200, 15)
      rows$X2 <- rows$X1 + rows$X2 / 2
      rows$y <- runif(200) < plogis(0.8 * rows$X1)
      bayes_logit(y ~ ., rows, ard = ard)
    }, c(X1 = 0.8, X2 = 0))
    expect_gte(min(shares), 0.85)
  })
}

test_that("the table, the limits and the covariance agree, and with lm()", {
  fit <- bayes_lm(Fertility ~ ., swiss)
  table <- summary(fit)$coefficients
  expect_identical(table[1:5], generics::tidy(fit, conf.int = TRUE))
  expect_equal(table$std.error, unname(sqrt(diag(vcov(fit)))))
  expect_equal(table$shrunken, unname(coef(fit)))
  margins <- qt(0.975, 46) * table$std.error
  expect_equal(unname(confint(fit)), table$estimate + margins %o% c(-1, 1))
  theirs <- coef(summary(lm(Fertility ~ ., swiss)))
  expect_lt(max(abs(table$estimate - theirs[, 1]) / theirs[, 2]), 0.2)
  expect_lt(max(abs(table$std.error / theirs[, 2] - 1)), 0.06)
  correlations <- cov2cor(vcov(lm(Fertility ~ ., swiss)))
  expect_lt(max(abs(cov2cor(vcov(fit)) - correlations)), 0.03)
  expect_output(print(summary(fit)), "shrunken weights")
})

test_that("a wide model's estimate is that under a flat prior for it alone", {
  withr::local_seed(1)
  x <- scale(matrix(rnorm(30 * 120), 30))
  y <- x[, 1] + rnorm(30)
  fit <- bayes_lm(x, y)
  ridge <- exp(sum(fit$calibration$shares * log(fit$calibration$ridges)))
  inverse <- solve(crossprod(cbind(1, x)) + diag(c(0, 0, rep(ridge, 119))))
  table <- generics::tidy(fit)
  expect_close(table$estimate[2], c(inverse %*% crossprod(cbind(1, x), y))[2])
  expect_close(
    table$std.error[2], fit$calibration$noise_sd * sqrt(inverse[2, 2])
  )
  expect_close(table$std.error, unname(sqrt(diag(vcov(fit)))))
})

test_that("a column that is given twice does not move the intercept", {
  limits <- confint(bayes_lm(dist ~ speed + I(speed * 1.6), cars))
  theirs <- confint(lm(dist ~ speed, cars))
  expect_equal(limits[1, ], theirs[1, ], tolerance = 0.05)
  expect_true(limits["speed", 1] < 0 && limits["speed", 2] > 3.9)
})

test_that("a held precision is taken at its word", {
  fit <- bayes_lm(mpg ~ wt + qsec, mtcars, alpha = 5)
  expect_equal(rowMeans(confint(fit)), coef(fit))
})

test_that("the likelihood's df has what the family learned", {
  rows <- family_rows(80)
  added <- function(way, ...) {
    fit <- fit_way("exact", way, rows, ...)
    attr(logLik(fit), "df") - effective_parameters(fit)
  }
  expect_equal(
    vapply(c("poisson", "gamma", "student", "ordinal", "several"), added, 0),
    c(poisson = 0, gamma = 1, student = 2, ordinal = 3, several = 2)
  )
  expect_equal(added("several", noise_sd = 1), 0)
  expect_equal(
    AIC(bayes_lm(dist ~ speed, cars, alpha = 1e-9)),
    AIC(lm(dist ~ speed, cars)),
    tolerance = 1e-4
  )
})

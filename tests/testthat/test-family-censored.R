skip_if_not_installed("survival")
Surv <- survival::Surv # nolint: object_name_linter.

# A linear truth, censored in each of three ways.
censored_rows <- function(count, seed = 1) {
  withr::local_seed(seed)
  rows <- data.frame(a = rnorm(count), b = rnorm(count), end = rnorm(count, 1))
  rows$y <- 1 + rows$a - 0.5 * rows$b + rnorm(count, sd = 0.7)
  rows$low <- ifelse(rows$y < 0, NA, pmin(floor(rows$y), 2))
  rows$high <- ifelse(rows$y > 2, NA, pmax(ceiling(rows$y), 0))
  rows[1:9, c("low", "high")] <- rows$y[1:9]
  rows
}

censorings <- list(
  right = Surv(pmin(y, end), y < end) ~ a + b,
  left = Surv(pmax(y, 1), y > 1, type = "left") ~ a + b,
  interval = Surv(low, high, type = "interval2") ~ a + b
)

for (side in names(censorings)) {
  test_that(paste("a linear kernel agrees with survreg():", side), {
    rows <- censored_rows(300)
    formula <- censorings[[side]]
    theirs <- survival::survreg(formula, rows, dist = "gaussian")
    expected <- predict(theirs, rows, "lp", se.fit = TRUE)
    fits <- list(
      rvm(formula, rows, kern_linear()),
      gaussian_process(formula, rows, kern_linear()),
      gaussian_process(formula, rows, kern_linear(), inference = "laplace"),
      gaussian_process(formula, rows, kern_linear(), inducing = 5)
    )
    for (fit in fits) {
      found <- predict(fit, rows, se.fit = TRUE)
      expect_lt(max(abs(found$fit - expected$fit) / expected$se.fit), 0.6)
      expect_close(sigma(fit) / theirs$scale, 1, 0.03)
      expect_lt(abs(c(logLik(fit) - logLik(theirs))), 0.3)
      # survreg() also allows for the error of its scale.
      expect_close(median(found$se.fit / expected$se.fit), 1, 0.15)
    }
  })
}

test_that("with nothing censored, the process is the Gaussian one", {
  kernel <- kern_rbf(1, 900)
  fit <- function(formula) {
    gaussian_process(formula, unique(cars), kernel, noise_sd = 15)
  }
  plain <- fit(dist ~ speed)
  censored <- fit(Surv(dist) ~ speed)
  expect_close(
    predict(censored, interval = "prediction"),
    predict(plain, interval = "prediction"), 1e-5
  )
  expect_close(log_evidence(censored), log_evidence(plain), 1e-6)
})

test_that("a curve is recovered beyond a detection limit, in any unit", {
  withr::local_seed(2)
  rows <- data.frame(x = runif(300, 0, 6))
  rows$y <- sin(rows$x) + rnorm(300, sd = 0.3)
  detected <- function(unit) {
    Surv(unit * pmax(rows$y, -0.5), rows$y > -0.5, type = "left")
  }
  near <- function(...) gaussian_process(..., neighbours = 15)
  for (model in list(rvm, gaussian_process, near)) {
    fit <- model(rows["x"], detected(1))
    expect_lt(sqrt(mean((fitted(fit) - sin(rows$x))^2)), 0.12)
    expect_close(sigma(fit), 0.3, 0.05)
    expect_lt(abs(mean(residuals(fit))), 0.02)
    expect_gt(shapiro.test(residuals(fit, "quantile"))$p.value, 0.001)
    for (unit in c(1e-7, 1e7)) {
      scaled <- model(rows["x"], detected(unit))
      expect_close(fitted(scaled) / unit, fitted(fit), 0.01)
    }
  }
})

test_that("held-out censored rows are scored by the chance of their interval", {
  rows <- censored_rows(90)
  fit <- gaussian_process(censorings$interval, rows, kern_linear())
  fold <- rep(1:2, 45)
  cv <- cv_fit(fit, folds = fold)
  other <- update(fit, data = rows[fold == 2, ])
  held <- which(fold == 1 & seq_len(90) > 9)
  cdf <- function(at) diag(predict(other, rows[held, ], "cdf", at = at[held]))
  chances <- cdf(replace(rows$high, is.na(rows$high), Inf)) -
    cdf(replace(rows$low, is.na(rows$low), -Inf))
  expect_close(cv$predictions$log_density[held], log(chances), 1e-6)
  expect_named(cv$scores, c("log_density", "coverage"))
  outcome <- Surv(rows$low, rows$high, type = "interval2")
  apart <- gaussian_process(rows[c("a", "b")], outcome, kern_linear())
  expect_close(
    cv_fit(apart, folds = fold)$predictions$log_density,
    cv$predictions$log_density
  )
})

test_that("added rows keep the coding of events that the first rows had", {
  patients <- survival::lung
  formula <- Surv(log(time), status) ~ age
  alive <- which(patients$status == 1)[1:5]
  held <- function(rows) {
    gaussian_process(formula, rows, kern_rbf(9, 1), noise_sd = 1, scale = FALSE)
  }
  fit <- add_observations(held(patients[-alive, ]), patients[alive, ])
  expect_identical(utils::tail(fit$training$response$censoring, 5), rep(Inf, 5))
  expect_close(predict(fit, patients), predict(held(patients), patients), 0.01)
  exact <- add_observations(fit, data.frame(age = 60), y = 5)
  expect_identical(utils::tail(exact$training$response$censoring, 1), 0)
})

test_that("censored rows are drawn as triangles, and have no plain residual", {
  rows <- censored_rows(40)
  fit <- gaussian_process(censorings$right, rows, kern_linear())
  record <- record_plot(fit, "observed")
  expect_drawn(record, loo_predictions(fit), pmin(rows$y, rows$end))
  expect_true("censored" %in% drawn_text(record))
  expect_identical(is.na(augment(fit)$.resid), rows$y >= rows$end)
})

test_that("a censored outcome that no model can take is refused", {
  rows <- censored_rows(40)
  fit <- function(formula, ...) gaussian_process(formula, rows, ...)
  expect_refusal(fit(Surv(y, 0 * y) ~ a), "censored in every row", "value")
  expect_refusal(fit(Surv(y - 1, y, y > 0) ~ a), "entry", "unsupported")
  expect_refusal(fit(Surv(log(0 * y)) ~ a), "Inf", "value")
  right <- censorings$right
  expect_refusal(fit(right, family = "student"), "Gaussian", "unsupported")
  expect_refusal(fit(right, precision = 2), "censoring")
  expect_refusal(fit(right, noise_sd = 0), "noise_sd")
  expect_refusal(bayes_lm(right, rows), "censored", "type")
  expect_refusal(
    compare_evidence(fit(right), fit(Surv(pmin(y, end)) ~ a)), "censored",
    "comparison"
  )
})

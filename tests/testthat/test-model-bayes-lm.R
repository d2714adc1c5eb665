test_that("the posterior and evidence are the textbook's, primal and dual", {
  for (case in list(linear_case(300, 4), linear_case(6, 15))) {
    fit <- textbook(bayes_lm, case$x, case$y, alpha = 0.7, noise_sd = 0.4)
    prior <- diag(1 / 0.7, ncol(case$x))
    expected <- textbook_regression(case$x, case$y, prior, 0.4)
    expect_close(coef(fit), expected$mean)
    expect_close(vcov(fit), expected$cov)
    expect_close(log_evidence(fit), expected$log_evidence)
    expect_close(effective_parameters(fit), sum(1 - 0.7 * diag(expected$cov)))
    new <- case$x[1:3, ] + 1
    expect_close(
      predict(fit, new, se.fit = TRUE)$se.fit^2,
      diag(new %*% expected$cov %*% t(new))
    )
    expect_close(logLik(fit), sum(dnorm(residuals(fit), sd = 0.4, log = TRUE)))
  }
})

test_that("what the textbook's model learns maximises the evidence", {
  case <- linear_case()
  refit <- function(alpha = 3, noise_sd = 0.9) {
    textbook(bayes_lm, case$x, case$y, alpha = alpha, noise_sd = noise_sd)
  }
  fit <- refit(NULL, NULL)
  expect_peak(fit, refit, log_evidence, c("alpha", "noise_sd"))
  expect_peak(refit(alpha = NULL), refit, log_evidence, "alpha")
  expect_peak(refit(noise_sd = NULL), refit, log_evidence, "noise_sd")
  # PRML 3.95
  expect_close(
    sigma(fit)^2, sum(residuals(fit)^2) / (40 - effective_parameters(fit)), 1e-6
  )
})

test_that("otherwise it maximises the evidence plus a weak prior", {
  case <- linear_case()
  refit <- function(alpha = NULL, noise_sd = NULL) {
    bayes_lm(case$x, case$y, alpha = alpha, noise_sd = noise_sd)
  }
  score <- function(fit) {
    signal <- sqrt(4 * 39 / 40 / hyperparameters(fit)[["alpha"]])
    log_evidence(fit) + log_half_cauchy(signal / sigma(fit))
  }
  expect_peak(refit(), refit, score, c("alpha", "noise_sd"))
})

test_that("a vanishing prior gives the columns and coefficients of lm()", {
  d <- transform(mtcars, cyl = factor(cyl), am = am == 1, vs = letters[vs + 1])
  formulas <- c(
    mpg ~ wt + cyl + am, mpg ~ wt * cyl, mpg ~ cyl + am - 1, mpg ~ wt:cyl,
    mpg ~ cyl / am, mpg ~ poly(hp, 2) * vs, mpg ~ vs * am + log(hp),
    mpg ~ wt + vs * am - 1
  )
  for (formula in formulas) {
    expected <- lm(formula, d)
    fit <- bayes_lm(formula, d, alpha = 1e-14, noise_sd = sigma(expected))
    expect_equal(coef(fit), coef(expected), tolerance = 1e-7)
    expect_equal(vcov(fit), vcov(expected), tolerance = 1e-7)
  }
})

test_that("a given prior is that of the coefficients, in the data's units", {
  mean <- c(-10, 3)
  cov <- matrix(c(50, -2, -2, 0.5), 2)
  expected <- textbook_regression(
    cbind(1, cars$speed), cars$dist, cov, 15, mean
  )
  fit <- bayes_lm(
    dist ~ speed, cars,
    noise_sd = 15, prior_cov = cov,
    prior_mean = c(speed = 3, "(Intercept)" = -10)
  )
  expect_close(coef(fit), expected$mean)
  expect_close(vcov(fit), expected$cov)
  expect_close(log_evidence(fit), expected$log_evidence)
  expect_output(print(fit), "prior_cov")
  tight <- bayes_lm(dist ~ speed, cars, alpha = 1e12, prior_mean = mean)
  expect_close(coef(tight), mean)
})

test_that("a prior that makes no sense is refused", {
  fit <- function(...) bayes_lm(dist ~ speed, cars, ...)
  expect_refusal(fit(prior_mean = 1), "prior_mean")
  expect_refusal(fit(prior_mean = c(a = 1, b = 2)), "prior_mean")
  expect_refusal(fit(prior_cov = diag(3)), "prior_cov")
  expect_refusal(fit(prior_cov = diag(c(1, -1))), "positive definite")
  expect_refusal(fit(prior_cov = diag(2), alpha = 1), "alpha")
  expect_refusal(fit(ard = TRUE, alpha = 1), "ard")
  expect_refusal(bayes_lm(Species ~ ., iris), "bayes_logit", "type")
})

test_that("ard prunes irrelevant columns, with the textbook's evidence", {
  case <- linear_case(100, 8)
  fit <- textbook(bayes_lm, case$x, case$y - 1, ard = TRUE)
  alphas <- hyperparameters(fit)[1:8]
  kept <- is.finite(alphas)
  expect_true(all(kept[1:2]) && sum(kept) <= 5)
  expected <- textbook_regression(
    case$x[, kept], case$y - 1, diag(1 / alphas[kept]), sigma(fit)
  )
  expect_close(coef(fit), replace(double(8), kept, expected$mean))
  expect_close(log_evidence(fit), expected$log_evidence)
  empty <- textbook(bayes_lm, rep(1:2, 10), rep(c(1, 1, -1, -1), 5) * 1:20 / 20,
    ard = TRUE, noise_sd = 5
  )
  expect_close(coef(empty), 0)
})

test_that("draws of weights have the posterior's moments", {
  withr::local_seed(1)
  fit <- bayes_lm(dist ~ speed, cars)
  draws <- draw_weights(fit, 20000)
  expect_equal(rowMeans(draws), coef(fit), tolerance = 0.01)
  expect_equal(cov(t(draws)), vcov(fit), tolerance = 0.03)
  expect_refusal(draw_weights(cars_fit()), "bayes_lm")
})

test_that("without rows the fit is the prior", {
  basis <- basis_constant() + basis_linear()
  fit <- function(...) bayes_lm(double(), double(), ..., noise_sd = 0.2)
  prior <- textbook(fit, basis, alpha = 2)
  expect_close(vcov(prior), diag(0.5, 2))
  expect_equal(log_evidence(prior), 0)
  expect_close(posterior_function(prior, 1:2)$cov, (1 + 1:2 %o% 1:2) / 2)
  expect_equal(dim(draw_functions(prior, 1:5, n = 6)), c(5, 6))
  expect_output(print(summary(prior)), "Rows: +0")
  expect_refusal(plot(prior), "no rows", "unsupported")
  expect_refusal(
    textbook(bayes_lm, iris$Species[0], double(), alpha = 1, noise_sd = 1),
    "2 rows", "rows"
  )
  expect_refusal(textbook(fit, basis), "2 rows", "rows")
  expect_refusal(fit(alpha = 2, scale = FALSE), "Centring", "rows")
  expect_refusal(textbook(fit, basis_gaussian(), alpha = 2), "centres", "rows")
})

test_that("radial basis function networks follow a curve", {
  for (normalize in c(FALSE, TRUE)) {
    basis <- basis_gaussian(12, normalize = normalize)
    fit <- bayes_lm(accel ~ times, MASS::mcycle, basis = basis)
    expect_lt(sigma(fit), 25)
    expect_output(print(summary(fit)), "gaussian12")
  }
})

test_that("the textbook's noise, learned from too few rows, gives a warning", {
  case <- linear_case(20, 100)
  expect_warning(
    textbook(bayes_lm, case$x, rowSums(case$x)), "noise_sd",
    class = "bayeskern_warning_interpolation"
  )
})

test_that("error bars average over the posterior of a learned alpha", {
  case <- linear_case(10, 4)
  fit <- bayes_lm(case$x, case$y, noise_sd = 2, scale = FALSE)
  phi <- cbind(1, case$x)
  signal <- sum(scale(case$x, scale = FALSE)^2) / 10
  moments <- vapply(exp(seq(-12, 16, by = 0.2)), function(alpha) {
    given <- flat_intercept_regression(phi, case$y, alpha, 2, 1)
    errors <- given$cov + tcrossprod(given$mean - coef(fit))
    prior <- log_half_cauchy(sqrt(signal / alpha) / 2)
    exp(given$log_evidence + prior) * c(1, rowSums(phi %*% errors * phi))
  }, double(11))
  expected <- rowSums(moments)[-1] / sum(moments[1, ])
  expect_close(predict(fit, case$x, se.fit = TRUE)$se.fit^2, expected, 1e-3)
})

test_that("with ard, the weights are those at the reported precisions", {
  case <- linear_case(100, 8)
  fit <- bayes_lm(case$x, case$y, ard = TRUE, scale = FALSE)
  alphas <- hyperparameters(fit)[1:9]
  kept <- is.finite(alphas)
  expect_lt(sum(kept), 9)
  expected <- textbook_regression(
    cbind(1, case$x)[, kept], case$y - mean(case$y), diag(1 / alphas[kept]),
    sigma(fit)
  )
  expect_close(coef(fit)[-1], replace(double(9), kept, expected$mean)[-1])
  expect_close(log_evidence(fit), expected$log_evidence)
})

test_that("duplicate rows do not change the hyperparameters", {
  case <- linear_case()
  learned <- function(rows) {
    hyperparameters(bayes_lm(case$x[rows, ], case$y[rows], scale = FALSE))
  }
  expect_equal(learned(c(1:40, 1:20)), learned(1:40), tolerance = 1e-6)
})

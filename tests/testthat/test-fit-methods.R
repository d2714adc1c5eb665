test_that("confint() gives central intervals of the chosen weights", {
  fit <- cars_rvm
  limits <- confint(fit, level = 0.9)
  margin <- qt(0.95, nrow(cars) - 1) * sqrt(diag(vcov(fit)))
  expect_equal(
    limits, cbind("5 %" = coef(fit) - margin, "95 %" = coef(fit) + margin)
  )
  expect_identical(confint(fit, 2, 0.9), limits[2, , drop = FALSE])
  expect_identical(confint(fit, "(Intercept)", 0.9), limits[1, , drop = FALSE])
})

test_that("residuals are outcomes minus fitted values or probabilities", {
  case <- new_case("regression")
  expect_close(fitted(case$fit), reference_latent(case, case$x)$mean)
  expect_close(residuals(case$fit), case$y - fitted(case$fit))

  case <- new_case("logit")
  second <- predict(case$fit, type = "prob")[, "yes"]
  expect_equal(residuals(case$fit), (case$y == "yes") - second)

  case <- new_case("softmax")
  expect_equal(
    residuals(case$fit), diag(3)[case$y, ] - predict(case$fit, type = "prob")
  )
})

test_that("na.exclude pads whatever has a value for each row", {
  fit <- rvm(Ozone ~ Temp, airquality, kern_rbf(1), na.action = na.exclude)
  padded <- list(
    fitted(fit), residuals(fit), loo_predictions(fit),
    simulate(fit, seed = 1)$sim_1
  )
  for (values in padded) {
    expect_identical(unname(is.na(values)), is.na(airquality$Ozone))
  }
})

test_that("nobs() counts the rows with weight", {
  expect_identical(nobs(cars_rvm), 50L)
  weights <- rep(c(0, 2.5), c(8, 42))
  fit <- rvm(dist ~ speed, cars, kern_rbf(1), weights = weights)
  expect_identical(nobs(fit), 42L)
})

test_that("logLik() is at the mode, and serves AIC() and BIC()", {
  fit <- cars_rvm
  value <- sum(dnorm(cars$dist, fitted(fit), sigma(fit), log = TRUE))
  expect_close(logLik(fit), value)
  with_noise <- effective_parameters(fit) + 1
  expect_close(AIC(fit), 2 * with_noise - 2 * value)
  expect_close(BIC(fit), log(50) * with_noise - 2 * value)
})

test_that("formula() gives the formula, if there was one", {
  expect_equal(formula(cars_rvm), dist ~ speed, ignore_formula_env = TRUE)
  expect_refusal(formula(new_case("logit")$fit), "no formula", "unsupported")
})

test_that("update() changes an argument, the data or the formula", {
  kernel <- kern_rbf(2)
  fit <- rvm(mpg ~ wt + hp, mtcars, kernel)
  expect_identical(
    coef(update(fit, kernel = kern_linear())),
    coef(rvm(mpg ~ wt + hp, mtcars, kern_linear()))
  )
  expect_identical(
    coef(update(fit, . ~ . - hp)), coef(rvm(mpg ~ wt, mtcars, kernel))
  )
  expect_identical(nobs(update(fit, data = mtcars[1:20, ])), 20L)
  paired <- rvm(mtcars["wt"], mtcars$mpg, kernel)
  expect_close(sigma(update(paired, noise_sd = 2)), 2)
})

test_that("simulated numbers have the predictive mean and variance", {
  case <- new_case("regression", count = 20)
  predicted <- predict(case$fit, se.fit = TRUE)
  draws <- simulate(case$fit, 2000, seed = 1)
  sd <- sqrt(predicted$se.fit^2 + predicted$residual.scale^2)
  scores <- (as.matrix(draws) - reference_latent(case, case$x)$mean) / sd
  expect_named(draws, paste0("sim_", 1:2000))
  expect_lt(max(abs(rowMeans(scores))), 0.1)
  expect_lt(abs(mean(scores^2) - 1), 0.05)
})

test_that("simulated classes occur with their probabilities", {
  for (task in c("probit", "softmax")) {
    case <- new_case(task)
    draws <- simulate(case$fit, 1000, seed = 1)
    expect_identical(levels(draws$sim_1), levels(case$y))
    shares <- sapply(levels(case$y), function(class) rowMeans(draws == class))
    expect_lt(max(abs(shares - predict(case$fit, type = "prob"))), 0.08)
  }
})

test_that("simulate() draws from R's generator, and a seed restores it", {
  withr::local_seed(1)
  fit <- cars_rvm
  state <- .Random.seed
  seeded <- simulate(fit, seed = 5)
  expect_identical(.Random.seed, state)
  expect_identical(simulate(fit, seed = 5), seeded)

  first <- simulate(fit)
  expect_identical(attr(first, "seed"), state)
  expect_false(identical(simulate(fit)$sim_1, first$sim_1))
})

test_that("bad requests are refused by name", {
  fit <- cars_rvm
  expect_refusal(confint(fit, level = 1), "level")
  expect_refusal(confint(fit, "speed"), "parm")
  expect_refusal(confint(fit, 99), "parm")
  expect_refusal(simulate(fit, 0), "nsim")
  expect_refusal(sigma(new_case("logit")$fit), "2 classes", "unsupported")
  methods <- list(
    coef, vcov, confint, fitted, residuals, sigma, logLik, simulate
  )
  for (method in methods) expect_refusal(method(fit, unknown = 1), "unknown")
})

test_that("a classifier on a basis is simulated with its own probabilities", {
  flowers <- iris[seq(1, 150, 2), ]
  for (formula in c(Species ~ Sepal.Length, Sepal.Width > 3 ~ Sepal.Length)) {
    for (model in c(rvm, gaussian_process, bayes_logit)) {
      fit <- model(formula, flowers, basis = basis_polynomial(2))
      chances <- predict(fit, type = "prob")
      drawn <- rowMeans(simulate(fit, 400, seed = 1) == colnames(chances)[2])
      expect_lt(mean(abs(drawn - chances[, 2])), 0.05)
    }
  }
})

test_that("coef() and vcov() take the `complete` of other packages", {
  fits <- list(
    cars_rvm, bayes_lm(dist ~ speed, cars),
    gaussian_process(dist ~ speed, cars, basis = basis_linear())
  )
  for (fit in fits) {
    expect_identical(coef(fit, complete = FALSE), coef(fit))
    expect_identical(vcov(fit, complete = FALSE), vcov(fit))
  }
})

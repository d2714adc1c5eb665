# A quick part of the simulation study in bench/calibration.R.

sparse_lm <- function(x, y) bayes_lm(x, y, ard = TRUE)
linear_rvm <- function(x, y) rvm(x, y, basis = basis_linear())

regression_settings <- alist(
  "an RVM on few rows" = list(rvm, rows = 20),
  "an RVM without noise" = list(rvm, rows = 40, noise = 0),
  "an RVM on wide data" = list(rvm, rows = 40, columns = 100),
  "an RVM on a rough function" = list(rvm, shape = "rough"),
  "an RVM with neighbours" = list(rvm, rows = 700, columns = 4),
  "a process on few rows" = list(gaussian_process, rows = 15),
  "a process on pure noise" = list(gaussian_process, rows = 20, noise = 1),
  "a linear model on few rows" = list(bayes_lm, rows = 8, shape = "linear"),
  "sparse regression" = list(sparse_lm, columns = 200, shape = "linear"),
  "an RVM on a basis" = list(linear_rvm, columns = 60, shape = "linear")
)

for (name in names(regression_settings)) {
  test_that(paste("intervals cover, without being loose, for", name), {
    given <- eval(regression_settings[[name]])
    setting <- modifyList(
      list(rows = 80, columns = 2, noise = 0.1, shape = "smooth"), given[-1]
    )
    draws <- if (setting$rows > 40) 6 else if (setting$rows > 15) 16 else 48
    scores <- mean_scores(interval_scores, given[[1]], setting, draws)
    expect_gt(scores[["Outcome"]], 0.9)
    expect_gt(scores[["Mean"]], 0.85)
    expect_gt(scores[["Far"]], 0.85)
    expect_density_gain(scores)
  })
}

class_settings <- alist(
  "an RVM on rare events" = list(rvm, rows = 4000, share = 0.01),
  "an RVM on separable classes" = list(rvm, strength = 100),
  "an RVM on wide data" = list(rvm, columns = 50),
  "a process on separable classes" = list(gaussian_process, strength = 100),
  "a linear model of noise" = list(bayes_logit, strength = 0, share = 0.2),
  "a linear model on separable classes" =
    list(bayes_logit, strength = 100, shape = "linear")
)

for (name in names(class_settings)) {
  test_that(paste("probabilities add up, and lose little, for", name), {
    given <- eval(class_settings[[name]])
    setting <- modifyList(
      list(rows = 150, columns = 2, shape = "smooth", strength = 3), given[-1]
    )
    setting$share <- c(given$share, 0.5)[1]
    scores <- mean_scores(probability_scores, given[[1]], setting, 6)
    expect_close(scores[["Count"]], 1, 0.15)
    expect_lt(scores[["Log loss"]], 1.02 * scores[["Its log loss"]])
    # Nothing is worse than the class shares by more than a few per cent.
    shares <- c(setting$share, 1 - setting$share)
    expect_lt(scores[["Log loss"]], -1.05 * sum(shares * log(shares)))
  })
}

test_that("no learned prior shrinks a weak effect or a mean to certainty", {
  width <- function(limits) limits[, 2] - limits[, 1]
  expect_within <- function(fit, reference, terms = 1:2) {
    ratios <- (width(confint(fit)) / width(reference))[terms]
    expect_true(all(ratios > 0.5 & ratios < 1.4))
  }
  for (ard in c(FALSE, TRUE)) {
    expect_within(
      bayes_lm(uptake ~ Treatment, CO2[1:28, ], ard = ard),
      confint(lm(uptake ~ Treatment, CO2[1:28, ]))
    )
    expect_within(
      bayes_logit(vs ~ am, mtcars, ard = ard),
      confint.default(glm(vs ~ am, binomial, mtcars))
    )
  }
  y <- withr::with_seed(1, rnorm(40, 7))
  useless <- residuals(lm(sin(1:40) ~ y))
  for (model in list(bayes_lm, sparse_lm, rvm, linear_rvm, gaussian_process)) {
    error <- predict(model(useless, y), 0, se.fit = TRUE)$se.fit
    expect_gt(error, 0.9 * sd(y) / sqrt(40))
  }
})

test_that("every way to ask gives the same calibrated variance", {
  for (way in model_ways(c("rvm", "gaussian_process", "bayes_lm"))) {
    small <- small_fit(way)
    new <- transform(small$data[5:9, ], a = a * 1:5)
    errors <- predict(small$fit, new, "latent", se.fit = TRUE)$se.fit
    joint <- posterior_function(small$fit, new)$cov
    diagonal <- if (is.matrix(joint)) diag(joint) else apply(joint, 3, diag)
    expect_close(diagonal, errors^2, 1e-5)
  }
})

test_that("the textbook's model has nothing but the textbook's error bars", {
  case <- linear_case()
  classes <- case$y > 1
  fits <- list(
    textbook(bayes_lm, case$x, case$y), textbook(bayes_logit, case$x, classes),
    textbook(rvm, case$x, case$y), textbook(rvm, case$x, classes),
    textbook(gaussian_process, case$x, case$y),
    textbook(gaussian_process, case$x, classes)
  )
  for (fit in fits) {
    errors <- function(...) {
      predict(fit, case$x + 1, "latent", se.fit = TRUE, ...)
    }
    expect_identical(errors(), errors(variance = "augmented"))
  }
  expect_identical(fit$inference, "laplace")
})

test_that("a stream of rows narrows a linear model's error bars rightly", {
  scores <- sapply(1:10, function(seed) {
    withr::local_seed(seed)
    x <- rnorm(400)
    y <- 1 + x + rnorm(400, sd = 0.3)
    fit <- add_observations(bayes_lm(x[1:5], y[1:5]), x[-(1:5)], y[-(1:5)])
    limits <- predict(fit, 0, interval = "prediction")
    (limits[, "upr"] - limits[, "lwr"]) / (2 * qnorm(0.975) * 0.3)
  })
  expect_lt(max(abs(scores - 1)), 0.15)
})

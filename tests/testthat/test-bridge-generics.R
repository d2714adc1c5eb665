test_that("tidy() has a row for each weight", {
  for (task in c("regression", "softmax")) {
    fit <- new_case(task)$fit
    limits <- confint(fit, level = 0.8)
    expected <- data.frame(
      term = names(coef(fit)), estimate = coef(fit),
      std.error = sqrt(diag(vcov(fit))),
      conf.low = limits[, 1], conf.high = limits[, 2], row.names = NULL
    )
    expect_equal(tidy(fit), expected[1:3])
    expect_equal(tidy(fit, conf.int = TRUE, conf.level = 0.8), expected)
  }
})

test_that("tidy() keeps its columns when there are no weights", {
  fit <- new_case("regression", noise_sd = 1000, intercept = FALSE)$fit
  expect_identical(dim(tidy(fit, conf.int = TRUE)), c(0L, 5L))
})

test_that("glance() has one row, with the same columns for every task", {
  fit <- cars_rvm
  expect_identical(glance(fit), data.frame(
    sigma = sigma(fit), df = effective_parameters(fit), logLik = c(logLik(fit)),
    log_evidence = log_evidence(fit), converged = TRUE, nobs = 50L
  ))
  classifier <- glance(new_case("logit")$fit)
  expect_named(classifier, names(glance(fit)))
  expect_identical(classifier$sigma, NA_real_)
})

test_that("augment() adds to the rows that were used", {
  fit <- rvm(Ozone ~ Temp, airquality, kern_rbf(1), subset = Month > 5)
  table <- augment(fit, se_fit = TRUE)
  expect_identical(
    table[names(airquality)], subset(airquality, Month > 5 & !is.na(Ozone))
  )
  expect_close(table$.fitted, fitted(fit))
  expect_close(table$.resid, residuals(fit))
  expect_close(table$.se.fit, predict(fit, se.fit = TRUE)$se.fit)
})

test_that("new rows get residuals only if they have the outcome", {
  fit <- rvm(log(dist) ~ speed, cars, kern_rbf(1))
  expect_close(augment(fit, newdata = cars[1:3, ])$.resid, residuals(fit)[1:3])
  expect_named(augment(fit, newdata = cars["speed"]), c("speed", ".fitted"))
})

test_that("a classifier adds its classes and their probabilities", {
  case <- new_case("softmax")
  table <- augment(case$fit, newdata = case$new_x)
  columns <- paste0(".prob_", levels(case$y))
  expect_named(table, c("a", "b", ".fitted", columns))
  expect_identical(table$.fitted, predict(case$fit, case$new_x))
  expect_close(unlist(table[columns]), predict(case$fit, case$new_x, "prob"))
})

test_that("training data that have changed or gone must be given", {
  stops <- cars
  fit <- rvm(dist ~ speed, stops, kern_rbf(1))
  expected <- augment(fit)
  stops$speed <- rev(stops$speed)
  expect_refusal(augment(fit), "not found")
  rm(stops)
  expect_refusal(augment(fit), "not found")
  expect_identical(augment(fit, data = cars), expected)
})

test_that("bad requests are refused by name", {
  fit <- cars_rvm
  expect_refusal(tidy(fit, conf.int = "yes"), "conf.int")
  expect_refusal(tidy(fit, conf.int = TRUE, conf.level = 95), "conf.level")
  expect_refusal(augment(fit, cars, se_fit = NA), "se_fit")
})

test_that("every model has all three tables, with the same columns", {
  for (fit in model_fits) {
    terms <- tidy(fit, conf.int = TRUE)
    expect_named(terms, names(tidy(cars_rvm, conf.int = TRUE)))
    expect_gt(nrow(terms), 0)
    expect_true(all(is.finite(terms$estimate)))
    expect_named(glance(fit), names(glance(cars_rvm)))
    expect_identical(nrow(glance(fit)), 1L)
    table <- augment(fit)
    expect_identical(table$.fitted, unname(fitted(fit)))
    if (is.numeric(fitted(fit))) {
      expect_close(table$.resid, residuals(fit))
    } else {
      shares <- table[startsWith(names(table), ".prob_")]
      expect_close(unlist(shares), predict(fit, type = "prob"))
    }
  }
})

test_that("least squares is tidied as lm() summarises it", {
  table <- tidy(penalized_lm(mpg ~ wt, mtcars, penalty = "none"), TRUE)
  peer <- lm(mpg ~ wt, mtcars)
  expected <- cbind(coef(summary(peer))[, 1:2], confint(peer))
  expect_close(as.matrix(table[-1]), expected)
})

test_that("what a model lacks is NA, or its hyperparameters stand in", {
  lasso <- tidy(penalized_lm(mpg ~ wt, mtcars, penalty = "lasso"), TRUE)
  expect_true(all(is.na(lasso[c("std.error", "conf.low", "conf.high")])))
  smoother <- nadaraya_watson(mpg ~ wt, mtcars)
  expect_identical(tidy(smoother)$term, names(hyperparameters(smoother)))
  expect_identical(tidy(smoother)$estimate, unname(hyperparameters(smoother)))
})

test_that("a fit to x and y is augmented, whatever form x has", {
  for (x in list(cars$speed, cars["speed"], cbind(speed = cars$speed))) {
    table <- augment(rvm(x, cars$dist, kern_rbf(1)))
    expect_identical(table[[1]], cars$speed)
    expect_close(table$.resid, residuals(cars_rvm))
  }
  sets <- list(1:3, 2:5, 4:6, 9, 8:9)
  fit <- kernel_ridge(sets, 1:5, kern_set(), lambda = 1)
  expect_identical(augment(fit)$x, sets)
  expect_identical(augment(fit, newdata = sets[2])$.fitted, fitted(fit)[2])
})

test_that("exponentiate gives ratios, or is refused", {
  fit <- bayes_logit(type ~ glu + bmi, MASS::Pima.tr)
  expected <- tidy(fit, conf.int = TRUE)
  expected[-c(1, 3)] <- exp(expected[-c(1, 3)])
  expect_identical(tidy(fit, conf.int = TRUE, exponentiate = TRUE), expected)
  others <- list(
    cars_rvm, update(fit, link = "probit"),
    gaussian_process(type ~ glu, MASS::Pima.tr)
  )
  for (other in others) {
    expect_refusal(tidy(other, exponentiate = TRUE), "log link", "unsupported")
  }
})

test_that("no tidier ignores an argument", {
  for (tidier in c(tidy, glance, augment)) {
    expect_refusal(tidier(cars_rvm, effects = "fixed"), "effects")
  }
  expect_refusal(augment(cars_rvm, newdata = cars, new_data = cars), "both")
})

test_that("augment() gives intervals, on either scale", {
  fit <- rvm(carb ~ wt + hp, mtcars, family = poisson())
  rows <- mtcars[1:3, ]
  for (interval in c("confidence", "prediction")) {
    table <- augment(
      fit,
      new_data = rows, interval = interval, conf.level = 0.8
    )
    expect_close(
      as.matrix(table[c(".fitted", ".lower", ".upper")]),
      predict(fit, rows, interval = interval, level = 0.8)
    )
  }
  table <- augment(fit, se_fit = TRUE, type.predict = "link")
  latent <- predict(fit, type = "latent", se.fit = TRUE)
  expect_close(unlist(table[c(".fitted", ".se.fit")]), unlist(latent[1:2]))
  expect_close(table$.resid, residuals(fit))
})

test_that("a classifier's errors and limits are those of its probabilities", {
  fit <- rvm(Species ~ ., iris, kern_rbf(2))
  table <- augment(fit, se_fit = TRUE, interval = "confidence")
  answer <- predict(fit, type = "prob", se.fit = TRUE, interval = "confidence")
  expect_close(table$.se.fit_setosa, answer$se.fit[, 1])
  expect_close(table$.upper_virginica, answer$fit$upr[, 3])
})

test_that("a tibble stays one, and na.exclude keeps the dropped rows", {
  skip_if_not_installed("tibble")
  data <- tibble::as_tibble(airquality)
  fit <- rvm(
    Ozone ~ Temp, data, kern_rbf(1),
    subset = Month > 5, na.action = na.exclude
  )
  table <- augment(fit)
  expect_identical(table[names(data)], data[data$Month > 5, ])
  expect_identical(is.na(table$.fitted), is.na(table$Ozone))
  expect_close(table$.resid, residuals(fit))
  expect_s3_class(augment(fit, newdata = data), "tbl_df")
})

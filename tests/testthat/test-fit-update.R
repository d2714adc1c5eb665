test_that("rows one at a time or in batches give the batch posterior", {
  case <- linear_case(30, 6)
  weights <- rep(1:3, 10)
  fit_rows <- function(rows) {
    textbook(
      bayes_lm, case$x[rows, , drop = FALSE], case$y[rows],
      weights = weights[rows], alpha = 2, noise_sd = 0.5
    )
  }
  whole <- fit_rows(1:30)
  for (batches in list(as.list(1:30), list(1:4, integer(), 5:20, 21:30))) {
    fit <- fit_rows(integer())
    for (rows in batches) {
      fit <- add_observations(
        fit, case$x[rows, , drop = FALSE], case$y[rows],
        weights = weights[rows]
      )
    }
    for (method in list(coef, vcov, log_evidence, logLik, fitted, nobs)) {
      expect_equal(method(fit), method(whole), tolerance = 1e-11)
    }
    expect_equal(compare_evidence(fit, whole)$probability, c(0.5, 0.5))
  }
})

test_that("scaling and learned hyperparameters stay as they were", {
  first <- cars[seq(1, 50, 2), ]
  before <- bayes_lm(log(dist) ~ speed, first)
  fit <- add_observations(before, data = cars[seq(2, 50, 2), ])
  expect_identical(hyperparameters(fit), hyperparameters(before))
  phi <- cbind(1, (cars$speed - mean(first$speed)) / sd(first$speed))
  centre <- mean(log(first$dist))
  expected <- flat_intercept_regression(
    phi, log(cars$dist) - centre, hyperparameters(fit)[["alpha"]], sigma(fit),
    unit = sqrt(mean((log(first$dist) - centre)^2))
  )
  expect_close(predict(fit, cars), centre + phi %*% expected$mean)
  expect_close(log_evidence(fit), expected$log_evidence)
  withr::local_pdf(NULL)
  expect_error(plot(fit), NA)
})

test_that("the update does not read the rows already seen", {
  fit <- blind <- bayes_lm(dist ~ speed, cars[1:40, ])
  blind$training$x[] <- blind$training$response$y[] <- NA
  expect_identical(
    coef(add_observations(blind, cars[41:50, ])),
    coef(add_observations(fit, cars[41:50, ]))
  )
})

test_that("incomplete rows are dropped, and mistakes are named", {
  fit <- bayes_lm(dist ~ speed, cars)
  more <- add_observations(fit, c(5, NA, 7), c(10, 20, NA))
  expect_equal(coef(more), coef(add_observations(fit, 5, 10)))
  expect_output(print(more), "51 \\(2 rows dropped")
  expect_refusal(update(more, alpha = 1), "added", "unsupported")
  expect_refusal(add_observations(fit, cars["speed"]), "dist", "column")
  expect_refusal(add_observations(fit, 1:3, 1:2), "y", "length")
  expect_refusal(add_observations(fit, 1, Inf), "y", "value")
  expect_refusal(add_observations(fit, 1, "a"), "y", "type")
  expect_refusal(add_observations(fit, 1, 1, weights = -1), "neg", "weights")
  ridge <- penalized_lm(dist ~ speed, cars)
  expect_refusal(add_observations(ridge, cars), "penalized_lm", "unsupported")
})

for (model in c("rvm", "gaussian_process")) {
  test_that(paste(model, "learns its kernel again as a stream grows"), {
    withr::local_seed(2)
    rows <- data.frame(x = runif(410, 0, 5))
    rows$y <- cos(5 * rows$x) + rnorm(410, sd = 0.4)
    fit <- get(model)(y ~ x, rows[1:10, ])
    for (batch in split(rows[-(1:10), ], rep(1:10, each = 40))) {
      fit <- add_observations(fit, batch)
    }
    at <- data.frame(x = seq(0.1, 4.9, 0.02))
    error <- function(fit) sqrt(mean((predict(fit, at) - cos(5 * at$x))^2))
    expect_lt(error(fit), 1.2 * error(get(model)(y ~ x, rows)))
    expect_equal(sigma(fit), 0.4, tolerance = 0.15)
    expect_error(update(fit), class = "bayeskern_error_unsupported")
  })
}

test_that("na.exclude pads the fitted values of added rows too", {
  fit <- bayes_lm(Ozone ~ Temp, airquality[1:20, ], na.action = na.exclude)
  fit <- add_observations(fit, airquality[21:40, ])
  expect_identical(unname(is.na(fitted(fit))), is.na(airquality$Ozone[1:40]))
})

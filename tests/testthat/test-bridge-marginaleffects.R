skip_if_not_installed("marginaleffects")

same_answers <- function(own, peer, tolerance) {
  expect_close(own$estimate, peer$estimate, tolerance)
  expect_close(own$std.error, peer$std.error, tolerance)
}

test_that("least squares has the slopes and errors of lm()", {
  data <- transform(mtcars, cyl = factor(cyl))
  fit <- penalized_lm(mpg ~ wt * hp + cyl, data, penalty = "none")
  peer <- lm(mpg ~ wt * hp + cyl, data)
  for (ask in c(marginaleffects::avg_slopes, marginaleffects::predictions)) {
    same_answers(ask(fit), ask(peer), 1e-3)
  }
})

test_that("predictions and slopes have the errors that predict() gives", {
  rows <- MASS::Boston[seq(1, 500, 50), ]
  for (model in c(rvm, gaussian_process)) {
    fit <- model(medv ~ ., MASS::Boston[seq(1, 506, 2), ])
    own <- predict(fit, rows, se.fit = TRUE)
    same_answers(
      marginaleffects::predictions(fit, rows),
      list(estimate = own$fit, std.error = own$se.fit), 1e-4
    )
    own <- predict(fit, rows, "gradient", se.fit = TRUE)
    same_answers(
      marginaleffects::slopes(fit, rows, variables = "rm"),
      list(estimate = own$fit[, "rm"], std.error = own$se.fit[, "rm"]), 0.03
    )
  }
})

test_that("an average has the error of the joint posterior", {
  fit <- gaussian_process(mpg ~ wt + hp, mtcars)
  average <- marginaleffects::avg_predictions(fit)
  expect_close(average$std.error, sqrt(mean(posterior_function(fit)$cov)), 0.01)
})

test_that("classifiers give probabilities, by group if there are many", {
  fit <- bayes_logit(type ~ glu + bmi, MASS::Pima.tr)
  peer <- glm(type ~ glu + bmi, binomial(), MASS::Pima.tr)
  same_answers(
    marginaleffects::avg_slopes(fit), marginaleffects::avg_slopes(peer), 0.1
  )
  flowers <- rvm(Species ~ Petal.Length + Sepal.Width, iris)
  table <- marginaleffects::predictions(flowers, iris[c(1, 71), ])
  expect_identical(table$group, iris$Species[c(1, 1, 51, 51, 101, 101)])
  expect_close(table$estimate, predict(flowers, iris[c(1, 71), ], "prob"))
  expect_true(all(table$std.error > 0))
})

test_that("a model without a posterior gets estimates alone", {
  fit <- kernel_ridge(dist ~ speed, cars)
  slopes <- marginaleffects::avg_slopes(fit)
  expect_close(slopes$estimate, mean(predict(fit, type = "gradient")), 1e-4)
  expect_null(slopes$std.error)
  expect_error(marginaleffects::avg_slopes(cars_fit(), vcov = "HC3"), "vcov")
})

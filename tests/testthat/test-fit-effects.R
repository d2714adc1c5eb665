motors <- transform(mtcars, cyl = factor(cyl))

# The mean prediction when some variables are set in every row.
averaged <- function(fit, data, changes, ...) {
  colMeans(as.matrix(predict(fit, replace(data, names(changes), changes), ...)))
}

test_that("an effect is the mean prediction, for every model", {
  for (fit in every_model()) {
    data <- eval(fit$call$data)
    input <- all.vars(formula(fit))[2]
    effects <- partial_effects(fit, input, points = 3)
    values <- seq(min(data[[input]]), max(data[[input]]), length.out = 3)
    classes <- levels(fitted(fit))
    expected <- sapply(values, function(value) {
      changes <- setNames(list(value), input)
      averaged(fit, data, changes, if (length(classes) > 0) "prob")
    })
    if (length(classes) == 2) expected <- expected[2, ]
    expect_close(unique(effects$value), values)
    expect_close(effects$estimate, expected, 1e-6)
    expect_identical(is.null(effects$class), is.null(classes))
    if (has_error_bars(fit)) {
      expect_true(all(with(effects, lwr <= estimate & estimate <= upr)))
      expect_true(all(effects$lwr < effects$upr))
    } else {
      expect_true(all(is.na(effects[c("lwr", "upr")])))
    }
  }
})

test_that("least squares has the band of lm() at the mean row", {
  fit <- penalized_lm(mpg ~ log(hp) + wt, mtcars, penalty = "none")
  effects <- partial_effects(fit, "hp", at = list(hp = c(60, 200)), level = 0.8)
  expected <- predict(
    lm(mpg ~ log(hp) + wt, mtcars),
    data.frame(hp = c(60, 200), wt = mean(mtcars$wt)),
    interval = "confidence", level = 0.8
  )
  expect_close(as.matrix(effects[c("estimate", "lwr", "upr")]), expected)
})

test_that("one row has the interval that predict() gives it", {
  fits <- list(
    rvm(mpg ~ wt + hp, mtcars),
    gaussian_process(carb ~ wt + hp, mtcars, family = poisson()),
    gaussian_process(am ~ wt + hp, mtcars, family = binomial())
  )
  for (fit in fits) {
    effects <- partial_effects(fit, "wt", mtcars[1, ], points = 3)
    rows <- data.frame(wt = effects$value, hp = mtcars$hp[1])
    expect_close(
      as.matrix(effects[c("estimate", "lwr", "upr")]),
      predict(fit, rows, "response", interval = "confidence"), 1e-4
    )
  }
})

test_that("under a link, the band is near the quantiles of posterior draws", {
  set.seed(1)
  data <- MASS::Pima.tr[1:100, ]
  fit <- bayes_logit(type ~ glu + bmi + age, data)
  draws <- draw_functions(fit, transform(data, glu = 170), 4000)
  effects <- partial_effects(fit, "glu", at = list(glu = 170))
  expected <- quantile(colMeans(plogis(draws)), c(0.025, 0.975))
  expect_lt(max(abs(c(effects$lwr, effects$upr) - expected)), 0.015)
})

test_that("bands cover a true effect, and are narrower than one row's", {
  set.seed(1)
  steps <- list(a = c(-1, 0, 1), b = c(-1, 0, 1))
  truth <- function(data) sin(1.5 * data$a) + data$b
  for (model in c(rvm, gaussian_process)) {
    covered <- replicate(8, {
      data <- data.frame(a = rnorm(120), b = rnorm(120))
      fit <- model(data, rnorm(120, truth(data), 0.5))
      effects <- partial_effects(fit, at = steps)
      errors <- predict(fit, replace(data, "a", 0), se.fit = TRUE)$se.fit
      expect_lt(effects$upr[2] - effects$estimate[2], 1.96 * mean(errors))
      true <- mapply(function(input, value) {
        mean(truth(replace(data, input, value)))
      }, effects$input, effects$value)
      effects$lwr < true & true < effects$upr
    })
    expect_gt(mean(covered), 0.85)
  }
})

test_that("categories give levels, however they were written", {
  plain <- partial_effects(rvm(mpg ~ wt + cyl, motors), points = 2)
  expect_named(plain, c("input", "value", "estimate", "lwr", "upr", "level"))
  expect_identical(plain$level, c(NA, NA, "4", "6", "8"))
  computed <- partial_effects(rvm(mpg ~ wt + factor(cyl), mtcars), points = 2)
  expect_identical(computed$value[3:5], c(4, 6, 8))
  expect_close(computed$estimate, plain$estimate)
  for (manual in list(mtcars$am == 1, c("no", "yes")[mtcars$am + 1])) {
    fit <- bayes_lm(mpg ~ wt + manual, cbind(mtcars, manual))
    effects <- partial_effects(fit, "manual")
    expect_close(diff(effects$estimate), coef(fit)[[3]])
  }
})

test_that("dates keep their unit", {
  data <- data.frame(day = as.Date("2020-01-01") + 0:49, y = cars$dist)
  fit <- bayes_lm(y ~ day, data)
  effects <- partial_effects(fit, at = list(day = data$day[c(1, 50)]))
  expect_identical(effects$value, as.double(data$day[c(1, 50)]))
  expect_close(effects$estimate, fitted(fit)[c(1, 50)])
  expect_refusal(partial_effects(fit, at = list(day = 3)), "`at`", "type")
})

test_that("durations keep theirs, and an undefined value gives NA", {
  data <- data.frame(wait = as.difftime(cars$speed, units = "hours"))
  effects <- partial_effects(bayes_lm(data, cars$dist), points = 2)
  expect_identical(effects$value, range(cars$speed))
  fit <- bayes_lm(dist ~ log(speed), cars)
  effects <- partial_effects(fit, at = list(speed = c(-1, 0, 1)))
  expect_identical(is.na(effects$estimate), c(TRUE, TRUE, FALSE))
})

test_that("an offset that was given as values can be given again", {
  x <- mtcars[c("wt", "qsec")]
  exposure <- log(mtcars$hp / 100)
  fit <- rvm(x, mtcars$carb, family = poisson(), offset = exposure)
  expect_equal(
    partial_effects(fit, data = x, points = 2, offset = exposure),
    partial_effects(fit, points = 2)
  )
  expect_equal(
    input_importance(fit, x, y = mtcars$carb, offset = exposure)$importance,
    input_importance(fit)$importance
  )
  table <- augment(fit, newdata = x, offset = exposure)
  expect_close(table$.fitted, fitted(fit))
  expect_close(predict(fit, x, "gradient"), predict(fit, type = "gradient"))
})

test_that("two inputs together give a surface", {
  fit <- rvm(mpg ~ wt + hp + cyl, motors)
  effects <- partial_effects(fit, c("wt:hp", "wt:cyl"), points = 4)
  expect_identical(effects$input, rep(c("wt:hp", "wt:cyl"), c(4, 6)))
  expect_close(
    effects$estimate[c(2, 10)],
    c(
      averaged(fit, motors, list(wt = max(motors$wt), hp = min(motors$hp))),
      averaged(fit, motors, list(wt = max(motors$wt), cyl = "8"))
    )
  )
  expect_identical(effects$level2[10], "8")
})

test_that("weights count, and each row keeps its offset", {
  data <- cbind(MASS::Insurance, n = c(0, 1, 3, 1))
  fit <- rvm(
    Claims ~ Age + Group + offset(log(Holders)), data,
    weights = n, family = family_negbin()
  )
  expect_close(
    partial_effects(fit, "Group", at = list(Group = ">2l"))$estimate,
    weighted.mean(predict(fit, transform(data, Group = ">2l")), data$n)
  )
  on_data <- partial_effects(fit, "Age", data, at = list(Age = "25-29"))
  expect_close(on_data$estimate, averaged(fit, data, list(Age = "25-29")))
})

test_that("several outcomes have an effect each", {
  fit <- rvm(cbind(mpg, qsec) ~ wt + hp, mtcars)
  effects <- partial_effects(fit, "wt", at = list(wt = 3))
  expect_identical(effects$outcome, c("mpg", "qsec"))
  expect_close(effects$estimate, averaged(fit, mtcars, list(wt = 3)))
})

test_that("effects need neither the data nor the generator", {
  fit <- local({
    gone <- airquality
    rvm(Ozone ~ poly(Wind, 2) + log(Temp) + Month, gone)
  })
  set.seed(1)
  state <- .Random.seed
  effects <- partial_effects(fit, points = 3)
  expect_identical(.Random.seed, state)
  rows <- airquality[!is.na(airquality$Ozone), ]
  expect_close(
    effects$estimate, partial_effects(fit, NULL, rows, points = 3)$estimate
  )
})

test_that("a sample of many rows stands for them, and follows added rows", {
  set.seed(1)
  data <- data.frame(a = rnorm(6000), b = seq(0, 6, length.out = 6000))
  data$y <- data$a + data$b + rnorm(6000)
  whole <- bayes_lm(y ~ a + b, data)
  first <- bayes_lm(y ~ a + b, data[1:2500, ])
  added <- add_observations(first, data[-(1:2500), ])
  expect_identical(added$training$sample, whole$training$sample)
  sampled <- partial_effects(whole, "a", at = list(a = 0))$estimate
  all <- partial_effects(whole, "a", at = list(a = 0), max_rows = 6000)$estimate
  expect_close(all, averaged(whole, data, list(a = 0)))
  expect_lt(abs(sampled - all), 0.02)
})

test_that("bad requests are refused by name", {
  fit <- rvm(mpg ~ wt + cyl, motors)
  expect_refusal(partial_effects(fit, "weight"), "weight", "column")
  expect_refusal(partial_effects(fit, "wt:wt"), "wt:wt", "column")
  expect_refusal(partial_effects(fit, 1), "inputs")
  expect_refusal(partial_effects(fit, at = list(hp = 1)), "at")
  expect_refusal(partial_effects(fit, at = list(cyl = "5")), "5", "level")
  expect_refusal(partial_effects(fit, data = motors["wt"]), "`data`", "column")
  expect_refusal(partial_effects(fit, data = motors[0, ]), "rows", "rows")
  expect_refusal(partial_effects(lm(mpg ~ wt, mtcars)), "fit")
})

motors <- transform(mtcars, cyl = factor(cyl))

# The mean prediction when some variables are set in every row.
averaged <- function(fit, data, changes, ...) {
  colMeans(as.matrix(predict(fit, replace(data, names(changes), changes), ...)))
}

test_that("an effect is the mean prediction, for every model", {
  for (fit in model_fits) {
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

test_that("an average of all the rows has no sampling error", {
  kernel <- kern_rbf(0.5, 30)
  fit <- gaussian_process(mpg ~ wt + hp, mtcars, kernel, noise_sd = 1)
  effect <- partial_effects(fit, "wt", at = list(wt = 3))
  joint <- posterior_function(fit, transform(mtcars, wt = 3))
  margin <- qnorm(0.975) * sqrt(mean(joint$cov))
  expect_close(effect$upr - effect$estimate, margin)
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

test_that("so it is for each of three classes, whose functions are coupled", {
  set.seed(1)
  data <- iris[seq(1, 150, 5), ]
  fit <- bayes_logit(Species ~ Sepal.Length + Sepal.Width, data, alpha = 1)
  effects <- partial_effects(fit, "Sepal.Width", at = list(Sepal.Width = 2:4))
  expected <- lapply(2:4, function(width) {
    odds <- exp(draw_functions(fit, transform(data, Sepal.Width = width), 4000))
    shares <- colMeans(odds / c(rowSums(odds, dims = 2)))
    t(apply(shares, 2, quantile, c(0.025, 0.975)))
  })
  expect_lt(max(abs(effects[c("lwr", "upr")] - do.call(rbind, expected))), 0.05)
})

test_that("a sample's band is hardly wider for a curved effect", {
  set.seed(1)
  data <- data.frame(a = runif(5000, -2, 2), b = rnorm(5000))
  data$y <- rnorm(5000, data$a^2 + data$b^2, 0.1)
  fit <- bayes_lm(y ~ poly(a, 2) + poly(b, 2), data)
  curved <- bayes_lm(y ~ a + b, data, basis_polynomial(2))
  widths <- vapply(list(fit, curved), function(fit) {
    with(partial_effects(fit, "a", at = list(a = 0)), upr - lwr)
  }, 0)
  expect_lt(widths[2], 1.2 * widths[1])
})

test_that("bands cover a true effect, and are narrower than one row's", {
  set.seed(1)
  steps <- list(a = c(-1, 0, 1), b = c(-1, 0, 1))
  truth <- function(data) sin(1.5 * data$a) + data$b
  for (model in c(rvm, gaussian_process)) {
    covered <- replicate(8, {
      data <- data.frame(a = rnorm(60), b = rnorm(60))
      fit <- model(data, rnorm(60, truth(data), 0.5), kern_rbf(1.5))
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
  # An average over only some of the rows would be that of other rows.
  fit <- bayes_lm(mpg ~ log(hp - wt), mtcars)
  effects <- partial_effects(fit, "hp", at = list(hp = c(3, 9)))
  expect_identical(is.na(effects$upr), c(TRUE, FALSE))
})

test_that("an offset that was given as values can be given again", {
  x <- mtcars[c("wt", "qsec")]
  exposure <- log(mtcars$hp / 100)
  k <- kern_rbf(2)
  fit <- rvm(x, mtcars$carb, k, family = poisson(), offset = exposure)
  expect_equal(
    partial_effects(fit, data = x, points = 2, offset = exposure),
    partial_effects(fit, points = 2)
  )
  named <- rvm(
    carb ~ wt + qsec + offset(log(hp / 100)), mtcars, k, family = poisson()
  )
  expect_equal(
    input_importance(fit, x, y = mtcars$carb, offset = exposure)$importance,
    input_importance(named, mtcars)$importance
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
    bayes_lm(Ozone ~ poly(Wind, 2) + log(Temp) + Month, gone)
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
  # With only two variables a fit would keep every row.
  data$idle <- sin(1:6000)
  whole <- bayes_lm(y ~ a + b + idle, data)
  first <- bayes_lm(y ~ a + b + idle, data[1:2500, ])
  added <- add_observations(first, data[-(1:2500), ])
  expect_equal(added$training$sample, whole$training$sample)
  sampled <- partial_effects(whole, "a", at = list(a = 0))$estimate
  all <- partial_effects(whole, "a", at = list(a = 0), max_rows = 6000)$estimate
  expect_close(all, averaged(whole, data, list(a = 0)))
  expect_close(sampled, all)
})

# Many rows, with a skewed input, a rare flag and very unequal weights.
uneven_rows <- function(count) {
  data.frame(
    a = runif(count), b = rnorm(count), size = rlnorm(count),
    flag = seq_len(count) %% 500 == 7, n = ceiling(rlnorm(count, 0, 1.5))
  )
}

test_that("a sample gives a linear model's average and band over all rows", {
  set.seed(1)
  data <- uneven_rows(4000)
  truth <- with(data, a * b + 3 * flag)
  data$y <- rnorm(4000, truth + data$size, 0.05)
  data$count <- rpois(4000, data$size * exp(2 + truth))
  data$class <- cut(2 * truth + rlogis(4000), c(-Inf, 0, 5, Inf))
  fits <- suppressMessages(list(
    bayes_lm(y ~ a * b + size + flag, data, weights = n),
    bayes_logit(class ~ a * b + flag, data, weights = n),
    rvm(
      count ~ a * b + flag + offset(log(size)), data,
      weights = n, basis = basis_linear(), family = family_negbin(1e9)
    )
  ))
  for (fit in fits) {
    type <- if (is.factor(fitted(fit))) "prob"
    each <- as.matrix(predict(fit, transform(data, a = 0.9), type))
    sampled <- partial_effects(fit, "a", at = list(a = 0.9))
    whole <- partial_effects(fit, "a", at = list(a = 0.9), max_rows = 4000)
    width <- whole$upr - whole$lwr
    misses <- sampled$estimate - colSums(data$n * each) / sum(data$n)
    expect_lt(max(abs(misses) / width), 0.05)
    expect_lt(max((sampled$upr - sampled$lwr) / width), 1.2)
  }
  stripped <- strip_fit(fits[[1]])
  expect_close(
    partial_effects(stripped, "a", data, at = list(a = 0.9))$estimate,
    averaged(stripped, data, list(a = 0.9))
  )
})

test_that("a band takes in the sampling error that is left, and no more", {
  set.seed(2)
  scores <- replicate(80, {
    data <- data.frame(a = runif(1000), b = rnorm(1000), c = rnorm(1000))
    data$y <- with(data, rnorm(1000, a * b * c, 0.01))
    fit <- bayes_lm(y ~ a + I(a * b * c) + I(b * (a < 0.5)), data)
    effect <- partial_effects(fit, "a", at = list(a = 1), max_rows = 200)
    miss <- effect$estimate - averaged(fit, data, list(a = 1))
    miss / (effect$upr - effect$estimate) * qnorm(0.975)
  })
  expect_gt(sqrt(mean(scores^2)), 0.6)
  expect_lt(sqrt(mean(scores^2)), 1.3)
})

test_that("a rare value has an effect, in rows that came first or later", {
  set.seed(3)
  data <- transform(uneven_rows(8000), flag = as.double(flag))
  data$y <- rnorm(8000, data$a + 2 * data$flag)
  fit <- bayes_lm(y ~ a + flag + size, data[1:3000, ])
  fit <- add_observations(fit, data[-(1:3000), ])
  expect_equal(sum(fit$training$sample$variables$flag), sum(data$flag))
  effects <- partial_effects(fit, "flag")
  expect_identical(effects$value, c(0, 1))
  expect_close(effects$estimate[1], averaged(fit, data, list(flag = 0)))
})

test_that("an even sample from an earlier release stands for its rows", {
  set.seed(4)
  data <- transform(uneven_rows(3000), y = rnorm(3000, a + size))
  fit <- bayes_lm(y ~ a + size, data)
  places <- even_choice(1:3000, 1000)
  fit$training$sample <- list(
    places = places, variables = as.list(data[places, c("a", "size")])
  )
  fit[c("format_version", "call")] <- list(2L, quote(bayes_lm(data = gone)))
  expect_close(
    partial_effects(fit, "a", at = list(a = 0))$estimate,
    averaged(fit, data, list(a = 0))
  )
  expect_identical(input_importance(fit)$input, c("size", "a"))
})

test_that("the grid follows a skewed input, and is otherwise even", {
  set.seed(5)
  data <- data.frame(dose = c(double(100), rexp(1900)^3), age = rnorm(2000))
  data$y <- rnorm(2000, log(data$dose + 0.01), 0.1)
  effects <- partial_effects(bayes_lm(y ~ log(dose + 0.01) + age, data))
  dose <- effects[effects$input == "dose", ]
  expect_identical(range(dose$value), range(data$dose))
  drawn <- approx(dose$value, dose$estimate, data$dose)$y
  expect_lt(max(abs(drawn - log(data$dose + 0.01))), 0.2)
  expect_close(
    effects$value[effects$input == "age"],
    seq(min(data$age), max(data$age), length.out = 25)
  )
  ticks <- attr(effects, "deciles")$dose
  expect_lt(max(abs(ecdf(data$dose)(ticks[-1]) - 1:10 / 10)), 0.05)
})

test_that("bad requests are refused by name", {
  fit <- bayes_lm(mpg ~ wt + cyl, motors)
  expect_refusal(partial_effects(fit, "weight"), "weight", "column")
  expect_refusal(partial_effects(fit, "wt:wt"), "wt:wt", "column")
  expect_refusal(partial_effects(fit, 1), "inputs")
  expect_refusal(partial_effects(fit, at = list(hp = 1)), "at")
  expect_refusal(partial_effects(fit, at = list(cyl = "5")), "5", "level")
  expect_refusal(partial_effects(fit, data = motors["wt"]), "`data`", "column")
  expect_refusal(partial_effects(fit, data = motors[0, ]), "rows", "rows")
  expect_refusal(partial_effects(lm(mpg ~ wt, mtcars)), "fit")
})

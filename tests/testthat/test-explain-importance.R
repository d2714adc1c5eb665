# `a` matters most, then the factor `g`; `noise` does not.
importance_rows <- function(count) {
  data <- data.frame(
    a = rnorm(count), noise = rnorm(count),
    g = factor(sample(letters[1:4], count, TRUE))
  )
  data$truth <- 2 * data$a + 2 * (data$g == "b")
  data
}

test_that("a line's importance is twice the variance of its term", {
  set.seed(1)
  data <- importance_rows(2000)
  data$y <- rnorm(2000, data$truth)
  fit <- bayes_lm(y ~ poly(a, 2) + noise + g, data[1:1000, ])
  importance <- input_importance(fit, data[1001:2000, ])
  expect_named(importance, c("input", "importance", "sd"))
  expect_identical(importance$input, c("a", "g", "noise"))
  expected <- 2 * c(4, 4 * 0.25 * 0.75, 0)
  misses <- abs(importance$importance - expected)
  expect_true(all(misses < 4 * importance$sd + 0.01))
  expect_lt(importance$sd[1], 0.1 * importance$importance[1])
})

test_that("every family ranks the inputs as the truth does", {
  set.seed(2)
  data <- importance_rows(700)
  classes <- ordered(findInterval(data$truth + rlogis(700), c(-1, 1.5)))
  outcomes <- list(
    list(y = classes), list(y = classes, family = family_ordinal()),
    list(y = classes > levels(classes)[1]),
    list(y = rpois(700, exp(data$truth / 2)), family = poisson()),
    list(y = data$truth + rt(700, 2), family = family_student())
  )
  for (outcome in outcomes) {
    fit <- gaussian_process(
      data[1:150, 1:3], outcome$y[1:150], kern_rbf(3, 9),
      family = outcome$family
    )
    held_out <- input_importance(
      fit, data[301:700, ],
      y = outcome$y[301:700], shuffles = 3
    )
    expect_identical(held_out$input, c("a", "g", "noise"))
  }
})

test_that("held-out rows give no credit for noise that was fitted", {
  set.seed(3)
  data <- importance_rows(400)
  data$y <- rnorm(400)
  fit <- kernel_ridge(y ~ a + noise, data[1:100, ], kern_rbf(0.1), lambda = 0.1)
  own <- input_importance(fit)
  held_out <- input_importance(fit, data[101:400, ])
  expect_true(all(own$importance > 4 * own$sd))
  expect_true(all(abs(held_out$importance) < 3 * held_out$sd))
})

test_that("training rows give no credit for noise that a posterior followed", {
  set.seed(5)
  data <- data.frame(matrix(rnorm(7200), 1200))
  truth <- 2 * data$X1 + data$X2
  rough <- function(x, y) gaussian_process(x, y, kern_exponential(4, 9))
  numbers <- truth + rnorm(1200)
  classes <- cut(truth + rlogis(1200), c(-Inf, -1, 1, Inf))
  cases <- list(
    list(rough, numbers), list(rough, numbers > 0), list(rough, classes),
    list(nadaraya_watson, numbers), list(beta_classifier, numbers > 0)
  )
  for (case in cases) {
    fit <- case[[1]](data[1:150, ], case[[2]][1:150])
    own <- input_importance(fit, shuffles = 4)
    held_out <- input_importance(
      fit, data[-(1:150), ],
      y = case[[2]][-(1:150)], shuffles = 2
    )
    expect_identical(own$input[1:2], c("X1", "X2"))
    expect_lt(abs(mean(own$importance[3:6])), 0.05 * own$importance[1])
    expect_lt(abs(own$importance[1] - held_out$importance[1]), 3 * own$sd[1])
  }
})

test_that("it is near what fitting again without each row gives", {
  set.seed(6)
  data <- data.frame(a = rnorm(40), b = rnorm(40))
  data$y <- rnorm(40, data$a, 0.5)
  fit_to <- function(rows) {
    gaussian_process(
      y ~ a + b, rows, kern_exponential(2, 1),
      noise_sd = 0.3, scale = FALSE, intercept = FALSE
    )
  }
  rises <- sapply(1:40, function(i) {
    fit <- fit_to(data[-i, ])
    loss <- function(rows) mean((data$y[i] - predict(fit, rows))^2)
    shuffled <- list(transform(data, b = b[i]), transform(data, a = a[i]))
    sapply(shuffled, loss) - loss(data[i, ])
  })
  importance <- input_importance(fit_to(data))$importance
  expect_lt(max(abs(importance - rowMeans(rises))), 0.08)
})

test_that("a row that a shuffle does not change adds nothing", {
  set.seed(6)
  data <- data.frame(a = rnorm(80), flag = rep(0:1, c(78, 2)), y = rnorm(80))
  fit <- gaussian_process(y ~ ., data, kern_exponential(1, 1), noise_sd = 0.1)
  idle <- subset(input_importance(fit), input == "flag")
  expect_lt(abs(idle$importance), 2 * idle$sd)
})

test_that("weights count as repeated rows, in a small table or a long one", {
  set.seed(7)
  cells <- cbind(expand.grid(a = 0:2, b = 0:1), n = c(800, 90, 9, 80, 20, 1))
  long <- data.frame(a = rnorm(3000), b = runif(3000))
  long$n <- ceiling(50 * exp(-4 * long$a^2))
  for (data in list(cells, long)) {
    data$y <- rnorm(nrow(data), 3 * data$a + data$b, 0.01)
    fit <- suppressMessages(bayes_lm(y ~ a + b, data, weights = n))
    expected <- 2 * c(9, 1) * sapply(data[1:2], function(x) var(rep(x, data$n)))
    expect_lt(max(abs(input_importance(fit)$importance / expected - 1)), 0.15)
  }
})

test_that("a rare level and a rare class are not lost in a sample", {
  set.seed(8)
  data <- data.frame(
    a = rnorm(15000), g = sample(rep(c("u", "v", "w"), c(9000, 5985, 15)))
  )
  data$y <- rnorm(15000, 20 * (data$g == "w") + data$a / 2)
  importance <- input_importance(bayes_lm(y ~ a + g, data))
  expected <- 2 * c(400 * var(data$g == "w"), 1 / 4)
  expect_lt(max(abs(importance$importance / expected - 1)), 0.2)

  data$event <- runif(15000) < plogis(2 * data$a - 8)
  fit <- bayes_logit(event ~ a + y, data)
  loss <- function(rows) {
    -mean(dbinom(data$event, 1, predict(fit, rows, "prob")[, 2], log = TRUE))
  }
  expected <- mean(replicate(10, loss(transform(data, a = sample(a))))) -
    loss(data)
  expect_lt(abs(input_importance(fit)$importance[1] / expected - 1), 0.15)
})

test_that("on Boston, lstat and rm lead", {
  importance <- input_importance(rvm(medv ~ ., MASS::Boston, kern_rbf(4)))
  expect_setequal(importance$input[1:2], c("lstat", "rm"))
})

test_that("it is repeatable for every model, and leaves the seed alone", {
  for (fit in model_fits) {
    set.seed(1)
    state <- .Random.seed
    importance <- input_importance(fit, shuffles = 2)
    expect_identical(.Random.seed, state)
    set.seed(2)
    expect_identical(input_importance(fit, shuffles = 2), importance)
    expect_setequal(importance$input, all.vars(formula(fit))[-1])
    expect_gt(importance$importance[1], 0)
  }
})

test_that("incomplete rows are left out, and several outcomes are apart", {
  fit <- rvm(cbind(Ozone, Temp) ~ Wind + Solar.R, airquality, family = gaussian)
  importance <- input_importance(fit, airquality)
  expect_identical(importance$outcome, rep(c("Ozone", "Temp"), each = 2))
  expect_false(anyNA(importance))
  expect_gt(importance$importance[1], 5 * importance$importance[3])
})

test_that("a matrix and a string are shuffled whole", {
  set.seed(4)
  data <- data.frame(word = sample(c("abab", "cdcd", "abcd"), 60, TRUE))
  data$m <- matrix(rnorm(120), 60)
  data$y <- 5 * (data$word == "abab") + data$m[, 2] + rnorm(60, sd = 0.1)
  kernel <- kern_string(2, columns = "word") + kern_linear(columns = "m")
  fit <- gaussian_process(y ~ word + m, data, kernel)
  expect_identical(input_importance(fit)$input, c("word", "m"))
})

test_that("bad requests are refused by name", {
  fit <- cars_rvm
  expect_refusal(input_importance(fit, cars["speed"]), "dist", "column")
  expect_refusal(input_importance(fit, y = cars$dist), "data")
  expect_refusal(input_importance(fit, cars[1, ]), "2 complete", "rows")
  expect_refusal(input_importance(fit, shuffles = 0), "shuffles")
})

test_that("the importance for counts is the rise in their Poisson loss", {
  withr::local_seed(1)
  rows <- data.frame(a = runif(200))
  rows$y <- rpois(200, exp(1 + 2 * rows$a))
  fit <- gaussian_process(y ~ a, rows, kern_linear(), family = poisson())
  means <- exp(predict(fit, rows, "link"))
  losses <- -outer(rows$y, means, dpois, log = TRUE)
  expect_close(
    input_importance(fit, rows, shuffles = 50)$importance,
    mean(losses) - mean(diag(losses)), 0.02
  )
})

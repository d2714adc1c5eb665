test_that("a formula and its data can be given in every usual way", {
  d <- stub_data()
  f <- y ~ a + b
  expected <- stub_model(d[c("a", "b")], d$y)$x
  pass_on <- function(x, y, ...) stub_model(x, y, ...)
  results <- list(
    stub_model(y ~ a + b, d), stub_model(f, data = d), stub_model(f, d),
    stub_model(formula = f, data = d), stub_model(d, formula = f),
    stub_model("y ~ a + b", d), stub_model(f, as.list(d)),
    stub_model(f, as.matrix(d[1:3])), pass_on(f, data = d),
    do.call(stub_model, list(f, d))
  )
  for (result in results) {
    expect_identical(result$x, expected)
    expect_setequal(names(result$call), c("", "formula", "data"))
  }
  expect_identical(with(d, stub_model(y ~ a + b))$x, expected)
})

test_that("an incomplete or crowded call is explained", {
  d <- stub_data()
  expect_error(stub_model(d), class = "bayeskern_error_argument")
  expect_error(stub_model(y ~ a, data = d, 2), "by name")
  expect_error(stub_model(~a, d), "no outcome")
  expect_error(stub_model(y ~ a, 1:3), "`data`")
  expect_error(stub_model(y ~ a, d, scale = "yes"), "`scale`")
  expect_error(stub_model(y ~ a, d, na.action = "omit"), "`na.action`")
  expect_error(stub_model(y ~ a, d, weights = absent), "`weights`.*absent")
})

test_that("weights and subset see the data, then where they were written", {
  d <- stub_data()
  inner <- function(...) {
    limit <- Inf
    stub_model(...)
  }
  outer <- function(...) local(inner(...))
  for (model in list(stub_model, inner, outer)) {
    limit <- 3
    result <- model(y ~ a, d, weights = w + limit, subset = b > limit)
    expect_identical(result$rows, which(d$b > 3))
    expect_identical(result$response$weights, d$w[d$b > 3] + 3)
    expect_identical(result$call$subset, quote(b > limit))
  }
})

test_that("dots are followed to an environment that is not a frame", {
  wrapper <- function(...) stub_model(...)
  place <- list2env(list(limit = 3))
  arguments <- list(y ~ a, stub_data(), subset = quote(b > limit))
  expect_length(do.call(wrapper, arguments, envir = place)$response$y, 9)
})

test_that("weights can be a wrapper's variable, or come through do.call()", {
  d <- stub_data()
  wrapper <- function(f, counts) stub_model(f, d, weights = counts)
  expect_identical(wrapper(y ~ a, d$b)$response$weights, d$b)
  for (weights in list(d$b, quote(b))) {
    result <- do.call(stub_model, list(y ~ a, d, weights = weights))
    expect_identical(result$response$weights, d$b)
  }
})

test_that("the call can be updated", {
  d <- stub_data()[1:3]
  result <- stub_model(y ~ ., d)
  result$formula <- result$blueprint$formula
  expect_identical(colnames(update(result, . ~ . - a)$x), "b")
  expect_identical(update(result, data = d[1:5, ])$response$y, d$y[1:5])
})

test_that("a package's function is stored in the call by name", {
  result <- do.call(stub_model, list(y ~ a, stub_data(), na.action = na.omit))
  expect_identical(result$call$na.action, quote(stats::na.omit))
})

test_that("a call that holds its rows is printed, repeated and stripped", {
  fit <- do.call(bayes_lm, list(cars["speed"], cars$dist, alpha = 2))
  expect_output(print(fit), "(x = x, y = y, alpha = 2)", fixed = TRUE)
  expect_identical(coef(update(fit)), coef(fit))
  expect_identical(cv_fit(fit, folds = 2)$predictions$observed, cars$dist)
  expect_identical(strip_fit(fit)$call$x, as.name("<stripped>"))
})

test_that("a fit of format 2 keeps the rows that another package gave it", {
  fit <- old <- bayes_lm(cars["speed"], cars$dist, alpha = 2)
  old$format_version <- 2L
  old$call <- quote(bayes_lm(x = gone, y = gone, alpha = gone))
  old$training$given <- list(x = cars["speed"], y = cars$dist)
  old$training$variables <- cars["speed"]
  old$training$sample <- NULL
  expect_identical(coef(update(old)), coef(fit))
  expect_equal(check_fit(old)$training$sample, fit$training$sample)
})

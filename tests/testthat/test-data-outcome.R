test_that("the outcome sets the task", {
  expect_identical(stub_model(1:4, 4:1)$response$y, c(4, 3, 2, 1))
  expect_identical(stub_model(1:4, 1:4 > 2)$response$y, factor(1:4 > 2))
  expect_identical(stub_model(1:2, c("b", "a"))$response$y, factor(c("b", "a")))
  expect_message(
    result <- stub_model(1:4, c(-1, 1, 1, -1)), "factor\\(y\\)",
    class = "bayeskern_message_outcome"
  )
  expect_identical(choose_family(result)$name, "gaussian")
  for (y in list(cbind(1:4, 1:4), as.Date("2020-01-01") + 1:4, NULL)) {
    expect_error(stub_model(1:4, y), class = "bayeskern_error_type")
  }
})

test_that("levels stay, but only those with weight are classes", {
  y <- factor(c("a", "b", "c", "c"), levels = c("z", "c", "b", "a"))
  result <- stub_model(1:4, y, weights = c(0, 1, 1, 1))
  expect_identical(result$response$y, y)
  expect_identical(choose_family(result)$classes, c("c", "b"))
  expect_error(stub_model(1:4, y, subset = 3:4), "only one class")
})

test_that("class weights multiply case weights and leave the scaling alone", {
  y <- factor(c("a", "b", "b", "c"), levels = c("a", "b", "c", "z"))
  fit <- function(by) {
    stub_model(1:4, y, weights = c(2, 1, 5, 0), class_weights = by)
  }
  balanced <- fit("balanced")
  expect_equal(balanced$class_weights, c(a = 2, b = 2 / 3))
  expect_equal(balanced$response$weights, c(4, 2 / 3, 10 / 3, 0))
  expect_identical(balanced$x, fit(NULL)$x)
  expect_identical(fit(c(b = 3))$response$weights, c(2, 3, 15, 0))
  for (by in list(c(1, 2), c(a = -1), c(q = 1), "inverse")) {
    expect_error(fit(by), "`class_weights`", class = "bayeskern_error_argument")
  }
  expect_error(stub_model(1:4, 1:4, class_weights = "balanced"), "numeric")
})

test_that("the outcome of new data is transformed as in training", {
  d <- stub_data()
  for (f in list(log(y) ~ a, scale(y) ~ a, I(y - b) ~ a)) {
    result <- stub_model(f, d)
    expected <- result$response$y[2:3]
    expect_equal(encode_outcome(result$blueprint, d[2:3, ]), expected)
    expect_null(encode_outcome(result$blueprint, d["a"]))
  }
  blueprint <- stub_model(g ~ a, d)$blueprint
  expect_identical(
    encode_outcome(blueprint, data.frame(g = c("mid", NA, "extra"))),
    factor(c("mid", NA, "extra"), c("high", "low", "mid", "extra"))
  )
})

test_that("an input named y is not taken for the outcome", {
  d <- stub_data()
  expect_null(encode_outcome(stub_model(d[1:2], d$b)$blueprint, d))
  expect_identical(encode_outcome(stub_model(d[2:3], d$y)$blueprint, d), d$y)
})

test_that("several outcomes with two values are not pointed to factor()", {
  y <- cbind(c(-1, 1, 1, -1), c(1, 1, -1, -1))
  expect_silent(stub_family_model(1:4, y, NULL))
})

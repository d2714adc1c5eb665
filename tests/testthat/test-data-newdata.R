test_that("columns are matched by name, or else by position", {
  d <- stub_data()
  x <- as.matrix(d[c("a", "b")])
  for (result in list(stub_model(x, d$y), stub_model(y ~ a + b, d))) {
    encode <- function(newdata) encode_inputs(result$blueprint, newdata)$x
    for (newdata in list(rev(d), x[, 2:1], unname(x), as.list(d))) {
      expect_identical(encode(newdata), result$x)
    }
    expect_identical(encode(x[3, 2:1]), result$x[3, , drop = FALSE])
    expect_error(encode(d["a"]), "`b`", class = "bayeskern_error_column")
    expect_error(encode(1:3), "has 3 columns, but the model has 2")
    expect_error(encode(list(a = 1:2, b = 1)), class = "bayeskern_error_length")
  }
  unnamed <- stub_model(unname(x), d$y)
  expect_identical(encode_inputs(unnamed$blueprint, x)$x, unnamed$x)
})

test_that("a vector is a column when the model has one variable", {
  d <- stub_data()
  result <- stub_model(y ~ a + I(a^2), d)
  expect_identical(encode_inputs(result$blueprint, d$a)$x, result$x)
})

test_that("a matrix can be a variable of the formula", {
  d <- stub_data()
  d$both <- as.matrix(d[c("a", "b")])
  result <- stub_model(y ~ both, d)
  for (newdata in list(d, d$both[, 2:1], list(both = unname(d$both)))) {
    expect_identical(encode_inputs(result$blueprint, newdata)$x, result$x)
  }
  expect_error(encode_inputs(result$blueprint, diag(3)), "had 2 columns")
})

test_that("incomplete rows are marked and left out", {
  result <- stub_model(y ~ a + g, stub_data())
  newdata <- data.frame(
    a = c(NA, 2.5, 1), g = c("low", "mid", ""), row.names = c("p", "q", "r")
  )
  expect_identical(encode_inputs(result$blueprint, newdata), list(
    x = result$x[2, , drop = FALSE],
    complete = c(FALSE, TRUE, FALSE), stand_ins = NULL,
    row_names = c("p", "q", "r")
  ))
})

test_that("values that training cannot explain are refused", {
  d <- cbind(stub_data(), day = as.Date("2020-01-01") + 1:12)
  blueprint <- stub_model(y ~ a + g + day, d)$blueprint
  encode <- function(...) encode_inputs(blueprint, transform(d, ...))
  expect_error(encode(g = "top"), '`g` has "top"')
  expect_error(encode(a = NaN), class = "bayeskern_error_value")
  expect_error(encode(a = "1"), "`a`", class = "bayeskern_error_type")
  expect_error(encode(g = 1), "`g`", class = "bayeskern_error_type")
  expect_error(encode(day = as.POSIXct(day)), "`day` held dates")
})

test_that("durations and times are brought to the training units", {
  d <- stub_data()
  d$wait <- as.difftime(d$a, units = "hours")
  d$time <- as.POSIXct("2020-01-01", tz = "UTC") + 3600 * d$b
  result <- stub_model(y ~ wait + as.numeric(format(time, "%H")), d)
  units(d$wait) <- "mins"
  attr(d$time, "tzone") <- "Asia/Tokyo"
  expect_equal(encode_inputs(result$blueprint, d)$x, result$x)
})

test_that("rows and na_action are those of lm()", {
  d <- stub_data()
  d$a[3] <- NA
  d$y[7] <- NA
  d$w[8] <- NA
  result <- stub_model(y ~ a, d,
    weights = w, subset = -1, na.action = na.exclude
  )
  reference <- lm(y ~ a, d, weights = w, subset = -1, na.action = na.exclude)
  expect_identical(result$na_action, reference$na.action)
  expect_identical(result$rows, as.integer(names(reference$residuals)))
  expect_identical(result$response$weights, reference$weights)
})

test_that("na.action may fill values in, but may not leave them", {
  d <- stub_data()
  d$a[3] <- NA
  fill <- function(table) replace(table, is.na(table), 0)
  filled <- stub_model(y ~ a, d, na.action = fill, scale = FALSE)
  expect_identical(filled$x[3], 0)
  expect_refusal(stub_model(a ~ b, d, na.action = fill), "`a`", "missing")
  for (action in list(na.fail, "identity")) {
    expect_error(
      stub_model(y ~ a, d, na.action = action), "`a`",
      class = "bayeskern_error_missing"
    )
  }
})

test_that("subset takes logicals, numbers and names", {
  rows <- function(chosen) stub_model(mpg ~ wt, mtcars, subset = chosen)$rows
  expect_identical(rows(c(TRUE, NA, TRUE, logical(29))), c(1L, 3L))
  expect_identical(rows(c(3, 1, 3, 5)), c(3L, 1L, 3L, 5L))
  expect_identical(rows(c("Valiant", "Mazda RX4")), c(6L, 1L))
  for (chosen in list(c(TRUE, FALSE), 30:33, c(-1, 2), "Trabant", 1.5)) {
    expect_error(rows(chosen), "`subset`", class = "bayeskern_error")
  }
})

test_that("NaN and Inf are errors, unless subset removes them", {
  for (name in c("y", "a", "w")) {
    for (value in c(NaN, Inf)) {
      d <- stub_data()
      d[4, name] <- value
      expect_error(
        stub_model(y ~ a, d, weights = w, subset = -1), "in row 4",
        class = "bayeskern_error_value"
      )
      expect_length(stub_model(y ~ a, d, weights = w, subset = -4)$rows, 11)
    }
  }
})

test_that("too few rows are refused, with the reason", {
  d <- stub_data()
  expect_error(stub_model(y ~ a, d[1, ]), "at least 2 rows")
  expect_error(stub_model(y ~ a, d[0, ]), "at least 2 rows")
  expect_error(stub_model(y ~ a, d, weights = 0 + (b == 1)), "at least 2 rows")
  d$b <- NA
  expect_error(stub_model(y ~ a + b, d), "missing values in `b`")
})

test_that("weights must be counts", {
  d <- stub_data()
  expect_error(stub_model(y ~ a, d, weights = w - 1), "negative in row 3")
  expect_error(stub_model(y ~ a, d, weights = 1:3), "`weights` has length 3")
  expect_error(stub_model(y ~ a, d, weights = g), "numeric")
  expect_warning(
    stub_model(y ~ a, d, weights = b / sum(b)),
    class = "bayeskern_warning_weights"
  )
})

test_that("a row needs one of several outcomes, when fitted or added", {
  y <- cbind(u = c(1, NA, NA, 4, 2, 7), v = c(2, 5, NA, NA, 3, 1))
  expect_message(
    fit <- gaussian_process(1:6, y, kern_rbf(1, variance = 1), noise_sd = 1),
    "two outcomes"
  )
  expect_identical(fit$training$response$y, y[-3, ])
  more <- add_observations(fit, 7:9, y[1:3, ])
  expect_identical(more$training$rows, c(1:2, 4:8))
  shares <- stub_family_model(
    1:6, y, as_family(binomial, NULL, NULL), na.action = na.omit
  )
  expect_identical(shares$rows, c(1L, 5L, 6L))
})

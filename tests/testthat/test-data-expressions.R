test_that("terms that learn from the data are repeated on any rows", {
  d <- stub_data()
  d$g <- factor(d$g)
  formulas <- list(
    y ~ poly(a, 2), y ~ poly(a, b, degree = 2), y ~ scale(a) * g,
    y ~ splines::ns(a, 3), y ~ relevel(g, "mid"), y ~ as.integer(g)
  )
  for (f in formulas) {
    result <- expect_silent(stub_model(f, d))
    one <- encode_inputs(result$blueprint, stub_data()[5, ])
    expect_equal(one$x, result$x[5, , drop = FALSE])
    none <- encode_inputs(result$blueprint, d[0, ])
    expect_identical(none$x, result$x[0, , drop = FALSE])
    unknown <- data.frame(a = NA, b = NA, g = NA)
    expect_false(encode_inputs(result$blueprint, unknown)$complete)
  }
})

test_that("poly() works beside missing values, and a term can fill them", {
  d <- stub_data()
  d$a[2] <- NA
  expect_equal(
    stub_model(y ~ poly(a, 2), d)$x, stub_model(y ~ poly(a, 2), d[-2, ])$x
  )
  expect_length(stub_model(y ~ ifelse(is.na(a), 0, a), d)$response$y, 12)
})

test_that("a term that depends on the other rows gives a warning", {
  for (f in list(
    y ~ I(a - mean(a)), y ~ cut(a, 3), y ~ cummax(b), y ~ duplicated(g),
    y ~ I(b == max(b)), y ~ pmin(b, quantile(b, 0.95))
  )) {
    expect_warning(
      stub_model(f, stub_data()),
      class = "bayeskern_warning_formula"
    )
  }
})

test_that("a term that fails is named, with its cause", {
  d <- stub_data()
  expect_error(stub_model(y ~ log(a - 0.25), d), "0.25\\)` is -Inf in row 6")
  expect_error(stub_model(y ~ log(g), d), "Cannot compute `log\\(g\\)`")
  expect_error(stub_model(y ~ diff(a), d), class = "bayeskern_error_length")
  d$a <- paste0(d$a, "%")
  expect_error(stub_model(y ~ log(a), d), class = "bayeskern_error_text")
  expect_error(stub_model(log(a) ~ b, d), class = "bayeskern_error_text")
})

test_that("x can be a matrix, a data frame or a vector", {
  d <- stub_data()
  x <- as.matrix(d[c("a", "b")])
  expect_identical(stub_model(x, d$y)$x, stub_model(d[c("a", "b")], d["y"])$x)
  expect_identical(colnames(stub_model(unname(x), d$y)$x), c("x1", "x2"))
  expect_identical(colnames(stub_model(x = d$a, y = d$y)$x), "x")
  expect_identical(ncol(stub_model(d$g, d$y)$x), 3L)
  expect_error(stub_model(x, d$y[-1]), class = "bayeskern_error_length")
  expect_error(stub_model(x[, 0], d$y), "no columns")
  expect_error(stub_model(list(1, 2), 1:2), "`x`")
})

test_that("row names are kept only if the user chose them", {
  expect_null(stub_model(y ~ a, stub_data())$row_names)
  result <- stub_model(mpg ~ wt, mtcars, subset = 2:3)
  expect_identical(result$row_names, rownames(mtcars)[2:3])
  expect_null(rownames(result$x))
})

test_that("a column that the formula removes plays no part", {
  d <- cbind(stub_data()[1:2], id = NA)
  result <- stub_model(y ~ . - id, d)
  expect_identical(result$blueprint$inputs, "a")
  expect_identical(encode_inputs(result$blueprint, d["a"])$x, result$x)
})

test_that("inputs must be in the data, but the outcome need not be", {
  d <- stub_data()
  outside <- d$b
  short <- 1
  formulas <- list(y ~ outside, y ~ I(a * outside), y ~ short, y ~ t, z ~ a)
  for (f in formulas) {
    expect_error(stub_model(f, d), class = "bayeskern_error_column")
  }
  result <- stub_model(outside ~ a, d)
  expect_identical(result$response$y, outside)
  expect_false(exists("outside", environment(result$blueprint$formula)))
  expect_identical(stub_model(d$y ~ a, d)$response$y, d$y)
})

test_that("formulas that cannot be honoured are refused", {
  d <- stub_data()
  expect_error(stub_model(y ~ a + offset(b), d), "offset")
  expect_error(stub_model(y ~ 1, d), "no inputs")
  expect_error(stub_model(y ~ y + a, d), "input too")
  expect_error(stub_model(y ~ .), class = "bayeskern_error_formula")
  expect_error(stub_model(d$y ~ d$a), "Pass it as `data`")
  expect_error(stub_model(y ~ ., cbind(d, d["a"])), "several columns named `a`")
  d$items <- as.list(d$a)
  expect_error(stub_model(y ~ items, d), class = "bayeskern_error_type")
})

test_that("the variables of a small model are kept for plots", {
  d <- stub_data()
  result <- stub_model(y ~ log(a) + I(a^2), d, subset = b > 3)
  expect_identical(plotted_variables(result), data.frame(a = d$a[d$b > 3]))
  small <- list(result, stub_model(d$a, d$y), stub_model(cbind(d$a, d$b), d$y))
  for (each in small) {
    variables <- plotted_variables(each)
    expect_identical(encode_inputs(each$blueprint, variables)$x, each$x)
  }
  expect_null(plotted_variables(stub_model(y ~ a + b + g, d)))
})

test_that("a row of weight zero is plotted, but does not widen a range", {
  result <- stub_model(c(1:9, 500), 1:10, weights = c(rep(1, 9), 0))
  expect_identical(plotted_variables(result)$x, c(1:9, 500))
  expect_identical(result$blueprint$ranges, list(x = c(1, 9)))
})

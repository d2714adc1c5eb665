test_that("valid arguments are returned", {
  expect_identical(check_choice("a", c("a", "b"), "link"), "a")
  expect_false(check_flag(FALSE, "scale"))
  expect_identical(check_positive(0.1, "sd"), 0.1)
  expect_identical(check_count(3, "folds"), 3)
  expect_identical(check_probability(0.5, "level"), 0.5)
})

test_that("invalid arguments are refused by name", {
  refuses <- function(check, values) {
    for (value in c(values, list(NULL, NA, "text", c(1, 2)))) {
      expect_error(check(value, "it"), "`it`",
        class = "bayeskern_error_argument"
      )
    }
  }
  refuses(check_flag, list(1))
  refuses(check_positive, list(0, -1, Inf))
  refuses(check_count, list(0, 1.5, 1e10))
  refuses(check_probability, list(0, 1))
  expect_error(check_choice("c", c("a", "b"), "link"), '"a", "b", not "c"')
})

test_that("values are described briefly", {
  expect_identical(describe(NULL), "NULL")
  expect_identical(describe(c(1, 2)), "c(1, 2)")
  expect_identical(describe(iris), "a data.frame of length 5")
})

test_that("unknown arguments are named, with a suggestion, and not evaluated", {
  fit <- function(x, ..., weights) check_dots_empty(...)
  expect_null(fit(1, weights = 2))
  expect_error(fit(1, wieghts = stop("evaluated")), "Did you mean `weights`")
  expect_error(fit(1, lengthscale = 2), "`lengthscale`.*`x` and `weights`")
  expect_error(fit(1, 2), "without a name", class = "bayeskern_error_argument")
})

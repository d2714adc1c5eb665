test_that("a fit keeps what its formula needs and not the caller's frame", {
  make <- function(through_do_call) {
    ballast <- seq_len(1e6) + 0
    options <- list(power = 2)
    shift <- 1
    bend <- function(value) {
      ballast <- value + shift
      sqrt(ballast)
    }
    f <- y ~ bend(a) + I(b^options$power)
    if (through_do_call) {
      do.call("stub_model", list(f, stub_data()))
    } else {
      stub_model(f, stub_data())
    }
  }
  for (result in lapply(c(FALSE, TRUE), make)) {
    bytes <- serialize(result, NULL)
    expect_lt(length(bytes), 1e5)
    blueprint <- unserialize(bytes)$blueprint
    expect_setequal(ls(environment(blueprint$formula)), c("bend", "options"))
    expect_identical(encode_inputs(blueprint, stub_data())$x, result$x)
  }
})

test_that("constants are frozen when the model is fitted", {
  power <- 2
  result <- stub_model(y ~ I(a^power), stub_data())
  power <- 3
  expect_identical(encode_inputs(result$blueprint, stub_data())$x, result$x)
})

test_that("trimmed functions keep recursion, defaults and dots", {
  step <- 1
  is_even <- function(n, by = step) n == 0 || is_odd(n - by)
  is_odd <- function(n) n != 0 && is_even(n - 1)
  trimmed <- trim_function(is_even)
  adder <- function(...) function(x) sum(x, ...)
  add_three <- trim_function(adder(step, 2))
  rm(is_even, is_odd, step)
  expect_true(trimmed(4))
  expect_false(trimmed(3))
  expect_identical(add_three(10), 13)
})

test_that("functions from packages still work once trimmed", {
  expect_identical(trim_function(stats::median), stats::median)
  expect_identical(trim_function(exp), exp)
  expect_equal(trim_function(stats::approxfun(0:1, c(0, 4)))(0.25), 1)
  expect_equal(trim_function(Vectorize(function(x) max(x, 2)))(1:3), c(2, 2, 3))
})

test_that("only names that are not local count as free", {
  code <- quote(function(x, k = default) {
    total <- start + x[, 1]
    for (i in items) total <- total + i * settings$size
    stats::sd(total)
  })
  expect_setequal(
    variable_names(list(code)), c("default", "start", "items", "settings")
  )
})

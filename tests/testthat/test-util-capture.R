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

test_that("a package's S4 generic works in a formula, a kernel and a reader", {
  skip_if_not_installed("Matrix")
  mean <- Matrix::mean
  colSums <- Matrix::colSums # nolint: object_name_linter.
  kernel <- kern_function(function(x, z) exp(-mean((x - z)^2)))
  formula <- Volume ~ Height + I(colSums(rbind(Girth, Height)))
  plain <- kernel_ridge(
    Volume ~ Height + I(Girth + Height), trees,
    kern_function(function(x, z) exp(-sum((x - z)^2) / 2))
  )
  expect_close(fitted(kernel_ridge(formula, trees, kernel)), fitted(plain))
  read <- function(rows) transform(rows, Girth = Girth + mean(0:2))
  expect_same_on_cluster(function() {
    list(
      cv_fit(kernel_ridge(formula, trees, kernel), folds = 2)$predictions,
      coef(bayes_lm(formula, in_chunks(trees, 2, read)))
    )
  })
})

test_that("a user's S4 generic is saved with what its methods need", {
  saved <- in_new_session(quote({
    helper <- function(x) sqrt(x)
    setGeneric("bend", function(x) standardGeneric("bend"))
    setMethod("bend", "numeric", function(x) helper(x))
    serialize(bayeskern::bayes_lm(dist ~ bend(speed), cars), NULL)
  }))
  plain <- bayes_lm(dist ~ sqrt(speed), cars)
  expect_close(predict(unserialize(saved), cars), fitted(plain))
})

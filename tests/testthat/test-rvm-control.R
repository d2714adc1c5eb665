test_that("a control holds what it was given", {
  control <- rvm_control("reestimate", 30, 0.5, 7, TRUE)
  expect_s3_class(control, "bayeskern_rvm_control")
  expect_identical(unclass(control), list(
    algorithm = "reestimate", candidates = 30, tolerance = 0.5,
    max_iterations = 7L, verbose = TRUE
  ))
})

test_that("the defaults are the documented ones", {
  expect_identical(
    rvm_control()[c("algorithm", "candidates", "tolerance")],
    list(algorithm = "sequential", candidates = "auto", tolerance = 0.01)
  )
})

test_that("a bad setting is refused by name", {
  bad <- list(
    algorithm = list("fast", NA, 1, c("sequential", "reestimate")),
    candidates = list("some", 0, 2.5, Inf, NA, NULL, c(5, 6)),
    tolerance = list(0, -1, Inf, NA, "1"),
    max_iterations = list(0, 1.5, 1e10, NA),
    verbose = list(NA, 1, "yes")
  )
  for (name in names(bad)) {
    for (value in bad[[name]]) {
      expect_refusal(do.call(rvm_control, setNames(list(value), name)), name)
    }
  }
  expect_refusal(rvm_control(tolerence = 1), "Did you mean.*tolerance")
})

test_that("a hyperprior is read by name or in order", {
  control <- rvm_control("reestimate")
  expected <- c(shape = 1, rate = 2)
  expect_identical(as_hyperprior(1:2, control), expected)
  expect_identical(as_hyperprior(rev(expected), control), expected)
})

test_that("a bad hyperprior is refused", {
  control <- rvm_control("reestimate")
  bad <- list(1, 1:3, c(-1, 1), c(1, NA), c(1, Inf), c(shape = 1, scale = 1))
  for (value in bad) {
    expect_refusal(
      cars_fit(hyperprior = value, control = control), "hyperprior"
    )
  }
})

test_that("the sequential solver refuses a hyperprior, with the way out", {
  expect_refusal(cars_fit(hyperprior = c(0, 1)), "reestimate")
})

test_that("a fit is a plain list with a format version", {
  fit <- cars_fit()
  expect_s3_class(fit, c("bayeskern_rvm", "bayeskern_fit"), exact = TRUE)
  expect_identical(fit$format_version, 3L)
  expect_false(any(rapply(fit, typeof) == "externalptr"))
})

test_that("a saved fit predicts as before", {
  path <- withr::local_tempfile()
  for (task in case_tasks) {
    case <- new_case(task)
    saveRDS(case$fit, path)
    expect_identical(
      predict(readRDS(path), case$new_x, "latent", se.fit = TRUE),
      predict(case$fit, case$new_x, "latent", se.fit = TRUE)
    )
  }
})

test_that("a fit does not hold its caller's frame", {
  size_beside <- function(bystander, without = character()) {
    force(bystander)
    power <- 2
    fits <- list(
      rvm(dist ~ I(speed^power), cars, kern_rbf(1)),
      rvm(cars["speed"], cars$dist, kern_rbf(1))
    )
    length(serialize(lapply(fits, replace, without, NULL), NULL))
  }
  expect_identical(size_beside(double(1e5)), size_beside(0))
  expect_lt(size_beside(0, without = "calibration"), 1e5)
  expect_lt(size_beside(0), 8e5)
})

test_that("a fit grows in proportion to its rows", {
  size <- function(count) {
    length(serialize(new_case("regression", count = count)$fit, NULL))
  }
  expect_lt(size(2000), 10 * size(200))
})

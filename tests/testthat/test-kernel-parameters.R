x <- kernel_points()

test_that("hyperparameters have unique names, roles and groups", {
  kernel <- kern_rbf(ard = TRUE, columns = 3:2) * kern_periodic(period = 2) +
    kern_rbf(learn(3))
  parameters <- kernel_parameters(prepare_kernel(kernel, x))
  expect_named(parameters$value, c(
    "rbf1.lengthscale.c", "rbf1.lengthscale.b", "rbf1.variance",
    "periodic.lengthscale", "periodic.period", "periodic.variance",
    "rbf2.lengthscale", "rbf2.variance"
  ))
  expect_identical(parameters$group, c(1L, 1:7))
  expect_identical(which(parameters$role == "lengthscale"), c(1L, 2L, 4L, 7L))
  expect_identical(which(!parameters$learned), 5L)
})

test_that("no kernel has no hyperparameters", {
  expect_identical(
    kernel_parameters(NULL),
    list(
      value = double(), learned = logical(), role = character(),
      group = integer(), leaf = integer(), lower = double(), upper = double()
    )
  )
  expect_null(with_starting_values(NULL, x))
  expect_null(with_parameters(NULL, double()))
  expect_null(hold_scale(NULL))
  expect_null(kernel_peak(NULL))
})

test_that("exactly the scales that cannot be identified are held", {
  free <- function(kernel, ...) {
    parameters <- kernel_parameters(hold_scale(kernel, ...))
    which(parameters$learned[parameters$role == "variance"])
  }
  k <- kern_linear()
  expect_identical(free(k), integer())
  expect_identical(free(k + k + k), 2:3)
  expect_identical(free(k + kern_linear(2)), 1L)
  expect_identical(free(k + 2 * k), 1L)
  expect_identical(free(k * k + k * k), 3L)
  expect_identical(free((k + k) * (k + k)), c(2L, 4L))
  expect_identical(free(exp(k) + k^2), 1:2)
  expect_identical(free(k * k, overall = FALSE), 1L)
  expect_identical(free(kern_normalize(k + k), overall = FALSE), 2L)
})

start <- function(kernel, x) {
  kernel_parameters(with_starting_values(prepare_kernel(kernel, x), x))$value
}

test_that("starts follow each column's unit, and differ between equal terms", {
  kernel <- kern_rbf(ard = TRUE)
  units <- c(1, 10, 1000)
  expect_equal(start(kernel, t(t(x) * units)), start(kernel, x) * c(units, 1))
  widths <- start(kern_rbf() + kern_rbf(), x)[c(1, 3)]
  expect_gt(max(widths), 2 * min(widths))
})

test_that("a new kind of hyperparameter starts at 1", {
  own <- list(roughness = as_hyperparameter(NULL, "roughness"))
  expect_identical(start(new_kernel("linear", 2, NULL, own), x)[[1]], 1)
})

test_that("starting values come from the data, and leave given ones alone", {
  kernel <- kern_rational_quadratic(columns = 1) + kern_linear() +
    kern_periodic(learn(3)) + kern_sigmoid() + kern_polynomial(offset = NULL)
  values <- start(kernel, x)
  expect_true(all(values > 0))
  expect_identical(values[["periodic.lengthscale"]], 3)
  expect_equal(values[["linear.variance"]], 1 / mean(rowSums(x^2)))
  powers <- c(1, 0, 0, -2, 0, 1, 0, -2, 0, 0, 2, -4)
  expect_equal(start(kernel, 10 * x), values * 10^powers)
})

test_that("only kernels that decay from a constant have a peak", {
  peak <- function(kernel) kernel_peak(prepare_kernel(kernel, x))
  expect_identical(peak(kern_exponential(1, 2)), 2)
  expect_identical(peak(3 * kern_matern(1) + kern_rational_quadratic(1, 2)), 5)
  expect_identical(peak(kern_rbf(1, 2)^2 * kern_periodic(1, 3)), 12)
  expect_identical(peak(kern_warp(kern_rbf(1, 2), exp)), 2)
  expect_null(peak(kern_periodic(1)))
  expect_null(peak(kern_rbf(1) + 1))
  expect_null(peak(kern_rbf(1) * kern_linear()))
  expect_null(peak(exp(kern_rbf(1))))
})

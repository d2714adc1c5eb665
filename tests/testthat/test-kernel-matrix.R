test_that("columns are chosen by name or position, a factor as one", {
  rows <- iris[c(1, 2, 60, 130), 5:1]
  same_species <- outer(rows$Species, rows$Species, "==") + 0
  expected <- same_species * kernel_matrix(kern_rbf(1:2), rows[c(5, 2)])
  by_name <- kern_linear(columns = "Species") *
    kern_rbf(1:2, columns = c("Sepal.Length", "Petal.Width"))
  by_place <- kern_linear(columns = 1) * kern_rbf(1:2, columns = c(5, 2))
  expect_equal(kernel_matrix(by_name, rows), expected)
  expect_equal(kernel_matrix(by_place, rows), expected)
  for (columns in list("species", 6)) {
    expect_error(
      kernel_matrix(kern_linear(columns = columns), rows), "Sepal.Width",
      class = "bayeskern_error_column"
    )
  }
})

test_that("a model's kernel sees only its columns", {
  kernel <- kern_rbf(2, columns = c("wt", "factor(cyl)"))
  fit <- allow_unread(rvm(mpg ~ hp + factor(cyl) + wt, mtcars, kernel))
  alone <- rvm(mpg ~ wt + factor(cyl), mtcars, kernel = kern_rbf(2))
  expect_equal(fitted(fit), fitted(alone))
})

test_that("two sets are matched by name and by label", {
  x <- data.frame(a = c(1, 2), g = c("u", "v"))
  y <- data.frame(g = factor(c("w", "v")), a = c(3, 4))
  expect_equal(kernel_matrix(kern_linear(), x, y), rbind(c(3, 4), c(6, 9)))
  others <- list(y[1], data.frame(a = 1, b = "u"), data.frame(a = 1, g = 1))
  for (other in others) {
    expect_error(kernel_matrix(kern_linear(), x, other), "same columns")
  }
})

test_that("unusable inputs are refused", {
  k <- kern_rbf(1)
  expect_error(kernel_matrix(k, c(1, NA)), class = "bayeskern_error_missing")
  expect_error(kernel_matrix(k, c(1, Inf)), class = "bayeskern_error_value")
  expect_error(kernel_matrix(k, double()), class = "bayeskern_error_rows")
  expect_error(kernel_matrix(k, NULL), class = "bayeskern_error_argument")
  expect_error(kernel_matrix(kern_rbf, 1), class = "bayeskern_error_argument")
  expect_error(kernel_matrix(k, 1:1e5), class = "bayeskern_error_memory")
})

test_that("check_kernel() finds asymmetry and negative eigenvalues", {
  indefinite <- check_kernel(kern_precomputed(), rbind(c(1, 3), c(3, 1)))
  expect_equal(unclass(indefinite), list(
    valid = FALSE, symmetric = TRUE, positive_semidefinite = FALSE,
    smallest_eigenvalue = -2
  ))
  expect_output(print(indefinite), "is symmetric and NOT positive.*-2")
  skewed <- check_kernel(kern_precomputed(), rbind(c(1, 0.5), c(0, 1)))
  expect_false(skewed$symmetric || skewed$valid)
  expect_false(check_kernel(kern_spline(), -10:10)$valid)
  expect_error(
    check_kernel(kern_set(FALSE), list(1:2000)),
    class = "bayeskern_error_numerical"
  )
})

test_that("named inputs label the matrix", {
  values <- kernel_matrix(kern_set(), list(a = 1:2, b = 3), list(c = 2:3))
  expect_identical(dimnames(values), list(c("a", "b"), "c"))
  expect_null(dimnames(kernel_matrix(kern_rbf(1), 1:2)))
  expect_null(dimnames(kernel_matrix(kern_rbf(1), cars[1:2, ])))
})

test_that("kernels and bases can be plotted", {
  withr::local_pdf(NULL)
  kernel <- kern_rbf() * kern_periodic(period = 1)
  expect_identical(expect_invisible(plot(kernel, main = "k")), kernel)
  expect_invisible(plot(kern_string(), month.name))
  expect_invisible(plot(basis_gaussian() + basis_linear(), xlim = c(0, 10)))
  expect_equal(graphics::par("usr")[1:2], c(-0.4, 10.4))
  expect_error(plot(kern_set()), "inputs", class = "bayeskern_error_argument")
})

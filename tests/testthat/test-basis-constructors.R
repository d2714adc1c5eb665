x <- kernel_points()

test_that("a polynomial basis has every product once, by name", {
  a <- x[, "a"]
  b <- x[, "b"]
  expect_equal(
    basis_matrix(basis_constant() + basis_polynomial(2, columns = 1:2), x),
    cbind(constant = 1, a, b, "a^2" = a^2, "a:b" = a * b, "b^2" = b^2)
  )
  expect_identical(ncol(basis_matrix(basis_polynomial(4), x)), 34L)
  expect_equal(
    basis_matrix(basis_polynomial(2, FALSE, c("b", "a")), x),
    cbind(b, a, "b^2" = b^2, "a^2" = a^2)
  )
  expect_identical(basis_matrix(basis_linear(), x), x)
})

test_that("Gaussian and sigmoid bases follow their formulas", {
  centres <- x[1:4, ] + 0.2
  gaussians <- kernel_matrix(kern_rbf(0.8), x, centres)
  evaluate <- function(basis, x) unname(basis_matrix(basis, x))
  expect_equal(evaluate(basis_gaussian(centres[, 3:1], 0.8), x), gaussians)
  expect_equal(
    evaluate(basis_gaussian(centres, 0.8, normalize = TRUE), x),
    proportions(gaussians, 1)
  )
  expect_equal(
    evaluate(basis_sigmoid(centres[, 1:2], 0.3, columns = 1:2), x),
    plogis(cbind(
      outer(x[, 1], centres[, 1], "-"), outer(x[, 2], centres[, 2], "-")
    ) / 0.3)
  )
})

test_that("bases stay finite far from their centres, in blocks of any size", {
  inputs <- c(-1e6, seq(0, 1, length.out = 300), 1e6)
  shares <- basis_matrix(basis_gaussian(0:59 / 59, normalize = TRUE), inputs)
  expect_equal(rowSums(shares), rep(1, 302))
  expect_equal(shares[cbind(c(1, 302), c(1, 60))], c(1, 1))
  expect_equal(
    unname(basis_matrix(basis_sigmoid(0:1), c(-1e6, 1e6))), matrix(0:1, 2, 2)
  )
})

test_that("centres go on a grid or on clusters, without random numbers", {
  withr::local_seed(1)
  state <- .Random.seed
  expect_equal(
    basis_matrix(basis_gaussian(5), 0:8),
    basis_matrix(basis_gaussian(c(0, 2, 4, 6, 8), 2), 0:8)
  )
  expect_identical(ncol(basis_matrix(basis_gaussian(2, 1, "grid"), x)), 8L)
  corners <- cbind(c(0, 10, 20), c(0, 10, 0))
  clumps <- rbind(corners + 0.5, corners - 0.5)
  expect_equal(
    basis_matrix(basis_gaussian(3), clumps),
    basis_matrix(basis_gaussian(corners, sqrt(200)), clumps)
  )
  sizes <- vapply(c(1, 6, 50), function(count) {
    ncol(basis_matrix(basis_gaussian(count), clumps))
  }, 0L)
  expect_identical(sizes, c(1L, 6L, 6L))
  expect_identical(.Random.seed, state)
})

test_that("a function's columns get names, and no name recurs", {
  basis <- basis_function(sin, "a") +
    basis_function(function(x) unname(x[, 1:2])) +
    basis_linear("a") + basis_function(function(x) cbind(a = x[, 2] > 0))
  values <- basis_matrix(basis, x)
  expect_identical(colnames(values), c("f(a)", "f1", "f2", "a", "a.1"))
  expect_equal(values[, 1], sin(x[, 1]))
  expect_equal(c(basis_matrix(basis_function(nchar), c("a", "abc"))), c(1, 3))
})

test_that("a basis prints as its code, and a bad one is named", {
  code <- "basis_gaussian(centres = 5) + basis_linear(columns = 2)"
  expect_output(print(eval(str2lang(code))), code, fixed = TRUE)
  calls <- alist(
    degree = basis_polynomial(0), centres = basis_gaussian(0.5),
    centres = basis_sigmoid(c(1, NA)), lengthscale = basis_gaussian(3, 0),
    placement = basis_gaussian(placement = "random"), "`f`" = basis_function(1),
    joined = basis_linear() * basis_linear(),
    basis = basis_matrix(kern_rbf(), x),
    centres = basis_matrix(basis_gaussian(1:2), x),
    limit = basis_matrix(basis_polynomial(200), x),
    limit = basis_matrix(basis_gaussian(100, placement = "grid"), x)
  )
  for (place in seq_along(calls)) {
    expect_error(
      eval(calls[[place]]), names(calls)[place], class = "bayeskern_error"
    )
  }
})

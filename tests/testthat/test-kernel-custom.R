x <- kernel_points()

test_that("a function of two inputs meets the contract", {
  cauchy <- function(x, z) 1 / (1 + sum((x - z)^2))
  expect_kernel_contract(kern_function(cauchy), x, cauchy)
  expect_kernel_contract(
    kern_function(tcrossprod, vectorized = TRUE) * kern_rbf(1), x,
    function(x, z) sum(x * z) * plain_rbf(x, z, 1)
  )
  alike <- function(x, z) nchar(x) == nchar(z)
  expect_kernel_contract(
    kern_function(alike), c("a", "bb", "cc", "d"),
    function(x, z) alike(x, z) + 0
  )
})

test_that("kernlab's kernel objects work", {
  skip_if_not_installed("kernlab")
  expect_kernel_contract(
    kern_function(kernlab::rbfdot(0.5)), x, function(x, z) plain_rbf(x, z, 1)
  )
  spectrum <- kernlab::stringdot(length = 2)
  words <- c("banana", "bandana", "cabana")
  expect_equal(
    kernel_matrix(kern_function(spectrum), words),
    by_definition(spectrum, words)
  )
})

test_that("a function fits as the built-in kernel does, with threads on", {
  withr::local_options(bayeskern.threads = 2)
  inputs <- seq(-5, 5, length.out = 300)
  y <- sin(inputs) + cos(1:300 * 50) / 10
  gaussian <- function(x, z) exp(-2 * outer(x[, 1], z[, 1], "-")^2)
  own <- rvm(inputs, y, kern_function(gaussian, vectorized = TRUE))
  expect_equal(
    fitted(own), fitted(rvm(inputs, y, kern_rbf(0.5))), tolerance = 0.01
  )
})

test_that("a function's failures are reported as its own", {
  kernels <- list(
    "no such gene" = kern_function(function(x, z) stop("no such gene")),
    "one finite number" = kern_function(function(x, z) c(x, z)),
    "one finite number" = kern_function(function(x, z) "a"),
    "one finite number" = kern_function(function(x, z) NaN),
    "one finite number" = kern_function(function(x, z) 1, vectorized = TRUE),
    "scale = FALSE" = kern_warp(kern_rbf(1), function(x) ifelse(x > 0, x, NA)),
    "for each of" = kern_modulate(kern_rbf(1), sum),
    "not 2" = kern_modulate(kern_rbf(1), function(x) cbind(x, x))
  )
  for (place in seq_along(kernels)) {
    expect_error(
      rvm(dist ~ speed, cars, kernel = kernels[[place]]), names(kernels)[place],
      class = "bayeskern_error_function"
    )
  }
})

test_that("a kernel keeps what its function needs, and nothing else", {
  kernel <- local({
    ballast <- stats::runif(1e5)
    width <- length(ballast) / 1e5
    kern_function(function(x, z) exp(-abs(x - z) / width))
  })
  saved <- serialize(kernel, NULL)
  expect_lt(length(saved), 1e4)
  expect_equal(
    kernel_matrix(unserialize(saved), 1:3),
    kernel_matrix(kern_exponential(1), 1:3)
  )
})

test_that("the kernel of a basis meets the contract", {
  basis <- basis_polynomial(2, interactions = FALSE) + basis_constant()
  expect_kernel_contract(kern_features(basis, 2), x, function(x, z) {
    2 * (1 + sum(x * z) + sum(x^2 * z^2))
  })
})

test_that("a precomputed matrix meets the contract", {
  gram <- kernel_matrix(kern_rbf(1), x)
  expect_kernel_contract(kern_precomputed(3), gram, function(x, z) {
    3 * x[which.max(z)]
  })
  expect_identical(
    kernel_matrix(kern_precomputed(), gram[2:3, ], gram), gram[2:3, ]
  )
})

test_that("a precomputed matrix fits and predicts as its kernel does", {
  kernel <- kern_rbf(6)
  gram <- kernel_matrix(kernel, cars$speed)
  new <- kernel_matrix(kernel, c(8, 21.5), cars$speed)
  y <- replace(cars$dist, 7, NA)
  fit <- function(x, kernel, ...) {
    rvm(x, y, kernel, subset = 50:4, weights = rep(0:4, 10), ...)
  }
  direct <- fit(cars$speed, kernel, scale = FALSE)
  given <- fit(gram, kern_precomputed())
  expect_equal(relevance_vectors(given), relevance_vectors(direct))
  expect_equal(predict(given, new), predict(direct, c(8, 21.5)))

  new[, -relevance_vectors(given)$index] <- 0
  expect_equal(predict(given, rbind(NA, new)), predict(direct, c(NA, 8, 21.5)))
  expect_equal(predict(given, new[1, ]), predict(direct, 8))
  expect_error(
    predict(given, new[, -1]), "50", class = "bayeskern_error_column"
  )
  expect_error(
    rvm(gram[, -1], y, kern_precomputed()), "square",
    class = "bayeskern_error_column"
  )

  table <- data.frame(dist = cars$dist, gram = I(gram))
  in_formula <- rvm(dist ~ gram, table, kernel = kern_precomputed())
  expect_equal(
    predict(in_formula, table[2:3, ]), fitted(in_formula)[2:3],
    ignore_attr = TRUE
  )
})

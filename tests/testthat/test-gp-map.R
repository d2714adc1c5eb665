# A candidate with every kind of parameter, on two blocks and three classes.
full_candidate <- function(nu) {
  x <- cbind(matrix(rnorm(150), 50), sample(4, 50, TRUE))
  sample <- list(
    rows = 1:50, block = rep(1:2, c(30, 20)), outcomes = matrix(rnorm(100), 50),
    noise = runif(50, 0.5, 2), least = 0
  )
  candidate <- list(
    x = x, sample = sample, nu = nu, coded = 1, own = c(3L, 1L),
    scales = c(0.5, 1, 2)
  )
  counts <- c(1, 1, 1, 3, 6, 4)
  with_more_parameters(
    candidate, rep(map_roles, counts), rnorm(16, sd = 0.4), 0.1, 2
  )
}

dense_posterior <- function(candidate, point) {
  v <- by_role(candidate, point)
  x <- candidate$x[, 1:3]
  z <- cbind(
    x %*% (candidate$scales * matrix(v$direction, 3)), t(t(x) * exp(v$stretch)),
    outer(candidate$x[, 4], 1:4, "==")
  )
  own <- matrix(exp(v$own), 2)
  joint <- kern_matern(exp(v$width), exp(v$variance), nu = candidate$nu)
  gram <- 1 + diag(exp(2 * v$noise) * candidate$sample$noise) +
    kernel_matrix(joint, z) +
    kernel_matrix(kern_rbf(own[1, 1], own[2, 1]), x[, 3]) +
    kernel_matrix(kern_rbf(own[1, 2], own[2, 2]), x[, 1])
  gram <- gram * outer(candidate$sample$block, candidate$sample$block, "==")
  y <- candidate$sample$outcomes
  -sum(y * solve(gram, y)) / 2 - c(determinant(2 * pi * gram)$modulus) -
    sum((point - 0.1)^2) / 8
}

test_that("the posterior of a map has the dense value and gradient", {
  withr::local_seed(1)
  for (nu in matern_smoothnesses) {
    candidate <- full_candidate(nu)
    point <- candidate$parameters$value
    dense <- function(point) dense_posterior(candidate, point)
    expected <- with_differences(dense, 1e-5)(point)
    found <- map_posterior(candidate, point)
    expect_close(found$value, expected$value, 1e-8)
    expect_close(found$gradient, expected$gradient, 1e-6)
  }
})

test_that("rows that differ only by rounding leave a rough gradient sound", {
  withr::local_seed(1)
  candidate <- full_candidate(0.5)
  gradient <- function(gap) {
    candidate$x[2, ] <- candidate$x[1, ] + c(gap, 0, 0, 0)
    map_posterior(candidate, candidate$parameters$value)$gradient
  }
  expect_close(gradient(1e-15), gradient(0), 1e-6)
})

test_that("Laplace's evidence is near the integral over the parameters", {
  withr::local_seed(1)
  x <- matrix(runif(120, -2, 2))
  sample <- list(
    rows = 1:120, block = rep(1, 120), noise = rep(1, 120), least = 0,
    outcomes = sin(5 * x) + rnorm(120, sd = 0.3)
  )
  best <- plain_candidate(x, sample, 1.5)
  mode <- best$parameters$value
  root <- 1.3 * chol(solve(map_posterior(best, mode)$information))
  normals <- matrix(rnorm(600), 200)
  logs <- apply(normals, 1, function(normal) {
    map_posterior(best, mode + c(normal %*% root))$value + sum(normal^2) / 2
  })
  integral <- max(logs) + log(mean(exp(logs - max(logs)))) +
    sum(log(diag(root) / best$parameters$sd))
  expect_lt(abs(best$evidence - integral), 1)
})

test_that("blocks share no row, and reach from neighbours to all the rows", {
  withr::local_seed(1)
  for (count in c(2, 400, 401, 1000, 50000)) {
    z <- matrix(runif(count))
    blocks <- neighbour_blocks(z, seq_len(count))
    rows <- unlist(blocks)
    expect_false(anyDuplicated(rows) > 0)
    expect_length(rows, min(count, most_blocks * most_block_rows))
  }
  spans <- vapply(blocks, function(block) diff(range(z[block])), 0)
  expect_false(is.unsorted(spans))
  expect_lt(spans[1], 1.2 * most_block_rows / 50000)
  expect_gt(spans[most_blocks], 0.95)
})

test_that("the core refuses terms that do not suit the outcomes", {
  x <- matrix(1:6 + 0, 3)
  term <- list(
    left = x, right = x, nu = 1.5, lengthscale = 1, variance = 1,
    tangents = x, moved = 1:2
  )
  evidence <- function(..., noise = rep(1, 3)) {
    terms <- list(utils::modifyList(term, list(...)))
    call_core(cpp_map_evidence, terms, x, noise)
  }
  expect_length(evidence()$gradient, 5)
  expect_refusal(evidence(noise = 1), "noise", "core")
  expect_refusal(evidence(moved = 1L), "suit", "core")
  expect_refusal(evidence(right = x[1:2, ]), "suit", "core")
  expect_error(evidence(moved = c(1L, 3L)), class = "bayeskern_error_core")
})

test_that("a polynomial is found from few rows without noise", {
  withr::local_seed(1)
  for (columns in 3:4) {
    x <- matrix(runif(230 * columns, -1, 1), 230)
    y <- rowSums(x^2) + x[, 1]
    seen <- seq_len(7 * columns)
    fit <- gaussian_process(x[seen, ], y[seen], kern_rbf())
    expect_lt(sd(predict(fit, x) - y), 0.02 * sd(y))
  }
})

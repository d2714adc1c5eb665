test_that("a pilot is a kernel ridge regression, and leaves rows out exactly", {
  withr::local_seed(1)
  z <- matrix(rnorm(90), 30)
  targets <- list(weights = runif(30, 0.5, 2), values = sin(z[, 1:2]))
  targets$labels <- rep(1:2, 15)
  pilot <- new_pilot(rough_pilot, z, targets)
  gram <- exp(-as.matrix(dist(z)) / (rough_pilot$width * pilot$distance))
  from_others <- function(row) {
    ridges <- diag(rough_pilot$ridge / targets$weights[-row])
    system <- rbind(cbind(gram[-row, -row] + ridges, 1), c(rep(1, 29), 0))
    c(gram[row, -row], 1) %*% solve(system, rbind(targets$values[-row, ], 0))
  }
  expect_close(pilot$left_out, t(sapply(1:30, from_others)))
})

test_that("slopes by the inputs agree with finite differences", {
  withr::local_seed(1)
  centres <- matrix(rnorm(60), 20)
  at <- matrix(rnorm(330), 110)
  coefficients <- matrix(rnorm(40), 20)
  kernels <- list(
    kern_exponential(2, 3), kern_rbf(c(1, 2, 3), 1),
    kern_matern(0.7, 2, nu = 1.5)
  )
  for (kernel in lapply(kernels, prepare_kernel, centres)) {
    differences <- sapply(1:3, function(column) {
      moved <- function(step) {
        at[, column] <- at[, column] + step
        kernel_values(kernel, at, centres) %*% coefficients
      }
      (moved(1e-5) - moved(-1e-5)) / 2e-5
    })
    sources <- as_sources(list(bind_kernel(kernel, at, centres)))
    slopes <- call_core(cpp_input_slopes, sources, coefficients)
    expect_close(slopes, differences, 1e-6)
  }
  expect_refusal(call_core(cpp_input_slopes, sources, diag(3)), "cent", "core")
})

test_that("a metric finds the columns, or the direction, that matter", {
  withr::local_seed(1)
  x <- matrix(rnorm(2400), 300)
  metric_of <- function(y) {
    targets <- list(weights = rep(1, 300), values = cbind(y + rnorm(300) / 10))
    learn_metric(tuned_pilot(rough_pilot, x, targets), targets)
  }
  stretches <- rowSums(cbind(metric_of(x[, 2] * x[, 7])$projection)^2)
  expect_gt(sum(stretches[c(2, 7)]) / sum(stretches), 0.9)
  direction <- rep(c(1, -1), 4) / sqrt(8)
  projection <- metric_of(sin(2 * x %*% direction))$projection
  expect_gt(sum((direction %*% projection)^2) / sum(projection^2), 0.9)
  expect_null(metric_of(rnorm(300)))
})

test_that("the main directions of few wide rows span them", {
  x <- withr::with_seed(1, matrix(rnorm(30 * 250), 30))
  directions <- main_directions(x)
  expect_close(crossprod(directions), diag(30))
  expect_close(x %*% tcrossprod(directions), x)
})

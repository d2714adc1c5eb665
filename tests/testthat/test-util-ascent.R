ascend_from <- function(objective, point, upper = Inf, max_steps = 200) {
  ascend(
    function(point, near) objective(point), point,
    list(lower = -Inf, upper = upper), diag(length(point)), 1e-9, max_steps,
    function(...) NULL
  )
}

rosenbrock <- function(point) {
  bend <- point[2] - point[1]^2
  list(
    value = -100 * bend^2 - (1 - point[1])^2,
    gradient = c(400 * point[1] * bend + 2 * (1 - point[1]), -200 * bend)
  )
}

test_that("it follows Rosenbrock's valley, and learns the curvature", {
  best <- ascend_from(rosenbrock, c(-1.2, 1))
  expect_true(best$converged)
  expect_close(best$point, c(1, 1), 1e-3)
  expect_close(best$curvature, c(802, -400, -400, 200), 0.1)
  expect_false(ascend_from(rosenbrock, c(-1.2, 1), max_steps = 3)$converged)
})

test_that("it stops at a limit, and moves along it", {
  best <- ascend_from(rosenbrock, c(-1.2, 1), upper = c(0.5, Inf))
  expect_close(best$point, c(0.5, 0.25), 1e-4)
})

test_that("it steps back from points that fail", {
  best <- ascend_from(function(point) {
    if (point > 1.1) abort("numerical", "Overflow.")
    list(value = -5 * (point - 1)^2, gradient = -10 * (point - 1))
  }, 0)
  expect_close(best$point, 1, 1e-4)
})

test_that("central differences serve where there is no gradient", {
  objective <- with_differences(function(point) rosenbrock(point)$value)
  point <- c(-1, 2)
  expect_close(objective(point)$gradient, rosenbrock(point)$gradient, 1e-4)
})

test_that("a grid finds the highest of several peaks, or an end", {
  waves <- function(x) cos(x) - (x - 4 * pi)^2 / 100
  expect_close(maximise_on_grid(waves, 0:20), 4 * pi, 1e-6)
  expect_identical(maximise_on_grid(identity, c(0, 1, 1)), 1)
})

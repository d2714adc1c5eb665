test_that("a Matern kernel of infinite smoothness is the Gaussian one", {
  expect_identical(
    kernel_matrix(kern_matern(2, nu = Inf), 1:4),
    kernel_matrix(kern_rbf(2), 1:4)
  )
  expect_output(print(kern_matern(nu = NULL)), "nu = NULL.*lengthscale, nu")
  expect_refusal(kernel_matrix(kern_matern(1, nu = NULL), 1:3), "`nu` has no")
  expect_refusal(kern_matern(nu = NA), "nu")
})

test_that("a process learns the smoothness, exactly and from neighbours", {
  for (nu in c(0.5, 1.5, Inf)) {
    for (count in c(400, 3000)) {
      case <- field_case(count, function(x) random_field(x, 0.2, nu), 0.03)
      fit <- gaussian_process(case$x, case$y, kern_matern(nu = NULL))
      expect_identical(hyperparameters(fit)[["nu"]], nu)
    }
  }
  expect_output(print(fit), "nu = Inf")
  expect_false(any(learns_smoothness(learned_kernel(fit))))
  expect_true(learns_smoothness(learned_kernel(fit, hold = FALSE)))
})

test_that("the smoothness is the one of highest evidence, for each term", {
  withr::local_seed(1)
  x <- matrix(runif(300), ncol = 2)
  y <- random_field(x[, 1, drop = FALSE], 0.3, 0.5) + sin(9 * x[, 2]) +
    rnorm(150, sd = 0.05)
  fit_at <- function(first, second) {
    kernel <- kern_matern(0.3, 1, columns = 1, nu = first) +
      kern_matern(0.3, 1, columns = 2, nu = second)
    gaussian_process(x, y, kernel, noise_sd = 0.05, scale = FALSE)
  }
  grid <- expand.grid(first = matern_smoothnesses, second = matern_smoothnesses)
  evidence <- vapply(Map(fit_at, grid$first, grid$second), log_evidence, 0)
  fit <- fit_at(NULL, NULL)
  expect_close(log_evidence(fit), max(evidence))
  expect_equal(
    unname(hyperparameters(fit)[c("matern1.nu", "matern2.nu")]),
    unlist(grid[which.max(evidence), ], use.names = FALSE)
  )
})

test_that("other models, and several outcomes, take a process's smoothness", {
  kernel <- kern_matern(nu = NULL)
  for (nu in c(0.5, Inf)) {
    case <- field_case(150, function(x) random_field(x, 0.2, nu), 0.02, 1)
    fits <- list(
      rvm(case$x, case$y, kernel), kernel_ridge(case$x, case$y, kernel),
      gaussian_process(case$x, cbind(a = case$y, b = 1 - case$y), kernel)
    )
    for (fit in fits) expect_identical(fit$design$kernel$settings$nu, nu)
  }
  expect_refusal(nadaraya_watson(case$x, case$y, kernel), "`nu` has no")
})

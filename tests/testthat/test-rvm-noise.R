surface <- function(count, noise_sd = 0, unit = 1) {
  rows <- data.frame(a = runif(count, -5, 5), b = runif(count, -5, 5))
  rows$truth <- unit * sin(rows$a) * cos(rows$b / 2)
  rows$y <- rows$truth + rnorm(count, sd = noise_sd)
  rows
}

test_that("many rows without noise take few vectors, and honest error bars", {
  withr::local_seed(1)
  for (unit in c(1, 1e6)) {
    fit <- rvm(y ~ a + b, surface(3000, unit = unit))
    new <- surface(1000, unit = unit)
    band <- predict(fit, new, interval = "confidence")
    expect_lt(sqrt(mean((band[, "fit"] - new$y)^2)), 3e-4 * unit)
    expect_lt(nrow(relevance_vectors(fit)), 250)
    expect_gt(mean(band[, "lwr"] < new$y & new$y < band[, "upr"]), 0.9)
  }
})

test_that("a noise below that for choosing is still reported as it is", {
  rows <- withr::with_seed(1, surface(3000, 1.5e-4))
  fit <- rvm(y ~ a + b, rows)
  expect_gt(choosing_noise(fit$family, 3000), 2e-4)
  expect_equal(sigma(fit), 1.5e-4, tolerance = 0.15)
})

test_that("a noise that is held is the one under which vectors are chosen", {
  rows <- withr::with_seed(1, surface(3000))
  error <- function(...) {
    sqrt(mean(residuals(rvm(y ~ a + b, rows, kern_rbf(0.45), ...))^2))
  }
  expect_lt(error(noise_sd = 4e-5), error() / 2)
})

test_that("new outcomes have the joint posterior, plus the noise", {
  new <- data.frame(times = c(14, 15, 30, 50), row.names = letters[1:4])
  for (model in list(rvm, gaussian_process, bayes_lm)) {
    fit <- model(accel ~ times, MASS::mcycle)
    draws <- simulate(fit, 4000, 1, newdata = new)
    expect_identical(rownames(draws), letters[1:4])
    joint <- posterior_function(fit, new)
    noise <- predict(fit, new, se.fit = TRUE)$residual.scale
    expected <- joint$cov + diag(noise^2, 4)
    expect_lt(max(abs(rowMeans(draws) - joint$mean)) / noise, 0.07)
    expect_lt(max(abs(cov(t(draws)) - expected)) / noise^2, 0.09)
  }
})

test_that("new outcomes follow the predictive cdf, in every family", {
  rows <- family_rows(150)
  new <- rows[1:2, ]
  for (way in setdiff(names(family_ways), c("several", "binary", "ordinal"))) {
    fit <- fit_way("exact", way, rows)
    draws <- simulate(fit, 1500, 1, newdata = new)
    draws <- vapply(draws, function(outcome) cbind(outcome)[, 1], c(0, 0))
    limit <- median(draws)
    expect_lt(
      max(abs(rowMeans(draws <= limit) - predict(fit, new, "cdf", at = limit))),
      0.04
    )
  }
})

test_that("new rows bring their own gaps, offsets, precisions and trials", {
  rows <- family_rows(80)
  new <- data.frame(x = c(1, NA, 2), exposure = c(1e-9, 1, 1e4))
  counts <- simulate(fit_way("rvm", "poisson", rows), 1, 1, newdata = new)[[1]]
  expect_identical(counts[1:2], c(0, NA))
  expect_gt(counts[3], 1e4)
  shares <- fit_way("exact", "trials", rows)
  drawn <- simulate(shares, newdata = new, trials = 3:5)[[1]]
  expect_equal(rowSums(drawn), c(3, NA, 5))
  fit <- bayes_lm(near ~ x, rows)
  noisy <- simulate(fit, 50, 1, newdata = new, precision = exposure)
  expect_gt(sd(noisy[1, ]), 1000 * sd(noisy[3, ]))
  expect_identical(dim(simulate(fit, 2, newdata = new[0, ])), c(0L, 2L))
  for (fit in list(rvm(grade ~ x, rows), beta_classifier(grade ~ x, rows))) {
    classes <- simulate(fit, newdata = new)[[1]]
    expect_identical(levels(classes), levels(rows$grade))
    expect_identical(is.na(classes), c(FALSE, TRUE, FALSE))
  }
})

test_that("draws at many inputs have the exact process's covariance", {
  withr::local_seed(1)
  rows <- data.frame(x = runif(300), y = runif(300))
  rows$z <- sin(5 * rows$x) * cos(4 * rows$y) + rnorm(300, sd = 0.3)
  rows$kind <- cut(rows$z, 3)
  grid <- expand.grid(x = 1:20 / 20, y = 1:20 / 20)
  fits <- list(
    gaussian_process(z ~ x + y, rows, kern_exponential()),
    gaussian_process(z ~ x + y, rows, kern_rbf(), basis = basis_linear()),
    gaussian_process(z ~ x + y, rows, kern_rbf(), inducing = 12),
    gaussian_process(kind ~ x + y, rows, kern_rbf(1, 9))
  )
  # Single rows, steps between neighbours, and the mean of all.
  sums <- rbind(diag(400), diff(diag(400)), 1 / 400)
  kinds <- rep(1:3, c(400, 399, 1))
  for (fit in fits) {
    draws <- with_constant("most_exact_rows", 9, draw_functions(fit, grid, 800))
    first <- function(values, count) matrix(values[seq_len(400 * count)], 400)
    exact <- first(posterior_function(fit, grid)$cov, 400)
    ratios <- apply(sums %*% first(draws, 800), 1, var) /
      rowSums(sums %*% exact * sums)
    expect_lt(max(abs(tapply(log(ratios), kinds, mean))), 0.15)
  }
})

test_that("a draw has the variogram and the tail that the mean smooths away", {
  withr::local_seed(3)
  grid <- expand.grid(x = 1:60, y = 1:60)
  grid$z <- random_field(as.matrix(grid), 8, 0.5, 3000) + rnorm(3600, sd = 0.2)
  fit <- gaussian_process(
    z ~ x + y, grid[sample(3600, 250), ], kern_exponential(8, 1),
    noise_sd = 0.2, scale = FALSE
  )
  draws <- as.matrix(simulate(fit, 10, newdata = grid))
  for (lag in c(1, 4)) {
    steps <- diff(draws, 60 * lag)
    expect_close(mean(steps^2) / 2 / (1.04 - exp(-lag / 8)), 1, 0.1)
  }
  cut <- quantile(grid$z, 0.9)
  expect_lt(abs(mean(draws > cut) - 0.1), 0.025)
  expect_lt(mean(diff(predict(fit, grid), 60)^2), mean(diff(draws, 60)^2) / 10)
})

# Searches for a kernel must not end silently at a poor optimum.

kernel_models <- list(rvm = rvm, process = gaussian_process)

error_of <- function(fit, x, truth) sqrt(mean((predict(fit, x) - truth)^2))

test_that("residuals show the width of what a fit has missed, and no more", {
  withr::local_seed(1)
  x <- cbind(runif(1000))
  noise <- cbind(rt(1000, 3))
  for (period in c(0.2, 0.02)) {
    find <- closest_agreement(x, sin(2 * pi * x / period) + noise / 2)
    expect_gt(find$agreement, 3 * least_agreement)
    expect_lt(abs(log(find$width / (period / 5))), log(2.5))
  }
  alarms <- replicate(40, {
    closest_agreement(x, cbind(rt(1000, 3) * x))$agreement > least_agreement
  })
  expect_lt(mean(alarms), 0.2)
  # Equal inputs may err alike, but no lengthscale parts them.
  rows <- rep(1:200, 5)
  tied <- closest_agreement(cbind(x[rows]), cbind(noise[rows]))
  expect_lt(tied$agreement, least_agreement)
})

for (name in names(kernel_models)) {
  model <- kernel_models[[name]]

  test_that(paste("many cycles are found on a trend by the", name), {
    withr::local_seed(2)
    x <- runif(800)
    truth <- 4 * x + sin(120 * pi * x)
    fit <- model(x, truth + rnorm(800, sd = 0.2))
    expect_lt(error_of(fit, x, truth), 0.2)
  })

  test_that(paste("a ripple in one of many columns is found by the", name), {
    withr::local_seed(3)
    x <- matrix(runif(4200), ncol = 7)
    truth <- 8 * x[, 4] + 0.5 * cos(15 * x[, 6])
    y <- truth + rnorm(600, sd = 0.2)
    fit <- model(x[1:200, ], y[1:200], kern_matern(ard = TRUE))
    expect_lt(error_of(fit, x[-(1:200), ], truth[-(1:200)]), 0.15)
  })

  test_that(paste("a period is found, whatever its unit, by the", name), {
    withr::local_seed(4)
    hour <- sort(runif(150, 0, 400))
    y <- exp(sin(2 * pi * hour / 24)) + rnorm(150, sd = 0.1)
    for (unit in c(1, 3600)) {
      fit <- model(hour * unit, y, kern_periodic())
      expect_close(hyperparameters(fit)[["period"]] / unit, 24, 0.01)
    }
  })

  test_that(paste("two seasons are told apart by the", name), {
    withr::local_seed(6)
    seasons <- function(day) exp(sin(2 * pi * day / 7)) + cos(2 * pi * day / 30)
    y <- seasons(1:240) + rnorm(240, sd = 0.1)
    for (first in list(NULL, 7)) {
      fit <- model(1:240, y, kern_periodic(period = first) + kern_periodic())
      expect_lt(error_of(fit, 241:300, seasons(241:300)), 0.15)
    }
  })

  test_that(paste("a sample shows more cycles than it has rows to the", name), {
    withr::local_seed(7)
    y <- sin(2 * pi * 1:1300 / 3.3) + 1:1300 / 500 + rnorm(1300, sd = 0.2)
    fit <- model(1:1300, y, kern_periodic() + kern_linear())
    expect_close(hyperparameters(fit)[["periodic.period"]], 3.3, 0.001)
  })

  test_that(paste("terms on different columns start alike in the", name), {
    withr::local_seed(5)
    x <- matrix(runif(4000, -2, 2), ncol = 10)
    truth <- sin(2 * x[, 1]) + x[, 5]^2 / 2 + cos(2 * x[, 10])
    additive <- Reduce(`+`, lapply(1:10, function(k) kern_rbf(columns = k)))
    fit <- model(x[1:150, ], truth[1:150] + rnorm(150, sd = 0.1), additive)
    expect_lt(error_of(fit, x[-(1:150), ], truth[-(1:150)]), sd(truth) / 3)
  })
}

test_that("a process does not leap over a faint wave that it has noticed", {
  for (case in list(c(900, 0.3, 1), c(12000, 0.15, 2))) {
    withr::local_seed(case[3])
    x <- runif(case[1])
    truth <- sin(4 * x) + case[2] * sin(150 * x)
    y <- truth + rnorm(case[1], sd = 0.3)
    fit <- gaussian_process(x, y, inducing = if (case[1] > 1000) 100)
    # Without the wave, the error would be 0.71 of its height.
    expect_lt(error_of(fit, x, truth), 0.45 * case[2])
  }
})

test_that("residuals that agree by chance cost no search on many rows", {
  for (seed in 6:8) {
    withr::local_seed(seed)
    x <- matrix(runif(48000), 6000)
    steps <- capture_messages(gaussian_process(
      x, sin(4 * x[, 1]) + rnorm(6000, sd = 0.3), kern_rbf(ard = TRUE),
      inducing = 20, control = gp_control(verbose = TRUE)
    ))
    expect_equal(sum(grepl("^(1500|6000) rows, step 1:", steps)), 2)
  }
})

test_that("a start that is far off does no harm in any model", {
  crash <- function(model, ...) model(accel ~ times, MASS::mcycle, ...)
  models <- c(kernel_models, kernel_ridge, nadaraya_watson)
  for (model in models) {
    usual <- sd(residuals(crash(model)))
    for (start in c(1e-5, 3000)) {
      started <- crash(model, kern_rbf(learn(start)))
      expect_equal(sd(residuals(started)), usual, tolerance = 0.05)
    }
  }
  far <- crash(
    gaussian_process, kern_rbf(variance = learn(1e-9)),
    noise_sd = learn(1e5)
  )
  expect_close(log_evidence(far), log_evidence(crash(gaussian_process)), 1e-4)
})

test_that("smoothers find a period too, within bounds or without", {
  withr::local_seed(1)
  day <- runif(150, 0, 200)
  y <- sin(2 * pi * day / 7) + rnorm(150, sd = 0.1)
  for (model in list(kernel_ridge, nadaraya_watson)) {
    for (period in list(NULL, learn(lower = 5, upper = 10))) {
      fit <- model(day, y, kern_periodic(period = period))
      expect_close(hyperparameters(fit)[["period"]], 7, 0.01)
    }
  }
})

test_that("a kernel is learned where the noise is held at 0", {
  for (kernel in list(kern_rbf(), kern_matern(ard = TRUE), kern_auto())) {
    fit <- gaussian_process(1:25 / 2, sin(1:25 / 2), kernel, noise_sd = 0)
    expect_lt(error_of(fit, 2:11 + 0.25, sin(2:11 + 0.25)), 0.01)
  }
})

test_that("twin terms start apart, and others at their own typical width", {
  x <- cbind(a = 1:50, b = 1:50) + 0
  starts <- function(kernel) {
    kernel <- with_starting_values(prepare_kernel(kernel, x), x)
    kernel_parameters(kernel)$value[learned_widths(kernel)]
  }
  expect_close(diff(log(starts(kern_rbf() + kern_rbf()))), -log(4))
  expect_close(diff(starts(kern_rbf(columns = 1) + kern_rbf(columns = 2))), 0)
  x[, "b"] <- c(1000 * 1:49, 1e12)
  expect_close(diff(log10(starts(kern_rbf(ard = TRUE)))), 3, 0.02)
})

test_that("an RVM passes through few noise-free rows, but not through noise", {
  curve <- function(x) (6 * x - 2)^2 * sin(12 * x - 4)
  grid <- seq(0, 1, 0.01)
  for (count in c(9, 12, 16)) {
    x <- seq(0, 1, length.out = count)
    fit <- suppressWarnings(rvm(x, curve(x)))
    expect_lt(error_of(fit, grid, curve(grid)), 0.15 * sd(curve(grid)))
  }
  # Four rows a cycle are hardly likelier as a wave than as noise.
  wave <- function(x) (1 + x) * cos(15 * x)
  x <- seq(0, 1, length.out = 11)
  fit <- suppressWarnings(rvm(x, wave(x)))
  expect_lt(error_of(fit, grid, wave(grid)), 0.25 * sd(wave(grid)))
  withr::local_seed(1)
  vectors <- replicate(20, {
    nrow(relevance_vectors(suppressWarnings(rvm(1:15, rnorm(15)))))
  })
  expect_lt(mean(vectors > 7), 0.25)
})

test_that("a search's first rows hold the rare events", {
  y <- factor(rep(c("common", "rare"), c(9960, 40)))
  training <- nadaraya_watson(seq_along(y), y, kern_rbf(1))$training
  order <- search_order(new_problem(training, choose_family(training, "logit")))
  expect_setequal(order, seq_along(y))
  expect_identical(sum(y[order[1:600]] == "rare"), 40L)
})

test_that("a narrow spike among many rows gets its vector", {
  withr::local_seed(1)
  x <- runif(40000)
  spikes <- function(x) {
    3 * rowSums(exp(-outer(x, c(0.2, 0.55, 0.9), "-")^2 / (2 * 1e-4^2)))
  }
  y <- spikes(x) + rnorm(40000, sd = 0.3)
  held <- without_reference(rvm(x, y, kern_rbf(1e-4), scale = FALSE))
  for (fit in list(held, rvm(x, y, scale = FALSE))) {
    expect_gt(min(predict(fit, c(0.2, 0.55, 0.9))), 2)
  }
})

test_that("a spike is found whichever rows a sketch draws, and noise is not", {
  withr::local_seed(2)
  for (draw in 1:6) {
    x <- runif(10000)
    places <- runif(3)
    heights <- 3 * rowSums(exp(-outer(x, places, "-")^2 / (2 * 3e-4^2)))
    fit <- rvm(x, heights + rnorm(10000, sd = 0.3), scale = FALSE)
    expect_gt(min(predict(fit, places)), 1.5)
    expect_lt(nrow(relevance_vectors(fit)), 60)
  }
})

test_that("a lengthscale for each column does not make a classifier worse", {
  withr::local_seed(1)
  losses <- replicate(3, {
    x <- matrix(rnorm(15000), ncol = 15)
    y <- factor(runif(1000) < plogis(rowSums(x) / 1.5))
    vapply(c(FALSE, TRUE), function(ard) {
      fit <- rvm(x[1:150, ], y[1:150], kern_rbf(ard = ard))
      chances <- predict(fit, x[-(1:150), ], type = "prob")
      -mean(log(chances[cbind(1:850, y[-(1:150)])]))
    }, 0)
  })
  expect_lt(mean(losses[2, ]), 1.03 * mean(losses[1, ]))
})

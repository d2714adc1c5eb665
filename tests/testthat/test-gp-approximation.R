# The choice of an approximation, and how near it comes to the exact process.

test_that("a bad count of neighbours is an error that names it", {
  for (bad in list(0, -1, 2.5, NA, NaN, "30", c(10, 20), TRUE, -Inf)) {
    expect_refusal(
      gaussian_process(dist ~ speed, cars, neighbours = bad), "`neighbours`"
    )
  }
  x <- cbind(1:2e5 + 0)
  expect_refusal(gaussian_process(x, sin(x[, 1]), neighbours = 501), "at most")
  expect_refusal(
    gaussian_process(x, sin(x[, 1]), neighbours = Inf), "neighbours = 30",
    "memory"
  )
})

test_that("a process is exact on few rows, and says what it used on many", {
  case <- field_case(2600, function(x) random_field(x, 0.2, 0.5), 0.3)
  kernel <- kern_exponential(0.7, 1)
  fit_on <- function(rows, ...) {
    gaussian_process(case$x[rows, ], case$y[rows], kernel, noise_sd = 0.3, ...)
  }
  few <- fit_on(1:2400)
  expect_output(print(few), "Inference: +exact")
  expect_null(attributes(log_evidence(few)))
  many <- fit_on(1:2600)
  expect_output(print(many), "approximate.*nearest neighbours.*Neighbours: +30")
  expect_identical(
    attr(log_evidence(many), "approximation"), "nearest neighbours"
  )
  exact <- fit_on(1:2600, neighbours = Inf)
  expect_output(print(exact), "Inference: +exact")
  expect_lt(abs(log_evidence(many) - log_evidence(exact)), 3)
  expect_output(
    print(fit_on(1:2600, scale = FALSE, intercept = FALSE)), "Inference: +exact"
  )

  grown <- add_observations(few, case$x[2401:2600, ], case$y[2401:2600])
  expect_output(print(grown), "Neighbours: +30")
  expect_close(held_out_rmse(grown, case), held_out_rmse(exact, case), 0.005)
})

friedman <- function(x) {
  10 * sin(pi * x[, 1] * x[, 2]) + 20 * (x[, 3] - 0.5)^2 + 10 * x[, 4] +
    5 * x[, 5]
}

# Each has the kernel, and then the arguments of field_case().
near_exact_cases <- list(
  rough = list(kern_exponential(), function(x) random_field(x, 0.2, 0.5), 0.3),
  smooth = list(kern_rbf(), function(x) random_field(x, 0.3), 1, seed = 2),
  ten_inputs = list(kern_rbf(), friedman, 1, 10, seed = 3),
  idle_inputs = list(kern_rbf(ard = TRUE), friedman, 1, 10, seed = 4),
  periodic = list(kern_periodic(), function(x) sin(500 * x[, 1]), 0.3, 1)
)

for (name in names(near_exact_cases)) {
  test_that(paste("the approximation is near the exact process:", name), {
    way <- near_exact_cases[[name]]
    case <- do.call(field_case, c(2600, way[-1]))
    fit <- gaussian_process(case$x, case$y, way[[1]])
    exact <- gaussian_process(
      case$x, case$y, learned_kernel(fit),
      noise_sd = sigma(fit), neighbours = Inf
    )
    expect_close(held_out_rmse(fit, case), held_out_rmse(exact, case), 0.01)
    errors <- lapply(list(fit, exact), predict, case$new_x, se.fit = TRUE)
    expect_close(mean(errors[[1]]$se.fit), mean(errors[[2]]$se.fit), 0.1)
    expect_close(sigma(fit), way[[3]], 0.08)
    limits <- predict(fit, case$new_x, interval = "prediction")
    expect_close(share_within(limits, case$new_y), 0.95, 0.021)
    expect_identical(is.null(fit$inducing), name == "rough")
  })
}

test_that("neighbours learn what the exact process learns", {
  case <- field_case(1600, function(x) random_field(x, 0.1, 1.5), 0.2)
  values <- lapply(c(20, Inf), function(neighbours) {
    kernel <- kern_matern(nu = 1.5, ard = TRUE)
    hyperparameters(
      gaussian_process(case$x, case$y, kernel, neighbours = neighbours)
    )
  })
  expect_close(values[[1]] / values[[2]], rep(1, 4), 0.1)
})

test_that("neighbours follow the learned widths", {
  truth <- function(x) random_field(x[, 1:2], 0.1, 1.5)
  case <- field_case(3000, truth, 0.1, inputs = 6)
  kernel <- kern_matern(nu = 1.5, ard = TRUE)
  fit <- gaussian_process(case$x, case$y, kernel, neighbours = 15)
  told <- gaussian_process(case$x, case$y, kern_matern(nu = 1.5, columns = 1:2))
  expect_close(held_out_rmse(fit, case), held_out_rmse(told, case), 0.02)
})

test_that("fine detail is found under a trend, and beside a factor", {
  case <- field_case(5000, function(x) 3 * x[, 1] + sin(1500 * x[, 1]), 0.2, 1)
  expect_lt(held_out_rmse(gaussian_process(case$x, case$y), case), 0.24)

  withr::local_seed(1)
  rows <- data.frame(a = runif(5000), g = factor(rep_len(1:400, 5000)))
  rows$y <- sin(6 * rows$a) + rnorm(400)[rows$g] + rnorm(5000, sd = 0.2)
  fit <- gaussian_process(y ~ a + g, rows[1:4000, ], neighbours = 30)
  expect_lt(sd(predict(fit, rows[-(1:4000), ]) - rows$y[-(1:4000)]), 0.27)
})

test_that("a hot spot and a faint wave are not taken for noise", {
  spot <- function(x) 3 * exp(-rowSums((x - 0.3)^2) / (2 * 0.012^2))
  wave <- function(x) 0.25 * sin(600 * x[, 1])
  for (seed in 1:2) {
    case <- field_case(20000, spot, 0.3, seed = seed)
    expect_gt(predict(gaussian_process(case$x, case$y), cbind(0.3, 0.3)), 0.3)
    case <- field_case(20000, wave, 1, inputs = 1, seed = seed)
    fit <- gaussian_process(case$x, case$y)
    expect_lt(sd(predict(fit, case$new_x) - case$new_truth), 0.14)
  }
})

test_that("an even sample stays within its places", {
  for (count in c(1, 49, 751, 39998:40003, 2^31 - 1)) {
    expect_identical(max(even_sample(count, 750)), as.integer(count))
  }
})

test_that("more rows without noise do not shrink the kernel's variance", {
  withr::local_seed(3)
  truth <- function(x) cos(3 * x) + sin(7 * x) / 2
  variance_on <- function(count) {
    x <- runif(count)
    hyperparameters(gaussian_process(x, truth(x)))[["variance"]]
  }
  expect_gt(variance_on(600), variance_on(30) / 3)
})

test_that("repeated places, lattices and noise-free rows give a sound fit", {
  withr::local_seed(1)
  truth <- function(x) sin(5 * x[, 1]) * cos(4 * x[, 2])
  new <- matrix(runif(1000, 0.05, 0.95), ncol = 2)
  lattice <- unname(as.matrix(expand.grid(0:54 / 54, 0:54 / 54)))
  repeated <- lattice[sample(3025, 150), ][rep(1:150, 20), ]
  for (x in list(lattice, repeated, repeated + 1e-9 * rnorm(6000))) {
    for (noise_sd in c(0, 0.3)) {
      y <- truth(x) + rnorm(nrow(x), sd = noise_sd)
      fit <- gaussian_process(x, y, neighbours = 20, inducing = 60)
      limits <- predict(fit, new, interval = "confidence")
      expect_lt(sd(limits[, "fit"] - truth(new)), 1e-3 + noise_sd / 6)
      expect_gt(share_within(limits, truth(new)), 0.8)
      expect_lt(abs(sigma(fit) - noise_sd), 0.015)
    }
  }
  y <- truth(lattice)
  fit <- expect_silent(
    gaussian_process(lattice, y, kern_matern(), noise_sd = 0)
  )
  expect_output(print(fit), "Jitter: .* added to the noise variance")
  expect_close(fitted(fit), y, 1e-4)
  expect_warning(
    gaussian_process(repeated, rnorm(3000), noise_sd = 0, neighbours = 5),
    class = "bayeskern_warning_numerical"
  )
})

test_that("classes, counts and ranks find a known latent function", {
  case <- field_case(2000, function(x) 1.5 * random_field(x, 0.15, 1.5), 0)
  withr::local_seed(2)
  noisy <- case$y + rlogis(2000)
  ways <- list(
    list(y = noisy > 0),
    list(y = rnbinom(2000, 3, mu = exp(case$y)), family = family_negbin()),
    list(y = ordered(findInterval(noisy, c(-1, 1))), family = family_ordinal())
  )
  for (way in ways) {
    fit <- gaussian_process(
      case$x, way$y, kern_matern(nu = 1.5), family = way$family
    )
    expect_true(has_neighbours(fit) && converged(fit))
    latent <- predict(fit, case$new_x, "latent", se.fit = TRUE)
    errors <- latent$fit - case$new_truth
    expect_lt(sd(errors), 0.45 * sd(case$new_truth))
    expect_gt(mean(abs(errors - mean(errors)) < 1.96 * latent$se.fit), 0.85)
  }
})

test_that("several classes lose nothing where neighbours take over", {
  truth <- function(x) 4 * random_field(x, 0.25)
  case <- field_case(500, truth, 1)
  classes <- function(y) cut(y, quantile(case$y, 0:3 / 3) + c(-99, 0, 0, 99))
  losses <- vapply(c(30, Inf), function(neighbours) {
    fit <- gaussian_process(case$x, classes(case$y), neighbours = neighbours)
    chances <- predict(fit, case$new_x, "prob")
    -mean(log(chances[cbind(1:1000, classes(case$new_y))]))
  }, 0)
  expect_lt(losses[1], 1.04 * losses[2])
})

test_that("several outcomes share a kernel that neighbours have learned", {
  case <- field_case(2600, function(x) random_field(x, 0.2, 0.5), 0.3)
  other <- withr::with_seed(2, 10 * case$truth + rnorm(2600))
  both <- cbind(a = case$y, b = other)
  fit <- gaussian_process(case$x, both, kern_exponential())
  expect_close(sigma(fit) / c(0.3, 1), c(1, 1), 0.15)
  expect_output(print(fit), "approximate.*Neighbours")
  alone <- gaussian_process(case$x, case$y, kern_exponential())
  expect_close(
    sd(predict(fit, case$new_x)[, "a"] - case$new_y),
    held_out_rmse(alone, case), 0.01
  )
})

test_that("the intercept is local under a drift, and global without one", {
  shares <- vapply(c(0, 6), function(drift) {
    truth <- function(x) random_field(x, 0.02, 0.5) + drift * x[, 1]
    case <- field_case(1000, truth, 0.1)
    kernel <- kern_exponential(0.02, 1)
    fit <- gaussian_process(
      case$x, case$y, kernel, neighbours = 10, scale = FALSE
    )
    fit$local_share
  }, 0)
  expect_identical(shares, c(0, 1))
})

test_that("neighbours learn a width from rare events", {
  scores <- vapply(1:3, function(seed) {
    withr::local_seed(seed)
    setting <- list(
      rows = 3000, columns = 2, shape = "smooth", strength = 3, share = 0.01
    )
    probability_scores(gaussian_process, setting)
  }, double(7))
  expect_gt(mean(scores["Chance", ]), 0.85)
})

test_that("pure noise is not taken for a very narrow kernel", {
  for (rows in c(150, 3000)) {
    for (seed in 1:4) {
      withr::local_seed(seed)
      y <- rnorm(rows)
      fit <- gaussian_process(normal_inputs(rows, 2), y)
      expect_gt(sigma(fit), 0.8 * sd(y))
    }
  }
})

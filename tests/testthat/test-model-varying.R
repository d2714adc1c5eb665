rows <- family_rows(300)
new <- family_rows(4000, seed = 2)

fits <- lapply(setNames(nm = names(family_models)), fit_way, "varying", rows)

test_that("intervals cover where the noise is least, and where it is most", {
  inside <- vapply(3:7, function(seed) {
    fit <- fit_way("inducing", "varying", family_rows(300, seed))
    limits <- predict(fit, new, interval = "prediction")
    limits[, "lwr"] <= new$uneven & new$uneven <= limits[, "upr"]
  }, logical(nrow(new)))
  for (fifth in list(new$x < 1.2, new$x > 4.8)) {
    expect_gt(mean(inside[fifth, ]), 0.92)
    expect_lt(mean(inside[fifth, ]), 0.98)
  }
})

for (model in names(fits)) {
  fit <- fits[[model]]

  test_that(paste(model, "learns the noise, and has those intervals too"), {
    widths <- function(fit) {
      predict(fit, new[1:200, ], interval = "prediction") %*% c(0, -1, 1)
    }
    expect_lt(mean(abs(log(widths(fit) / widths(fits$inducing)))), 0.05)
    noise <- predict(fit, new, se.fit = TRUE)$residual.scale
    expect_lt(mean(abs(log(noise / (0.02 * exp(0.65 * new$x))))), 0.15)
  })

  test_that(paste(model, "treats its own rows as it does new ones"), {
    expect_close(
      predict(fit, interval = "prediction"),
      predict(fit, rows, interval = "prediction")
    )
    draws <- as.matrix(simulate(fit, 200, seed = 1))
    limits <- predict(fit, interval = "prediction", level = 0.5)
    inside <- limits[, "lwr"] <= draws & draws <= limits[, "upr"]
    expect_lt(max(abs(tapply(rowMeans(inside), rows$x > 3, mean) - 0.5)), 0.03)
  })

  test_that(paste(model, "learns of more noise from added rows"), {
    more <- new[new$x < 1, ][1:100, ]
    more$uneven <- more$truth + 10 * (more$uneven - more$truth)
    noise <- function(fit) predict(fit, 0.5, se.fit = TRUE)$residual.scale
    extended <- add_observations(fit, more)
    expect_gt(noise(extended), 3 * noise(fit))
    expect_identical(class(extended), class(fit))
  })
}

test_that("an extended process has the posterior of its new precisions", {
  fit <- add_observations(fits$exact, new[1:50, ])
  all <- rbind(rows, new[1:50, ])
  all$precision <- fit$training$response$precision
  gram <- kernel_values(fit$design$kernel, fit$training$x) +
    fit$intercept_variance
  centred <- all$uneven - fit$family$origin
  mean <- gram %*% solve(gram + diag(sigma(fit)^2 / all$precision), centred)
  expect_close(fitted(fit), mean + fit$family$origin, 1e-6)
})

test_that("the noise's kernel may be held, and may read its own columns", {
  kernel <- kern_rbf(2, columns = "x")
  fit <- gaussian_process(
    uneven ~ x + exposure, rows[1:50, ],
    family = family_varying_noise(kernel)
  )
  expect_identical(hyperparameters(fit)[["noise_lengthscale"]], 2)
  grid <- data.frame(x = 3, exposure = 1:2)
  noise <- predict(fit, grid, se.fit = TRUE)$residual.scale
  expect_close(noise[1], noise[2])
})

test_that("an outcome that is exactly flat in places keeps some noise", {
  flat <- transform(rows[1:50, ], y = (x > 2) * (x - 2 + uneven - truth))
  for (model in list(rvm, gaussian_process)) {
    fit <- suppressMessages(model(y ~ x, flat, family = family_varying_noise()))
    noise <- predict(fit, c(0.5, 5), se.fit = TRUE)$residual.scale
    expect_true(noise[1] > 0 && noise[1] < 0.03 && noise[2] > 0.2)
  }
})

test_that("the small residuals of isolated rows do not imply a small noise", {
  withr::local_seed(1)
  x <- c(runif(40), 10 * 1:40)
  y <- c(double(40), rnorm(40)) + rnorm(80, sd = 0.2)
  fit <- gaussian_process(
    x, y, kern_rbf(1, 1),
    family = family_varying_noise(), scale = FALSE
  )
  noise <- predict(fit, c(0.5, 200), se.fit = TRUE)$residual.scale
  expect_gt(noise[2], noise[1] / 2)
})

rows <- family_rows(60)
new <- family_rows(6, seed = 2)

test_that("under a held shape, several processes are the separate ones", {
  joint <- gaussian_process(cbind(near, far) ~ x, rows, kern_rbf(0.7))
  apart <- list(
    near = gaussian_process(near ~ x, rows, kern_rbf(0.7)),
    far = gaussian_process(far ~ x, rows, kern_rbf(0.7))
  )
  expect_equal(predict(joint, new), sapply(apart, predict, new))
  expect_equal(sigma(joint), sapply(apart, sigma))
  expect_equal(loo_predictions(joint), sapply(apart, loo_predictions))
  expect_equal(log_evidence(joint), sum(sapply(apart, log_evidence)))
  expect_close(
    predict(joint, new, interval = "prediction")$upr[, "far"],
    predict(apart$far, new, interval = "prediction")[, "upr"]
  )
  expect_equal(
    predict(joint, new, "density", at = 0:1)$near,
    predict(apart$near, new, "density", at = 0:1)
  )
  expect_close(
    posterior_function(joint, new)$cov[, , "far"],
    posterior_function(apart$far, new)$cov
  )
  expect_equal(
    predict(add_observations(joint, new), rows),
    sapply(lapply(apart, add_observations, new), predict, rows)
  )
  expect_named(hyperparameters(joint), c(
    "lengthscale", "variance.near", "variance.far", "noise_sd.near",
    "noise_sd.far"
  ))
})

test_that("a shared lengthscale maximises the summed evidence", {
  fit <- gaussian_process(cbind(near, far) ~ x, rows)
  best <- hyperparameters(fit)[["lengthscale"]]
  for (factor in c(0.9, 1.1)) {
    other <- update(fit, kernel = kern_rbf(factor * best))
    expect_lt(log_evidence(other), log_evidence(fit))
  }
})

for (model in c("rvm", "exact")) {
  fit_to <- family_models[[model]]

  test_that(paste(model, "keeps each input that any outcome needs"), {
    withr::local_seed(1)
    x <- matrix(runif(450), 150)
    truth <- cbind(a = sin(5 * x[, 1]), b = cos(4 * x[, 2]))
    fit <- fit_to(x, truth + rnorm(300, sd = 0.1), kern_rbf(ard = TRUE))
    # Where outcomes keep their own kernels, an input has a width in each.
    learned <- hyperparameters(fit)
    widths <- vapply(paste0("lengthscale.x", 1:3), function(name) {
      min(learned[startsWith(names(learned), name)])
    }, 0)
    expect_gt(widths[[3]], 3 * max(widths[1:2]))
    expect_lt(sqrt(mean((fitted(fit) - truth)^2)), 0.08)
  })

  test_that(paste(model, "does not depend on the outcomes' units or form"), {
    fit <- fit_to(cbind(near, far) ~ x, rows)
    other <- fit_to(
      rows["x"], data.frame(near = rows$near * 1e4, far = rows$far)
    )
    expect_close(t(t(predict(other, new)) / c(1e4, 1)), predict(fit, new), 1e-3)
    expect_close(
      fitted(add_observations(other, new["x"], new[c("far", "near")])),
      fitted(add_observations(other, new["x"], new[c("near", "far")]))
    )
    expect_refusal(add_observations(fit, new["x"], new$far), "near", "column")
    rows$far[c(4, 9)] <- rows$near[4] <- NA
    padded <- fit_to(
      cbind(near, log(far + 200)) ~ x, rows, kern_rbf(1), na.action = na.exclude
    )
    expect_identical(colnames(residuals(padded)), c("near", "log(far + 200)"))
    expect_identical(which(is.na(residuals(padded))), c(4L, 64L, 69L))
  })
}

test_that("RVMs keep fewer vectors together, and lose little by it", {
  withr::local_seed(1)
  signal <- function(x) {
    cbind(sin(3 * x[, 1]) + x[, 3], x[, 1] * x[, 2], cos(2 * x[, 2] + x[, 3]))
  }
  x <- matrix(runif(1200), 400)
  y <- signal(x) + rnorm(1200, sd = 0.05)
  own <- 1:200
  joint <- rvm(x[own, ], y[own, ])
  apart <- lapply(1:3, function(k) rvm(x[own, ], y[own, k], kern_rbf()))
  vectors <- relevance_vectors(joint)
  separate <- unlist(lapply(apart, function(fit) relevance_vectors(fit)$index))
  expect_lt(nrow(vectors), length(unique(separate)))
  rmse <- function(predicted) sqrt(mean((predicted - y[-own, ])^2))
  expect_lt(
    rmse(predict(joint, x[-own, ])),
    1.1 * rmse(sapply(apart, predict, x[-own, ]))
  )
  # The table and the intercepts are the whole model.
  kernel <- kern_rbf(hyperparameters(joint)[["lengthscale"]])
  z <- scale(x[own, ])
  values <- kernel_matrix(kernel, z, z[vectors$index, ]) %*% vectors$weight
  intercepts <- coef(joint)[paste0("y", 1:3, ":(Intercept)")]
  expect_close(t(t(values) + intercepts), fitted(joint))
})

test_that("several outcomes have intervals for no rows", {
  fit <- gaussian_process(cbind(mpg, hp) ~ wt, mtcars)
  for (interval in c("confidence", "prediction")) {
    band <- predict(fit, mtcars[0, ], interval = interval)
    expect_identical(dim(band$lwr), c(0L, 2L))
  }
})

for (model in c("rvm", "gaussian_process")) {
  fit_to <- get(model)

  test_that(paste(model, "gives a quick outcome a kernel of its own"), {
    withr::local_seed(4)
    curves <- function(t) {
      cbind(rise = t, fall = 3 - t^2 / 4, bend = sqrt(t + 1), tide = cos(9 * t))
    }
    t <- runif(90, 0, 3)
    fit <- fit_to(t, curves(t) + rnorm(360, sd = 0.15))
    at <- seq(0.1, 2.9, 0.02)
    band <- predict(fit, at, interval = "confidence")
    errors <- sqrt(colMeans((band$fit - curves(at))^2))
    expect_lt(max(errors / c(0.05, 0.05, 0.05, 0.1)), 1)
    inside <- band$lwr < curves(at) & curves(at) < band$upr
    expect_gt(mean(inside[, "tide"]), 0.85)
    widths <- hyperparameters(fit)[c("lengthscale.bend", "lengthscale.tide")]
    expect_gt(widths[[1]], 3 * widths[[2]])
    expect_output(print(fit), "not shared")
  })

  test_that(paste(model, "uses all the rows that each outcome has"), {
    rows <- family_rows(90)
    rows$near[c(1, 31:60)] <- NA
    rows$far[1:10] <- NA
    fit <- fit_to(cbind(near, far) ~ x, rows, kern_rbf(0.7))
    expect_identical(nobs(fit), 89L)
    expect_equal(colSums(is.na(residuals(fit))), c(near = 30, far = 9))
    alone <- fit_to(far ~ x, rows, kern_rbf(0.7))
    expect_lt(max(abs(predict(fit, rows)[, "far"] - predict(alone, rows))), 8)
    expect_equal(sigma(fit)[["far"]], sigma(alone), tolerance = 0.05)
    expect_false(anyNA(loo_predictions(fit)))
    expect_false(anyNA(input_importance(fit, shuffles = 2)))
    expect_false(anyNA(input_importance(fit, rows, shuffles = 2)))
    expect_false(anyNA(cv_fit(fit, rows, folds = 3)$scores))
    more <- transform(rows[1:40, ], x = x + 0.01)
    expect_identical(nobs(add_observations(fit, more)), 89L + 39L)
    expect_error(
      fit_to(cbind(near, far) ~ x, transform(rows, far = NA_real_)), "far",
      class = "bayeskern_error_rows"
    )
  })
}

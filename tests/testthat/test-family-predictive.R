test_that("quantiles invert the cdf, and are the prediction limits", {
  rows <- family_rows(120)
  new <- rows[1:4, ]
  levels <- c(0.05, 0.95)
  for (way in setdiff(names(family_ways), c("several", "binary", "ordinal"))) {
    for (model in c("exact", "rvm")) {
      fit <- fit_way(model, way, rows)
      found <- predict(fit, new, "quantile", at = levels)
      limits <- predict(fit, new, interval = "prediction", level = 0.9)
      expect_close(found, limits[, -1] * if (way == "trials") new$trials else 1)
      cdf <- function(y) diag(predict(fit, new, "cdf", at = y))
      expect_true(all(cdf(found[, 2]) > 0.95 - 1e-6))
      expect_true(all(cdf(found[, 2] - 1e-3) < 0.95))
      ends <- predict(fit, new, "cdf", at = c(-Inf, Inf))
      expect_close(ends, col(ends) - 1, 1e-6)
    }
  }
})

test_that("the cdf is the density's sum or integral", {
  rows <- family_rows(100)
  new <- rows[1:3, ]
  for (way in c("poisson", "negbin", "trials")) {
    fit <- fit_way("exact", way, rows)
    sums <- rowSums(predict(fit, new, "density", at = 0:4))
    expect_close(
      predict(fit, new, "cdf", at = c(-1, 4, 4.7)), cbind(0, sums, sums), 1e-6
    )
  }
  fits <- lapply(
    c("gamma", "student", "varying", "tweedie", "censored"), fit_way,
    model = "exact", data = rows
  )
  for (fit in c(fits, list(nadaraya_watson(near ~ x, rows)))) {
    density <- predict(fit, new, "density", at = 0.2 + (1:200 - 0.5) / 200)
    cdf <- predict(fit, new, "cdf", at = c(0.2, 1.2))
    expect_lt(max(abs(cdf[, 2] - cdf[, 1] - rowMeans(density))), 1e-3)
  }
  middle <- predict(fit, new, "quantile", at = 0.3)
  expect_close(diag(predict(fit, new, "cdf", at = middle)), rep(0.3, 3), 1e-5)
})

test_that("least squares has the quantiles of lm(), in a list for several", {
  fit <- penalized_lm(dist ~ speed, cars, penalty = "none")
  theirs <- lm(dist ~ speed, cars)
  expect_close(
    predict(fit, cars, "quantile", at = c(0.1, 0.5, 0.9)),
    predict(theirs, cars, interval = "prediction", level = 0.8)[, c(2, 1, 3)]
  )
  rows <- family_rows(60)
  both <- fit_way("exact", "several", rows)
  medians <- predict(both, rows, "quantile", at = 0.5)
  expect_close(do.call(cbind, medians), predict(both, rows))
})

test_that("ranks have the cumulative sums of their probabilities", {
  rows <- family_rows(150)
  levels(rows$grade) <- c(levels(rows$grade), "unseen")
  fit <- fit_way("exact", "ordinal", rows)
  new <- data.frame(x = c(1.5, NA, 4.7))
  sums <- t(apply(predict(fit, new, "prob"), 1, cumsum))
  cdf <- predict(fit, new, "cdf", at = levels(rows$grade))
  expect_equal(cdf, sums, ignore_attr = TRUE)
  expect_identical(predict(fit, new, "cdf", at = 1:5), cdf)
  found <- predict(fit, new, "quantile", at = c(0.2, 0.7))
  expect_identical(dim(found), c(3L, 2L))
  expect_true(is.ordered(found[, 2]))
  expect_equal(as.integer(found[, 2]), 1 + rowSums(sums < 0.7))
  expect_refusal(predict(fit, new, "cdf", at = "great"), "levels")
  levels(rows$grade) <- c(2, 4, 6, 8, 10)
  numbered <- fit_way("exact", "ordinal", rows)
  expect_identical(c(predict(numbered, new, "cdf", at = 4)), cdf[, 2])
  expect_refusal(predict(numbered, new, "cdf", at = 3), "levels")
})

test_that("the link and the response are those of glm()", {
  patients <- MASS::Pima.tr
  theirs <- glm(type ~ glu + bmi, binomial, patients)
  fit <- bayes_logit(type ~ glu + bmi, patients, alpha = 1e-8)
  for (type in c("link", "response")) {
    found <- predict(fit, patients, type, se.fit = TRUE)
    expected <- predict(theirs, patients, type, se.fit = TRUE)
    # Our probabilities are averaged over the error of the weights.
    expect_lt(max(abs(found$fit - expected$fit)), 0.015)
    expect_lt(max(abs(found$se.fit - expected$se.fit)), 0.005)
  }
  for (fit in every_model()) {
    mean <- predict(fit, type = mean_type(fit))
    if (length(fit$family$classes) == 2) mean <- mean[, 2]
    expect_identical(predict(fit, type = "response"), mean)
    if ("latent" %in% fit$family$types) {
      expect_identical(predict(fit, NULL, "link"), predict(fit, NULL, "latent"))
    }
  }
})

test_that("a bad request for a distribution names its cause", {
  fit <- cars_fit()
  for (at in list(1.2, -0.1, c(0.5, NA), "half")) {
    expect_refusal(predict(fit, cars, "quantile", at = at), "between 0 and 1")
  }
  expect_refusal(predict(fit, cars, "cdf"), "go together")
  expect_refusal(predict(fit, cars, "cdf", at = 1, se.fit = TRUE), "se.fit")
  expect_refusal(
    predict(bayes_logit(Species ~ ., iris), iris, "quantile", at = 0.5),
    "order", "unsupported"
  )
  expect_refusal(
    predict(kernel_ridge(dist ~ speed, cars), cars, "cdf", at = 1),
    "intervals", "unsupported"
  )
})

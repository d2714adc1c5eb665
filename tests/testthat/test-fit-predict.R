test_that("intervals are Student's, and a prediction's adds the noise", {
  case <- new_case("regression")
  plain <- predict(case$fit, case$new_x, se.fit = TRUE)
  expect_named(plain, c("fit", "se.fit", "residual.scale"))
  expect_identical(plain$fit, predict(case$fit, case$new_x))
  expect_identical(plain$fit, predict(case$fit, case$new_x, "latent"))
  textbook <- predict(case$fit, se.fit = TRUE, variance = "textbook")
  expect_identical(textbook$residual.scale, sigma(case$fit))

  noise <- c(confidence = 0, prediction = plain$residual.scale^2)
  for (interval in names(noise)) {
    margin <- qt(0.9, nobs(case$fit) - 1) *
      sqrt(plain$se.fit^2 + noise[[interval]])
    expect_equal(
      predict(case$fit, case$new_x, interval = interval, level = 0.8),
      cbind(fit = plain$fit, lwr = plain$fit - margin, upr = plain$fit + margin)
    )
  }
})

test_that("se.fit and an interval come together, as for lm()", {
  fit <- cars_rvm
  both <- predict(fit, cars, se.fit = TRUE, interval = "prediction")
  expect_identical(both$fit, predict(fit, cars, interval = "prediction"))
  expect_identical(both$se.fit, predict(fit, cars, se.fit = TRUE)$se.fit)
})

test_that("the density is that of the predictive distribution", {
  case <- new_case("regression")
  at <- c(-1, 3, 4.5)
  mean <- reference_latent(case, case$new_x)$mean
  sd <- sqrt(reference_augmented(case, case$new_x) + sigma(case$fit)^2)
  density <- function(...) {
    predict(case$fit, case$new_x, "density", at = at, ...)
  }
  expect_identical(dim(density()), c(7L, 3L))
  expect_close(density(variance = "augmented"), sapply(at, dnorm, mean, sd))
  limits <- predict(case$fit, case$new_x, interval = "prediction")
  freedom <- nobs(case$fit) - 1
  scale <- (limits[, "upr"] - mean) / qt(0.975, freedom)
  expect_close(density(), dt(outer(-mean, at, "+") / scale, freedom) / scale)
})

test_that("each class's latent function has the dense mean and variance", {
  case <- new_case("softmax")
  latent_with <- function(...) {
    predict(case$fit, case$new_x, "latent", variance = "textbook", ...)
  }
  latent <- latent_with(se.fit = TRUE)
  limits <- latent_with(interval = "confidence")
  expect_identical(colnames(latent$fit), levels(case$y))
  expect_equal(limits$upr, latent$fit + qnorm(0.975) * latent$se.fit)
  for (k in 1:3) {
    expected <- reference_latent(case, case$new_x, k)
    expect_close(latent$fit[, k], expected$mean, 1e-6)
    expect_close(latent$se.fit[, k]^2, diag(expected$cov), 1e-6)
  }
})

test_that("without new data the training rows are predicted", {
  for (task in case_tasks) {
    case <- new_case(task)
    expect_equal(predict(case$fit), predict(case$fit, case$x))
  }
})

test_that("results have a named row for each new one, NA if it is incomplete", {
  fit <- cars_rvm
  newdata <- data.frame(speed = c(10, NA, 20), row.names = c("p", "q", "r"))
  limits <- predict(fit, newdata, interval = "prediction")
  expect_identical(rowSums(is.na(limits)), c(p = 0, q = 3, r = 0))
  expect_equal(
    limits[-2, ],
    predict(fit, newdata[-2, , drop = FALSE], interval = "prediction")
  )
})

test_that("one row or none keeps the shape of the result", {
  numbers <- new_case("regression")
  classes <- new_case("softmax")
  for (count in 0:1) {
    x <- numbers$new_x[seq_len(count), , drop = FALSE]
    expect_length(predict(numbers$fit, x, se.fit = TRUE)$se.fit, count)
    expect_identical(
      dim(predict(numbers$fit, x, interval = "prediction")), c(count, 3L)
    )
    expect_length(predict(classes$fit, x), count)
    expect_identical(
      dim(predict(classes$fit, x, "prob", interval = "confidence")$lwr),
      c(count, 3L)
    )
  }
})

test_that("a request that does not suit a regression is refused", {
  fit <- cars_rvm
  expect_refusal(predict(fit, type = "prob"), "type")
  expect_refusal(predict(fit, se.fit = NA), "se.fit")
  expect_refusal(predict(fit, interval = "credible"), "interval")
  expect_refusal(predict(fit, level = 95), "level")
  expect_refusal(predict(fit, variance = "none"), "variance")
  expect_refusal(predict(fit, threshold = 0.5), "threshold")
  expect_refusal(predict(fit, new_data = cars), "Did you mean.*newdata")
  expect_refusal(predict(fit, at = 1), "`at`")
  expect_refusal(predict(fit, type = "density"), "`at`")
  expect_refusal(predict(fit, type = "density", at = NA), "`at`")
  expect_refusal(predict(fit, cars, "density", at = 1, se.fit = TRUE), "se.fit")
})

test_that("a request that does not suit a classifier is refused", {
  fit <- new_case("logit")$fit
  expect_refusal(predict(fit, type = "density", at = 1), "type")
  expect_refusal(predict(fit, se.fit = TRUE), "se.fit")
  expect_refusal(predict(fit, interval = "confidence"), "interval")
  expect_refusal(predict(fit, NULL, "prob", interval = "prediction"), "regress")
  expect_refusal(predict(fit, threshold = 1), "threshold")
  expect_refusal(predict(fit, type = "prob", threshold = 0.5), "threshold")
  expect_refusal(predict(new_case("softmax")$fit, threshold = 0.5), "two class")
})

cycle_fit <- function(kernel = kern_rbf(2), ...) {
  nadaraya_watson(accel ~ times, MASS::mcycle, kernel, ..., scale = FALSE)
}

test_that("the mean is that of ksmooth()", {
  d <- MASS::mcycle
  expected <- ksmooth(d$times, d$accel, "normal", 2 / 0.3706506, n.points = 50)
  # ksmooth() drops rows beyond four lengthscales.
  expect_lt(max(abs(predict(cycle_fit(), expected$x) - expected$y)), 0.05)
})

test_that("the mean, variance and density are the mixture's", {
  d <- MASS::mcycle
  weights <- rep(1:7, 19)
  fit <- cycle_fit(weights = weights)
  bandwidth <- hyperparameters(fit)[["outcome_bandwidth"]]
  shares <- proportions(weights * dnorm(d$times, 30, 2))
  mean <- sum(shares * d$accel)
  variance <- sum(shares * (d$accel - mean)^2) + bandwidth^2
  predicted <- predict(fit, 30, se.fit = TRUE, variance = "textbook")
  expect_close(predicted$fit, mean)
  expect_close(predicted$residual.scale^2, variance)
  expect_close(predicted$se.fit^2, variance * sum(shares^2 / weights))
  expect_close(
    predict(fit, 30, "density", at = c(0, 40)),
    shares %*% outer(d$accel, c(0, 40), dnorm, bandwidth)
  )
  smoother <- proportions(weights * outer(d$times, d$times, dnorm, 2), 2)
  expect_close(effective_parameters(fit), sum(diag(smoother)))
})

test_that("shares are exact where every kernel value underflows", {
  x <- c(0, 1, 2, 2.001)
  y <- c(3, 1, 4, 9)
  logs <- list(function(r) -r^2 / 2, function(r) -r)
  kernels <- list(kern_rbf(1), kern_exponential(1))
  for (k in 1:2) {
    fit <- nadaraya_watson(x, y, kernels[[k]], scale = FALSE)
    for (far in c(-1e6, 25, 1000)) {
      heights <- logs[[k]](abs(x - far))
      expected <- weighted.mean(y, exp(heights - max(heights)))
      expect_close(predict(fit, far), expected)
    }
    expect_true(all(is.finite(predict(fit, 1e200, interval = "prediction"))))
  }
})

test_that("an input that is like no row gets the average of the others", {
  same <- kern_function(function(a, b) as.double(a == b))
  fit <- nadaraya_watson(1:3, c(1, 2, 6), same)
  expect_close(predict(fit, c(2, 9)), c(2, 3))
  expect_close(loo_predictions(fit), c(4, 3.5, 1.5))
})

test_that("the bandwidth minimises the leave-one-out error", {
  d <- MASS::mcycle
  kernel <- outer(d$times, d$times, dnorm, 2)
  kernel[outer(d$times, d$times, "==") & outer(d$accel, d$accel, "==")] <- 0
  expect_close(loo_predictions(cycle_fit()), proportions(kernel, 1) %*% d$accel)
  refit <- function(lengthscale) cycle_fit(kern_rbf(lengthscale))
  score <- function(fit) -mean((d$accel - loo_predictions(fit))^2)
  expect_peak(refit(NULL), refit, score, "lengthscale")
})

test_that("probabilities are the classes' shares", {
  x <- iris$Sepal.Length
  fit <- function(rows, ...) {
    nadaraya_watson(
      x[rows], iris$Species[rows], kern_rbf(0.3), ...,
      scale = FALSE
    )
  }
  sums <- tapply(dnorm(x, 6, 0.3), iris$Species, sum)
  expect_close(predict(fit(1:150), 6, "prob"), proportions(sums))
  two <- fit(51:150, class_weights = c(virginica = 3))
  expect_close(predict(two, 6, "prob"), proportions(c(0, 1, 3) * sums))
  expect_identical(as.character(predict(two, 6)), "virginica")
  expect_identical(as.character(predict(two, 6, threshold = 0.9)), "versicolor")
  expect_refusal(predict(two, 6, "latent"), "type")
})

test_that("useless kernels are named", {
  expect_refusal(
    nadaraya_watson(dist ~ speed, cars, kern_linear()), "negative", "kernel"
  )
  kind <- "bayeskern_warning_kernel"
  narrow <- kern_rbf(1e-5)
  expect_warning(nadaraya_watson(1:9, 9:1, narrow), "larger", class = kind)
  expect_warning(cycle_fit(kern_rbf(1e7)), "smaller", class = kind)
})

test_that("however narrow the kernel, the nearest row decides", {
  fit <- suppressWarnings(
    nadaraya_watson(1:3, c(5, 7, 2), kern_rbf(1e-12), scale = FALSE)
  )
  expect_close(predict(fit, seq(3.1, 9, by = 0.1)), rep(2, 60))
})

test_that("intervals allow for the bias of smoothing, here and far away", {
  setting <- list(rows = 150, columns = 2, noise = 0.1, shape = "smooth")
  scores <- mean_scores(interval_scores, nadaraya_watson, setting, 4)
  expect_gt(scores[["Mean"]], 0.9)
  textbook <- without_reference(
    mean_scores(interval_scores, nadaraya_watson, setting, 4)
  )
  expect_lt(scores[["Score"]], textbook[["Score"]])
  expect_gt(scores[["Far"]], 0.85)
})

test_that("of several observations in a row, validation leaves out one", {
  y <- c(3, 1, 4, 9)
  counts <- c(1, 3, 2, 4)
  fit <- nadaraya_watson(
    1:4, y, kern_rbf(1),
    weights = counts, repeats = "count", scale = FALSE
  )
  others <- counts * exp(-outer(1:4, 1:4, "-")^2 / 2) - diag(4)
  errors <- y - colSums(y * others) / colSums(others)
  expect_close(sigma(fit)^2, weighted.mean(errors^2, counts))
})

test_that("error bars are near those of a grid over the hyperparameters", {
  withr::local_seed(1)
  x <- runif(12, -2, 2)
  y <- sin(2 * x) + rnorm(12, sd = 0.3)
  new <- c(-3, -0.5, 0.2, 2.5)
  kernel <- function(width) kern_rbf(width, variance = 1)
  fit <- gaussian_process(x, y, kernel(learn(1)), noise_sd = 0.3, scale = FALSE)
  widths <- exp(seq(-4, 4, 0.1))
  held <- lapply(widths, function(width) update(fit, kernel = kernel(width)))
  shares <- exp(sapply(held, log_evidence) + log_half_cauchy(widths))
  errors <- sapply(held, function(member) {
    predicted <- predict(member, new, se.fit = TRUE)
    predicted$se.fit^2 + (predicted$fit - predict(fit, new))^2
  })
  own <- predict(fit, new, se.fit = TRUE)$se.fit
  expect_lt(max(abs(log(own / sqrt(errors %*% shares / sum(shares))))), 0.2)
})

test_that("each learned hyperparameter counts in a regression's variance", {
  fit <- gaussian_process(dist ~ speed, cars, repeats = "count")
  new <- data.frame(speed = c(10, 30))
  own <- predict(fit, new, se.fit = TRUE)
  plain <- predict(fit, new, se.fit = TRUE, variance = "textbook")
  excess <- 1 + 2 / 50
  ratio <- excess * (1 + 2 / effective_parameters(fit))
  expect_equal(own$se.fit^2, ratio * plain$se.fit^2)
  expect_equal(own$residual.scale^2, excess * sigma(fit)^2)
  limits <- predict(fit, new, interval = "confidence")
  expect_equal(limits[, "upr"] - own$fit, qt(0.975, 49) * own$se.fit)
})

test_that("few noisy rows do not teach a process that there is no noise", {
  noises <- sapply(1:20, function(seed) {
    withr::local_seed(seed)
    x <- seq(0, 1, length.out = 12)
    y <- sin(9 * x) + rnorm(12, sd = 0.2)
    predict(gaussian_process(x, y), 0.5, se.fit = TRUE)$residual.scale
  })
  expect_gt(min(noises), 0.03)
  expect_close(median(noises) / 0.2, 1, 0.4)
})

test_that("rows without noise still leave next to none", {
  x <- seq(0, 1, length.out = 25)
  limits <- predict(gaussian_process(x, sin(4 * x)), 0.51,
    interval = "prediction"
  )
  expect_lt(max(abs(limits - sin(2.04))), 1e-3)
})

test_that("added rows narrow the calibrated error bars where they lie", {
  withr::local_seed(1)
  x <- c(runif(15), runif(15, 2, 3))
  y <- sin(3 * x) + rnorm(30, sd = 0.1)
  before <- gaussian_process(x[1:15], y[1:15])
  after <- add_observations(before, x[16:30], y[16:30])
  error <- function(fit) predict(fit, 2.5, se.fit = TRUE)$se.fit
  expect_lt(error(after), error(before) / 5)
  expect_lt(abs(predict(after, 2.5) - sin(7.5)), 3 * error(after))
})

test_that("many lengthscales are paid for", {
  setting <- list(rows = 220, columns = 20, noise = 0.2, shape = "linear")
  model <- function(x, y) gaussian_process(x, y, kern_rbf(ard = TRUE))
  scores <- mean_scores(interval_scores, model, setting, 4)
  expect_close(scores[["Outcome"]], 0.95, 0.025)
  expect_density_gain(scores)
})

test_that("a sample that is separable by chance does not make a process sure", {
  setting <- list(
    rows = 16, columns = 2, shape = "linear", strength = 2, share = 0.5
  )
  loss <- function(...) {
    model <- function(x, y) gaussian_process(x, y, ...)
    mean_scores(probability_scores, model, setting, 20)[["Log loss"]]
  }
  expect_lt(loss(), 0.98 * loss(inference = "ep", textbook = TRUE))
})

test_that("a faint signal in many labels is not taken for none", {
  setting <- list(
    rows = 200, columns = 2, strength = 0.7, share = 0.5, shape = "smooth"
  )
  scores <- mean_scores(probability_scores, gaussian_process, setting, 20)
  expect_gt(scores[["Chance"]], 0.88)
  expect_lt(scores[["Log loss"]], log(2))
})

test_that("the hyperparameters are the mode under half Cauchy priors", {
  withr::local_seed(2)
  x <- runif(12, -2, 2)
  y <- sin(3 * x) + rnorm(12, sd = 0.3)
  scaled <- scale(x)
  typical <- with_starting_values(prepare_kernel(kern_rbf(), scaled), scaled)
  posterior <- function(width) {
    held <- gaussian_process(x, y, kern_rbf(width, 1), noise_sd = 0.3)
    log_evidence(held) +
      log_half_cauchy(width / kernel_parameters(typical)$value[["lengthscale"]])
  }
  mode <- optimize(posterior, c(0.05, 1), maximum = TRUE)
  fit <- gaussian_process(x, y, kern_rbf(variance = 1), noise_sd = 0.3)
  expect_close(hyperparameters(fit)[["lengthscale"]], mode$maximum, 0.002)
})

test_that("more inputs than rows give neither sure nor useless intervals", {
  setting <- list(rows = 30, columns = 40, noise = 0.1, shape = "smooth")
  model <- function(x, y) gaussian_process(x, y, kern_rbf(ard = TRUE))
  scores <- mean_scores(interval_scores, model, setting, 5)
  expect_gt(scores[["Outcome"]], 0.92)
  # The prior's own interval has a score of about 4.7.
  expect_lt(scores[["Score"]], 5)
})

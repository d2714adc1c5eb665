reference_scores <- function(lengthscale, d, class_weights = 1) {
  shapes <- reference_shapes(d, d, lengthscale, 1, class_weights, loo = TRUE)
  found <- max.col(shapes, "first") == as.integer(d$y)
  c(
    loss = -mean(log(shapes[cbind(seq_along(d$y), d$y)] / rowSums(shapes))),
    rate = exp(mean(log(tapply(found, d$y, mean))))
  )
}

test_that("the width minimises the leave-one-out log loss", {
  d <- beta_data(200)
  fit <- held_beta(d, lengthscale = NULL)
  best <- optimize(function(l) reference_scores(l, d)[["loss"]], c(0.1, 3))
  expect_equal(hyperparameters(fit)[[1]], best$minimum, tolerance = 0.01)
  expect_true(converged(fit))
})

test_that("with class weights it maximises the geometric mean of the rates", {
  for (classes in list(c("no", "yes"), c("low", "mid", "high"))) {
    d <- beta_data(200, classes)
    fit <- held_beta(d, lengthscale = NULL, class_weights = "balanced")
    rate <- function(l) reference_scores(l, d, balanced_weights(d$y))[["rate"]]
    expect_gt(
      rate(hyperparameters(fit)[[1]]),
      max(vapply(2^seq(-4, 2, by = 0.2), rate, 0)) - 0.01
    )
  }
})

test_that("either search finds the input that matters", {
  d <- transform(beta_data(200), y = factor(abs(a) < 0.5))
  for (weighting in list(NULL, "balanced")) {
    fit <- beta_classifier(
      y ~ ., d, kern_rbf(ard = TRUE), class_weights = weighting
    )
    expect_gt(hyperparameters(fit)[[2]], 1.9 * hyperparameters(fit)[[1]])
  }
})

test_that("the summary counts the leave-one-out decisions", {
  d <- beta_data()
  fit <- held_beta(d)
  result <- summary(fit)
  counts <- table(observed = d$y, predicted = loo_predictions(fit))
  expect_equal(result$confusion, counts)
  expect_equal(result$rates, diag(counts) / rowSums(counts))
  expect_equal(
    c(loss = result$log_loss, rate = result$geometric_mean),
    reference_scores(0.7, d)
  )
  expect_gt(summary(fit, threshold = 0.2)$rates[[2]], result$rates[[2]])
  expect_output(print(result), "Leave-one-out.*Geometric mean")
  expect_error(summary(fit, threshold = 2), "`threshold`")
})

test_that("hyperparameters() names the kernel's and the noise's", {
  expect_equal(
    hyperparameters(cars_fit(noise_sd = 12)),
    c(lengthscale = 1, variance = 1, noise_sd = 12)
  )
  fit <- new_case("logit", kernel = kern_rbf(c(0.5, 2), variance = 3))$fit
  expect_equal(
    hyperparameters(fit),
    c(lengthscale.a = 0.5, lengthscale.b = 2, variance = 3)
  )
})

test_that("an accessor refuses an argument that it does not know", {
  fit <- cars_rvm
  accessors <- list(
    effective_parameters, log_evidence, hyperparameters, converged,
    relevance_vectors, loo_predictions
  )
  for (accessor in accessors) {
    expect_refusal(accessor(fit, unknown = 1), "unknown")
  }
})

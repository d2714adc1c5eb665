test_that("guided vectors get the posterior of the outcome as it was given", {
  withr::local_seed(1)
  x <- matrix(runif(300, -2, 2), ncol = 3)
  y <- sin(2 * x[, 1]) + rnorm(100, sd = 0.3)
  fit <- rvm(x, y, kern_auto())
  vectors <- relevance_vectors(fit)
  columns <- cbind(1, kernel_matrix(learned_kernel(fit), x, x[vectors$index, ]))
  prior <- columns %*% (t(columns) / fit$blocks[[1]]$alpha)
  covariance <- prior + diag(sigma(fit)^2, 100)
  expect_close(log_evidence(fit), gp_log_density(y - mean(y), covariance))
  expect_close(fitted(fit), mean(y) + prior %*% solve(covariance, y - mean(y)))
  expect_equal(sigma(fit), 0.3, tolerance = 0.2)
})

test_that("soft labels keep each row's weight, and favour its own label", {
  training <- nadaraya_watson(Species ~ ., iris[-102, ], kern_rbf(1))$training
  problem <- new_problem(training, choose_family(training, "logit"))
  lesson <- new_lesson(problem)
  pilot <- tuned_pilot(rough_pilot, problem$x, lesson)
  guided <- with_soft_labels(problem, pilot, lesson)
  shares <- guided$response$weights / guided_label_weight
  expect_identical(guided$response$y[1:149], problem$response$y)
  expect_gte(min(shares[1:149]), own_label_share)
  expect_close(rowsum(shares, guided$rows), rep(1, 149), 2 * least_label_share)
})

test_that("pure noise gets no guidance, and so next to no vectors", {
  withr::local_seed(1)
  x <- matrix(rnorm(1000), ncol = 10)
  vectors <- replicate(5, length(rvm(x, rnorm(100), kern_auto())$centre_rows))
  expect_lte(median(vectors), 2)
})

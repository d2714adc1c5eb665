test_that("a noisy sinc is recovered by a few vectors", {
  withr::local_seed(1)
  x <- seq(-10, 10, length.out = 100)
  results <- replicate(10, {
    fit <- rvm(x, sinc(x) + rnorm(100, sd = 0.1), kern_rbf(2), scale = FALSE)
    c(
      error = sqrt(mean((fitted(fit) - sinc(x))^2)),
      vectors = nrow(relevance_vectors(fit)), noise = sigma(fit)
    )
  })
  expect_lt(mean(results["error", ]), 0.04)
  expect_lt(mean(results["vectors", ]), 9)
  expect_lt(abs(mean(results["noise", ]) - 0.1), 0.01)
})

test_that("real data are classified well by a few vectors", {
  for (link in c("logit", "probit")) {
    fit <- rvm(type ~ ., MASS::Pima.tr, kern_rbf(4), link = link)
    expect_lt(mean(predict(fit, MASS::Pima.te) != MASS::Pima.te$type), 0.23)
    expect_lte(nrow(relevance_vectors(fit)), 10)
  }
  odd <- c(TRUE, FALSE)
  fit <- rvm(Species ~ ., iris[odd, ], kern_rbf(2))
  expect_lt(mean(predict(fit, iris[!odd, ]) != iris$Species[!odd]), 0.1)
})

test_that("a held noise stays, and a learned one leaves its start", {
  expect_close(sigma(cars_fit(noise_sd = 5)), 5, 1e-14)
  learned <- sigma(cars_fit(noise_sd = learn(5)))
  expect_close(learned, sigma(cars_fit()), 0.05)
})

test_that("the fit follows the origin and unit of the data", {
  case <- new_case("regression")
  moved <- rvm(1e3 * case$x - 50, 7 + case$y / 1e4, case$kernel)
  expect_close(1e4 * (fitted(moved) - 7), fitted(case$fit), 1e-4)
  expect_close(1e4 * sigma(moved), sigma(case$fit), 1e-4)
  expect_close(
    log_evidence(moved) - 60 * log(1e4), log_evidence(case$fit), 1e-4
  )
})

test_that("class weights multiply the weights of their rows", {
  for (task in c("logit", "softmax")) {
    case <- new_case(task, weighted = TRUE, scale = FALSE)
    by_class <- seq_len(nlevels(case$y))
    case$fit <- rvm(
      case$x, case$y, case$kernel,
      weights = case$weights, scale = FALSE,
      class_weights = rev(setNames(by_class, levels(case$y)))
    )
    case$weights <- case$weights * by_class[case$y]
    expect_reference_posterior(case)
  }
})

test_that("balanced weights are N / (classes x count), and find a rare class", {
  withr::local_seed(1)
  y <- factor(rep(c("host", "ore"), c(180, 20)))
  x <- cbind(a = rnorm(200, mean = 1.2 * (y == "ore")))
  case <- fit_case(x, y, x, class_weights = "balanced", scale = FALSE)
  case$weights <- c(200 / (2 * table(y)))[y]
  expect_reference_posterior(case)

  found <- function(fit) mean(fitted(fit)[y == "ore"] == "ore")
  expect_gt(found(case$fit), found(fit_case(x, y, x, scale = FALSE)$fit) + 0.2)
})

test_that("copies of rows count in full in the posterior", {
  case <- new_case("regression", count = 40)
  rows <- rep(1:40, 3)
  copied <- fit_case(case$x[rows, ], case$y[rows], case$new_x)
  expect_reference_posterior(copied)
  expect_close(sigma(copied$fit), sigma(case$fit), 0.2)
})

for (seed in 1:24) {
  test_that(paste("a random problem has the dense posterior: seed", seed), {
    withr::local_seed(seed)
    count <- sample(12:70, 1)
    width <- sample(5, 1)
    standard <- matrix(rnorm(count * width), count)
    x <- t(10^runif(width, -6, 6) * (t(standard) + rnorm(width, sd = 2)))
    signal <- sin(standard %*% rnorm(width))[, 1] + rnorm(count, sd = 0.4)
    classes <- c(0, 2, 0, 4)[1 + seed %% 4]
    y <- signal * 10^runif(1, -6, 6)
    if (classes > 0) y <- cut(rank(signal), classes, letters[1:classes])
    kernel <- sample(list(
      kern_rbf(sqrt(width) * runif(1, 0.5, 1.5)), kern_linear(),
      kern_rbf(runif(width, 1, 2)), kern_polynomial(2), kern_spline()
    ), 1)[[1]]
    case <- fit_case(
      x, y, x,
      kernel = kernel, weights = runif(count, 0.5, 2),
      control = rvm_control(sample(c("sequential", "reestimate"), 1), "all")
    )
    expect_true(converged(case$fit))
    expect_reference_posterior(case, 1e-5)
    expect_lte(reference_best_gain(case), 0.01001)
    expect_true(all(is.finite(predict(case$fit, 3 * x, "latent"))))
  })
}

test_that("a held lengthscale that can learn nothing gives a warning", {
  for (fault in list(list(1e-3, "narrow"), list(1e3, "wide"))) {
    expect_warning(
      new_case("regression", kernel = kern_rbf(fault[[1]]), noise_sd = 1),
      fault[[2]],
      class = "bayeskern_warning_kernel"
    )
  }
})

test_that("a bad argument is refused by name", {
  expect_refusal(rvm(dist ~ speed, cars, kernel = kern_rbf), "kernel")
  expect_refusal(rvm(dist ~ speed, cars, kernel = "rbf"), "kernel")
  expect_refusal(cars_fit(noise = 1), "Did you mean.*noise_sd")
  expect_refusal(cars_fit(2), "without a name")
  expect_refusal(cars_fit(link = "cloglog"), "link")
  expect_refusal(cars_fit(control = list(tolerance = 1)), "control")
  expect_refusal(cars_fit(scale = NA), "scale")
  expect_refusal(cars_fit(intercept = "no"), "intercept")
  for (bad in list(0, -1, NA, Inf, c(1, 2), "1")) {
    expect_refusal(cars_fit(noise_sd = bad), "noise_sd")
  }
})

settings <- expand.grid(
  weighted = c(FALSE, TRUE), intercept = c(TRUE, FALSE), scale = c(TRUE, FALSE)
)

for (setting in split(settings, seq_len(nrow(settings)))) {
  label <- toString(paste(names(setting), "=", setting))

  for (task in case_tasks) {
    test_that(paste("the posterior is the dense one:", task, label), {
      expect_reference_posterior(do.call(new_case, c(task, setting)))
    })
  }

  test_that(paste("evidence and error bars are the dense ones:", label), {
    case <- do.call(new_case, c("regression", setting))
    expect_close(log_evidence(case$fit), reference_marginal(case))

    x <- rbind(case$new_x, case$x[1:2, ], c(7, 4))
    expected <- reference_latent(case, x)
    textbook <- predict(case$fit, x, se.fit = TRUE, variance = "textbook")
    expect_close(textbook$fit, expected$mean)
    expect_close(textbook$se.fit^2, diag(expected$cov))

    augmented <- predict(case$fit, x, se.fit = TRUE, variance = "augmented")
    expect_identical(augmented$fit, textbook$fit)
    expect_close(augmented$se.fit^2, reference_augmented(case, x))
  })
}

test_that("the joint gradient of the softmax posterior vanishes", {
  case <- new_case("softmax", weighted = TRUE)
  vectors <- relevance_vectors(case$fit)
  alpha <- reference_alpha(case)
  mean <- array(0, dim(alpha))
  mean[1, ] <- coef(case$fit)[paste0(levels(case$y), ":(Intercept)")]
  mean[cbind(1 + vectors$index, vectors$class)] <- vectors$weight
  at <- reference_derivatives(case, reference_basis(case), alpha, mean)
  expect_lt(max(abs(at$gradient)), 1e-6)
})

test_that("the softmax evidence understates that of the full Hessian", {
  case <- new_case("softmax")
  posterior <- reference_posterior(case)
  volume <- determinant(posterior$hessian %*% posterior$covariance)$modulus
  expect_lt(log_evidence(case$fit), posterior$log_evidence - volume / 2)
})

test_that("ten lengthscales out, se.fit is about the outcome's sd", {
  for (variance in c(1, 25)) {
    kernel <- kern_rbf(0.8, variance)
    case <- new_case("regression", kernel = kernel, scale = FALSE)
    far <- rbind(apply(case$x, 2, max) + 8, apply(case$x, 2, min) - 8)
    se <- function(...) predict(case$fit, far, se.fit = TRUE, ...)$se.fit
    expect_gte(min(se(), se(variance = "augmented")), 0.9 * sd(case$y))
    expect_close(se(variance = "augmented")^2, reference_augmented(case, far))
  }
})

test_that("classifiers and kernels that do not decay are not augmented", {
  cases <- list(
    new_case("logit"), new_case("regression", kernel = kern_polynomial(2))
  )
  for (case in cases) {
    se <- predict(
      case$fit, case$new_x, "latent",
      se.fit = TRUE, variance = "augmented"
    )$se.fit
    expect_close(se^2, diag(reference_latent(case, case$new_x)$cov), 1e-6)
  }
})

test_that("error bars do not depend on how many rows are predicted at once", {
  case <- new_case("regression")
  x <- withr::with_seed(2, case_inputs(5003))
  rows <- c(1, 4799:4802, 5003)
  se <- function(x, ...) predict(case$fit, x, se.fit = TRUE, ...)$se.fit
  expect_close(
    se(x, variance = "augmented")[rows]^2, reference_augmented(case, x[rows, ])
  )
  expect_close(se(x)[rows], se(x[rows, ]))
})

test_that("95% prediction intervals cover 92% to 98% of new outcomes", {
  withr::local_seed(1)
  x <- runif(5000, -10, 10)
  y <- sinc(x) + rnorm(5000, sd = 0.1)
  known <- 1:1000
  fit <- rvm(x[known], y[known], kern_rbf(0.4))
  limits <- predict(fit, x[-known], interval = "prediction")
  covered <- mean(limits[, "lwr"] < y[-known] & y[-known] < limits[, "upr"])
  expect_gt(covered, 0.92)
  expect_lt(covered, 0.98)
})

test_that("relevance_vectors() describes each kernel weight", {
  case <- new_case("regression", intercept = FALSE)
  expected <- reference_posterior(case)
  vectors <- relevance_vectors(case$fit)
  expect_named(vectors, c("index", "weight", "sd", "alpha", "gamma"))
  expect_close(vectors$weight, expected$mean[vectors$index])
  expect_close(vectors$sd^2, diag(expected$covariance))
  expect_close(vectors$gamma, expected$gamma)
  expect_named(coef(case$fit), paste0("row", vectors$index))
  expect_identical(rownames(vcov(case$fit)), names(coef(case$fit)))
})

test_that("an index counts the rows as given, before any are dropped", {
  case <- new_case("regression")
  x <- rbind(c(NA, 1), c(2, 2), case$x)
  fit <- rvm(x, c(0, 0, case$y), case$kernel, subset = -2)
  expect_identical(
    relevance_vectors(fit)$index, relevance_vectors(case$fit)$index + 2L
  )
})

test_that("only with more than two classes has a vector a class", {
  expect_null(relevance_vectors(new_case("logit")$fit)$class)
  case <- new_case("softmax")
  vectors <- relevance_vectors(case$fit)
  expect_identical(levels(vectors$class), levels(case$y))
  terms <- paste0(vectors$class, ":row", vectors$index)
  expect_close(coef(case$fit)[terms], vectors$weight)
})

test_that("a needless bias is the outcome's mean, with that mean's variance", {
  x <- seq(-1, 1, length.out = 20)
  fit <- rvm(x, 5 + x, kern_linear(), noise_sd = 0.1)
  expect_close(coef(fit)["(Intercept)"], 5)
  expect_close(vcov(fit)["(Intercept)", "(Intercept)"] * 20 / 0.1^2, 1, 0.01)
})

# Refits the weights without some rows, and predicts the first of them.
predict_left_out <- function(rows, case) {
  alpha <- reference_alpha(case)
  basis <- reference_basis(case)[, is.finite(alpha), drop = FALSE]
  precision <- replace(case$weights, rows, 0) / sigma(case$fit)^2
  centre <- reference_centre(case)
  mean <- solve(
    diag(alpha[is.finite(alpha)]) + crossprod(basis, precision * basis),
    crossprod(basis, precision * (case$y - centre))
  )
  centre + sum(basis[rows[1], ] * mean)
}

test_that("leave-one-out predictions equal refits without each row", {
  for (weighted in c(FALSE, TRUE)) {
    for (intercept in c(TRUE, FALSE)) {
      case <- new_case(
        "regression",
        count = 30, weighted = weighted, intercept = intercept
      )
      expected <- vapply(1:30, predict_left_out, 0, case)
      expect_close(loo_predictions(case$fit), expected)
    }
  }
})

test_that("exact repeats of a row are left out with it", {
  case <- new_case("regression", count = 30)
  rows <- c(1:30, 4, 4)
  case <- fit_case(case$x[rows, ], case$y[rows], case$new_x)
  expected <- predict_left_out(which(rows == 4), case)
  expect_close(loo_predictions(case$fit)[rows == 4], rep(expected, 3))
})

test_that("a classifier has no closed form for leaving one out", {
  expect_refusal(
    loo_predictions(new_case("logit")$fit), "Cross-validate", "unsupported"
  )
})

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
  fit <- cars_fit()
  accessors <- list(
    effective_parameters, log_evidence, hyperparameters, converged,
    relevance_vectors, loo_predictions
  )
  for (accessor in accessors) {
    expect_refusal(accessor(fit, unknown = 1), "unknown")
  }
})

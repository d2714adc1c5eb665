test_that("the plotted density is the beta posterior, with its interval", {
  d <- beta_data()
  test <- data.frame(a = c(1, -1), b = 0)
  curves <- density_curves(held_beta(d), test, 0.9)
  shapes <- reference_shapes(d, test, 0.7)
  for (row in 1:2) {
    curve <- curves[[row]]
    expect_equal(curve$density, dbeta(curve$at, shapes[row, 2], shapes[row, 1]))
    below <- pbeta(curve$ends, shapes[row, 2], shapes[row, 1])
    expect_equal(below, c(0.05, 0.95))
  }
})

test_that("every plot draws, or says what it needs", {
  withr::local_pdf(NULL)
  d <- beta_data()
  fit <- held_beta(d, prior = 0.01)
  three <- held_beta(beta_data(classes = c("low", "mid", "high")))
  expect_invisible(plot(fit))
  expect_invisible(plot(beta_classifier(y ~ a, d)))
  expect_invisible(plot(three, "observed"))
  expect_invisible(plot(fit, newdata = data.frame(a = c(0, 50), b = 0)))
  expect_invisible(plot(three, "density", newdata = d[1, ], main = "One"))
  expect_error(plot(fit, "density"), "`newdata`")
  expect_error(plot(fit, "density", newdata = d), "1 to 7 rows")
  expect_error(plot(three, "density", newdata = d[1:2, ]), "one row")
  expect_error(plot(fit, newdata = data.frame(a = c(1, NA), b = 0)), "missing")
})

test_that("the plots of MCMC draw, and leave the device as it was", {
  skip_if_not_installed("posterior")
  withr::local_pdf(NULL)
  d <- beta_data(30)
  fit <- quick_mcmc(y ~ a, d, control = mcmc_control(2, 20, 5))
  before <- par(c("mfrow", "mar", "cex"))
  for (which in c("fit", "trace", "gamma")) expect_invisible(plot(fit, which))
  expect_identical(par(c("mfrow", "mar", "cex")), before)
  expect_error(plot(held_beta(d), "trace"), "conjugate")
  expect_error(plot(quick_mcmc(y ~ ., d, kern_rbf(1)), "gamma"), "no draws")
})

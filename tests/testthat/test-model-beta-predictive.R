skip_if_not_installed("posterior")

test_that("predictions are those of the mixture over the draws", {
  test <- beta_data(11, seed = 2)
  for (classes in list(c("no", "yes"), c("low", "mid", "high"))) {
    d <- beta_data(30, classes)
    fit <- quick_mcmc(y ~ ., d, prior = 0.5, scale = FALSE)
    shapes <- reference_mixture(fit, d, test, 0.5)
    totals <- apply(shapes, c(1, 3), sum)
    shares <- sweep(shapes, c(1, 3), totals, "/")
    rest <- -sweep(shapes, c(1, 3), totals)
    average <- function(values) rowMeans(array(values, dim(shapes)), dims = 2)
    band <- predict(fit, test, "prob", interval = "confidence", level = 0.9)
    expect_equal(unname(band$fit), average(shares))
    below <- function(limits) c(average(pbeta(c(limits), shapes, rest)))
    expect_lt(max(abs(below(band$lwr) - 0.05)), 1e-5)
    expect_lt(max(abs(below(band$upr) - 0.95)), 1e-5)

    squares <- shares * sweep(shapes + 1, c(1, 3), totals + 1, "/")
    matched <- predict(fit, test, "shape")
    expect_equal(
      rowSums(band$fit * (1 - band$fit)) / (rowSums(matched) + 1),
      rowSums(average(squares) - average(shares)^2)
    )
    curve <- density_curves(fit, test[1, ], 0.9)[[1]]
    k <- if (length(classes) == 2) 2 else 1
    expect_equal(
      curve$density[99], mean(dbeta(curve$at[99], shapes[1, k, ], rest[1, k, ]))
    )
  }
})

test_that("leave-one-out and the effective parameters drop the diagonal", {
  d <- beta_data(30)
  fit <- quick_mcmc(y ~ ., d, scale = FALSE)
  shapes <- reference_mixture(fit, d, d, loo = TRUE)
  yes <- shapes[, 2, ] / (shapes[, 1, ] + shapes[, 2, ])
  expect_equal(loo_predictions(fit, "prob")[, "yes"], rowMeans(yes))
  logs <- log(abs((d$y == "no") - yes))
  expect_equal(glance(fit)$df, sum(apply(logs, 1, var)) * 79 / 80)
})

test_that("many rows, one draw and simulation all work", {
  d <- beta_data(30)
  fit <- quick_mcmc(y ~ ., d, control = mcmc_control(2, 60, 300))
  # So many rows and draws are predicted in two batches.
  expect_equal(
    unname(predict(fit, d[rep(1:30, 30), ], "prob")[871:900, ]),
    unname(predict(fit, d, "prob"))
  )
  drawn <- rowMeans(simulate(fit, 400, seed = 1) == "yes")
  expect_lt(max(abs(drawn - predict(fit, type = "prob")[, "yes"])), 0.09)
  single <- quick_mcmc(y ~ ., d, control = mcmc_control(1, 1, 1))
  expect_equal(predict(single, d, "shape"), {
    over_draws(single, single$training$x, c, 2)
  }, ignore_attr = TRUE)
  expect_output(print(summary(single)), "NOT converged")
})

test_that("of several observations in a row, leave-one-out drops one", {
  y <- factor(rep(c("no", "yes"), c(5, 3)))
  fit <- quick_mcmc(double(8), y, kern_constant(1), repeats = "count")
  no <- 1 + 4 * fit$draws[, , "weight[1]"]
  yes <- 1 + 3 * fit$draws[, , "weight[6]"]
  expect_close(loo_predictions(fit, "prob")[1, "yes"], mean(yes / (no + yes)))
})

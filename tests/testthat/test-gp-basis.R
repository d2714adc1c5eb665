# A line in `z` and a factor, beside a smooth function of two coordinates.
field <- function(count) {
  data <- data.frame(
    east = runif(count, 4e5, 4.1e5), north = runif(count, 0, 1e4),
    z = rnorm(count, 100, 20), g = c("p", "q")
  )
  data$truth <- 0.05 * data$z + (data$g == "q") +
    sin(data$east / 1500) * cos(data$north / 2000)
  data$y <- rnorm(count, data$truth, 0.3)
  data
}

spatial <- function(...) kern_rbf(..., columns = c("east", "north"))

test_that("with all held, it is universal kriging in gstat", {
  skip_if_not_installed("gstat")
  set.seed(1)
  data <- field(60)
  new <- field(6)
  model <- gstat::vgm(0.4, "Exp", 2500, 0.09)
  peer <- gstat::krige(
    y ~ z + east, ~ east + north, data, new, model,
    debug.level = 0
  )
  fit <- gaussian_process(
    y ~ z + east + north, data,
    kern_exponential(2500, 0.4, columns = c("east", "north")),
    basis = basis_linear(c("z", "east")), noise_sd = 0.3, scale = FALSE
  )
  own <- predict(fit, new, se.fit = TRUE)
  expect_close(own$fit, peer$var1.pred, 1e-5)
  expect_close(own$se.fit^2 + 0.09, peer$var1.var, 1e-5)
})

test_that("coefficients are those of generalised least squares", {
  set.seed(2)
  data <- field(60)
  fit <- gaussian_process(
    y ~ z + g + east + north, data, spatial(0.6, 0.4),
    basis = basis_linear(c("z", "g")), noise_sd = 0.3
  )
  distances <- as.matrix(dist(scale(data[c("east", "north")])))
  precision <- solve(0.4 * exp(-distances^2 / 0.72) + diag(0.09, 60))
  design <- model.matrix(~ z + g, data)
  covariance <- solve(t(design) %*% precision %*% design)
  expected <- drop(covariance %*% t(design) %*% precision %*% data$y)
  expect_equal(coef(fit), expected, tolerance = 1e-4)
  expect_equal(vcov(fit), covariance, tolerance = 1e-4)
  expect_identical(tidy(fit)$term, colnames(design))
  expect_named(hyperparameters(fit), c("lengthscale", "variance", "noise_sd"))
  expect_output(print(summary(fit)), "gq")
})

test_that("the gradient leaves out the explicit terms", {
  set.seed(3)
  data <- field(80)
  refit <- function(kernel, ...) {
    gaussian_process(
      y ~ z + east + north, data, kernel, basis = basis_linear("z"), ...,
      intercept = FALSE, scale = FALSE
    )
  }
  best <- refit(spatial())
  values <- hyperparameters(best)
  for (k in 1:3) {
    for (factor in c(0.9, 1.1)) {
      near <- replace(values, k, values[k] * factor)
      moved <- refit(spatial(near[[1]], near[[2]]), noise_sd = near[[3]])
      expect_lt(log_evidence(moved), log_evidence(best))
    }
  }
})

test_that("intervals cover the true coefficient", {
  set.seed(4)
  covered <- replicate(20, {
    fit <- gaussian_process(
      y ~ z + g + east + north, field(50), spatial(),
      basis = basis_linear(c("z", "g"))
    )
    limits <- confint(fit, c("z", "gq"))
    limits[, 1] < c(0.05, 1) & c(0.05, 1) < limits[, 2]
  })
  expect_gte(mean(covered), 0.85)
})

test_that("it works for counts, classes, inducing inputs and added rows", {
  set.seed(5)
  data <- field(300)
  data$count <- rpois(300, exp(data$truth - 4))
  data$class <- runif(300) < plogis(data$truth - 5.5)
  refit <- function(outcome, rows = 1:300, ...) {
    gaussian_process(
      reformulate(c("z", "east", "north"), outcome), data[rows, ], spatial(),
      basis = basis_linear("z"), ...
    )
  }
  fits <- list(
    refit("count", family = family_negbin()), refit("class"),
    refit("y", inducing = 40),
    add_observations(refit("y", 1:150), data[151:300, ])
  )
  for (fit in fits) {
    row <- tidy(fit)[2, ]
    expect_lt(abs(row$estimate - 0.05), 3 * row$std.error)
    expect_lt(row$std.error, 0.015)
  }
})

test_that("each class and each outcome has its own coefficients", {
  classes <- gaussian_process(
    factor(cyl) ~ wt + qsec, mtcars, kern_rbf(columns = "qsec"),
    basis = basis_linear("wt")
  )
  expect_identical(names(coef(classes))[c(2, 6)], c("4:wt", "8:wt"))
  expect_gt(coef(classes)[["8:wt"]], coef(classes)[["4:wt"]])
  several <- update(classes, cbind(mpg, hp) ~ .)
  expect_identical(rownames(confint(several))[c(2, 4)], c("mpg:wt", "hp:wt"))
  expect_identical(unname(sign(coef(several)[c(2, 4)])), c(-1, 1))
})

test_that("an implied term is left out, and too many are refused", {
  data <- transform(mtcars, twice = 2 * wt)
  fit <- gaussian_process(mpg ~ wt + twice, data, basis = basis_linear())
  expect_named(coef(fit), c("(Intercept)", "wt"))
  expect_refusal(
    gaussian_process(mpg ~ ., mtcars, basis = basis_polynomial(2)), "basis",
    "rows"
  )
  plain <- gaussian_process(dist ~ speed, cars)
  expect_refusal(coef(plain), "weights", "unsupported")
})

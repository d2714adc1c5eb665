# The mean and standard error of each group, from a fit's whole covariance.
dense_averages <- function(fit, rows, group, weights) {
  joint <- posterior_function(fit, rows)
  shares <- t(outer(group, sort(unique(group)), "==") * weights)
  shares <- shares / rowSums(shares)
  cbind(shares %*% joint$mean, sqrt(diag(shares %*% joint$cov %*% t(shares))))
}

hills <- expand.grid(x = seq(0.25, 5.75, 0.5), y = seq(0.25, 5.75, 0.5))
hills$block <- 3 * (hills$x %/% 2) + hills$y %/% 2

test_that("each model's averages are those of its dense joint posterior", {
  topo <- MASS::topo
  kernel <- kern_matern(nu = 1.5)
  fits <- list(
    gaussian_process(z ~ x + y, topo, kernel),
    gaussian_process(z ~ x + y, topo, kernel, basis = basis_linear()),
    gaussian_process(z ~ x + y, topo, kernel, inducing = 15),
    gaussian_process(z ~ x + y, topo, kernel, neighbours = 70),
    gaussian_process(z ~ x + y, topo, kernel, family = family_student()),
    rvm(z ~ x + y, topo), bayes_lm(z ~ x * y, topo),
    bayes_lm(z ~ x + y, topo, basis_polynomial(15)),
    penalized_lm(z ~ x + y, topo), strip_fit(rvm(z ~ x + y, topo))
  )
  for (fit in fits) {
    found <- average_predictions(fit, hills, "block", weights = x)
    expect_named(found, c("block", "estimate", "se", "lwr", "upr"))
    expected <- dense_averages(fit, hills, hills$block, hills$x)
    expect_close(found$estimate, expected[, 1])
    expect_close(found$se / expected[, 2], rep(1, 9), 1e-5)
  }
})

test_that("averages of least squares have the intervals of lm()", {
  fit <- penalized_lm(mpg ~ wt + hp, mtcars, penalty = "none")
  found <- average_predictions(fit, by = ~cyl, level = 0.8)
  centres <- aggregate(cbind(wt, hp) ~ cyl, mtcars, mean)
  expected <- predict(
    lm(mpg ~ wt + hp, mtcars), centres,
    interval = "confidence", level = 0.8
  )
  expect_identical(found$cyl, c(4, 6, 8))
  expect_close(as.matrix(found[c("estimate", "lwr", "upr")]), expected)
})

test_that("blocks have the means and variances of gstat's block kriging", {
  skip_if_not_installed("gstat")
  fit <- gaussian_process(
    z - 800 ~ x + y, MASS::topo, kern_exponential(2, 3000),
    noise_sd = 10, textbook = TRUE
  )
  theirs <- gstat::krige(
    I(z - 800) ~ 1, ~ x + y, MASS::topo,
    expand.grid(y = c(1, 3, 5), x = c(1, 3, 5)),
    gstat::vgm(3000, "Exp", 2, add.to = gstat::vgm(100, "Err", 0)),
    beta = 0, block = expand.grid(x = -1.5:1.5 / 2, y = -1.5:1.5 / 2),
    debug.level = 0
  )
  found <- average_predictions(fit, hills, "block")
  expect_close(found$estimate, theirs$var1.pred, 1e-6)
  expect_close(found$se^2, theirs$var1.var, 1e-5)
})

test_that("neighbours give the exact process's errors, in blocks of any size", {
  withr::local_seed(1)
  rows <- data.frame(x = runif(700), y = runif(700))
  grid <- expand.grid(x = 1:40 / 40, y = 1:40 / 40)
  for (kernel in list(kern_exponential(1, 1), kern_rbf(1, 1))) {
    rows$z <- c(draw_functions(kernel, scale(rows[1:2]))) + rnorm(700, sd = 0.3)
    exact <- gaussian_process(z ~ ., rows, kernel, noise_sd = 0.3)
    near <- with_constant("most_exact_rows", 100, update(exact))
    expect_true(has_neighbours(near))
    for (by in list(NULL, ceiling(5 * grid), ceiling(40 * grid))) {
      ratios <- average_predictions(near, grid, by)$se /
        average_predictions(exact, grid, by)$se
      expect_lt(max(abs(log(ratios))), 0.15)
      expect_lt(abs(mean(log(ratios))), 0.05)
    }
  }
})

test_that("a large group's error from parts is near that from all its pairs", {
  fit <- gaussian_process(z ~ x + y, MASS::topo, kern_exponential())
  grid <- expand.grid(x = 1:45 / 7, y = 1:45 / 7)
  by <- grid$x > 6
  exact <- average_predictions(fit, grid, by)
  cut <- with_constant(
    "most_exact_rows", 700, average_predictions(fit, grid, by)
  )
  expect_close(cut$se[2], exact$se[2])
  expect_close(cut$se[1] / exact$se[1], 1, 0.1)
})

test_that("one row has the interval of predict(), in every family", {
  rows <- family_rows(120)
  new <- rows[1:3, ]
  for (way in c("poisson", "student", "trials", "binary", "tweedie")) {
    for (model in c("exact", "rvm")) {
      fit <- fit_way(model, way, rows)
      found <- average_predictions(fit, new, 1:3)
      expect_close(
        as.matrix(found[c("estimate", "lwr", "upr")]),
        predict(fit, new, "response", interval = "confidence"), 1e-5
      )
    }
  }
})

test_that("under a link, the limits are near those of joint draws", {
  withr::local_seed(2)
  rows <- family_rows(80)
  rows$kind <- factor(rows$grade, ordered = FALSE)
  new <- data.frame(x = seq(0.5, 3, 0.1), exposure = 2)
  fits <- list(
    fit_way("exact", "poisson", rows), fit_way("exact", "binary", rows),
    fit_way("exact", "ordinal", rows), bayes_logit(kind ~ x, rows),
    gaussian_process(kind ~ x, rows, inference = "laplace")
  )
  for (fit in fits) {
    draws <- draw_functions(fit, new, 2000)
    dim(draws) <- c(2000 * nrow(new), fit$family$outputs)
    means <- outcome_mean(fit$family, list(mean = draws))
    means <- means[, shown_columns(ncol(means)), drop = FALSE]
    means <- rowsum(means, rep(1:2000, each = nrow(new))) / nrow(new)
    found <- average_predictions(fit, new)
    spread <- apply(means, 2, sd)
    # A middle rank peaks among these rows, where the delta method is rough.
    expect_lt(max(abs(log(found$se / spread))), 0.25)
    limits <- t(apply(means, 2, quantile, c(0.025, 0.975)))
    expect_lt(max(abs(found[c("lwr", "upr")] - limits) / spread), 0.8)
  }
})

test_that("groups may be given in each usual way, and keep their type", {
  fit <- bayes_lm(mpg ~ wt, mtcars)
  cars <- transform(
    mtcars,
    maker = ifelse(am == 1, "b", "a"), day = as.Date("2020-01-01") + vs
  )
  named <- average_predictions(fit, cars, c("maker", "day"))
  expect_identical(named$maker, c("a", "a", "b", "b"))
  expect_identical(named$day, as.Date("2020-01-01") + c(0, 1, 0, 1))
  expect_identical(average_predictions(fit, cars, ~ maker + day), named)
  expect_identical(average_predictions(fit, cars, cars[12:13]), named)
  expect_identical(
    average_predictions(fit, as.matrix(mtcars), cars$maker)[-1],
    average_predictions(fit, mtcars, "am")[-1]
  )
  counted <- update(fit, weights = carb)
  expect_close(
    average_predictions(counted)$estimate,
    weighted.mean(fitted(counted), mtcars$carb)
  )
})

test_that("a row that cannot be predicted spoils only its own group", {
  fit <- bayes_lm(mpg ~ wt, mtcars)
  rows <- data.frame(
    wt = c(2, NA, 3, NA, 4, 3, NA), w = c(1, 1, 1, 0, 0, 1, 1),
    g = c(1, 1, 2, 2, 3, NA, 4)
  )
  found <- average_predictions(fit, rows, "g", weights = w)
  expect_identical(found$g, c(1, 2, 3, 4, NA))
  expect_identical(is.na(found$se), c(TRUE, FALSE, TRUE, TRUE, FALSE))
  expect_close(found$estimate[2], predict(fit, rows[3, ]))
  expect_true(is.na(average_predictions(fit, rows[2, ])$estimate))
})

test_that("classes and several outcomes each get their rows", {
  flowers <- average_predictions(bayes_logit(Species ~ ., iris), by = "Species")
  expect_identical(flowers$class, rep(levels(iris$Species), 3))
  expect_close(c(rowsum(flowers$estimate, flowers$Species)), rep(1, 3))
  rows <- family_rows(60)
  both <- fit_way("exact", "several", rows)
  found <- average_predictions(both, rows)
  expect_identical(found$outcome, c("near", "far"))
  expect_close(found$estimate, colMeans(predict(both, rows)))
})

test_that("a bad request for averages names its cause", {
  fit <- bayes_lm(mpg ~ wt, mtcars)
  average <- function(...) average_predictions(fit, mtcars, ...)
  expect_refusal(average("cylinders"), "cylinders", "column")
  expect_refusal(average(1:3), "by")
  expect_refusal(average(list(mtcars$cyl)), "by")
  expect_refusal(average(list(se = mtcars$cyl)), "se", "column")
  expect_refusal(average(weights = -wt), "negative", "weights")
  expect_refusal(average(level = 95), "level")
  expect_refusal(average_predictions(fit, mtcars[0, ]), "no rows", "rows")
  expect_refusal(
    average_predictions(kernel_ridge(mpg ~ wt, mtcars), mtcars),
    "standard errors", "unsupported"
  )
  expect_refusal(
    average_predictions(beta_classifier(Species ~ ., iris), iris),
    "beta_classifier", "unsupported"
  )
})

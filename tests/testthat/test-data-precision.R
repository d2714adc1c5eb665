# Means of groups of different sizes, whose noise falls with the size.
group_means <- function(rows = 40, seed = 1) {
  withr::local_seed(seed)
  data <- data.frame(x = runif(rows, -2, 2), size = sample(5:400, rows))
  data$y <- 1 + sin(data$x) + rnorm(rows, sd = 2 / sqrt(data$size))
  data
}

precise_models <- list(
  rvm = rvm, gaussian_process = gaussian_process, bayes_lm = bayes_lm,
  penalized_lm = penalized_lm, kernel_ridge = kernel_ridge
)

test_that("with a vague prior, precisions give the answers of lm()", {
  data <- group_means()
  new <- data.frame(x = c(-1, 3), size = c(10, 300))
  reference <- lm(y ~ x, data, weights = size)
  fits <- list(
    penalized_lm(y ~ x, data, penalty = "none", precision = size),
    bayes_lm(y ~ x, data, alpha = 1e-10, precision = size)
  )
  for (fit in fits) {
    expect_close(coef(fit), coef(reference), 1e-6)
    expect_close(confint(fit), confint(reference), 1e-5)
    expect_close(
      predict(fit, new, interval = "prediction", precision = size),
      predict(reference, new, interval = "prediction", weights = new$size), 1e-5
    )
  }
  expect_close(logLik(fits[[1]]), logLik(reference))
})

test_that("known errors give the dense posterior and evidence of a process", {
  data <- group_means(15)
  fit <- textbook(
    gaussian_process, data$x, data$y, kern_rbf(1, variance = 2),
    noise_sd = 1, precision = data$size / 4
  )
  gram <- 2 * exp(-outer(data$x, data$x, "-")^2 / 2)
  marginal <- gram + diag(4 / data$size)
  expect_close(fitted(fit), gram %*% solve(marginal, data$y))
  expect_close(
    -2 * log_evidence(fit),
    determinant(2 * pi * marginal)$modulus + data$y %*% solve(marginal, data$y)
  )
})

for (name in names(precise_models)) {
  model <- precise_models[[name]]

  test_that(paste("the unit of precisions does not matter to", name), {
    data <- group_means()
    answers <- function(unit) {
      fit <- model(y ~ x, data, precision = size * unit)
      c(fitted(fit), if_supported(predict(fit, interval = "prediction")))
    }
    expect_close(answers(1e-6), answers(1), 1e-3)
    expect_close(answers(1e4), answers(1), 1e-3)
  })

  test_that(paste("a row of precision 0 says nothing to", name), {
    data <- group_means()
    spoiled <- rbind(data, data.frame(x = 0.3, size = 0, y = 1e4))
    expect_close(
      predict(model(y ~ x, spoiled, precision = size), data),
      predict(model(y ~ x, data, precision = size), data), 1e-6
    )
  })

  test_that(paste("large weights and many noises are noticed by", name), {
    data <- group_means()
    expect_message(
      model(y ~ x, data, weights = size), "precision",
      class = "bayeskern_message_weights"
    )
    expect_no_message(suppressWarnings(
      model(y ~ x, data, weights = size, repeats = "count"),
      classes = "bayeskern_warning_interpolation"
    ))
    expect_no_message(model(y ~ x, data, weights = rep(1:2, 20)))
    if ("noise_sd" %in% names(formals(model))) {
      expect_refusal(model(y ~ x, data, noise_sd = 1 / data$size), "precision")
    }
  })
}

test_that("intervals cover precise and imprecise outcomes alike", {
  new <- do.call(rbind, lapply(1:10, group_means, rows = 300))
  for (rows in c(60, 390)) {
    data <- rbind(group_means(rows, 11), group_means(rows, 12))
    for (model in list(rvm, gaussian_process)) {
      fit <- model(y ~ x, data, precision = size)
      limits <- predict(fit, new, interval = "prediction", precision = size)
      within <- limits[, "lwr"] < new$y & new$y < limits[, "upr"]
      covered <- tapply(within, new$size > 60, mean)
      expect_true(all(covered > 0.9 & covered < 0.99))
    }
  }
})

test_that("updates, folds and simulations keep the precisions", {
  data <- group_means()
  held <- function(rows) {
    bayes_lm(
      y ~ x, data[rows, ], basis_constant() + basis_polynomial(3), alpha = 1,
      noise_sd = 2, precision = size, scale = FALSE, intercept = FALSE
    )
  }
  whole <- held(1:40)
  later <- data[21:40, ]
  both <- add_observations(held(1:20), later, precision = size)
  expect_close(vcov(both), vcov(whole))
  expect_close(log_evidence(both), log_evidence(whole))
  expect_refusal(add_observations(whole, later), "precision")

  spread <- apply(simulate(whole, 4000, seed = 1), 1, var)
  errors <- predict(whole, se.fit = TRUE)$se.fit
  expect_close(spread, errors^2 + 4 / data$size, 0.05)

  idle <- bayes_lm(y ~ x, data, precision = size * (x > 0))
  expect_identical(is.na(simulate(idle, seed = 1)[[1]]), data$x <= 0)

  left_out <- sapply(1:40, function(row) predict(held(-row), data[row, ]))
  expect_close(loo_predictions(whole), left_out)
  fit <- bayes_lm(y ~ x, data, basis_polynomial(3), precision = size)
  expect_gt(withr::with_seed(1, cv_fit(fit))$scores[["coverage"]], 0.85)
})

test_that("senseless precisions are refused, and absent ones noticed", {
  data <- group_means()
  expect_refusal(rvm(y ~ x, data, precision = -size), "negative", "weights")
  expect_refusal(rvm(y ~ x, data, precision = "size"), "numeric")
  expect_refusal(rvm(y > 1 ~ x, data, precision = size), "weights")
  fit <- bayes_lm(y ~ x, data, precision = size)
  expect_no_warning(predict(fit, data, interval = "confidence"))
  expect_warning(
    predict(fit, data, interval = "prediction"), "precision",
    class = "bayeskern_warning_weights"
  )
})

test_that("less weight never narrows an interval", {
  errors <- vapply(c(0.01, 0.1, 1, 3), function(weight) {
    fit <- suppressWarnings(
      bayes_lm(mpg ~ wt, mtcars, weights = rep(weight, 32)),
      classes = "bayeskern_warning_weights"
    )
    predict(fit, data.frame(wt = 3), se.fit = TRUE)$se.fit
  }, 0)
  expect_true(all(diff(errors) < 0))
})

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
      expect_close(loo_predictions(case$fit, variance = "textbook"), expected)
    }
  }
})

test_that("exact repeats of a row are left out with it", {
  case <- new_case("regression", count = 30)
  rows <- c(1:30, 4, 4)
  case <- fit_case(case$x[rows, ], case$y[rows], case$new_x)
  expected <- predict_left_out(which(rows == 4), case)
  own <- loo_predictions(case$fit, variance = "textbook")
  expect_close(own[rows == 4], rep(expected, 3))
})

test_that("an RVM's left-out errors are those of new rows", {
  ratios <- sapply(1:4, function(seed) {
    withr::local_seed(seed)
    x <- normal_inputs(1150, 8)
    y <- sin(x[, 1]) + x[, 2] * x[, 3] + rnorm(1150, sd = 0.5)
    fit <- suppressMessages(rvm(x[1:150, ], y[1:150], kern_rbf()))
    auto <- suppressMessages(rvm(x[1:150, ], y[1:150]))
    ratio <- function(fit, ...) {
      mean((loo_predictions(fit, ...) - y[1:150])^2) /
        mean((predict(fit, x[-(1:150), ]) - y[-(1:150)])^2)
    }
    c(ratio(fit), ratio(fit, variance = "textbook"), ratio(auto))
  })
  expect_close(mean(ratios[1, ]), 1, 0.2)
  expect_lt(mean(ratios[2, ]), 0.7)
  expect_close(mean(ratios[3, ]), 1, 0.2)
})


# The predictions of some rows, each from a new fit to all the others.
refitted <- function(make, data, rows, ...) {
  lapply(rows, function(row) predict(make(data[-row, ]), data[row, ], ...))
}

plain_process <- function(formula, ...) {
  function(data) {
    suppressWarnings(classes = "bayeskern_warning_dispersion", gaussian_process(
      formula, data, kern_rbf(2, variance = 9), ...,
      scale = FALSE, intercept = FALSE
    ))
  }
}

test_that("a regression's errors equal those of refits", {
  set.seed(1)
  data <- data.frame(x = runif(240, 0, 9), g = rep(1:8, 30))
  data$y <- sin(data$x) + data$g / 4 + rnorm(240, sd = 0.3)
  makers <- list(
    exact = plain_process(y ~ x, noise_sd = 0.3),
    pooled = plain_process(y ~ g, noise_sd = 0.3),
    induced = plain_process(y ~ x, noise_sd = 0.3, inducing = c(1, 4, 7)),
    linear = function(data) {
      bayes_lm(
        y ~ x + g, data,
        alpha = 1, noise_sd = 0.3, scale = FALSE, intercept = FALSE
      )
    }
  )
  for (make in makers) {
    own <- loo_predictions(make(data), se.fit = TRUE)
    expected <- refitted(make, data, 1:4, se.fit = TRUE)
    expect_close(own$fit[1:4], sapply(expected, `[[`, "fit"), 1e-6)
    expect_close(own$se.fit[1:4], sapply(expected, `[[`, "se.fit"), 1e-6)
    expect_close(
      rstandard(make(data)), (data$y - own$fit) / sqrt(own$se.fit^2 + 0.09)
    )
  }
})

test_that("least squares has the standardised residuals of lm()", {
  arguments <- list(Ozone ~ Wind + Day, airquality, na.action = na.exclude)
  own <- do.call(penalized_lm, c(arguments, penalty = "none"))
  expect_close(rstandard(own), rstandard(do.call(lm, arguments)))
})

test_that("other likelihoods come far nearer to refits than the fit does", {
  pima <- MASS::Pima.tr[1:60, ]
  pima[2:7] <- scale(pima[2:7])
  flowers <- iris[seq(1, 150, 3), ]
  flowers[1:4] <- scale(flowers[1:4])
  two <- type ~ glu + bmi + age
  cases <- list(
    list(plain_process(two, inference = "laplace"), pima),
    list(plain_process(two, inference = "ep"), pima),
    list(plain_process(two, inference = "variational"), pima),
    list(plain_process(two, inducing = pima[1:15, ]), pima),
    list(plain_process(Species ~ ., inference = "laplace"), flowers),
    list(plain_process(npreg ~ glu + age, family = poisson()), pima),
    list(
      plain_process(bmi ~ skin, family = family_student(4), noise_sd = 0.5),
      pima
    )
  )
  for (case in cases) {
    fit <- case[[1]](case[[2]])
    type <- if (is.factor(fitted(fit))) "prob"
    rows <- seq(2, 50, 4)
    truth <- do.call(rbind, refitted(case[[1]], case[[2]], rows, type))
    miss <- function(values) mean(abs(as.matrix(values)[rows, ] - truth))
    expect_lt(
      miss(loo_predictions(fit, type)), 0.2 * miss(predict(fit, type = type))
    )
  }
})

test_that("a row that alone decides a weight has no prediction", {
  fit <- penalized_lm(mpg ~ wt + factor(carb), mtcars, penalty = "none")
  expect_identical(unname(is.na(loo_predictions(fit))), mtcars$carb > 4)
  expect_identical(unname(is.na(rstandard(fit))), mtcars$carb > 4)
  expect_length(drawn(record_plot(fit, "residuals"), "plot_new"), 2)
})

test_that("of many equal labels in a cell, only one is left out", {
  cells <- as.data.frame(Titanic)
  people <- cells[rep(1:32, cells$Freq), ]
  for (model in c(rvm, gaussian_process, bayes_logit, nadaraya_watson)) {
    fit <- model(Survived ~ Class + Sex, people[seq(1, 2201, 2), ])
    change <- loo_predictions(fit, "prob") - predict(fit, type = "prob")
    expect_lt(max(abs(change)), 0.1)
    expect_gt(max(abs(change)), 0.001)
  }
})

test_that("an offset and the outcome's origin are kept", {
  insurance <- MASS::Insurance
  for (model in c(rvm, gaussian_process)) {
    fit <- model(
      Claims ~ Age + Group + offset(log(Holders)), insurance,
      family = poisson()
    )
    ratios <- loo_predictions(fit) / fitted(fit)
    expect_lt(median(abs(log(ratios))), 0.05)
    expect_gt(
      sum((loo_predictions(fit) - insurance$Claims)^2), sum(residuals(fit)^2)
    )
  }
})

test_that("standardised residuals have a variance near 1", {
  set.seed(2)
  data <- data.frame(a = rnorm(400), b = rnorm(400))
  truth <- sin(2 * data$a) + data$b / 2
  outcomes <- list(
    list(y = rnorm(400, truth, 0.3)),
    list(y = factor(runif(400) < plogis(2 * truth))),
    list(y = rpois(400, exp(truth)), family = poisson())
  )
  for (outcome in outcomes) {
    for (model in c(rvm, gaussian_process)) {
      fit <- model(data, outcome$y, kern_rbf(1), family = outcome$family)
      expect_lt(abs(log(sd(rstandard(fit)))), 0.2)
    }
  }
})

test_that("every model answers in the shape that predict() has", {
  for (fit in model_fits) {
    own <- if_supported(loo_predictions(fit))
    if (is.null(own)) {
      expect_identical(fit$penalty, "lasso")
      next
    }
    expect_identical(attributes(own), attributes(fitted(fit)))
    expect_identical(attributes(rstandard(fit)), attributes(residuals(fit)))
    if (has_error_bars(fit)) {
      type <- if (is.factor(own)) "prob"
      errors <- loo_predictions(fit, se.fit = TRUE)$se.fit
      fitted <- predict(fit, type = type, se.fit = TRUE)$se.fit
      expect_identical(attributes(errors), attributes(fitted))
      expect_gt(mean(errors), 0.99 * mean(fitted))
    }
  }
})

test_that("several outcomes are left out one by one", {
  fit <- gaussian_process(cbind(mpg, qsec) ~ wt + hp, mtcars)
  parts <- outcome_fits(fit)
  expect_equal(loo_predictions(fit), sapply(parts, loo_predictions))
  expect_equal(rstandard(fit), sapply(parts, rstandard))
})

test_that("what cannot be left out is refused", {
  lasso <- penalized_lm(mpg ~ ., mtcars, penalty = "lasso")
  expect_refusal(loo_predictions(lasso), "cv_fit", "unsupported")
  expect_refusal(loo_predictions(cars_fit(), "terms"), "type")
  expect_refusal(loo_predictions(cars_fit(), variance = "augmented"), "varia")
})

test_that("terms, frame and matrix are those of lm()", {
  formula <- Ozone ~ poly(Wind, 2) + factor(Month) * Temp
  fit <- bayes_lm(formula, airquality, subset = Day > 3)
  peer <- lm(formula, airquality, subset = Day > 3)
  expect_identical(labels(terms(fit)), labels(terms(peer)))
  expect_identical(rownames(model.frame(fit)), rownames(model.frame(peer)))
  expect_identical(model.frame(fit)$Ozone, model.frame(peer)$Ozone)
  expect_identical(colnames(model.matrix(fit)), names(coef(peer)))
  rebuilt <- model.matrix(terms(fit), model.frame(fit))
  expect_close(model.matrix(fit), rebuilt)
  expect_close(model.matrix(fit, airquality[4, ]), rebuilt[1, ])
})

test_that("the matrix times the coefficients is the latent function", {
  for (fit in model_fits) {
    columns <- if_supported(model.matrix(fit))
    expect_identical(is.null(columns), is.null(fit$blocks))
    if (length(fit$blocks) == 1) {
      expect_close(columns %*% coef(fit), predict(fit, type = "latent"))
    }
    expect_identical(nrow(model.frame(fit)), nobs(fit))
  }
})

test_that("a fit without a formula has no terms or frame", {
  fit <- rvm(cars["speed"], cars$dist)
  expect_refusal(terms(fit), "no formula", "unsupported")
  expect_refusal(model.frame(fit), "no formula", "unsupported")
})

test_that("the frame has the whole offset, and the terms the intercept", {
  fit <- rvm(
    carb ~ wt + offset(log(gear)), mtcars,
    family = poisson(), offset = vs / 2, intercept = FALSE
  )
  expected <- log(mtcars$gear) + mtcars$vs / 2
  expect_close(model.offset(model.frame(fit)), expected)
  expect_identical(attr(terms(fit), "intercept"), 0L)
})

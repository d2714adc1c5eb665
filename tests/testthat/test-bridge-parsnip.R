# lubridate, which tune loads, would otherwise ask systemd for the time zone.
withr::local_timezone("UTC")
skip_if_not_installed("tune")

specs <- list(rvm = rvm_spec, gaussian_process = gp_spec)
motors <- transform(mtcars, cyl = factor(cyl))
flowers <- iris[c(1, 51, 71, 101), ]

for (model in names(specs)) {
  spec <- specs[[model]]
  direct <- get(model)

  test_that(paste("parsnip gives the regression of", model), {
    fit <- parsnip::fit(
      spec("regression", lengthscale = 2, noise_sd = 3), mpg ~ wt + cyl, motors
    )
    own <- direct(mpg ~ wt + cyl, motors, kern_rbf(2), noise_sd = 3)
    expect_close(predict(fit, motors)$.pred, fitted(own))
    expect_close(predict(fit, motors, type = "raw"), fitted(own))
    kinds <- c(conf_int = "confidence", pred_int = "prediction")
    for (type in names(kinds)) {
      limits <- predict(fit, motors, type = type, level = 0.8)
      expect_named(limits, c(".pred_lower", ".pred_upper"))
      expected <- predict(own, interval = kinds[[type]], level = 0.8)
      expect_close(unlist(limits), expected[, -1])
    }
    first <- predict(fit, motors[1, ], type = "conf_int", std_error = TRUE)
    expect_close(first$.std_error, predict(own, se.fit = TRUE)$se.fit[1])
    gap <- transform(motors[1:2, ], wt = c(NA, 3))
    expect_identical(unname(is.na(predict(fit, gap)$.pred)), c(TRUE, FALSE))
    expect_identical(glance(fit)$nobs, 32L)
  })

  test_that(paste("parsnip passes a family and several outcomes to", model), {
    counts <- parsnip::set_engine(
      spec("regression"), "bayeskern",
      family = poisson()
    )
    fit <- parsnip::fit(counts, carb ~ wt + hp, motors)
    own <- direct(carb ~ wt + hp, motors, family = poisson())
    expect_close(predict(fit, motors)$.pred, fitted(own))
    expect_close(
      unlist(predict(fit, motors, type = "pred_int")),
      predict(own, interval = "prediction")[, -1]
    )
    both <- parsnip::fit(spec("regression"), cbind(mpg, qsec) ~ wt + hp, motors)
    own <- direct(cbind(mpg, qsec) ~ wt + hp, motors)
    expect_close(predict(both, motors)$.pred_qsec, fitted(own)[, "qsec"])
    expect_close(
      predict(both, motors, type = "conf_int")$.pred_upper_mpg,
      predict(own, interval = "confidence")$upr[, "mpg"]
    )
  })

  test_that(paste("parsnip gives the classifier of", model), {
    fit <- parsnip::fit_xy(
      spec("classification", lengthscale = 2), iris[1:4], iris$Species
    )
    own <- direct(iris[1:4], iris$Species, kern_rbf(2))
    expect_identical(
      predict(fit, flowers)$.pred_class, unname(predict(own, flowers))
    )
    expected <- predict(own, flowers, "prob", interval = "confidence")
    prob <- predict(fit, flowers, type = "prob")
    expect_named(prob, paste0(".pred_", levels(iris$Species)))
    expect_close(unlist(prob), expected$fit)
    limits <- predict(fit, flowers, type = "conf_int")
    expect_close(limits$.pred_lower_versicolor, expected$lwr[, 2])
    expect_close(limits$.pred_upper_virginica, expected$upr[, 3])
  })

  test_that(paste("a workflow's case weights reach", model), {
    counts <- rep_len(1:3, 50)
    counted <- transform(cars, count = parsnip::frequency_weights(counts))
    flow <- workflows::workflow(dist ~ speed, spec("regression"))
    fit <- parsnip::fit(workflows::add_case_weights(flow, count), counted)
    own <- direct(dist ~ speed, cars, weights = counts)
    expect_close(predict(fit, cars)$.pred, fitted(own))
  })

  test_that(paste("tune_grid() scores a workflow as cv_fit() does:", model), {
    withr::local_seed(1)
    motorcycle <- MASS::mcycle
    resamples <- rsample::vfold_cv(motorcycle, 3)
    fold <- integer(nrow(motorcycle))
    for (k in 1:3) fold[rsample::complement(resamples$splits[[k]])] <- k
    flow <- workflows::workflow(
      accel ~ times, spec("regression", lengthscale = tune::tune())
    )
    tuned <- tune::tune_grid(
      flow, resamples, grid = data.frame(lengthscale = c(0.4, 1.2))
    )
    best <- tune::show_best(tuned, metric = "rmse", n = 1)
    expect_identical(best$lengthscale, 0.4)
    own <- direct(accel ~ times, motorcycle, kern_rbf(0.4))
    expect_equal(best$mean, mean(cv_fit(own, folds = fold)$fold_scores$rmse))
    final <- parsnip::fit(
      tune::finalize_workflow(flow, best["lengthscale"]), motorcycle
    )
    expect_close(predict(final, motorcycle)$.pred, fitted(own))
  })

  test_that(paste("tune_grid() makes its own grid for classes:", model), {
    withr::local_seed(1)
    tuned <- tune::tune_grid(
      spec("classification", lengthscale = tune::tune()), type ~ glu + age,
      rsample::vfold_cv(MASS::Pima.tr, 2), grid = 3
    )
    areas <- tune::show_best(tuned, metric = "roc_auc")
    expect_identical(areas$n, rep(2L, 3))
    expect_gt(areas$mean[1], 0.75)
  })
}

test_that("the engine takes a kernel or its constructor, and other arguments", {
  fit <- function(spec, ...) {
    spec <- parsnip::set_engine(spec, "bayeskern", ...)
    unname(fitted(parsnip::fit(spec, dist ~ speed, cars)$fit))
  }
  own <- function(...) unname(fitted(rvm(dist ~ speed, cars, ...)))
  learned <- rvm_spec("regression")
  held <- rvm_spec("regression", lengthscale = 2)
  expect_identical(fit(learned), own())
  expect_identical(fit(learned, kernel = kern_linear()), own(kern_linear()))
  expect_identical(fit(learned, kernel = kern_matern), own(kern_matern()))
  expect_identical(fit(learned, kernel = kern_auto()), own(kern_auto()))
  expect_identical(fit(learned, kernel = kern_auto), own(kern_auto()))
  expect_identical(
    fit(held, kernel = kern_matern, scale = FALSE),
    own(kern_matern(2), scale = FALSE)
  )
  expect_refusal(fit(held, kernel = kern_matern()), "constructor")
  expect_refusal(fit(held, kernal = kern_matern), "kernel")
  expect_refusal(fit(update(held, lengthscale = -1)), "lengthscale")
})

test_that("a specification prints, updates and describes its parameters", {
  spec <- rvm_spec(lengthscale = tune::tune(), noise_sd = tune::tune())
  expect_output(print(spec), "Relevance Vector Machine.*lengthscale = ")
  parameters <- tune::extract_parameter_set_dials(spec)
  expect_identical(parameters$id, c("lengthscale", "noise_sd"))
  expect_identical(dials::has_unknowns(parameters$object), c(FALSE, TRUE))
  grid <- dials::grid_regular(param_noise_sd(c(0, 2)))
  expect_equal(grid$noise_sd, c(1, 10, 100))
  spec <- update(spec, lengthscale = 1, noise_sd = 15)
  fit <- parsnip::fit(parsnip::set_mode(spec, "regression"), dist ~ speed, cars)
  expect_close(predict(fit, cars)$.pred, fitted(cars_fit(noise_sd = 15)))
  expect_refusal(rvm_spec("survival"), "mode")
  expect_refusal(gp_spec(engine = "kernlab"), "engine")
  expect_refusal(require_package("absent.package"), "Install", "package")
})

test_that("parsnip may be loaded before or after", {
  for (packages in list(c("parsnip", "bayeskern"), c("bayeskern", "parsnip"))) {
    predictions <- in_new_session(bquote({
      lapply(.(packages), loadNamespace)
      spec <- bayeskern::rvm_spec("regression", lengthscale = 1)
      predict(parsnip::fit(spec, dist ~ speed, cars), cars)$.pred
    }))
    expect_close(predictions, fitted(cars_fit()))
  }
})

test_that("tune_grid() gives the same scores on a cluster", {
  withr::local_seed(1)
  resamples <- rsample::vfold_cv(cars, 2)
  scores <- function() {
    tune::collect_metrics(tune::tune_grid(
      rvm_spec("regression", lengthscale = tune::tune()), dist ~ speed,
      resamples, grid = data.frame(lengthscale = 1:2)
    ))
  }
  serial <- scores()
  local_cluster()
  expect_identical(scores(), serial)
})

test_that("a classifier's intervals come with standard errors", {
  for (data in list(iris, droplevels(iris[51:150, ]))) {
    fit <- parsnip::fit(rvm_spec("classification"), Species ~ ., data)
    table <- predict(fit, flowers, type = "conf_int", std_error = TRUE)
    errors <- predict(fit$fit, flowers, "prob", se.fit = TRUE)$se.fit
    if (ncol(errors) == 2) errors <- errors[, 2]
    expect_close(unlist(table[startsWith(names(table), ".std_error")]), errors)
    plain <- predict(fit, flowers, type = "conf_int")
    expect_identical(table[names(plain)], plain)
  }
})

test_that("an engine's basis gives the model that it gives directly", {
  for (model in names(specs)) {
    spec <- parsnip::set_engine(
      specs[[model]]("regression"), "bayeskern",
      basis = basis_linear()
    )
    fit <- parsnip::fit(spec, mpg ~ wt + hp, mtcars)
    own <- get(model)(mpg ~ wt + hp, mtcars, basis = basis_linear())
    expect_equal(coef(fit$fit), coef(own))
  }
})

test_that("the engine's fit can be updated and cross-validated", {
  spec <- rvm_spec("regression", lengthscale = 2)
  counts <- rep(1:2, 16)
  fit <- parsnip::fit(
    spec, mpg ~ wt + cyl, motors,
    case_weights = parsnip::frequency_weights(counts)
  )$fit
  own <- rvm(mpg ~ wt + cyl, motors, kern_rbf(2), weights = counts)
  expect_close(
    fitted(update(fit, noise_sd = 2)), fitted(update(own, noise_sd = 2))
  )
  folds <- rep(1:4, 8)
  expect_equal(
    cv_fit(fit, folds = folds)$predictions$predicted,
    cv_fit(own, folds = folds)$predictions$predicted
  )
  expect_close(augment(fit)$.fitted, fitted(own))
})

test_that("finalised ranges follow the columns and the outcome", {
  limits <- function(...) unlist(dials::range_get(dials::finalize(...)))
  expect_close(
    limits(param_lengthscale(), matrix(0, 2, 400)),
    10 * limits(param_lengthscale(), iris[1:4])
  )
  for (outcome in list(mtcars$hp, mtcars["hp"])) {
    expect_close(limits(param_noise_sd(), outcome), sd(mtcars$hp) * c(0.01, 1))
  }
  expect_warning(limits(param_noise_sd(), mtcars), "outcome alone")
  expect_refusal(limits(param_noise_sd(), iris$Species), "outcome")
})

test_that("an offset in the formula stays an offset", {
  claims <- MASS::Insurance[c("Claims", "Age", "District", "Holders")]
  formula <- Claims ~ Age + District + offset(log(Holders))
  larger <- transform(claims, Holders = 10 * Holders)
  for (model in names(specs)) {
    spec <- parsnip::set_engine(
      specs[[model]]("regression"), "bayeskern",
      family = family_negbin()
    )
    own <- get(model)(formula, claims, family = family_negbin())
    flow <- workflows::workflow() |>
      workflows::add_variables("Claims", c("Age", "District", "Holders")) |>
      workflows::add_model(spec, formula = formula)
    direct <- parsnip::fit(spec, formula, claims)
    for (fit in list(direct, parsnip::fit(flow, claims))) {
      expect_close(predict(fit, larger)$.pred, 10 * fitted(own))
    }
    expect_close(fitted(update(direct$fit)), fitted(own))
  }
})

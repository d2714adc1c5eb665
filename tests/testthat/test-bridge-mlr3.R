skip_if_not_installed("mlr3")

keys <- paste0(
  c("regr", "classif"), ".bayeskern_", rep(c("rvm", "gp"), each = 2)
)

test_that("the learners pass mlr3's own tests", {
  withr::local_package("mlr3")
  withr::local_package("checkmate")
  helpers <- new.env(parent = globalenv())
  folder <- system.file("testthat", package = "mlr3")
  for (file in dir(folder, full.names = TRUE)) sys.source(file, helpers)
  set.seed(1)
  for (key in keys) {
    helpers$expect_learner(mlr3::lrn(key))
    # One of its tasks has an offset for each of three classes.
    suppressWarnings(
      capture.output(result <- helpers$run_autotest(mlr3::lrn(key))),
      classes = "bayeskern_warning_unsupported"
    )
    expect_true(isTRUE(result), info = if (is.list(result)) result$error)
  }
})

test_that("a learner predicts as the model does", {
  task <- mlr3::as_task_regr(mtcars[c("mpg", "hp", "wt")], "mpg")
  learner <- mlr3::lrn(
    "regr.bayeskern_gp",
    kernel = kern_matern, lengthscale = 2, noise_sd = 3, predict_type = "se"
  )
  own <- learner$train(task)$predict(task)
  fit <- gaussian_process(mpg ~ hp + wt, mtcars, kern_matern(2), noise_sd = 3)
  expect_close(own$response, fitted(fit))
  expect_close(own$se, predict(fit, se.fit = TRUE)$se.fit)
  expect_named(learner$importance(), input_importance(fit)$input)
  expect_close(sigma(update(learner$model, noise_sd = 2)), 2)

  task <- mlr3::tsk("iris")
  learner <- mlr3::lrn("classif.bayeskern_rvm", predict_type = "prob")
  own <- learner$train(task)$predict(task)
  expect_close(own$prob, predict(learner$model, iris, "prob"))
})

test_that("a label that only a held-out row has is an unknown group", {
  data <- data.frame(y = cars$dist, g = c(rep(c("a", "b"), 24), "a", "c"))
  task <- mlr3::as_task_regr(data, "y")
  learner <- mlr3::lrn("regr.bayeskern_rvm")$train(task, 1:48)
  expect_false(anyNA(learner$predict(task, 49:50)$response))
})

test_that("the keys are there whichever package is loaded first", {
  for (order in list(c("mlr3", "bayeskern"), c("bayeskern", "mlr3"))) {
    found <- in_new_session(bquote({
      lapply(.(order), loadNamespace)
      mlr3::mlr_learners$keys("bayeskern")
    }))
    expect_setequal(found, keys)
  }
})

test_that("a learner takes a task's offset", {
  data <- transform(mtcars[c("mpg", "wt")], known = mtcars$hp / 50)
  task <- mlr3::as_task_regr(data, "mpg")
  task$set_col_roles("known", "offset")
  fit <- rvm(mpg ~ wt + offset(known), data[1:25, ])
  learner <- mlr3::lrn("regr.bayeskern_rvm")$train(task, 1:25)
  expected <- predict(fit, data[32:26, ])
  expect_close(learner$predict(task, 32:26)$response, expected)
  expect_close(learner$predict_newdata(data[32:26, -1])$response, expected)
  expect_named(learner$importance(), "wt")
})

test_that("an offset raises the positive class, whichever that is", {
  data <- transform(MASS::Pima.tr[1:60, c("type", "glu")], known = 0)
  for (positive in levels(data$type)) {
    task <- mlr3::as_task_classif(data, "type", positive = positive)
    task$set_col_roles("known", "offset")
    learner <- mlr3::lrn("classif.bayeskern_gp", predict_type = "prob")
    raised <- learner$train(task)$predict_newdata(transform(data, known = 9))
    expect_gt(min(raised$prob[, positive]), 0.9)
  }
})

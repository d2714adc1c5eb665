# lubridate, which caret loads, would otherwise ask systemd for the time zone.
withr::local_timezone("UTC")
skip_if_not_installed("caret")

# Trains on three folds that take the rows in turn.
train_thirds <- function(x, y, method, ...) {
  fold <- rep_len(1:3, length(y))
  control <- caret::trainControl(
    "cv",
    index = lapply(c(a = 1, b = 2, c = 3), function(k) which(fold != k)),
    classProbs = is.factor(y)
  )
  suppressPackageStartupMessages(
    caret::train(x, y, method = method, trControl = control, ...)
  )
}

test_that("caret tunes the lengthscale, and scores as cv_fit() does", {
  x <- MASS::mcycle["times"]
  y <- MASS::mcycle$accel
  trained <- train_thirds(
    x, y, caret_model("gaussian_process", kern_matern),
    tuneGrid = data.frame(lengthscale = c(0.5, 2))
  )
  expect_identical(trained$bestTune$lengthscale, 0.5)
  own <- gaussian_process(x, y, kern_matern(0.5))
  scores <- cv_fit(own, folds = rep_len(1:3, length(y)))$fold_scores
  expect_equal(trained$results$RMSE[1], mean(scores$rmse))
  expect_close(predict(trained, x), fitted(own))
})

test_that("caret gets classes and probabilities from its default grid", {
  method <- caret_model("gaussian_process")
  trained <- train_thirds(iris[1:4], iris$Species, method)
  expect_equal(trained$results$lengthscale, 2 * sqrt(8)^(-1:1))
  expect_gt(max(trained$results$Accuracy), 0.93)
  kernel <- kern_rbf(trained$bestTune$lengthscale)
  own <- gaussian_process(iris[1:4], iris$Species, kernel)
  expect_identical(predict(trained, iris), unname(fitted(own)))
  prob <- predict(trained, iris, type = "prob")
  expect_named(prob, levels(iris$Species))
  expect_close(unlist(prob), predict(own, type = "prob"))
  drawn <- withr::with_seed(1, caret_model()$grid(iris[1:4], NULL, 9, "random"))
  expect_lte(max(abs(log(drawn$lengthscale / 2))), log(sqrt(8)))
})

test_that("a formula, weights and the model's arguments pass through", {
  counts <- rep_len(1:3, 50)
  trained <- caret::train(
    dist ~ speed, cars,
    method = caret_model(kernel = kern_rbf()), weights = counts, noise_sd = 12,
    trControl = caret::trainControl("none")
  )
  own <- rvm(dist ~ speed, cars, kern_rbf(), weights = counts, noise_sd = 12)
  expect_close(predict(trained, cars), fitted(own))
})

test_that("caret trains every model", {
  x <- mtcars[c("wt", "hp")]
  outcomes <- list(
    Regression = mtcars$mpg,
    Classification = factor(mtcars$am, labels = c("automatic", "manual"))
  )
  for (model in names(caret_types)) {
    for (y in outcomes[caret_types[[model]]]) {
      trained <- train_thirds(x, y, caret_model(model), tuneLength = 1)
      expect_s3_class(trained$finalModel, paste0("bayeskern_", model))
      score <- trained$results[[if (is.factor(y)) "Accuracy" else "Rsquared"]]
      expect_gt(score, 0.6)
    }
  }
})

test_that("a definition that cannot work is refused", {
  expect_refusal(caret_model("svm"), "model")
  expect_refusal(caret_model("bayes_lm", kern_rbf), "NULL for bayes_lm")
  expect_error(caret_model(kernel = "rbf"), "kernel", class = "bayeskern_error")
  expect_refusal(caret_model(kernel = kern_linear), "lengthscale")
  expect_refusal(caret_model()$fit(kernel = kern_rbf()), "caret_model")
})

test_that("kern_auto() learns anew in each resample", {
  x <- mtcars[c("wt", "hp", "qsec")]
  method <- caret_model("gaussian_process", kern_auto())
  trained <- train_thirds(x, mtcars$mpg, method)
  own <- gaussian_process(x, mtcars$mpg, kern_auto())
  scores <- cv_fit(own, folds = rep_len(1:3, 32))$fold_scores
  expect_equal(trained$results$RMSE, mean(scores$rmse))
  expect_close(predict(trained, x), fitted(own))
})

test_that("varImp() is the importance, and the final model can be refitted", {
  method <- caret_model("bayes_lm")
  trained <- train_thirds(mtcars[c("wt", "drat", "qsec")], mtcars$mpg, method)
  fit <- trained$finalModel
  importance <- input_importance(fit)
  own <- caret::varImp(trained, scale = FALSE)$importance
  expect_identical(rownames(own), importance$input)
  expect_identical(own$Overall, importance$importance)
  expect_identical(sigma(update(fit, noise_sd = 2)), 2)
  expect_identical(nrow(cv_fit(fit, folds = 2)$predictions), 32L)
})

test_that("an offset is refused in a formula, and taken from a column", {
  formula <- mpg ~ wt + offset(hp / 50)
  expect_refusal(
    caret::train(formula, mtcars, method = caret_model()), "offset", "formula"
  )
  x <- model.frame(formula, mtcars)[-1]
  trained <- train_thirds(x, mtcars$mpg, caret_model(kernel = kern_rbf(2)))
  expect_close(predict(trained, x), fitted(rvm(formula, mtcars, kern_rbf(2))))
})

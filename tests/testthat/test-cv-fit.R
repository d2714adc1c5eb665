thirds <- function(data) rep_len(1:3, NROW(data))

# The predictions of a loop over the folds, with no help from the package.
by_hand <- function(data, fit, ...) {
  fold <- thirds(data)
  parts <- lapply(1:3, function(held) {
    as.matrix(predict(fit(data[fold != held, ]), data[fold == held, ], ...))
  })
  unname(do.call(rbind, parts)[order(order(fold)), ])
}

test_that("everything is learned again in each fold", {
  fit <- function(data) gaussian_process(mpg ~ poly(wt, 2) + log(hp), data)
  rows <- cv_fit(fit(mtcars), mtcars, thirds(mtcars))$predictions
  expected <- by_hand(mtcars, fit, interval = "prediction")
  expect_close(as.matrix(rows[c("predicted", "lwr", "upr")]), expected)
  expect_identical(rows$observed, mtcars$mpg)
  expect_identical(rows$row, 1:32)
})

test_that("least squares gets the predictions and scores of lm()", {
  fit <- penalized_lm(mpg ~ wt + hp, mtcars, penalty = "none")
  cv <- cv_fit(fit, folds = thirds(mtcars), level = 0.8)
  expected <- by_hand(
    mtcars, function(data) lm(mpg ~ wt + hp, data),
    interval = "prediction", level = 0.8
  )
  y <- mtcars$mpg
  freedom <- 32 - tabulate(thirds(y))[thirds(y)] - 3
  spread <- (expected[, 3] - expected[, 1]) / qt(0.9, freedom)
  expect_equal(cv$scores, c(
    rmse = sqrt(mean((y - expected[, 1])^2)),
    log_density = mean(log(dt((y - expected[, 1]) / spread, freedom) / spread)),
    coverage = mean(y > expected[, 2] & y < expected[, 3])
  ))
  left_out <- cv_fit(fit, folds = 32)$predictions$predicted
  press <- rstandard(lm(mpg ~ wt + hp, mtcars), type = "predictive")
  expect_close(y - left_out, press)
})

test_that("the log density is that of predict(), for a local model too", {
  for (model in list(gaussian_process, nadaraya_watson)) {
    fit <- function(data) model(eruptions ~ waiting, data, kern_rbf(0.5))
    density <- by_hand(faithful, fit, "density", at = faithful$eruptions)
    cv <- cv_fit(fit(faithful), faithful, thirds(faithful))
    expect_close(cv$predictions$log_density, log(diag(density)))
  }
})

test_that("a classifier gets error, log loss, Brier score and confusion", {
  fit <- function(data) {
    bayes_logit(type ~ glu + bmi, data, class_weights = "balanced")
  }
  pima <- MASS::Pima.tr
  cv <- cv_fit(fit(pima), pima, thirds(pima))
  p <- by_hand(pima, fit, "prob")[, 2]
  yes <- pima$type == "Yes"
  expect_equal(cv$scores, c(
    error = mean((p > 0.5) != yes),
    log_loss = -mean(dbinom(yes, 1, p, log = TRUE)), brier = mean((p - yes)^2),
    auc = mean(outer(p[yes], p[!yes], ">"))
  ))
  expect_close(cv$confusion, table(yes, p > 0.5))
  expect_close(cv$fold_scores$brier, tapply((p - yes)^2, thirds(pima), mean))
})

test_that("every model can be validated, and beats a constant", {
  withr::local_seed(1)
  for (fit in every_model()) {
    cv <- cv_fit(fit, folds = 2)
    y <- cv$predictions$observed
    constant <- if (is.factor(y)) 1 - max(table(y)) / length(y) else sd(y)
    expect_lt(cv$scores[[1]], 0.8 * constant)
    expect_identical(anyNA(cv$scores), !is.factor(y) && !has_error_bars(fit))
    expect_output(print(cv), "in 2 folds")
  }
})

test_that("a whole weight equals repeating the row, and 0 dropping it", {
  counted <- transform(cars, weights = rep_len(c(0, 1, 3, 2), 50), subset = 0)
  counted$fold <- thirds(cars)
  repeated <- counted[rep(1:50, counted$weights), ]
  weighted <- bayes_lm(
    dist ~ speed, counted, alpha = 0.01, noise_sd = 15, weights = weights
  )
  plain <- bayes_lm(dist ~ speed, repeated, alpha = 0.01, noise_sd = 15)
  expect_equal(
    cv_fit(weighted, folds = counted$fold)$scores,
    cv_fit(plain, folds = repeated$fold)$scores
  )
})

test_that("rows that the fit left out stay out", {
  fit <- bayes_lm(Ozone ~ Temp, airquality, subset = Month > 5)
  used <- which(airquality$Month > 5 & !is.na(airquality$Ozone))
  cv <- cv_fit(fit, folds = airquality$Month)
  expect_identical(cv$predictions$row, used)
  alone <- bayes_lm(Ozone ~ Temp, airquality[used, ])
  expect_equal(cv$scores, cv_fit(alone, folds = airquality$Month[used])$scores)
})

test_that("every way of giving the data gives the same scores", {
  speed <- cars$speed
  dist <- cars$dist
  kernel <- kern_rbf(8)
  matrix <- kernel_matrix(kernel, speed)
  ridge <- function(...) kernel_ridge(..., lambda = 1, scale = FALSE)
  expected <- cv_fit(ridge(dist ~ speed, cars, kernel), folds = thirds(cars))
  fits <- list(
    ridge(speed, dist, kernel), ridge(cars["speed"], dist, kernel),
    ridge(dist ~ speed, kernel = kernel),
    ridge(dist ~ speed, as.list(cars), kernel),
    ridge(dist ~ ., as.matrix(cars), kernel),
    ridge(dist ~ ., tibble::as_tibble(cars), kernel),
    ridge(dist ~ ., data.table::as.data.table(cars), kernel),
    ridge(matrix, dist, kern_precomputed())
  )
  for (fit in fits) {
    expect_equal(cv_fit(fit, folds = thirds(cars))$scores, expected$scores)
  }
})

test_that("structured inputs can be validated", {
  fit <- function(data) kernel_ridge(data$name, data$size, kern_string())
  states <- data.frame(name = state.name, size = nchar(state.name))
  cv <- cv_fit(fit(states), state.name, thirds(states))
  expected <- by_hand(states, function(data) {
    kernel_ridge(size ~ name, data, kern_string())
  })
  expect_close(cv$predictions$predicted, expected)
  expect_refusal(cv_fit(fit(states), rev(state.name)), "not found")
})

test_that("a fit keeps its settings when the variables in its call change", {
  fits <- list()
  for (k in 1:2) fits[[k]] <- bayes_lm(dist ~ speed, cars, alpha = k)
  expect_identical(
    cv_fit(fits[[1]], folds = thirds(cars))$scores,
    cv_fit(bayes_lm(dist ~ speed, cars, alpha = 1), folds = thirds(cars))$scores
  )
})

test_that("every model keeps its own arguments as they were given", {
  kernel <- kern_rbf(learn(2))
  numbers <- list(
    rvm = list(kernel = kernel, noise_sd = 15, scale = FALSE),
    gaussian_process = list(kernel = kernel, noise_sd = 15, inducing = 5),
    bayes_lm = list(alpha = learn(2), noise_sd = 15),
    penalized_lm = list(penalty = "lasso", lambda = 3),
    kernel_ridge = list(kernel = kernel, lambda = learn(1)),
    nadaraya_watson = list(kernel = kernel)
  )
  classes <- list(
    bayes_logit = list(alpha = 2, link = "probit", class_weights = "balanced"),
    beta_classifier = list(kernel = kernel, prior = 2)
  )
  for (model in names(c(numbers, classes))) {
    given <- c(numbers, classes)[[model]]
    y <- if (model %in% names(numbers)) cars$dist else cars$dist > 40
    fit <- do.call(model, c(list(cars$speed, y), given))
    expect_mapequal(fit$training$settings, given)
  }
})

test_that("trouble inside a fold names the fold", {
  fit <- bayes_logit(Species ~ Petal.Width, iris[1:101, ])
  expect_warning(
    cv <- cv_fit(fit, folds = thirds(1:101)), "In fold 2: .*virginica",
    class = "bayeskern_warning_classes"
  )
  expect_identical(cv$scores[["log_loss"]], Inf)
  expect_output(print(cv), "Log loss: +Inf\n")
  fit <- bayes_logit(Species ~ Petal.Width, iris[1:100, ])
  expect_error(
    cv_fit(fit, folds = iris$Species[1:100]), "In fold setosa: .*one class",
    class = "bayeskern_error"
  )
})

test_that("other data, and bad arguments, are refused", {
  fit <- cars_fit()
  expect_refusal(cv_fit(fit, cars[50:1, ]), "same order")
  expect_refusal(cv_fit(fit, transform(cars, dist = rev(dist))), "not found")
  expect_refusal(cv_fit(fit, 5), "data")
  expect_refusal(cv_fit(lm(dist ~ speed, cars)), "fit")
  expect_refusal(cv_fit(fit, level = 95), "level")
  expect_refusal(cv_fit(fit, group = 1:50), "groups")
  fit$training$settings <- NULL
  expect_refusal(cv_fit(fit), "update", "unsupported")
})

test_that("the printed errors are those of the folds' means", {
  cv <- cv_fit(cars_fit(), folds = rep(1:5, 10))
  error <- function(values) sd(values) / sqrt(5)
  rmse <- error(cv$fold_scores$rmse^2) / (2 * cv$scores[["rmse"]])
  for (expected in c(rmse, error(cv$fold_scores$log_density))) {
    expect_output(print(cv), paste0("error ", signif(expected, 2), "[)]"))
  }
})

test_that("a true model is calibrated, and one with too little noise is not", {
  withr::local_seed(1)
  withr::local_pdf(NULL)
  x <- rnorm(2000)
  y <- x + rnorm(2000)
  miss <- function(points) max(abs(points$observed - points$fitted))
  numbers <- cv_fit(bayes_lm(x, y), folds = 3)
  expect_lt(miss(interval_calibration(numbers)), 0.04)
  narrow <- cv_fit(bayes_lm(x, y, noise_sd = 0.5), folds = 3)
  expect_gt(miss(interval_calibration(narrow)), 0.25)
  classes <- cv_fit(bayes_logit(x, y > 0, link = "probit"), folds = 3)
  expect_lt(miss(class_calibration(classes)), 0.1)
  expect_identical(expect_invisible(plot(numbers, main = "Title")), numbers)
  expect_invisible(plot(classes))
  ridge <- cv_fit(kernel_ridge(dist ~ speed, cars), folds = 2)
  expect_refusal(plot(ridge), "no intervals", "unsupported")
})

test_that("the area under the ROC curve is Wilcoxon's statistic, by weight", {
  patients <- transform(MASS::Pima.tr, w = 1:2)
  fit <- bayes_logit(type ~ I(npreg > 3) + I(age > 30), patients, weights = w)
  cv <- cv_fit(fit, folds = thirds(patients))
  area <- function(scores, happened) {
    test <- wilcox.test(scores[happened], scores[!happened], exact = FALSE)
    test$statistic[[1]] / sum(happened) / sum(!happened)
  }
  rows <- rep(1:200, patients$w)
  expected <- area(cv$predictions$prob[rows, 2], patients$type[rows] == "Yes")
  expect_close(cv$scores[["auc"]], expected)
  expect_output(print(cv), "Area under the ROC curve")
  cv <- cv_fit(bayes_logit(Species ~ Sepal.Width, iris), folds = thirds(iris))
  areas <- vapply(1:3, function(k) {
    area(cv$predictions$prob[, k], as.integer(iris$Species) == k)
  }, 0)
  expect_close(cv$scores[["auc"]], mean(areas))
})

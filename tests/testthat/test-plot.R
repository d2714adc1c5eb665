test_that("one input gives the curve, its band and circled vectors", {
  fit <- cars_rvm
  record <- record_plot(fit, level = 0.8)
  expect_identical(axis_titles(record), c("speed", "dist"))
  expect_drawn(record, cars$speed, cars$dist)
  vectors <- cars[relevance_vectors(fit)$index, ]
  expect_drawn(record, vectors$speed, vectors$dist)

  outline <- drawn(record, "polygon")[[1]]
  grid <- data.frame(speed = unique(outline[[1]]))
  band <- predict(fit, grid, interval = "confidence", level = 0.8)
  limits <- predict(fit, grid, interval = "prediction", level = 0.8)
  expect_close(outline[[2]], c(band[, "lwr"], rev(band[, "upr"])))
  for (curve in 1:3) expect_drawn(record, grid$speed, limits[, curve])
  expect_true(record$usr[3] <= min(limits) && max(limits) <= record$usr[4])
})

test_that("the user's limits and titles replace the defaults", {
  record <- record_plot(cars_rvm, xlim = c(-20, 60), xaxs = "i", xlab = "mph")
  expect_equal(record$usr[1:2], c(-20, 60))
  expect_equal(range(drawn(record, "polygon")[[1]][[1]]), c(-20, 60))
  expect_identical(axis_titles(record), c("mph", "dist"))
})

test_that("under an offset, the rows are drawn as if at the median one", {
  data <- transform(cars, time = rep(c(1, 2, 2, 4, 8), 10))
  fit <- gaussian_process(
    dist ~ speed + offset(log(time)), data, kern_rbf(2, 1),
    family = family_negbin(5)
  )
  record <- record_plot(fit)
  expect_drawn(record, data$speed, 2 * data$dist / data$time)
  grid <- data.frame(speed = seq(4, 25, length.out = 1000), time = 2)
  expect_drawn(record, grid$speed, predict(fit, grid))
})

test_that("a date axis spans the dates", {
  days <- data.frame(day = as.Date("2020-01-01") + 0:49, dist = cars$dist)
  record <- record_plot(rvm(dist ~ day, days, kern_rbf(1)), xaxs = "i")
  expect_equal(record$usr[1:2], as.double(range(days$day)))
})

test_that("one input gives a probability curve for two classes, or for each", {
  for (task in c("logit", "softmax")) {
    case <- new_case(task)
    fit <- rvm(case$x[, "b", drop = FALSE], case$y, kern_rbf(1))
    record <- record_plot(fit)
    shown <- if (task == "logit") "yes" else levels(case$y)
    bands <- drawn(record, "polygon")
    expect_length(bands, length(shown))
    grid <- cbind(b = unique(bands[[1]][[1]]))
    for (class in shown) {
      expect_drawn(record, grid, predict(fit, grid, "prob")[, class])
    }
  }
})

test_that("two inputs give a map with contours and circled vectors", {
  for (task in c("regression", "logit", "softmax")) {
    case <- new_case(task)
    record <- record_plot(case$fit, xaxs = "i", yaxs = "i")
    expect_identical(axis_titles(record), c("a", "b"))
    expect_close(record$usr, apply(case$x, 2, range))
    expect_length(c(drawn(record, "raster"), drawn(record, "image")), 1)
    rows <- sort(unique(relevance_vectors(case$fit)$index))
    expect_drawn(record, case$x[rows, "a"], case$x[rows, "b"])

    # The contours are the surface's, or a class's lead at 0.
    contour <- drawn(record, "contour")[[1]]
    predicted <- predict(
      case$fit, expand.grid(a = contour[[1]], b = contour[[2]])
    )
    if (task == "regression") {
      expect_close(contour[[3]], predicted)
    } else {
      expect_identical(contour[[4]], 0)
      expect_identical(c(contour[[3]] > 0), as.integer(predicted) == 1)
    }
  }
})

test_that("more inputs give observed against leave-one-out predictions", {
  for (formula in c(mpg ~ wt + hp + qsec, mpg ~ factor(vs) + factor(am))) {
    fit <- rvm(formula, mtcars, kern_rbf(2))
    record <- record_plot(fit)
    expect_identical(
      axis_titles(record), c("Leave-one-out mpg", "Observed mpg")
    )
    expect_drawn(record, loo_predictions(fit), mtcars$mpg)
  }
  fit <- cars_rvm
  expect_drawn(record_plot(fit, "observed"), loo_predictions(fit), cars$dist)
  lasso <- penalized_lm(mpg ~ ., mtcars, penalty = "lasso")
  expect_identical(axis_titles(record_plot(lasso))[1], "Fitted mpg")
})

test_that("more inputs give a classifier's calibration by tenths", {
  expect_calibration <- function(fit, probabilities, happened) {
    tenth <- pmin(floor(10 * probabilities), 9)
    expect_drawn(
      record_plot(fit),
      tapply(probabilities, tenth, mean), tapply(happened, tenth, mean)
    )
  }
  fit <- rvm(type ~ ., MASS::Pima.tr, kern_rbf(4))
  second <- loo_predictions(fit, "prob")[, "Yes"]
  expect_calibration(fit, second, MASS::Pima.tr$type == "Yes")
  fit <- rvm(Species ~ ., iris, kern_rbf(2))
  expect_calibration(
    fit, c(loo_predictions(fit, "prob")), c(diag(3)[iris$Species, ])
  )
})

test_that("the evidence plot ends at the fit's evidence", {
  fit <- new_case("regression")$fit
  trace <- fit$trace$log_evidence
  expect_drawn(record_plot(fit, "evidence"), seq_along(trace), trace)
  expect_close(trace[length(trace)], log_evidence(fit))
})

test_that("the gammas are drawn in falling order", {
  fit <- new_case("softmax")$fit
  gammas <- sort(relevance_vectors(fit)$gamma, decreasing = TRUE)
  expect_drawn(record_plot(fit, "gamma"), seq_along(gammas), gammas)
})

test_that("relevance is drawn if each input has its own lengthscale", {
  fit <- new_case("regression", kernel = kern_rbf(c(0.5, 4)))$fit
  expect_drawn(record_plot(fit, "relevance"), c(0.25, 2), 1:2)
  expect_refusal(record_plot(cars_rvm, "relevance"), "ard", "unsupported")
})

test_that("a model with no relevance vectors can be drawn", {
  fit <- new_case("regression", noise_sd = 1000)$fit
  for (which in c("fit", "observed", "evidence", "gamma")) {
    expect_length(drawn(record_plot(fit, which), "plot_new"), 1)
  }
})

test_that("at most 3,000 rows are drawn, beside the relevance vectors", {
  fit <- new_case("regression", count = 3500)$fit
  points <- drawn(record_plot(fit, "observed"), "plotXY")
  most <- max(vapply(points, function(arguments) length(arguments[[1]]$x), 0))
  expect_gte(most, 3000)
  expect_lte(most, 3000 + nrow(relevance_vectors(fit)))
})

test_that("plot() returns the fit invisibly, and keeps the margins", {
  withr::local_pdf(NULL)
  fit <- new_case("regression", kernel = kern_rbf(c(0.5, 4)))$fit
  settings <- par("mar", "mfrow", "xpd", "las")
  for (which in c("fit", "relevance")) {
    expect_identical(expect_invisible(plot(fit, which)), fit)
    expect_equal(par(names(settings)), settings)
  }
})

test_that("bad requests are refused by name", {
  expect_refusal(record_plot(cars_rvm, "leverage"), "which")
  expect_refusal(record_plot(cars_rvm, level = 0), "level")
})

test_that("a curve's error bars can be the textbook's", {
  fit <- cars_rvm
  outline <- function(...) {
    drawn(record_plot(fit, xlim = c(0, 90), ...), "polygon")[[1]]
  }
  textbook <- outline(variance = "textbook")
  grid <- data.frame(speed = unique(textbook[[1]]))
  band <- predict(fit, grid, interval = "confidence", variance = "textbook")
  expect_close(textbook[[2]], c(band[, "lwr"], rev(band[, "upr"])))
  expect_gt(max(abs(outline()[[2]] - textbook[[2]])), 10)
  expect_refusal(record_plot(fit, variance = "exact"), "variance")
})

test_that("posterior draws are added to a curve, and only to a curve", {
  fit <- bayes_lm(dist ~ speed, cars, basis_polynomial(2))
  record <- withr::with_seed(1, record_plot(fit, draws = 3))
  grid <- data.frame(speed = unique(drawn(record, "polygon")[[1]][[1]]))
  draws <- withr::with_seed(1, draw_functions(fit, grid, 3))
  for (k in 1:3) expect_drawn(record, grid$speed, draws[, k])
  for (bad in list(-1, 1.5, NA, TRUE, 1:2)) {
    expect_refusal(record_plot(fit, draws = bad), "draws")
  }
  expect_refusal(record_plot(fit, "gamma", draws = 2), "draws", "unsupported")
})

test_that("the legend can be left out", {
  for (fit in list(cars_rvm, new_case("logit")$fit)) {
    expect_length(drawn(record_plot(fit), "text"), 1)
    expect_length(drawn(record_plot(fit, legend = FALSE), "text"), 0)
  }
  expect_refusal(record_plot(fit, legend = "top"), "legend")
})

test_that("one row gives a curve if the limits are given", {
  fit <- bayes_lm(
    dist ~ speed, cars[1, ],
    alpha = 1, noise_sd = 1, scale = FALSE, intercept = FALSE
  )
  record <- record_plot(fit, xlim = c(0, 10))
  expect_identical(axis_titles(record), c("speed", "dist"))
  expect_identical(axis_titles(record_plot(fit))[1], "Leave-one-out dist")
})

test_that("numbers with a class are drawn as the numbers that they are", {
  for (package in c("units", "bit64", "haven")) skip_if_not_installed(package)
  kilometres <- function(x) units::as_units(x, "km")
  for (wrap in c(bit64::as.integer64, haven::labelled, kilometres)) {
    d <- transform(trees, Height = wrap(Height))
    for (formula in c(Volume ~ Height, Volume ~ Height + Girth)) {
      expect_silent(record <- record_plot(bayes_lm(formula, d)))
      expect_equal(record$usr, record_plot(bayes_lm(formula, trees))$usr)
    }
  }
})

test_that("labels that are invalid text are shown, escaped", {
  labels <- c("caf\xe9", "th\xe9")
  d <- data.frame(k = labels[mtcars$am + 1], mtcars[c("wt", "hp")])
  names(d)[2] <- "m\xe8tre"
  for (model in c(bayes_logit, beta_classifier)) {
    fit <- model(d[-1], d$k, class_weights = "balanced")
    expect_output(print(summary(fit)), encodeString(labels[1]), fixed = TRUE)
    expect_silent(record <- record_plot(fit))
    expect_identical(axis_titles(record), encodeString(names(d)[-1]))
  }
  fit <- gaussian_process(d[-1], mtcars$mpg, kern_rbf(ard = TRUE))
  expect_silent(record_plot(fit, which = "relevance"))
})

motors <- transform(mtcars, cyl = factor(cyl))

test_that("effects have a panel for each input, on one scale", {
  fit <- bayes_lm(mpg ~ wt + hp + cyl, motors)
  effects <- partial_effects(fit)
  record <- record_plot(fit, "effects")
  titles <- vapply(drawn(record, "title"), `[[`, "", 3)
  expect_identical(titles, c("wt", "hp", "cyl"))
  for (input in c("wt", "hp")) {
    own <- effects[effects$input == input, ]
    expect_drawn(record, own$value, own$estimate)
  }
  expect_drawn(record, 1:3, effects$estimate[effects$input == "cyl"])
  expect_length(unique(lapply(drawn(record, "plot_window"), `[[`, 2)), 1)
  lone <- partial_effects(fit, "wt", at = list(wt = 3))
  bar <- drawn(record_plot(lone), "segments")[[1]]
  expect_close(unlist(bar[1:4]), c(3, lone$lwr, 3, lone$upr))
})

test_that("two inputs give a map, or a curve for each level", {
  fit <- bayes_lm(mpg ~ wt * hp + cyl, motors)
  surface <- partial_effects(fit, "wt:hp", points = 6)
  contours <- drawn(record_plot(surface), "contour")[[1]]
  expect_close(contours[[3]], surface$estimate)
  record <- record_plot(partial_effects(fit, "cyl:wt", points = 6))
  expect_identical(axis_titles(record), c("wt", "mpg"))
  expect_identical(drawn_text(record), paste("cyl =", c(4, 6, 8)))
})

test_that("importance is drawn from the top down, and says on which rows", {
  fit <- bayes_lm(mpg ~ wt + hp + qsec, mtcars)
  record <- record_plot(fit, "importance")
  expect_drawn(record, rev(input_importance(fit)$importance), 1:3)
  expect_match(axis_titles(record)[1], "training rows")
  record <- record_plot(input_importance(fit, mtcars))
  expect_match(axis_titles(record)[1], "held-out rows")
})

test_that("part of a table is drawn as what it is", {
  fit <- bayes_lm(mpg ~ wt * hp, mtcars)
  effects <- partial_effects(fit, c("wt", "wt:hp"), points = 8)
  part <- subset(effects, input == "wt:hp" & estimate > 12)
  heights <- drawn(record_plot(part), "contour")[[1]][[3]]
  expect_close(heights[!is.na(heights)], part$estimate)
  part <- subset(input_importance(fit, mtcars), importance > 0)
  expect_match(axis_titles(record_plot(part))[1], "held-out rows")
  expect_identical(class(effects[c("value", "estimate")]), "data.frame")
  expect_identical(effects[2, "value"], effects$value[2])
})

test_that("residuals are left out, and an RVM says what was not", {
  fit <- rvm(mpg ~ wt + hp + qsec, mtcars)
  record <- record_plot(fit, "residuals")
  expect_drawn(record, loo_predictions(fit), rstandard(fit))
  expect_identical(axis_titles(record)[1], "Leave-one-out mpg")
  record <- record_plot(fit, "residuals", variance = "textbook")
  expect_match(axis_titles(record)[1], "same vectors")
  record <- record_plot(textbook(rvm, mpg ~ wt + drat + qsec, mtcars))
  expect_match(axis_titles(record)[1], "same vectors")
  fit <- gaussian_process(factor(am) ~ wt + hp + qsec, mtcars)
  record <- record_plot(fit, "residuals")
  expect_drawn(record, loo_predictions(fit, "prob")[, 2], rstandard(fit))
  expect_identical(axis_titles(record)[1], "Leave-one-out probability of 1")
})

test_that("a number and a factor give a curve for each level", {
  fit <- rvm(mpg ~ cyl + wt, motors)
  record <- record_plot(fit)
  grid <- seq(min(motors$wt), max(motors$wt), length.out = 1000)
  for (cyl in levels(motors$cyl)) {
    expect_drawn(record, grid, predict(fit, data.frame(wt = grid, cyl)))
  }
  expect_true("cyl = 6" %in% drawn_text(record))
  # The frame comes first, then the three curves, and then the rows.
  colours <- lapply(drawn(record, "plotXY"), `[[`, 5)
  expect_identical(colours[[5]], unlist(colours[2:4])[motors$cyl])
  fit <- bayes_logit(factor(am) ~ factor(vs) + wt, mtcars)
  expected <- predict(fit, data.frame(wt = grid, vs = 1), "prob")[, 2]
  expect_drawn(record_plot(fit), grid, expected)
})

test_that("maps have a key, and equal scales on request", {
  fit <- rvm(mpg ~ wt + drat, mtcars)
  expect_true(all(c("fitted mpg:", "20") %in% drawn_text(record_plot(fit))))
  expect_length(drawn_text(record_plot(fit, legend = FALSE)), 0)
  expect_identical(drawn(record_plot(fit, asp = 1), "plot_window")[[1]][[4]], 1)
  contours <- drawn(record_plot(fit, "error"), "contour")[[1]]
  grid <- expand.grid(wt = contours[[1]], drat = contours[[2]])
  expect_close(contours[[3]], predict(fit, grid, se.fit = TRUE)$se.fit)
  classes <- rvm(factor(am) ~ wt + drat, mtcars)
  expect_true("P(1):" %in% drawn_text(record_plot(classes)))
  many <- rvm(mpg ~ ., mtcars)
  expect_refusal(record_plot(many, "error"), "two", "unsupported")
})

test_that("a legend names the columns of a sum's terms", {
  kernel <- kern_rbf(columns = "wt") + kern_rbf(columns = 2)
  fit <- gaussian_process(mpg ~ wt + hp, mtcars, kernel)
  labels <- drawn_text(record_plot(fit, "hyperparameters"))
  expect_true("rbf2.lengthscale(hp)" %in% labels)
})

test_that("every model draws them, and restores the layout", {
  withr::local_pdf(NULL)
  before <- graphics::par(c("mfrow", "mar", "cex", "mgp"))
  several <- rvm(cbind(mpg, qsec) ~ wt + hp, mtcars, kern_rbf(2))
  for (fit in c(model_fits, list(several))) {
    plot(partial_effects(fit, points = 2))
    for (which in c("importance", "residuals")) if_supported(plot(fit, which))
    expect_equal(graphics::par(names(before)), before)
  }
})

test_that("residuals refuse a variance that leaving a row out does not have", {
  fit <- rvm(dist ~ speed, cars)
  expect_error(
    plot(fit, "residuals", variance = "augmented"),
    class = "bayeskern_error_argument"
  )
})

test_that("each class has a curve at each level, on an axis of dates", {
  data <- data.frame(day = as.Date("2020-01-01") + 1:32, vs = factor(mtcars$vs))
  fit <- bayes_logit(data, motors$cyl)
  effects <- partial_effects(fit, "day:vs", points = 6)
  record <- record_plot(effects)
  labels <- paste0("vs = ", effects$level2, ", ", effects$class)
  # The frame comes before the curves.
  curves <- lapply(drawn(record, "plotXY")[2:7], function(line) line[[1]]$y)
  expected <- split(effects$estimate, labels)[drawn_text(record)]
  expect_equal(curves, unname(expected))
  expect_type(drawn(record, "axis")[[1]][[3]], "character")
})

test_that("a map of several classes can lack some of its points", {
  fit <- bayes_logit(cyl ~ wt + hp, motors)
  effects <- partial_effects(fit, "wt:hp", points = 6)
  expect_true(all(c(4, 6, 8) %in% drawn_text(record_plot(effects[-(1:3), ]))))
})

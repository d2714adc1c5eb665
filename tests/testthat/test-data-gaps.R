gappy <- withr::with_seed(1, {
  rows <- data.frame(
    a = runif(90, 1, 9), b = rnorm(90), g = gl(3, 1, 90, c("p", "q", "r")),
    w = 1:3
  )
  rows$y <- rows$a + 2 * rows$b + (rows$g == "q") + rnorm(90, sd = 0.3)
  rows$a[1:12] <- NA
  rows$g[10:20] <- NA
  rows
})

# The same filling by hand, with the mean of the `known` rows.
filled <- function(rows, known = rows) {
  rows$gap <- as.double(is.na(rows$a))
  rows$a[is.na(rows$a)] <- mean(known$a, na.rm = TRUE)
  replace(rows, "g", list(addNA(rows$g)))
}

test_that("least squares is lm() on the mean, an indicator and a level", {
  fit <- penalized_lm(
    y ~ a + b + g, gappy,
    penalty = "none", na.action = na.pass
  )
  theirs <- lm(y ~ a + gap + b + g, filled(gappy))
  expect_named(
    coef(fit), c("(Intercept)", "a", "a<NA>", "b", "gq", "gr", "g<NA>")
  )
  expect_close(coef(fit), coef(theirs))
  new <- gappy[c(1, 11, 15, 30), ]
  expect_close(
    predict(fit, new, interval = "prediction"),
    predict(theirs, filled(new, gappy), interval = "prediction")
  )
  expect_output(print(fit), "Gaps filled in: +a, g")
  repeated <- update(fit, data = gappy[rep(1:90, gappy$w), ])
  expect_close(coef(update(fit, weights = w)), coef(repeated))
})

test_that("every model uses and predicts rows with gaps, one at a time too", {
  rows <- transform(gappy, high = y > 5)
  models <- list(rvm, gaussian_process, bayes_lm, kernel_ridge, nadaraya_watson)
  fits <- c(
    lapply(models, function(model) {
      model(y ~ log(a) + b + g, rows, na.action = na.pass)
    }),
    lapply(list(bayes_logit, beta_classifier), function(model) {
      model(rows[1:3], rows$high, na.action = "na.pass")
    })
  )
  for (fit in fits) {
    expect_identical(nobs(fit), 90L)
    all <- predict(fit, rows, "response")
    expect_close(all, predict(fit, type = "response"))
    alone <- data.frame(a = NA, b = rows$b[11], g = NA)
    expect_close(predict(fit, alone, "response"), all[11])
    expect_false(anyNA(partial_effects(fit, points = 3)$estimate))
    expect_setequal(input_importance(fit, shuffles = 1)$input, c("a", "b", "g"))
  }
})

test_that("terms and matrices of several columns are filled too", {
  rows <- gappy
  rows$both <- cbind(u = rows$a, v = replace(rows$b, 30:35, NA))
  fit <- bayes_lm(y ~ both, rows, na.action = na.pass)
  expect_named(coef(fit)[-1], paste0("both", c("u", "v", "u<NA>", "v<NA>")))
  curved <- bayes_lm(y ~ poly(a, 2) * b, rows, na.action = na.pass)
  expect_length(coef(curved), 8)
  for (each in list(fit, curved)) {
    expect_close(predict(each, rows[1, ]), fitted(each)[1])
  }
})

test_that("a gap that training never had takes the mean, and more variance", {
  fit <- bayes_lm(y ~ a + b + g, gappy[21:90, ], na.action = na.pass)
  new <- data.frame(a = 5, b = c(NA, mean(gappy$b[21:90])), g = "p")
  found <- predict(fit, new, se.fit = TRUE)
  expect_close(found$fit[1], found$fit[2])
  hidden <- 2 * sd(gappy$b[21:90])
  expect_close(found$se.fit[1] / hidden, 1, 0.1)
  expect_close(sd(simulate(fit, 2000, 1, newdata = new)[1, ]) / hidden, 1, 0.1)
  four <- average_predictions(fit, new[rep(1, 4), ])
  expect_close(four$se / hidden, 0.5, 0.06)
  levels <- data.frame(a = 5, b = 0, g = c(NA, "p", "q", "r"))
  expect_close(predict(fit, levels)[1], mean(predict(fit, levels)[-1]))
  expect_refusal(predict(fit, transform(new, g = "s")), "level", "level")
})

test_that("each fold fills its gaps from the other folds alone", {
  fit <- bayes_lm(y ~ a + b + g, gappy, na.action = na.pass)
  fold <- rep(1:2, 45)
  found <- cv_fit(fit, folds = fold)$predictions$predicted
  other <- update(fit, data = gappy[fold == 2, ])
  expect_close(found[fold == 1], predict(other, gappy[fold == 1, ]))
  changed <- gappy
  changed$a[21] <- 1000
  leaked <- cv_fit(update(fit, data = changed), folds = fold)$predictions
  same <- fold == 1 & seq_len(90) != 21
  expect_identical(leaked$predicted[same], found[same])
})

test_that("added rows take the stored mean, and no outcome drops a row", {
  rows <- gappy
  rows$y[c(2, 50)] <- NA
  fit <- bayes_lm(y ~ a + g, rows, na.action = na.pass)
  expect_identical(nobs(fit), 88L)
  more <- add_observations(fit, gappy[2, ])
  expect_identical(more$training$x[89, 1:2], fit$training$x[1, 1:2])
})

test_that("an undefined term is no gap, and coordinates may have none", {
  fit <- bayes_lm(y ~ sqrt(a), gappy, na.action = na.pass)
  expect_refusal(
    suppressWarnings(predict(fit, data.frame(a = -1))), "NaN", "value"
  )
  effects <- partial_effects(fit, at = list(a = c(-1, 4)))
  expect_identical(is.na(effects$estimate), c(TRUE, FALSE))
  expect_refusal(
    gaussian_process(y ~ a + b, gappy, kern_space(), na.action = na.pass),
    "gaps", "column"
  )
})

test_that("prediction intervals hold at gaps, and are narrow elsewhere", {
  withr::local_seed(2)
  rows <- data.frame(a = rnorm(4000), b = rnorm(4000), g = gl(2, 1, 4000))
  rows$y <- rows$a + rows$b + 2 * (rows$g == 2) + rnorm(4000, sd = 0.2)
  rows$a[runif(4000) < 0.2] <- NA
  rows$g[runif(4000) < 0.2] <- NA
  new <- rows[-(1:400), ]
  for (model in list(rvm, gaussian_process, bayes_lm)) {
    fit <- model(y ~ ., rows[1:380, ], na.action = na.pass)
    fit <- strip_fit(add_observations(fit, rows[381:400, ]))
    limits <- predict(fit, new, interval = "prediction")
    held <- limits[, "lwr"] < new$y & new$y < limits[, "upr"]
    expect_gt(min(tapply(held, lapply(new[c("a", "g")], is.na), mean)), 0.9)
    expect_lt(median(limits[, "upr"] - limits[, "lwr"]), 1.2)
  }
})

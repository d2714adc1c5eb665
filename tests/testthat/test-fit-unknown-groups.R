# Twelve groups with normal effects, of which only the first eight have rows.
group_data <- function() {
  effects <- rnorm(12)
  d <- data.frame(a = runif(240), g = factor(rep(1:12, 20)))
  d$truth <- d$a + effects[d$g]
  d$y <- d$truth + rnorm(240, sd = 0.2)
  split(d, ifelse(as.integer(d$g) <= 8, "known", "unknown"))
}

test_that("intervals for an unknown group cover its outcomes", {
  withr::local_seed(1)
  covered <- replicate(60, {
    d <- group_data()
    fit <- bayes_lm(y ~ a + g, d$known)
    limits <- predict(fit, d$unknown, interval = "prediction")
    mean(limits[, "lwr"] < d$unknown$y & d$unknown$y < limits[, "upr"])
  })
  expect_close(mean(covered), 0.95, 0.06)
})

test_that("an unknown group is the average of the known ones", {
  withr::local_seed(1)
  fit <- gaussian_process(y ~ a + g, group_data()$known, kern_rbf(2))
  known <- predict(fit, data.frame(a = 0.5, g = factor(1:8)), se.fit = TRUE)
  new <- predict(fit, data.frame(a = 0.5, g = c("3", "9", NA)), se.fit = TRUE)
  expect_equal(unname(new$fit), c(known$fit[[3]], mean(known$fit), NA))
  least <- max(known$se.fit^2) + 9 / 8 * var(known$fit)
  expect_gte(new$se.fit[2]^2, least)
  expect_close(new$se.fit[2]^2, least, 0.05)
})

test_that("a level whose rows have no weight is unknown too", {
  weights <- rep(1:0, c(100, 50))
  weighted <- bayes_lm(Sepal.Length ~ ., iris, weights = weights)
  dropped <- bayes_lm(Sepal.Length ~ ., iris[1:100, ])
  expect_equal(
    predict(weighted, iris[101, ], se.fit = TRUE),
    predict(dropped, iris[101, ], se.fit = TRUE)
  )
})

test_that("cross-validation keeps a fold that has all of a level", {
  withr::local_seed(1)
  d <- transform(cars, g = factor(rep(c("rare", "p", "q"), c(1, 24, 25))))
  rows <- cv_fit(bayes_lm(dist ~ ., d), folds = 5)$predictions
  expect_true(all(is.finite(rows$log_density)))
})

test_that("joint draws refuse an unknown group by name", {
  fit <- bayes_lm(Sepal.Length ~ ., iris[1:100, ])
  expect_refusal(draw_functions(fit, iris[101, ]), "virginica", "level")
})

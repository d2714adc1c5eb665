gentle_field <- function(count) {
  rows <- data.frame(east = runif(count, 0, 500), north = runif(count, 0, 500))
  rows$mean <- cos(rows$east / 150) + rows$north / 500
  transform(rows, y = mean + rnorm(count, sd = 0.3))
}

two_spots <- function(rows) {
  spot <- function(east, north) {
    exp(-((rows$east - east)^2 + (rows$north - north)^2) / (2 * 10^2))
  }
  3 * spot(100, 400) - 2.5 * spot(20, 450)
}

bump_count <- function(fit) length(fit$design$basis$parts)

test_that("a hot spot and a cold one get their height, and honest limits", {
  rows <- withr::with_seed(1, gentle_field(8000))
  rows$y <- rows$y + two_spots(rows)
  fit <- rvm(y ~ east + north, rows)
  at <- data.frame(east = c(100, 20, 300), north = c(400, 450, 100))
  truth <- cos(at$east / 150) + at$north / 500 + two_spots(at)
  band <- predict(fit, at, interval = "confidence", level = 0.999)
  expect_close(band[, "fit"], truth, 0.3)
  expect_true(all(band[, "lwr"] < truth & truth < band[, "upr"]))
  expect_lt(diff(band[3, c("lwr", "upr")]), 0.2)
  expect_lt(nrow(relevance_vectors(fit)), 30)
  grown <- add_observations(fit, rows[1:5, ])
  expect_close(predict(grown, at), truth, 0.3)
})

test_that("outliers, uneven noise and a group's own level are no hot spots", {
  withr::local_seed(1)
  rows <- gentle_field(3000)
  corner <- rows$east < 100 & rows$north < 100
  expect_identical(bump_count(rvm(y + rt(3000, 1.5) ~ east + north, rows)), 0L)
  uneven <- rvm(y + 3 * corner * rnorm(3000) ~ east + north, rows)
  expect_identical(bump_count(uneven), 0L)
  rows[1:20, c("east", "north")] <- 250
  rows$y[1:20] <- rnorm(20, 4, 0.3)
  expect_identical(bump_count(rvm(y ~ east + north, rows)), 0L)
})

test_that("a held width, and the textbook's model, get no bump", {
  withr::local_seed(1)
  x <- runif(3000)
  y <- x + 3 * exp(-((x - 0.4) / 0.002)^2) + rnorm(3000, sd = 0.3)
  expect_identical(bump_count(rvm(x, y)), 1L)
  expect_identical(bump_count(suppressMessages(rvm(x, y, kern_rbf(1)))), 0L)
  expect_identical(bump_count(textbook(rvm, x, y)), 0L)
})

test_that("under Student's noise a peak is not taken for outliers", {
  withr::local_seed(5)
  x <- runif(2000)
  y <- cos(5 * x) + 3 * exp(-((x - 0.3) / 0.008)^2) + rt(2000, 4) / 4
  fit <- rvm(x, y, family = family_student())
  expect_close(predict(fit, 0.3), cos(1.5) + 3, 0.15)
  expect_identical(anyDuplicated(fit$design$basis$parts), 0L)
})

test_that("gross outliers that lie side by side are no hot spot", {
  for (seed in 3:4) {
    withr::local_seed(seed)
    x <- runif(100, 0, 6)
    y <- replace(sin(x) + 0.1 * rt(100, 30), 1:16, 1e9)
    fit <- rvm(x, y, family = family_student())
    expect_null(fit$design$basis)
    expect_lt(sqrt(mean((fitted(fit) - sin(x))^2)), 0.1)
  }
})

test_that("a joint kernel that only hot spots needed does not become a noise", {
  rows <- withr::with_seed(4, gentle_field(8000))
  rows$y <- rows$y + two_spots(rows)
  fit <- rvm(y ~ east + north, rows)
  at <- data.frame(east = 300, north = 100)
  expect_lt(predict(fit, at, se.fit = TRUE)$se.fit, 0.05)
  expect_close(sigma(fit), 0.3, 0.05)
})

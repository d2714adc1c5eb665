test_that("scaling equals scale(), and weights equal repeating rows", {
  d <- stub_data()
  expect_equal(stub_model(y ~ a + b, d)$x, scale(d[2:3]), ignore_attr = TRUE)
  weighted <- stub_model(y ~ a + g, d, weights = w)
  repeated <- stub_model(y ~ a + g, d[rep(1:12, d$w), ])
  expect_equal(weighted$blueprint, repeated$blueprint)
  expect_equal(choose_family(weighted)$origin, weighted.mean(d$y, d$w))
  expect_equal(choose_family(weighted)$spread, sd(repeated$response$y))
})

test_that("weights that sum to one still give the usual spread", {
  a <- stub_data()$a
  expect_equal(weighted_moments(a, rep(1 / 12, 12)), c(mean(a), sd(a)))
})

test_that("origin and unit drop out", {
  d <- stub_data()
  for (weights in list(NULL, d$w)) {
    expected <- stub_model(d$a, d$y, weights = weights)$x
    for (a in list(d$a + 1.7e9, d$a * 1e200, d$a * 1e-200)) {
      result <- stub_model(a, d$y, weights = weights)
      expect_equal(result$x, expected, tolerance = 1e-6)
    }
  }
})

test_that("a constant column is zero in training and new data", {
  d <- stub_data()
  d$flat <- rep(c(0.3, 0.1 + 0.2), 6)
  for (scale in c(TRUE, FALSE)) {
    result <- stub_model(y ~ flat + a, d, scale = scale)
    expect_identical(result$blueprint$ignored, c(flat = TRUE, a = FALSE))
    expect_identical(result$x[, "flat"], double(12))
    expect_identical(encode_inputs(result$blueprint, c(99, 1))$x[1], 0)
  }
  expect_identical(choose_family(stub_model(flat ~ a, d[c(1, 3), ]))$spread, 0)
})

test_that("without an intercept nothing is centred or ignored", {
  d <- cbind(stub_data(), flat = 5, zero = 0)
  result <- stub_model(y ~ a + flat + zero - 1, d)
  expect_false(result$blueprint$intercept)
  expect_identical(choose_family(result)$origin, 0)
  expect_equal(result$x, cbind(a = d$a / sd(d$a), flat = 1, zero = 0))
  plain <- stub_model(y ~ a + flat, d, scale = FALSE, intercept = FALSE)
  expect_identical(plain$x, cbind(a = d$a, flat = 5))
})

test_that("a flag gives one fit, however it is stored", {
  withr::local_seed(1)
  rows <- data.frame(x = runif(80), rare = runif(80) < 0.15)
  rows$y <- cos(4 * rows$x) + rows$rare + rnorm(80, sd = 0.3)
  # Linear models scale a flag in one way, and kernel models in another.
  for (model in list(bayes_lm, penalized_lm, gaussian_process)) {
    fitted_with <- function(flag) {
      fitted(model(y ~ x + rare, replace(rows, "rare", list(flag))))
    }
    logical <- fitted_with(rows$rare)
    for (flag in list(0 + rows$rare, 5 + 2 * rows$rare, factor(rows$rare))) {
      expect_close(fitted_with(flag), logical, 1e-4)
    }
  }
})

test_that("a value of weight zero does not stop a column being a flag", {
  expect_equal(flag_spread(c(9, 0, 2, 0), c(0, 1, 1, 1)), sqrt(2))
  expect_identical(flag_spread(c(rep(0:1, 5), 2), rep(1, 11)), NA_real_)
})

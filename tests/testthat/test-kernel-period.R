no_bounds <- list(lower = 0, upper = Inf)

test_that("a row off the grid brings in no alias of the period", {
  withr::local_seed(1)
  times <- c(1:60, 20.1)
  for (period in c(4.3, 7, 11, 18)) {
    values <- sin(2 * pi * times / period) + rnorm(61, sd = 0.3)
    periods <- likely_periods(times, values, no_bounds, double())
    expect_close(periods[1], period, 0.03)
    expect_gte(min(periods), 2)
  }
})

test_that("random times show a period that is shorter than their gaps", {
  withr::local_seed(1)
  times <- runif(80, 0, 80)
  values <- sin(2 * pi * times / 0.6) + times / 10
  expect_close(likely_periods(times, values, no_bounds, double())[1], 0.6, 0.01)
})

test_that("a known period hides its harmonics, and bounds hide the rest", {
  values <- exp(2 * sin(2 * pi * 1:200 / 12)) + 0.3 * sin(2 * pi * 1:200 / 31)
  expect_close(likely_periods(1:200, values, no_bounds, 12)[1], 31, 0.02)
  bounds <- list(lower = 20, upper = 40)
  expect_close(likely_periods(1:200, values, bounds, double())[1], 31, 0.05)
})

test_that("weighted by 1 / chance, a sample estimates a sum without bias", {
  withr::local_seed(1)
  sizes <- c(0, 50, rexp(60))
  samples <- replicate(1000, sample_rows(sizes, 12, runif(62)), FALSE)
  rows <- vapply(samples, `[[`, integer(12), "rows")
  expect_identical(tabulate(rows)[1:2], c(0L, 1000L))
  totals <- vapply(samples, function(sample) {
    sum(sqrt(sizes[sample$rows]) / sample$chances)
  }, 0)
  expect_equal(mean(totals), sum(sqrt(sizes)), tolerance = 0.03)
})

test_that("a smaller sample is the start of a larger one", {
  sizes <- rep(0:3, 10)
  all <- sample_rows(sizes)
  expect_setequal(all$rows, which(sizes > 0))
  expect_identical(all$chances, rep(1, 30))
  expect_identical(sample_rows(sizes, 7)$rows, all$rows[1:7])
  expect_identical(sample_rows(rep(1, 9))$rows, private_sample(9))
})

test_that("a row's extreme standard score passes over constants and gaps", {
  set.seed(1)
  x <- cbind(rnorm(50), rexp(50))
  y <- rpois(50, 3)
  shares <- proportions(c(0, runif(49)))
  squares <- apply(cbind(x, y), 2, function(column) {
    moments <- stats::cov.wt(cbind(column), shares, method = "ML")
    (column - moments$center)^2 / c(moments$cov)
  })
  # The first of these varies only in a row without weight.
  idle <- cbind(c(5, double(49)), c(NA, 1:49))
  rows <- list(x = cbind(idle, x), response = list(y = y))
  expect_equal(largest_squares(rows, shares), pmax(1, apply(squares, 1, max)))
})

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

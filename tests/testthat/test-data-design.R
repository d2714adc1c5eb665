test_that("the design is that of model.matrix() with a column per level", {
  d <- stub_data()
  d$g <- factor(d$g)
  d$h <- factor(d$b > 6)
  f <- y ~ a * g + g:h + poly(b, 2):h
  full <- lapply(d[c("g", "h")], contrasts, contrasts = FALSE)
  expected <- model.matrix(f, d, contrasts.arg = full)
  result <- stub_model(f, d, scale = FALSE, intercept = FALSE)
  expect_equal(result$x, expected[, -1], ignore_attr = TRUE)
  expect_identical(colnames(result$x), colnames(expected)[-1])
  expect_identical(result$blueprint$assign, attr(expected, "assign")[-1])
  expect_identical(result$blueprint$inputs, labels(terms(f)))
})

test_that("only the levels that occur get a column, which is not scaled", {
  result <- stub_model(y ~ factor(g), stub_data(), subset = g != "mid")
  expect_identical(colnames(result$x), c("factor(g)high", "factor(g)low"))
  expect_setequal(result$x, c(0, 1))
})

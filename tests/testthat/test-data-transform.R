test_that("skew and outliers are transformed, and nothing else", {
  withr::local_seed(1)
  normal <- rnorm(400)
  transformed <- function(values) {
    c(transformed_columns(cbind(values), as.list(best_transform(values))))
  }
  for (values in list(normal, runif(400), rep(0:1, c(390, 10)), rep(3, 400))) {
    expect_identical(transformed(values), values)
  }
  for (values in list(exp(1.5 * normal), -exp(normal), sinh(2 * normal))) {
    expect_gt(abs(cor(transformed(values), normal)), 0.97)
  }
  for (far in c(99, 1e9)) {
    spoiled <- transformed(c(far, normal))
    expect_gt(sd(spoiled[-1]) / sd(spoiled), 0.35)
  }
})

test_that("a transform does not depend on the column's unit or origin", {
  values <- withr::with_seed(1, rlnorm(200))
  transform <- best_transform(values)
  expect_equal(best_transform(1000 * values + 5), 1000 * transform + c(5, 0))
})

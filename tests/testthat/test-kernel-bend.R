test_that("skew and outliers are bent, and nothing else", {
  withr::local_seed(1)
  normal <- rnorm(400)
  bent <- function(values) {
    c(bent_columns(cbind(values), as.list(best_bend(values))))
  }
  for (values in list(normal, runif(400), rep(0:1, c(390, 10)), rep(3, 400))) {
    expect_identical(bent(values), values)
  }
  for (values in list(exp(1.5 * normal), -exp(normal), sinh(2 * normal))) {
    expect_gt(abs(cor(bent(values), normal)), 0.97)
  }
  for (far in c(99, 1e9)) {
    spoiled <- bent(c(far, normal))
    expect_gt(sd(spoiled[-1]) / sd(spoiled), 0.35)
  }
})

test_that("a bend does not depend on the column's unit or origin", {
  values <- withr::with_seed(1, rlnorm(200))
  bend <- best_bend(values)
  expect_equal(best_bend(1000 * values + 5), 1000 * bend + c(5, 0))
})

test_that("evidences become Bayes factors and probabilities", {
  line <- bayes_lm(dist ~ speed, cars)
  curve <- gaussian_process(dist ~ speed, cars)
  evidence <- c(log_evidence(line), log_evidence(curve))
  table <- compare_evidence(line, gp = curve, prior = c(gp = 1, line = 3))
  expect_identical(table$model, c("line", "gp"))
  expect_equal(table$log_evidence, evidence)
  expect_equal(table$bayes_factor, exp(evidence) / max(exp(evidence)))
  expect_equal(table$probability, proportions(c(3, 1) * exp(evidence)))
  expect_identical(
    compare_evidence(list(line, curve))$model, c("model1", "model2")
  )
})

test_that("fits of different data are refused", {
  fit <- bayes_lm(dist ~ speed, cars)
  refuses <- function(other, cause) {
    expect_refusal(compare_evidence(fit, other), cause, "comparison")
  }
  refuses(update(fit, log(dist) ~ .), "outcomes")
  refuses(update(fit, subset = -1), "rows")
  refuses(update(fit, weights = rep(2, 50)), "weights")
  ridge <- penalized_lm(dist ~ speed, cars)
  expect_refusal(compare_evidence(fit, ridge), "evidence", "unsupported")
  expect_refusal(compare_evidence(fit), "two fits")
  expect_refusal(compare_evidence(fit, other = 1), "other")
  for (prior in list(1, c(-1, 2), c(0, 0), c(a = 1, b = 1), "a")) {
    expect_refusal(compare_evidence(fit, fit, prior = prior), "prior")
  }
})

test_that("a sparse model does not win by choosing its own precisions", {
  winner <- function(seed, bend) {
    withr::local_seed(seed)
    rows <- data.frame(matrix(rnorm(600), 150))
    rows$y <- rowSums(rows) + bend * sin(2 * rows$X1) + rnorm(150)
    which.max(compare_evidence(
      bayes_lm(y ~ ., rows), rvm(y ~ ., rows),
      bayes_lm(y ~ ., rows, basis_polynomial(2), ard = TRUE)
    )$probability)
  }
  expect_identical(vapply(1:2, winner, 0L, bend = 0), c(1L, 1L))
  expect_identical(winner(1, bend = 2), 2L)
})

test_that("an RVM has the evidence of the process with its kernel", {
  table <- compare_evidence(
    rvm(dist ~ speed, cars, kern_matern(nu = 1.5)),
    gaussian_process(dist ~ speed, cars, kern_matern(nu = 1.5))
  )
  expect_equal(table$probability, c(0.5, 0.5), tolerance = 0.01)
})

test_that("a numeric outcome is centred only with an intercept", {
  centred <- new_case("regression", weighted = TRUE)
  response <- case_problem(centred)$response
  expect_close(response$y, centred$y - reference_centre(centred))
  expect_identical(response$weights, centred$weights)
  plain <- new_case("regression", intercept = FALSE)
  expect_identical(case_problem(plain)$response$y, plain$y)
})

test_that("rows without weight are dropped, and repeats merged", {
  x <- cbind(a = c(1, 2, 2, 3, 4))
  weights <- c(1, 1, 2, 0, 1)
  case <- fit_case(x, c(1, 3, 3, 9, 2), x, weights = weights, scale = FALSE)
  problem <- case_problem(case)
  expect_close(problem$x, c(1, 2, 4))
  expect_close(problem$weights, c(1, 3, 1))
})

test_that("labels count only the classes that occur", {
  y <- factor(c("d", "a", "c"), c("a", "b", "c", "d"))
  training <- stub_model(1:3, y)
  response <- new_problem(training, choose_family(training, "logit"))$response
  expect_identical(response$y, c(3, 1, 2))
  expect_identical(response$family$name, "softmax")
  expect_length(empty_blocks(response$family), 3)
  expect_length(empty_blocks(new_case("probit")$fit$family), 1)
})

test_that("a problem on some rows keeps them together", {
  rows <- c(9, 2, 30)
  for (task in c("regression", "softmax")) {
    case <- new_case(task, weighted = TRUE, scale = FALSE, intercept = FALSE)
    part <- problem_rows(case_problem(case), rows)
    expect_close(part$x, case$x[rows, ])
    expect_close(part$response$weights, case$weights[rows])
    expect_close(part$response$y, as.double(case$y[rows]))
  }
})

test_that("without noise, the learned noise stops at its floor", {
  x <- seq(-1, 1, length.out = 30)
  fit <- rvm(x, 3 * x, kern_linear())
  expect_true(converged(fit))
  expect_close(fitted(fit), 3 * x, 1e-6)
  expect_close(1e6 * sigma(fit), sd(3 * x), 0.05)
})

test_that("a constant outcome is predicted as it is", {
  fit <- suppressWarnings(rvm(1:20, rep(0.1, 20), kern_rbf(1)))
  expect_close(predict(fit, c(-5, 7.5)), c(0.1, 0.1))
  expect_true(is.finite(log_evidence(fit)))
})

test_that("an outcome that cannot be squared is refused", {
  for (unit in c(1e-150, 1e150)) {
    expect_refusal(
      rvm(cars$speed, unit * cars$dist, kern_rbf(1)), "unit", "numerical"
    )
  }
})

test_that("settings that do not suit a classifier are refused", {
  expect_refusal(new_case("logit", noise_sd = 1), "noise_sd")
  expect_refusal(new_case("logit", noise_sd = learn(1)), "noise_sd")
  expect_refusal(rvm(Species ~ ., iris, link = "probit"), "two classes, not 3")
})

test_that("a sample keeps every rare row, and stands for each class", {
  y <- factor(rep(c("common", "rare"), c(1990, 10)))
  training <- stub_model(seq_along(y), y)
  problem <- new_problem(training, choose_family(training, "logit"))
  sample <- problem_sample(problem, 200)
  expect_identical(tabulate(y[sample$rows]), c(190L, 10L))
  totals <- rowsum(1 / sample$chances, y[sample$rows])
  expect_equal(c(totals), c(1990, 10), tolerance = 0.02)
})

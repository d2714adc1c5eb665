doses <- withr::with_seed(1, {
  rows <- data.frame(dose = runif(120, 0, 10), age = rnorm(120, 50, 10))
  transform(rows, y = sin(dose) + rnorm(120, sd = 0.1))
})

test_that("far values are named, with their column, by every kernel model", {
  for (code in c(999, -99, 1e12)) {
    for (count in c(1, 20)) {
      spoiled <- doses
      spoiled$dose[seq_len(count)] <- code
      expect_warning(
        stub_model(y ~ ., spoiled, kern_rbf()),
        sprintf("`dose` has %d value", count),
        class = "bayeskern_warning_outliers"
      )
    }
  }
  spoiled$dose[1:20] <- 999
  for (model in list(rvm, gaussian_process, nadaraya_watson)) {
    expect_warning(model(y ~ ., spoiled, kern_rbf()), "such as 999")
  }
})

test_that("by default far values are named, or else do no harm", {
  for (code in c(999, -99, 1e12)) {
    for (rows in list(1, 1:20)) {
      spoiled <- doses
      spoiled$dose[rows] <- code
      error <- tryCatch(
        sd(predict(rvm(y ~ ., spoiled), doses[-rows, ]) - doses$y[-rows]),
        bayeskern_warning_outliers = function(warning) 0
      )
      expect_lt(error, 0.16)
    }
  }
})

test_that("nothing is said where they squeeze no kernel", {
  spoiled <- doses
  spoiled$dose[1] <- 999
  expect_no_warning(stub_model(y ~ ., spoiled, kern_rbf(), scale = FALSE))
  expect_no_warning(
    rvm(y ~ ., spoiled, kern_rbf(columns = "age"), basis = basis_linear("dose"))
  )
  expect_no_warning(bayes_lm(y ~ ., spoiled))
  expect_no_warning(fit <- rvm(y ~ ., spoiled, kern_auto()))
  expect_lt(sd(predict(fit, doses[-1, ]) - sin(doses$dose[-1])), 0.1)
})

test_that("skewed, rare and clustered values are not far", {
  withr::local_seed(1)
  columns <- list(
    rlnorm(500), rexp(500), rt(500, 4), rbinom(500, 1, 0.01), rpois(500, 0.05),
    rnorm(500, c(0, 100)), 1:500
  )
  for (column in columns) expect_length(far_values(column), 0)
  expect_identical(far_values(c(1:50, 900, -800)), c(-800, 900))
  expect_identical(far_values(c(rep(1:5, 9), 99)), 99)
})

# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases about missing, repeated and weighted rows, for every model.
contract_rows <- list()

contract_rows[["na.action applies to training rows"]] <- function(subject) {
  d <- contract_data(subject$task)
  d$a[2] <- NA
  d$y[5] <- NA
  d[9, ] <- NA
  fit <- contract_fit(subject, y ~ ., d)
  complete <- contract_fit(subject, y ~ ., d[-c(2, 5, 9), ])
  expect_equal(contract_predict(fit, d), contract_predict(complete, d))
  expect_equal(nobs(fit), 77)
  expect_output(print(fit), "\\b3 (rows|observations)")
  expect_equal(NROW(fitted(fit)), 77)
  padded <- fitted(contract_fit(subject, y ~ ., d, na.action = na.exclude))
  expect_identical(which(!complete.cases(padded)), c(2L, 5L, 9L))
}

contract_rows[["new rows may be NA, one or none"]] <- function(subject) {
  d <- contract_data(subject$task)
  fit <- contract_fit(subject, y ~ ., d)
  expected <- contract_predict(fit, d[1:4, ])
  expected[2, ] <- NA
  d$a[2] <- NA
  expect_equal(contract_predict(fit, d[1:4, -1]), expected)
  expect_identical(unname(is.na(predict(fit, d[1:4, -1]))), 1:4 == 2)
  expect_true(is.na(predict(fit, data.frame(a = NA, b = 1))))
  width <- ncol(contract_predict(fit, d))
  for (newdata in list(data.frame(a = 1, b = 0L), d[0, ])) {
    expect_length(predict(fit, newdata), nrow(newdata))
    expect_equal(dim(contract_predict(fit, newdata)), c(nrow(newdata), width))
  }
}

contract_rows[["near-duplicate rows are fitted"]] <- function(subject) {
  d <- contract_data(subject$task)
  near <- rbind(d, transform(d, a = a + 1e-10))
  expect_sound_fit(contract_fit_anyhow(subject, y ~ ., near), d)
}

contract_rows[["copies of every row do no harm"]] <- function(subject) {
  d <- contract_data(subject$task, 150)
  test <- contract_data(subject$task, 1000)
  once <- contract_fit(subject, y ~ ., d, with = list())
  thrice <- contract_fit(subject, y ~ ., rbind(d, d, d), with = list())
  expect_lt(contract_loss(thrice, test), 1.15 * contract_loss(once, test))
}

contract_rows[["repeats in discrete data are counts"]] <- function(subject) {
  cells <- data.frame(g = c("p", "p", "q", "q"), y = c(0, 1, 0, 1))
  if (subject$task == "classification") {
    cells$y <- factor(cells$y)
  }
  d <- cells[rep(1:4, c(180, 20, 20, 180)), ]
  fit <- suppressMessages(contract_fit_anyhow(subject, y ~ g, d))
  shares <- contract_predict(fit, data.frame(g = c("p", "q")))
  expect_lt(max(abs(shares[, ncol(shares)] - c(0.1, 0.9))), 0.05)
}

contract_rows[["a table of counts may have gaps"]] <- function(subject) {
  d <- as.data.frame(Titanic)
  d$y <- d$Survived
  if (subject$task == "regression") d$y <- as.double(d$y == "Yes")
  fit <- suppressMessages(
    contract_fit_anyhow(subject, y ~ Class + Sex + Age, d, weights = d$Freq)
  )
  adults <- data.frame(
    Class = c("1st", "Crew"), Sex = c("Female", "Male"), Age = "Adult"
  )
  shares <- contract_predict(fit, adults)
  expect_lt(max(abs(shares[, ncol(shares)] - c(140 / 144, 192 / 862))), 0.1)
}

contract_rows[["pure noise gives a usable fit"]] <- function(subject) {
  d <- contract_data(subject$task)
  d$y <- sample(d$y)
  fit <- contract_fit_anyhow(subject, y ~ ., d)
  expect_true(all(is.finite(contract_predict(fit, d))))
  expect_output(print(fit))
  withr::local_pdf(NULL)
  expect_error(plot(fit), NA)
}

contract_rows[["one or two rows fit, or say why not"]] <- function(subject) {
  d <- contract_data(subject$task)
  extremes <- d[order(d$y)[c(1, 80)], ]
  for (few in list(extremes[1, ], extremes)) {
    result <- tryCatch(
      contract_fit_anyhow(subject, y ~ ., few),
      bayeskern_error = conditionMessage
    )
    if (is.character(result)) {
      expect_match(result, "at least [0-9]+ rows")
    } else {
      expect_true(all(is.finite(contract_predict(result, d))))
    }
  }
}

contract_rows[["weights repeat and drop rows"]] <- function(subject) {
  d <- contract_data(subject$task)
  test <- contract_data(subject$task, 500)
  # A row of weight 0 must not reach the scaling either.
  d$a[1] <- 1000
  for (counts in list(rep(0:1, 40), rep(0:3, 20))) {
    expect_equivalent_fit(
      contract_fit(subject, y ~ ., d, weights = counts),
      contract_fit(subject, y ~ ., d[rep(1:80, counts), ]),
      test, subject$convex
    )
  }
}

# nolint end

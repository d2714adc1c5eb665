test_that("merging agrees with comparing rows as text", {
  withr::local_seed(1)
  for (trial in 1:20) {
    x <- matrix(sample(3, 120, replace = TRUE), 40)
    y <- sample(c("a", "b"), 40, replace = TRUE)
    weights <- sample(0:3, 40, replace = TRUE) + 0
    merged <- distinct_rows(stub_model(x, y, weights = weights))
    input <- apply(x, 1, toString)[weights > 0]
    key <- paste(input, y[weights > 0])
    first <- !duplicated(key)
    expect_identical(merged$rows, which(weights > 0)[first])
    expect_identical(merged$group, match(input, unique(input))[first])
    sums <- rowsum(weights[weights > 0], key, reorder = FALSE)
    expect_identical(merged$weights, c(sums))
  }
})

test_that("rows that differ in the last bit stay apart", {
  x <- c(1, 1 + .Machine$double.eps, 1, 2)
  merged <- distinct_rows(stub_model(x, c("a", "a", "a", "b"), scale = FALSE))
  expect_identical(merged$rows, c(1L, 2L, 4L))
})

test_that("distinct rows, and a few repeats, keep their weights", {
  expect_identical(distinct_rows(stub_model(1:3, 3:1)), list(
    rows = 1:3, weights = c(1, 1, 1), learning_weights = c(1, 1, 1),
    group = 1:3, copies = 0L
  ))
  merged <- distinct_rows(stub_model(c(1:40, 1), c(1:40, 1)))
  expect_identical(merged$learning_weights, c(2, rep(1, 39)))
  expect_identical(merged$copies, 0L)
})

test_that("copies count once", {
  withr::local_seed(1)
  for (x in list(matrix(rnorm(400), 200), matrix(rbinom(4000, 1, 0.5), 200))) {
    rows <- c(1:200, 1:200, 1:100)
    training <- stub_model(x[rows, ], rnorm(200)[rows], weights = rep(2, 500))
    merged <- distinct_rows(training)
    expect_identical(merged$weights, rep(c(6, 4), each = 100))
    expect_identical(merged$learning_weights, rep(2, 200))
    expect_identical(merged$copies, 300L)
  }
})

test_that("a stacked table of replicates learns as the table does", {
  once <- distinct_rows(stub_model(accel ~ times, MASS::mcycle))
  stacked <- MASS::mcycle[rep(1:133, 3), ]
  thrice <- distinct_rows(stub_model(accel ~ times, stacked))
  expect_identical(thrice$learning_weights, once$learning_weights)
  expect_identical(thrice$copies, 266L)
})

test_that("discrete data keep their counts", {
  group <- rep(c("a", "b", "c"), 20)
  table <- as.data.frame(Titanic)
  people <- table[rep(seq_len(nrow(table)), table$Freq), 1:4]
  rounded <- data.frame(x = rep(1:50, each = 3), y = c(1:149 %/% 2, 0))
  trainings <- list(
    stub_model(group, group), stub_model(Survived ~ ., people),
    stub_model(y ~ x, rounded)
  )
  for (merged in lapply(trainings, distinct_rows)) {
    expect_gt(max(merged$weights), 1)
    expect_identical(merged$learning_weights, merged$weights)
  }
})

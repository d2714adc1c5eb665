prepared <- function(kernel, x) prepare_kernel(kernel, x)

test_that("the tree finds what trying every row finds", {
  withr::local_seed(1)
  for (columns in c(1, 2, 5)) {
    x <- matrix(rnorm(700 * columns), ncol = columns)
    widths <- 3^seq_len(columns)
    kernel <- prepared(kern_rbf(widths), x)
    distances <- as.matrix(dist(t(t(x) / widths)))
    queries <- c(1:12, sample(700, 60))
    for (set in cpp_instruction_sets()) {
      withr::local_options(bayeskern.instructions = set)
      expect_identical(
        found_rows(nearest_rows(kernel, x, queries, 9, earlier = TRUE)),
        lapply(queries, function(row) {
          head(order(distances[row, seq_len(row - 1)]), 9)
        })
      )
      expect_identical(
        found_rows(nearest_rows(kernel, x, queries, 40)),
        lapply(queries, function(row) order(distances[row, ])[2:41])
      )
    }
  }
})

test_that("tied distances go to the earlier row, and equal rows do no harm", {
  withr::local_seed(1)
  lattice <- as.matrix(expand.grid(1:20 + 0, 1:20 + 0))
  for (x in list(lattice[sample(400), ], lattice[sample(5, 400, TRUE), ])) {
    distances <- round(as.matrix(dist(x))^2)
    found <- nearest_rows(prepared(kern_rbf(1), x), x, 1:400, 10)
    expect_identical(found_rows(found), lapply(1:400, function(row) {
      setdiff(order(distances[row, ]), row)[1:10]
    }))
  }
})

test_that("a new input gets its nearest rows, and some from further off", {
  withr::local_seed(1)
  x <- matrix(runif(2000), ncol = 2)
  new <- matrix(runif(40, -1, 2), ncol = 2)
  found <- found_rows(nearest_rows(prepared(kern_rbf(1), x), x, new, 40))
  for (row in 1:20) {
    ranks <- match(found[[row]], order(colSums((t(x) - new[row, ])^2)))
    expect_true(all(1:20 %in% ranks) && !anyDuplicated(ranks))
    expect_gt(max(ranks), 45)
  }
})

test_that("each term of a sum has neighbours of its own", {
  withr::local_seed(1)
  x <- cbind(sample(2000) + 0)
  kernel <- kern_exponential(3) +
    kern_rbf(5000) * kern_periodic(1, period = 200)
  found <- nearest_rows(prepared(kernel, x), x, 1L, 30)
  lags <- x[found_rows(found)[[1]]] - x[1]
  expect_true(all(c(-3:-1, 1:3) %in% lags))
  expect_gte(sum(abs(lags) > 100 & (lags + 2) %% 200 <= 4), 8)

  x <- matrix(runif(4000), ncol = 2)
  kernel <- kern_rbf(1, columns = 1) + kern_rbf(1, columns = 2)
  rows <- found_rows(nearest_rows(prepared(kernel, x), x, 1L, 30))[[1]]
  for (k in 1:2) {
    expect_true(all(order(abs(x[, k] - x[1, k]))[2:9] %in% rows))
  }
  twins <- prepared(kern_rbf(1) + kern_exponential(0.1) + 2, x)
  expect_length(kernel_coordinates(twins, x), 1)
})

test_that("a kernel without coordinates uses its own correlations", {
  withr::local_seed(1)
  rough <- function(x, z) exp(-abs(outer(x[, 1], z[, 1], "-")))
  x <- cbind(runif(600, 0, 50))
  scaled <- kern_modulate(kern_function(rough, TRUE), function(x) x[, 1] + 1)
  expect_identical(
    found_rows(nearest_rows(prepared(scaled, x), x, 1:600, 5, TRUE)),
    found_rows(nearest_rows(prepared(kern_rbf(1), x), x, 1:600, 5, TRUE))
  )
})

test_that("on many rows, correlations still find nearly all the nearest", {
  withr::local_seed(1)
  x <- matrix(runif(60000), ncol = 2)
  own <- kern_function(vectorized = TRUE, function(x, z) {
    squares <- outer(x[, 1], z[, 1], "-")^2 + outer(x[, 2], z[, 2], "-")^2
    exp(-50 * sqrt(squares))
  })
  found <- lapply(list(own, kern_rbf(1)), function(kernel) {
    found_rows(nearest_rows(prepared(kernel, x), x, 1:100, 30))
  })
  expect_gt(mean(unlist(Map(`%in%`, found[[1]], found[[2]]))), 0.99)
})

test_that("a row has neighbours in its own level of a factor, however far", {
  withr::local_seed(1)
  x <- cbind(runif(600, 0, 100), rep(1:100, 6))
  kernel <- replace(prepared(kern_rbf(1), x), "coded", 1L)
  rows <- found_rows(nearest_rows(kernel, x, 1L, 20))[[1]]
  expect_true(all(seq(101, 501, by = 100) %in% rows))
})

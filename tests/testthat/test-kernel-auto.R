# A skewed column, a factor, a pair that matters only through its difference,
# and idle columns.
mixed_rows <- function(count) {
  rows <- data.frame(
    income = rlnorm(count, 10, 1.5), kind = sample(letters[1:3], count, TRUE),
    left = rnorm(count), idle = matrix(rnorm(6 * count), count)
  )
  rows$right <- rows$left + rnorm(count, sd = 0.5)
  truth <- sin(log(rows$income)) + (rows$kind == "b") + rows$right - rows$left
  transform(rows, y = truth + rnorm(count, sd = 0.2))
}
train <- withr::with_seed(1, mixed_rows(200))
test <- withr::with_seed(2, mixed_rows(500))
auto_fit <- rvm(y ~ ., train, kern_auto())
ridge_fit <- kernel_ridge(y ~ ., train, kern_auto())

held_out_error <- function(fit) sqrt(mean((predict(fit, test) - test$y)^2))

test_that("it beats one width on mixed columns, in each model", {
  one_width <- held_out_error(gaussian_process(y ~ ., train))
  fits <- list(auto_fit, ridge_fit, gaussian_process(y ~ ., train, kern_auto()))
  expect_lt(max(vapply(fits, held_out_error, 0)), min(0.6 * one_width, 0.33))
})

test_that("it beats one width for two classes and for three", {
  for (breaks in list(c(-Inf, 0.2, Inf), c(-Inf, -0.3, 0.7, Inf))) {
    classes <- function(rows) transform(rows, y = cut(y, breaks))
    model <- if (length(breaks) == 3) gaussian_process else rvm
    error <- function(...) {
      fit <- model(y ~ ., classes(train), ...)
      mean(predict(fit, test) != classes(test)$y)
    }
    expect_lt(error(kern_auto()), 0.8 * error())
  }
})

test_that("it falls back to one width where that is best", {
  withr::local_seed(1)
  x <- matrix(rnorm(600), ncol = 3)
  y <- cos(sqrt(rowSums(x^2))) + rnorm(200, sd = 0.05)
  fit <- gaussian_process(x, y, kern_auto())
  expect_output(print(fit), "Transformed columns: +none\nMetric: +one width")
  expect_equal(fitted(fit), fitted(gaussian_process(x, y)), tolerance = 0.03)
})

test_that("intervals and chances stay honest with more columns than rows", {
  withr::local_seed(1)
  x <- matrix(rnorm(580 * 100), 580)
  seen <- 1:80
  for (signal in list(rowSums(x[, 1:3]), 0 * x[, 1])) {
    y <- signal + rnorm(580)
    for (model in list(rvm, gaussian_process)) {
      fit <- model(x[seen, ], y[seen], kern_auto())
      band <- predict(fit, x[-seen, ], interval = "prediction")
      expect_gt(mean(band[, "lwr"] < y[-seen] & y[-seen] < band[, "upr"]), 0.92)
      expect_lt(sd(band[, "fit"] - y[-seen]), 1.25)

      fit <- model(x[seen, ], y[seen] > 0, kern_auto())
      chance <- predict(fit, x[-seen, ], type = "prob")[, 2]
      right <- mean((chance > 0.5) == (y[-seen] > 0))
      expect_lt(mean(pmax(chance, 1 - chance)) - right, 0.08)
    }
  }
})

test_that("the learned kernel is an ordinary one, as its map defines", {
  kernel <- learned_kernel(rvm(y ~ . - kind, train, kern_auto()))
  map <- kernel$map
  transformed <- is.finite(map$reach)
  mapped <- function(row) {
    row[transformed] <- asinh((row - map$knee) / map$reach)[transformed]
    shaped <- (row - map$centre) / map$spread
    (if (is.matrix(map$projection)) `%*%` else `*`)(shaped, map$projection)
  }
  width <- kernel_parameters(kernel)$value[["lengthscale"]]
  definition <- function(x, z) plain_rbf(mapped(x), mapped(z), width)
  inputs <- as.matrix(test[1:12, map$columns], rownames.force = FALSE)
  expect_kernel_contract(kernel, inputs, definition)
})

test_that("a learned kernel is one function, on any rows and in any order", {
  kernel <- learned_kernel(auto_fit)
  inputs <- test[1:40, names(test) != "y"]
  gram <- kernel_matrix(kernel, inputs)
  expect_equal(kernel_matrix(kernel, rev(inputs)), gram)
  some <- which(inputs$kind != "a")
  expect_equal(kernel_matrix(kernel, inputs[some, ]), gram[some, some])
  for (scale in c(TRUE, FALSE)) {
    fit <- kernel_ridge(inputs, test$y[1:40], kernel, scale = scale)
    expect_equal(kernel_values(fit$design$kernel, fit$training$x), gram)
  }
  expect_lt(held_out_error(rvm(y ~ ., train[1:150, ], kernel)), 0.4)
  expect_refusal(rvm(y ~ left + right, train, kernel), "income")
  for (recoded in list(toupper(train$kind), as.numeric(train$kind == "b"))) {
    expect_refusal(rvm(y ~ ., transform(train, kind = recoded), kernel), "kind")
  }
})

test_that("the data's units and the model's scaling change nothing", {
  other <- function(rows) {
    transform(rows, income = income / 1000, left = left + 50)
  }
  usual <- predict(ridge_fit, test)
  fit <- kernel_ridge(y ~ ., other(train), kern_auto(), scale = FALSE)
  expect_equal(predict(fit, other(test)), usual, tolerance = 1e-3)
})

test_that("a summary says what was chosen, and ranks the inputs", {
  expect_output(
    print(summary(auto_fit)),
    paste0(
      "kern_auto\\(<kern_rbf.*Transformed columns: +1 \\(income\\)",
      ".*round.*Relevance of"
    )
  )
  relevance <- summary(auto_fit)$relevance
  idle <- startsWith(names(relevance), "idle")
  expect_gt(min(relevance[c("income", "left", "right")]), max(relevance[idle]))
  expect_output(print(learned_kernel(auto_fit)), "Metric: ")
  expect_identical(format(kern_auto("a")), "kern_auto(columns = \"a\")")
})

test_that("it takes some columns, and a place within another kernel", {
  kernels <- list(
    kern_auto(c("income", "kind", "idle.1")) +
      kern_linear(columns = c("left", "right")),
    kern_warp(kern_auto(), function(x) -x)
  )
  for (kernel in kernels) {
    fit <- allow_unread(gaussian_process(y ~ ., train, kernel))
    expect_lt(held_out_error(fit), 0.33)
  }
  relevance <- summary(allow_unread(rvm(y ~ ., train, kernels[[1]])))$relevance
  expect_gt(relevance[["income"]], relevance[["idle.1"]])
})

test_that("before it has learned it has no values, and says how to get them", {
  expect_refusal(kernel_matrix(kern_auto(), 1:3), "learned_kernel")
  expect_refusal(nadaraya_watson(y ~ ., train, kern_auto()), "learned_kernel")
  fit <- nadaraya_watson(y ~ ., train, learned_kernel(auto_fit, hold = FALSE))
  usual <- nadaraya_watson(y ~ ., train)
  expect_lt(held_out_error(fit), 0.7 * held_out_error(usual))
})

test_that("degenerate data give a fit", {
  withr::local_seed(1)
  x <- cbind(a = rnorm(40), flat = 1, twice = 0)
  x[, "twice"] <- 2 * x[, "a"]
  lone <- factor(c("rare", ifelse(x[-1, "a"] > 0, "high", "low")))
  for (model in list(rvm, gaussian_process)) {
    fit <- function(...) suppressWarnings(model(..., kernel = kern_auto()))
    expect_close(fitted(fit(x, rep(2, 40))), rep(2, 40))
    expect_close(fitted(fit(x, x[, "a"])), x[, "a"], 0.01)
    expect_close(fitted(fit(x[, "flat"], 1:40)), rep(20.5, 40))
    expect_true(all(is.finite(fitted(fit(x[1:3, ], 1:3)))))
    expect_gt(mean(predict(fit(x, lone)) == lone), 0.9)
  }
})

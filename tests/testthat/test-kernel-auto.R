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
  one_width <- held_out_error(gaussian_process(y ~ ., train, kern_rbf()))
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
    expect_lt(error(kern_auto()), 0.8 * error(kern_rbf()))
  }
})

test_that("it falls back to one width where that is best", {
  withr::local_seed(1)
  x <- matrix(rnorm(600), ncol = 3)
  y <- cos(sqrt(rowSums(x^2))) + rnorm(200, sd = 0.05)
  fit <- gaussian_process(x, y, kern_auto())
  expect_output(print(fit), "Metric: +one width")
  plain <- gaussian_process(x, y, kern_rbf())
  expect_equal(fitted(fit), fitted(plain), tolerance = 0.03)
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
  kernel <- learned_kernel(gaussian_process(y ~ . - kind, train))
  map <- kernel$map
  transformed <- is.finite(map$reach)
  mapped <- function(row) {
    row[transformed] <- asinh((row - map$knee) / map$reach)[transformed]
    shaped <- (row - map$centre) / map$spread
    c((if (is.matrix(map$projection)) `%*%` else `*`)(shaped, map$projection))
  }
  definition <- function(x, z) {
    c(kernel_matrix(kernel$parts[[1]], t(mapped(x)), t(mapped(z))))
  }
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
      "kern_auto\\(<.*Transformed columns: +income\n",
      ".*Function: +[a-z ]*smooth.*Relevance of.*lengthscale in data units"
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

test_that("it is the default, unless the inputs are to stay as they are", {
  maker <- function(fit) learned_kernel(fit)$maker
  for (model in list(rvm, gaussian_process)) {
    fit <- model(mpg ~ wt, mtcars)
    expect_identical(maker(fit), "kern_auto")
    expect_named(hyperparameters(fit), c("lengthscale", "variance", "noise_sd"))
    expect_identical(maker(update(fit, scale = FALSE)), "kern_rbf")
    expect_identical(maker(update(fit, textbook = TRUE)), "kern_rbf")
  }
})

test_that("a long, narrow area costs no more than a square one", {
  withr::local_seed(1)
  x <- cbind(runif(500, 0, 30), runif(500))
  y <- c(rnorm(500) %*% chol(kernel_matrix(kern_rbf(1), x) + diag(0.01, 500)))
  error <- function(...) {
    sd(predict(gaussian_process(x[1:200, ], y[1:200], ...), x)[-(1:200)] -
      y[-(1:200)])
  }
  expect_lt(error(), 1.1 * error(kern_rbf(1), scale = FALSE))
  expect_lt(error(), 0.5 * error(kern_rbf()))
})

test_that("effects that add up are found, and are terms of the fit", {
  withr::local_seed(1)
  x <- matrix(runif(1200), 300, dimnames = list(NULL, letters[1:4]))
  effects <- sin(t(t(x[, 1:3]) * c(12, 9, 6)))
  truth <- rowSums(effects)
  y <- truth + rnorm(300, sd = 0.4)
  fit <- gaussian_process(x, y)
  widths <- gaussian_process(x, y, kern_rbf(ard = TRUE))
  expect_lt(sd(fitted(fit) - truth), 0.6 * sd(fitted(widths) - truth))
  expect_output(print(fit), "own effects.*Own effects: +[abc], [abc]")
  values <- hyperparameters(fit)
  expect_true(all(c("lengthscale", "variance", "noise_sd") %in% names(values)))
  expect_false(anyDuplicated(names(values)) > 0)
  terms <- predict(fit, x, type = "terms")
  expect_close(rowSums(terms) + attr(terms, "constant"), fitted(fit))
  for (name in intersect(colnames(effects), colnames(terms))) {
    expect_gt(cor(terms[, name], effects[, name]), 0.95)
  }
  expect_identical(names(which.min(summary(fit)$relevance)), "d")
  expect_lt(sd(fitted(rvm(x, y)) - truth), 0.8 * sd(fitted(widths) - truth))
})

test_that("a function of one direction is found along it", {
  withr::local_seed(1)
  x <- matrix(rnorm(900), 150)
  direction <- c(1, -1, 2, 1, 0, -2) / sqrt(11)
  fit <- gaussian_process(x, sin(2 * x %*% direction) + rnorm(150, sd = 0.1))
  map <- learned_kernel(fit)$map
  found <- svd(map$projection / map$spread)$u[, 1]
  expect_gt(abs(sum(found * direction)), 0.99)
  expect_output(print(fit), "combined along 1 direction")
})

test_that("the smoothness and the lengthscales are those of the truth", {
  withr::local_seed(1)
  x <- cbind(metres = runif(350, 0, 500), years = runif(350, 0, 20))
  for (nu in c(0.5, Inf)) {
    gram <- kernel_matrix(kern_matern(c(50, 10), nu = nu), x)
    fit <- gaussian_process(x, c(rnorm(350) %*% chol(gram + diag(1e-3, 350))))
    expect_identical(learned_kernel(fit)$map$nu, nu)
    widths <- summary(fit)$lengthscales[colnames(x)]
    expect_lt(max(abs(log(widths / c(50, 10)))), log(2))
  }
})

test_that("a level that a plain sample would miss keeps its effect", {
  withr::local_seed(1)
  rows <- data.frame(a = runif(6000), b = runif(6000), level = "usual")
  rare <- setdiff(seq_len(6000), private_sample(6000)[1:4000])[1:12]
  rows$level[rare] <- "rare"
  rows$y <- sin(5 * rows$a) + 2 * (rows$level == "rare") + rnorm(6000, sd = 0.2)
  fit <- gaussian_process(y ~ ., rows)
  new <- data.frame(a = 0.5, b = 0.5, level = c("usual", "rare"))
  expect_lt(abs(diff(predict(fit, new)) - 2), 0.3)
})

test_that("separable classes on few rows keep sharp chances", {
  train <- seq(2, 150, 4)
  loss <- function(...) {
    fit <- gaussian_process(Species ~ ., iris[train, ], ...)
    chances <- predict(fit, iris[-train, ], "prob")
    -mean(log(chances[cbind(seq_len(nrow(chances)), iris$Species[-train])]))
  }
  expect_lt(loss(), 1.12 * loss(kern_rbf()))
})

test_that("factors of many levels may be the only inputs", {
  withr::local_seed(1)
  rows <- data.frame(g = factor(rep(1:60, 5)), h = factor(sample(300) %% 55))
  effects <- rnorm(60)[rows$g]
  rows$y <- effects + rnorm(300, sd = 0.3)
  for (formula in c(y ~ g, y ~ g + h)) {
    expect_lt(sd(fitted(gaussian_process(formula, rows)) - effects), 0.3)
  }
})

grouped <- function(count, levels, effect = function(x, level) 0) {
  x <- runif(count, -3, 3)
  level <- sample(rep_len(seq_len(levels), count))
  truth <- sin(2 * x) + effect(x, level)
  y <- truth + rnorm(count, sd = 0.2)
  data.frame(x, g = factor(level, seq_len(levels)), truth, y)
}

as_indicators <- function(code) without_shortcut("coded_columns", NULL, code)

test_that("the codes of a factor give the fit of its 0/1 columns", {
  withr::local_seed(1)
  rows <- grouped(150, 60, function(x, level) level %% 3)
  rows$h <- factor(sample(55, 150, TRUE))
  new <- rows[1:20, ]
  new$x <- -new$x
  kernels <- list(
    kern_rbf(), kern_matern(columns = c("g", "x")),
    kern_rbf(columns = "x") + kern_exponential(columns = "g")
  )
  for (kernel in kernels) {
    fit_all <- function() {
      allow_unread(gaussian_process(y ~ g + x + h, rows, kernel))
    }
    fit <- fit_all()
    dense <- as_indicators(fit_all())
    expect_lt(ncol(fit$training$x), ncol(dense$training$x) - 58)
    expect_equal(hyperparameters(fit), hyperparameters(dense), tolerance = 1e-5)
    expect_equal(
      predict(fit, new, interval = "prediction"),
      predict(dense, new, interval = "prediction"),
      tolerance = 1e-5
    )
  }
  held <- function() rvm(y ~ g + x, rows, kern_rbf(1.5))
  expect_equal(predict(held(), new), predict(as_indicators(held()), new))
})

test_that("whatever needs the 0/1 columns of a factor has them", {
  rows <- withr::with_seed(1, grouped(180, 60))
  fits <- list(
    rvm(y ~ x + g, rows, kern_rbf(1) + kern_linear(1)),
    rvm(y ~ x + g, rows, kern_rbf(1), basis = basis_linear()),
    rvm(y ~ x + (x > 0) * g, rows, kern_rbf(2)),
    gaussian_process(y ~ x + g, rows, kern_rbf(1, ard = TRUE))
  )
  for (fit in fits) expect_gte(ncol(fit$training$x), 61)
})

# The inputs that a fit's kernel reads.
read_inputs <- function(fit) names(which(mapped_rates(fit$design$kernel) > 0))

test_that("a factor of many levels and no effect costs an RVM nothing", {
  withr::local_seed(1)
  rows <- grouped(1500, 500)
  fit <- rvm(y ~ x + g, rows)
  expect_identical(ncol(fit$training$x), 2L)
  expect_identical(read_inputs(fit), "x")
  expect_lt(sqrt(mean((fitted(fit) - rows$truth)^2)), 0.03)
  expect_lt(nrow(relevance_vectors(fit)), 15)
  both <- rvm(cbind(y, z = truth^2 + rnorm(1500)) ~ x + g, rows)
  expect_identical(learned_kernel(both)$columns, "x")
})

test_that("a factor stays if only one small level has an effect", {
  withr::local_seed(1)
  rows <- grouped(640, 160, function(x, level) 5 * (level == 1))
  errors <- fitted(rvm(y ~ x + g, rows)) - rows$truth
  expect_lt(max(abs(errors[rows$g == 1])), 1)
})

test_that("a factor stays if it shifts the function, or only bends it", {
  withr::local_seed(1)
  effects <- list(
    function(x, level) level %% 2 * 2 - 1,
    function(x, level) (level %% 2 * 2 - 1) * x / 2
  )
  for (effect in effects) {
    rows <- grouped(900, 52, effect)
    rows$idle <- factor(sample(100, 900, TRUE))
    fit <- rvm(y ~ x + g + idle, rows)
    expect_identical(read_inputs(fit), c("x", "g"))
    new <- grouped(500, 52, effect)
    new$idle <- rows$idle[1:500]
    expect_lt(sqrt(mean((predict(fit, new) - new$truth)^2)), 0.5)
  }
})

test_that("an unknown group of a coded factor has wider error bars", {
  rows <- withr::with_seed(1, grouped(300, 60, function(x, level) level %% 3))
  fit <- gaussian_process(y ~ x + g, rows[rows$g != 1, ])
  new <- data.frame(x = 0, g = factor(1:2, 1:60))
  band <- predict(fit, new, interval = "confidence")
  expect_lt(abs(band[1, "fit"] - 1), 0.4)
  expect_gt(diff(band[1, 2:3]), 1.5 * diff(band[2, 2:3]))
})

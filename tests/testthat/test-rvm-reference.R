# A rough field with an exponential covariance, sampled down vertical holes.
drilled_field <- function(holes, range = 0.15, nugget = 0.05) {
  waves <- matrix(rnorm(1200), 2) / rep(abs(rnorm(600)), each = 2) / range
  phases <- runif(600, 0, 2 * pi)
  observe <- function(x) {
    field <- sqrt(2 / 600) * colSums(cos(t(x %*% waves) + phases))
    data.frame(x, grade = field + rnorm(nrow(x), sd = sqrt(nugget)))
  }
  drilled <- expand.grid(depth = 1:150 / 150, east = (1:holes - 0.5) / holes)
  list(
    train = observe(as.matrix(drilled)),
    test = observe(cbind(depth = runif(1000), east = runif(1000)))
  )
}

test_that("between drill holes an RVM is nearly as good as kriging", {
  for (seed in 1:2) {
    field <- withr::with_seed(seed, drilled_field(8))
    error <- function(fit) {
      sqrt(mean((predict(fit, field$test) - field$test$grade)^2))
    }
    fit <- suppressMessages(rvm(grade ~ ., field$train))
    kriged <- gaussian_process(
      grade ~ ., field$train, kern_exponential(),
      neighbours = 30
    )
    expect_lt(error(fit), 1.15 * error(kriged))
    expect_close(covers(fit, field$test, field$test$grade), 0.95, 0.04)
  }
})

test_that("skewed grades keep their metal between the holes", {
  shares <- vapply(1:4, function(seed) {
    field <- withr::with_seed(seed, drilled_field(6, range = 0.05))
    fit <- suppressMessages(rvm(exp(grade) ~ ., field$train))
    grown <- add_observations(fit, field$test[1:5, ])
    c(mean(predict(fit, field$test)), mean(predict(grown, field$test))) /
      mean(exp(field$train$grade))
  }, c(0, 0))
  expect_close(rowMeans(shares), c(1, 1), 0.08)
})

test_that("between drill holes, rock that is said to be barren is so", {
  field <- withr::with_seed(3, drilled_field(8))
  fit <- suppressMessages(rvm(grade > 0.8 ~ ., field$train))
  chance <- predict(fit, field$test, "prob")[, 2]
  ore <- field$test$grade > 0.8
  loss <- function(chance) -mean(log(ifelse(ore, chance, 1 - chance)))
  expect_lt(loss(chance), loss(mean(ore)))
  expect_lt(sum(ore[chance < 0.02]), 0.04 * max(sum(chance < 0.02), 100))
})

test_that("a message says when vectors cannot keep up, and only then", {
  withr::local_seed(1)
  x <- runif(1500)
  y <- cumsum(rnorm(1500))[rank(x)]
  new <- seq(1, 1500, 5)
  expect_message(
    fit <- rvm(x[-new], y[-new], kern_rbf(0.2)), "gaussian_process",
    class = "bayeskern_message_sparse"
  )
  expect_gt(covers(fit, x[new], y[new]), 0.92)
  expect_silent(rvm(x, sin(6 * x) + rnorm(1500, sd = 0.2)))
  expect_silent(rvm(x, sin(6 * x)))
  expect_silent(rvm(x, rnorm(1500)))
  expect_silent(rvm(Species ~ ., iris))
  expect_silent(rvm(mpg ~ ., mtcars))
})

test_that("agreeing with a rough process is no reason to interpolate noise", {
  for (seed in 1:6) {
    withr::local_seed(seed)
    x <- normal_inputs(100, 10)
    fit <- rvm(x, random_truth("smooth", 10)(x) + rnorm(100, sd = 0.3))
    expect_gt(sigma(fit), 0.2)
    expect_lt(nrow(relevance_vectors(fit)), 50)
  }
})

test_that("the points between rows leave factors as they are", {
  withr::local_seed(1)
  rows <- data.frame(
    a = rep(1:3, 50), few = factor(1:150 %% 4), many = factor(1:150 %% 60)
  )
  fit <- rvm(rows, rnorm(150), kern_rbf(1), scale = FALSE)
  problem <- new_problem(fit$training, fit$family)
  x <- between_rows(problem, fit$training$blueprint)$x
  expect_true(all(x[, -1] %in% problem$x[, -1]))
  expect_identical(range(x[, 1]), range(problem$x[, 1]))
  expect_gt(mean(!x[, 1] %in% problem$x[, 1]), 0.5)
})

test_that("rows without a signal get narrow limits for their mean", {
  for (rows in c(400, 2000)) {
    widths <- vapply(1:4, function(seed) {
      withr::local_seed(seed)
      x <- normal_inputs(rows, 2)
      mean(predict(rvm(x, rnorm(rows)), x / 2, se.fit = TRUE)$se.fit)
    }, 0)
    expect_lt(median(widths), 3 / sqrt(rows))
  }
})

test_that("ordered classes have the cut points of their reference", {
  withr::local_seed(1)
  x <- runif(200, -2, 2)
  y <- cut(2 * sin(x) + rlogis(200), c(-Inf, -1, 1, Inf), ordered_result = TRUE)
  fits <- list(
    rvm(x, y, family = family_ordinal()),
    rvm(x, y, basis = basis_linear(), family = family_ordinal())
  )
  for (fit in c(fits, list(add_observations(fits[[1]], x + 0.01, y)))) {
    expect_identical(fit$family$parameters, reference_of(fit)$family$parameters)
  }
})

test_that("a reference takes added rows, and learns again as they grow", {
  withr::local_seed(1)
  x <- c(runif(200, -3, 3), runif(10, 5, 6), runif(200, -3, 3))
  y <- sin(x) + rnorm(410, sd = 0.2)
  grown <- function(fit, rows) add_observations(fit, x[rows], y[rows])
  error <- function(fit) predict(fit, 5.5, se.fit = TRUE)$se.fit
  learned <- function(fit) reference_of(fit)$hyperparameters
  first <- rvm(x[1:200], y[1:200])
  second <- grown(first, 201:210)
  expect_identical(learned(second), learned(first))
  expect_lt(error(second), error(first) / 3)
  whole <- reference_of(rvm(x, y))$family$parameters
  expect_equal(reference_of(grown(second, 211:410))$family$parameters, whole,
    tolerance = 0.01
  )
})

test_that("without a process, held-out rows scale the error bars", {
  withr::local_seed(1)
  x <- normal_inputs(800, 4)
  truth <- random_truth("smooth", 4)(x)
  y <- truth + rnorm(800, sd = 0.3)
  train <- 1:200
  gram <- kernel_matrix(kern_rbf(1.2), x, x[train, ])
  fit <- rvm(gram[train, ], y[train], kern_precomputed())
  expect_output(print(fit), "no reference process")
  expect_close(covers(fit, gram[-train, ], y[-train]), 0.95, 0.04)
  errors <- predict(fit, gram[201:205, ], se.fit = TRUE)$se.fit
  expect_close(diag(posterior_function(fit, gram[201:205, ])$cov), errors^2)

  chance <- plogis(3 * truth)
  labels <- rvm(gram[train, ], runif(200) < chance[train], kern_precomputed())
  loss <- function(variance) {
    chances <- predict(labels, gram[-train, ], "prob", variance = variance)
    -mean(log(chances) * cbind(1 - chance, chance)[-train, ])
  }
  expect_lt(loss("calibrated"), 1.01 * loss("textbook"))
})

# The switches on the number of rows -------------------------------------------

both_sides <- list(
  "an exact reference, and neighbours" =
    function(code) without_shortcut("is_exact_quick", FALSE, code),
  "a process with a prior, and one at its peak" =
    function(code) with_constant("most_peak_rows", 300, code),
  "trials on all rows, and on a sample" =
    function(code) with_constant("most_trial_rows", 200, code),
  "an exact scan, and fresh candidates" =
    function(code) with_constant("most_scanned_candidates", 0, code),
  "re-estimation from all rows, and from a pool" =
    function(code) with_constant("reestimation_pool", 100, code)
)

for (sides in names(both_sides)) {
  test_that(paste("these agree:", sides), {
    algorithm <- if (grepl("pool", sides)) "reestimate" else "sequential"
    control <- rvm_control(algorithm = algorithm)
    for (task in c("regression", "logit")) {
      answer <- function() {
        case <- new_case(
          task,
          kernel = kern_rbf(), control = control, count = 300
        )
        predict(case$fit, case$x + 0.05, "latent", se.fit = TRUE)
      }
      usual <- answer()
      other <- both_sides[[sides]](answer())
      expect_lt(median(abs(other$fit - usual$fit) / usual$se.fit), 1)
      expect_close(median(other$se.fit / usual$se.fit), 1, 0.2)
    }
  })
}

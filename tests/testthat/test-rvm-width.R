test_that("the width follows the detail in the data", {
  withr::local_seed(1)
  x <- runif(400)
  grid <- seq(0.02, 0.98, length.out = 200)
  truths <- list(
    smooth = function(x) sin(4 * x),
    rapid = function(x) sin(90 * x),
    ripple = function(x) 5 * x + 0.5 * sin(90 * x)
  )
  for (truth in truths) {
    fit <- rvm(x, truth(x) + rnorm(400, sd = 0.1))
    expect_lt(sqrt(mean((predict(fit, grid) - truth(grid))^2)), 0.07)
  }
})

test_that("an edge does not send the search to a width that it cannot afford", {
  withr::local_seed(1)
  data <- data.frame(a = runif(2400, -3, 3), b = rnorm(2400))
  data$y <- abs(data$a) + (data$b > 0) + rnorm(2400, sd = 0.2)
  verbose <- rvm_control(verbose = TRUE)
  tried <- capture_messages(rvm(y ~ ., data, kern_rbf(), control = verbose))
  tried <- grep("Trying", tried, value = TRUE)
  expect_gt(min(as.double(sub(".*= ([0-9.]+).*", "\\1", tried))), 0.1)
})

test_that("pure noise is not fitted with a narrow kernel", {
  for (seed in 1:3) {
    withr::local_seed(seed)
    y <- rnorm(200)
    expect_gt(sigma(rvm(matrix(rnorm(600), 200), y)), 0.9 * sd(y))
  }
})

test_that("the search recovers from a poor start on either side", {
  for (start in c(0.02, 10)) {
    fit <- rvm(accel ~ times, MASS::mcycle, kern_rbf(learn(start)))
    expect_gt(hyperparameters(fit)[["lengthscale"]], 0.15)
    expect_lt(hyperparameters(fit)[["lengthscale"]], 0.7)
  }
})

test_that("growth does not stall under a wide kernel", {
  withr::local_seed(1)
  x <- runif(1000, -10, 10)
  y <- sin(x) / x + rnorm(1000, sd = 0.1)
  expect_lt(sigma(rvm(x, y, kern_rbf(1 / sqrt(2 * 0.3)))), 0.115)
})

test_that("a walk keeps its best step and stops when told", {
  scores <- c(1, 3, 2, 0, 1, 2.5, 9, 0, 0, 0, 20)
  step <- function(trial) list(at = trial$at + 1, score = scores[trial$at + 1])
  walk <- function(patience) {
    walk_ladder(list(at = 1, score = 1), step, patience)$at
  }
  expect_identical(walk(2), 2)
  expect_identical(walk(3), 7)
})

# The rung at which a search ends, and those that it tried.
searched_rungs <- function(score, size = function(rung) 20) {
  tried <- NULL
  solve <- function(design) {
    rung <- round(2 * log2(kernel_parameters(design$kernel)$value[[1]]))
    tried <<- c(tried, rung)
    blocks <- list(list(columns = seq_len(size(rung))))
    list(design = design, solution = list(blocks = blocks), score = score(rung))
  }
  design <- list(kernel = prepare_kernel(kern_rbf(learn(1)), matrix(0)))
  width <- kernel_parameters(search_width(solve, design, 1)$design$kernel)$value
  list(best = round(2 * log2(width[[1]])), tried = tried)
}

test_that("a gain on one side does not hide a larger one on the other", {
  for (side in c(-1, 1)) {
    score <- function(rung) {
      max(-abs(rung - 4 * side), -2 - 3 * abs(rung + side))
    }
    expect_identical(searched_rungs(score)$best, 4 * side)
  }
})

test_that("a plane gets a wide kernel and few vectors, at any noise", {
  for (noise_sd in c(0.02, 0.1, 0.3)) {
    withr::local_seed(1)
    x <- matrix(rnorm(9 * 1600), ncol = 9)
    truth <- drop(x %*% seq(-3, 3, length.out = 9))
    fit <- rvm(x[1:600, ], truth[1:600] + rnorm(600, sd = noise_sd))
    errors <- predict(fit, x[-(1:600), ]) - truth[-(1:600)]
    expect_lt(sqrt(mean(errors^2)), 0.4 * noise_sd)
    expect_lt(weight_count(fit), 30)
  }
})

test_that("no narrower kernel is tried beyond a large model", {
  found <- searched_rungs(function(rung) -rung, function(rung) 100 * 2^-rung)
  expect_identical(c(found$best, min(found$tried)), c(-3, -3))
})

test_that("a trial ends once it has too many weights", {
  withr::local_seed(1)
  x <- runif(2000)
  fit <- rvm(x, sin(300 * x) + rnorm(2000, sd = 0.1), kern_rbf(0.01))
  problem <- new_problem(fit$training, fit$family)
  design <- with_centres(fit$design, problem$x)
  solve <- with_constant("most_narrowed_weights", 5, new_trial_solver(
    problem, design, rvm_control(), trial_score(NULL, problem)
  ))
  solution <- solve(design)$solution
  expect_true(solution$full)
  expect_lt(weight_count(solution), weight_count(fit) / 2)
})

test_that("a width at which the weights overflow is only a failed trial", {
  x <- withr::with_seed(2, rnorm(20000))
  fit <- without_reference(rvm(x, x > 0))
  expect_lt(mean(predict(fit) != (x > 0)), 0.001)
})

test_that("many classes are told apart nearly as well as they can be", {
  withr::local_seed(1)
  centres <- matrix(rnorm(4 * 60), 60)
  y <- rep_len(1:60, 2600)
  x <- centres[y, ] + rnorm(4 * 2600, sd = 0.25)
  new <- 601:2600
  nearest <- apply(x[new, ], 1, function(row) {
    which.min(colSums((t(centres) - row)^2))
  })
  # The steps of all the classes together overshoot most under a wide kernel.
  fit <- without_reference(rvm(x[-new, ], factor(y[-new]), kern_rbf(2)))
  wrong <- predict(fit, x[new, ]) != y[new]
  expect_lt(mean(wrong), mean(nearest != y[new]) + 0.07)
})

test_that("a fit stops at its most vectors, says so, and still covers", {
  withr::local_seed(1)
  draw <- function(count) {
    x <- runif(count)
    data.frame(x, y = sin(300 * x) + rnorm(count, sd = 0.1))
  }
  expect_no_warning(expect_message(
    fit <- with_constant("most_narrowed_weights", 10, rvm(y ~ x, draw(2000))),
    class = "bayeskern_message_sparse"
  ))
  expect_lt(nrow(relevance_vectors(fit)), 70)
  expect_output(print(summary(fit)), "stopped at its most vectors")
  new <- draw(1000)
  limits <- predict(fit, new, interval = "prediction")
  expect_gt(share_within(limits, new$y), 0.92)
})

test_that("the levels of a factor may each have a vector beyond that", {
  withr::local_seed(1)
  rows <- data.frame(x = runif(1500), g = factor(rep_len(1:120, 1500)))
  rows$truth <- rows$x + rnorm(120)[rows$g]
  rows$y <- rows$truth + rnorm(1500, sd = 0.2)
  fit <- with_constant("most_narrowed_weights", 20, rvm(y ~ x + g, rows))
  expect_lt(sd(fitted(fit) - rows$truth), 0.12)
})

central_differences <- function(f, at) {
  vapply(seq_along(at), function(place) {
    step <- replace(0 * at, place, 1e-5)
    (f(at + step) - f(at - step)) / 2e-5
  }, 0)
}

test_that("a mixture's score is the gradient of its log density", {
  means <- rbind(c(0, 1, -1), c(1, 0, 0.5))
  sds <- rbind(c(1, 2, 0.7), c(0.5, 1, 3))
  x <- kernel_points()
  scores <- score_mixture(means, sds, c(0.3, 0.7))(x)
  for (row in 1:3) {
    log_density <- function(theta) {
      each <- stats::dnorm(
        rep(x[row, ], each = 2), theta[3:8], exp(theta[9:14])
      )
      log(sum(proportions(exp(theta[1:2])) * apply(matrix(each, 2), 1, prod)))
    }
    theta <- c(log(c(0.3, 0.7)), means, log(sds))
    expect_equal(scores[row, ], central_differences(log_density, theta))
  }
  expect_true(all(is.finite(score_mixture(c(0, 1))(1e4))))
})

test_that("a hidden Markov score is the gradient of its log probability", {
  model <- coin_model()
  score <- do.call(score_hmm, model)
  for (tosses in c("HTTHH", "T")) {
    log_probability <- function(theta) {
      model$initial[] <- proportions(exp(theta[1:2]))
      model$transition[] <- proportions(matrix(exp(theta[3:6]), 2), 1)
      model$emission[] <- proportions(matrix(exp(theta[7:10]), 2), 1)
      log(over_all_paths(model, tosses))
    }
    expected <- central_differences(log_probability, log(unlist(model)))
    expect_equal(c(score(tosses)), expected)
  }
  expect_true(all(is.finite(score(c(strrep("HT", 2000), "")))))
})

test_that("a kernel keeps a ready-made score whole", {
  score <- do.call(score_hmm, coin_model())
  tosses <- c("HH", "THT", "T")
  expect_equal(
    kernel_matrix(kern_fisher(score, "identity"), tosses),
    tcrossprod(score(tosses))
  )
})

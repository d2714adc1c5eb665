# The evidence of a process with neighbours, and its gradient.

mixed_kernels <- list(
  kern_exponential(c(0.7, 2), 1.5),
  kern_matern(1, 2, nu = 1.5) + kern_linear(0.3),
  kern_matern(1.3, 2, columns = 1) * kern_rational_quadratic(1, 1, shape = 2),
  kern_normalize(kern_rbf(1, 1) + kern_periodic(1, 0.5, period = 3))^2
)

expect_dense_gradient <- function(job, tolerance) {
  dense <- job$process
  dense[c("neighbours", "inducing", "inducing_count")] <- NULL
  parts <- c("log_evidence", "gradient", "family_gradient")
  testthat::expect_equal(
    infer_process(job$process, job$problem, "gradient")[parts],
    infer_process(dense, job$problem, "gradient")[parts],
    tolerance = tolerance
  )
}

test_that("with every earlier row, the evidence and its gradient are exact", {
  case <- gp_case(count = 21)
  for (kernel in mixed_kernels) {
    for (inducing in list(NULL, 4)) {
      job <- neighbour_job(
        case$x, case$y, kernel,
        neighbours = 20, inducing = inducing, precision = 1:21
      )
      expect_dense_gradient(job, 1e-7)
    }
  }
})

test_that("with few neighbours, the evidence is that of Vecchia's covariance", {
  case <- gp_case(count = 45)
  for (inducing in list(NULL, 6)) {
    job <- neighbour_job(
      case$x, case$y, kern_rbf(1.2, 3),
      neighbours = 4, inducing = inducing, noise_sd = 0.3, scale = FALSE
    )
    own <- job$process$conditionals
    z <- job$process[["inducing"]]
    explained <- if (!is.null(z)) {
      gp_gram(own$x, z) %*% solve(gp_gram(z), gp_gram(z, own$x))
    }
    explained <- explained %||% 0
    rest <- gp_gram(own$x) - explained + diag(0.09, 45)
    expect_close(
      infer_process(job$process, job$problem, "evidence")$log_evidence,
      gp_log_density(
        job$problem$places$values[own$members],
        vecchia_covariance(rest, own$earlier) + explained +
          job$process$intercept_variance
      )
    )
  }
})

test_that("the gradient of a sample of conditionals is that of its evidence", {
  case <- gp_case(count = 150)
  case$x[1:20, ] <- case$x[21:40, ]
  ways <- list(
    list(intercept = FALSE), list(inducing = 11), list(basis = basis_linear())
  )
  for (kernel in mixed_kernels) {
    for (way in ways) {
      job <- do.call(neighbour_job, c(
        list(case$x, case$y, kernel, neighbours = 6, sample_size = 53), way
      ))
      values <- process_values(job$process)
      evidence <- function(place, step) {
        values[place] <- values[place] * exp(step)
        moved <- with_values(job$process, values)
        infer_process(moved, job$problem, "evidence")$log_evidence
      }
      result <- infer_process(job$process, job$problem, "gradient")
      expect_close(result$log_evidence, evidence(1, 0))
      expect_close(
        c(result$gradient, result$family_gradient),
        vapply(seq_along(values), function(place) {
          (evidence(place, 1e-4) - evidence(place, -1e-4)) / 2e-4
        }, 0), 1e-5
      )
    }
  }
})

test_that("other families have the dense gradient, with every earlier row", {
  withr::local_seed(1)
  ways <- list(
    list(task = "binary"), list(task = "softmax", inference = "variational"),
    list(task = "regression", family = family_student())
  )
  for (way in ways) {
    case <- gp_case(way$task)
    job <- do.call(neighbour_job, c(
      list(case$x, case$y, kern_rbf(c(1, 2), 2), neighbours = 29, inducing = 3),
      way[-1]
    ))
    expect_dense_gradient(job, 0.05)
  }
})

test_that("EP for several classes is near the truth on rows that stand alone", {
  withr::local_seed(1)
  y <- factor(c("a", "b", "c", "d"))
  fit <- gaussian_process(
    cbind(100 * 1:4), y, kern_rbf(learn(1, 1, 1.001), 9),
    neighbours = 2, scale = FALSE, intercept = FALSE
  )
  draws <- matrix(rnorm(4e5, sd = 3), ncol = 4)
  weights <- exp(draws[, 1]) / rowSums(exp(draws))
  moments <- cov.wt(draws, weights)
  latent <- predict(fit, cbind(100), "latent", se.fit = TRUE)
  expect_close(latent$fit, moments$center, 0.03)
  expect_close(latent$se.fit^2, diag(moments$cov), 0.03)
  expect_close(log_evidence(fit), 4 * log(1 / 4), 1e-3)
})

test_that("the logit's quick integral agrees with the general one", {
  case <- gp_case("binary")
  for (variance in c(1e-3, 1, 30, 300)) {
    # A weight just below 1 is a power, which takes the general rule.
    fits <- lapply(c(1, 1 - 1e-12), function(weight) {
      held_gp(
        case,
        inference = "ep", weights = rep(weight, 30),
        kernel = kern_rbf(1.2, variance)
      )
    })
    expect_close(log_evidence(fits[[1]]), log_evidence(fits[[2]]), 1e-6)
    expect_close(fitted(fits[[1]]), fitted(fits[[2]]), 1e-5)
  }
})

test_that("a fit is the same at any thread count, and on any instruction set", {
  case <- field_case(2600, function(x) random_field(x, 0.3), 0.5)
  answers <- function(y, kernel, ...) {
    withr::local_options(...)
    fit <- gaussian_process(case$x, y, kernel)
    list(
      log_evidence(fit), predict(fit, case$new_x, "latent", se.fit = TRUE),
      withr::with_seed(1, draw_functions(fit, case$new_x))
    )
  }
  for (y in list(case$y, case$y > 0)) {
    expect_identical(
      answers(y, kern_rbf(), bayeskern.threads = 1),
      answers(y, kern_rbf(), bayeskern.threads = 3)
    )
  }
  by_set <- lapply(cpp_instruction_sets(), function(set) {
    withr::local_options(bayeskern.instructions = set)
    job <- neighbour_job(
      case$x, case$y, mixed_kernels[[1]] + mixed_kernels[[2]],
      neighbours = 13, inducing = 20, sample_size = 300
    )
    infer_process(job$process, job$problem, "gradient")
  })
  for (other in by_set[-1]) expect_equal(other, by_set[[1]], tolerance = 1e-8)
})

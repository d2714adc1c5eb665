textbook_case <- function(task, ...) {
  new_case(task, ..., intercept = FALSE, scale = FALSE)
}

# The design of a textbook case, with every row as a centre.
case_design <- function(case) {
  design <- case$fit$design
  design$centres <- case$fit$training$x
  design
}

# The fit's columns and precisions, within that design.
case_solution <- function(case) {
  blocks <- lapply(asplit(reference_alpha(case), 2), function(alpha) {
    columns <- which(is.finite(alpha))
    list(columns = columns, alpha = alpha[columns], mean = 0 * columns)
  })
  list(blocks = blocks, parameters = case$fit$family$parameters)
}

for (algorithm in c("sequential", "reestimate")) {
  for (task in case_tasks) {
    test_that(paste("no single step improves a fit:", algorithm, task), {
      for (seed in 1:6) {
        tolerance <- if (seed <= 3) 0.01 else 1e-4
        case <- new_case(
          task,
          control = rvm_control(algorithm, "all", tolerance),
          kernel = kern_rbf(c(0.4, 0.8, 1.5)[1 + seed %% 3]),
          count = 50, seed = seed, weighted = seed %% 2 == 0
        )
        expect_true(converged(case$fit))
        expect_lte(
          reference_best_gain(case), 1.001 * tolerance,
          label = paste("The best gain with seed", seed)
        )
      }
    })
  }

  test_that(paste("a learned noise maximises the evidence:", algorithm), {
    control <- rvm_control(algorithm)
    case <- new_case("regression", control = control)
    evidence <- function(noise_sd) {
      case$fit$family$parameters[] <- noise_sd
      reference_marginal(case)
    }
    best <- optimize(evidence, sigma(case$fit) * c(0.5, 2), maximum = TRUE)
    expect_lt(best$objective - log_evidence(case$fit), control$tolerance)
  })

  test_that(paste("running out of iterations is reported:", algorithm), {
    control <- rvm_control(algorithm, max_iterations = 1)
    expect_warning(
      case <- new_case("logit", control = control), "max_iterations",
      class = "bayeskern_warning_convergence"
    )
    expect_false(converged(case$fit))
    expect_reference_posterior(case)
  })
}

test_that("the check of optimality notices a fit that is not optimal", {
  case <- new_case("regression", control = rvm_control(candidates = 3))
  expect_lte(nrow(relevance_vectors(case$fit)), 3)
  expect_gt(reference_best_gain(case), 1)
})

test_that("\"all\" is exhaustive beyond the size at which \"auto\" samples", {
  control <- rvm_control(candidates = "all")
  case <- new_case("regression", count = 520, control = control)
  expect_lte(reference_best_gain(case), 1.001 * control$tolerance)
})

test_that("rank-one adds, re-estimates and deletes equal recomputation", {
  case <- textbook_case(
    "regression",
    count = 25, weighted = TRUE, noise_sd = 0.6
  )
  problem <- case_problem(case)
  sources <- bind_design(case_design(case), case$x)
  root <- sqrt(case$weights) / sigma(case$fit)
  columns <- c(3L, 11L, 20L, 11L, 3L, 7L, 3L, 20L, 11L, 7L, 3L)
  alphas <- c(0.5, 2, 0.01, 30, Inf, 1, 0.2, Inf, Inf, Inf, Inf)
  alpha <- rep(Inf, 25)
  for (step in seq_along(columns)) {
    updated <- call_core(
      cpp_rvm_steps, sources, problem$response,
      empty_blocks(case$fit$family), columns[1:step], alphas[1:step]
    )
    alpha[columns[step]] <- alphas[step]
    fresh <- reference_factors(
      root * reference_basis(case), root * case$y, alpha
    )
    expect_close(updated$sparsity, fresh$sparsity)
    expect_close(updated$squared_quality, fresh$quality^2)
    expect_close(updated$log_evidence, reference_marginal(case, alpha))
  }
})

test_that("the evidence's gradient equals finite differences", {
  kernels <- list(kern_rbf(0.8), kern_rbf(c(0.7, 2), 3), kern_polynomial(2, 3))
  for (kernel in kernels) {
    case <- textbook_case("regression", kernel = kernel, weighted = TRUE)
    design <- case_design(case)
    refit <- function(shift, ...) {
      values <- kernel_parameters(design$kernel)$value * exp(shift)
      design$kernel <- with_parameters(design$kernel, values)
      refit_posterior(case_problem(case), design, case_solution(case), ...)
    }
    gradient <- kernel_gradient(design, refit(0, gradient = TRUE)$gradient)
    differences <- apply(diag(1e-4, length(gradient)), 1, function(shift) {
      (refit(shift)$log_evidence - refit(-shift)$log_evidence) / 2e-4
    })
    expect_close(gradient, differences, 1e-4)
  }
})

test_that("a classifier's climb spends few posteriors once it is at the top", {
  case <- textbook_case("logit", kernel = kern_rbf(0.8))
  design <- case_design(case)
  design$kernel <- prepare_kernel(hold_scale(kern_rbf(learn(0.8))), case$x)
  climb <- function(trial) {
    posteriors <- 0
    counted <- function(...) {
      posteriors <<- posteriors + 1
      original(...)
    }
    original <- refit_posterior
    top <- with_constant(
      "refit_posterior", counted, climb_evidence(case_problem(case), trial)
    )
    c(top, posteriors = posteriors)
  }
  first <- climb(list(design = design, solution = case_solution(case)))
  again <- climb(first)
  expect_equal(again$value, first$value, tolerance = 1e-4)
  expect_lte(again$posteriors, 6)
})

for (task in case_tasks) {
  test_that(paste("whole weights equal repeated rows:", task), {
    case <- textbook_case(task)
    counts <- rep_len(c(1, 3, 2), nrow(case$x))
    weighted <- case_problem(case)
    repeated <- problem_rows(weighted, rep(seq_along(counts), counts))
    weighted$response$weights <- counts
    expect_equal(
      refit_posterior(weighted, case_design(case), case_solution(case)),
      refit_posterior(repeated, case_design(case), case_solution(case)),
      tolerance = 1e-6
    )
  })
}

test_that("under a hyperprior the precisions are a fixed point", {
  for (task in c("regression", "logit")) {
    for (prior in list(c(1e-6, 1e-6), c(0.05, 0.02))) {
      case <- new_case(
        task,
        hyperprior = prior, control = rvm_control("reestimate")
      )
      posterior <- reference_posterior(case)
      rate <- prior[2] * if (task == "regression") var(case$y) else 1
      updated <- (posterior$gamma + 2 * prior[1]) /
        (posterior$mean[posterior$kept]^2 + 2 * rate)
      expect_true(converged(case$fit))
      expect_lt(max(abs(log(updated / posterior$alpha[posterior$kept]))), 0.01)
      expect_reference_posterior(case)
    }
  }
})

test_that("a vague hyperprior leaves the fit sparse", {
  control <- rvm_control("reestimate")
  for (task in c("regression", "logit")) {
    flat <- new_case(task, count = 100, control = control)
    vague <- new_case(
      task,
      count = 100, control = control, hyperprior = c(shape = 1e-6, rate = 1e-6)
    )
    expect_lte(
      nrow(relevance_vectors(vague$fit)), 2 * nrow(relevance_vectors(flat$fit))
    )
    expect_lte(nrow(relevance_vectors(vague$fit)), 25)
  }
})

test_that("re-estimation reproduces the noise-free sinc of Tipping (2001)", {
  x <- seq(-10, 10, length.out = 100)
  # His model has a bias, but does not centre the outcome.
  fit <- rvm(
    x, sinc(x), kern_spline(),
    basis = basis_constant(), noise_sd = 0.01, scale = FALSE, intercept = FALSE,
    control = rvm_control("reestimate")
  )
  expect_identical(nrow(relevance_vectors(fit)), 9L)
  expect_lt(max(abs(residuals(fit))), 0.0075)
})

test_that("re-estimation too large for memory is refused, with a way out", {
  withr::local_options(bayeskern.memory = 1e-4)
  expect_refusal(
    new_case("regression", control = rvm_control("reestimate")),
    "sequential", "memory"
  )
  pooled <- rvm_control("reestimate", candidates = 20)
  expect_true(converged(cars_fit(control = pooled)))
})

test_that("a model that outgrows the memory limit is stopped, with a way out", {
  withr::local_options(bayeskern.memory = 0.002)
  x <- seq_len(600)
  expect_error(
    rvm(x, sin(x^2), kern_rbf(0.3), noise_sd = 0.01, scale = FALSE),
    "wider kernel",
    class = "bayeskern_error_memory"
  )
})

test_that("a search does not lose the vectors that separate two classes", {
  for (rows in c(30, 100, 600, 2000)) {
    errors <- sapply(1:6, function(seed) {
      x <- withr::with_seed(seed, normal_inputs(rows, 2))
      y <- factor(x[, 1] > 0)
      fits <- without_reference(
        list(rvm(x, y), rvm(x, y, kern_rbf(3)), rvm(x, y, kern_linear()))
      )
      if (seed == 1) fits <- c(fits, list(rvm(x, y)))
      sapply(fits, function(fit) mean(predict(fit) != y))
    })
    expect_lt(max(unlist(errors)), 0.11)
  }
})

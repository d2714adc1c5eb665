with_instructions <- function(set, code) {
  withr::with_options(list(bayeskern.instructions = set), code)
}

# Expects `compute()` under an instruction set to give both the scalar result
# and that of plain R.
expect_portable <- function(set, compute, expected, tolerance) {
  result <- with_instructions(set, compute())
  expect_close(result, with_instructions("scalar", compute()), tolerance)
  expect_close(result, expected, tolerance)
}

random_matrix <- function(rows, columns) {
  matrix(stats::rnorm(rows * columns), rows, columns)
}

# Rows, columns and depth, on both sides of the widths of vectors and tiles.
awkward_shapes <- list(
  c(1, 1, 1), c(2, 3, 1), c(7, 5, 3), c(8, 8, 8), c(9, 1, 17), c(1, 25, 4),
  c(23, 13, 31), c(33, 47, 2), c(65, 7, 257), c(259, 97, 9), c(3, 5, 1031)
)

optimum <- function(task) {
  new_case(task, count = 67, control = rvm_control(candidates = "all"))
}
scalar_optima <- with_instructions("scalar", Map(optimum, case_tasks))

for (set in cpp_instruction_sets()) {
  test_that(paste("products are right with", set), {
    withr::local_seed(1)
    expect_identical(with_instructions(set, runtime())$instructions, set)
    for (shape in awkward_shapes) {
      left <- random_matrix(shape[3], shape[1])
      right <- random_matrix(shape[3], shape[2])
      product <- function() call_core(cpp_crossprod, left, right)
      expect_portable(set, product, crossprod(left, right), 1e-13)
    }
  })

  test_that(paste("kernel matrices are right with", set), {
    withr::local_seed(1)
    for (shape in awkward_shapes) {
      x <- random_matrix(shape[1], shape[3]) / sqrt(shape[3])
      z <- random_matrix(shape[2], shape[3]) / sqrt(shape[3])
      squares <- apply(z, 1, function(point) colSums((t(x) - point)^2))
      expect_portable(
        set, function() kernel_matrix(kern_rbf(0.5), x, z),
        exp(-2 * squares), 1e-13
      )
      expect_portable(
        set, function() kernel_matrix(kern_polynomial(3), x, z),
        (tcrossprod(x, z) + 1)^3, 1e-13
      )
    }
  })

  # The core rounds to 0 what it could not square without underflow.
  test_that(paste("the exponential keeps its digits to 1e-149 with", set), {
    x <- c(seq(0, 40, length.out = 1001), 1e9)
    values <- with_instructions(set, kernel_matrix(kern_rbf(1), x, 0))
    exact <- exp(-x^2 / 2)
    large <- exact > 1e-149
    expect_lt(max(abs(values[large] / exact[large] - 1)), 1e-12)
    expect_lt(max(abs(values[!large])), 1e-149)
  })

  test_that(paste("probabilities are right with", set), {
    withr::local_seed(1)
    for (count in c(1, 7, 37)) {
      mean <- 4 * random_matrix(count, 3)
      sd <- rexp(count)
      latent <- list(mean = cbind(mean[, 1]), variance = cbind(sd^2))
      expect_portable(
        set, function() outcome_mean(link_family("logit"), latent)[, 2],
        mapply(reference_average, mean[, 1], sd), 1e-6
      )
      softmax <- function() {
        outcome_mean(link_family("softmax", letters[1:3]), list(mean = mean))
      }
      expect_portable(set, softmax, exp(mean) / rowSums(exp(mean)), 1e-13)
    }
  })

  # Rounding may steer a search elsewhere, so whole fits need only be as good.
  test_that(paste("fits are exact, optimal and as good with", set), {
    for (task in case_tasks) {
      case <- scalar <- scalar_optima[[task]]
      if (set != "scalar") case <- with_instructions(set, optimum(task))
      expect_reference_posterior(case)
      expect_lte(reference_best_gain(case), 0.01001)
      expect_gt(log_evidence(case$fit), log_evidence(scalar$fit) - 2)

      se <- function() {
        latent <- predict(
          case$fit, case$x, "latent",
          se.fit = TRUE, variance = "textbook"
        )
        cbind(latent$se.fit)[, 1]
      }
      expected <- sqrt(diag(reference_latent(case, case$x)$cov))
      expect_portable(set, se, expected, 1e-6)
    }
  })
}

for (task in case_tasks) {
  test_that(paste("a fit is identical at any thread count:", task), {
    results <- lapply(c(1, 3), function(threads) {
      withr::local_options(bayeskern.threads = threads)
      large <- new_case(task, count = 3001, kernel = kern_rbf(0.5))$fit
      dense <- new_case(task, count = 130, control = rvm_control("reestimate"))
      list(large, predict(large, type = "latent", se.fit = TRUE), dense$fit)
    })
    expect_identical(results[[2]], results[[1]])
  })
}

test_that("fits and predictions neither read nor change R's generator", {
  case <- new_case("softmax", count = 150)
  work <- function() {
    pool <- rvm_control(candidates = 40)
    list(
      predict(rvm(case$x, case$y, case$kernel)),
      predict(rvm(case$x, case$y, case$kernel, control = pool), type = "prob"),
      predict(cars_fit(), se.fit = TRUE)
    )
  }
  withr::local_seed(1)
  state <- .Random.seed
  first <- work()
  expect_identical(.Random.seed, state)

  rm(".Random.seed", envir = globalenv())
  expect_identical(work(), first)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("by default there are at most two threads and the widest vectors", {
  withr::local_options(bayeskern.threads = NULL, bayeskern.instructions = NULL)
  expect_true(runtime()$threads %in% 1:2)
  expect_identical(runtime()$instructions, tail(cpp_instruction_sets(), 1))
})

test_that("a bad option is refused by name", {
  bad <- list(
    bayeskern.threads = 0, bayeskern.threads = 1.5, bayeskern.threads = "2",
    bayeskern.instructions = "abacus", bayeskern.memory = -1
  )
  control <- rvm_control("reestimate")
  for (place in seq_along(bad)) {
    withr::with_options(
      bad[place], expect_refusal(cars_fit(control = control), names(bad)[place])
    )
  }
})

test_that("a failure in the core is a classed error", {
  expect_refusal(
    rvm(1e60 * cars$speed, cars$dist, kern_polynomial(9), scale = FALSE),
    "Rescale", "numerical"
  )
  expect_refusal(call_core(cpp_crossprod, 1:3, diag(3)), "matrix", "core")
})

test_that("a private sample is repeatable and has no repeats", {
  expect_identical(sort(private_sample(50)), 1:50)
  expect_identical(private_sample(50, 99), private_sample(50))
  expect_identical(private_sample(50, 5), private_sample(50)[1:5])
  expect_false(identical(private_sample(50, seed = 2L), private_sample(50)))
  expect_identical(private_sample(0), integer())
})

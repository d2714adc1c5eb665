test_that("a fit is a plain list with a format version", {
  fit <- cars_fit()
  expect_s3_class(fit, c("bayeskern_rvm", "bayeskern_fit"), exact = TRUE)
  expect_identical(fit$format_version, 1L)
  expect_false(any(rapply(fit, typeof) == "externalptr"))
})

test_that("a saved fit predicts as before", {
  path <- withr::local_tempfile()
  for (task in case_tasks) {
    case <- new_case(task)
    saveRDS(case$fit, path)
    expect_identical(
      predict(readRDS(path), case$new_x, "latent", se.fit = TRUE),
      predict(case$fit, case$new_x, "latent", se.fit = TRUE)
    )
  }
})

test_that("a fit does not hold its caller's frame", {
  size_beside <- function(bystander) {
    force(bystander)
    power <- 2
    fits <- list(
      rvm(dist ~ I(speed^power), cars, kern_rbf(1)),
      rvm(cars["speed"], cars$dist, kern_rbf(1))
    )
    length(serialize(fits, NULL))
  }
  expect_identical(size_beside(double(1e5)), size_beside(0))
  expect_lt(size_beside(0), 1e5)
})

test_that("a fit grows in proportion to its rows", {
  size <- function(count) {
    length(serialize(new_case("regression", count = count)$fit, NULL))
  }
  expect_lt(size(2000), 10 * size(200))
})

test_that("every method refuses a fit in another format", {
  withr::local_pdf(NULL)
  fit <- cars_fit()
  fit$format_version <- 99L
  methods <- list(
    print, summary, plot, predict, coef, vcov, confint, fitted, residuals,
    sigma, nobs, formula, logLik, simulate, tidy, glance, augment, converged,
    relevance_vectors, effective_parameters, log_evidence, hyperparameters,
    posterior_function, draw_functions, loo_predictions
  )
  for (method in methods) expect_refusal(method(fit), "99", "format")
})

test_that("a damaged fit is an error, not a crash", {
  case <- new_case("regression")
  block <- case$fit$blocks[[1]]
  damages <- list(
    list(columns = block$columns + 1000L), list(mean = block$mean[-1]),
    list(mean = "lost"), list(root = block$root[-1, ])
  )
  for (damage in damages) {
    case$fit$blocks[[1]] <- modifyList(block, damage)
    expect_refusal(
      predict(case$fit, se.fit = TRUE, variance = "textbook"), "damaged", "core"
    )
  }
})

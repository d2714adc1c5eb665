summary_text <- function(fit) {
  capture_output(print(summary(fit)))
}

test_that("print() reports the fit's own numbers and returns it invisibly", {
  fit <- new_case("regression")$fit
  text <- capture_output(printed <- withVisible(print(fit)))
  expect_identical(printed, list(value = fit, visible = FALSE))
  patterns <- c(
    "machine for regression", "Rows: +60", "lengthscale = 0.8\\) \\(held\\)",
    paste("Relevance vectors: +", nrow(relevance_vectors(fit))),
    sprintf("Effective parameters: +%.1f", effective_parameters(fit)),
    sprintf("Log marginal likelihood: +%.2f", log_evidence(fit)),
    sprintf("Noise sd: +%s \\(learned\\)", signif(sigma(fit), 4)),
    "sequential, converged"
  )
  for (pattern in patterns) expect_match(text, pattern)
})

test_that("a summary holds what the accessors give", {
  fit <- cars_fit()
  expect_identical(
    summary(fit)[c(
      "relevance_vectors", "effective_parameters", "log_evidence", "noise_sd",
      "converged"
    )],
    list(
      relevance_vectors = relevance_vectors(fit),
      effective_parameters = effective_parameters(fit),
      log_evidence = log_evidence(fit), noise_sd = sigma(fit), converged = TRUE
    )
  )
})

test_that("a summary fits a screen", {
  for (task in case_tasks) {
    lines <- capture.output(summary(new_case(task, count = 150)$fit))
    expect_lte(length(lines), 30)
    expect_lte(max(nchar(lines)), 80)
  }
})

test_that("the training error is weighted", {
  case <- new_case("regression", weighted = TRUE)
  error <- sqrt(weighted.mean(residuals(case$fit)^2, case$weights))
  expect_match(summary_text(case$fit), paste("RMSE: +", signif(error, 4)))

  case <- new_case("probit", weighted = TRUE)
  error <- 100 * weighted.mean(fitted(case$fit) != case$y, case$weights)
  text <- summary_text(case$fit)
  expect_match(text, sprintf("Training error: +%.1f%%", error))
  expect_match(text, "2 classes (probit)", fixed = TRUE)
  expect_false(grepl("Noise", text))
})

test_that("a pool is mentioned only when one was used", {
  pooled <- function(count, ...) {
    case <- new_case("regression", count = count, control = rvm_control(...))
    grepl("pool", summary_text(case$fit))
  }
  expect_false(pooled(60))
  expect_false(pooled(60, "reestimate"))
  expect_false(pooled(60, candidates = 60))
  expect_false(pooled(600, candidates = "all"))
  expect_true(pooled(60, candidates = 59))
  expect_true(pooled(60, "reestimate", candidates = 20))
  expect_true(pooled(3000))
})

test_that("a summary says what a user might overlook", {
  expect_match(summary_text(cars_fit(noise_sd = 12)), "12 \\(held\\)")
  stopped <- suppressWarnings(
    cars_fit(control = rvm_control("reestimate", max_iterations = 2))
  )
  expect_match(summary_text(stopped), "NOT converged after 2 iterations")
  gaps <- rvm(Ozone ~ Temp, airquality, kern_rbf(1))
  expect_match(summary_text(gaps), "116 \\(37 rows dropped")
  weighted <- new_case("logit", class_weights = c(no = 1, yes = 3))
  expect_match(summary_text(weighted$fit), "Class weights: +no 1, yes 3")
})

test_that("inputs are ranked only if each has its own lengthscale", {
  expect_null(summary(new_case("regression")$fit)$relevance)
  fit <- new_case("regression", kernel = kern_rbf(c(0.5, 4)))$fit
  expect_equal(summary(fit)$relevance, c(a = 2, b = 0.25))
  expect_match(summary_text(fit), "Relevance of inputs")
})

test_that("a model with no relevance vectors has a summary", {
  fit <- new_case("regression", noise_sd = 1000)$fit
  expect_match(summary_text(fit), "Relevance vectors: +0")
})

test_that("the bias is shown, and all the gammas add up", {
  fit <- rvm(accel ~ times, MASS::mcycle, basis = basis_linear(), kern_rbf())
  summary <- summary(fit)
  tables <- summary[c("bias", "basis_weights", "relevance_vectors")]
  gammas <- unlist(lapply(tables, `[[`, "gamma"))
  expect_close(sum(gammas), effective_parameters(fit))
  expect_identical(summary$bias$weight, coef(fit)[["(Intercept)"]])
  expect_output(print(summary), sprintf("= %.2f", sum(gammas)))
  expect_output(print(summary), "94 distinct inputs of the 133 rows")
})

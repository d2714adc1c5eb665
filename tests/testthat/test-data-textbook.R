textbook_models <- alist(
  rvm = rvm(dist ~ speed, rows, ...),
  gaussian_process = gaussian_process(dist ~ speed, rows, ...),
  bayes_lm = bayes_lm(dist ~ speed, rows, basis_polynomial(2), ...),
  bayes_logit = bayes_logit(dist > 40 ~ speed, rows, ...),
  kernel_ridge = kernel_ridge(dist ~ speed, rows, ...),
  penalized_lm = penalized_lm(dist ~ speed, rows, ...)
)

for (model in names(textbook_models)) {
  test_that(paste("textbook = TRUE is one mode of", model), {
    rows <- cars[c(1:50, 1:5), ]
    fit <- function(...) quietly(eval(textbook_models[[model]]))
    mode <- function(fit) any(grepl("Mode.*textbook", capture.output(fit)))
    named <- fit(textbook = TRUE)
    implied <- fit(scale = FALSE, intercept = FALSE)
    expect_identical(fitted(named), fitted(implied))
    expect_identical(
      fitted(named), fitted(fit(textbook = TRUE, repeats = "count"))
    )
    expect_true(mode(named) && mode(implied))
    expect_false(mode(fit()))
    expect_false(mode(fit(scale = FALSE, intercept = FALSE, textbook = FALSE)))
    expect_refusal(fit(textbook = TRUE, scale = TRUE), "scale", "argument")
    expect_refusal(fit(textbook = "yes"), "textbook", "argument")
  })
}

test_that("the textbook's process has the evidence of all its rows", {
  rows <- cars[c(1:50, 1:5), ]
  fit <- gaussian_process(dist ~ speed, rows, textbook = TRUE)
  evidence <- function(logs) {
    values <- exp(logs)
    gram <- exp(-as.matrix(dist(rows$speed))^2 / (2 * values[1]^2))
    root <- chol(values[2] * gram + diag(values[3]^2, 55))
    sum(dnorm(backsolve(root, rows$dist, transpose = TRUE), log = TRUE)) -
      sum(log(diag(root)))
  }
  logs <- log(hyperparameters(fit))
  expect_close(log_evidence(fit), evidence(logs))
  peak <- optim(logs, evidence, control = list(fnscale = -1))$value
  expect_lt(peak - log_evidence(fit), 0.01)
})

test_that("textbook = FALSE keeps the calibration without an intercept", {
  fit <- rvm(
    dist ~ speed - 1, cars,
    scale = FALSE, textbook = FALSE
  )
  expect_s3_class(reference_of(fit), "bayeskern_gaussian_process")
  expect_null(reference_of(update(fit, textbook = NULL)))
})

test_that("the mode survives cross-validation and added rows", {
  fit <- gaussian_process(dist ~ speed, cars[1:40, ], textbook = TRUE)
  implied <- update(fit, textbook = NULL, scale = FALSE, intercept = FALSE)
  scores <- function(fit) cv_fit(fit, cars[1:40, ], rep(1:2, 20))$scores
  expect_identical(scores(fit), scores(implied))
  expect_output(print(add_observations(fit, cars[41:50, ])), "textbook")
})

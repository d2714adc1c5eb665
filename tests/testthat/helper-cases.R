# A case is a small seeded data set, the settings of a model, and its fit. The
# kernel is always held, so that no test depends on the search for its width.

case_tasks <- c("regression", "logit", "probit", "softmax")

# Two inputs, away from the origin and in different units.
case_inputs <- function(count) {
  cbind(a = stats::runif(count, 1, 5), b = stats::runif(count, -6, 2))
}

case_outcome <- function(task, x) {
  signal <- sin(2 * x[, "a"]) + x[, "b"] / 3
  noisy <- signal + stats::rnorm(nrow(x), sd = 0.3)
  if (task == "regression") {
    return(4 + 2 * noisy)
  }
  classes <- if (task == "softmax") c("low", "mid", "high") else c("no", "yes")
  cut(rank(noisy + stats::rnorm(nrow(x), sd = 0.4)), length(classes), classes)
}

# `...` holds further arguments for rvm().
new_case <- function(task, ..., count = 60, seed = 1, weighted = FALSE) {
  withr::local_seed(seed)
  x <- case_inputs(count)
  y <- case_outcome(task, x)
  fit_case(
    x, y, case_inputs(7), ...,
    weights = if (weighted) stats::runif(count, 0.3, 3) else rep(1, count),
    link = if (task == "probit") "probit" else "logit"
  )
}

fit_case <- function(x, y, new_x, ..., kernel = kern_rbf(0.8),
                     weights = rep(1, nrow(x)), link = "logit", scale = TRUE,
                     intercept = TRUE) {
  fit <- rvm(
    x, y, kernel, ...,
    weights = weights, link = link, scale = scale, intercept = intercept
  )
  list(
    x = x, y = y, new_x = new_x, kernel = kernel, weights = weights,
    link = link, scale = scale, intercept = intercept, fit = fit
  )
}

# What the solvers are given for a case, with the noise held at the fit's.
case_problem <- function(case) {
  family <- case$fit$family
  family$learned[] <- FALSE
  new_problem(case$fit$training, family)
}

cars_fit <- function(...) {
  rvm(dist ~ speed, datasets::cars, kernel = kern_rbf(1), ...)
}

sinc <- function(x) {
  ifelse(x == 0, 1, sin(x) / x)
}

# Compares numbers alone, without names or dimensions.
expect_close <- function(object, expected, tolerance = 1e-7) {
  expect_equal(
    as.vector(object), as.vector(expected),
    tolerance = tolerance, label = deparse1(substitute(object))
  )
}

# Expects an error of the package that names `culprit`.
expect_refusal <- function(code, culprit, kind = "argument") {
  expect_error(code, culprit, class = paste0("bayeskern_error_", kind))
}

# Fits a model whose kernel leaves out some terms on purpose.
allow_unread <- function(code) {
  suppressWarnings(code, classes = "bayeskern_warning_unread")
}

# The family of a link, with as many classes as it takes.
link_family <- function(link, classes = c("a", "b")) {
  class_family(factor(classes), classes, link)
}

# Expects that error bars raise the log density where the textbook's cover too
# little, and that elsewhere they cost next to nothing.
expect_density_gain <- function(scores) {
  allowed <- if (scores[["Textbook's outcome"]] < 0.9) 0 else 0.02
  expect_gt(scores[["Log density"]], scores[["Its log density"]] - allowed)
}

#' Test that a model handles the data that people bring
#'
#' Each case is a function of the `subject`, kept in a list in one of the
#' `helper-input-contract-*.R` files. Cases use only what the package exports.
#'
#' @param model Function, such as `rvm`.
#' @param held Named list of arguments that hold every hyperparameter.
#' @param capped Named list of arguments that stop the fit before it
#'   converges; `NULL` if the model does not iterate.
#' @param oversized Named list of arguments with which 200,000 rows cannot fit
#'   in memory; `NULL` if they always can.
#' @param tasks Character vector of the tasks that the model does. The cases
#'   for every model use the first, and `held` must suit it.
#' @param has_kernel Logical. Does the model take a `kernel`?
#' @param signed Logical. May that kernel be negative?
#' @param has_errors Logical. Does `predict()` give standard errors?
#' @param convex Logical. Is there only one optimum, given `held`?
#' @param kernel_has_units Logical. Is the held kernel in the outcome's units?
#' @param shared List of more cases, for code that all models share.
#' @return `NULL`. It runs a test for each case that applies.
#' @noRd
test_input_contract <- function(model, held = list(), capped = NULL,
                                oversized = NULL,
                                tasks = c("regression", "classification"),
                                has_kernel = TRUE, has_errors = TRUE,
                                convex = FALSE, kernel_has_units = FALSE,
                                signed = has_kernel, shared = NULL) {
  name <- deparse1(substitute(model))
  subject <- list(
    model = model, held = held, capped = capped, oversized = oversized,
    task = tasks[1], has_errors = has_errors, convex = convex,
    signed = signed, kernel_has_units = kernel_has_units
  )
  # nolint start: object_usage_linter. The cases are in the other files.
  cases <- c(
    shared, contract_columns, contract_rows, contract_processes,
    if ("regression" %in% tasks) contract_regression,
    if ("classification" %in% tasks) contract_classification,
    if (has_kernel) contract_kernel else contract_basis,
    if (!is.null(capped)) contract_capped,
    if (!is.null(oversized)) contract_oversized
  )
  # nolint end
  for (case in names(cases)) {
    testthat::test_that(paste0(name, "(), ", tasks[1], ": ", case), {
      withr::local_seed(1)
      cases[[case]](subject)
    })
  }
}

#' Draw an outcome that depends smoothly on two inputs
#'
#' @param task String: `"regression"` or `"classification"`.
#' @param count Integer. The number of rows.
#' @return A data frame of `y`, `a` and `b`.
#' @noRd
contract_data <- function(task, count = 80) {
  a <- stats::runif(count, -2, 2)
  b <- stats::runif(count, -2, 2)
  y <- 2 * sin(a) + b / 2 + stats::rnorm(count, sd = 0.3)
  if (task == "classification") {
    y <- factor(y + stats::rnorm(count) > 0, labels = c("no", "yes"))
  }
  data.frame(y, a, b)
}

#' Fit the model under test
#'
#' @param subject List made by `test_input_contract()`.
#' @param ... The model's arguments. They are passed as values.
#' @param with Named list of more arguments.
#' @return A fit.
#' @noRd
contract_fit <- function(subject, ..., with = subject$held) {
  do.call(subject$model, c(list(...), with))
}

#' Fit data from which there may be nothing to learn
#'
#' @inheritParams contract_fit
#' @return A fit. A warning about its width or interpolation is allowed.
#' @noRd
contract_fit_anyhow <- function(subject, ..., with = list()) {
  suppressWarnings(
    contract_fit(subject, ..., with = with),
    classes = c("bayeskern_warning_kernel", "bayeskern_warning_interpolation")
  )
}

#' Predict in the same shape for either task
#'
#' @param fit A fit.
#' @param newdata Data frame, matrix or vector.
#' @return Matrix without row names: one column, or a probability per class.
#' @noRd
contract_predict <- function(fit, newdata) {
  values <- stats::predict(fit, newdata)
  if (is.factor(values)) {
    values <- stats::predict(fit, newdata, type = "prob")
  }
  values <- as.matrix(values)
  rownames(values) <- NULL
  values
}

#' Score a fit on test data
#'
#' @param fit A fit.
#' @param test Data frame with the outcome `y`.
#' @return Number: the root mean squared error, of the probabilities if `y` is
#'   a factor.
#' @noRd
contract_loss <- function(fit, test) {
  values <- contract_predict(fit, test)
  truth <- test$y
  if (is.factor(truth)) {
    truth <- outer(as.character(truth), colnames(values), "==")
  }
  sqrt(mean((values - truth)^2))
}

#' Expect a fit to beat the best constant prediction clearly
#'
#' @inheritParams contract_loss
#' @return The loss, invisibly.
#' @noRd
expect_sound_fit <- function(fit, test) {
  constant <- if (is.factor(test$y)) 0.5 else stats::sd(test$y)
  testthat::expect_lt(contract_loss(fit, test), 0.9 * constant)
}

#' Expect two fits of the same information to agree
#'
#' @param fit,reference Fits.
#' @param test Data frame for `reference`.
#' @param exact Logical. Must the predictions agree, or only the losses?
#' @param moved Data frame. `test` in the units of `fit`.
#' @param unit,origin Numbers. `moved$y` is `origin + unit * test$y`.
#' @return The last expectation's value, invisibly.
#' @noRd
expect_equivalent_fit <- function(fit, reference, test, exact, moved = test,
                                  unit = 1, origin = 0) {
  if (exact) {
    expected <- contract_predict(reference, test)
    actual <- (contract_predict(fit, moved) - origin) / unit
    testthat::expect_lt(max(abs(actual - expected)), 1e-5 * stats::sd(expected))
  } else {
    ratio <- contract_loss(fit, moved) / unit / contract_loss(reference, test)
    testthat::expect_lt(abs(ratio - 1), 0.05)
  }
}

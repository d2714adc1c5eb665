# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases for the models that regress.
contract_regression <- list()

contract_regression[["two numbers are not classes"]] <- function(subject) {
  d <- contract_data("regression")
  d$y <- sign(d$y)
  expect_message(fit <- contract_fit(subject, y ~ ., d), "factor\\(")
  expect_type(predict(fit, d), "double")
}

contract_regression[["y's unit does not matter"]] <- function(subject) {
  d <- contract_data("regression")
  test <- contract_data("regression", 500)
  unmoved <- if (subject$convex) subject$held else list()
  reference <- contract_fit(subject, y ~ ., d, with = unmoved)
  for (change in list(c(1e9, 1), c(0, 1e-9), c(0, 1e9))) {
    move <- function(data) transform(data, y = change[1] + change[2] * y)
    # A held noise is in the outcome's units, so it moves with them.
    with <- unmoved
    if (!is.null(with$noise_sd)) {
      with$noise_sd <- with$noise_sd * change[2]
    }
    if (subject$kernel_has_units) {
      with$kernel <- with$kernel * change[2]^2
    }
    if (!is.null(with$alpha)) {
      with$alpha <- with$alpha / change[2]^2
    }
    fit <- contract_fit(subject, y ~ ., move(d), with = with)
    expect_equivalent_fit(
      fit, reference, test, subject$convex,
      moved = move(test), unit = change[2], origin = change[1]
    )
    if (subject$has_errors) {
      expect_true(all(predict(fit, test, se.fit = TRUE)$se.fit > 0))
    }
  }
}

contract_regression[["noise-free y is fitted"]] <- function(subject) {
  d <- transform(contract_data("regression"), y = 2 * sin(a) + b / 2)
  expect_sound_fit(contract_fit_anyhow(subject, y ~ ., d), d)
}

contract_regression[["constant y is predicted"]] <- function(subject) {
  d <- transform(contract_data("regression"), y = 4.2)
  fit <- contract_fit_anyhow(subject, y ~ ., d)
  expect_equal(unname(predict(fit, d[1:3, ] + 1)), rep(4.2, 3))
  expect_output(print(fit))
  withr::local_pdf(NULL)
  expect_error(plot(fit), NA)
}

# Cases for the models that classify. What is held for a numeric outcome, like
# the noise, may not apply to classes, so these learn everything.
contract_classification <- list()

contract_classification[["like labels give a warning"]] <- function(subject) {
  d <- transform(contract_data("classification"), y = as.character(y))
  d$y[which(d$y == "yes")[1:10]] <- "Yes "
  expect_warning(
    contract_fit_anyhow(subject, y ~ ., d, with = subject$held), "Yes .*yes",
    class = "bayeskern_warning"
  )
}

contract_classification[["classes may be separable"]] <- function(subject) {
  d <- transform(contract_data("classification"), y = a > 0, a = a + sign(a))
  fit <- contract_fit_anyhow(subject, y ~ ., d)
  expect_true(all(is.finite(predict(fit, d, type = "prob"))))
  expect_identical(unname(predict(fit, d)), factor(d$y))
}

contract_classification[["rare and unused classes stay"]] <- function(subject) {
  d <- contract_data("classification")
  d$y <- factor(d$y, c("unused", "no", "yes", "rare"))
  rare <- d
  rare$y[1] <- "rare"
  for (data in list(d, rare)) {
    fit <- contract_fit_anyhow(subject, y ~ ., data)
    probabilities <- contract_predict(fit, d)
    expect_identical(colnames(probabilities), levels(d$y))
    expect_equal(rowSums(probabilities), rep(1, 80))
    expect_identical(probabilities[, "unused"], double(80))
    expect_identical(levels(predict(fit, d)), levels(d$y))
  }
}

contract_classification[["a single class is an error"]] <- function(subject) {
  d <- contract_data("classification")
  expect_error(
    contract_fit_anyhow(subject, y ~ ., d[d$y == "no", ]), "one class",
    class = "bayeskern_error"
  )
}

# nolint end

# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases about the classes and terms of other packages, and about labels, for
# every model.
contract_classes <- list()

contract_classes[["new data take the training unit"]] <- function(subject) {
  skip_if_not_installed("units")
  skip_if_not_installed("hms")
  d <- transform(contract_data(subject$task), b = b + 2)
  expected <- contract_predict(contract_fit(subject, y ~ ., d), d)
  measured <- function(a_unit, a_scale, time) {
    replace(d, c("a", "b"), list(units::as_units(a_scale * d$a, a_unit), time))
  }
  hours <- as.difftime(d$b, units = "hours")
  fit <- contract_fit(subject, y ~ ., measured("km", 1, hours))
  times <- list(as.difftime(60 * d$b, units = "mins"), hms::hms(hours = d$b))
  for (time in times) {
    expect_equal(contract_predict(fit, measured("m", 1000, time)), expected)
  }
  expect_refusal(predict(fit, measured("kg", 1, hours)), "`a`", "unit")
}

contract_classes[["a class says what its values are"]] <- function(subject) {
  skip_if_not_installed("haven")
  skip_if_not_installed("bit64")
  d <- transform(contract_data(subject$task), b = round(5 * b))
  d$a[3] <- NA
  coded <- d
  coded$a <- haven::labelled_spss(
    replace(d$a, 3, 999), c(refused = 999),
    na_values = 999
  )
  coded$b <- bit64::as.integer64(d$b)
  expect_equal(
    contract_predict(contract_fit(subject, y ~ ., coded), coded),
    contract_predict(contract_fit(subject, y ~ ., d), d)
  )
}

contract_classes[["a sparse matrix is a matrix"]] <- function(subject) {
  skip_if_not_installed("Matrix")
  d <- contract_data(subject$task)
  x <- pmax(as.matrix(d[-1]), 0)
  sparse <- Matrix::Matrix(x, sparse = TRUE)
  expect_equal(
    contract_predict(contract_fit(subject, sparse, d$y), sparse),
    contract_predict(contract_fit(subject, x, d$y), x)
  )
  vast <- Matrix::sparseMatrix(1, 1, x = 1, dims = c(1e6, 1e6))
  expect_refusal(contract_fit(subject, vast, d$y), "sparse", "memory")
}

contract_classes[["a geometry is left out"]] <- function(subject) {
  skip_if_not_installed("sf")
  d <- contract_data(subject$task)
  map <- sf::st_as_sf(d, coords = c("a", "b"), remove = FALSE)
  expected <- contract_predict(contract_fit(subject, y ~ ., d), d)
  fits <- list(
    contract_fit(subject, y ~ ., map), contract_fit(subject, map[-1], d$y)
  )
  for (fit in fits) expect_equal(contract_predict(fit, map), expected)
  expect_error(
    contract_fit(subject, y ~ geometry, map), "st_coordinates",
    class = "bayeskern_error"
  )
}

contract_classes[["other packages' terms are named"]] <- function(subject) {
  d <- cbind(contract_data(subject$task), g = 1:4)
  expect_refusal(
    contract_fit(subject, y ~ a + (1 | g), d), "1 \\| g.*kern_linear", "formula"
  )
  expect_refusal(
    contract_fit(subject, y ~ s(a) + b, d), "s\\(a\\).*kern_rbf", "formula"
  )
}

contract_classes[["labels keep their bytes"]] <- function(subject) {
  d <- contract_data(subject$task)
  labels <- c("caf\xe9", "th\u00e9")
  plain <- cbind(d, g = c("c", "t"))
  d$g <- labels
  if (is.factor(d$y)) d$y <- labels[d$y]
  fit <- contract_fit_anyhow(subject, y ~ ., d)
  expected <- contract_fit_anyhow(subject, y ~ ., plain)
  expect_equal(
    unname(contract_predict(fit, d)), unname(contract_predict(expected, plain))
  )
  if (is.character(d$y)) {
    expect_identical(
      lapply(levels(predict(fit)), charToRaw), lapply(labels, charToRaw)
    )
  }
  expect_output(print(summary(fit)), "Rows")
  d$g[1] <- "cr\xe8me"
  expect_refusal(predict(fit, d), "`g`", "level")
}

contract_classes[["a level without rows is a new group"]] <- function(subject) {
  d <- contract_data(subject$task, 160)
  d$g <- factor(ifelse(d$b > 0, "p", "q"), c("p", "unseen", "q"))
  fit <- contract_fit(subject, y ~ a + g, d)
  new <- data.frame(a = 0.1, g = c("p", "q", "unseen"))
  values <- contract_predict(fit, new)[, 1]
  expect_lt(prod(values[3] - values[1:2]), 0)
  if (subject$has_errors) {
    widths <- interval_widths(fit, new)
    expect_true(is.null(widths) || widths[3] > max(widths[1:2]))
  }
}

#' The widths of the confidence intervals for a mean or a first probability
#'
#' @param fit A fit.
#' @param newdata Data frame.
#' @return Double vector, or `NULL` if the model has no such intervals.
#' @noRd
interval_widths <- function(fit, newdata) {
  limits <- fit_answers(fit, newdata)$interval
  if (is.list(limits)) {
    limits$upr[, 1] - limits$lwr[, 1]
  } else if (!is.null(limits)) {
    limits[, "upr"] - limits[, "lwr"]
  }
}

# nolint end

# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases about the types, names and values of columns, for every model.
contract_columns <- list()

contract_columns[["all usual column types are encoded"]] <- function(subject) {
  d <- contract_data(subject$task)
  d$group <- factor(rep(c("p", "q"), 40))
  d[["with space"]] <- rep(c("u", "v"), each = 40)
  d$flag <- d$a > 0
  d$count <- as.integer(round(5 * d$b))
  d$day <- as.Date("2020-01-01") + round(100 * d$a)
  d$time <- as.POSIXct("2020-01-01", tz = "UTC") + 1e5 * d$b
  if (l10n_info()[["UTF-8"]]) {
    names(d)[3] <- "dur\u00e9e"
  }
  fit <- contract_fit_anyhow(subject, y ~ ., d)
  expect_sound_fit(fit, d)
  all_rows <- contract_predict(fit, d)
  expect_equal(contract_predict(fit, d[5:6, ]), all_rows[5:6, , drop = FALSE])
}

contract_columns[["an input's unit does not matter"]] <- function(subject) {
  d <- contract_data(subject$task)
  test <- contract_data(subject$task, 500)
  move <- function(data) transform(data, a = a * 1000, b = b + 1.7e9)
  for (with in c(if (subject$convex) list(subject$held), list(list()))) {
    expect_equivalent_fit(
      contract_fit(subject, y ~ ., move(d), with = with),
      contract_fit(subject, y ~ ., d, with = with),
      test,
      exact = subject$convex && identical(with, subject$held),
      moved = move(test)
    )
  }
}

contract_columns[["a constant column is ignored"]] <- function(subject) {
  d <- contract_data(subject$task)
  fit <- contract_fit(subject, y ~ ., cbind(d, flat = 7))
  expect_equal(
    contract_predict(fit, cbind(d, flat = 100)),
    contract_predict(contract_fit(subject, y ~ ., d), d),
    tolerance = 1e-6
  )
}

contract_columns[["columns may outnumber rows"]] <- function(subject) {
  y <- contract_data(subject$task, 20)$y
  x <- matrix(rnorm(20 * 300), 20)
  fit <- contract_fit_anyhow(subject, x, y)
  expect_true(all(is.finite(contract_predict(fit, x + 0.1))))
}

contract_columns[["mistakes are named"]] <- function(subject) {
  d <- contract_data(subject$task)
  fit <- contract_fit(subject, y ~ ., d)
  refuses <- function(name, ...) {
    expect_error(contract_fit(subject, ...), name, class = "bayeskern_error")
  }
  refuses("`y`", d[-1], d$y[-1])
  refuses("`weights`", y ~ ., d, weights = c(-1, rep(1, 79)))
  refuses("`wieghts`", y ~ ., d, wieghts = rep(1, 80))
  d$b[2] <- NaN
  refuses("`b`", y ~ ., d)
  expect_error(predict(fit, d), "`b`", class = "bayeskern_error")
}

contract_columns[["labels keep their bytes"]] <- function(subject) {
  d <- contract_data(subject$task)
  labels <- c("caf\xe9", "th\u00e9")
  plain <- cbind(d, g = c("c", "t"))
  d$g <- labels
  if (is.factor(d$y)) d$y <- labels[d$y]
  fit <- contract_fit_anyhow(subject, y ~ ., d, with = subject$held)
  expected <- contract_fit_anyhow(subject, y ~ ., plain, with = subject$held)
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

contract_columns[["a level without rows is a new group"]] <- function(subject) {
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

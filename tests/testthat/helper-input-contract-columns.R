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

contract_columns[["tibbles and data.tables are data"]] <- function(subject) {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  d <- contract_data(subject$task)
  expected <- contract_predict(contract_fit(subject, y ~ ., d), d)
  for (convert in list(tibble::as_tibble, data.table::as.data.table)) {
    by_formula <- contract_fit(subject, y ~ ., convert(d))
    by_xy <- contract_fit(subject, convert(d[-1]), d$y)
    expect_equal(contract_predict(by_formula, convert(d)), expected)
    expect_equal(contract_predict(by_xy, convert(d)), expected)
  }
}

contract_columns[["terms keep their training encoding"]] <- function(subject) {
  d <- contract_data(subject$task)
  fit <- contract_fit(subject, y ~ poly(a, 2) + log(b + 3), d)
  expect_sound_fit(fit, d)
  all_rows <- contract_predict(fit, d)
  expect_equal(contract_predict(fit, d[7, ]), all_rows[7, , drop = FALSE])
}

contract_columns[["new columns are matched by name"]] <- function(subject) {
  d <- contract_data(subject$task)
  x <- as.matrix(d[-1])
  fits <- list(contract_fit(subject, y ~ ., d), contract_fit(subject, x, d$y))
  expected <- contract_predict(fits[[1]], d)
  for (fit in fits) {
    expect_equal(contract_predict(fit, cbind(extra = "z", rev(d))), expected)
    expect_equal(contract_predict(fit, x[, 2:1]), expected)
  }
}

contract_columns[["new levels are matched by label"]] <- function(subject) {
  d <- contract_data(subject$task)
  d$g <- cut(d$b, c(-2, -1, 1, 2), c("low", "mid", "high"))
  fit <- contract_fit(subject, y ~ a + g, d)
  d <- d[d$g != "low", ]
  expected <- contract_predict(fit, d)
  reversed <- factor(d$g, rev(levels(d$g)))
  for (labels in list(reversed, droplevels(d$g), as.character(d$g))) {
    d$g <- labels
    expect_equal(contract_predict(fit, d), expected)
  }
  d$g[1] <- "top"
  expect_error(predict(fit, d), "`g`.*top", class = "bayeskern_error")
}

contract_columns[["like levels give a warning"]] <- function(subject) {
  d <- cbind(contract_data(subject$task), g = c("north", "North "))
  expect_warning(
    contract_fit_anyhow(subject, y ~ ., d), "North .*north.*`g`",
    class = "bayeskern_warning_labels"
  )
}

contract_columns[["a missing column is an error"]] <- function(subject) {
  d <- contract_data(subject$task)
  b <- d$b
  fit <- contract_fit(subject, y ~ a + b, d)
  expect_error(predict(fit, d["a"]), "`b`", class = "bayeskern_error")
  expect_error(
    contract_fit(subject, y ~ a + b, d[1:2]), "`b`",
    class = "bayeskern_error"
  )
}

contract_columns[["numbers as text are an error"]] <- function(subject) {
  for (column in c("a", "y")) {
    for (value in c("1,5", "12%", "n/a", "2.3 kg", "2020-01-02")) {
      d <- contract_data("regression")
      d[3, column] <- value
      expect_error(
        contract_fit(subject, y ~ ., d), paste0("`", column, "`.*", value),
        class = "bayeskern_error"
      )
    }
  }
}

contract_columns[["an input's unit does not matter"]] <- function(subject) {
  d <- contract_data(subject$task)
  test <- contract_data(subject$task, 500)
  move <- function(data) transform(data, a = a * 1000, b = b + 1.7e9)
  for (with in list(subject$held, list())) {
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
  for (value in c(Inf, NaN)) {
    refuses("`y`", y ~ ., transform(d, y = replace(as.double(y), 2, value)))
    refuses("`weights`", y ~ ., d, weights = c(value, rep(1, 79)))
  }
  for (value in c(Inf, NaN)) {
    d$b[2] <- value
    refuses("`b`", y ~ ., d)
    expect_error(predict(fit, d), "`b`", class = "bayeskern_error")
  }
}

# nolint end

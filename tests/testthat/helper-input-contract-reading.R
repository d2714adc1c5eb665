# nolint start: object_usage_linter. It cannot see testthat or other helpers.

# Cases that are settled while the data are read, before any model sees them.
contract_reading <- list()

contract_reading[["new data take the training unit"]] <- function(subject) {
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

contract_reading[["a class says what its values are"]] <- function(subject) {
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

contract_reading[["a sparse matrix is a matrix"]] <- function(subject) {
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

contract_reading[["a geometry is left out"]] <- function(subject) {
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

contract_reading[["other packages' terms are named"]] <- function(subject) {
  d <- cbind(contract_data(subject$task), g = 1:4)
  expect_refusal(
    contract_fit(subject, y ~ a + (1 | g), d), "1 \\| g.*kern_linear", "formula"
  )
  expect_refusal(
    contract_fit(subject, y ~ s(a) + b, d), "s\\(a\\).*kern_rbf", "formula"
  )
}

contract_reading[["tibbles and data.tables are data"]] <- function(subject) {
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

contract_reading[["terms keep their training encoding"]] <- function(subject) {
  d <- contract_data(subject$task)
  fit <- contract_fit(subject, y ~ poly(a, 2) + log(b + 3), d)
  expect_sound_fit(fit, d)
  all_rows <- contract_predict(fit, d)
  expect_equal(contract_predict(fit, d[7, ]), all_rows[7, , drop = FALSE])
}

contract_reading[["new columns are matched by name"]] <- function(subject) {
  d <- contract_data(subject$task)
  x <- as.matrix(d[-1])
  fits <- list(contract_fit(subject, y ~ ., d), contract_fit(subject, x, d$y))
  expected <- contract_predict(fits[[1]], d)
  for (fit in fits) {
    expect_equal(contract_predict(fit, cbind(extra = "z", rev(d))), expected)
    expect_equal(contract_predict(fit, x[, 2:1]), expected)
  }
}

contract_reading[["new levels are matched by label"]] <- function(subject) {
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

contract_reading[["like levels give a warning"]] <- function(subject) {
  d <- cbind(contract_data(subject$task), g = c("north", "North "))
  expect_warning(
    contract_fit_anyhow(subject, y ~ ., d), "North .*north.*`g`",
    class = "bayeskern_warning_labels"
  )
}

contract_reading[["a missing column is an error"]] <- function(subject) {
  d <- contract_data(subject$task)
  b <- d$b
  fit <- contract_fit(subject, y ~ a + b, d)
  expect_error(predict(fit, d["a"]), "`b`", class = "bayeskern_error")
  expect_error(
    contract_fit(subject, y ~ a + b, d[1:2]), "`b`",
    class = "bayeskern_error"
  )
}

contract_reading[["numbers as text are an error"]] <- function(subject) {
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

# nolint end

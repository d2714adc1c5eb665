with_code <- function(values, row) {
  haven::labelled_spss(replace(values, row, 999), c(no = 999), na_values = 999)
}

test_that("missing codes are missing in a computed outcome", {
  skip_if_not_installed("haven")
  d <- transform(stub_data(), k = rep(1:2, 6) + 0)
  coded <- replace(d, c("y", "k"), list(with_code(d$y, 3), with_code(d$k, 3)))
  for (formula in c(log(y) ~ a, as.numeric(y) ~ a, factor(k) ~ a)) {
    expected <- stub_model(formula, d[-3, ])$response
    expect_equal(stub_model(formula, coded)$response, expected)
  }
  outside <- coded$y
  expect_identical(stub_model(log(outside) ~ a, d)$rows, seq_len(12)[-3])
  fit <- bayes_lm(log(y) ~ a, d)
  expect_identical(nobs(add_observations(fit, coded)), 23L)
})

test_that("a computed outcome sees the units and the levels of training", {
  skip_if_not_installed("units")
  d <- transform(stub_data(), g = factor(g, c("low", "mid", "high")))
  new <- transform(d, y = units::as_units(1000 * y, "m"), g = factor(paste(g)))
  d$y <- units::as_units(d$y, "km")
  for (formula in c(y ~ a, as.numeric(y) ~ a, as.integer(g) ~ a)) {
    fit <- bayes_lm(formula, d)
    expect_equal(
      coef(add_observations(fit, new)), coef(add_observations(fit, d))
    )
  }
})

test_that("a class is read aright when its package is not yet loaded", {
  for (package in c("units", "haven", "bit64")) skip_if_not_installed(package)
  d <- stub_data()
  d$a <- units::as_units(d$a, "km")
  new <- data.frame(
    a = units::as_units(c(2000, 3000), "m"),
    b = bit64::as.integer64(4:5), w = with_code(1:2, 2)
  )
  fit <- bayes_lm(y ~ a + b + w, d)
  file <- withr::local_tempfile()
  saveRDS(list(fit, new), file)
  expect_equal(
    in_new_session(bquote({
      library(bayeskern)
      do.call(predict, readRDS(.(file)))
    })),
    c(predict(bayes_lm(y ~ a + b + w, stub_data()), c(a = 2, b = 4, w = 1)), NA)
  )
})

test_that("rows of other classes join those that are plotted", {
  for (package in c("units", "bit64")) skip_if_not_installed(package)
  d <- stub_data()
  long <- transform(d, b = bit64::as.integer64(b))
  plotted <- function(old, new) {
    plotted_variables(add_observations(bayes_lm(y ~ b, old), new)$training)$b
  }
  expect_identical(plotted(d, long), rep(d$b, 2))
  expect_identical(plotted(long, d), rep(d$b, 2))
  measured <- transform(d, b = units::as_units(b, "km"))
  expect_warning(joined <- plotted(measured, long), "unit")
  expect_equal(joined, rep(measured$b, 2))
})

test_that("rows of other classes join those that are explained", {
  skip_if_not_installed("bit64")
  d <- stub_data()
  fit <- bayes_lm(y ~ a + b + g, d)
  effects <- function(new) partial_effects(add_observations(fit, new), "a")
  expect_equal(effects(transform(d, b = bit64::as.integer64(b))), effects(d))
})

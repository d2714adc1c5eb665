test_that("text is ordered by code point, and blanks are missing", {
  labels <- as_labels(c("b", "\u00e9", "B", "", " ", NA, "a"))
  expect_identical(levels(labels), c("B", "a", "b", "\u00e9"))
  expect_identical(which(is.na(labels)), 4:6)
  expect_identical(as_labels(factor(c("a", ""))), factor(c("a", NA)))
  expect_identical(levels(as_labels(addNA(c("a", NA)))), c("a", "<NA>"))
})

test_that("a label is the same in any encoding", {
  labels <- c("caf\u00e9", iconv("caf\u00e9", "UTF-8", "latin1"), "tea")
  expect_identical(as.integer(as_labels(labels)), c(1L, 1L, 2L))
})

test_that("empty rows from read.csv() do not become a class", {
  for (as_factors in c(FALSE, TRUE)) {
    d <- utils::read.csv(
      text = "y,a\nyes,1\n,\nno,2\n,3\nno,4", stringsAsFactors = as_factors
    )
    y <- stub_model(y ~ a, d)$response$y
    expect_identical(y, factor(c("yes", "no", "no")))
  }
})

test_that("numbers as text are refused, with an example", {
  y <- seq_len(24)
  examples <- list(
    "1,5" = c("2", "1,5"), "12%" = c("12%", "15%"), "1 234" = c("7", "1 234"),
    "n/a" = c("4", "6", "n/a"), "$3" = c("$3", "$4"), "oops" = c(1:23, "oops"),
    "2.3 kg" = c("2.3 kg", "4 kg"), "1 kg" = paste(1:12, "kg"),
    "2020-01-02" = c("2020-01-02", "2020-03-04"), "1/2/20" = c("1/2/20", "3"),
    "#DIV/0!" = c(1:23, "#DIV/0!"), "?" = c("1", "2", "3", "?"),
    "CHF 1.50" = paste("CHF", format(1.5 + 0:11 / 4)),
    "12:30" = paste0(12:23, ":30"), "02-Jan-20" = c("02-Jan-20", "15-Mar-21")
  )
  for (example in names(examples)) {
    text <- rep_len(examples[[example]], 24)
    class <- "bayeskern_error_text"
    expect_error(stub_model(text, y), example, fixed = TRUE, class = class)
    expect_error(stub_model(y, text), example, fixed = TRUE, class = class)
  }
  text <- c(NA, rep_len(c("0.5", "1.5"), 23))
  expect_error(stub_model(text, y), class = "bayeskern_error_text")
})

test_that("categories that look like numbers are accepted", {
  y <- seq_len(24)
  share <- rep(c("5%", "10%"), 12)
  accepted <- list(
    factor(rep(c(0.5, 1, 2), 8)), rep(c("0", "1"), 12), ordered(share),
    rep(c("2", "4", "more"), 8), rep(c("18-24", "25-34"), 12),
    rep(c("1st", "2nd", "3rd"), 8), rep(c("0", "1", "2", "3+"), 6),
    rep(c("(0,10]", "(10,20]"), 12), rep(sprintf("S%02d", 1:12), 2),
    rep(c("<5", ">5"), 12), rep(c("1A", "1B", "2A"), 8), factor(share),
    rep(c("5 mg", "10 mg", "placebo"), 8), rep(c("pH 6.5", "pH 7.4"), 12),
    rep(paste0(LETTERS[1:12], "01.1"), 2), rep(c("8:00", "12:00"), 12)
  )
  for (value in accepted) {
    expect_silent(training <- stub_model(value, y))
    expect_identical(ncol(training$x), length(unique(value)))
    expect_s3_class(stub_model(y, value)$response$y, "factor")
  }
  expect_identical(ncol(stub_model(y ~ factor(share))$x), 2L)
})

test_that("a factor of many such numbers is fitted, with a warning", {
  shares <- factor(rep(paste0(1:12, ",5"), 2))
  class <- "bayeskern_warning_text"
  expect_warning(training <- stub_model(shares, 1:24), ",5", class = class)
  expect_identical(ncol(training$x), 12L)
  expect_warning(stub_model(1:24, shares), ",5", class = class)
})

test_that("identifiers are refused", {
  class <- "bayeskern_error_identifier"
  expect_error(stub_model(rownames(mtcars), mtcars$mpg), class = class)
  expect_error(stub_model(mtcars$wt, rownames(mtcars)), class = class)
})

test_that("classes that differ in case or spaces give a warning", {
  expect_warning(
    stub_model(1:6, rep(c("yes", "Yes ", "no"), 2)), '"Yes " and "yes"',
    class = "bayeskern_warning_labels"
  )
})

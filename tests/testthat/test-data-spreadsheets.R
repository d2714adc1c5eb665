# Boston and Pima as spreadsheets save them, and as R then reads them.
sheets <- list(
  list(data = MASS::Boston[seq(1, 506, 5), ], outcome = "medv"),
  list(data = MASS::Pima.tr[1:100, ], outcome = "type")
)

sheet_lines <- function(data, sep = ",", dec = ".") {
  utils::capture.output(utils::write.table(
    data,
    sep = sep, dec = dec, quote = FALSE, row.names = FALSE
  ))
}

read_sheet <- function(lines, reader = utils::read.csv, ..., start = raw()) {
  path <- withr::local_tempfile()
  writeBin(c(start, charToRaw(paste0(lines, "\r\n", collapse = ""))), path)
  reader(path, ...)
}

# All models read data in the same way, so the quickest stands for them.
fit_sheet <- function(data, outcome) {
  model <- if (outcome == "medv") bayes_lm else bayes_logit
  model(stats::reformulate(".", outcome), data, alpha = 1)
}

for (sheet in sheets) {
  lines <- sheet_lines(sheet$data)
  european <- sheet_lines(sheet$data, ";", ",")
  empty <- gsub("[^,]", "", lines[1])
  mark <- as.raw(c(0xef, 0xbb, 0xbf))
  fit_to <- function(data) fit_sheet(data, sheet$outcome)

  test_that(paste("a spreadsheet gives the same fit of", sheet$outcome), {
    forms <- list(
      read_sheet(european, read.csv2),
      read_sheet(lines, fileEncoding = "UTF-8-BOM", start = mark),
      read_sheet(c(lines[1:9], empty, "", lines[-(1:9)], empty, empty)),
      read_sheet(gsub(",([0-9])", " , \\1", lines)),
      read_sheet(c(lines, empty), stringsAsFactors = TRUE)
    )
    expected <- contract_predict(fit_to(sheet$data), sheet$data)
    for (data in forms) {
      expect_equal(contract_predict(fit_to(data), sheet$data), expected)
    }
  })

  test_that(paste("a misread sheet of", sheet$outcome, "says why"), {
    refuses <- function(cause, ...) {
      expect_error(fit_to(read_sheet(...)), cause, class = "bayeskern_error")
    }
    # All the names have run together into one, which the message shows.
    joined <- paste(names(sheet$data)[1:2], collapse = ".")
    refuses(joined, lines, read.csv2)
    refuses(joined, sheet_lines(sheet$data, ";"))
    refuses("numbers as text.*[0-9],[0-9]", european, sep = ";")
    refuses("numbers as text", c(lines, lines[1]))
    refuses("text.*kg", c(lines[1], paste0("kg", empty), lines[-1]))
    refuses("missing values in `X`", paste0(lines, ","))
    refuses(toupper(sheet$outcome), toupper(lines))
  })

  test_that(paste("a byte-order mark is shown in a sheet of", sheet$outcome), {
    fit <- fit_to(sheet$data)
    # R drops the mark by itself only in a UTF-8 locale.
    withr::local_locale(c(LC_CTYPE = "C"))
    marked <- read_sheet(lines, start = mark)
    expect_refusal(predict(fit, marked), names(marked)[1], "column")
  })
}

test_that("stray spaces and capitals in a sheet's labels are named", {
  lines <- sheet_lines(sheets[[2]]$data)
  for (label in c(",yes", ", Yes", ",Yes ")) {
    typed <- read_sheet(c(sub(",Yes", label, lines[1:30]), lines[-(1:30)]))
    expect_warning(fit_sheet(typed, "type"), "case or spaces")
  }
})

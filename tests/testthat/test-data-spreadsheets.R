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

# The data path is shared, so each model is tried in its first way only.
sheet_fitters <- function(sheet) {
  task <- if (sheet$outcome == "medv") "regression" else "binary"
  models <- Filter(function(entry) task %in% entry$tasks, model_table)
  lapply(names(models), function(model) {
    arguments <- if ("kernel" %in% names(formals(model))) {
      list(kernel = kern_rbf(3))
    }
    formula <- stats::reformulate(".", sheet$outcome)
    function(data) do.call(model, c(list(formula, data), arguments))
  })
}

for (sheet in sheets) {
  lines <- sheet_lines(sheet$data)
  european <- sheet_lines(sheet$data, ";", ",")
  empty <- gsub("[^,]", "", lines[1])
  mark <- as.raw(c(0xef, 0xbb, 0xbf))

  test_that(paste("a spreadsheet gives the same fit of", sheet$outcome), {
    forms <- list(
      read_sheet(european, read.csv2),
      read_sheet(lines, fileEncoding = "UTF-8-BOM", start = mark),
      read_sheet(c(lines[1:9], empty, "", lines[-(1:9)], empty, empty)),
      read_sheet(gsub(",([0-9])", " , \\1", lines)),
      read_sheet(c(lines, empty), stringsAsFactors = TRUE)
    )
    for (fit_to in sheet_fitters(sheet)) {
      expected <- contract_predict(fit_to(sheet$data), sheet$data)
      for (data in forms) {
        expect_equal(contract_predict(fit_to(data), sheet$data), expected)
      }
    }
  })

  test_that(paste("a misread sheet of", sheet$outcome, "says why"), {
    for (fit_to in sheet_fitters(sheet)) {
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
    }
  })

  test_that(paste("a byte-order mark is shown in a sheet of", sheet$outcome), {
    fit <- sheet_fitters(sheet)[[1]](sheet$data)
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
    for (fit_to in sheet_fitters(sheets[[2]])) {
      expect_warning(fit_to(typed), "case or spaces")
    }
  }
})

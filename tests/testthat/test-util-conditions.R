test_that("errors carry their kind, their lines and no call", {
  column <- "age"
  error <- expect_error(abort("type", "{.var {column}} is bad.", "Fix it."))
  expect_s3_class(
    error, c("bayeskern_error_type", "bayeskern_error", "error", "condition"),
    exact = TRUE
  )
  expect_match(conditionMessage(error), "`age` is bad.*\nFix it")
  expect_null(conditionCall(error))
})

test_that("warnings and messages are classed and can be muffled", {
  expect_warning(warn("kernel", "Wide."), class = "bayeskern_warning_kernel")
  expect_message(inform("outcome", "Two."), class = "bayeskern_message_outcome")
  expect_silent(suppressWarnings(warn("kernel", "Wide.")))
  expect_silent(suppressMessages(inform("outcome", "Two.")))
})

test_that("braces in the user's values are not evaluated", {
  label <- "{1 + 1}"
  expect_error(abort("level", "Unknown {label}."), "{1 + 1}", fixed = TRUE)
})

test_that("a sentence may span strings, and ends its line", {
  expect_error(abort("argument", "One", "two.", "Three."), "^One two.\nThree.$")
})

# Plots a fit on no file. Gives the axis limits `usr`, and the arguments of each
# operation in the display list, named by its routine.
record_plot <- function(fit, ...) {
  withr::local_pdf(NULL)
  grDevices::dev.control("enable")
  plot(fit, ...)
  operations <- lapply(grDevices::recordPlot()[[1]], function(entry) {
    as.list(entry[[2]])
  })
  routines <- vapply(operations, function(operation) {
    if (is.list(operation[[1]])) operation[[1]]$name else ""
  }, "")
  list(
    usr = graphics::par("usr"),
    operations = stats::setNames(lapply(operations, `[`, -1), routines)
  )
}

drawn <- function(record, routine) {
  unname(record$operations[names(record$operations) == paste0("C_", routine)])
}

axis_titles <- function(record) {
  unname(unlist(drawn(record, "title")[[1]][3:4]))
}

# Expects points or a line through just these positions.
expect_drawn <- function(record, x, y) {
  wanted <- as.double(c(x, y))
  found <- vapply(drawn(record, "plotXY"), function(arguments) {
    isTRUE(all.equal(unname(unlist(arguments[[1]][c("x", "y")])), wanted))
  }, NA)
  expect_true(any(found))
}

# All the text of a plot's legends and margins.
drawn_text <- function(record) {
  legends <- lapply(drawn(record, "text"), `[[`, 2)
  trimws(unlist(c(legends, lapply(drawn(record, "mtext"), `[[`, 1))))
}

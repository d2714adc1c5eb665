# Values and counts in words, for messages and printed fits.

#' Describe a value for an error message
#'
#' @param value Any object.
#' @return String.
#' @noRd
describe <- function(value) {
  if (is.null(value)) {
    "NULL"
  } else if (is.atomic(value) && !is.object(value) && length(value) <= 4) {
    paste(deparse(value, control = NULL), collapse = "")
  } else {
    sprintf("a %s of length %d", class(value)[1], length(value))
  }
}

#' A count with its noun
#'
#' @param count Integer.
#' @param noun String, in the singular.
#' @return String.
#' @noRd
count_of <- function(count, noun) {
  sprintf("%d %s%s", count, noun, if (count == 1) "" else "s")
}

#' Print a title, the call, and aligned labelled lines
#'
#' @param title String.
#' @param call Call.
#' @param fields Named character vector.
#' @return `NULL`, invisibly.
#' @noRd
print_fields <- function(title, call, fields) {
  # A call made by do.call() may hold all the data.
  shown <- deparse(call, width.cutoff = 60, nlines = 4)
  if (length(shown) == 4) shown[4] <- "    ..."
  labels <- format(paste0(names(fields), ":"))
  indent <- paste0("\n", strrep(" ", nchar(labels[1]) + 1))
  writeLines(c(
    title, paste0(c("Call: ", rep("", length(shown) - 1)), shown), "",
    paste(labels, gsub("\n", indent, fields, fixed = TRUE))
  ))
}

#' List a number for each class, as far as one line allows
#'
#' @param values Double vector, named by class.
#' @return String.
#' @noRd
describe_by_class <- function(values) {
  toString(paste(encodeString(names(values)), signif(values, 3)), width = 55)
}

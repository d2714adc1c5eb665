# Values and counts in words, for messages and printed fits.

# Describe any value briefly, for an error message.
describe <- function(value) {
  if (is.null(value)) {
    "NULL"
  } else if (is.atomic(value) && !is.object(value) && length(value) <= 4) {
    paste(deparse(value, control = NULL), collapse = "")
  } else {
    sprintf("a %s of length %d", class(value)[1], length(value))
  }
}

# A count with its noun, such as "3 rows".
count_of <- function(count, noun) {
  sprintf("%d %s%s", count, noun, if (count == 1) "" else "s")
}

# Print a title, the call, and a named character vector as aligned lines.
print_fields <- function(title, call, fields) {
  # A call made by `do.call()` may hold all the data: show only their names.
  held <- vapply(call, function(part) {
    !is.language(part) && (is.list(part) || length(part) > 4)
  }, NA)
  call[held] <- lapply(names(call)[held], as.name)
  shown <- deparse(call, width.cutoff = 60, nlines = 4)
  if (length(shown) == 4) shown[4] <- "    ..."
  labels <- format(paste0(names(fields), ":"))
  indent <- paste0("\n", strrep(" ", nchar(labels[1]) + 1))
  writeLines(c(
    title, paste0(c("Call: ", rep("", length(shown) - 1)), shown), "",
    paste(labels, gsub("\n", indent, fields, fixed = TRUE))
  ))
}

# List a number for each class, as far as one line allows.
describe_by_class <- function(values) {
  toString(paste(encodeString(names(values)), signif(values, 3)), width = 55)
}

# List some items, or as many of the first as fit a line.
first_few <- function(items, width = 45) {
  shown <- max(1, sum(cumsum(nchar(items, "width") + 2) <= width))
  rest <- length(items) - shown
  toString(c(items[seq_len(shown)], if (rest > 0) paste("and", rest, "more")))
}

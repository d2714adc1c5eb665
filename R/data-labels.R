# Turn a factor, text or logical into a factor. Text is sorted by code point, so
# the levels are the same in every locale, but it keeps its bytes. Blank text is
# missing: it is what `read.csv()` makes of an empty cell.
as_labels <- function(value) {
  if (is.logical(value)) {
    return(new_factor(as.integer(value) + 1L, c("FALSE", "TRUE")))
  }
  if (is.character(value)) {
    value <- as.character(value)
    levels <- unique(value)
    levels <- levels[!is_blank(levels)]
    levels <- levels[order(enc2utf8(levels), method = "radix")]
    return(new_factor(match(value, levels), levels))
  }
  if (anyNA(levels(value))) {
    # `addNA()` asks for a category of its own.
    attr(value, "levels")[is.na(levels(value))] <- "<NA>"
  }
  blank <- is_blank(levels(value))
  if (any(blank)) factor(value, levels(value)[!blank]) else value
}

# Build a factor from its codes.
new_factor <- function(codes, levels) {
  structure(codes, levels = levels, class = "factor")
}

# Which strings are missing, empty or only spaces?
is_blank <- function(text) !grepl("[^ \t\r\n]", text, useBytes = TRUE)

# List the levels that occur.
present_levels <- function(value) {
  levels(value)[tabulate(value, nlevels(value)) > 0]
}

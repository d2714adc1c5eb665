# Faults in the values, lengths and names of variables.

# Refuse `NaN` and infinite values, which unlike `NA` are signs of a mistake.
# `rows` numbers the rows for the message.
check_finite <- function(value, name, rows) {
  numbers <- if (is.double(value)) value
  if (is.object(numbers)) numbers <- as.double(numbers)
  # A finite sum clears the usual case without allocating.
  if (anyNA(numbers) || !is.finite(sum(numbers))) {
    place <- match(TRUE, is.nan(numbers) | is.infinite(numbers))
    if (!is.na(place)) {
      abort(
        "value",
        "{.var {name}} is {numbers[place]} in row",
        "{rows[(place - 1) %% length(rows) + 1]}.",
        "Correct such values, or set them to {.code NA} if they are unknown."
      )
    }
  }
  value
}

# Refuse a variable with the wrong number of rows.
check_length <- function(value, count, name, other) {
  if (NROW(value) != count) {
    abort(
      "length",
      "{.var {name}} has length {NROW(value)}, but {.var {other}} has {count}.",
      "There must be one value for each row."
    )
  }
}

# Refuse data that lack a column.
check_present <- function(wanted, present, argument) {
  absent <- wanted[!wanted %in% present]
  if (length(absent) > 0) {
    # A long list is cut short, so the likeliest names come first.
    shown <- encodeString(as.character(present))
    distance <- utils::adist(encodeString(absent[1]), shown, ignore.case = TRUE)
    present <- present[order(distance)]
    abort(
      "column", "Cannot find the column{?s} {.var {encodeString(absent)}}.",
      if (length(present) > 0) {
        "{.arg {argument}} has {length(present)} column{?s}: {.val {present}}."
      }
    )
  }
}

# Refuse data in which a name belongs to several columns.
check_unambiguous <- function(wanted, present, argument) {
  if (anyDuplicated(present) && any(wanted %in% present[duplicated(present)])) {
    abort(
      "column",
      "{.arg {argument}} has several columns named",
      "{.var {intersect(wanted, present[duplicated(present)])}}.",
      "Give each column a name of its own."
    )
  }
}

# Labels that may not be meant as categories.

# More numbers than this are measurements; this many may be codes.
most_codes <- 10

# A number as people write it: signs, then digits in groups or the parts of a
# date, then a unit. Ranges such as "18-24" and "(0,10]" are not numbers.
written_number <- paste0(
  "^[^\\p{L}0-9[]*[0-9]+(([^\\p{L}0-9/:\u2013-][0-9]+)*([eE][-+]?[0-9]+)?",
  "|([-/:][0-9]+|-\\p{L}{3}\\b){2}.*)([^]0-9]*\\p{L}[23]|[^]0-9]*)$"
)

# A number that may name a category, so that only many of them are suspect: a
# whole one ("2", "3+", "<5", "1st", "10 mg"), a decimal after a word ("pH 7.4",
# "CHF 1.50") or a time of day.
written_code <- paste0(
  "^([-#\\p{Sm}\\h]*[0-9]+(:[0-9]{2})?[\\p{L}\\p{Sm}\\h]*",
  "|\\p{L}[^0-9]*[0-9]+([.,][0-9]+)+)$"
)

# Object to labels that are numbers, or that name single rows. For text that is
# an error. A factor is the user's choice, so it gets at most a warning; an
# ordered one, or labels that the formula makes, not even that.
check_categories <- function(value, name) {
  if (!is.character(value) && !is.factor(value) || is.ordered(value)) {
    return(NULL)
  }
  object <- if (is.factor(value)) warn else abort
  labels <- present_levels(as_labels(value))
  count <- sum(!is.na(value))
  example <- misread_number(labels, count, is.factor(value))
  if (!is.na(example)) {
    object(
      "text",
      "{.var {name}} seems to hold numbers as text, such as {.val {example}}.",
      "Convert it to numbers or dates, or read it again with other options.",
      "If these are categories, write {.fn factor} around it in the formula."
    )
  } else if (length(labels) >= most_codes && length(labels) > 0.9 * count) {
    object(
      "identifier",
      "{.var {name}} has {length(labels)} different values in {count} rows.",
      "Values such as {.val {labels[1]}} look like an identifier: leave it out."
    )
  }
}

# A label which shows that a column of `count` rows was meant to be numbers, or
# `NA`. The rule: most of the distinct `labels` are numbers, and they are not
# just a few codes. They are `chosen` if they are the levels of a factor.
misread_number <- function(labels, count, chosen = FALSE) {
  text <- trimws(encodeString(labels))
  has <- function(pattern) grepl(pattern, text, perl = TRUE)
  plain <- !is.na(suppressWarnings(as.double(text)))
  code <- has(written_code)
  # Measurements share their unit, unlike the classes "1A", "1B" and "2C".
  unit <- gsub("\\P{L}", "", text, perl = TRUE)
  usual <- unit[code][which.max(tabulate(match(unit[code], unit[code])))]
  numeric <- ifelse(code, unit %in% c("", usual), has(written_number))
  many <- sum(numeric) > min(most_codes, max(2, count / 2))
  # No reader makes a factor of plain numbers, so that was meant.
  meant <- chosen && (all(plain) || sum(numeric) <= most_codes)
  if (meant || 2 * sum(numeric) < length(labels)) {
    return(NA_character_)
  }
  # A mark such as "?" or "n/a" has punctuation, but no word and no digit.
  mark <- has("\\p{P}") & !has("\\p{L}{2}|[0-9]")
  telling <- many | mark | (numeric & !code)
  labels[telling][order(plain[telling])][1]
}

# Warn of labels that differ only in case or spaces.
check_label_spelling <- function(labels, name, kind = "classes") {
  shown <- encodeString(labels, quote = "\"")
  text <- tolower(gsub("\\h|\\\\[tnr]", "", shown, perl = TRUE))
  alike <- shown[text %in% text[duplicated(text)]]
  if (length(alike) > 0) {
    warn(
      "labels",
      "The {kind} {alike} of {.var {name}} differ only in case or spaces.",
      "They are kept apart. To merge them, use {.fn trimws} and {.fn tolower}."
    )
  }
}

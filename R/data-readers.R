# A reader is a part of a kernel or basis that reads inputs: a list of the
# `columns` that it wants, the kind that it `takes`, and its `maker`'s name.
# The data path leaves the text and lists that a reader claims as they are.

# What kind of input each reader takes.
kinds_taken <- function(readers) vapply(readers, `[[`, "", "takes")

# For each input whose text or lists stay unencoded, the kind that is taken.
claimed_inputs <- function(readers, inputs) {
  claims <- NULL
  for (reader in readers[order(kinds_taken(readers) != "anything")]) {
    chosen <- chosen_inputs(reader, inputs)
    if (reader$takes != "numbers" && length(chosen) == 1) {
      claims[chosen] <- reader$takes
    }
  }
  claims
}

# The names of the inputs that a reader asks for, out of all the `inputs`.
chosen_inputs <- function(node, inputs) {
  geometry <- if (reads_geometry(node)) intersect(geometry_columns, inputs)
  columns <- node$columns %||% if (length(geometry) > 0) geometry else inputs
  chosen <- if (is.numeric(columns)) inputs[columns] else columns
  if (!all(chosen %in% inputs)) {
    abort(
      "column",
      "{.arg columns} of {.fn {node$maker}} has",
      "{.val {columns[!chosen %in% inputs][1]}}, which is not an input.",
      "The {length(inputs)} input{?s} {?is/are} {.var {inputs}}."
    )
  }
  if (length(chosen) > 1 && !node$takes %in% c("numbers", "anything")) {
    abort(
      "type",
      "{.fn {node$maker}} takes {node$takes}, not {length(chosen)} columns.",
      "Give it one input, or choose one with {.arg columns}."
    )
  }
  chosen
}

# Warn of the terms of a formula that play no part in the model.
check_all_read <- function(readers, recipe) {
  read <- unlist(lapply(readers, chosen_inputs, recipe$inputs))
  unread <- setdiff(recipe$inputs, read)
  if (!is.null(recipe$formula) && length(read) > 0 && length(unread) > 0) {
    warn(
      "unread",
      "No kernel or basis reads {.var {unread}}, which {?is/are} ignored.",
      "Extend the {.arg columns} of one, or shorten the formula."
    )
  }
}

# The kernels that are a function of distance, which decays to 0.
decaying_types <- c("rbf", "exponential", "matern", "rational_quadratic")

# Is a reader from `kern_auto()`?
is_auto <- function(reader) identical(reader$maker, "kern_auto")

# Can a reader take the codes of a factor in place of its 0/1 columns?
reads_codes <- function(reader) {
  if (is_auto(reader)) {
    return(is.null(reader$map) || isTRUE(reader$map[["coded"]] > 0))
  }
  reader$type %in% decaying_types && !reader$ard
}

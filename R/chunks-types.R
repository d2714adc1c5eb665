# Each chunk is read on its own, so the types of its columns may differ.

# A variable's type in the chunk with this `label`: its `prototype`, and a
# string that `says` what it holds, unless every value is missing. `read.csv()`
# makes `FALSE` of a column of "F", so logical values are told from other
# labels.
variable_type <- function(value, label) {
  says <- if (is.logical(value)) {
    "TRUE and FALSE"
  } else if (is.ordered(value)) {
    paste("the ordered levels", toString(encodeString(levels(value))))
  } else if (is.matrix(value)) {
    paste(ncol(value), "columns of numbers")
  } else {
    variable_kind(value)
  }
  if (all(is.na(value))) says <- NULL
  list(prototype = take_rows(value, integer()), says = says, label = label)
}

# Join the types `found` in a chunk to those `known` so far, or refuse them. A
# type notes whether its storage or its levels have `varied`.
agreed_types <- function(known, found) {
  for (name in names(found)) {
    type <- found[[name]]
    first <- known[[name]]
    if (is.null(first$says)) {
      known[[name]] <- type
    } else if (!is.null(type$says) && type$says != first$says) {
      abort(
        c("chunk", "type"),
        "{.var {name}} holds {type$says} in chunk {type$label}, but",
        "{first$says} in chunk {first$label}.",
        "Correct the data, or let {.arg read} set the type, as with",
        "{.arg colClasses} in {.fn read.csv}."
      )
    } else if (!identical(type$prototype, first$prototype)) {
      known[[name]]$varied <- TRUE
    }
  }
  known
}

# Store a chunk's variable as it would be among all the rows. Code such as
# `as.integer(grade)` or `factor(year)` can tell the difference.
like_prototype <- function(value, prototype, name) {
  if (identical(take_rows(value, integer()), prototype)) {
    return(value)
  }
  if (all(is.na(value))) value <- rep(NA, NROW(value))
  value <- conform_variable(value, prototype, name)
  if (is.double(prototype)) storage.mode(value) <- "double"
  value
}

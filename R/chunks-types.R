# Each chunk is read on its own, so the types of its columns may differ.

#' Describe a variable's type, as far as all chunks must agree on it
#'
#' `read.csv()` makes `FALSE` of a column that has only "F", so logical values
#' are told from other labels.
#'
#' @param value Vector or matrix from `as_variable()`.
#' @return A list of its `prototype`, and a string that `says` what it holds.
#'   That is `NULL` if every value is missing.
#' @noRd
variable_type <- function(value) {
  says <- if (is.logical(value)) {
    "TRUE and FALSE"
  } else if (is.ordered(value)) {
    paste("the ordered levels", toString(encodeString(levels(value))))
  } else if (is.matrix(value)) {
    paste(ncol(value), "columns of numbers")
  } else {
    variable_kind(value)
  }
  list(
    prototype = take_rows(value, integer()), says = if (!all(is.na(value))) says
  )
}

#' Refuse a chunk whose variables have other types than an earlier one's
#'
#' @param known,found Named lists from `variable_type()`. The first may be
#'   `NULL`.
#' @param label String. The chunk in which the second were found.
#' @return A list like `known`. Each type has the `label` of its chunk, and says
#'   whether its storage or levels have `varied`.
#' @noRd
agreed_types <- function(known, found, label) {
  for (name in names(found)) {
    type <- c(found[[name]], label = label)
    first <- known[[name]]
    if (is.null(first$says)) {
      known[[name]] <- type
    } else if (!is.null(type$says) && type$says != first$says) {
      abort(
        c("chunk", "type"),
        "{.var {name}} holds {type$says} in chunk {label}, but {first$says}",
        "in chunk {first$label}.",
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

# A set of inputs is always a double matrix with a row for each. A structured
# input (strings, a list, the rows of a kernel matrix) is one of its columns, of
# codes that are equal where the inputs are, so missing values and repeats need
# no special care. The inputs themselves, its *items*, ride along in an
# attribute, which `take_rows()` keeps in step.

#' Pick out the columns that hold structured inputs
#'
#' @param columns Named list of vectors, lists and matrices.
#' @param claims Named character vector from `claimed_inputs()`, or `NULL`.
#' @return Named list of character vectors and lists, with an element for each
#'   row.
#' @noRd
find_items <- function(columns, claims) {
  claims <- claims[names(claims) %in% names(columns)]
  items <- Map(as_items, columns[names(claims)], names(claims), claims)
  items <- items[!vapply(items, is.null, NA)]
  for (name in setdiff(names(Filter(is.list, columns)), names(items))) {
    abort(
      "type", "{.var {name}} is a list, which this kernel or basis cannot use.",
      "Use a kernel such as {.fn kern_set} on it alone, or leave it out."
    )
  }
  items
}

#' Read a column as the kernel that claims it needs
#'
#' @param value Vector, list or matrix.
#' @param name String. Its name, for messages.
#' @param kind String. What the kernel takes; see `input_kinds`.
#' @return A character vector in UTF-8 or a list; `NULL` for a column that is
#'   to be encoded as usual.
#' @noRd
as_items <- function(value, name, kind) {
  if (kind == "a kernel matrix") {
    return(if (is.matrix(value)) split_columns(t(unname(as_column(value)))))
  }
  if (is.factor(value) && kind != "anything") value <- as.character(value)
  if (is.character(value)) {
    as_utf8(value, name)
  } else if (is.list(value)) {
    value
  }
}

#' Convert text to UTF-8, or refuse it
#'
#' @param text Character vector.
#' @param name String. Where it came from, for messages.
#' @return Character vector.
#' @noRd
as_utf8 <- function(text, name) {
  converted <- enc2utf8(text)
  if (!all(validEnc(text) & validUTF8(converted))) {
    abort(
      "text", "{.var {name}} has text that is not valid in its encoding.",
      "Read it with the right {.arg encoding}, or convert it with {.fn iconv}."
    )
  }
  converted
}

#' Number items by the first that is identical
#'
#' @param items Character vector or list.
#' @return Integer vector, `NA` for an item that is `NULL` or wholly `NA`.
#' @noRd
item_codes <- function(items) {
  if (is.character(items)) {
    return(match(items, items, incomparables = NA))
  }
  seen <- utils::hashtab()
  vapply(seq_along(items), function(place) {
    item <- items[[place]]
    if (is.null(item) || (is.atomic(item) && anyNA(item) && all(is.na(item)))) {
      return(NA_integer_)
    }
    if (is.null(seen[[item]])) utils::sethash(seen, item, place)
    seen[[item]]
  }, 0L)
}

#' Mark each training row of a kernel matrix with the column that is its own
#'
#' @param items List from `find_items()`.
#' @param claims Named character vector from `claimed_inputs()`, or `NULL`.
#' @param rows Integer vector. The place of each row in the data as given.
#' @return `items`, with the attribute `place` on those rows.
#' @noRd
place_precomputed <- function(items, claims, rows) {
  for (name in names(items)[claims[names(items)] == "a kernel matrix"]) {
    items[[name]] <- Map(structure, items[[name]], place = rows)
  }
  items
}

#' Refuse a kernel matrix without a column for each training row
#'
#' @inheritParams place_precomputed
#' @param count Integer. The number of rows in the data as given.
#' @return `NULL`.
#' @noRd
check_square <- function(items, claims, count) {
  for (name in names(items)[claims[names(items)] == "a kernel matrix"]) {
    if (any(lengths(items[[name]]) != count)) {
      abort(
        "column",
        "The kernel matrix {.var {name}} has {count} row{?s} but",
        "{length(items[[name]][[1]])} column{?s}; it must be square.",
        "To fit to some of its rows, use {.arg subset}."
      )
    }
  }
}

#' Refuse an interaction with a structured input
#'
#' @param items List from `find_items()`.
#' @param columns Character vector. The names of all columns.
#' @param terms List of integer vectors, as in `new_recipe()`.
#' @return `NULL`.
#' @noRd
check_not_interacting <- function(items, columns, terms) {
  interacting <- columns[unlist(terms[lengths(terms) > 1])]
  for (name in intersect(names(items), interacting)) {
    abort(
      "formula", "{.var {name}} is not numbers, so it cannot be multiplied.",
      "Join the inputs with {.code +}, and multiply their kernels."
    )
  }
}

#' Give each row of a set of inputs the items that its codes stand for
#'
#' @param x Double matrix, in which structured inputs are places in `items`.
#' @param items List from `find_items()`.
#' @param inputs Character vector. The input of each column of `x`.
#' @return `x`, with codes that number its own rows, and any `items` in an
#'   attribute of that name.
#' @noRd
with_items <- function(x, items, inputs) {
  for (name in names(items)) {
    codes <- x[, inputs == name]
    attr(x, "items")[[name]] <- items[[name]][codes]
    x[, inputs == name] <- match(codes, codes)
  }
  x
}

#' Take rows from what rides along with a set of inputs
#'
#' @param values `NULL`, or a list of things with an element or row for each
#'   input, or of such lists from `new_features()`.
#' @param rows Integer or logical vector.
#' @return An object of the same form.
#' @noRd
take_nested_rows <- function(values, rows) {
  if (is.null(values)) {
    return(NULL)
  }
  lapply(values, function(value) {
    if (!inherits(value, "bayeskern_features")) {
      return(take_rows(value, rows))
    }
    new_features(
      take_rows(value$own, rows), take_nested_rows(value$parts, rows)
    )
  })
}

#' Make a tree of features, of the same shape as its kernel
#'
#' @param own Matrix, vector or list with a row or element for each input, or
#'   `NULL`.
#' @param parts List of such trees.
#' @return A list of class `bayeskern_features`.
#' @noRd
new_features <- function(own, parts) {
  features <- list(own = own, parts = parts)
  class(features) <- "bayeskern_features"
  features
}

#' Put one set of inputs below another, with their items
#'
#' The codes of items then tell only those of one set apart.
#'
#' @param above,below Double matrices of inputs.
#' @return Double matrix.
#' @noRd
stack_inputs <- function(above, below) {
  x <- rbind(above, below)
  for (name in names(attr(above, "items"))) {
    attr(x, "items")[[name]] <-
      c(attr(above, "items")[[name]], attr(below, "items")[[name]])
  }
  x
}

# A set of inputs is always a double matrix with a row for each. A structured
# input (strings, a list, the rows of a kernel matrix) is one of its columns, of
# codes that are equal where the inputs are, so missing values and repeats need
# no special care. The inputs themselves, its *items*, are kept in an
# attribute, which `take_rows()` keeps in step.

# The columns that hold structured inputs, each as a character vector or a list.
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

# A column as the `kind` of input that a kernel takes: text in UTF-8, or a list.
# It is `NULL` for a column that is to be encoded as usual.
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

# Convert text to UTF-8, or refuse it.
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

# Number items by the first that is identical. `NULL` or all `NA` is missing.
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

# Give each of the training `rows` of a kernel matrix the `place` of its own
# column. The matrix must have a column for each of the `count` rows given.
place_precomputed <- function(items, claims, rows, count) {
  for (name in names(items)[claims[names(items)] == "a kernel matrix"]) {
    if (any(lengths(items[[name]]) != count)) {
      abort(
        "column",
        "The kernel matrix {.var {name}} has {count} row{?s} but",
        "{length(items[[name]][[1]])} column{?s}; it must be square.",
        "To fit to some of its rows, use {.arg subset}."
      )
    }
    items[[name]] <- Map(structure, items[[name]], place = rows)
  }
  items
}

# Refuse an interaction with a structured input.
check_not_interacting <- function(items, columns, terms) {
  interacting <- columns[unlist(terms[lengths(terms) > 1])]
  for (name in intersect(names(items), interacting)) {
    abort(
      "formula", "{.var {name}} is not numbers, so it cannot be multiplied.",
      "Join the inputs with {.code +}, and multiply their kernels."
    )
  }
}

# Attach to `x` the items that its codes stand for, and make the codes number
# its own rows. `inputs` names the input of each column of `x`.
with_items <- function(x, items, inputs) {
  for (name in names(items)) {
    codes <- x[, inputs == name]
    attr(x, "items")[[name]] <- items[[name]][codes]
    x[, inputs == name] <- match(codes, codes)
  }
  x
}

# Take rows of the items or the features of a set of inputs.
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

# Make a tree of features, of the same shape as its kernel.
new_features <- function(own, parts) {
  features <- list(own = own, parts = parts)
  class(features) <- "bayeskern_features"
  features
}

# Put one set of inputs below another, with their items. The codes of items then
# tell only those of one set apart.
stack_inputs <- function(...) {
  x <- rbind(...)
  items <- lapply(list(...), attr, "items")
  for (name in names(items[[1]])) {
    attr(x, "items")[[name]] <- do.call(c, unname(lapply(items, `[[`, name)))
  }
  x
}

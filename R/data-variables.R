# The kind of a variable, in words that fit a message; `NA` if it is no input.
variable_kind <- function(value) {
  if (is.numeric(value)) {
    if (length(dim(value)) <= 2) "numbers" else NA_character_
  } else if (!is.null(dim(value))) {
    NA_character_
  } else if (is_label(value)) {
    "categories"
  } else if (is_bare_list(value)) {
    "a list"
  } else {
    kinds <- c(Date = "dates", POSIXct = "date-times", difftime = "durations")
    unname(kinds[inherits(value, names(kinds), which = TRUE) > 0][1])
  }
}

# Is this a factor, text or logical?
is_label <- function(value) {
  is.factor(value) || is.character(value) || is.logical(value)
}

# Is this a single run of values, as opposed to a table or a list?
is_bare_vector <- function(value) {
  !is.null(value) && length(dim(value)) < 2 &&
    (is.atomic(value) || inherits(value, "POSIXlt"))
}

# Is this a list of inputs, as opposed to one object that is built on a list?
is_bare_list <- function(value) {
  is.list(value) && is.null(dim(value)) && inherits(value, c("list", "AsIs"))
}

# Bring a variable into its plainest form, or refuse it: a vector or a list
# without names, or a numeric matrix of several columns.
as_variable <- function(value, name) {
  if (!is.null(attributes(value))) value <- simplify_variable(value)
  if (is.na(variable_kind(value))) {
    abort(
      "type", "{.var {name}} is {describe(value)}, which a model cannot use.",
      if (is.data.frame(value)) {
        "Pass it as {.arg data}, and name its columns in the formula."
      } else if (inherits(value, "sfc")) {
        c(
          "Use {.fn kern_space}, or add its coordinates to the data with",
          "{.code cbind(data, sf::st_coordinates(sf::st_centroid(data)))}."
        )
      } else if (is.list(value)) {
        "If it is one structured input, such as a graph, wrap it in {.fn list}."
      } else {
        "Convert it to numbers, a factor or dates, or leave it out."
      }
    )
  }
  value
}

# Remove the wrappings that do not change what a variable means.
simplify_variable <- function(value) {
  value <- as_dense(value)
  if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
  if (is_bare_list(value)) attributes(value) <- NULL
  if (rlang::is_atomic(value)) simplify_atomic(value) else value
}

# The same for an atomic vector or array.
simplify_atomic <- function(value) {
  if (inherits(value, "AsIs")) {
    oldClass(value) <- setdiff(oldClass(value), "AsIs")
  }
  value <- read_by_class(value)
  if (is.array(value) && length(value) == nrow(value) && NCOL(value) == 1) {
    return(if (has_unit(value)) `dim<-`(value, NULL) else plain_values(value))
  }
  if (is.matrix(value)) value else unname(value)
}

# Reduce a variable to a factor, a double vector or a double matrix.
as_column <- function(value) {
  if (is_label(value)) {
    as_labels(value)
  } else if (is.matrix(value)) {
    array(as.double(value), dim(value), list(NULL, colnames(value)))
  } else {
    as.double(value)
  }
}

# Split a table into its columns.
split_columns <- function(table) {
  if (!is.matrix(table)) {
    return(.subset(table, seq_along(table)))
  }
  labels <- colnames(table)
  table <- read_by_class(table)
  if (!has_unit(table) && (is.object(table) || !is.null(rownames(table)))) {
    table <- array(plain_values(table), dim(table))
  }
  columns <- lapply(seq_len(ncol(table)), function(place) table[, place])
  names(columns) <- labels
  columns
}

# Take rows of a vector, a list, a matrix or a set of inputs.
take_rows <- function(value, rows) {
  if (!is.matrix(value)) {
    return(value[rows])
  }
  taken <- value[rows, , drop = FALSE]
  for (name in c("items", "features")) {
    attr(taken, name) <- take_nested_rows(attr(value, name), rows)
  }
  taken
}

# Find the rows in which nothing is missing.
complete_rows <- function(columns) {
  complete <- rep_len(TRUE, NROW(columns[[1]]))
  for (column in columns[vapply(columns, anyNA, NA)]) {
    absent <- is.na(column)
    complete[if (is.matrix(absent)) rowSums(absent) > 0 else absent] <- FALSE
  }
  complete
}

# The row names that the user chose, or `NULL` if there are only row numbers.
given_row_names <- function(table) {
  if (is.data.frame(table)) {
    if (is.character(.row_names_info(table, 0L))) row.names(table)
  } else if (length(dim(table)) == 2) {
    rownames(table)
  } else if (is.atomic(table)) {
    names(table)
  }
}

# Can columns be told apart by these names?
are_usable_names <- function(labels) {
  !is.null(labels) && !anyNA(labels) && all(nzchar(labels)) &&
    !anyDuplicated(labels)
}

# Make a data frame of columns as they are, matrices and lists too.
as_frame <- function(columns) {
  rows <- .set_row_names(NROW(columns[[1]]))
  structure(columns, class = "data.frame", row.names = rows)
}

# Take a sample of rows, which is always the same.
sample_of <- function(x, size) take_rows(x, private_sample(nrow(x), size))

# Encode the `columns` and `items` of complete rows, from `compute_columns()`,
# as a double matrix.
encode_columns <- function(blueprint, columns, items) {
  count <- NROW(columns[[1]])
  values <- rep(list(double()), length(blueprint$centre))
  if (count > 0) {
    values <- expand_columns(
      columns, blueprint$levels, blueprint$terms, blueprint$coded
    )$values
  }
  x <- cpp_scale_columns(
    values, count, blueprint$centre, blueprint$spread, blueprint$ignored
  )
  dimnames(x) <- list(NULL, names(blueprint$centre))
  with_items(x, items, blueprint$inputs[blueprint$assign])
}

#' Expand columns into the design
#'
#' The design stays a list until it is scaled, so that a numeric column is not
#' copied on the way.
#'
#' @param columns Named list of factors, double vectors and double matrices,
#'   without missing values.
#' @param levels List from `learn_levels()`.
#' @param terms List of integer vectors, as in `new_recipe()`.
#' @param coded Integer vector from `coded_columns()`, or `NULL`.
#' @return A list: `values`, a named list of double vectors, and `assign`, the
#'   term of each.
#' @noRd
expand_columns <- function(columns, levels, terms, coded = NULL) {
  coded <- seq_along(columns) %in% coded
  check_indicator_count(columns, lengths(levels) * !coded, terms)
  blocks <- Map(expand_column, columns, levels, names(columns), coded)
  pieces <- lapply(terms, function(term) Reduce(interact, blocks[term]))
  list(
    values = unlist(pieces, recursive = FALSE),
    assign = rep(seq_along(terms), lengths(pieces))
  )
}

# The most levels of any factor in each term, or 0 if the term has a number.
term_categories <- function(levels, terms) {
  counts <- lengths(levels)
  vapply(terms, function(term) max(counts[term]) * all(counts[term] > 0), 0L)
}

# A factor with more levels than this stays one column of codes where it can.
most_expanded_levels <- 50

# The places of the factors that stay one column of level numbers, or `NULL`. A
# kernel with one lengthscale sees only whether two rows have the same level.
# Anything else needs the 0/1 columns.
coded_columns <- function(levels, terms, readers) {
  interacting <- unlist(terms[lengths(terms) > 1])
  coded <- setdiff(which(lengths(levels) > most_expanded_levels), interacting)
  if (length(coded) > 0 && all(vapply(readers, reads_codes, NA))) coded
}

# Expand one column.
expand_column <- function(column, levels, name, coded) {
  if (coded) {
    codes <- as.double(level_codes(column, levels))
    values <- list(replace(codes, is.na(codes), 0))
  } else if (!is.null(levels)) {
    values <- indicator_columns(level_codes(column, levels), levels)
  } else if (is.matrix(column)) {
    values <- stats::setNames(split_columns(column), column_labels(column))
  } else {
    values <- list(column)
  }
  names(values) <- paste0(name, names(values))
  values
}

# What follows a matrix variable's name in that of each of its columns. A number
# that has an indicator of its gaps keeps its own name.
column_labels <- function(column) {
  labels <- colnames(column)
  usable <- are_usable_names(labels) || identical(labels, c("", gap_label))
  if (usable) labels else as.character(seq_len(ncol(column)))
}

# A list of a 0/1 column for every level. Dropping one, as treatment contrasts
# do, would put it nearer to the others than they are to each other. A code of
# `NA` is an unknown group, which goes midway between them.
indicator_columns <- function(codes, levels) {
  unknown <- which(is.na(codes))
  values <- lapply(seq_along(levels), function(code) {
    replace(as.double(codes == code), unknown, 1 / length(levels))
  })
  stats::setNames(values, levels)
}

# Multiply each column of one list by each of another. `left` varies fastest.
interact <- function(left, right) {
  left_all <- rep(left, times = length(right))
  right_all <- rep(right, each = length(left))
  stats::setNames(
    Map(`*`, left_all, right_all),
    paste(names(left_all), names(right_all), sep = ":")
  )
}

# Which columns of the design do treatment contrasts leave out? As in
# `model.matrix()`, a factor loses its first level in a term if the rest of that
# term is already in the model.
redundant_columns <- function(columns, blueprint) {
  counts <- lengths(blueprint$levels)
  widths <- ifelse(counts > 0, counts, vapply(columns, NCOL, 0L))
  terms <- blueprint$terms
  # Without an intercept, the first factor's levels stand in for it.
  whole <- Position(function(term) any(counts[term] > 0), terms, nomatch = 0)
  unlist(lapply(seq_along(terms), function(place) {
    term <- terms[[place]]
    contrasted <- counts[term] > 0
    for (k in which(contrasted & length(term) > 1)) {
      holds_rest <- function(earlier) all(term[-k] %in% earlier)
      contrasted[k] <- any(vapply(terms[seq_len(place - 1)], holds_rest, NA))
    }
    if (!blueprint$intercept && place == whole) {
      contrasted[which(counts[term] > 0)[1]] <- FALSE
    }
    cells <- arrayInd(seq_len(prod(widths[term])), widths[term])
    rowSums(cells[, contrasted, drop = FALSE] == 1) > 0
  }))
}

# Refuse factors with these `counts` of levels, if their 0/1 columns would not
# fit in memory.
check_indicator_count <- function(columns, counts, terms) {
  if (any(counts > 0)) {
    widths <- vapply(terms, function(term) prod(pmax(counts[term], 1)), 0)
    check_memory(
      2 * sum(widths) * NROW(columns[[1]]),
      sprintf("Encoding the levels of `%s`", names(columns)[which.max(counts)]),
      "Merge rare levels, or leave it out."
    )
  }
}

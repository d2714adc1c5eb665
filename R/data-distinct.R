#' Reduce the training rows to those that a solver sees
#'
#' Rows of weight zero are dropped, and exact repeats are merged. Copies would
#' make the noise look smaller than it is, so they are discounted when
#' hyperparameters are learned.
#'
#' @param training List from `training_data()`.
#' @return A list. Its vectors have an element for each merged row:
#'   * `rows`: integer. Its first occurrence in `training$x`.
#'   * `weights`: double. The sum over its occurrences.
#'   * `learning_weights`: double. The weight with copies discounted.
#'   * `group`: integer. Rows with the same inputs share one; they are numbered
#'     in order of first occurrence.
#'   * `copies`: one integer. The number of rows that were discounted.
#' @noRd
distinct_rows <- function(training) {
  x <- training$x
  y <- training$response$y
  weights <- training$response$weights
  rows <- seq_along(weights)
  if (any(weights == 0)) {
    rows <- which(weights > 0)
    x <- x[rows, , drop = FALSE]
    y <- y[rows]
    weights <- weights[rows]
  }
  first_input <- first_equal_row(x)
  group <- if (is.null(first_input)) seq_along(rows) else renumber(first_input)
  first <- if (!is.null(first_input)) first_equal(list(group, unclass(y)))
  if (is.null(first)) {
    return(list(
      rows = rows, weights = weights, learning_weights = weights,
      group = group, copies = 0L
    ))
  }
  kept <- first == seq_along(first)
  counts <- tabulate(first, length(first))[kept]
  summed <- sum_onto_first(weights, first)[kept]
  divisor <- copy_factor(counts, group[kept], x, training$blueprint$assign)
  list(
    rows = rows[kept], weights = summed, learning_weights = summed / divisor,
    group = group[kept], copies = as.integer(sum(counts - counts / divisor))
  )
}

#' Find for each row of a matrix the first row that equals it
#'
#' @param x Double matrix.
#' @return Integer vector, or `NULL` if all rows differ.
#' @noRd
first_equal_row <- function(x) {
  columns <- vector("list", ncol(x))
  for (place in seq_along(columns)) {
    columns[[place]] <- x[, place]
    if (!anyDuplicated(columns[[place]])) {
      return(NULL)
    }
  }
  first_equal(columns)
}

#' Find for each row the first row that equals it, by sorting
#'
#' @param columns Unnamed list of numeric vectors of one length, at least 2.
#' @return Integer vector, or `NULL` if all rows differ.
#' @noRd
first_equal <- function(columns) {
  sorted <- do.call(order, c(columns, method = "radix"))
  # Each column is compared only for the neighbours that are still tied.
  tied <- seq_len(length(sorted) - 1L)
  for (column in rev(columns)) {
    tied <- tied[column[sorted[tied]] == column[sorted[tied + 1L]]]
  }
  if (length(tied) == 0) {
    return(NULL)
  }
  # The sort is stable, so each run of ties starts with its earliest row.
  starts_run <- c(TRUE, diff(tied) > 1L)
  first <- seq_along(sorted)
  first[sorted[tied + 1L]] <- sorted[tied[starts_run]][cumsum(starts_run)]
  first
}

#' Number groups in order of first occurrence
#'
#' @param first Integer vector from `first_equal()`.
#' @return Integer vector of group numbers, from 1.
#' @noRd
renumber <- function(first) {
  cumsum(first == seq_along(first))[first]
}

#' Add the weight of each repeat to its first occurrence
#'
#' @param weights Double vector.
#' @param first Integer vector from `first_equal()`.
#' @return Double vector like `weights`.
#' @noRd
sum_onto_first <- function(weights, first) {
  repeats <- which(first != seq_along(first))
  targets <- unique(first[repeats])
  weights[targets] <- weights[targets] +
    c(rowsum(weights[repeats], first[repeats], reorder = FALSE))
  weights
}

#' Judge how many times each merged row was copied
#'
#' @param counts Integer vector. The occurrences of each merged row.
#' @param group Integer vector. The input group of each merged row.
#' @param x Double matrix of the rows before merging.
#' @param assign Integer vector. The input of each column of `x`.
#' @return The divisor of the counts: one integer for all, or one for each.
#' @noRd
copy_factor <- function(counts, group, x, assign) {
  total <- nrow(x)
  if (total - length(counts) <= 0.05 * total ||
    repeats_by_chance(x, assign, total - max(group))) {
    return(1L)
  }
  # Where an input recurs with other outcomes, the noise is plain to see, and
  # an equal outcome is a second observation of it.
  repeated <- tabulate(rep.int(group, counts)) > 1
  if (mean(tabulate(group)[repeated] > 1) < 0.1) {
    return(counts)
  }
  # Even so, many counts have no common factor unless the table was stacked.
  if (length(counts) >= 20) Reduce(common_factor, unique(counts)) else 1L
}

#' Are the inputs so discrete that rows are bound to coincide?
#'
#' @param x Double matrix.
#' @param assign Integer vector. The input of each column of `x`; the columns
#'   of one input, like a factor's, are not independent.
#' @param repeats Integer. How many rows have the inputs of an earlier one.
#' @return `TRUE` if each input has few values, and independent inputs would
#'   give at least half of the repeats.
#' @noRd
repeats_by_chance <- function(x, assign, repeats) {
  total <- nrow(x)
  coincidence <- 1
  for (places in split(seq_along(assign), assign)) {
    first <- first_equal_row(x[, places, drop = FALSE])
    shares <- if (!is.null(first)) tabulate(renumber(first)) / total
    if (is.null(shares) || length(shares) > ceiling(sqrt(total))) {
      return(FALSE)
    }
    coincidence <- coincidence * sum(shares^2)
  }
  # Rows thrown into 1 / coincidence equally likely cells fill this many.
  filled <- -expm1(total * log1p(-coincidence)) / coincidence
  isTRUE(total - filled >= repeats / 2)
}

#' Compute the greatest common divisor
#'
#' @param a,b Integers, not negative.
#' @return Integer.
#' @noRd
common_factor <- function(a, b) {
  if (b == 0) a else common_factor(b, a %% b)
}

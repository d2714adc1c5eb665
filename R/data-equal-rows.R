# Find for each row of a matrix the first row that equals it.
first_equal_row <- function(x) {
  columns <- vector("list", ncol(x))
  for (place in seq_along(columns)) {
    columns[[place]] <- x[, place]
    if (!anyDuplicated(columns[[place]])) {
      return(seq_len(nrow(x)))
    }
  }
  first_equal(columns)
}

# Find for each row the first row that equals it, by sorting.
first_equal <- function(columns) {
  sorted <- do.call(order, c(columns, method = "radix"))
  # Each column is compared only for the neighbours that are still tied.
  tied <- seq_len(length(sorted) - 1L)
  for (column in rev(columns)) {
    tied <- tied[column[sorted[tied]] == column[sorted[tied + 1L]]]
  }
  # The sort is stable, so each run of ties starts with its earliest row.
  starts_run <- diff(c(-1L, tied)) > 1L
  first <- seq_along(sorted)
  first[sorted[tied + 1L]] <- sorted[tied[starts_run]][cumsum(starts_run)]
  first
}

# Number groups in order of first occurrence.
renumber <- function(first) cumsum(first == seq_along(first))[first]

# Add the weight of each repeat to its first occurrence.
sum_onto_first <- function(weights, first) {
  repeats <- which(first != seq_along(first))
  targets <- unique(first[repeats])
  weights[targets] <- weights[targets] +
    c(rowsum(weights[repeats], first[repeats], reorder = FALSE))
  weights
}

# Find for each training row the first with its inputs and its outcome.
first_copies <- function(training) {
  keys <- outcome_keys(training$response)
  first_equal_row(do.call(cbind, c(list(training$x), keys)))
}

# All that two rows with the same inputs must share to be copies.
outcome_keys <- function(response) {
  unname(lapply(c(response["y"], row_conditions(response)), unclass))
}

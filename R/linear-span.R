# Where columns far outnumber rows, the data inform only those combinations of
# the weights that lie in the span of the rows. If the weights share one prior
# variance, every other direction keeps that prior. So a wide model is solved
# within that span, and the covariance of all its weights is never stored.
#
# A span is a list: the columns that have their `own` priors, which stay as they
# are; the `shared` ones; and orthonormal `directions` among those. The weights
# in the span are the own ones, and then one for each direction. `NULL` is the
# span of all the columns.

# A design is wide with over this many columns for each row, and this many.
least_wide_ratio <- 2
least_wide_columns <- 100

is_wide <- function(rows, columns) {
  rows > 0 && columns > max(least_wide_ratio * rows, least_wide_columns)
}

# Refuse a design whose posterior would not fit in memory. It is `spanned` if
# its prior allows it to be solved in a span.
check_weight_count <- function(design, problem, spanned = TRUE) {
  count <- as.double(basis_size(design))
  rows <- length(problem$rows)
  outputs <- problem$response$family$outputs
  solved <- if (spanned && is_wide(rows, count - 1)) rows else count
  check_memory(
    4 * solved * max(count, solved * outputs^2),
    sprintf("The covariance of %.0f weights", count * outputs),
    "Use fewer columns, or {.fn rvm} with a {.arg basis}."
  )
}

# The span of the rows of a matrix if it is wide, and otherwise `NULL`.
row_span <- function(rows, own) {
  shared <- setdiff(seq_len(ncol(rows)), own)
  if (is_wide(nrow(rows), length(shared))) {
    directions <- call_core(cpp_orthonormalize, t(rows[, shared, drop = FALSE]))
    list(own = as.integer(own), shared = shared, directions = directions)
  }
}

# The coordinates of some rows in a span.
in_span <- function(span, rows) {
  if (is.null(span)) {
    return(rows)
  }
  cbind(
    rows[, span$own, drop = FALSE],
    matrix_product(rows[, span$shared, drop = FALSE], span$directions)
  )
}

# The part of some rows that is orthogonal to a span.
beyond_span <- function(span, rows) {
  rows - t(from_span(span, t(in_span(span, rows))))
}

# The weights of all the columns, from each column of `weights` in a span.
from_span <- function(span, weights) {
  if (is.null(span)) {
    return(weights)
  }
  own <- seq_len(nrow(weights)) <= length(span$own)
  all <- matrix(0, length(span$own) + length(span$shared), ncol(weights))
  all[span$own, ] <- weights[own, ]
  all[span$shared, ] <-
    matrix_product(span$directions, weights[!own, , drop = FALSE])
  all
}

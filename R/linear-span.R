# Where columns far outnumber rows, the data reach only those weights that are
# combinations of the rows. If the weights share one prior variance, all others
# keep that prior. So a model is solved within the *span* of its rows, and the
# covariance of all the weights is never stored.
#
# A span is a list: the columns that have their `own` priors, which stay as they
# are; the `shared` ones; and orthonormal `directions` among those. Weights in
# the span are the own ones and then one for each direction. `NULL` is the span
# of all the columns.

# A design is wide with over this many columns for each row, and this many.
least_wide_ratio <- 2
least_wide_columns <- 100

is_wide <- function(rows, columns) {
  rows > 0 && columns > max(least_wide_ratio * rows, least_wide_columns)
}

#' Refuse a design whose posterior would not fit in memory
#'
#' @param design List. A design without a kernel.
#' @param problem List from `new_problem()`.
#' @param spanned Logical. Does its prior allow a span?
#' @return `NULL`, invisibly.
#' @noRd
check_weight_count <- function(design, problem, spanned = TRUE) {
  count <- as.double(standing_count(design))
  rows <- length(problem$rows)
  outputs <- problem$response$family$outputs
  solved <- if (spanned && is_wide(rows, count - 1)) rows else count
  check_memory(
    4 * solved * max(count, solved * outputs^2),
    sprintf("The covariance of %.0f weights", count * outputs),
    "Use fewer columns, or {.fn rvm} with a {.arg basis}."
  )
}

#' The span of some rows, if they are wide
#'
#' @param rows Double matrix with a column for each weight.
#' @param own Integer vector, or `NULL`.
#' @return A span.
#' @noRd
row_span <- function(rows, own) {
  shared <- setdiff(seq_len(ncol(rows)), own)
  if (is_wide(nrow(rows), length(shared))) {
    directions <- call_core(cpp_orthonormalize, t(rows[, shared, drop = FALSE]))
    list(own = as.integer(own), shared = shared, directions = directions)
  }
}

#' Go between all the columns and a span
#'
#' @param span A span.
#' @param rows Double matrix with a column for each weight.
#' @param weights Double matrix with a row for each weight in the span.
#' @return A double matrix. `in_span()` gives the rows' coordinates in the span,
#'   `beyond_span()` the part of the rows that is left, and `from_span()` the
#'   weights of all the columns.
#' @noRd
in_span <- function(span, rows) {
  if (is.null(span)) {
    return(rows)
  }
  cbind(
    rows[, span$own, drop = FALSE],
    matrix_product(rows[, span$shared, drop = FALSE], span$directions)
  )
}

#' @rdname in_span
#' @noRd
beyond_span <- function(span, rows) {
  rows - t(from_span(span, t(in_span(span, rows))))
}

#' @rdname in_span
#' @noRd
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

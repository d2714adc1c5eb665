# The error bars of a fit that has a `span` (see linear-span.R). Its blocks have
# the means of all the weights, but a `root` only of those in the span. Beyond
# it, a weight is its block's vector `rest` times some independent normals that
# the blocks share.

# Rows are predicted in batches with about this many values in their roots.
most_batch_values <- 2^22

# Do some blocks have their roots in a span?
has_rest <- function(blocks) !is.null(blocks[[1]]$rest)

#' The covariance of such a fit's latent functions at some inputs
#'
#' @param fit A `bayeskern_fit` with a `span`.
#' @param x Double matrix of encoded inputs.
#' @return A double array, by input and two functions.
#' @noRd
spanned_covariance <- function(fit, x) {
  count <- length(fit$blocks)
  covariance <- array(0, c(nrow(x), count, count))
  size <- ceiling(most_batch_values / standing_count(fit$design) / count^2)
  for (rows in runs_of(nrow(x), size)) {
    roots <- spanned_roots(fit, design_matrix(fit$design, take_rows(x, rows)))
    for (j in seq_len(count)) {
      for (k in seq_len(j)) {
        covariance[rows, j, k] <- covariance[rows, k, j] <-
          rowSums(roots[[j]] * roots[[k]])
      }
    }
  }
  covariance
}

#' Roots of the covariance of some combinations of such a fit's weights
#'
#' @inheritParams spanned_covariance
#' @param features Double matrix with a row for each combination.
#' @return A list with a double matrix for each block.
#' @noRd
spanned_roots <- function(fit, features) {
  within <- in_span(fit$span, features)
  beyond <- beyond_span(fit$span, features)
  lapply(fit$blocks, function(block) {
    cbind(matrix_product(within, block$root), t(block$rest) %x% beyond)
  })
}

# A fit's blocks, with roots for all their weights.
whole_blocks <- function(fit) {
  if (!has_rest(fit$blocks)) {
    return(fit$blocks)
  }
  count <- as.double(standing_count(fit$design))
  weights <- count * length(fit$blocks)
  check_memory(
    5 * weights^2, sprintf("The covariance of %.0f weights", weights),
    "{.fn tidy}, {.fn confint} and {.fn draw_weights} do without it."
  )
  roots <- spanned_roots(fit, diag(count))
  Map(replace, fit$blocks, "root", lapply(roots, list))
}

#' Draw the errors of such a fit's coefficients
#'
#' @inheritParams spanned_covariance
#' @param count Integer. How many draws.
#' @return A double matrix with a column for each draw.
#' @noRd
spanned_errors <- function(fit, count) {
  first <- fit$blocks[[1]]
  check_draws(4 * weight_count(fit), count)
  within <- standard_normals(ncol(first$root), count)
  beyond <- lapply(first$rest, function(unused) {
    t(beyond_span(fit$span, t(standard_normals(length(first$mean), count))))
  })
  blocks <- lapply(fit$blocks, function(block) {
    rest <- Reduce(`+`, Map(`*`, block$rest, beyond))
    block$root <- from_span(fit$span, block$root %*% within) + rest
    block
  })
  stack_blocks(fit, blocks, "root")
}

# What all models that are linear in a design share. Their `blocks` hold, for
# each latent function, the design's `columns` that it uses, the `mean` of their
# weights and a `root` of the covariance. The roots of a `coupled` fit are rows
# of one root for all the weights. A wide model keeps less: see fit-span.R.

#' Make the design of a model that has no kernel
#'
#' @param basis A `bayeskern_basis`, or `NULL` for the inputs themselves, with
#'   treatment contrasts and without constant columns.
#' @param training List from `training_data()`, with `contrasts`.
#' @return List. A design. Without a basis it has `units`: the `centre` and
#'   `spread` by which each column was standardised.
#' @noRd
linear_design <- function(basis, training) {
  blueprint <- training$blueprint
  plain <- is.null(basis)
  if (plain) basis <- basis_linear()
  design <- new_design(NULL, basis, training$x, blueprint)
  design$centres <- NULL
  if (plain) {
    kept <- !training$redundant & !blueprint$ignored
    part <- design$basis$parts[[1]]
    design$basis$names <- part$labels <- part$labels[kept]
    part$source$factors <- part$source$factors[kept]
    design$basis$parts[[1]] <- part
    design$units <- list(
      centre = c(if (design$intercept) 0, unname(blueprint$centre[kept])),
      spread = c(if (design$intercept) 1, unname(blueprint$spread[kept]))
    )
  }
  design
}

#' Convert weights of a design to the units of `coef()`, or back
#'
#' @param design List. A design.
#' @param weights Double matrix with a row for each of its columns.
#' @param origin Number. The mean on which the outcome was centred; 0 for
#'   differences of weights, such as a covariance's root.
#' @return Double matrix like `weights`.
#' @noRd
as_coefficients <- function(design, weights, origin = 0) {
  if (!is.null(design$units)) weights <- weights / design$units$spread
  if (design$intercept) {
    weights[1, ] <- weights[1, ] + origin - centring_shift(design, weights)
  }
  weights
}

#' @rdname as_coefficients
#' @noRd
as_design_weights <- function(design, weights, origin = 0) {
  if (design$intercept) {
    weights[1, ] <- weights[1, ] - origin + centring_shift(design, weights)
  }
  if (is.null(design$units)) weights else weights * design$units$spread
}

#' @rdname as_coefficients
#' @noRd
centring_shift <- function(design, weights) {
  if (is.null(design$units)) 0 else colSums(weights * design$units$centre)
}

# The blocks of a regression that uses all its columns.
one_block <- function(mean, root = NULL) {
  list(list(columns = seq_along(mean), mean = c(mean), root = root))
}

# The number of weights in a fit, or in a solver's result.
weight_count <- function(solution) length(gather_blocks(solution, "columns"))

# One part of each of its blocks, end to end.
gather_blocks <- function(solution, part) {
  unlist(lapply(solution$blocks, `[[`, part))
}

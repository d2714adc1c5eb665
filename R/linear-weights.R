# What all models that are linear in a design share. Such a fit has `blocks`,
# one for each latent function. A block is a list of:
#
# * `columns`: the design's columns that the function uses.
# * `mean`: the posterior mean of their weights.
# * `root`: a matrix R such that R R' is their covariance. The roots of a
#   `coupled` fit are rows of one root for all its weights.
# * `rest`: only in a wide model, whose `root` is for the weights in its span
#   (see linear-span.R). Beyond the span, the weights are this vector times some
#   independent standard normals that all the blocks share.

# The design of a model that has no kernel. Without a `basis`, its columns are
# the inputs, with treatment contrasts and without constant ones. It then has
# `units`: the `centre` and `spread` by which each was standardised.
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

# Convert each column of `weights` to the units of `coef()`. `origin` is the
# mean on which the outcome was centred; or 0, for the columns of a root.
as_coefficients <- function(design, weights, origin = 0) {
  units <- design_units(design)
  weights <- weights / units$spread
  if (design$intercept) {
    weights[1, ] <- weights[1, ] + origin - colSums(weights * units$centre)
  }
  weights
}

# The inverse of `as_coefficients()`.
as_design_weights <- function(design, weights, origin = 0) {
  units <- design_units(design)
  if (design$intercept) {
    weights[1, ] <- weights[1, ] - origin + colSums(weights * units$centre)
  }
  weights * units$spread
}

design_units <- function(design) design$units %||% list(centre = 0, spread = 1)

# The blocks of a regression that uses all its columns.
one_block <- function(mean, root = NULL, rest = NULL) {
  block <- list(columns = seq_along(mean), mean = c(mean), root = root)
  block$rest <- rest
  list(block)
}

# The number of weights in a fit, or in a solver's result.
weight_count <- function(solution) length(gather_blocks(solution, "columns"))

# One part of each of its blocks, end to end.
gather_blocks <- function(solution, part) {
  unlist(lapply(solution$blocks, `[[`, part))
}

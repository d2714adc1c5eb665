# A search can settle on a wide kernel that takes fine detail for noise, and no
# gradient leads away from there. But detail shows in the residuals: rows that
# are close together then err in the same direction. This finds how close.

# The `agreement` of nearby residuals is the z-score of Moran's test, and must
# exceed this. A false alarm costs only one more search.
least_agreement <- 3

# Over more columns, only clusters of near copies share a small cell. A kernel
# so narrow would see nothing else.
most_grid_columns <- 4

#' The lengthscales that would catch what a fit has left in its residuals
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param x Double matrix of inputs.
#' @param residuals Double matrix with a row for each input.
#' @return A list with an element for each find, the clearest first. That is a
#'   list of the `place` of a lengthscale in `kernel_parameters()`, the `width`
#'   that it should have, and the rest of `closest_agreement()`.
#' @noRd
overlooked_detail <- function(kernel, x, residuals) {
  parameters <- kernel_parameters(kernel)
  finds <- lapply(gridded_inputs(kernel, x), function(gridded) {
    place <- gridded$place
    find <- closest_agreement(gridded$inputs, residuals)
    find$width <- max(find$width, parameters$lower[place])
    if (find$agreement > least_agreement &&
      find$width < parameters$value[place]) {
      c(find, place = place)
    }
  })
  finds <- Filter(length, finds)
  finds[order(-vapply(finds, `[[`, 0, "agreement"))]
}

# The learned lengthscales whose inputs are few enough for a grid. Each has its
# `place` in `kernel_parameters()`, and the matrix of its `inputs`.
gridded_inputs <- function(kernel, x) {
  parameters <- kernel_parameters(kernel)
  kernels <- leaves(kernel)
  features <- leaves(features_of(kernel, x))
  Filter(length, lapply(which(learned_widths(kernel)), function(place) {
    leaf <- kernels[[parameters$leaf[place]]]
    if (!leaf$type %in% decaying_types || !is.null(leaf$coded)) {
      return(NULL)
    }
    inputs <- features[[parameters$leaf[place]]]$own
    if (leaf$ard) {
      column <- place - match(parameters$group[place], parameters$group) + 1
      inputs <- inputs[, column, drop = FALSE]
    }
    if (ncol(inputs) <= most_grid_columns) list(place = place, inputs = inputs)
  }))
}

# The `width` within which residuals agree most, and that `agreement` in
# standard errors. The inputs are cut into a grid of ever smaller cells. Over
# the pairs of rows that share a cell, the sum of the products of their
# residuals is compared with its standard error under independence, as in
# Moran's test.
closest_agreement <- function(inputs, residuals) {
  best <- list(agreement = 0, width = Inf)
  ranges <- apply(inputs, 2, range)
  offsets <- t(t(inputs) - ranges[1, ])
  # Irrational multiples give each cell a sum of its own.
  multiples <- sqrt(pi + seq_len(ncol(inputs)))
  residuals <- residuals / max(abs(residuals), .Machine$double.xmin)
  # Rows with equal inputs count as one, since no lengthscale parts them.
  places <- c(offsets %*% multiples)
  residuals <- sum_by_cell(residuals, places)
  offsets <- offsets[!duplicated(places), , drop = FALSE]
  powers <- cbind(1, rowSums(residuals^2), residuals)
  size <- max(diff(ranges))
  while (size > max(diff(ranges)) * sqrt(.Machine$double.eps)) {
    size <- size / 2
    sums <- sum_by_cell(powers, floor(offsets / size) %*% multiples)
    # No agreement exceeds the square root of the number of pairs.
    if (sum(choose(sums[, 1], 2)) <= least_agreement^2) break
    products <- sum(sums[, -(1:2)]^2) - sum(powers[, 2])
    variance <- 2 * (sum(sums[, 2]^2) - sum(powers[, 2]^2))
    agreement <- if (variance > 0) products / sqrt(variance) else 0
    if (agreement > best$agreement) {
      best <- list(agreement = agreement, width = size / 2)
    }
  }
  best
}

# Add up the rows that share a label. `rowsum()` alone would be slow to name
# each sum by a fraction.
sum_by_cell <- function(values, cells) {
  unname(rowsum(values, match(cells, cells), reorder = FALSE))
}

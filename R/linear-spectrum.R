# The factor F of a regression is the R of a QR decomposition of its weighted
# design, with the outcome as a last column. So |F (w, -1)|^2 is the weighted
# squared error of any weights w, and F has no more rows than columns. Its
# singular values give the solution for every amount of shrinkage.

# The factor of some rows, given their encoded `response` and their `weights`.
# It extends any `earlier` result of this function.
least_squares_factor <- function(design, x, response,
                                 weights = response$weights, earlier = NULL) {
  earlier <- earlier %||% matrix(0, 0, basis_size(design) + 1)
  call_core(
    cpp_least_squares_factor, earlier, bind_design(design, x), response$y,
    error_weights(response, weights)
  )
}

# The factor of all a problem's rows, with duplicate rows counted in full.
full_factor <- function(design, problem) {
  least_squares_factor(design, problem$x, problem$response, problem$weights)
}

# The factor of the rows of several factors together.
join_factors <- function(...) {
  rows <- rbind(...)
  if (nrow(rows) <= ncol(rows)) {
    return(rows)
  }
  no_more <- list(bind_ones(0, ncol(rows) - 1))
  call_core(cpp_least_squares_factor, rows, no_more, double(), double())
}

# A factor without the outcome's column.
factor_columns <- function(factor) factor[, -ncol(factor), drop = FALSE]

# The weighted squared error of each column of `weights`.
squared_errors <- function(factor, weights) {
  colSums(matrix_product(factor, rbind(weights, -1))^2)
}

# The spectrum of a factor is a list: the singular `values` of the design, their
# right `vectors`, the outcome's `projections` on the left ones, and the `rest`
# of its sum of squares.
factor_spectrum <- function(factor) {
  columns <- factor_columns(factor)
  outcome <- factor[, ncol(factor)]
  if (length(columns) > 0) {
    return(call_core(cpp_spectrum, columns, outcome))
  }
  list(
    values = double(), vectors = matrix(0, ncol(columns), 0),
    projections = double(), rest = sum(outcome^2)
  )
}

# The weights of ridge regression, with a column for each of the `ridges`.
ridge_weights <- function(spectrum, ridges) {
  values <- spectrum$values
  matrix_product(
    spectrum$vectors,
    values * spectrum$projections / outer(values^2, ridges, "+")
  )
}

# Its effective number of parameters at each ridge.
ridge_freedom <- function(spectrum, ridges) {
  colSums(spectrum$values^2 / outer(spectrum$values^2, ridges, "+"))
}

# A root of the sum over the ridges of multiple * (Phi' Phi + ridge I)^-1.
ridge_root <- function(spectrum, ridges, multiples) {
  vectors <- spectrum$vectors
  scales <- sqrt(colSums(multiples / outer(ridges, spectrum$values^2, "+")))
  if (ncol(vectors) == nrow(vectors)) {
    return(t(scales * t(vectors)))
  }
  # Directions that no row reaches keep the prior.
  prior <- sqrt(sum(multiples / ridges))
  matrix_product(vectors, (scales - prior) * t(vectors)) +
    diag(prior, nrow(vectors))
}

# The largest eigenvalue of Phi' Phi, as a unit for ridges.
ridge_unit <- function(spectrum) {
  if (any(spectrum$values > 0)) max(spectrum$values)^2 else 1
}

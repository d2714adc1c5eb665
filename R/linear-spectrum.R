# The factor F of a regression is the R of a QR decomposition of its weighted
# design, with the outcome as a last column. So |F (w, -1)|^2 is the weighted
# squared error of any weights w, and F has no more rows than columns. Its
# singular values give the solution for every amount of shrinkage.

#' Reduce the rows of a regression to a factor
#'
#' @param design List. A design without a kernel.
#' @param x Double matrix of encoded inputs.
#' @param values,weights Double vectors. The centred outcome, and row weights.
#' @param earlier Double matrix. The factor of rows seen before, or `NULL`.
#' @return Double matrix.
#' @noRd
least_squares_factor <- function(design, x, values, weights, earlier = NULL) {
  if (is.null(earlier)) earlier <- matrix(0, 0, standing_count(design) + 1)
  call_core(
    cpp_least_squares_factor, earlier, bind_design(design, x), values, weights
  )
}

# A factor for the weights in a span (linear-span.R).
factor_in_span <- function(span, factor) {
  if (is.null(span)) {
    return(factor)
  }
  cbind(in_span(span, factor), factor[, ncol(factor)])
}

#' Decompose a factor
#'
#' @param factor Double matrix.
#' @return A list: the singular `values` of its design, their right `vectors`,
#'   the outcome's `projections` on the left ones, and the squared `rest`.
#' @noRd
factor_spectrum <- function(factor) {
  target <- factor[, ncol(factor)]
  columns <- factor[, -ncol(factor), drop = FALSE]
  # LAPACK keeps more digits of tiny values, but cannot be interrupted.
  if (as.double(length(columns)) * min(dim(columns)) > 3e7) {
    return(call_core(cpp_spectrum, columns, target))
  }
  parts <- if (length(columns) > 0) {
    svd(columns)
  } else {
    none <- function(rows) matrix(0, rows, 0)
    list(d = double(), u = none(nrow(columns)), v = none(ncol(columns)))
  }
  projections <- c(crossprod(parts$u, target))
  list(
    values = parts$d, vectors = parts$v, projections = projections,
    rest = sum((target - parts$u %*% projections)^2)
  )
}

#' Ridge regression from a spectrum
#'
#' @param spectrum List from `factor_spectrum()`.
#' @param ridges Double vector of penalties.
#' @return `ridge_weights()` gives a double matrix with a column for each
#'   penalty, and `ridge_freedom()` a vector of effective parameters.
#' @noRd
ridge_weights <- function(spectrum, ridges) {
  values <- spectrum$values
  matrix_product(
    spectrum$vectors,
    values * spectrum$projections / outer(values^2, ridges, "+")
  )
}

#' @rdname ridge_weights
#' @noRd
ridge_freedom <- function(spectrum, ridges) {
  colSums(spectrum$values^2 / outer(spectrum$values^2, ridges, "+"))
}

#' A root of the inverse of the penalised Gram matrix, or of a sum of those
#'
#' @inheritParams ridge_weights
#' @param multiples Double vector. The multiple of each inverse in the sum.
#' @return Square double matrix.
#' @noRd
ridge_root <- function(spectrum, ridges, multiples = 1) {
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

# The weighted squared error of each column of `weights`.
squared_errors <- function(factor, weights) {
  colSums(matrix_product(factor, rbind(weights, -1))^2)
}

# The largest eigenvalue of the Gram matrix, as a unit for penalties.
ridge_unit <- function(spectrum) {
  if (any(spectrum$values > 0)) max(spectrum$values)^2 else 1
}

# The factor of all a problem's rows, with duplicate rows counted in full.
full_factor <- function(design, problem) {
  least_squares_factor(
    design, problem$x, problem$response$y, full_weights(problem)
  )
}

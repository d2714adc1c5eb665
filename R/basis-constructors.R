#' Fixed basis functions
#'
#' A basis turns an input \eqn{x} into the columns \eqn{\phi_j(x)} of a linear
#' model. Join bases with `+`, and give the result to [rvm()] as its `basis`.
#' With \eqn{l} the lengthscale, \eqn{\mu_j} a centre and \eqn{\sigma} the
#' logistic function:
#'
#' | Basis | Functions | Named |
#' |---|---|---|
#' | `basis_linear()` | each column \eqn{x_d} | `wt` |
#' | `basis_polynomial()` | products of 1 to `degree` columns | `wt^2:hp` |
#' | `basis_gaussian()` | \eqn{\exp(-\|x - \mu_j\|^2 / (2 l^2))} | `gaussian1` |
#' | `basis_sigmoid()` | \eqn{\sigma((x_d - \mu_j) / l)} | `sigmoid1(wt)` |
#' | `basis_constant()` | 1 | `constant` |
#' | `basis_function()` | the columns of `f(x)` | as they are, or `f1` |
#'
#' Only `basis_constant()` is constant, since models have their own `intercept`.
#' Models standardise numeric inputs unless `scale = FALSE`. Then the functions,
#' and so their weights, are those of the standardised inputs.
#'
#' Centres and lengthscales are fixed when a model is fitted, and are not
#' learned. Placing them does not use R's random numbers.
#'
#' @inheritParams kernels
#' @param degree Whole number, at least 1.
#' @param interactions Logical. Include products of different columns?
#' @param centres How many centres to place, as one whole number. Or the centres
#'   themselves, in the data's own units: a matrix or data frame with a row for
#'   each, or a vector if there is one column.
#' @param lengthscale Positive number, in standard deviations unless the model
#'   has `scale = FALSE`. `NULL` takes it from the mean distance between a
#'   centre and the nearest other: all of it for Gaussians, and half for
#'   sigmoids.
#' @param placement String. `"grid"` spaces that many centres evenly over the
#'   range of each column, and for Gaussians takes every combination. `"kmeans"`
#'   puts them at the means of that many clusters, or of as many as there are
#'   distinct inputs. `"auto"` is `"kmeans"` for Gaussians on several columns,
#'   and otherwise `"grid"`.
#' @param normalize Logical. Divide the functions by their sum, as in a
#'   normalised radial basis function network?
#' @param f A function that is given many inputs at once and treats each on its
#'   own. They are the rows of a matrix, or the elements of one character vector
#'   or list. It returns a vector, or a matrix with a row for each.
#' @return An object of class `bayeskern_basis`.
#' @references Bishop, C. M. (2006). *Pattern Recognition and Machine
#'   Learning*, sections 3.1 and 6.3. Springer.
#' @seealso [basis_matrix()] to evaluate a basis,
#'   [plot()][plot.bayeskern_kernel] to draw it, and [kern_features()] for its
#'   kernel.
#' @examples
#' basis_matrix(basis_constant() + basis_polynomial(3), c(-1, 0, 2))
#' coef(rvm(accel ~ times, MASS::mcycle, basis = basis_gaussian(20)))
#'
#' waves <- basis_function(function(x) cbind(sin = sin(c(x)), cos = cos(c(x))))
#' x <- seq(0, 10, by = 0.1)
#' y <- 2 * sin(x) + 0.5 * x + rnorm(length(x), sd = 0.1)
#' coef(rvm(x, y, basis = basis_polynomial(3) + waves, scale = FALSE))
#' @name bases
NULL

#' @rdname bases
#' @export
basis_linear <- function(columns = NULL) new_basis("linear", list(), columns)

#' @rdname bases
#' @export
basis_polynomial <- function(degree = 2, interactions = TRUE, columns = NULL) {
  settings <- list(
    degree = check_count(degree, "degree"),
    interactions = if (!check_flag(interactions, "interactions")) FALSE
  )
  new_basis("polynomial", settings, columns)
}

#' @rdname bases
#' @export
basis_gaussian <- function(centres = 9, lengthscale = NULL, placement = "auto",
                           normalize = FALSE, columns = NULL) {
  settings <- centre_settings(centres, lengthscale, placement)
  settings$normalize <- if (check_flag(normalize, "normalize")) TRUE
  new_basis("gaussian", settings, columns)
}

#' @rdname bases
#' @export
basis_sigmoid <- function(centres = 9, lengthscale = NULL, placement = "auto",
                          columns = NULL) {
  new_basis(
    "sigmoid", centre_settings(centres, lengthscale, placement), columns
  )
}

#' @rdname bases
#' @export
basis_constant <- function() new_basis("constant", list(), NULL, takes = NULL)

#' @rdname bases
#' @export
basis_function <- function(f, columns = NULL) {
  new_basis(
    "function", list(f = as_stored_function(f, "f")), columns, "anything"
  )
}

#' @rdname bases
#' @param x A basis.
#' @param ... Not used.
#' @export
format.bayeskern_basis <- function(x, ...) {
  parts <- vapply(x$parts, function(part) {
    shown <- Filter(function(value) !identical(value, "auto"), part$settings)
    format_call(part$maker, c(shown, list(columns = part$columns)))
  }, "")
  paste(parts, collapse = " + ")
}

#' @rdname bases
#' @export
print.bayeskern_basis <- function(x, ...) {
  writeLines(format(x))
  invisible(x)
}

#' Evaluate a basis
#'
#' The inputs are used as given: nothing is standardised, a factor is a 0/1
#' column for each level, and centres that the basis places are placed on `x`.
#'
#' @param basis A [basis][bases].
#' @param x A matrix or data frame with a row for each input, or a vector or
#'   list with an element for each.
#' @return A numeric matrix with \eqn{\phi_j(x_i)} in row `i` and column `j`,
#'   and named columns.
#' @inherit bases references
#' @examples
#' basis_matrix(basis_polynomial(2), data.frame(a = 1:3, b = c(0, 5, 10)))
#' basis_matrix(basis_gaussian(c(0, 1), lengthscale = 0.5), c(0, 0.5, 1))
#' @export
basis_matrix <- function(basis, x) {
  check_is_basis(basis)
  given <- given_inputs(list(x = x), input_readers(basis))
  x <- given$sets[[1]]
  basis_values(prepare_basis(basis, x, given$blueprint), x)
}

#' @rdname plot.bayeskern_kernel
#' @export
plot.bayeskern_basis <- function(x, xlim = c(-1, 1), ...) {
  grid <- curve_grid(xlim)
  label <- expression(phi(x))
  draw_curves(grid, basis_matrix(x, grid), label, list(frame = list(...)))
  invisible(x)
}

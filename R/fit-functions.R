#' The posterior over functions
#'
#' `posterior_function()` gives the joint Gaussian posterior of the latent
#' function at some inputs, and `draw_functions()` draws from it with R's
#' generator. Its variances are the squares of the standard errors from
#' [predict()][predict.bayeskern_fit]. It is Gaussian even where those intervals
#' use Student's t, so from very few rows it is a little narrower than they are.
#' Under a process with neighbours, the correlations and the draws come from
#' sequential simulation, so they are approximate. So are the draws of any other
#' process at over 2,500 inputs, except in the textbook's mode. An RVM has the
#' errors of its reference process.
#'
#' Given a kernel, `draw_functions()` draws from the Gaussian process prior with
#' that covariance and mean 0. The inputs are used as in [kernel_matrix()].
#'
#' @param fit A fit, such as that of [rvm()]; or for `draw_functions()`, a
#'   positive semidefinite [kernel][kernels].
#' @param newdata A data frame, matrix or vector of inputs. `NULL` stands for
#'   the training rows.
#' @param n Whole number. How many functions to draw.
#' @param variance String: `"calibrated"` or `"textbook"`, as for
#'   [predict()][predict.bayeskern_fit]. The augmented error bars have no joint
#'   form, so an RVM without calibrated ones gives the textbook's here.
#' @param offset As for [predict()][predict.bayeskern_fit].
#' @param ... Must be empty.
#' @return `posterior_function()` gives a list of a numeric vector `mean` and a
#'   matrix `cov`. `draw_functions()` gives a numeric matrix with a row for each
#'   input and a column for each draw. With more than two classes, or several
#'   outcomes, each of these has one more dimension, the last, for those.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' posterior_function(fit, data.frame(times = c(20, 22)))
#'
#' grid <- data.frame(times = seq(2, 58, by = 0.5))
#' matplot(grid$times, draw_functions(fit, grid, n = 10), type = "l")
#'
#' x <- seq(-1, 1, by = 0.01)
#' matplot(x, draw_functions(kern_matern(0.5, nu = 1.5), x, 5), type = "l")
#' @export
posterior_function <- function(fit, ...) UseMethod("posterior_function")

#' @rdname posterior_function
#' @export
posterior_function.bayeskern_fit <- function(fit, newdata = NULL, ...,
                                             variance = "calibrated",
                                             offset = NULL) {
  check_dots_empty(...)
  check_choice(variance, joint_variance_kinds, "variance")
  fit <- check_fit(fit)
  given <- masked_values("offset", environment(), newdata)
  rows <- prediction_rows(fit, newdata, offset = given$offset)
  refuse_unknown_groups(rows, "covariances")
  mean <- latent_prediction(fit, rows$x, "none")$mean + (rows$offset %||% 0)
  check_memory(
    2 * as.double(nrow(mean))^2 * ncol(mean), "This covariance",
    "Use fewer rows, or {.code predict(se.fit = TRUE)} for its diagonal."
  )
  covariances <- lapply(latent_roots(fit, rows$x, variance), function(root) {
    t(rows$restore(matrix_product(root, t(root))))
  })
  list(
    mean = rows$restore(by_function(fit$family, mean)),
    cov = stack_functions(fit, rows, covariances)
  )
}

#' @rdname posterior_function
#' @export
draw_functions <- function(fit, ...) UseMethod("draw_functions")

#' @rdname posterior_function
#' @export
draw_functions.bayeskern_fit <- function(fit, newdata = NULL, n = 1, ...,
                                         variance = "calibrated",
                                         offset = NULL) {
  check_dots_empty(...)
  check_choice(variance, joint_variance_kinds, "variance")
  check_count(n, "n")
  fit <- check_fit(fit)
  given <- masked_values("offset", environment(), newdata)
  rows <- prediction_rows(fit, newdata, offset = given$offset)
  stack_functions(fit, rows, draw_latent(fit, rows, n, variance))
}

joint_variance_kinds <- c("calibrated", "textbook")

#' Draw the latent functions from their posterior, with any offset
#'
#' @param fit A `bayeskern_fit`.
#' @param rows List from `prediction_rows()`.
#' @param count Integer. The number of draws.
#' @param variance String. One of `joint_variance_kinds`.
#' @param spread Number that multiplies their distances from the mean.
#' @return A list with a double matrix for each function, and in it a column for
#'   each draw.
#' @noRd
draw_latent <- function(fit, rows, count, variance, spread = 1) {
  latent <- latent_at(fit, rows, "none")
  mean <- latent$mean + (rows$offset %||% 0)
  check_draws(3 * length(mean), count)
  errors <- latent_errors(fit, rows$x, count, variance)
  lapply(seq_along(errors), function(k) {
    # What a new gap hides is independent from row to row.
    hidden <- if (!is.null(latent$between)) {
      sqrt(latent$between[, k]) * standard_normals(nrow(mean), count)
    }
    mean[, k] + spread * errors[[k]] + (hidden %||% 0)
  })
}

# Such a list of draws, less their mean, at the encoded inputs `x`.
latent_errors <- function(fit, x, count, variance) UseMethod("latent_errors")

#' @export
latent_errors.bayeskern_fit <- function(fit, x, count, variance) {
  roots <- latent_roots(fit, x, variance)
  check_draws(2 * ncol(roots[[1]]), count)
  shared <- if (isTRUE(fit$coupled)) standard_normals(ncol(roots[[1]]), count)
  lapply(roots, function(root) {
    matrix_product(root, shared %||% standard_normals(ncol(root), count))
  })
}

# Restore the rows of a matrix for each latent function, and stack several in an
# array.
stack_functions <- function(fit, rows, matrices) {
  matrices <- lapply(matrices, rows$restore)
  first <- matrices[[1]]
  if (length(matrices) == 1) {
    return(first)
  }
  array(
    unlist(matrices), c(dim(first), length(matrices)),
    list(rownames(first), colnames(first), fit$family$functions)
  )
}

# Refuse more draws than memory allows, if each needs `size` doubles.
check_draws <- function(size, count) {
  check_memory(as.double(size) * count, "Drawing these", "Draw fewer at once.")
}

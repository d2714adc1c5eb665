# A kernel as the covariance of a Gaussian process.

# Refuse a kernel whose matrix on `x`, or on a `sample` of it, is not positive
# semidefinite. All that the algebra makes of valid leaves is valid.
check_covariance <- function(kernel, x, sample = FALSE) {
  for (place in which(doubtful_leaves(kernel))) {
    if (sample) x <- sample_of(x, 2000)
    leaf <- leaves(kernel)[[place]]
    features <- leaves(features_of(kernel, x))[[place]]
    sources <- as_sources(list(bind_features(leaf, features, features)))
    valid <- leaf$type != "sigmoid" &&
      call_core(cpp_is_covariance, call_core(cpp_design_matrix, sources))
    if (!valid) refuse_covariance(leaf)
  }
}

# Which leaves are not positive semidefinite by construction.
doubtful_leaves <- function(kernel) {
  leaf_types(kernel) %in% c("sigmoid", "spline", "function", "precomputed")
}

# Refuse a leaf that is not positive semidefinite.
refuse_covariance <- function(leaf) {
  abort(
    "kernel",
    "{.fn {leaf$maker}} is not a valid covariance here.",
    "Its matrix must be symmetric and positive semidefinite.",
    if (leaf$type == "spline") {
      "It is valid for inputs of at least 0, with {.code scale = FALSE}."
    },
    "See {.fn check_kernel}, or use {.fn rvm}, which takes any kernel."
  )
}

# A matrix whose `tcrossprod()` is a covariance, with no more columns than its
# rank. `size` is that of the values in which any rounding arose.
covariance_root <- function(covariance, size) {
  if (nrow(covariance) == 0) {
    return(covariance)
  }
  # The warning is about a rank below the number of rows.
  factor <- suppressWarnings(chol(covariance, pivot = TRUE, tol = 1e-14 * size))
  kept <- seq_len(attr(factor, "rank"))
  t(factor[kept, order(attr(factor, "pivot")), drop = FALSE])
}

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @rdname posterior_function
#' @export
draw_functions.bayeskern_kernel <- function(fit, newdata, n = 1, ...) {
  check_dots_empty(...)
  check_count(n, "n")
  if (missing(newdata) || is.null(newdata)) {
    abort("argument", "A kernel has no rows of its own: give {.arg newdata}.")
  }
  given <- given_inputs(list(newdata = newdata), input_readers(fit))
  x <- given$sets[[1]]
  kernel <- valued_kernel(fit, x, given$blueprint)
  check_memory(
    as.double(nrow(x)) * (4 * nrow(x) + 2 * n), "These draws", "Use fewer rows."
  )
  check_covariance(kernel, x)
  gram <- check_finite_gram(kernel_values(kernel, x), "newdata")
  root <- covariance_root(gram, max(diag(gram)))
  root %*% standard_normals(ncol(root), n)
}
# nolint end

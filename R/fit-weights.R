# The methods of all fits that are linear in a design. linear-weights.R
# describes their `blocks`.

# Stack the `"mean"` or the `"root"` of some blocks, in the units of `coef()`.
# The matrix has a named row for each weight, and zeros for a pruned one.
stack_blocks <- function(fit, blocks, part) {
  if (is.null(blocks)) refuse_request(fit, "weights")
  rows <- fit$training$rows[fit$kernel_rows]
  terms <- design_names(fit$design, rows)
  origin <- if (part == "mean") fit$family$origin else 0
  stacked <- do.call(rbind, lapply(blocks, function(block) {
    values <- matrix(0, length(terms), NCOL(block[[part]]))
    values[block$columns, ] <- block[[part]]
    as_coefficients(fit$design, values, origin)
  }))
  if (length(blocks) > 1) {
    terms <- paste0(rep(fit$family$functions, each = length(terms)), ":", terms)
  }
  name_rows(stacked, terms)
}

#' @rdname fit-methods
#' @export
coef.bayeskern_fit <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  object <- check_fit(object)
  weights <- stack_blocks(object, object$blocks, "mean")
  stats::setNames(c(weights), rownames(weights))
}

#' @rdname fit-methods
#' @export
vcov.bayeskern_fit <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  object <- check_fit(object)
  if (!is.null(object$blocks)) require_error_bars(object)
  root <- stack_blocks(object, whole_blocks(unshrunk(object)), "root")
  tcrossprod(error_ratios(object) * root)
}

# The blocks of a fit under one kind of error bars. All kinds have the same
# means.
weight_posterior <- function(fit, variance) UseMethod("weight_posterior")

#' @export
weight_posterior.bayeskern_fit <- function(fit, variance) fit$blocks

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_fit <- function(fit, x, variance) {
  fit$blocks <- weight_posterior(fit, variance)
  wanted <- variance != "none"
  spanned <- wanted && has_rest(fit$blocks)
  latent <- call_core(
    cpp_linear_latent, bind_design(fit$design, x), fit$blocks,
    wanted && !spanned
  )
  latent$mean <- latent$mean + fit$family$origin
  if (spanned) {
    covariance <- spanned_covariance(fit, x)
    diagonal <- diag(length(fit$blocks)) == 1
    latent$variance <-
      matrix(covariance, nrow(x), length(diagonal))[, diagonal, drop = FALSE]
    if (isTRUE(fit$coupled)) latent$covariance <- covariance
  } else if (wanted && isTRUE(fit$coupled)) {
    latent$covariance <- coupled_covariance(fit, x, latent$variance)
  }
  latent
}

#' @export
latent_roots.bayeskern_fit <- function(fit, x, variance) {
  if (is.null(fit$blocks)) refuse_request(fit, "posterior over functions")
  require_error_bars(fit)
  fit$blocks <- weight_posterior(fit, variance)
  sizes <- vapply(fit$blocks, function(block) {
    sum(dim(block$root), 2 * length(block$rest) * length(block$mean))
  }, 0)
  check_memory(nrow(x) * sum(sizes), "The joint posterior", "Use fewer rows.")
  feature_roots(fit, design_matrix(fit$design, x))
}

# nolint end

# Are the roots of some blocks only for the weights in a span?
has_rest <- function(blocks) !is.null(blocks[[1]]$rest)

# For each block, a root of the covariance of `features` times its weights.
feature_roots <- function(fit, features) {
  if (!has_rest(fit$blocks)) {
    return(lapply(fit$blocks, function(block) {
      features[, block$columns, drop = FALSE] %*% block$root
    }))
  }
  within <- in_span(fit$span, features)
  beyond <- beyond_span(fit$span, features)
  lapply(fit$blocks, function(block) {
    cbind(matrix_product(within, block$root), t(block$rest) %x% beyond)
  })
}

# The covariance of coupled latent functions: an array by input and two
# functions. It follows from the `variance` of each, and that of their sum,
# which the core finds twice as fast as R would multiply their roots.
coupled_covariance <- function(fit, x, variance) {
  count <- ncol(variance)
  sources <- bind_design(fit$design, x)
  covariance <- array(variance, c(nrow(x), count, count))
  for (pair in utils::combn(count, 2, simplify = FALSE)) {
    both <- Map(stack_rows, fit$blocks[[pair[1]]], fit$blocks[[pair[2]]])
    total <- call_core(cpp_linear_latent, sources, list(both), TRUE)$variance
    covariance[, pair[1], pair[2]] <- covariance[, pair[2], pair[1]] <-
      (total - variance[, pair[1]] - variance[, pair[2]]) / 2
  }
  covariance
}

# Rows are predicted in batches that hold about this many numbers.
most_batch_values <- 2^22

# The same array for a wide fit, from its roots.
spanned_covariance <- function(fit, x) {
  count <- length(fit$blocks)
  covariance <- array(0, c(nrow(x), count, count))
  size <- ceiling(most_batch_values / basis_size(fit$design) / count^2)
  for (rows in runs_of(nrow(x), size)) {
    roots <- feature_roots(fit, design_matrix(fit$design, take_rows(x, rows)))
    for (j in seq_len(count)) {
      for (k in seq_len(j)) {
        covariance[rows, j, k] <- covariance[rows, k, j] <-
          rowSums(roots[[j]] * roots[[k]])
      }
    }
  }
  covariance
}

# A fit's blocks, with roots for all their weights.
whole_blocks <- function(fit) {
  if (!has_rest(fit$blocks)) {
    return(fit$blocks)
  }
  count <- as.double(weight_count(fit))
  check_memory(
    5 * count^2, sprintf("The covariance of %.0f weights", count),
    "{.fn tidy}, {.fn confint} and {.fn draw_weights} do without it."
  )
  roots <- feature_roots(fit, diag(basis_size(fit$design)))
  Map(replace, fit$blocks, "root", lapply(roots, list))
}

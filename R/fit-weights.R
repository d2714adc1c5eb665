# The methods of all fits that are linear in a design. linear-weights.R
# describes their `blocks`.

#' Stack the means or roots of a fit's blocks, in the units of `coef()`
#'
#' @param fit A `bayeskern_fit` with a design.
#' @param blocks List of blocks.
#' @param part String: `"mean"` or `"root"`.
#' @return Double matrix with a named row for each weight, pruned ones too.
#' @noRd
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

#' The posterior of a fit's weights, under one kind of error bars
#'
#' @inheritParams latent_prediction
#' @return List of blocks. All kinds have the same weights.
#' @noRd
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
    own <- diag(length(fit$blocks)) == 1
    latent$variance <-
      matrix(covariance, nrow(x), length(own))[, own, drop = FALSE]
  }
  if (wanted && isTRUE(fit$coupled)) {
    latent$covariance <-
      if (spanned) covariance else latent_covariance(fit, x, latent$variance)
  }
  latent
}

#' @export
latent_roots.bayeskern_fit <- function(fit, x, variance) {
  if (is.null(fit$blocks)) refuse_request(fit, "posterior over functions")
  require_error_bars(fit)
  fit$blocks <- weight_posterior(fit, variance)
  ranks <- vapply(fit$blocks, function(block) {
    sum(dim(block$root), 2 * length(block$rest) * length(block$mean))
  }, 0)
  check_memory(nrow(x) * sum(ranks), "The joint posterior", "Use fewer rows.")
  features <- design_matrix(fit$design, x)
  if (has_rest(fit$blocks)) {
    return(spanned_roots(fit, features))
  }
  lapply(fit$blocks, function(block) {
    features[, block$columns, drop = FALSE] %*% block$root
  })
}

# nolint end

#' The covariance of coupled latent functions, from the variance of their sums
#'
#' @param fit A `bayeskern_fit` that is `coupled`.
#' @param x Double matrix of encoded inputs.
#' @param variance Double matrix. The variance of each function at each input.
#' @return Double array: input by function by function.
#' @noRd
latent_covariance <- function(fit, x, variance) {
  count <- ncol(variance)
  sources <- bind_design(fit$design, x)
  covariance <- array(variance, c(nrow(x), count, count))
  for (pair in utils::combn(count, 2, simplify = FALSE)) {
    both <- list(root = do.call(rbind, lapply(fit$blocks[pair], `[[`, "root")))
    both$columns <- unlist(lapply(fit$blocks[pair], `[[`, "columns"))
    both$mean <- double(length(both$columns))
    total <- call_core(cpp_linear_latent, sources, list(both), TRUE)$variance
    covariance[, pair[1], pair[2]] <- covariance[, pair[2], pair[1]] <-
      (total - variance[, pair[1]] - variance[, pair[2]]) / 2
  }
  covariance
}

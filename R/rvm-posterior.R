# Does augmentation change an RVM's error bars?
is_augmented <- function(fit) {
  fit$family$conjugate && !is.null(kernel_peak(fit$design$kernel))
}

# Is one kind of error bars augmented, if no reference process gives it?
takes_augmentation <- function(fit, variance) {
  switch(variance,
    augmented = is_augmented(fit),
    calibrated = predicts_from_rows(fit),
    FALSE
  )
}

#' The variance that a basis function at each new input would add
#'
#' @param fit A `bayeskern_rvm` for regression, with a kernel that decays.
#' @param x Double matrix of encoded inputs.
#' @return Double vector.
#' @noRd
augmented_variance <- function(fit, x) {
  training <- require_rows(fit)$training
  block <- fit$blocks[[1]]
  count <- basis_size(fit$design) + length(fit$centre_rows)
  root <- matrix(0, count, ncol(block$root))
  root[block$columns, ] <- block$root
  call_core(
    cpp_rvm_augmented_variance,
    bind_design(fit$design, training$x, more_centres = x),
    bind_design(fit$design, x),
    list(
      weights = error_weights(training$response), root = root,
      noise_precision = noise_level(fit$family)^-2,
      outcome_variance = fit$family$spread^2,
      peak = kernel_peak(fit$design$kernel)
    )
  )
}

#' All the weights of an RVM, an intercept that was pruned included
#'
#' @param fit A `bayeskern_rvm`.
#' @return A data frame with a row for each weight: `term`, `index` (`NA` but
#'   for a relevance vector), `weight`, `sd`, `alpha`, `gamma`, whether it is
#'   the `intercept`, its `block`, and its `position` there (`NA` if pruned).
#' @noRd
weight_table <- function(fit) UseMethod("weight_table")

#' @export
weight_table.bayeskern_rvm <- function(fit) {
  fit <- check_fit(fit)
  design <- fit$design
  rows <- fit$training$rows[fit$centre_rows]
  index <- c(rep(NA, basis_size(design)), rows)
  terms <- design_names(design, rows)
  several <- length(fit$blocks) > 1
  prefixes <- if (several) paste0(fit$family$functions, ":") else ""
  tables <- lapply(seq_along(fit$blocks), function(k) {
    block <- fit$blocks[[k]]
    columns <- union(if (design$intercept) 1L, block$columns)
    position <- match(columns, block$columns)
    pick <- function(values, pruned) {
      replace(values[position], is.na(position), pruned)
    }
    list2DF(list(
      term = sprintf("%s%s", prefixes[k], terms[columns]),
      index = as.integer(index[columns]),
      weight = pick(block$mean, 0) + (columns == 1) * fit$family$origin,
      sd = pick(sqrt(rowSums(block$root^2)), 0),
      alpha = pick(block$alpha, Inf),
      gamma = pick(block_gammas(block), 0),
      intercept = design$intercept & columns == 1,
      block = rep(k, length(columns)),
      position = position
    ))
  })
  do.call(rbind, tables)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
predicts_from_rows.bayeskern_rvm <- function(fit) {
  is.null(fit$calibration) && is_augmented(fit)
}

#' @export
relevance_vectors.bayeskern_rvm <- function(fit, ...) {
  check_dots_empty(...)
  weights <- weight_table(fit)
  weights <- weights[!is.na(weights$index), ]
  vectors <- weights[c("index", "weight", "sd", "alpha", "gamma")]
  family <- check_fit(fit)$family
  if (family$outputs > 1) vectors$class <- as_classes(family, weights$block)
  rownames(vectors) <- NULL
  vectors
}

#' The basis functions that an RVM kept, and its bias
#'
#' @param fit A `bayeskern_rvm`.
#' @param bias Logical. Give the bias, and not the basis functions?
#' @return A data frame of `term`, `weight`, `sd`, `alpha` and `gamma`.
#' @noRd
basis_weights <- function(fit, bias) {
  weights <- weight_table(fit)
  kept <- is.na(weights$index) & weights$intercept == bias
  weights <- weights[kept, c("term", "weight", "sd", "alpha", "gamma")]
  rownames(weights) <- NULL
  weights
}

#' @export
effective_parameters.bayeskern_rvm <- function(fit, ...) {
  check_dots_empty(...)
  sum(weight_table(fit)$gamma)
}

#' @export
hyperparameters.bayeskern_rvm <- function(fit, ...) {
  check_dots_empty(...)
  fit <- check_fit(fit)
  c(kernel_parameters(fit$design$kernel)$value, reported_parameters(fit$family))
}

#' @rdname fit-methods
#' @export
coef.bayeskern_rvm <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  weights <- weight_table(object)
  stats::setNames(weights$weight, weights$term)
}

#' @rdname fit-methods
#' @export
vcov.bayeskern_rvm <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  require_error_bars(check_fit(object))
  weights <- weight_table(object)
  covariance <- matrix(0, nrow(weights), nrow(weights))
  dimnames(covariance) <- list(weights$term, weights$term)
  for (k in seq_along(object$blocks)) {
    kept <- weights$block == k & !is.na(weights$position)
    covariance[kept, kept] <- tcrossprod(object$blocks[[k]]$root)
  }
  covariance
}

# nolint end

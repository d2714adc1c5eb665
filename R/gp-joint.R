# The joint posterior of a process without neighbours.

# That of a process which only serves another model is exact on up to so many
# inputs. Beyond that, its correlations are interpolated from a sample of the
# inputs: the Nystrom method.
nystrom_inputs <- 1000

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
latent_roots.bayeskern_gaussian_process <- function(fit, x, variance) {
  many <- isTRUE(fit$auxiliary) && nrow(x) > nystrom_inputs
  if (many && fit$family$outputs == 1 && variance == "calibrated") {
    return(list(nystrom_root(fit, x)))
  }
  lapply(exact_roots(fit, x), `*`, sqrt(variance_ratio(fit, variance)))
}
# nolint end

#' The textbook's roots of a process's posterior covariance
#'
#' Coupled functions have columns of their own, and then some that they share.
#'
#' @inheritParams latent_prediction
#' @return List, as from `latent_roots()`.
#' @noRd
exact_roots <- function(fit, x) {
  count <- length(fit$posterior)
  centres <- fit$design$centres
  check_memory(
    as.double(nrow(x)) * (count + 3) * (count * nrow(x) + nrow(centres)),
    "The joint posterior", "Use fewer rows."
  )
  prior <- prior_variances(fitted_process(fit), x)
  joint <- call_core(
    cpp_gp_joint, bind_prior(fitted_process(fit), list(x, centres), list(x, x)),
    fit$posterior
  )
  roots <- lapply(joint, function(parts) {
    checked_variances(fit$design$kernel, diag(parts$own), prior)
    covariance_root(parts$own, max(prior, 0))
  })
  lapply(seq_len(count), function(own) {
    kept <- Map(`*`, roots, seq_len(count) == own)
    if (!fit$coupled) kept <- kept[own]
    do.call(cbind, c(kept, list(joint[[own]]$shared)))
  })
}

#' A root of low rank, which has each input's calibrated variance
#'
#' @inheritParams latent_prediction
#' @return Double matrix with a row for each input.
#' @noRd
nystrom_root <- function(fit, x) {
  check_memory(
    5 * as.double(nrow(x)) * (nystrom_inputs + nrow(fit$design$centres)),
    "The joint posterior", "Use fewer rows."
  )
  sample <- sort(private_sample(nrow(x), nystrom_inputs))
  covariance <- posterior_covariance(fit, x, sample)
  # Correlations keep the small variances near the data beside the large ones.
  own <- diag(covariance[sample, ])
  scales <- ifelse(own > 0, 1 / sqrt(abs(own)), 0)
  covariance <- covariance * rep(scales, each = nrow(x))
  factor <- suppressWarnings(
    chol(scales * covariance[sample, ], pivot = TRUE, tol = 1e-8)
  )
  kept <- seq_len(attr(factor, "rank"))
  root <- matrix_product(
    covariance[, attr(factor, "pivot")[kept], drop = FALSE],
    call_core(cpp_invert_triangle, factor[kept, kept, drop = FALSE])
  )
  # An input that the sample says nothing about takes the last column.
  root <- cbind(root, rowSums(root^2) == 0)
  variances <- latent_prediction(fit, x, "calibrated")$variance[, 1]
  root * sqrt(variances / rowSums(root^2))
}

# The posterior covariance of the function at all inputs with that at a sample.
posterior_covariance <- function(fit, x, sample) {
  process <- fitted_process(fit)
  x <- with_kernel_features(process$kernel, x)
  prior <- function(right) {
    call_core(cpp_design_matrix, bind_prior(process, list(x, right))) +
      process$intercept_variance
  }
  cross <- prior(fit$design$centres)
  through <- function(root) {
    features <- matrix_product(cross, root)
    matrix_product(features, t(features[sample, , drop = FALSE]))
  }
  block <- fit$posterior[[1]]
  prior(take_rows(x, sample)) + through(block$root) -
    through(call_core(cpp_invert_triangle, t(block$factor)))
}

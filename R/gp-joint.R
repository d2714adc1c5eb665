# The joint posterior of a process without neighbours.

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_roots.bayeskern_gaussian_process <- function(fit, x, variance) {
  lapply(exact_roots(fit, x), `*`, sqrt(variance_ratio(fit, variance)))
}

# At many inputs, neighbours draw the first part of the covariance that
# src/gp/inference.h describes. The second part has few normals, and is exact.
#' @export
latent_errors.bayeskern_gaussian_process <- function(fit, x, count, variance) {
  if (nrow(x) <= most_exact_rows || is.null(fit$calibration)) {
    return(NextMethod())
  }
  errors <- latent_errors(as_neighbour_fit(fit), x, count, variance)
  size <- ncol(fit$posterior[[1]]$root)
  if (size == 0) {
    return(errors)
  }
  shared <- if (fit$coupled) standard_normals(size, count)
  cross <- bind_prior(fitted_process(fit), list(x, fit$design$centres))
  Map(function(own, block) {
    weights <- block$root %*% (shared %||% standard_normals(size, count))
    blocks <- lapply(split_columns(weights), function(values) {
      replace(block, "weights", list(values))
    })
    own + sqrt(variance_ratio(fit, variance)) *
      call_core(cpp_gp_means, cross, blocks)
  }, errors, fit$posterior)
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

# A fit with neighbours whose errors are the first part of that covariance: the
# errors of a regression on the centres, with the noise that is in the factor.
as_neighbour_fit <- function(fit) {
  process <- fitted_process(fit)
  centres <- fit$design$centres
  shuffled <- private_sample(nrow(centres))
  by_function <- function(compute) {
    take_rows(do.call(cbind, lapply(fit$posterior, compute)), shuffled)
  }
  prior <- prior_variances(process, centres)
  fit$posterior <- list(
    values = by_function(function(block) {
      block$factor %*% crossprod(block$factor, block$weights)
    }),
    noise = by_function(function(block) {
      pmax(rowSums(block$factor^2) - prior, 0)
    })
  )
  fit$design$centres <- take_rows(centres, shuffled)
  fit[c("neighbours", "automatic")] <- list(default_neighbours, TRUE)
  class(fit) <- c("bayeskern_neighbour_fit", class(fit))
  places <- centre_problem(fit)
  with_features(fit, with_enough_inducing(fitted_process(fit), places, places))
}

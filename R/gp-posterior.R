# What follows from a Gaussian process's `posterior`: for each latent function
# the `weights`, `factor` and `root` that src/gp/inference.h describes.

# The process of a fit.
fitted_process <- function(fit) {
  as_process(list(
    kernel = fit$design$kernel, intercept_variance = fit$intercept_variance,
    parameters = fit$family$parameters, inference = fit$inference,
    inducing = if (has_neighbours(fit)) {
      fit$inducing
    } else if (is.null(fit$kernel_rows)) {
      fit$design$centres
    },
    neighbours = fit[["neighbours"]], explicit = fit$explicit,
    local_share = fit$local_share, auxiliary = fit$auxiliary,
    automatic = has_neighbours(fit) && fit$automatic
  ))
}

# The prior variance of a process's latent functions.
prior_variances <- function(process, x) {
  if (nrow(x) == 0) {
    return(double())
  }
  kernel <- process$kernel
  own <- if (kernel$type %in% decaying_types) {
    constant_diagonal(kernel)
  } else {
    kernel_diagonal(kernel, x)
  }
  own + process$intercept_variance + rowSums(explicit_features(process, x)^2)
}

#' Clear posterior variances of rounding, and refuse those that it cannot excuse
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @param variances Double vector or matrix, with a row for each input.
#' @param prior Double vector. The prior variances.
#' @return An object like `variances`.
#' @noRd
checked_variances <- function(kernel, variances, prior) {
  if (any(variances < -1e-4 * abs(prior), na.rm = TRUE)) {
    doubtful <- leaves(kernel)[doubtful_leaves(kernel)]
    if (length(doubtful) > 0) refuse_covariance(doubtful[[1]])
  }
  pmax(variances, .Machine$double.eps * abs(prior))
}

#' A process's posterior of the latent functions at some inputs
#'
#' @param process A `bayeskern_process` with all its values.
#' @param centres,x Double matrices: its rows or inducing inputs, and new ones.
#' @param posterior List of blocks from `infer_process()`.
#' @param with_variance Logical. Is more than the `mean` needed?
#' @return List, as from `latent_prediction()`, about an origin of 0.
#' @noRd
process_latent <- function(process, centres, posterior, x, with_variance) {
  cross <- bind_prior(process, list(x, centres))
  latent <- list(mean = call_core(cpp_gp_means, cross, posterior))
  if (!with_variance) {
    return(latent)
  }
  prior <- prior_variances(process, x)
  count <- length(posterior)
  check_memory(
    2 * count^2 * nrow(x), "The covariance of the classes at these rows",
    "Predict fewer rows at a time."
  )
  covariances <- call_core(cpp_gp_covariances, cross, prior, posterior)
  own <- covariances[, diag(count) == 1, drop = FALSE]
  latent$variance <- checked_variances(process$kernel, own, prior)
  if (count > 1 && inference_of(process)$couples) {
    latent$covariance <- array(covariances, c(nrow(x), count, count))
  }
  latent
}

#' The diagonal of the inverse of K plus noise, for a fit on all its rows
#'
#' @param block List. The posterior of one latent function.
#' @return Double vector, with an element for each centre.
#' @noRd
inverse_diagonal <- function(block) {
  call_core(cpp_inverse_diagonal, block$factor)
}

# Condition an exact fit on more rows, from the Cholesky factor that it has. A
# repeat of an earlier row changes its weight, and the factor from there on.
with_extended_factor <- function(fit, process, problem) {
  weights <- conditioned_rows(process, problem)$weights
  old <- seq_len(min(length(weights), length(fit$kernel_weights)))
  known <- seq_len(sum(cumprod(weights[old] == fit$kernel_weights[old])))
  factor <- fit$posterior[[1]]$factor[known, known, drop = FALSE]
  extended <- with_process_posterior(fit, process, problem, factor)
  extended$jitter <- max(extended$jitter, fit$jitter)
  extended$row_noise[known] <-
    pmax(extended$row_noise[known], fit$row_noise[known])
  extended
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_gaussian_process <- function(fit, x, variance) {
  latent <- process_latent(
    fitted_process(fit), fit$design$centres, fit$posterior, x,
    variance != "none"
  )
  latent$mean <- latent$mean + fit$family$origin
  calibrated_latent(fit, latent, variance)
}

# The smoother is K (K + N)^-1 = I - N (K + N)^-1, for the diagonal noise N.
#' @export
effective_parameters.bayeskern_gaussian_process <- function(fit, ...) {
  NextMethod() %||%
    max(sum(1 - fit$row_noise * inverse_diagonal(fit$posterior[[1]])), 0)
}

#' @export
extend_fit.bayeskern_gaussian_process <- function(fit, before) {
  problem <- new_problem(fit$training, fit$family)
  process <- grown_process(fit, problem)
  check_process(process, problem)
  check_process_covariance(process, problem)
  fit <- if (inference_of(process)$extends && !has_neighbours(process)) {
    with_extended_factor(fit, process, problem)
  } else {
    with_process_posterior(fit, process, problem, NULL)
  }
  moderated <- !is.null(fit$calibration$moderation)
  if (moderated) with_moderation(fit, problem) else fit
}

#' @export
log_evidence.bayeskern_gaussian_process <- function(fit, ...) {
  evidence <- NextMethod()
  if (has_neighbours(outcome_fits(fit)[[1]])) {
    attr(evidence, "approximation") <- "nearest neighbours"
  }
  evidence
}

#' @export
fit_title.bayeskern_gaussian_process <- function(fit) {
  paste("Gaussian process for", fit$family$title)
}

#' @export
fit_fields.bayeskern_gaussian_process <- function(fit) {
  inducing <- fitted_process(fit)[["inducing"]]
  sparse <- !is.null(inducing) && !has_neighbours(fit)
  c(
    NextMethod(),
    Basis = if (!is.null(fit$explicit)) format(fit$explicit$basis),
    Inference = describe_inference(fit),
    Neighbours = if (has_neighbours(fit)) format(fit$neighbours),
    "Inducing inputs" = nrow(inducing),
    Jitter = if (fit$jitter > 0) {
      sprintf(
        "%.2g added to the %s", fit$jitter,
        if (sparse) "inducing inputs' variance" else "noise variance"
      )
    }
  )
}

# nolint end

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
fit_process.bayeskern_gaussian_process <- function(fit) fit
# nolint end

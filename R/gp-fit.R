# From a process that has learned its hyperparameters to a fit.

#' Make the fit of a process that has learned its hyperparameters
#'
#' @param job List from `prepare_process()`.
#' @param learned List from `learn_process()`.
#' @return A `bayeskern_gaussian_process`.
#' @noRd
finish_process <- function(job, learned) {
  problem <- job$problem
  process <- learned$process
  family <- problem$response$family
  family$parameters <- process$parameters
  fit <- new_fit(
    "gaussian_process", job$training, family,
    hyperparameters = c(
      kernel_parameters(process$kernel)$value,
      learned_smoothness(process$kernel), reported_parameters(family)
    ),
    converged = learned$converged, trace = learned$trace,
    all_inducing = job$all_inducing, automatic = job$automatic
  )
  if (!learned$converged) {
    warn(
      "convergence", "The search for the hyperparameters had not converged.",
      "Raise {.arg max_iterations} in {.fn gp_control}."
    )
  }
  fit <- with_process_posterior(fit, process, problem, learned$state)
  if (!problem$textbook) fit <- with_corrections(fit, process, problem)
  check_noise_floor(fit)
  check_held_width(fit)
}

# Calibrate a process's error bars, and moderate its probabilities of many
# classes. An approximation that the user has named is left as it is.
with_corrections <- function(fit, process, problem) {
  family <- fit$family
  counted <- family$conjugate || !process$named
  fit <- with_calibration(fit, sum(tempered_weights(problem)), counted)
  joint <- fit$coupled || has_neighbours(process)
  if (!process$named && family$outputs > 1 && joint) {
    fit <- with_moderation(fit, problem)
  }
  fit
}

#' Give a fit the posterior of a process, with the weights as they were given
#'
#' @param fit A `bayeskern_gaussian_process`.
#' @param process List from `new_process()`, with all its values.
#' @param problem List from `new_problem()`.
#' @param start Double matrix, as `infer_process()` takes.
#' @return `fit`, with its posterior.
#' @noRd
with_process_posterior <- function(fit, process, problem, start) {
  problem$response$weights <- problem$weights
  fit[c("intercept_variance", "inference")] <-
    process[c("intercept_variance", "inference")]
  fit$explicit <- process$explicit
  fit$auxiliary <- process$auxiliary
  fit$copies <- if (is.null(fit$trace)) 0L else problem$copies
  store_posterior(process, fit, problem, start)
}

#' @rdname with_process_posterior
#' @noRd
store_posterior <- function(process, fit, problem, start) {
  UseMethod("store_posterior")
}

#' @export
store_posterior.bayeskern_process <- function(process, fit, problem, start) {
  posterior <- infer_process(process, problem, "posterior", start)
  own <- if (!is_sparse(process)) conditioned_rows(process, problem)
  pooled <- is_pooled(process, problem)
  anchors <- if (!is.null(own)) anchor_rows(problem$weights)
  parts <- list(
    design = list(
      kernel = process$kernel, centres = process_centres(process, problem)
    ),
    kernel_rows = own$rows, kernel_weights = own$weights,
    pooled = pooled, posterior = posterior$blocks,
    anchors = if (pooled) problem$group[anchors] else anchors,
    row_noise = posterior$noise, jitter = posterior$jitter,
    coupled = length(posterior$blocks) > 1 && inference_of(process)$couples,
    effective_parameters = if (!is.na(posterior$effective_parameters)) {
      posterior$effective_parameters
    },
    log_likelihood = posterior$log_likelihood,
    log_evidence = posterior$log_evidence,
    converged = fit$converged && posterior$converged
  )
  fit[names(parts)] <- parts
  diagnose_process(
    posterior, problem, posterior$noise * posterior$blocks[[1]]$weights
  )
  fit
}

#' Warn about a posterior that should not be trusted as it is
#'
#' @param posterior List from `infer_process()`.
#' @param problem List from `new_problem()`.
#' @param residuals Double vector. It is evaluated only if the noise is 0.
#' @return `NULL`.
#' @noRd
diagnose_process <- function(posterior, problem, residuals) {
  if (!posterior$converged) {
    warn(
      "convergence", "The approximation to the posterior had not converged.",
      "Hold the kernel's {.arg variance} at a smaller value."
    )
  }
  # An outcome of zeros has no size by which to judge the rest.
  if (identical(unique(problem$response$y), 0)) {
    return(NULL)
  }
  spread <- problem$response$family$variation
  miss <- if (identical(noise_level(problem$response$family), 0)) {
    max(abs(residuals))
  }
  if (isTRUE(miss > 0.01 * spread)) {
    warn(
      "numerical",
      "{.arg noise_sd} is 0, but the fit misses a row by {signif(miss, 2)}.",
      "Equal inputs have different outcomes, or the kernel is too smooth.",
      "Its intervals and evidence mean little. Learn {.arg noise_sd}."
    )
  } else if (posterior$jitter > 1e-3 * spread^2) {
    warn(
      "numerical",
      "A jitter of {signif(posterior$jitter, 2)} was added to the noise.",
      "The kernel's values are too large. Use {.code scale = TRUE},",
      "{.code intercept = TRUE}, or a smaller {.arg variance}."
    )
  }
}

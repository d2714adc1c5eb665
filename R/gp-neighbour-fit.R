# The fit of a process with neighbours. Its centres are its places. Its
# `posterior` has the `values` and `noise` at each, the `weights` of the
# features, and for other families than the Gaussian the rows' `sites`.

#' The jitter that stands for a smaller noise, as kLeastJitter does in the core
#'
#' @param process A `bayeskern_process`.
#' @param x,noise Double matrices: its places, and their noise's variances.
#' @return A number. The largest on a sample of the places, or 0.
#' @noRd
largest_jitter <- function(process, x, noise) {
  rows <- even_sample(nrow(x), sample_sizes[1])
  local <- list(
    kernel = process$kernel, intercept_variance = local_variance(process)
  )
  jitter <- 1e-11 * prior_variances(local, take_rows(x, rows))
  max(0, jitter[jitter > noise[rows, 1]])
}

#' Does a fit that was left to choose now have too many rows to be exact?
#'
#' @param fit A `bayeskern_gaussian_process`.
#' @param problem List from `new_problem()`, with all its rows.
#' @return `TRUE` or `FALSE`.
#' @noRd
has_outgrown_exact <- function(fit, problem) {
  isTRUE(fit$automatic) &&
    has_neighbours(choose_approximation(problem, fit$design["kernel"]))
}

#' Condition such a fit, or one with neighbours, on all its rows again
#'
#' @inheritParams has_outgrown_exact
#' @param process List from `fitted_process()`.
#' @return `fit`.
#' @noRd
extend_with_neighbours <- function(fit, process, problem) {
  moderated <- !is.null(fit$calibration$moderation)
  if (!has_neighbours(process)) {
    process[c("neighbours", "automatic")] <- list(default_neighbours, TRUE)
    process[["inducing"]] <- NULL
    if (moderated) process$inference <- "ep"
    process <- as_process(process)
  }
  check_process(process, problem)
  check_process_covariance(process, problem)
  fit <- with_process_posterior(fit, process, problem, NULL)
  if (moderated) with_moderation(fit, problem) else fit
}

#' Predict at each of a fit's places from the others
#'
#' @inheritParams fit_neighbours
#' @return A list of double matrices: the `mean` and the `variance`.
#' @noRd
left_out_places <- function(fit) {
  near <- fit_neighbours(fit, seq_len(nrow(fit$design$centres)))
  cavity <- call_core(cpp_krige_left_out, near$prior, near$sets, near$posterior)
  lapply(cavity, take_rows, order(near$queries))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
store_posterior.bayeskern_vecchia <- function(process, fit, problem, start) {
  problem <- with_places(problem)
  problem$state <- start
  problem$sample_size <- nrow(problem$places$x)
  process$local_share <- NULL
  # Inducing inputs that suited a sample may be too many for all the places.
  features <- as.double(inducing_size(process)) * problem$sample_size
  if (isTRUE(process$automatic) && features > most_feature_values) {
    process[c("inducing", "inducing_count", "screened")] <- NULL
  }
  process <- with_conditionals(process, problem)
  places <- observed_places(process, problem)
  if (!isTRUE(process$screened)) {
    process <- with_enough_inducing(process, problem, places)
  }
  if (!is_sparse(process) && process$intercept_variance > 0) {
    process <- with_local_share(process, places)
  }
  result <- infer_process(process, problem, "posterior", places$state)
  observed <- observed_at(process, result, order(process$conditionals$members))
  parts <- list(
    log_evidence = result$log_evidence, log_likelihood = result$log_likelihood,
    effective_parameters = result$effective_parameters,
    design = list(kernel = process$kernel, centres = problem$places$x),
    neighbours = process$neighbours, inducing = process[["inducing"]],
    local_share = process$local_share,
    posterior = c(observed, list(
      weights = result$weights, sites = result$state,
      scatter_likelihood = result$scatter_likelihood
    )),
    jitter = largest_jitter(process, problem$places$x, observed$noise),
    coupled = FALSE, converged = fit$converged && result$converged
  )
  fit[c("kernel_rows", "kernel_weights", "row_noise")] <- NULL
  fit[names(parts)] <- parts
  class(fit) <- union("bayeskern_neighbour_fit", class(fit))
  rows <- private_sample(length(problem$rows), sample_sizes[1])
  diagnose_process(
    list(converged = result$converged, jitter = fit$jitter), problem,
    latent_prediction(fit, take_rows(problem$x, rows), "none")$mean -
      fit$family$origin - problem$response$y[rows]
  )
  fit
}

# In regression these two would cost as much as the posterior, and wait until
# they are asked for. A place with the leverage h keeps 1 - h of its error.
#' @export
effective_parameters.bayeskern_neighbour_fit <- function(fit, ...) {
  check_dots_empty(...)
  check_fit(fit)$effective_parameters %||%
    sum(1 / (1 + fit$posterior$noise / left_out_places(fit)$variance))
}

#' @export
fitted_likelihood.bayeskern_neighbour_fit <- function(fit) {
  if (!fit$family$conjugate) {
    return(NextMethod())
  }
  cavity <- left_out_places(fit)
  noise <- pmax(fit$posterior$noise, .Machine$double.eps * cavity$variance)
  errors <- (fit$posterior$values - cavity$mean) / (1 + cavity$variance / noise)
  sum(stats::dnorm(errors, 0, sqrt(noise), log = TRUE)) +
    fit$posterior$scatter_likelihood
}

# A row is predicted from the other places, and from the rest of its own.
#' @export
left_out_latent.bayeskern_neighbour_fit <- function(fit) {
  problem <- with_places(new_problem(fit$training, fit$family))
  place <- problem$places$of_row
  cavity <- lapply(left_out_places(fit), take_rows, place)
  sites <- fit$posterior$sites %||% (cbind(1, problem$response$y) *
    full_weights(problem) / noise_variance(fitted_process(fit), problem))
  rest <- take_rows(unname(rowsum(sites, place)), place) -
    left_out_shares(fit$family, problem) * sites
  first <- seq_len(fit$family$outputs)
  latent <- with_site(cavity, rest[, first], rest[, -first])
  latent$mean <- latent$mean + fit$family$origin
  spread_left_out(fit, discounted(fit, NULL, latent, "textbook"), problem$rows)
}

# nolint end

# The fit of a process with neighbours. Its centres are its places. Its
# `posterior` has the `values` and `noise` at each, the `weights` of the
# features, and for other families than the Gaussian the rows' `sites`.

#' Give a fit the posterior of a process with neighbours
#'
#' @inheritParams with_process_posterior
#' @return `fit`, as a `bayeskern_neighbour_fit`.
#' @noRd
with_neighbour_posterior <- function(fit, process, problem, start) {
  problem <- with_places(problem)
  problem$state <- start
  problem$sample_size <- nrow(problem$places$x)
  process$local_share <- NULL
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
    jitter = 0, coupled = FALSE, converged = fit$converged && result$converged
  )
  fit[c("kernel_rows", "kernel_weights", "row_noise", "calibration")] <- NULL
  fit[names(parts)] <- parts
  class(fit) <- union("bayeskern_neighbour_fit", class(fit))
  shortfall <- bound_shortfall(process)
  if (shortfall > 1 && !problem$textbook) fit$calibration$shortfall <- shortfall
  rows <- private_sample(length(problem$rows), sample_sizes[1])
  diagnose_process(
    list(converged = result$converged, jitter = 0), problem,
    latent_prediction(fit, take_rows(problem$x, rows), "none")$mean -
      fit$family$origin - problem$response$y[rows]
  )
  fit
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

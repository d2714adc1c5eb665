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

# The process of a fit, which takes neighbours if it was left to choose, and now
# has too many rows to be exact.
grown_process <- function(fit, problem) {
  process <- fitted_process(fit)
  outgrown <- isTRUE(fit$automatic) && !has_neighbours(fit) &&
    has_neighbours(choose_approximation(problem, fit$design["kernel"]))
  if (outgrown) {
    process[c("neighbours", "automatic")] <- list(default_neighbours, TRUE)
    process[["inducing"]] <- NULL
    if (!is.null(fit$calibration$moderation)) process$inference <- "ep"
  } else if (isTRUE(fit$all_inducing) && !has_neighbours(fit)) {
    x <- take_rows(problem$x, !duplicated(problem$group))
    process[["inducing"]] <- with_kernel_features(process$kernel, x)
  }
  as_process(process)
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

# A fit's centres, as a regression problem and as its observed places.
centre_problem <- function(fit) {
  x <- fit$design$centres
  c(fit$posterior[c("values", "noise")], list(
    x = x, group = seq_len(nrow(x)), weights = rep(1, nrow(x)),
    response = list(family = list(conjugate = TRUE))
  ))
}

# Give a fit the inducing inputs of a `process`, and the weights that suit them.
with_features <- function(fit, process) {
  x <- fit$design$centres
  found <- nearest_rows(
    process$kernel, x, seq_len(nrow(x)), fit$neighbours, TRUE
  )
  fit$inducing <- process[["inducing"]]
  fit$posterior$weights <- call_core(
    cpp_vecchia, bind_neighbours(process, take_rows(x, found$members)),
    found$sets, observed_at(process, fit$posterior, found$members), FALSE
  )$weights
  fit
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
    anchors = problem$places$of_row[anchor_rows(problem$weights)],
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

#' @export
left_out_latent.bayeskern_neighbour_fit <- function(fit) {
  problem <- with_places(new_problem(fit$training, fit$family))
  with_other_rows(fit, problem, left_out_places(fit), problem$places$of_row)
}

# nolint end

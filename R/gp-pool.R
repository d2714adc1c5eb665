# Under Gaussian noise, rows with equal inputs say no more about the function
# than their weighted mean does. Their scatter about it speaks only of the
# noise. So a process is exact, and much cheaper, on one *pooled* row for each
# input. Under other families, inducing inputs at all the inputs lose nothing.

#' Does a process pool the rows of a problem?
#'
#' @param process A `bayeskern_process`.
#' @param problem List from `new_problem()`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_pooled <- function(process, problem) {
  !is_sparse(process) && pools_rows(problem)
}

#' @rdname is_pooled
#' @noRd
pools_rows <- function(problem) {
  family <- problem$response$family
  family$conjugate && !identical(noise_level(family), 0) &&
    anyDuplicated(problem$group) > 0
}

#' The rows on which a dense process is conditioned
#'
#' @inheritParams is_pooled
#' @return A list: their inputs `x`, their `rows` of the training data, and the
#'   `weights` of their squared errors, with nothing discounted.
#' @noRd
conditioned_rows <- function(process, problem) {
  weights <- full_weights(problem)
  if (!is_pooled(process, problem)) {
    return(list(x = problem$x, rows = problem$rows, weights = weights))
  }
  first <- which(!duplicated(problem$group))
  list(
    x = take_rows(problem$x, first), rows = problem$rows[first],
    weights = c(rowsum(weights, problem$group, reorder = FALSE))
  )
}

# The inputs on which a process's posterior is centred.
process_centres <- function(process, problem) {
  process[["inducing"]] %||% conditioned_rows(process, problem)$x
}

#' Condition a process on the pooled rows of a problem
#'
#' @inheritParams infer_process
#' @return The result of `infer_process()`, with the evidence of all the rows.
#' @noRd
infer_pooled <- function(process, problem, wanted, start) {
  pooled <- pooled_rows(problem)
  x <- take_rows(problem$x, !duplicated(problem$group))
  result <- infer_rows(process, x, pooled$response, wanted, start)
  with_scatter(result, pooled, noise_level(process)^2)
}

#' Pool the rows of a regression that have equal inputs
#'
#' @inheritParams is_pooled
#' @return A list: the `response` of the pooled rows, and what they leave out:
#'   the `scatter` about them, its degrees of `freedom`, and the
#'   `log_precision`.
#' @noRd
pooled_rows <- function(problem) {
  response <- problem$response
  first <- match(problem$group, problem$group)
  kept <- first == seq_along(first)
  weights <- error_weights(response)
  # Differences from a row of the group keep the digits of a small scatter.
  shifts <- response$y - response$y[first]
  totals <- sum_onto_first(weights, first)
  means <- sum_onto_first(weights * shifts, first) / totals
  pooled <- list(
    y = (response$y + means)[kept], weights = rep(1, sum(kept)),
    precision = totals[kept], family = response$family
  )
  list(
    response = pooled, scatter = sum(weights * (shifts - means[first])^2),
    freedom = sum(response$weights) - sum(kept),
    log_precision = log_precision(response) - log_precision(pooled)
  )
}

#' Add to an inference on pooled rows what their scatter says of the noise
#'
#' @param result List from `infer_process()`.
#' @param pooled List from `pooled_rows()`.
#' @param variance Number. That of the noise.
#' @return A list like `result`.
#' @noRd
with_scatter <- function(result, pooled, variance) {
  rest <- pooled$log_precision +
    gaussian_log_likelihood(pooled$scatter, pooled$freedom, variance)
  result$log_evidence <- result$log_evidence + rest
  result$log_likelihood <- result$log_likelihood + rest
  result$family_gradient <- result$family_gradient +
    pooled$scatter / variance - pooled$freedom
  result
}

# Beyond so many rows, inducing inputs pay if they are under half as many.
least_induced_rows <- 2000

# Should a process take all its distinct inputs as inducing inputs?
induces_replicates <- function(problem, settings) {
  is.null(settings$inducing) && !problem$response$family$conjugate &&
    identical(settings$inference %||% "variational", "variational") &&
    length(problem$rows) > max(least_induced_rows, 2 * max(problem$group))
}

# The evidence of N rows gains N nats each time that the error falls by a factor
# of e. Without noise nothing ends that, and an RVM would take hundreds of
# vectors for digits that nobody reads. So on many rows, the vectors are chosen
# as if there were a little noise. The fit then reports what they really leave.

#' The least noise under which a regression's vectors are chosen
#'
#' N rows average a noise down by the root of N, so it grows by as much. Rows
#' that are few enough to scan are quick however many vectors they take.
#'
#' @param family A `bayeskern_family`.
#' @param rows Integer. The number of rows.
#' @return A number, which is 0 unless a Gaussian noise is learned.
#' @noRd
choosing_noise <- function(family, rows) {
  if (!family$conjugate || !family$learned) {
    return(0)
  }
  error_share_per_vector * sqrt(max(rows - most_scanned_candidates, 0)) *
    family$variation * family$noise_unit
}

#' Hold a problem's noise above that for choosing on so many rows
#'
#' @param problem List from `new_problem()`.
#' @inheritParams choosing_noise
#' @return `problem`. It keeps the family's own least noise as `least_noise`.
#' @noRd
with_least_noise <- function(problem, rows) {
  family <- problem$response$family
  problem$least_noise <- problem$least_noise %||% family$least
  problem$response$family$least <-
    pmax(problem$least_noise, choosing_noise(family, rows))
  problem
}

# Has a solution reached the least noise for choosing?
is_nearly_exact <- function(problem, solution) {
  least <- problem$response$family$least
  any(least > problem$least_noise & solution$parameters < 1.01 * least)
}

# Give a solution the noise of its residuals on a problem.
with_residual_noise <- function(problem, design, solution) {
  solution <- refit_posterior(problem, design, solution)
  errors <- problem$response$y - solution_latent(problem, design, solution)
  solution$parameters[] <- noise_of(
    c(errors), problem$response, effective_weights(solution)
  )
  solution
}

#' Estimate a regression's noise from some errors
#'
#' @param errors Double vector.
#' @param response List from `encode_response()`.
#' @param used Number. The parameters that were fitted to them.
#' @return A number, within the noise's bounds.
#' @noRd
noise_of <- function(errors, response, used = 0) {
  freedom <- max(sum(response$weights) - used, 1)
  noise_sd <- sqrt(sum(error_weights(response) * errors^2) / freedom)
  within_limits(max(noise_sd, response$family$least), response$family)
}

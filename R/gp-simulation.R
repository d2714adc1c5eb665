# The joint posterior of a process with neighbours, and draws from it.

# A smooth kernel would extrapolate the small errors of earlier draws into large
# ones. So as neighbours they count as noisy, by this share of their variance.
nugget_share <- 0.003

#' Make the function that turns standard normals into joint errors at new inputs
#'
#' The inputs follow the places in a random order, and each is conditioned on
#' its nearest earlier ones of both kinds, as in sequential simulation.
#'
#' @inheritParams latent_prediction
#' @param variances Double matrix. The posterior variances at `x`.
#' @return A function of the number of a latent function, and of a double matrix
#'   with a row for each draw, and a column for each input and each feature. It
#'   gives a double matrix with a column for each draw.
#' @noRd
error_simulator <- function(fit, x, variances) {
  if (nrow(x) == 0) {
    return(function(k, normals) matrix(0, 0, nrow(normals)))
  }
  process <- fitted_process(fit)
  centres <- fit$design$centres
  shuffled <- private_sample(nrow(x))
  both <- with_kernel_features(
    process$kernel, stack_inputs(centres, take_rows(x, shuffled))
  )
  own <- seq_len(nrow(x))
  found <- nearest_rows(
    process$kernel, both, nrow(centres) + own, predicting_neighbours(fit),
    earlier = TRUE
  )
  prior <- bind_neighbours(process, take_rows(both, found$members))
  exact <- nrow(both) <= predicting_neighbours(fit) + 1
  nuggets <- (!exact) * nugget_share * take_rows(variances, shuffled)
  function(k, normals) {
    noise <- c(fit$posterior$noise[, k], nuggets[, k])[found$members]
    root <- fit$posterior$weights[[k]]$root
    errors <- call_core(
      cpp_draw_errors, prior, found$sets, noise, order(found$queries),
      normals[, own, drop = FALSE],
      matrix_product(normals[, -own, drop = FALSE], t(root))
    )
    t(errors)[order(shuffled[found$queries]), , drop = FALSE]
  }
}

# How many standard normals one such draw takes.
normals_per_draw <- function(fit, x) {
  nrow(x) + length(fit$posterior$weights[[1]]$mean)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# Each row is scaled to the variance that it has alone.
#' @export
latent_roots.bayeskern_neighbour_fit <- function(fit, x, variance) {
  count <- normals_per_draw(fit, x)
  check_memory(
    as.double(count)^2 * (5 + fit$family$outputs), "The joint posterior",
    "Use fewer rows."
  )
  variances <- latent_prediction(fit, x, variance)$variance
  simulate <- error_simulator(fit, x, variances)
  lapply(seq_len(ncol(variances)), function(k) {
    root <- simulate(k, diag(count))
    root * sqrt(variances[, k] / pmax(rowSums(root^2), .Machine$double.xmin))
  })
}

#' @export
latent_errors.bayeskern_neighbour_fit <- function(fit, x, count, variance) {
  size <- normals_per_draw(fit, x)
  check_draws(5 * size, count)
  variances <- latent_prediction(fit, x, "textbook")$variance
  simulate <- error_simulator(fit, x, variances)
  scale <- sqrt(variance_ratio(fit, variance))
  lapply(seq_len(ncol(variances)), function(k) {
    scale * simulate(k, t(standard_normals(size, count)))
  })
}

# nolint end

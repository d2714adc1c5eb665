# A process on all its rows has the factor of K + N, where N is the noise of
# each row, or of the Gaussian that stands for its likelihood. With d the
# diagonal of the inverse and a the weights, the posterior without a row has the
# variance v = 1 / d - N, and a mean that is lower by v a.

#' The posterior without each row, given that without all the rows of its input
#'
#' @param fit A `bayeskern_gaussian_process`.
#' @param problem List from `new_problem()`.
#' @param cavity List of double matrices `mean` and `variance`, with a row for
#'   each input.
#' @param place Integer vector. The input of each row of the problem.
#' @return List from `left_out_latent()`.
#' @noRd
with_other_rows <- function(fit, problem, cavity, place) {
  sites <- fit$posterior[["sites"]] %||% (cbind(1, problem$response$y) *
    full_weights(problem) / noise_variance(fitted_process(fit), problem))
  rest <- take_rows(unname(rowsum(sites, place)), place) -
    left_out_shares(fit$family, problem) * sites
  first <- seq_len(fit$family$outputs)
  cavity <- lapply(cavity, take_rows, place)
  latent <- with_site(cavity, rest[, first], rest[, -first])
  latent$mean <- latent$mean + fit$family$origin
  spread_left_out(fit, shrunken_odds(fit, latent), problem$rows)
}

# The posterior without each row, under Gaussian noise.
exact_left_out <- function(fit) {
  problem <- new_problem(fit$training, fit$family)
  place <- if (isTRUE(fit$pooled)) problem$group else seq_along(problem$rows)
  weights <- full_weights(problem)
  means <- rowsum(weights * problem$response$y, place) / rowsum(weights, place)
  inverse <- inverse_diagonal(fit$posterior[[1]])
  cavity <- list(
    mean = unname(means) - fit$posterior[[1]]$weights / inverse,
    variance = cbind(pmax(1 / inverse - fit$row_noise, 0))
  )
  with_other_rows(fit, problem, cavity, place)
}

# The posterior without each row, for functions that are independent.
approximate_left_out <- function(fit) {
  centres <- fit$design$centres
  prior <- prior_variances(fitted_process(fit), centres)
  latent <- latent_prediction(fit, centres, "textbook")
  shares <- left_out_shares(fit$family, distinct_rows(fit$training))
  for (k in seq_along(fit$posterior)) {
    block <- fit$posterior[[k]]
    # Dividing by N d gives the same v, and keeps its digits where N is huge.
    kept <- (rowSums(block$factor^2) - prior) * inverse_diagonal(block)
    variance <- latent$variance[, k] / (1 - shares + shares * kept)
    latent$mean[, k] <- latent$mean[, k] - variance * shares * block$weights
    latent$variance[, k] <- variance
  }
  spread_left_out(fit, latent)
}

# The posterior without each row, through inducing inputs. The mean is then that
# of a linear model, whose variance is the root's share. No row has any say in
# the rest.
induced_left_out <- function(fit) {
  rootless <- fit
  rootless$posterior <- lapply(fit$posterior, function(block) {
    replace(block, "root", list(block$root[, 0, drop = FALSE]))
  })
  whole <- latent_prediction(fit, fit$training$x, "textbook")
  rest <- latent_prediction(rootless, fit$training$x, "textbook")$variance
  linear <- list(mean = whole$mean, variance = pmax(whole$variance - rest, 0))
  latent <- without_each_row(fit, linear, whole$variance)
  replace(latent, "variance", list(latent$variance + rest))
}

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
left_out_latent.bayeskern_gaussian_process <- function(fit) {
  if (is.null(fit$kernel_rows)) {
    induced_left_out(fit)
  } else if (fit$family$conjugate) {
    exact_left_out(fit)
  } else if (fit$coupled) {
    NextMethod()
  } else {
    approximate_left_out(fit)
  }
}
# nolint end

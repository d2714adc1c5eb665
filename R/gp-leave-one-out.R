# A process on all its rows has the factor of K + N, where N is the noise of
# each row, or of the Gaussian that stands for its likelihood. With d the
# diagonal of the inverse and a the weights, the posterior without a row has the
# variance v = 1 / d - N, and a mean that is lower by v a.

#' The posterior without each row, under Gaussian noise
#'
#' Where rows are pooled, the formula leaves out all the rows of an input. That
#' is then conditioned on the other rows of the input.
#'
#' @param fit A `bayeskern_gaussian_process` without inducing inputs.
#' @return List from `left_out_latent()`.
#' @noRd
exact_left_out <- function(fit) {
  problem <- new_problem(fit$training, fit$family)
  group <- if (isTRUE(fit$pooled)) problem$group else seq_along(problem$rows)
  weights <- full_weights(problem)
  by_input <- function(values) c(rowsum(values, group))[group]
  total <- by_input(weights)
  inverse <- inverse_diagonal(fit$posterior[[1]])[group]
  noise <- fit$row_noise[group]
  y <- problem$response$y
  errors <- y - by_input(weights * y) / total +
    fit$posterior[[1]]$weights[group] / inverse
  variance <- pmax(1 / inverse - noise, 0)
  gain <- variance / (variance * (total - weights) + noise * total)
  errors <- errors - gain * (by_input(weights * errors) - weights * errors)
  latent <- list(
    mean = cbind(y - errors + fit$family$origin),
    variance = cbind(gain * noise * total)
  )
  spread_left_out(fit, latent, problem$rows)
}

#' The posterior without each row, for functions that are independent
#'
#' @inheritParams exact_left_out
#' @return List from `left_out_latent()`.
#' @noRd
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

#' The posterior without each row, through inducing inputs
#'
#' The mean is then that of a linear model, whose variance is the root's share.
#' No row has any say in the rest.
#'
#' @param fit A `bayeskern_gaussian_process` with inducing inputs.
#' @return List from `left_out_latent()`.
#' @noRd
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

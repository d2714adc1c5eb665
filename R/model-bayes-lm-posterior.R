#' The spectrum of a regression, in weights whose prior is N(0, I / alpha)
#'
#' @param factor Double matrix from `least_squares_factor()`.
#' @param prior List from `given_prior()`.
#' @return List from `factor_spectrum()`.
#' @noRd
prior_spectrum <- function(factor, prior) {
  columns <- factor[, -ncol(factor), drop = FALSE]
  if (!is.null(prior$root)) columns <- matrix_product(columns, prior$root)
  factor_spectrum(cbind(columns, factor %*% c(-prior$mean, 1)))
}

#' The least value of squared error plus ridge times squared weights
#'
#' @param spectrum List from `factor_spectrum()`.
#' @param ridge Number: alpha / beta.
#' @return A number.
#' @noRd
penalised_error <- function(spectrum, ridge) {
  spectrum$rest + sum(spectrum$projections^2 / (1 + spectrum$values^2 / ridge))
}

#' The log evidence of a linear regression (PRML 3.86)
#'
#' @inheritParams penalised_error
#' @param variance Number: 1 / beta.
#' @param total Number. The sum of the rows' weights.
#' @return A number.
#' @noRd
linear_evidence <- function(spectrum, ridge, variance, total) {
  gaussian_log_likelihood(penalised_error(spectrum, ridge), total, variance) -
    sum(log1p(spectrum$values^2 / ridge)) / 2
}

#' Maximise the evidence over alpha, the noise or both
#'
#' Given alpha / beta, whatever is free has a closed form, so the search is
#' along one line and finds the highest of several peaks.
#'
#' @param problem List from `new_problem()`.
#' @param design List from `linear_design()`.
#' @param prior List from `given_prior()`.
#' @param spectrum List from `prior_spectrum()`, for the rows at full weight.
#' @param alpha List from `as_hyperparameter()`.
#' @return A list of the numbers `alpha` and `noise_sd`.
#' @noRd
learn_precisions <- function(problem, design, prior, spectrum, alpha) {
  family <- problem$response$family
  weights <- problem$response$weights
  if (!identical(weights, problem$weights)) {
    y <- problem$response$y
    factor <- least_squares_factor(design, problem$x, y, weights)
    spectrum <- prior_spectrum(factor, prior)
  }
  total <- sum(weights)
  least <- family$least^2
  variance_at <- function(ridge) {
    if (!family$learned) {
      noise_level(family)^2
    } else if (alpha$learned) {
      max(penalised_error(spectrum, ridge) / total, least)
    } else {
      ridge / alpha$value
    }
  }
  limits <- if (alpha$learned) {
    ridge_unit(spectrum) * c(1e-28, 1e6)
  } else {
    alpha$value * c(least, 2 * (least + penalised_error(spectrum, Inf)))
  }
  ridge <- exp(maximise_on_grid(
    function(point) {
      linear_evidence(spectrum, exp(point), variance_at(exp(point)), total)
    },
    seq(log(limits[1]), log(limits[2]), length.out = 160)
  ))
  list(
    alpha = if (alpha$learned) ridge / variance_at(ridge) else alpha$value,
    parameters = sqrt(variance_at(ridge))
  )
}

#' Learn a precision for each weight, with the solver of the RVM
#'
#' @param problem List from `new_problem()`.
#' @param design List from `linear_design()`.
#' @return List from `solve_rvm()`.
#' @noRd
learn_relevance <- function(problem, design) {
  control <- rvm_control()
  control$hyperprior <- c(shape = 0, rate = 0)
  solution <- learn_rvm(problem, design, control)$solution
  if (!solution$converged) {
    warn(
      "convergence", "The precisions had not converged.",
      "{.fn rvm} with a {.arg basis} fits this model, and takes a control."
    )
  }
  solution
}

#' The precision of every weight, infinite where it was pruned
#'
#' @param fit A `bayeskern_fit` with a design.
#' @param blocks List of blocks with an `alpha` for each of their `columns`.
#' @return Double vector, named as hyperparameters.
#' @noRd
relevance_precisions <- function(fit, blocks) {
  alphas <- unlist(lapply(blocks, function(block) {
    replace(rep(Inf, standing_count(fit$design)), block$columns, block$alpha)
  }))
  terms <- rownames(stack_blocks(fit, blocks, "mean"))
  stats::setNames(alphas, paste0("alpha.", terms))
}

#' Give a regression the prior that `learn_relevance()` found
#'
#' @param fit A `bayeskern_bayes_lm`.
#' @param blocks List of the solver's one block.
#' @return `fit`.
#' @noRd
with_relevance_prior <- function(fit, blocks) {
  alphas <- relevance_precisions(fit, blocks)
  root <- diag(1 / sqrt(alphas), length(alphas))
  fit$prior$root <- root[, is.finite(alphas), drop = FALSE]
  fit$alpha <- 1
  fit$hyperparameters <- c(alphas, fit$family$parameters)
  fit
}

#' Bring a regression's posterior into line with its factor and its prior
#'
#' @param fit A `bayeskern_bayes_lm`.
#' @param spectrum List from `prior_spectrum()`, or `NULL` to compute it.
#' @return `fit`.
#' @noRd
with_posterior <- function(fit, spectrum = NULL) {
  prior <- fit$prior
  if (is.null(spectrum)) spectrum <- prior_spectrum(fit$factor, prior)
  unwhiten <- function(u) {
    if (is.null(prior$root)) u else matrix_product(prior$root, u)
  }
  noise_sd <- noise_level(fit$family)
  variance <- noise_sd^2
  ridge <- fit$alpha * variance
  total <- sum(fit$training$response$weights)
  mean <- prior$mean + unwhiten(ridge_weights(spectrum, ridge))
  root <- noise_sd * unwhiten(ridge_root(spectrum, ridge))
  fit$blocks <- one_block(mean, root)
  fit$effective_parameters <- ridge_freedom(spectrum, ridge)
  fit$log_likelihood <- gaussian_log_likelihood(
    squared_errors(fit$factor, mean), total, variance
  )
  fit$log_evidence <- linear_evidence(spectrum, ridge, variance, total)
  if (!is.finite(fit$log_evidence)) {
    abort(
      "numerical", "The evidence is not a finite number.",
      "Give {.arg alpha} and {.arg noise_sd} in the outcome's units."
    )
  }
  fit
}

#' Draw weights from their posterior
#'
#' Draws from the Gaussian whose mean is [coef()] and whose covariance is
#' [vcov()], with R's generator.
#'
#' @param fit A fit from [bayes_lm()] or [bayes_logit()].
#' @param n Whole number. How many sets of weights to draw.
#' @return A numeric matrix with a row for each weight and a column for each
#'   draw.
#' @inherit bayes_lm references
#' @seealso [draw_functions()]
#' @examples
#' fit <- bayes_lm(dist ~ speed, cars)
#' plot(t(draw_weights(fit, 200)))
#' @export
draw_weights <- function(fit, n = 1) {
  models <- c("bayes_lm", "bayes_logit")
  check_class(fit, models, "fit", "a fit from bayes_lm() or bayes_logit()")
  fit <- check_fit(fit)
  check_count(n, "n")
  root <- stack_blocks(fit, fit$blocks, "root")
  check_draws(2 * sum(dim(root)), n)
  coef(fit) + root %*% matrix(stats::rnorm(ncol(root) * n), ncol(root), n)
}

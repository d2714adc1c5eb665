# Learn alpha, the noise or both. Given the ridge alpha / beta, whatever is free
# has a closed form. So the search is along one line, and finds the highest of
# several peaks. The result has `alpha` and the family's `parameters`; and
# unless the model is the textbook's, its `calibration`.
learn_precisions <- function(problem, spectrum, alpha) {
  line <- ridge_line(problem, spectrum, alpha)
  best <- maximise_on_grid(line$height, line$grid)
  variance <- line$variance(best)
  learned <- list(
    alpha = if (alpha$learned) exp(best) / variance else alpha$value,
    parameters = sqrt(variance)
  )
  if (problem$textbook) {
    return(learned)
  }
  rows <- sum(problem$response$weights) - spectrum$flat
  if (alpha$learned) {
    learned$calibration <- ridge_posterior(line, best)
  } else if (max(nrow(spectrum$vectors), length(spectrum$span$shared)) < rows) {
    # With no ridge to be unsure of, the noise is known only from the residuals.
    rows <- rows - ridge_freedom(spectrum, exp(best))
  }
  if (problem$response$family$learned) {
    learned$calibration$freedom <- max(rows, 1)
  }
  learned
}

# The line along which the log ridge is searched: a `grid` of points, and
# functions of a point that give the best noise `variance` there and the
# `height` of the log evidence plus any log prior.
ridge_line <- function(problem, spectrum, alpha) {
  family <- problem$response$family
  total <- sum(problem$response$weights)
  least <- family$least^2
  # A held value is its own lower and upper bound.
  extremes <- function(given, value) {
    if (given$learned) within_limits(c(0, Inf), given) else c(value, value)
  }
  clamp <- function(value, ends) pmin(pmax(value, min(ends)), max(ends))
  alphas <- extremes(alpha, alpha$value)
  variances <- extremes(family, noise_level(family))^2
  variance <- function(point) {
    errors <- penalised_error(spectrum, exp(point))
    best <- max(errors / max(total - spectrum$flat, total / 2), least)
    # At a given ridge, bounds on alpha are bounds on the noise too.
    clamp(clamp(best, exp(point) / alphas), variances)
  }
  weak_prior <- alpha$learned && !problem$textbook
  # At this ridge, the prior expects as much signal as noise.
  even_ridge <- if (spectrum$signal > 0) spectrum$signal / total else 1
  height <- function(point) {
    linear_evidence(spectrum, exp(point), variance(point), total) +
      weak_prior * log_signal_prior((log(even_ridge) - point) / 2)
  }
  limits <- if (alpha$learned) {
    ridge_unit(spectrum) * c(1e-28, 1e6)
  } else {
    alpha$value * c(least, 2 * (least + penalised_error(spectrum, Inf)))
  }
  limits <- log(clamp(limits, alphas * variances))
  grid <- c(seq(limits[1], limits[2], by = 0.5), limits[2])
  list(grid = grid, variance = variance, height = height)
}

# The posterior of the ridge, as quadrature nodes: the `ridges`, their `shares`
# of the probability, the noise's `variances` there, and the root mean square
# `noise_sd`. The posterior may be far narrower than a step of the grid, or have
# long tails. So the nodes are evenly spaced in t, where the log ridge is its
# mode `best` plus sinh(t) / 10.
ridge_posterior <- function(line, best) {
  nodes <- seq(-6, 6, by = 0.5)
  points <- best + sinh(nodes) / 10
  inside <- nodes == 0 | (points > min(line$grid) & points < max(line$grid))
  points <- points[inside]
  shares <- as_shares(vapply(points, line$height, 0) + log(cosh(nodes[inside])))
  variances <- vapply(points, line$variance, 0)
  list(
    ridges = exp(points), shares = shares, variances = variances,
    noise_sd = sqrt(sum(shares * variances))
  )
}

# The `prior_spectrum()` of the rows at their `full` weights, and at the weights
# for `learning` hyperparameters, which leave out duplicates.
both_spectra <- function(problem, fit, prior) {
  full <- prior_spectrum(fit$factor, prior)
  if (identical(problem$response$weights, problem$weights)) {
    return(list(full = full, learning = full))
  }
  factor <- least_squares_factor(fit$design, problem$x, problem$response)
  list(full = full, learning = prior_spectrum(factor, prior, full$span))
}

# Complete a regression whose weights share one precision.
with_shared_precision <- function(fit, problem, alpha) {
  spectra <- both_spectra(problem, fit, fit$prior)
  fit$alpha <- alpha$value
  if (any(fit$learned)) {
    learned <- learn_precisions(problem, spectra$learning, alpha)
    fit$alpha <- learned$alpha
    fit$family$parameters[] <- learned$parameters
    fit$calibration <- learned$calibration
  }
  fit$hyperparameters <- c(
    alpha = if (is.null(fit$prior$root)) fit$alpha, fit$family$parameters
  )
  with_posterior(fit, spectra$full)
}

# Complete a regression with a precision for each weight. A column that was
# dropped may still have a small effect. So the error bars are those of a model
# in which the dropped columns share one more precision.
with_own_precisions <- function(fit, problem) {
  solution <- learn_relevance(problem, fit$design)
  fit$converged <- solution$converged
  fit$family$parameters[] <- solution$parameters
  alphas <- relevance_precisions(fit, solution$blocks)
  kept <- which(is.finite(unname(alphas)))
  root <- matrix(0, length(alphas), length(kept))
  root[cbind(kept, seq_along(kept))] <- 1 / sqrt(alphas[kept])
  fit$alpha <- 1
  fit$hyperparameters <- c(alphas, fit$family$parameters)
  dense <- fit$prior
  fit$prior <- list(mean = dense$mean, root = root)
  if (problem$textbook) {
    return(with_posterior(fit))
  }
  dense$ridges <- unname(alphas[kept]) * solution$parameters^2
  dense$ridges[kept %in% dense$own] <- 0
  dense$own <- kept
  spectra <- both_spectra(problem, fit, dense)
  learned <- learn_precisions(problem, spectra$learning, learned_parameter)
  fit$calibration <- c(learned$calibration, list(prior = dense))
  with_posterior(fit, spectra$full)
}

# A regression whose weights share one prior precision, alpha. Given the ridge,
# alpha times the noise's variance, its posterior and evidence follow from one
# spectrum.
#
# A prior is a list: the weights' `mean`; a `root` of their covariance times
# alpha, or `NULL` for the identity; and the columns that have their `own`
# prior instead, with their `ridges`. An intercept's ridge is 0: its prior is
# flat, and as high as the peak of a normal whose sd is the prior's `unit`.

#' The spectrum of a regression, in weights whose prior is N(0, I / alpha)
#'
#' @param factor Double matrix from `least_squares_factor()`.
#' @param prior List. A prior.
#' @param span The span of the factor's rows, if it is known.
#' @return The lists from `integrate_own()` and `factor_spectrum()`, joined. If
#'   the factor is wide, all this is within the `span` that it has too.
#' @noRd
prior_spectrum <- function(factor, prior, span = NULL) {
  columns <- factor[, -ncol(factor), drop = FALSE]
  if (is.null(prior$root)) {
    span <- span %||% row_span(columns, prior$own)
    if (!is.null(span)) prior$own <- seq_along(prior$own)
    columns <- in_span(span, columns)
  } else {
    span <- NULL
    columns <- matrix_product(columns, prior$root)
  }
  reduced <- integrate_own(cbind(columns, factor %*% c(-prior$mean, 1)), prior)
  c(reduced, factor_spectrum(reduced$factor), list(span = span))
}

#' Integrate out the weights that have a prior of their own
#'
#' @param factor Double matrix from `least_squares_factor()`.
#' @inheritParams prior_spectrum
#' @return A list: the `factor` of the other columns, their sum of squares as
#'   the `signal`, and the number of `flat` priors. If any columns are their
#'   `own`, it has the `loadings` of the others and of the outcome on them,
#'   their `own_root`, and the `log_volume` that they add to the evidence.
#' @noRd
integrate_own <- function(factor, prior) {
  own <- prior$own
  count <- length(own)
  if (count == 0) {
    return(list(
      factor = factor, signal = sum(factor[, -ncol(factor)]^2), flat = 0
    ))
  }
  decomposition <- qr(
    rbind(factor[, own, drop = FALSE], diag(sqrt(prior$ridges), count)),
    tol = 0
  )
  others <- factor[, -own, drop = FALSE]
  rotated <- qr.qty(
    decomposition, rbind(others, matrix(0, count, ncol(others)))
  )
  triangle <- qr.R(decomposition)
  top <- seq_len(count)
  flat <- sum(prior$ridges == 0)
  list(
    factor = rotated[-top, , drop = FALSE], flat = flat, own = own,
    signal = sum(rotated[seq_len(nrow(rotated)) > flat, -ncol(rotated)]^2),
    loadings = backsolve(triangle, rotated[top, , drop = FALSE]),
    own_root = backsolve(triangle, diag(count)),
    log_volume = -sum(log(abs(diag(triangle)))) - flat * log(prior$unit)
  )
}

#' The least value of squared error plus ridge times squared weights
#'
#' @param spectrum List from `prior_spectrum()`.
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
#' @return A number, without the `log_precision()` of the rows.
#' @noRd
linear_evidence <- function(spectrum, ridge, variance, total) {
  gaussian_log_likelihood(penalised_error(spectrum, ridge), total, variance) -
    sum(log1p(spectrum$values^2 / ridge)) / 2 +
    spectrum$flat * log(variance) / 2 + sum(spectrum$log_volume)
}

#' The weights of all the columns in a span, from those of the shared ones
#'
#' @inheritParams penalised_error
#' @inheritParams prior_spectrum
#' @param shared Double matrix with a column for each set of weights.
#' @param outcome Number: 1 for weights less their prior mean, and 0 for
#'   differences of them.
#' @return Double matrix.
#' @noRd
all_weights <- function(spectrum, prior, shared, outcome = 0) {
  own <- spectrum$own
  if (length(own) > 0) {
    weights <- matrix(0, length(own) + nrow(shared), ncol(shared))
    weights[-own, ] <- shared
    loadings <- spectrum$loadings
    weights[own, ] <- outcome * loadings[, ncol(loadings)] -
      loadings[, -ncol(loadings), drop = FALSE] %*% shared
    shared <- weights
  }
  if (is.null(prior$root)) shared else matrix_product(prior$root, shared)
}

#' The posterior means of the weights
#'
#' @inheritParams all_weights
#' @param ridges Double vector.
#' @return Double matrix with a column for each ridge.
#' @noRd
shrunken_weights <- function(spectrum, prior, ridges) {
  weights <- all_weights(spectrum, prior, ridge_weights(spectrum, ridges), 1)
  from_span(spectrum$span, weights) + prior$mean
}

#' A root of the weights' posterior covariance, averaged over some ridges
#'
#' @inheritParams shrunken_weights
#' @param variances Double vector. For each ridge, the noise's variance times
#'   the ridge's probability.
#' @return Double matrix.
#' @noRd
shrunken_root <- function(spectrum, prior, ridges, variances) {
  root <- all_weights(spectrum, prior, ridge_root(spectrum, ridges, variances))
  if (length(spectrum$own) == 0) {
    return(root)
  }
  own <- matrix(0, nrow(root), length(spectrum$own))
  own[spectrum$own, ] <- sqrt(sum(variances)) * spectrum$own_root
  cbind(own, root)
}

#' The posterior of the weights about a given mean, averaged over some ridges
#'
#' @inheritParams shrunken_root
#' @param mean Double vector, or `NULL` for the posterior mean at the one ridge.
#' @param variances,shares Double vectors. For each ridge, the noise's variance
#'   and the ridge's probability.
#' @return A list of one block, whose root gives the expected squared error.
#' @noRd
shrunken_blocks <- function(spectrum, prior, ridges, variances, shares = 1,
                            mean = NULL) {
  means <- shrunken_weights(spectrum, prior, ridges)
  root <- shrunken_root(spectrum, prior, ridges, shares * variances)
  if (!is.null(mean)) {
    errors <- sqrt(shares) * t(means - mean)
    root <- cbind(root, t(in_span(spectrum$span, errors)))
  }
  blocks <- one_block(mean %||% means, root)
  if (!is.null(spectrum$span)) {
    blocks[[1]]$rest <- sqrt(sum(shares * variances / ridges))
  }
  blocks
}

#' A weak prior on how much of an outcome its inputs explain
#'
#' The ratio of the signal's sd to the noise's is half Cauchy. So the share of
#' the variance that is explained is Beta(1/2, 1/2), and the density of the
#' ratio's logarithm vanishes where either the weights or the noise would.
#'
#' @param log_ratio Double vector. The logarithm of that ratio.
#' @return Double vector. The log density of `log_ratio`, up to a constant.
#' @noRd
log_signal_prior <- function(log_ratio) {
  -abs(log_ratio) - log1p(exp(-2 * abs(log_ratio)))
}

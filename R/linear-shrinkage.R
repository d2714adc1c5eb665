# A regression whose weights share one prior precision, alpha. Given the ridge,
# which is alpha times the noise's variance, its posterior and evidence follow
# from one singular value decomposition.
#
# A prior is a list: the weights' `mean`; a `root` of their covariance times
# alpha, or `NULL` for the identity; and the columns that have their `own` prior
# instead, with their `ridges`. An intercept's ridge is 0: its prior is flat,
# and as high as the peak of a normal whose sd is the prior's `unit`.

# The spectrum of a regression, in weights whose prior is N(0, I / alpha). It
# joins the lists of `integrate_own()` and `factor_spectrum()`. If the factor is
# wide, both are within the `span` of its rows, which may be given.
prior_spectrum <- function(factor, prior, span = NULL) {
  columns <- factor_columns(factor)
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

# Integrate out the weights that have a prior of their own. The result has the
# `factor` of the other columns, their sum of squares as the `signal`, and the
# number of `flat` priors. If any columns are their `own`, it also has the
# `loadings` of the others and of the outcome on them, the `own_root` of their
# covariance, and the `log_volume` that they add to the log evidence.
integrate_own <- function(factor, prior) {
  own <- prior$own
  count <- length(own)
  if (count == 0) {
    signal <- sum(factor_columns(factor)^2)
    return(list(factor = factor, signal = signal, flat = 0))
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

# The least value of the squared error plus `ridge` times the squared weights.
penalised_error <- function(spectrum, ridge) {
  spectrum$rest + sum(spectrum$projections^2 / (1 + spectrum$values^2 / ridge))
}

# The log evidence (PRML 3.86) at a noise `variance`, for rows whose weights add
# up to `total`. It leaves out the `log_precision()` of the rows.
linear_evidence <- function(spectrum, ridge, variance, total) {
  gaussian_log_likelihood(penalised_error(spectrum, ridge), total, variance) -
    sum(log1p(spectrum$values^2 / ridge)) / 2 +
    spectrum$flat * log(variance) / 2 + sum(spectrum$log_volume)
}

# Undo `integrate_own()` and the prior's root, for each column of `shared`
# weights. `outcome` is 1 for means, and 0 for the columns of a root.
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

# The posterior means of the weights, with a column for each ridge.
shrunken_weights <- function(spectrum, prior, ridges) {
  weights <- all_weights(spectrum, prior, ridge_weights(spectrum, ridges), 1)
  from_span(spectrum$span, weights) + prior$mean
}

# A root of the weights' posterior covariance, summed over some ridges. Each has
# a noise variance, which is multiplied by its probability.
shrunken_root <- function(spectrum, prior, ridges, variances = 1) {
  root <- all_weights(spectrum, prior, ridge_root(spectrum, ridges, variances))
  own <- matrix(0, nrow(root), length(spectrum$own))
  own[spectrum$own, ] <- sqrt(sum(variances)) * spectrum$own_root
  cbind(own, root)
}

# The posterior of the weights as one block, averaged over some ridges. Each has
# a noise variance and a share of the probability. The root gives the expected
# squared error of `mean`, which by default is the posterior mean at the only
# ridge.
shrunken_blocks <- function(spectrum, prior, ridges, variances, shares = 1,
                            mean = NULL) {
  means <- shrunken_weights(spectrum, prior, ridges)
  root <- shrunken_root(spectrum, prior, ridges, shares * variances)
  if (!is.null(mean)) {
    errors <- sqrt(shares) * t(means - mean)
    root <- cbind(root, t(in_span(spectrum$span, errors)))
  }
  rest <- if (!is.null(spectrum$span)) sqrt(sum(shares * variances / ridges))
  one_block(mean %||% means, root, rest)
}

# A weak prior on how much of an outcome its inputs explain, as a log density of
# the log ratio of the signal's sd to the noise's. That ratio is half Cauchy, so
# the share of the variance that is explained is Beta(1/2, 1/2). The density
# vanishes where either the weights or the noise would.
log_signal_prior <- function(log_ratio) {
  -abs(log_ratio) - log1p(exp(-2 * abs(log_ratio)))
}

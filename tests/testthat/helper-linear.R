# Plain R versions of the linear models, from the textbook's equations.

# PRML 3.50, 3.51 and the marginal Gaussian of the outcome.
textbook_regression <- function(phi, y, prior_cov, noise_sd,
                                prior_mean = double(ncol(phi))) {
  cov <- solve(solve(prior_cov) + crossprod(phi) / noise_sd^2)
  marginal <- diag(noise_sd^2, nrow(phi)) + phi %*% prior_cov %*% t(phi)
  errors <- y - phi %*% prior_mean
  list(
    mean = prior_mean + c(cov %*% crossprod(phi, errors)) / noise_sd^2,
    cov = cov,
    log_evidence = -c(
      determinant(2 * pi * marginal)$modulus +
        sum(errors * solve(marginal, errors))
    ) / 2
  )
}

# The same, where the first column's prior is flat, and as high as the peak of a
# normal whose sd is `unit`. It is the limit of a normal that grows wider.
flat_intercept_regression <- function(phi, y, alpha, noise_sd, unit) {
  wide <- 1e3 * unit
  prior <- diag(c(wide^2, rep(1 / alpha, ncol(phi) - 1)))
  result <- textbook_regression(phi, y, prior, noise_sd)
  result$log_evidence <- result$log_evidence + log(wide / unit)
  result
}

# The log density of the log of a ratio that is half Cauchy.
log_half_cauchy <- function(ratio) log(ratio * stats::dcauchy(ratio))

# Newton's method on the softmax, with the Hessian of PRML 4.110.
textbook_softmax <- function(phi, y, alpha, weights = rep(1, length(y))) {
  targets <- outer(y, levels(y), "==")
  mode <- double(ncol(phi) * nlevels(y))
  for (step in 1:30) {
    odds <- exp(phi %*% matrix(mode, ncol(phi)))
    p <- odds / rowSums(odds)
    hessian <- diag(alpha, length(mode))
    for (i in seq_along(y)) {
      hessian <- hessian + weights[i] *
        kronecker(diag(p[i, ]) - tcrossprod(p[i, ]), tcrossprod(phi[i, ]))
    }
    slope <- c(crossprod(phi, weights * (targets - p))) - alpha * mode
    mode <- mode + solve(hessian, slope)
  }
  list(
    mean = mode, cov = solve(hessian),
    log_evidence = sum(weights * targets * log(p)) - alpha * sum(mode^2) / 2 -
      c(determinant(hessian / alpha)$modulus) / 2
  )
}

# Correlated columns, of which the first two matter.
linear_case <- function(rows = 40, columns = 4, seed = 1) {
  withr::local_seed(seed)
  x <- matrix(stats::rnorm(rows * columns), rows) + stats::rnorm(rows)
  colnames(x) <- paste0("x", seq_len(columns))
  list(x = x, y = 1 + 2 * x[, 1] - x[, 2] + stats::rnorm(rows, sd = 0.5))
}

# A model with nothing centred, scaled or added.
textbook <- function(model, ...) {
  model(..., scale = FALSE, intercept = FALSE)
}

# Expects that `fit` is at a peak of `score` along each named hyperparameter.
expect_peak <- function(fit, refit, score, names) {
  best <- hyperparameters(fit)[names]
  for (name in names) {
    for (factor in c(0.95, 1.05)) {
      moved <- replace(best, name, best[[name]] * factor)
      expect_lt(score(do.call(refit, as.list(moved))), score(fit))
    }
  }
}

# Slow, dense formulas for the cases of helper-cases.R. Of a fit they read only
# the hyperparameters: the precisions and the noise. Weights count as rows.

reference_moments <- function(values, weights) {
  mean <- sum(weights * values) / sum(weights)
  squares <- sum(weights * (values - mean)^2)
  c(mean = mean, sd = sqrt(squares / (sum(weights) - 1)))
}

reference_kernel <- function(case, left, right) {
  moments <- apply(case$x, 2, reference_moments, case$weights)
  encode <- function(x) {
    centre <- case$intercept * moments["mean", ]
    if (case$scale) scale(x, centre, moments["sd", ]) else x
  }
  kernel_matrix(case$kernel, encode(left), encode(right))
}

# Every candidate column at `x`: the constant, then one for each training row.
reference_basis <- function(case, x = case$x) {
  cbind(if (case$intercept) 1, reference_kernel(case, x, case$x))
}

reference_centre <- function(case) {
  centred <- is.numeric(case$y) && case$intercept
  if (centred) stats::weighted.mean(case$y, case$weights) else 0
}

# The fit's precisions, candidate by latent function; `Inf` outside the model.
reference_alpha <- function(case) {
  table <- weight_table(case$fit)
  outputs <- if (nlevels(case$y) > 2) nlevels(case$y) else 1
  alpha <- matrix(Inf, case$intercept + nrow(case$x), outputs)
  candidate <- case$intercept + ifelse(is.na(table$index), 0, table$index)
  alpha[cbind(candidate, table$block)] <- table$alpha
  alpha
}

# Each row's log likelihood, its gradient for the latent values, and minus its
# second derivative for latent functions `j` and `k`.
reference_likelihood <- function(case, latent) {
  if (is.numeric(case$y)) {
    noise <- sigma(case$fit)
    error <- case$y - reference_centre(case) - latent
    list(
      value = stats::dnorm(error, sd = noise, log = TRUE),
      gradient = error / noise^2, curvature = function(j, k) noise^-2
    )
  } else if (ncol(latent) == 1) {
    reference_binary(case$link, 2 * as.integer(case$y) - 3, latent)
  } else {
    p <- exp(latent) / rowSums(exp(latent))
    observed <- diag(ncol(latent))[as.integer(case$y), ]
    list(
      value = log(rowSums(observed * p)), gradient = observed - p,
      curvature = function(j, k) p[, j] * ((j == k) - p[, k])
    )
  }
}

reference_binary <- function(link, sign, latent) {
  margin <- sign * drop(latent)
  if (link == "logit") {
    value <- stats::plogis(margin, log.p = TRUE)
    slope <- stats::plogis(-margin)
    curvature <- stats::dlogis(margin)
  } else {
    value <- stats::pnorm(margin, log.p = TRUE)
    slope <- exp(stats::dnorm(margin, log = TRUE) - value)
    curvature <- slope * (slope + margin)
  }
  list(
    value = value, gradient = cbind(sign * slope),
    curvature = function(j, k) curvature
  )
}

# The log posterior's gradient and negative Hessian for the weights that are in
# the model. `mean` has the shape of `alpha`.
reference_derivatives <- function(case, basis, alpha, mean) {
  kept <- is.finite(alpha)
  output <- col(alpha)[kept]
  columns <- basis[, row(alpha)[kept], drop = FALSE]
  terms <- reference_likelihood(case, basis %*% mean)
  hessian <- diag(alpha[kept], sum(kept))
  for (j in unique(output)) {
    for (k in unique(output)) {
      part <- crossprod(columns, case$weights * terms$curvature(j, k) * columns)
      hessian <- hessian + part * outer(output == j, output == k)
    }
  }
  pull <- crossprod(basis, case$weights * terms$gradient)
  list(
    gradient = pull[kept] - alpha[kept] * mean[kept], hessian = hessian,
    log_likelihood = sum(case$weights * terms$value)
  )
}

reference_inverse <- function(square) {
  if (nrow(square) == 0) square else chol2inv(chol(square))
}

# The mode by Newton's method, and Laplace's approximation there (PRML 7.114),
# without the blocks between classes. For regression it is exact.
reference_posterior <- function(case, alpha = reference_alpha(case)) {
  basis <- reference_basis(case)
  kept <- is.finite(alpha)
  mean <- array(0, dim(alpha))
  for (iteration in 1:20) {
    at <- reference_derivatives(case, basis, alpha, mean)
    mean[kept] <- mean[kept] + reference_inverse(at$hessian) %*% at$gradient
  }
  precision <- at$hessian * outer(col(alpha)[kept], col(alpha)[kept], "==")
  covariance <- reference_inverse(precision)
  occam <- sum(log(alpha[kept]) - alpha[kept] * mean[kept]^2) -
    c(determinant(precision)$modulus)
  list(
    alpha = alpha, kept = kept, mean = mean, covariance = covariance,
    gamma = 1 - alpha[kept] * diag(covariance), hessian = at$hessian,
    log_likelihood = at$log_likelihood,
    log_evidence = at$log_likelihood + occam / 2
  )
}

# The textbook posterior of one latent function at `x`.
reference_latent <- function(case, x, output = 1) {
  posterior <- reference_posterior(case)
  basis <- reference_basis(case, x)
  own <- col(posterior$kept)[posterior$kept] == output
  columns <- basis[, posterior$kept[, output], drop = FALSE]
  list(
    mean = reference_centre(case) + drop(basis %*% posterior$mean[, output]),
    cov = columns %*% posterior$covariance[own, own] %*% t(columns)
  )
}

# A regression's evidence from the N by N covariance of its outcome (PRML 7.85).
reference_marginal <- function(case, alpha = reference_alpha(case)) {
  basis <- reference_basis(case)
  noise <- sigma(case$fit)^2
  weights <- case$weights
  covariance <- diag(noise / weights) + basis %*% (t(basis) / drop(alpha))
  target <- case$y - reference_centre(case)
  # A row of weight w is a row with noise / w, up to this constant.
  constant <- sum((weights - 1) * log(2 * pi * noise) + log(weights))
  volume <- c(determinant(2 * pi * covariance)$modulus)
  -(volume + sum(target * solve(covariance, target)) + constant) / 2
}

# The variance at each of `x` in a regression with one more basis function,
# centred there (Rasmussen and Quinonero-Candela, 2005).
reference_augmented <- function(case, x) {
  alpha <- reference_alpha(case)
  spread <- reference_moments(case$y, case$weights)[["sd"]]
  apply(x, 1, function(point) {
    rows <- rbind(point, case$x)
    added <- reference_kernel(case, rows, rows[1, , drop = FALSE])
    basis <- cbind(reference_basis(case, rows)[, is.finite(alpha)], added)
    prior <- diag(c(alpha[is.finite(alpha)], (added[1] / spread)^2))
    data <- crossprod(sqrt(case$weights) * basis[-1, ]) / sigma(case$fit)^2
    sum(basis[1, ] * solve(prior + data, basis[1, ]))
  })
}

# s and q of each column, with the column itself left out of the model. The
# rows are whitened, so both come from a ridge regression's residual.
reference_factors <- function(basis, target, alpha) {
  factors <- vapply(seq_along(alpha), function(j) {
    others <- setdiff(which(is.finite(alpha)), j)
    ridge <- diag(sqrt(alpha[others]), length(others))
    model <- qr(rbind(basis[, others, drop = FALSE], ridge), tol = 0)
    rest <- qr.resid(model, c(basis[, j], double(length(others))))
    c(sum(rest^2), sum(rest[seq_along(target)] * target))
  }, double(2))
  list(sparsity = factors[1, ], quality = factors[2, ])
}

# The most that one add, delete or re-estimate gains. For classes this is on
# the Gaussian approximation at the mode.
reference_best_gain <- function(case) {
  posterior <- reference_posterior(case)
  basis <- reference_basis(case)
  latent <- basis %*% posterior$mean
  terms <- reference_likelihood(case, latent)
  gains <- vapply(seq_len(ncol(latent)), function(k) {
    root <- sqrt(case$weights * terms$curvature(k, k))
    pull <- ifelse(root > 0, case$weights * terms$gradient[, k] / root, 0)
    alpha <- posterior$alpha[, k]
    factors <- reference_factors(root * basis, root * latent[, k] + pull, alpha)
    s <- factors$sparsity
    q <- factors$quality
    share <- function(alpha) (q^2 / (alpha + s) - log1p(s / alpha)) / 2
    max(share(ifelse(q^2 > s, s^2 / (q^2 - s), Inf)) - share(alpha))
  }, double(1))
  max(gains)
}

# The mean of link(f) for a normal f, in pieces that each hold one feature.
reference_average <- function(mean, sd, link = "logit") {
  inverse <- if (link == "logit") stats::plogis else stats::pnorm
  integrand <- function(z) inverse(mean + sd * z) * stats::dnorm(z)
  cuts <- sort(pmin(pmax(c(-9, 9, (c(-30, 0, 30) - mean) / sd), -9), 9))
  pieces <- Map(
    stats::integrate, list(integrand), cuts[-5], cuts[-1],
    rel.tol = 1e-10
  )
  sum(vapply(pieces, `[[`, 0, "value"))
}

# Checks a fit's weights, their covariance and its evidence.
expect_reference_posterior <- function(case, tolerance = 1e-6) {
  fit <- case$fit
  expected <- reference_posterior(case)
  listed <- expected$kept | (case$intercept & row(expected$kept) == 1)
  mean <- expected$mean
  mean[1, ] <- mean[1, ] + reference_centre(case)
  kept <- expected$kept[listed]
  expect_close(coef(fit), mean[listed], tolerance)
  expect_close(vcov(fit)[kept, kept], expected$covariance, tolerance)
  expect_close(effective_parameters(fit), sum(expected$gamma), tolerance)
  expect_close(logLik(fit), expected$log_likelihood, tolerance)
  expect_close(log_evidence(fit), expected$log_evidence, tolerance)
}

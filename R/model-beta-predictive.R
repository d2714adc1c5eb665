# Predicting from the draws of the hierarchical beta classifier. At any input,
# the posterior is a mixture with one Dirichlet for each draw.

# The number of draws over all chains.
draw_count <- function(fit) nrow(fit$draws) * ncol(fit$draws)

# A fit with at most about `count` draws, evenly spaced along each chain.
thinned <- function(fit, count) {
  if (is_sampled(fit) && draw_count(fit) > count) {
    each <- ceiling(count / ncol(fit$draws))
    kept <- unique(round(seq(1, nrow(fit$draws), length.out = each)))
    fit$draws <- fit$draws[kept, , , drop = FALSE]
  }
  fit
}

# Summarise the Dirichlet parameters of all the draws, with a row of results for
# each input. `summarise` takes a matrix with a row for each draw and a column
# for each class, and gives `size` numbers. `own` may have a sampled row to
# leave out for each input.
over_draws <- function(fit, x, summarise, size = length(fit$class_prior),
                       own = NULL) {
  count <- draw_count(fit)
  weights <- fit$draws[, , startsWith(dimnames(fit$draws)$variable, "weight[")]
  weights <- t(matrix(weights, count)) * fit$sampled$counts
  gammas <- if (fit$sampled$has_gamma) c(fit$draws[, , 1]) else rep(1, count)
  prior <- rep(unname(fit$class_prior), each = count)
  result <- matrix(0, nrow(x), size)
  at_once <- ceiling(1e6 / max(length(prior), nrow(weights)))
  for (rows in runs_of(nrow(x), at_once)) {
    near <- new_neighbourhood(fit, take_rows(x, rows), as.integer(own[rows]))
    sums <- call_core(cpp_beta_sums, near, gammas, weights)
    dim(sums) <- c(count, length(rows), ncol(sums))
    result[rows, ] <- t(apply(sums, 2, function(sums) summarise(sums + prior)))
  }
  if (!all(is.finite(result))) {
    abort(
      "numerical", "The kernel has infinite or undefined values.",
      "Rescale the data, or use {.code scale = TRUE} or a tamer kernel."
    )
  }
  result
}

# The Dirichlet with the same mean and total variance as a mixture of them,
# whose parameters are the rows of `shapes`.
matched_shapes <- function(shapes) {
  totals <- rowSums(shapes)
  shares <- shapes / totals
  mean <- colMeans(shares)
  # With g = sum of p (1 - p), a Dirichlet has the variance g / (total + 1).
  diversity <- rowSums(shares * other_shapes(shares))
  between <- sum((t(shares) - mean)^2)
  mean * sum(diversity * totals / (totals + 1)) /
    (sum(diversity / (totals + 1)) + between)
}

# A quantile of an equal mixture of betas, whose parameters are in `a` and `b`.
mixture_quantile <- function(probability, a, b) {
  excess <- function(logit) {
    mean(stats::pbeta(stats::plogis(logit), a, b)) - probability
  }
  start <- mean(log(a) - log(b)) + c(-1, 1)
  found <- stats::uniroot(excess, start, extendInt = "upX", tol = 1e-6)
  stats::plogis(found$root)
}

# The mixture's central limits `lwr` and `upr`, from up to 500 draws.
sampled_limits <- function(fit, x, level) {
  fit <- thinned(fit, 500)
  lapply(c(lwr = 1 - level, upr = 1 + level) / 2, function(tail) {
    over_draws(fit, x, function(shapes) {
      others <- other_shapes(shapes)
      mapply(mixture_quantile, tail, asplit(shapes, 2), asplit(others, 2))
    })
  })
}

# The Dirichlets in the posterior at one input: a row of parameters for each.
mixture_at <- function(fit, x) {
  if (!is_sampled(fit)) {
    return(conjugate_shapes(fit, x))
  }
  count <- draw_count(fit)
  matrix(over_draws(fit, x, c, count * length(fit$class_prior)), count)
}

# A fit with only one of its draws, chosen at random.
random_draw <- function(fit) {
  iteration <- sample.int(nrow(fit$draws), 1)
  chain <- sample.int(ncol(fit$draws), 1)
  replace(fit, "draws", list(fit$draws[iteration, chain, , drop = FALSE]))
}

# The effective parameters of WAIC: the sum over the rows of the variance of the
# log probability, from up to 500 draws.
sampled_parameter_count <- function(fit) {
  own <- seq_along(fit$sampled$rows)
  x <- take_rows(fit$training$x, fit$sampled$rows)
  variances <- over_draws(thinned(fit, 500), x, own = own, function(shapes) {
    logs <- log(shapes / rowSums(shapes))
    rowMeans((t(logs) - colMeans(logs))^2)
  })
  sum(fit$sampled$powers * variances[cbind(own, fit$sampled$labels)])
}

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

#' Summarise the Dirichlet parameters of every draw, input by input
#'
#' @param fit A `bayeskern_beta_classifier` with `draws`.
#' @param x Double matrix of encoded inputs.
#' @param summarise Function of a double matrix with a row for each draw and a
#'   column for each class. It gives a double vector.
#' @param size Integer. The length of that vector.
#' @param own Integer vector: the sampled row to leave out for each input; or
#'   none.
#' @return Double matrix with a row for each input and `size` columns.
#' @noRd
over_draws <- function(fit, x, summarise, size, own = integer()) {
  count <- draw_count(fit)
  weights <- fit$draws[, , startsWith(dimnames(fit$draws)$variable, "weight[")]
  weights <- t(matrix(weights, count)) * fit$sampled$counts
  gammas <- if (fit$sampled$has_gamma) c(fit$draws[, , 1]) else rep(1, count)
  prior <- rep(unname(fit$class_prior), each = count)
  result <- matrix(0, nrow(x), size)
  at_once <- ceiling(1e6 / max(length(prior), nrow(weights)))
  for (rows in runs_of(nrow(x), at_once)) {
    left_out <- if (length(own) > 0) own[rows] else own
    near <- new_neighbourhood(fit, take_rows(x, rows), left_out)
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

#' The Dirichlet with the mean and the total variance of a mixture of them
#'
#' @param shapes Double matrix with a row for each Dirichlet in the mixture.
#' @return Double vector of its parameters.
#' @noRd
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

# The mixture at each input as one Dirichlet, with a column for each class.
sampled_shapes <- function(fit, x, own = integer()) {
  over_draws(fit, x, matched_shapes, length(fit$class_prior), own)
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
    }, length(fit$class_prior))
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

# The probabilities at some inputs under one draw, chosen at random.
random_probabilities <- function(fit, x) {
  iteration <- sample.int(nrow(fit$draws), 1)
  chain <- sample.int(ncol(fit$draws), 1)
  fit$draws <- fit$draws[iteration, chain, , drop = FALSE]
  shapes <- over_draws(fit, x, c, length(fit$class_prior))
  shapes / rowSums(shapes)
}

# The effective parameters of WAIC: the sum over the rows of the variance of the
# log probability, from up to 500 draws.
sampled_parameter_count <- function(fit) {
  sampled <- fit$sampled
  own <- seq_along(sampled$rows)
  variances <- over_draws(
    thinned(fit, 500), take_rows(fit$training$x, sampled$rows),
    function(shapes) {
      logs <- log(shapes / rowSums(shapes))
      rowMeans((t(logs) - colMeans(logs))^2)
    }, length(fit$class_prior), own
  )
  sum(sampled$powers * variances[cbind(own, sampled$labels)])
}

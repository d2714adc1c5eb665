# The predictive distribution is a mixture: the family's distribution, averaged
# over a normal latent value f. The likelihood of one outcome may be a thousand
# times narrower than that normal, or far wider. The trapezoid rule in u, where
# f = peak + width * sinh(u), resolves both, and its error falls exponentially.

# The nodes reach this many standard deviations to each side.
mixture_reach <- 7.5

# The number of nodes for each of those, and for each unit of u.
nodes_per_unit <- 4

# The probit of a quantile's probability is right to within this.
quantile_tolerance <- 1e-8

# The sd of a lone latent function.
latent_sd <- function(latent) sqrt(latent_variance(latent))[, 1]

# The outcome's distribution at known latent `values`.
distribution_at <- function(family, latent, values) {
  outcome_distribution(family, inverse_link(family, values), latent$trials)
}

# Where the likelihood of each `y` peaks, as from `working_response()`. An
# impossible outcome is taken at the nearest end of the mean's range.
likelihood_peak <- function(family, latent, y) {
  ends <- inverse_link(family, c(-Inf, Inf))
  y <- pmin(pmax(y / tally_scale(latent), ends[1]), ends[2])
  working_response(family, list(y = y, trials = latent$trials))
}

# The log of the integral of exp(log_value) against the normal, by nodes about
# `centre`. `log_value` is a function of a result of `outcome_distribution()`.
log_mixture <- function(family, latent, y, centre, log_value) {
  mean <- latent$mean[, 1]
  peak <- likelihood_peak(family, latent, y)
  width <- sqrt(peak$variance)
  # With less than this, rounding would merge the nodes.
  least <- 1e-7 * (width + abs(peak$value - mean)) + 1e-10 * abs(mean)
  sd <- pmax(latent_sd(latent), least)
  first <- asinh((centre - mixture_reach * sd - peak$value) / width)
  range <- asinh((centre + mixture_reach * sd - peak$value) / width) - first
  widest <- max(range[is.finite(range)], 0)
  steps <- ceiling(nodes_per_unit * (mixture_reach + widest))
  total <- -.Machine$double.xmax
  for (node in 0:steps) {
    u <- first + node / steps * range
    value <- peak$value + width * sinh(u)
    term <- log_value(distribution_at(family, latent, value)) +
      stats::dnorm(value, mean, sd, log = TRUE) + log(cosh(u))
    total <- pmax(term, total) + log1p(exp(-abs(total - term)))
  }
  total + log(width * range / steps)
}

# The mixture's distribution function.
mixed_cdf <- function(family, latent, y) {
  log_cdf <- function(distribution) log(distribution$cdf(y))
  pmin(exp(log_mixture(family, latent, y, latent$mean[, 1], log_cdf)), 1)
}

# A surprising outcome owes its density to latent values far in the normal's
# tail. So the nodes are centred on the mode of the integrand.
mixed_log_density <- function(family, latent, y) {
  possible <- is.finite(y) & (!family$discrete | (y >= 0 & y == round(y)))
  y[!possible] <- 0
  centre <- integrand_mode(family, latent, y)
  logs <- log_mixture(family, latent, y, centre, function(distribution) {
    distribution$log_density(y)
  })
  replace(logs, !possible | logs <= -.Machine$double.xmax, -Inf)
}

# That mode, to within a standard deviation. It lies between the normal's mean
# and the likelihood's peak, so a compass search starts with the step between.
integrand_mode <- function(family, latent, y) {
  sd <- latent_sd(latent)
  height <- function(values) {
    distribution_at(family, latent, values)$log_density(y) +
      stats::dnorm(values, latent$mean[, 1], sd, log = TRUE)
  }
  best <- latent$mean[, 1]
  step <- (likelihood_peak(family, latent, y)$value - best) * (sd > 0)
  while (any(abs(step) > sd & is.finite(step), na.rm = TRUE)) {
    tried <- cbind(best, best + step, best - step)
    heights <- cbind(height(best), height(best + step), height(best - step))
    best <- tried[cbind(seq_along(best), max.col(heights, "first"))]
    step <- step / 2
  }
  best
}

# A quantile of the mixture. That of a count lies between the family's own at
# the two ends of the normal. The first guess shares the quantile's normal score
# between the latent value and the noise, in proportion to their sds.
mixed_quantile <- function(family, latent, probability) {
  mean <- latent$mean[, 1]
  sd <- latent_sd(latent)
  typical <- inverse_link(family, mean) * tally_scale(latent)
  noise <- likelihood_peak(family, latent, typical)$variance
  noise <- rep_len(noise, length(sd))
  latent <- list(
    mean = latent$mean, variance = latent_variance(latent),
    trials = if (!is.null(latent$trials)) rep_len(latent$trials, length(mean))
  )
  if (!family$discrete) {
    return(continuous_quantile(family, latent, probability, noise))
  }
  at <- function(z, chance = probability) {
    distribution_at(family, latent, mean + z * sd)$quantile(chance)
  }
  angle <- atan2(sd, sqrt(noise))
  score <- stats::qnorm(probability)
  count_quantile(
    function(y, rows) mixed_cdf(family, lapply(latent, take_rows, rows), y),
    probability, at(-mixture_reach) - 1, at(mixture_reach),
    at(score * sin(angle), stats::pnorm(score * cos(angle)))
  )
}

# On the latent scale the probit of the cdf is nearly straight, so few secants
# find any other quantile. Under a log link, it may be 0 itself.
continuous_quantile <- function(family, latent, probability, noise) {
  quantiles <- double(nrow(latent$mean))
  at_zero <- if (has_link(family)) mixed_cdf(family, latent, quantiles) else 0
  open <- which(at_zero + quantiles < probability)
  latent <- lapply(latent, take_rows, open)
  excess <- function(values, rows) {
    own <- lapply(latent, take_rows, rows)
    chances <- mixed_cdf(family, own, inverse_link(family, values))
    normal_quantiles(chances) - normal_quantiles(probability)
  }
  mean <- latent$mean[, 1]
  # The search starts from the normal, or log-normal, with that noise.
  noise <- if (has_link(family)) log1p(noise[open]) else noise[open]
  sd <- sqrt(latent$variance[, 1] + noise)
  start <- mean - has_link(family) * noise / 2 + sd * stats::qnorm(probability)
  roots <- rising_roots(excess, start, sd, quantile_tolerance)
  replace(quantiles, open, inverse_link(family, roots))
}

#' The least counts at which a distribution function reaches a probability
#'
#' The bisection is geometric, since its ends may be far apart. It leaves any
#' `guess` by steps that double, so a right one takes two evaluations.
#'
#' @param cdf Function of some counts, and of the numbers of their rows.
#' @param probability Double vector: one for all the rows, or one for each.
#' @param low,high,guess Double vectors. A count is above `low`, and at most
#'   `high`.
#' @return Double vector.
#' @noRd
count_quantile <- function(cdf, probability, low, high, guess = NA) {
  probability <- rep_len(probability, length(high))
  step <- 0
  while (length(open <- which(high - low > 1 + 1e-12 * high)) > 0) {
    middle <- floor(sqrt(low + 1) * sqrt(high))
    middle <- pmax(middle, guess - step, na.rm = TRUE)
    middle <- pmin(middle, guess + step, na.rm = TRUE)
    middle <- pmin(pmax(middle, low + 1), high - 1)[open]
    reached <- cdf(middle, open) >= probability[open]
    high[open] <- ifelse(reached, middle, high[open])
    low[open] <- ifelse(reached, low[open], middle)
    step <- 2 * step + 1
  }
  high
}

# Amounts with the mean m = exp(f) and the variance dispersion * m^power. Each
# is the sum of a Poisson number of gamma variables, and so may be exactly 0.
#
# The dispersion's unit changes with the power, which would tie the two together
# in a search. So the parameters are the `shape`, which is m^2 over the variance
# where m is the outcomes' own `mean`, and the `power`.

tweedie_family <- function(choice, noise) {
  title <- "amounts with zeros (Tweedie)"
  with_own_parameters(
    numeric_family("tweedie", link = "log", title = title),
    shape = learned_parameter, power = as_hyperparameter(choice$power, "power"),
    mean = list(value = NA_real_, learned = FALSE),
    lower = c(0, 1.01, 0), upper = c(least_noise_share^-2, 1.99, Inf)
  )
}

# At each mean: the `rate` of that Poisson, and the gammas' `shape` and `scale`.
compound_poisson <- function(family, mean) {
  own <- as.list(family$parameters)
  rate <- own$shape * (mean / own$mean)^(2 - own$power) / (2 - own$power)
  shape <- (2 - own$power) / (own$power - 1)
  list(rate = rate, shape = shape, scale = mean / rate / shape)
}

# Average a gamma's `law` at `y` over the number of variables, or take `of_none`
# if that is 0. Where it is large, the terms change so slowly that two for each
# standard deviation give the sum.
compound_average <- function(parts, law, y, of_none) {
  rate <- parts$rate
  stride <- pmax(floor(sqrt(rate / (1 + parts$shape)) / 2), 1)
  first <- pmax(floor(rate - mixture_reach * sqrt(rate)), 1)
  terms <- (rate + mixture_reach * (sqrt(rate) + 1 / 2) - first) %/% stride
  total <- exp(-rate)
  sums <- total * of_none
  for (term in 0:max(terms, 0, na.rm = TRUE)) {
    rows <- which(term <= terms & y > 0)
    count <- first[rows] + term * stride[rows]
    chances <- stride[rows] * stats::dpois(count, rate[rows])
    total[rows] <- total[rows] + chances
    sums[rows] <- sums[rows] +
      chances * law(y[rows], count * parts$shape, scale = parts$scale[rows])
  }
  ifelse(y > 0, sums / total, sums)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_tweedie <- function(family, y, name, rows) {
  check_outcomes(
    NextMethod()$y >= 0, y, name, rows,
    "{.fn family_tweedie} is for amounts, which cannot be negative."
  )
  list(y = y)
}

# As half an event does for counts, a `nudge` keeps the logarithm of 0 finite.
#' @export
start_family.bayeskern_tweedie <- function(family, training) {
  response <- training$response
  moments <- weighted_moments(response$y, response$weights)
  if (moments[1] == 0) {
    abort(
      "value", "{.var {training$blueprint$outcome}} is 0 in every row.",
      "{.fn family_tweedie} needs some amounts above 0."
    )
  }
  zeros <- sum(response$weights[response$y == 0])
  family$nudge <- moments[1] / 2 * (zeros + 1) / (sum(response$weights) + 1)
  first <- c((moments[1] / moments[2])^2, 1.5, moments[1])
  start_family.bayeskern_numbers(with_first_values(family, first), training)
}

#' @export
working_response.bayeskern_tweedie <- function(family, response) {
  y <- response$y + family$nudge
  sd <- outcome_distribution(family, y)$sd
  list(value = log(y), variance = (sd / y)^2)
}

# The density is at its highest where the mean is y, less half the deviance.
#' @export
outcome_distribution.bayeskern_tweedie <- function(family, mean, trials) {
  own <- compound_poisson(family, mean)
  power <- family$parameters[["power"]]
  list(
    sd = mean * sqrt((1 + 1 / own$shape) / own$rate),
    log_density = function(y) {
      y <- rep_len(y, length(mean))
      peak <- compound_poisson(family, ifelse(y > 0, y, mean))
      logs <- log(mean / abs(y))
      deviance <- expm1((2 - power) * logs) +
        own$shape * expm1((1 - power) * logs)
      highest <- log(compound_average(peak, stats::dgamma, y, 0))
      ifelse(y > 0, highest - peak$rate * deviance, log(y == 0) - own$rate)
    },
    cdf = function(y) {
      compound_average(own, stats::pgamma, rep_len(y, length(mean)), y >= 0)
    },
    draw = function() {
      counts <- stats::rpois(length(mean), own$rate)
      stats::rgamma(length(mean), counts * own$shape, scale = own$scale)
    }
  )
}

#' @export
outcome_place.bayeskern_tweedie <- function(family, latent, y, cdf) {
  cdf(y) * ifelse(y == 0, stats::runif(length(y)), 1)
}

#' @export
reported_parameters.bayeskern_tweedie <- function(family) {
  own <- as.list(family$parameters)
  c(dispersion = own$mean^(2 - own$power) / own$shape, power = own$power)
}

# nolint end

# A new outcome is a mixture: its family's law, averaged over a normal latent
# value. One outcome may fix that value a thousand times better than the normal
# does, or far worse. The trapezoid rule in u, where f = peak + width * sinh(u),
# resolves both, and its error falls exponentially. Outcomes here are tallies,
# as from `as_tally()`.

# The nodes reach this many standard deviations. There are so many for the
# normal, and so many more for each unit of u.
mixture_reach <- 7.5
normal_nodes <- 24
nodes_per_unit <- 5

# The peak of an integrand is sought on this grid, in this many zooms.
zoom_grid <- seq(-1, 1, by = 0.25)
zoom_count <- 3

# A quantile is found to this many normal deviates, in at most this many steps.
quantile_tolerance <- 1e-7
most_quantile_steps <- 100

#' Lay the nodes for some outcomes
#'
#' @inheritParams outcome_mean
#' @param centre Double vector. The middle of each row's range.
#' @return A list of the `count` of nodes, and a function `at` of a node's
#'   number that gives each row's `latent` value and its `log_weight`.
#' @noRd
mixture_nodes <- function(family, latent, y, centre = latent$mean[, 1]) {
  mean <- latent$mean[, 1]
  working <- tally_peak(family, latent, y)
  width <- sqrt(working$variance)
  # With less than this, rounding would merge the nodes.
  least <- 1e-7 * (width + abs(working$value - mean)) + 1e-10 * abs(mean)
  sd <- pmax(latent_sd(latent), least)
  ends <- lapply(c(-1, 1) * mixture_reach, function(reach) {
    asinh((centre + reach * sd - working$value) / width)
  })
  range <- ends[[2]] - ends[[1]]
  widest <- max(range[is.finite(range)], 0)
  steps <- normal_nodes + ceiling(nodes_per_unit * widest)
  step <- range / steps
  list(count = steps + 1, at = function(node) {
    u <- ends[[1]] + (node - 1) * step
    value <- working$value + width * sinh(u)
    list(
      latent = value,
      log_weight = log(step * width * cosh(u)) +
        stats::dnorm(value, mean, sd, log = TRUE)
    )
  })
}

#' The `working_outcome()` of tallies, which may be impossible ones
#'
#' @inheritParams outcome_mean
#' @return A list of double vectors `value` and `variance`.
#' @noRd
tally_peak <- function(family, latent, y) {
  trials <- latent$trials
  if (family$link != "identity") y <- pmax(y, .Machine$double.xmin)
  if (!is.null(trials)) y <- pmin(y / pmax(trials, 1), 1)
  working_outcome(family, list(y = y, trials = trials))
}

#' The standard deviation of a lone latent function
#'
#' @inheritParams outcome_mean
#' @return Double vector, of zeros if the function is known.
#' @noRd
latent_sd <- function(latent) {
  sqrt(if (length(latent$variance)) latent$variance else 0 * latent$mean)[, 1]
}

#' The law of the outcomes at some latent values
#'
#' @inheritParams outcome_mean
#' @param values Double vector.
#' @return List from `outcome_law()`.
#' @noRd
law_at <- function(family, latent, values) {
  outcome_law(family, inverse_link(family, values), latent$trials)
}

#' The log density of the mixture
#'
#' A surprising outcome owes its density to latent values far in the normal's
#' tail. So the nodes are centred where the integrand peaks.
#'
#' @inheritParams outcome_mean
#' @return Double vector.
#' @noRd
mixed_log_density <- function(family, latent, y) {
  possible <- is.finite(y) & (!family$discrete | (y >= 0 & y == round(y)))
  y[!possible] <- 0
  nodes <- mixture_nodes(family, latent, y, integrand_peak(family, latent, y))
  total <- 0
  largest <- -.Machine$double.xmax
  for (number in seq_len(nodes$count)) {
    node <- nodes$at(number)
    term <- node$log_weight + law_at(family, latent, node$latent)$log_density(y)
    raised <- pmax(largest, term)
    total <- total * exp(largest - raised) + exp(term - raised)
    largest <- raised
  }
  replace(largest + log(total), !possible, -Inf)
}

#' The likeliest latent value, given each outcome
#'
#' @inheritParams outcome_mean
#' @return Double vector, between the latent mean and the outcome's own peak.
#' @noRd
integrand_peak <- function(family, latent, y) {
  mean <- latent$mean[, 1]
  sd <- pmax(latent_sd(latent), .Machine$double.xmin)
  span <- tally_peak(family, latent, y)$value - mean
  best <- 0 * mean
  height <- best - Inf
  for (radius in 4^-(seq_len(zoom_count + 1) - 1)) {
    around <- best
    for (move in radius * zoom_grid) {
      shift <- span * pmin(pmax(around + move, 0), 1)
      here <- law_at(family, latent, mean + shift)$log_density(y) -
        (shift / sd)^2 / 2
      higher <- which(here > height)
      best[higher] <- pmin(pmax(around + move, 0), 1)[higher]
      height[higher] <- here[higher]
    }
  }
  mean + span * best
}

#' The distribution function of the mixture
#'
#' @inheritParams outcome_mean
#' @return Double vector.
#' @noRd
mixed_cdf <- function(family, latent, y) {
  nodes <- mixture_nodes(family, latent, y)
  total <- weights <- 0
  for (number in seq_len(nodes$count)) {
    node <- nodes$at(number)
    weight <- exp(node$log_weight)
    total <- total + weight * law_at(family, latent, node$latent)$cdf(y)
    weights <- weights + weight
  }
  total / weights
}

#' A quantile of the mixture
#'
#' It lies between the law's own at the two ends of the normal. Between them the
#' chance is nearly linear, as a normal deviate on the latent scale. That suits
#' the method of false position, in the Illinois form.
#'
#' @inheritParams outcome_quantile
#' @return Double vector.
#' @noRd
mixed_quantile <- function(family, latent, probability) {
  gap <- function(y, rows) {
    own <- lapply(latent[c("mean", "variance", "trials")], take_rows, rows)
    normal_quantiles(mixed_cdf(family, own, y)) - stats::qnorm(probability)
  }
  ends <- do.call(cbind, lapply(c(-1, 1) * mixture_reach, function(reach) {
    values <- latent$mean[, 1] + reach * latent_sd(latent)
    law_at(family, latent, values)$quantile(probability)
  }))
  ends[, 1] <- ends[, 1] - family$discrete
  rows <- which(ends[, 2] - ends[, 1] > family$discrete)
  gaps <- ends
  gaps[rows, ] <- c(gap(ends[rows, 1], rows), gap(ends[rows, 2], rows))
  moved <- integer(nrow(ends))
  for (step in seq_len(most_quantile_steps)) {
    if (length(rows) == 0) break
    y <- false_position(family, take_rows(ends, rows), take_rows(gaps, rows))
    found <- gap(y, rows)
    side <- 1L + (found >= 0)
    # An end that stays twice counts half, so that it too comes in.
    stayed <- cbind(rows, 3L - side)
    gaps[stayed] <- gaps[stayed] / (1 + (side == moved[rows]))
    ends[cbind(rows, side)] <- y
    gaps[cbind(rows, side)] <- found
    moved[rows] <- side
    if (!family$discrete) {
      close <- abs(found) < quantile_tolerance
      ends[rows[close], ] <- y[close]
    }
    apart <- pmax(family$discrete, 1e-12 * abs(y))
    rows <- rows[ends[rows, 2] - ends[rows, 1] > apart]
  }
  ends[, 2]
}

#' The next outcome to try for a quantile
#'
#' @param family A `bayeskern_family`.
#' @param ends,gaps Double matrices of two columns: outcomes below and above the
#'   quantile, and by how many normal deviates each misses it.
#' @return Double vector, between the ends.
#' @noRd
false_position <- function(family, ends, gaps) {
  share <- gaps[, 1] / (gaps[, 1] - gaps[, 2])
  share[!((share > 0 & share < 1) %in% TRUE)] <- 0.5
  between <- function(ends) ends[, 1] + share * (ends[, 2] - ends[, 1])
  if (family$link == "identity") {
    return(between(ends))
  }
  # The lower end of a count may be -1.
  lift <- if (family$discrete) 2 else .Machine$double.xmin
  y <- exp(between(log(ends + lift))) - lift
  if (family$discrete) pmin(pmax(round(y), ends[, 1] + 1), ends[, 2] - 1) else y
}

# What a family of numbers predicts. The Gaussian family has closed forms, and
# the others average their distribution by the quadrature in family-mixture.R.

# The distribution of a new outcome at each input, averaged over the latent
# posterior: a `log_density`, a `cdf` and a `quantile`, as in
# `outcome_distribution()`.
predictive_distribution <- function(family, latent) {
  UseMethod("predictive_distribution")
}

# The probability integral transform of `y`, by default under a new outcome's
# distribution.
outcome_cdf <- function(family, latent, y,
                        cdf = predictive_distribution(family, latent)$cdf) {
  outcome_place(family, latent, as_successes(family, latent, y), cdf)
}

# That is drawn at random wherever an outcome has a probability of its own.
outcome_place <- function(family, latent, y, cdf) UseMethod("outcome_place")

#' @export
outcome_place.bayeskern_numbers <- function(family, latent, y, cdf) {
  if (family$discrete) randomised_cdf(cdf, y) else cdf(y)
}

# A matrix of the mean and of the limits of a new outcome. Adding 0 clears the
# sign from a zero that R's quantiles return.
outcome_interval <- function(family, latent, level) {
  quantile <- predictive_distribution(family, latent)$quantile
  cbind(
    fit = outcome_mean(family, latent)[, 1],
    lwr = quantile((1 - level) / 2) / tally_scale(latent) + 0,
    upr = quantile((1 + level) / 2) / tally_scale(latent) + 0
  )
}

# The types of prediction that describe a new outcome's distribution.
distribution_types <- c("density", "cdf", "quantile")

# One of those at each input, with a column for each value in `at`.
predict_distribution <- function(family, latent, type, at) {
  check_argument(
    is.numeric(at) && length(at) > 0 && !anyNA(at), at, "at", "numbers"
  )
  count <- nrow(latent$mean)
  check_memory(
    2 * as.double(count) * length(at), "This matrix",
    "Ask for fewer rows, or fewer values {.arg at} a time."
  )
  if (!is.null(latent$distribution)) {
    return(latent$distribution(type, as.double(at)))
  }
  own <- predictive_distribution(family, latent)
  values <- vapply(at, function(value) {
    if (is.infinite(value)) {
      return(rep(as.double(type == "cdf" && value > 0), count))
    }
    y <- rep(as_successes(family, list(), value), count)
    switch(type,
      density = exp(own$log_density(y)),
      cdf = own$cdf(if (family$discrete) floor(y) else y),
      quantile = own$quantile(value) + 0
    )
  }, double(count), USE.NAMES = FALSE)
  matrix(values, count, length(at))
}

# A smooth function may sink without end beneath a run of zeros. But even if a
# total exposure E had no event, the rate could be -log(tail) / E (Hanley and
# Lippman-Hand, 1983). So no upper limit of a mean is below that rate times its
# own `exposure`, and with trials no lower limit is above 1 less that rate.
with_rule_of_three <- function(family, limits, level, exposure) {
  if (is.null(family$log_exposure)) {
    return(limits)
  }
  rate <- -log((1 - level) / 2) / exp(family$log_exposure)
  if (family$link == "log") {
    limits$upr <- pmax(limits$upr, rate * exposure)
  } else {
    limits$upr <- pmax(limits$upr, -expm1(-rate))
    limits$lwr <- pmin(limits$lwr, exp(-rate))
  }
  limits
}

# Outcomes as a distribution takes them: proportions become whole successes.
as_successes <- function(family, latent, y) {
  y <- y * tally_scale(latent)
  if (family$discrete) ifelse(is_count(y) %in% TRUE, round(y), y) else y
}

#' @export
predictive_distribution.bayeskern_numbers <- function(family, latent) {
  latent <- outcome_latent(family, latent)
  if (length(latent$variance) == 0) {
    return(distribution_at(family, latent, latent$mean[, 1]))
  }
  list(
    log_density = function(y) mixed_log_density(family, latent, y),
    cdf = function(y) mixed_cdf(family, latent, y),
    quantile = function(p) mixed_quantile(family, latent, p)
  )
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
predict_outcome.bayeskern_numbers <- function(family, latent, request) {
  if (request$type %in% distribution_types) {
    return(predict_distribution(family, latent, request$type, request$at))
  }
  level <- request$level
  switch(request$interval,
    none = outcome_mean(family, latent)[, 1],
    confidence = do.call(cbind, Map(c, mean_interval(family, latent, level))),
    prediction = outcome_interval(family, latent, level)
  )
}

# The mean rises with the latent value, so its limits are those of the latter.
#' @export
mean_interval.bayeskern_numbers <- function(family, latent, level) {
  limits <- lapply(latent_interval(family, latent, level), function(mean) {
    outcome_mean(family, list(mean = mean))
  })
  limits$fit <- outcome_mean(family, latent)
  with_rule_of_three(family, limits, level, exp(latent$offset %||% 0))
}

#' @export
log_density.bayeskern_numbers <- function(family, latent, y) {
  distribution <- predictive_distribution(family, latent)
  distribution$log_density(as_successes(family, latent, y))
}

#' @export
draw_outcomes.bayeskern_numbers <- function(family, latent) {
  as.double(distribution_at(family, latent, latent$mean[, 1])$draw())
}

#' @export
outcome_columns.bayeskern_numbers <- function(family, y) {
  matrix(y - family$origin)
}

#' @export
outcome_residuals.bayeskern_numbers <- function(family, latent, y) {
  y - outcome_mean(family, latent)[, 1]
}

#' @export
outcome_sd.bayeskern_numbers <- function(family, latent) {
  mean <- outcome_mean(family, latent)[, 1]
  outcome_distribution(family, mean, latent$trials)$sd / (latent$trials %||% 1)
}

#' @export
normal_scores.bayeskern_numbers <- function(family, latent, y) {
  mean <- outcome_mean(family, latent)[, 1]
  cdf <- outcome_distribution(family, mean, latent$trials)$cdf
  normal_quantiles(outcome_cdf(family, latent, y, cdf))
}

#' @export
held_out.bayeskern_numbers <- function(family, latent, y, level) {
  rows <- data.frame(predicted = outcome_mean(family, latent)[, 1])
  rows[c("lwr", "upr", "log_density", "quantile")] <- NA_real_
  if (length(latent$variance) > 0) {
    rows[1:3] <- outcome_interval(family, latent, level)
    rows$log_density <- log_density(family, latent, y)
    rows$quantile <- outcome_cdf(family, latent, y)
  }
  rows
}

#' @export
score_predictions.bayeskern_numbers <- function(family, rows) {
  average <- function(values) stats::weighted.mean(values, rows$weight)
  c(
    rmse = sqrt(average((rows$observed - rows$predicted)^2)),
    log_density = average(rows$log_density),
    coverage = average(rows$lwr <= rows$observed & rows$observed <= rows$upr)
  )
}

#' @export
training_loss.bayeskern_numbers <- function(family, rows) {
  squares <- (rows$observed - rows$predicted)^2
  rmse <- sqrt(stats::weighted.mean(squares, rows$weight))
  c("Training RMSE" = format(rmse, digits = 4))
}

# Folds are stratified by the quartiles of the outcome.
#' @export
outcome_strata.bayeskern_numbers <- function(family, y) {
  as.integer(4 * (rank(y) - 1) / length(y))
}

# nolint end

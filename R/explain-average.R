# The mean prediction of a set of rows, and its credible interval.

# A regression on a sample has at least this many rows for each regressor.
rows_per_regressor <- 10

# Add to the `explained_rows()` the `places` and `weights` of the `few` at which
# the joint posterior is taken. They and their `population` get `fitted` means.
averaged_rows <- function(fit, rows) {
  with_fitted <- function(rows) {
    mean <- latent_prediction(fit, rows$x, "none")$mean
    latent <- list(mean = mean + (rows$response$offset %||% 0))
    c(rows, list(fitted = outcome_mean(outcome_family(fit), latent)))
  }
  few <- priority_sample(rows, most_joint_rows)
  weights <- rows$response$case_weights[few$places] / few$chances
  rows$few <- list(places = few$places, weights = proportions(weights))
  rows$population <- with_fitted(rows$population)
  with_fitted(rows)
}

#' Make the estimator of a mean over all the rows, from its values in a sample
#'
#' This is the regression estimator of survey sampling. The values are regressed
#' on what is known of every row, so only the residuals r add to the variance.
#' That is the sum of (1 - chance) (share r)^2. If the sample is all the rows,
#' this is their plain mean, with no variance.
#'
#' @param blueprint List from `new_blueprint()`.
#' @param rows List from `averaged_rows()`.
#' @param inputs Character vector. The variables that move.
#' @return A function of a double matrix with a row for each of `rows`. It gives
#'   a list of double vectors: each column's `estimate`, and its `variance`.
#' @noRd
regression_estimator <- function(blueprint, rows, inputs) {
  shares <- proportions(rows$response$case_weights)
  all <- rows$population
  splines <- spline_knots(blueprint, rows, inputs)
  regressors <- function(rows, reduce) {
    hinge <- function(column, knot) reduce(pmax(rows$x[, column], knot))
    hinges <- Map(hinge, splines$column, splines$knot)
    do.call(cbind, c(list(1, reduce(rows$fitted)), hinges))
  }
  weights <- proportions(case_weights(all$response))
  own <- regressors(rows, identity)
  gaps <- regressors(all, function(values) weights %*% values) - shares %*% own
  decomposed <- qr(sqrt(shares) * own)
  freedom <- 1 - decomposed$rank / (nrow(own) + 1)
  function(values) {
    slopes <- qr.coef(decomposed, sqrt(shares) * values)
    slopes[is.na(slopes)] <- 0
    errors <- shares * (values - own %*% slopes) / freedom
    estimate <- c(shares %*% values + gaps %*% slopes)
    list(
      estimate = pmin(pmax(estimate, min(values)), max(values)),
      variance = colSums((1 - rows$chances) * errors^2)
    )
  }
}

#' The regressors max(x, knot) for that estimator, as many as a sample can bear
#'
#' Each encoded column has a line. Those that move have knots at their deciles.
#'
#' @inheritParams regression_estimator
#' @return A data frame of `column` and `knot`.
#' @noRd
spline_knots <- function(blueprint, rows, inputs) {
  used <- unlist(lapply(inputs, columns_using, blueprint = blueprint))
  moves <- vapply(blueprint$terms, function(term) any(term %in% used), NA)
  moves <- moves[blueprint$assign]
  knots <- rep(list(-Inf), length(moves))
  for (k in which(moves)) {
    deciles <- stats::quantile(rows$x[, k], 1:9 / 10, names = FALSE, type = 1)
    knots[[k]] <- c(-Inf, setdiff(deciles, range(rows$x[, k])))
  }
  column <- rep(seq_along(moves), lengths(knots))
  splines <- data.frame(column, knot = unlist(knots))[order(!moves[column]), ]
  utils::head(splines, nrow(rows$x) %/% rows_per_regressor)
}

# One point of an effect: the `means` of the `averaged_rows()` after some
# `changes`, and the `x` of their few. It is `NULL` if the formula is undefined.
changed_point <- function(fit, rows, changes) {
  latent <- changed_latent(fit, rows, changes)
  if (all(latent$complete)) {
    means <- outcome_mean(outcome_family(fit), latent)
    list(
      means = means[, shown_columns(ncol(means)), drop = FALSE],
      x = take_rows(latent$x, rows$few$places)
    )
  }
}

# The few rows of all the `points`, as `prediction_rows()` with their `shares`,
# and the number of their point as their `group`.
few_rows <- function(rows, points) {
  count <- length(points)
  list(
    x = do.call(stack_inputs, lapply(points, `[[`, "x")),
    offset = rep(rows$response$offset[rows$few$places], count),
    shares = rep(rows$few$weights, count),
    group = rep(seq_len(count), each = length(rows$few$places))
  )
}

# Matrices of an `estimator`'s two results, with a row for each of the `points`.
estimated_means <- function(points, estimator) {
  averages <- lapply(points, function(point) estimator(point$means))
  lapply(c(estimate = "estimate", variance = "variance"), function(part) {
    do.call(rbind, lapply(averages, `[[`, part))
  })
}

#' The mean prediction of all the rows at each point, with its interval
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param rows List from `averaged_rows()`.
#' @param points List of results of `changed_point()`.
#' @param estimator Function from `regression_estimator()`.
#' @param level Number. The probability within the limits.
#' @return A list of the double matrices `estimate`, and any `lwr` and `upr`,
#'   with a row for each point.
#' @noRd
point_averages <- function(fit, rows, points, estimator, level) {
  average <- estimated_means(points, estimator)
  if (!has_error_bars(fit)) {
    return(average)
  }
  family <- outcome_family(fit)
  few <- few_rows(rows, points)
  limits <- unless_refused(
    joint_average(fit, few, few$shares, few$group, level), NULL
  ) %||% separate_limits(fit, few, level)
  band <- moved_limits(family, limits, average, level)
  exposure <- c(rowsum(few$shares * exp(few$offset %||% 0), few$group))
  c(average, with_rule_of_three(family, band, level, exposure))
}

# Without a joint posterior, average the limits that the `few_rows()` have
# alone.
separate_limits <- function(fit, few, level) {
  latent <- latent_prediction(fit, few$x, "calibrated")
  own <- mean_interval(outcome_family(fit), latent, level)
  lapply(c(estimate = "fit", lwr = "lwr", upr = "upr"), function(part) {
    shown <- shown_columns(ncol(own$fit))
    rowsum(few$shares * own[[part]][, shown], few$group)
  })
}

#' Move limits from the mean of a few rows to that of all, and add its error
#'
#' That is done on the scale of the link, so that the limits stay in range.
#'
#' @inheritParams outcome_mean
#' @param limits List from `joint_average()`, for those few rows.
#' @param average List from `estimated_means()`.
#' @return A list of the double matrices `lwr` and `upr`.
#' @noRd
moved_limits <- function(family, limits, average, level) {
  own <- mean_link(family)
  ends <- own$inverse(c(-Inf, Inf))
  link <- function(mean) own$link(pmin(pmax(mean, ends[1]), ends[2]))
  middle <- link(average$estimate)
  margin <- stats::qnorm((1 + level) / 2) * sqrt(average$variance) /
    pmax(own$slope(middle), .Machine$double.xmin)
  limit <- function(end, side) {
    reach <- link(end) - link(limits$estimate)
    own$inverse(middle + side * sqrt(reach^2 + margin^2))
  }
  list(
    lwr = pmin(limit(limits$lwr, -1), average$estimate),
    upr = pmax(limit(limits$upr, 1), average$estimate)
  )
}

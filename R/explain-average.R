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

#' The mean prediction of all the rows, with its credible interval
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param latent List from `changed_latent()`.
#' @param rows List from `averaged_rows()`.
#' @param estimator Function from `regression_estimator()`.
#' @param level Number. The probability within the limits.
#' @return A double matrix with the columns `estimate`, `lwr` and `upr`, and a
#'   row for each column of `outcome_mean()`. They are `NA` if the formula is
#'   undefined at any of the rows.
#' @noRd
average_outcome <- function(fit, latent, rows, estimator, level) {
  family <- outcome_family(fit)
  means <- outcome_mean(family, latent)
  if (!all(latent$complete)) {
    return(cbind(estimate = rep(NA_real_, ncol(means)), lwr = NA, upr = NA))
  }
  average <- estimator(means)
  if (!has_error_bars(fit)) {
    return(cbind(estimate = average$estimate, lwr = NA, upr = NA))
  }
  few <- rows$few
  x <- take_rows(latent$x, few$places)
  root <- unless_refused(joint_root(outcome_model(fit), x), NULL)
  limits <- if (is.null(root)) {
    own <- mean_interval(family, latent_prediction(fit, x, "calibrated"), level)
    cbind(c(few$weights %*% own$lwr), c(few$weights %*% own$upr))
  } else {
    joint_limits(family, latent, few, root, level)
  }
  centre <- c(few$weights %*% take_rows(means, few$places))
  band <- moved_limits(family, limits, centre, average, level)
  exposure <- sum(few$weights * exp(latent$offset[few$places] %||% 0))
  band <- with_rule_of_three(family, band, level, exposure)
  cbind(estimate = average$estimate, lwr = band$lwr, upr = band$upr)
}

#' The limits of the mean prediction at a few rows
#'
#' To first order the mean is a linear combination of the latent values. Its
#' limits are its expectations given that this combination is at its own limits.
#' For a single row, or without a link, that is exact.
#'
#' @inheritParams outcome_mean
#' @param few List of the rows' `places` and `weights`.
#' @param root Double matrix from `joint_root()`, for those rows.
#' @return Double matrix of two columns, in either order.
#' @noRd
joint_limits <- function(family, latent, few, root, level) {
  mean <- take_rows(outcome_latent(family, latent)$mean, few$places)
  joint <- list(mean = mean, variance = array(rowSums(root^2), dim(mean)))
  joint$covariance <- latent$covariance[few$places, , , drop = FALSE]
  margin <- stats::qt((1 + level) / 2, family$freedom)
  slopes <- few$weights * latent_slopes(family, joint)
  directions <- with_lengths(crossprod(slopes, root), 1)
  t(vapply(seq_len(ncol(slopes)), function(k) {
    move <- array(root %*% directions[k, ], dim(mean))
    given <- list(variance = pmax(joint$variance - move^2, 0))
    given$covariance <- joint$covariance
    for (j in seq_len(ncol(move))[!is.null(given$covariance)]) {
      given$covariance[, , j] <- given$covariance[, , j] - move * move[, j]
    }
    vapply(c(-margin, margin), function(distance) {
      given$mean <- mean + distance * move
      sum(few$weights * outcome_mean(family, given)[, k])
    }, 0)
  }, double(2)))
}

#' Move limits from the mean of a few rows to that of all, and add its error
#'
#' That is done on the scale of the link, so that the limits stay in range.
#'
#' @inheritParams outcome_mean
#' @param limits Double matrix from `joint_limits()`.
#' @param centre Double vector. The mean of those few rows.
#' @param average List from a `regression_estimator()`.
#' @return A list of the double vectors `lwr` and `upr`.
#' @noRd
moved_limits <- function(family, limits, centre, average, level) {
  # Several columns are the probabilities of classes.
  own <- link_functions(if (nrow(limits) > 1) list(link = "logit") else family)
  ends <- own$inverse(c(-Inf, Inf))
  link <- function(mean) own$link(pmin(pmax(mean, ends[1]), ends[2]))
  middle <- link(average$estimate)
  reach <- link(limits) - link(centre)
  margin <- stats::qnorm((1 + level) / 2) * sqrt(average$variance) /
    pmax(own$slope(middle), .Machine$double.xmin)
  limit <- function(side) {
    farthest <- pmax(side * reach[, 1], side * reach[, 2], 0)
    own$inverse(middle + side * sqrt(farthest^2 + margin^2))
  }
  list(
    lwr = pmin(limit(-1), average$estimate),
    upr = pmax(limit(1), average$estimate)
  )
}

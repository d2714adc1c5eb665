# The mean outcome of a set of rows, and how well it is known. Errors at
# different rows partly cancel, so this needs their joint posterior.

# That posterior is taken at this many rows. Fewer rows cancel less, so the
# limits err on the wide side.
most_joint_rows <- 100

# An outcome's slope is found over this share of the latent function's size.
outcome_slope_step <- 0.01

# A regression on a sample has this many rows for each auxiliary variable. To
# bound its cost, knots are left out beyond so many values in all. Under a link
# it is evaluated for each average, and so on a sample of so many rows.
rows_per_auxiliary <- 10
most_auxiliary_values <- 2e6
most_regressed_rows <- 50000

#' Prepare explained rows for averages
#'
#' @inheritParams changed_latent
#' @return `rows`, with the `joint_weights` of those at which the joint
#'   posterior is taken, and 0 for the others. If they are a sample, their
#'   `population` has its `fitted` latent values.
#' @noRd
averaged_rows <- function(fit, rows) {
  few <- priority_sample(rows, most_joint_rows)
  rows$joint_weights <- rows$response$case_weights *
    replace(0 * rows$chances, few$places, 1 / few$chances)
  if (all(rows$chances == 1)) {
    return(rows)
  }
  all <- rows$population
  if (has_link(fit$family)) {
    size <- max(most_regressed_rows, length(rows$places))
    all <- reweighted(all, priority_sample(all, size))
  }
  all$fitted <- latent_prediction(fit, all$x, "none")$mean
  replace(rows, "population", list(all))
}

#' The weighted mean prediction of all the rows, with its limits
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param latent List from `changed_latent()`.
#' @param rows List from `averaged_rows()`.
#' @param regression Function from `auxiliary_regression()`, or `NULL`.
#' @param level Number. The probability within the limits.
#' @return Double matrix of `estimate`, `lwr` and `upr`, with one row, or one
#'   for each class.
#' @noRd
average_outcome <- function(fit, latent, rows, regression, level) {
  family <- outcome_family(fit)
  means <- outcome_mean(family, latent)
  if (nrow(means) == 0) {
    return(cbind(estimate = rep(NA_real_, ncol(means)), lwr = NA, upr = NA))
  }
  link <- average_link(family)
  average <- sampled_average(means, latent, rows, regression, link)
  estimate <- average$estimate
  if (!is.null(family$classes)) estimate <- estimate / sum(estimate)
  if (!has_error_bars(fit)) {
    return(cbind(estimate, lwr = NA, upr = NA))
  }
  weights <- rows$joint_weights[latent$complete]
  # The formula may be undefined at all those rows.
  if (all(weights == 0)) weights[1] <- 1
  few <- which(weights > 0)
  limits <- limits_of_average(fit, latent, few, weights[few], level)
  # Those limits are moved to all the rows, and take in the sampling error.
  reach <- link$link(limits) - link$link(column_averages(means, weights))
  margin <- stats::qnorm((1 + level) / 2) * sqrt(average$variance)
  limit <- function(side) {
    farthest <- pmax(side * reach[, 1], side * reach[, 2], 0)
    distance <- sqrt(farthest^2 + margin^2)
    link$inverse(link$link(estimate) + side * distance)
  }
  band <- list(lwr = pmin(limit(-1), estimate), upr = pmax(limit(1), estimate))
  exposures <- exp(latent$offset %||% (0 * weights))
  band <- with_rule_of_three(
    family, band, level, stats::weighted.mean(exposures, weights)
  )
  cbind(estimate, lwr = band$lwr, upr = band$upr)
}

#' The scale on which an average is moved and widened, and so stays in range
#'
#' @param family A `bayeskern_family`.
#' @return List, as from `link_functions()`, whose `link` is always finite.
#' @noRd
average_link <- function(family) {
  if (!is.null(family$classes)) family <- list(link = "logit")
  own <- link_functions(family)
  ends <- own$inverse(c(-Inf, Inf))
  replace(own, "link", list(function(mean) {
    own$link(pmin(pmax(mean, ends[1]), ends[2]))
  }))
}

#' Estimate the mean prediction of all the rows from the explained ones
#'
#' This is the regression estimator of survey sampling, on the scale of the
#' link. A regression imitates the predictions, and is known at every row. So
#' the sample has only to say by how much it misses, and only the residuals r
#' add to the variance, which is the sum of (1 - chance) (share r)^2.
#'
#' @param means Double matrix from `outcome_mean()`.
#' @inheritParams average_outcome
#' @param link List from `average_link()`.
#' @return A list of double vectors: the `estimate`, and its `variance` on the
#'   scale of the link.
#' @noRd
sampled_average <- function(means, latent, rows, regression, link) {
  linearised <- function(values, weights, chances) {
    centre <- link$link(column_averages(values, weights))
    slope <- pmax(link$slope(centre), .Machine$double.xmin)
    deviations <- t((t(values) - link$inverse(centre)) / slope)
    shares <- weights / sum(weights) * sqrt(1 - chances)
    list(centre = centre, errors = shares * deviations)
  }
  weights <- rows$response$case_weights[latent$complete]
  own <- linearised(means, weights, rows$chances[latent$complete])
  # The regression cannot tell at which other rows the formula is undefined.
  if (is.null(regression) || !all(latent$complete)) {
    estimate <- column_averages(means, weights)
    return(list(estimate = estimate, variance = colSums(own$errors^2)))
  }
  fitted <- regression(latent$mean)
  here <- linearised(fitted$here, weights, rows$chances)
  all <- do.call(linearised, fitted$all)
  list(
    estimate = link$inverse(all$centre + own$centre - here$centre),
    variance = colSums((own$errors - here$errors)^2) / fitted$freedom^2 +
      colSums(all$errors^2)
  )
}

#' Regress a sample's latent values on what is known of all the rows
#'
#' The auxiliary variables are the fitted values and `auxiliary_splines()`. That
#' is exact for a linear model, and nearly so for effects of pairs of inputs.
#'
#' @inheritParams average_outcome
#' @param inputs Character vector. The variables that move.
#' @return `NULL` if `rows` are not a sample. Or else a function of their latent
#'   means, which gives a list: the regression's mean outcomes `here`; for `all`
#'   the rows, a list of those `values`, their `weights` and `chances`; and the
#'   residuals' share of the degrees of `freedom`.
#' @noRd
auxiliary_regression <- function(fit, rows, inputs) {
  all <- rows$population
  if (is.null(all$fitted)) {
    return(NULL)
  }
  family <- outcome_family(fit)
  splines <- auxiliary_splines(fit$training$blueprint, rows, inputs)
  decomposed <- qr(cbind(
    1, latent_prediction(fit, rows$x, "none")$mean, splines(rows$x)
  ))
  values <- cbind(1, all$fitted, splines(all$x), all$response$offset %||% 0)
  weights <- case_weights(all$response)
  if (!has_link(family)) {
    # The mean of the predictions is then the prediction at the mean.
    values <- crossprod(weights, values) / sum(weights)
    weights <- 1
  }
  offset <- rows$response$offset %||% 0
  outcomes <- function(mean) outcome_mean(family, list(mean = mean))
  function(mean) {
    slopes <- rbind(qr.coef(decomposed, mean - offset), 1)
    list(
      here = outcomes(qr.fitted(decomposed, mean - offset) + offset),
      all = list(
        values = outcomes(values %*% replace(slopes, is.na(slopes), 0)),
        weights = weights, chances = all$chances %||% 1
      ),
      freedom = 1 - decomposed$rank / (nrow(mean) + 1)
    )
  }
}

#' Linear splines in the encoded columns, as many as a sample can bear
#'
#' The columns that move come first, then a line in each other column, and then
#' those columns' knots.
#'
#' @param blueprint List from `new_blueprint()`.
#' @inheritParams auxiliary_regression
#' @return A function of encoded inputs, which gives a double matrix.
#' @noRd
auxiliary_splines <- function(blueprint, rows, inputs) {
  used <- unlist(lapply(inputs, columns_using, blueprint = blueprint))
  moves <- vapply(blueprint$terms, function(term) any(term %in% used), NA)
  moves <- moves[blueprint$assign]
  most <- length(rows$places) %/% rows_per_auxiliary
  columns <- utils::head(order(!moves), most)
  knots <- lapply(columns, function(k) {
    deciles <- stats::quantile(rows$x[, k], 1:9 / 10, names = FALSE, type = 1)
    c(-Inf, setdiff(deciles, range(rows$x[, k])))
  })
  columns <- rep(columns, lengths(knots))
  knots <- unlist(knots)
  first <- moves[columns] | knots == -Inf
  affordable <- most_auxiliary_values %/% nrow(rows$population$x)
  kept <- utils::head(order(!first), min(most, max(sum(first), affordable)))
  function(x) {
    vapply(kept, function(k) pmax(x[, columns[k]], knots[k]), double(nrow(x)))
  }
}

#' The weighted mean of each column
#'
#' @param values Double matrix.
#' @param weights Double vector.
#' @return Double vector.
#' @noRd
column_averages <- function(values, weights) {
  unname(colSums(weights * values)) / sum(weights)
}

#' The limits of the mean prediction at a few rows
#'
#' @inheritParams average_outcome
#' @param few Integer vector. Which of the rows.
#' @param weights Double vector. Their weights.
#' @return Double matrix of two columns, in either order.
#' @noRd
limits_of_average <- function(fit, latent, few, weights, level) {
  family <- outcome_family(fit)
  x <- take_rows(latent$x, few)
  root <- unless_refused(joint_root(outcome_model(fit), x, "calibrated"), NULL)
  if (is.null(root)) {
    own <- mean_interval(family, latent_prediction(fit, x, "calibrated"), level)
    limits <- lapply(own[c("lwr", "upr")], column_averages, weights)
    return(do.call(cbind, limits))
  }
  joint <- list(mean = take_rows(outcome_latent(family, latent)$mean, few))
  joint$variance <- array(rowSums(root^2), dim(joint$mean))
  joint$covariance <- latent$covariance[few, , , drop = FALSE]
  margin <- stats::qt((1 + level) / 2, family$freedom)
  slopes <- average_slopes(family, joint, weights)
  t(vapply(seq_len(ncol(slopes)), function(k) {
    ends <- shifted_along(joint, root, slopes[, k], margin)
    vapply(ends, function(end) {
      column_averages(outcome_mean(family, end), weights)[k]
    }, 0)
  }, double(2)))
}

#' The slopes of the mean prediction by every latent value
#'
#' @inheritParams outcome_mean
#' @inheritParams column_averages
#' @return Double matrix with a row for each of the latent values, as in
#'   `joint_root()`, and a column for each of `outcome_mean()`. Only their
#'   ratios mean anything.
#' @noRd
average_slopes <- function(family, latent, weights) {
  if (identical(family$link, "identity")) {
    return(cbind(weights))
  }
  here <- outcome_mean(family, latent)
  do.call(rbind, lapply(seq_len(ncol(latent$mean)), function(k) {
    latent$mean[, k] <- latent$mean[, k] + outcome_slope_step * family$unit
    weights * (outcome_mean(family, latent) - here)
  }))
}

#' The posterior, given that one combination of the values is at its limits
#'
#' For a single row, or without a link, the mean prediction is then exactly at
#' its own limits.
#'
#' @param latent List from `latent_prediction()`.
#' @param root Double matrix from `joint_root()`.
#' @param slopes Double vector. The combination.
#' @param margin Number. The limits' distance, in standard deviations.
#' @return A list of two lists like `latent`.
#' @noRd
shifted_along <- function(latent, root, slopes, margin) {
  slopes <- slopes / max(abs(slopes), .Machine$double.xmin)
  direction <- crossprod(root, slopes)
  size <- sqrt(max(sum(direction^2), .Machine$double.xmin))
  move <- array(root %*% direction / size, dim(latent$mean))
  latent$variance <- pmax(latent$variance - move^2, 0)
  for (k in seq_len(ncol(move))[!is.null(latent$covariance)]) {
    latent$covariance[, , k] <- latent$covariance[, , k] - move * move[, k]
  }
  lapply(c(-1, 1), function(side) {
    replace(latent, "mean", list(latent$mean + side * margin * move))
  })
}

# The mean outcome of a set of rows, and how well it is known. Errors at
# different rows partly cancel, so this needs their joint posterior.

# That posterior is taken at this many rows. Fewer rows cancel less, so the
# limits err on the wide side.
most_joint_rows <- 100

# An outcome's slope is found over this share of the latent function's size.
outcome_slope_step <- 0.01

# A regression on a sample has this many rows for each auxiliary variable.
rows_per_auxiliary <- 10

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
  if (any(rows$chances < 1)) {
    rows$population$fitted <-
      latent_prediction(fit, rows$population$x, "none")$mean
  }
  rows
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
  margin <- stats::qnorm((1 + level) / 2) * average$error
  limit <- function(side) {
    farthest <- pmax(side * reach[, 1], side * reach[, 2], 0)
    distance <- sqrt(farthest^2 + margin^2)
    link$inverse(link$link(estimate) + side * distance)
  }
  cbind(
    estimate,
    lwr = pmin(limit(-1), estimate), upr = pmax(limit(1), estimate)
  )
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
#' @return A list of double vectors: the `estimate`, and its standard `error`
#'   on the scale of the link.
#' @noRd
sampled_average <- function(means, latent, rows, regression, link) {
  weights <- rows$response$case_weights[latent$complete]
  linearised <- function(values) {
    centre <- column_averages(values, weights)
    slope <- pmax(link$slope(link$link(centre)), .Machine$double.xmin)
    list(centre = centre, deviations = t((t(values) - centre) / slope))
  }
  own <- linearised(means)
  # The regression cannot tell at which other rows the formula is undefined.
  if (!is.null(regression) && all(latent$complete)) {
    fitted <- regression(latent$mean)
    theirs <- linearised(fitted$means)
    miss <- link$link(own$centre) - link$link(theirs$centre)
    own$centre <- link$inverse(link$link(fitted$average) + miss)
    own$deviations <- (own$deviations - theirs$deviations) / fitted$freedom
  }
  shares <- weights / sum(weights) * sqrt(1 - rows$chances[latent$complete])
  list(
    estimate = own$centre, error = sqrt(colSums((shares * own$deviations)^2))
  )
}

#' Regress a sample's latent values on what is known of all the rows
#'
#' The auxiliary variables are the fitted values, a linear spline in the columns
#' that move, and as many other columns as the sample can bear. That is exact
#' for a linear model, and nearly so if the moving inputs act additively.
#'
#' @inheritParams average_outcome
#' @param inputs Character vector. The variables that move.
#' @return `NULL` if `rows` are not a sample. Or else a function of their latent
#'   means, which gives a list: the regression's `means` of their outcomes, its
#'   `average` over all the rows, and its residuals' share of the `freedom`.
#' @noRd
auxiliary_regression <- function(fit, rows, inputs) {
  all <- rows$population
  if (is.null(all$fitted)) {
    return(NULL)
  }
  blueprint <- fit$training$blueprint
  columns <- unlist(lapply(inputs, columns_using, blueprint = blueprint))
  moves <- vapply(blueprint$terms, function(term) any(term %in% columns), NA)
  moves <- moves[blueprint$assign]
  count <- length(rows$places)
  splines <- lapply(which(moves), function(k) {
    knots <- stats::quantile(rows$x[, k], 0:9 / 10, names = FALSE, type = 1)
    knots <- setdiff(knots, max(rows$x[, k]))
    vapply(knots, pmax, double(nrow(all$x)), all$x[, k])
  })
  values <- do.call(cbind, c(list(1, all$fitted), splines, list(all$x)))
  most <- ceiling(count / rows_per_auxiliary)
  if (ncol(values) > most) values <- values[, seq_len(most), drop = FALSE]
  decomposed <- qr(take_rows(values, rows$places))
  offset <- rows$response$offset %||% 0
  weights <- case_weights(all$response)
  offsets <- all$response$offset %||% 0
  family <- outcome_family(fit)
  if (!has_link(family)) {
    # The mean of the predictions is then the prediction at the mean.
    values <- rbind(column_averages(values, weights))
    offsets <- sum(weights * offsets) / sum(weights)
    weights <- 1
  }
  function(mean) {
    slopes <- qr.coef(decomposed, mean - offset)
    everywhere <- values %*% replace(slopes, is.na(slopes), 0) + offsets
    here <- qr.fitted(decomposed, mean - offset) + offset
    list(
      means = outcome_mean(family, list(mean = here)),
      average =
        column_averages(outcome_mean(family, list(mean = everywhere)), weights),
      freedom = 1 - decomposed$rank / (count + 1)
    )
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

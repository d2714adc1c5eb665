# Plots that check a fit. Each is a function of the fit and of plot options.

# The leave-one-out posterior at the training rows, with its `kind` for an axis.
# Under the textbook's posterior an RVM keeps the vectors that all rows chose.
labelled_left_out <- function(fit, variance) {
  textbook <- variance == "textbook" || is.null(fit$calibration)
  kept <- if (textbook && length(fit$centre_rows) > 0) " (same vectors)"
  c(left_out(fit, variance), kind = paste0("Leave-one-out", kept))
}

# The same, or the fitted values of a model that cannot leave a row out.
checked_latent <- function(fit) {
  unless_refused(
    labelled_left_out(fit, variance_for_mean(fit)),
    c(fitted_latent(fit), kind = "Fitted")
  )
}

# Observed against predicted outcomes.
plot_observed <- function(fit, options) {
  y <- fit$training$response$y
  latent <- checked_latent(fit)
  fitted <- outcome_mean(outcome_family(fit), latent)[, 1]
  outcome <- outcome_label(fit)
  open_frame(
    options, c(fitted, y), c(fitted, y),
    xlab = paste(latent$kind, outcome), ylab = paste("Observed", outcome)
  )
  graphics::abline(0, 1, col = plot_colours(1), lwd = 2)
  line <- legend_entries("observed = predicted", plot_colours(1), lty = 1)
  draw_entries(options, line, draw_rows(fit, fitted, y))
}

# Observed shares against predicted probabilities. With more than two classes,
# every class's probability for every row counts.
plot_calibration <- function(fit, options, latent = checked_latent(fit)) {
  response <- fit$training$response
  shown <- shown_columns(length(fit$family$classes))
  bins <- calibration_bins(
    c(outcome_mean(outcome_family(fit), latent)[, shown]),
    c(outcome_columns(fit$family, response$y)[, shown]),
    rep(response$weights, length(shown)), options$level
  )
  open_frame(
    options, 0:1, 0:1,
    xlab = paste(latent$kind, probability_label(fit$family$classes[shown])),
    ylab = "Observed share in the training rows"
  )
  draw_calibration(bins, options)
}

# Standardised leave-one-out residuals, and a check of their distribution.
plot_residuals <- function(fit, options) {
  latent <- labelled_left_out(fit, options$variance)
  family <- outcome_family(fit)
  errors <- standardised_residuals(fit, latent)
  means <- outcome_mean(family, latent)
  predicted <- means[, ncol(means)]
  subject <- outcome_label(fit)
  if (ncol(means) == 2) subject <- probability_label(family$classes[2])
  if (ncol(means) > 2) {
    own <- outcome_columns(family, fit$training$response$y)
    errors <- rowSums(own * errors[, family$classes])
    predicted <- rowSums(own * means)
    subject <- probability_label("the true class")
  }
  with_panels(2, {
    open_frame(
      options, predicted[drawn_rows(fit)],
      c(-2, 2, Filter(is.finite, errors[drawn_rows(fit)])),
      xlab = paste(latent$kind, subject), ylab = "Standardised residual"
    )
    graphics::abline(h = c(0, -2, 2), lty = c(1, 3, 3), col = plot_colours(1))
    draw_rows(fit, predicted, errors)
    outcome_display(family, fit)$distribution(fit, options, latent)
  })
}

# The normal quantiles of the outcomes' places in their predictions.
plot_normal_scores <- function(fit, options, latent) {
  family <- outcome_family(fit)
  y <- fit$training$response$y
  latent$variance <- latent$variance %||% (0 * latent$mean)
  # A count's place is drawn within its step.
  places <- keeping_generator(outcome_cdf(family, latent, y))
  scores <- sort(normal_quantiles(places[drawn_rows(fit)]))
  expected <- stats::qnorm(stats::ppoints(length(scores)))
  open_frame(
    options, expected, c(expected, scores),
    xlab = "Normal quantile", ylab = "Quantile residual"
  )
  graphics::abline(0, 1, col = plot_colours(1))
  graphics::points(expected, scores, pch = 16, cex = 0.6, col = "grey35")
}

# Draw the shares from `calibration_bins()`, their intervals and the diagonal.
draw_calibration <- function(bins, options) {
  colour <- plot_colours(1)
  graphics::abline(0, 1, lty = 2, col = "grey35")
  graphics::segments(bins$fitted, bins$lower, y1 = bins$upper, col = colour)
  graphics::points(bins$fitted, bins$observed, pch = 16, col = colour)
  draw_legend(
    options,
    c(paste0("share, with ", 100 * options$level, "% interval"), "calibrated"),
    lty = 1:2, pch = c(16, NA), col = c(colour, "grey35")
  )
}

#' Compare probabilities with how often the events happened
#'
#' @param probabilities Double vector.
#' @param happened Logical vector.
#' @param weights Double vector.
#' @param level Number. The probability within each Jeffreys interval.
#' @return A data frame with a row for each tenth that has any weight: `fitted`,
#'   `observed`, `lower` and `upper`.
#' @noRd
calibration_bins <- function(probabilities, happened, weights, level) {
  sums <- rowsum(
    weights * cbind(1, probabilities, happened),
    pmin(floor(10 * probabilities), 9)
  )
  sums <- sums[sums[, 1] > 0, , drop = FALSE]
  limit <- function(tail) {
    stats::qbeta(tail, sums[, 3] + 0.5, sums[, 1] - sums[, 3] + 0.5)
  }
  data.frame(
    fitted = sums[, 2] / sums[, 1], observed = sums[, 3] / sums[, 1],
    lower = limit((1 - level) / 2), upper = limit((1 + level) / 2)
  )
}

# Draw each column of a matrix against the iterations of a search.
draw_trace <- function(options, values, labels = NULL, ...) {
  open_frame(
    options, seq_len(nrow(values)), values,
    xlab = "Iteration", cex.axis = 0.8, ...
  )
  colours <- plot_colours(ncol(values))
  symbols <- plot_symbols(ncol(values))
  graphics::matlines(
    values, type = "o", lty = 1, pch = symbols, cex = 0.6, col = colours
  )
  draw_legend(options, labels, lty = 1, pch = symbols, col = colours)
}

# The log evidence at each iteration.
plot_evidence <- function(fit, options) {
  evidence <- fit$trace$log_evidence
  if (length(evidence) == 0) evidence <- log_evidence(fit)
  draw_trace(options, cbind(evidence), ylab = "Log marginal likelihood")
}

# The learned hyperparameters at each iteration.
plot_hyperparameters <- function(fit, options) {
  learned <- intersect(names(fit$trace), names(fit$hyperparameters))
  if (length(learned) == 0) refuse_request(fit, "trace of its hyperparameters")
  labels <- with_columns(
    sub("^lengthscale[.]", "", learned),
    parameter_columns(fit$design$kernel, fit$training$blueprint$inputs, learned)
  )
  values <- as.matrix(fit$trace[learned])
  draw_trace(options, values, labels, log = "y", ylab = "Value")
}

# How well the data determine each weight.
plot_gammas <- function(fit, options) {
  gammas <- c(relevance_vectors(fit)$gamma, summary(fit)$basis_weights$gamma)
  gammas <- sort(gammas, decreasing = TRUE)
  subject <- if (is.null(fit$design$basis)) "Relevance vectors" else "Weights"
  open_frame(
    options, c(0.5, length(gammas) + 0.5), 0:1,
    xlab = paste0(subject, ", best determined first"),
    ylab = expression(gamma ~ "(0: set by the prior, 1: by the data)")
  )
  graphics::lines(gammas, type = "h", col = plot_colours(1))
  graphics::points(gammas, pch = 16, cex = 0.7, col = plot_colours(1))
}

# How fast the function may bend along each input.
plot_relevance <- function(fit, options) {
  relevance <- fit_relevance(fit)
  if (is.null(relevance)) {
    abort(
      "unsupported", "This fit's inputs share one lengthscale, or have none.",
      "{.code kern_rbf(ard = TRUE)} gives each its own.",
      "To see which inputs matter, use {.code plot(fit, \"importance\")}."
    )
  }
  label <- "Relevance (standard deviation / lengthscale)"
  draw_ranking(options, relevance, xlab = label)
}

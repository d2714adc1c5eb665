#' Observed against fitted outcomes
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_observed <- function(fit, options) {
  y <- fit$training$response$y
  fitted <- outcome_mean(fit$family, fitted_latent(fit))[, 1]
  outcome <- outcome_label(fit, typical = FALSE)
  open_frame(
    options, c(fitted, y), c(fitted, y),
    xlab = paste("Fitted", outcome), ylab = paste("Observed", outcome)
  )
  graphics::abline(0, 1, col = plot_colours(1), lwd = 2)
  draw_rows(fit, fitted, y)
  draw_legend(
    options,
    c("observed = fitted", circle_label(fit)),
    lty = c(1, NA), lwd = c(2, 1), pch = c(NA, 1), pt.cex = 1.6,
    col = c(plot_colours(1), "black")
  )
}

#' Observed shares against fitted probabilities
#'
#' With more than two classes, every class's probability for every row counts.
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_calibration <- function(fit, options) {
  response <- fit$training$response
  classes <- fit$family$classes
  shown <- if (length(classes) == 2) 2 else seq_along(classes)
  bins <- calibration_bins(
    c(outcome_mean(fit$family, fitted_latent(fit))[, shown]),
    c(outcome_columns(fit$family, response$y)[, shown]),
    rep(response$weights, length(shown)), options$level
  )
  subject <- if (length(classes) == 2) classes[2] else "a class"
  open_frame(
    options, 0:1, 0:1,
    xlab = paste("Fitted probability of", subject),
    ylab = "Observed share in the training rows"
  )
  draw_calibration(bins, options)
}

#' Draw observed shares, their intervals and the diagonal
#'
#' @param bins Data frame from `calibration_bins()`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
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

#' The log evidence at each iteration
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_evidence <- function(fit, options) {
  evidence <- fit$trace$log_evidence
  if (length(evidence) == 0) evidence <- log_evidence(fit)
  open_frame(
    options, seq_along(evidence), evidence,
    xlab = "Iteration", ylab = "Log marginal likelihood", cex.axis = 0.8
  )
  graphics::lines(
    evidence, type = "o", pch = 16, cex = 0.7, col = plot_colours(1)
  )
}

#' The learned hyperparameters at each iteration
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_hyperparameters <- function(fit, options) {
  learned <- intersect(names(fit$trace), names(fit$hyperparameters))
  if (length(learned) == 0) refuse_request(fit, "trace of its hyperparameters")
  paths <- as.matrix(fit$trace[learned])
  open_frame(
    options, seq_len(nrow(paths)), paths,
    log = "y", xlab = "Iteration", ylab = "Value", cex.axis = 0.8
  )
  colours <- plot_colours(length(learned))
  symbols <- class_symbols(learned)
  graphics::matlines(
    paths,
    type = "o", lty = 1, pch = symbols, cex = 0.6, col = colours
  )
  labels <- sub("^lengthscale[.]", "", learned)
  draw_legend(options, labels, lty = 1, pch = symbols, col = colours)
}

#' How well the data determine each weight
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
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

#' How much each input matters
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_relevance <- function(fit, options) {
  relevance <- input_relevance(fit$design$kernel, fit$training$x)
  if (is.null(relevance)) {
    abort(
      "unsupported", "This fit's inputs share one lengthscale, or have none.",
      "Fit it with {.code kern_rbf(ard = TRUE)} to learn which inputs matter."
    )
  }
  relevance <- utils::tail(sort(relevance), 30)
  defaults <- list(
    x = relevance, pch = 16, xlim = c(0, max(relevance)),
    labels = encodeString(names(relevance)),
    xlab = "Relevance (standard deviation / lengthscale)"
  )
  do.call(graphics::dotchart, utils::modifyList(defaults, options$frame))
}

#' Plot a fit
#'
#' The plot of the fit depends on the number of input variables:
#'
#' | Inputs | Regression | Classification |
#' |---|---|---|
#' | one | the curve, its band and prediction limits | probability curves |
#' | two numeric | the surface | the probability map with its boundary |
#' | more | observed against fitted | a calibration plot |
#'
#' Relevance vectors are circled. At most 3,000 training rows are drawn. Curves
#' are on the outcome's scale, for a row of typical precision, offset and
#' trials. Under an offset the rows are drawn as if they had that typical one.
#' Several outcomes get a panel each.
#'
#' @param x A fit, such as that of [rvm()].
#' @param which String. `"fit"` is described above; `"observed"` is its last row
#'   for any number of inputs; `"evidence"` is the log evidence at each
#'   iteration; `"hyperparameters"` is those that a Gaussian process learned, at
#'   each iteration; `"gamma"` is how well each weight is determined; and
#'   `"relevance"` is how much each input matters to [kern_auto()], or to a
#'   kernel with `ard = TRUE`.
#' @param level Number between 0 and 1. The probability within a band.
#' @param ... Arguments for [plot.default()], such as `main`. A curve or map is
#'   computed over `xlim` and `ylim`, if they are given.
#' @param draws Whole number, or 0. How many [posterior draws][draw_functions]
#'   to add to a regression curve. They use R's generator.
#' @param variance String. The error bars of a regression curve, as for
#'   [predict()][predict.bayeskern_fit].
#' @param legend Logical. Draw the legend?
#' @return `x`, invisibly.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' plot(fit)
#' plot(fit, draws = 5, variance = "textbook", xlim = c(0, 80))
#' plot(fit, "evidence")
#' plot(fit, "gamma")
#' plot(rvm(factor(yc) ~ xs + ys, MASS::synth.tr, kernel = kern_rbf(1)))
#' @export
plot.bayeskern_fit <- function(x, which = "fit", level = 0.95, ..., draws = 0,
                               variance = "calibrated", legend = TRUE) {
  fit <- check_fit(x)
  plots <- c(
    "fit", "observed", "evidence", "hyperparameters", "gamma", "relevance"
  )
  check_choice(which, plots, "which")
  check_probability(level, "level")
  check_choice(variance, variance_kinds, "variance")
  check_flag(legend, "legend")
  if (nobs(x) == 0) {
    abort("unsupported", "This fit has no rows: try {.fn draw_functions}.")
  }
  options <- list(
    level = level, draws = draws, variance = variance, legend = legend,
    frame = list(...)
  )
  draw <- switch(which,
    fit = fit_plotter(fit, options),
    observed = plotters(fit$family)$observed,
    evidence = plot_evidence,
    hyperparameters = plot_hyperparameters,
    gamma = plot_gammas,
    relevance = plot_relevance
  )
  check_count(draws, "draws", least = 0)
  if (draws > 0 && !identical(draw, plot_curve)) {
    abort(
      "unsupported", "{.arg draws} needs a regression curve over one input.",
      "{.fn draw_functions} gives draws at any inputs."
    )
  }
  draw(fit, options)
  invisible(x)
}

#' Choose the plot that suits a fit's inputs
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of `plot()`'s `level`, `draws`, `variance` and `legend`,
#'   and the user's arguments for the `frame`.
#' @return A function of the fit and `options`.
#' @noRd
fit_plotter <- function(fit, options) {
  variables <- fit$training$variables
  drawable <- vapply(input_limits(fit, options), is_span, NA) &
    !any(lengths(fit$training$blueprint$levels) > 0)
  plotters(fit$family)[[1 + length(variables) * all(drawable)]]
}

#' The plots that suit a family
#'
#' @param family A `bayeskern_family`.
#' @return A list of functions like that from `fit_plotter()`: of `observed`
#'   against fitted outcomes, over one input, and over two.
#' @noRd
plotters <- function(family) UseMethod("plotters")

#' @export
plotters.bayeskern_numbers <- function(family) {
  list(observed = plot_observed, plot_curve, plot_surface)
}

#' @export
plotters.bayeskern_classes <- function(family) {
  list(observed = plot_calibration, plot_probability_curves, plot_class_map)
}

#' The range over which each input is drawn
#'
#' @inheritParams fit_plotter
#' @return A list with a double vector of two for each variable: the user's
#'   limits, or else its range. It is `NA` if a training value is missing.
#' @noRd
input_limits <- function(fit, options) {
  variables <- fit$training$variables
  given <- list(options$frame$xlim, options$frame$ylim)[seq_along(variables)]
  Map(function(values, limits) {
    if (is.character(values) || anyNA(values)) {
      return(c(NA_real_, NA_real_))
    }
    range(as.double(if (is.null(limits)) values else limits))
  }, variables, given)
}

is_span <- function(limits) isTRUE(limits[1] < limits[2])

#' Draw the training rows, and circle the relevance vectors
#'
#' @param fit A `bayeskern_fit`.
#' @param x,y Vectors with the position of every training row.
#' @param symbols,colours Integer and character vectors, recycled over the rows.
#' @return `NULL`, invisibly.
#' @noRd
draw_rows <- function(fit, x, y, symbols = 19, colours = "grey35") {
  rows <- which(fit$training$response$weights > 0)
  rows <- sort(union(rows[private_sample(length(rows), 3000)], fit$centre_rows))
  size <- c(0.9, 0.6, 0.35)[findInterval(length(rows), c(0, 50, 400))]
  symbols <- rep_len(symbols, length(x))[rows]
  # Only the disc has a border, which makes it the larger at one size.
  graphics::points(
    x[rows], y[rows],
    pch = symbols, cex = size * ifelse(symbols == 19, 1, 1.3),
    col = rep_len(colours, length(x))[rows]
  )
  graphics::points(x[fit$centre_rows], y[fit$centre_rows], cex = 1.8, lwd = 1.3)
}

#' The last entry of a legend, for the circled rows
#'
#' @param fit A `bayeskern_fit`.
#' @return String, or `NULL` if no row is circled.
#' @noRd
circle_label <- function(fit) {
  if (length(fit$centre_rows) > 0) "relevance vector"
}

#' A plotting symbol for each class
#'
#' @param classes Character vector.
#' @return Integer vector.
#' @noRd
class_symbols <- function(classes) {
  rep_len(c(19L, 17L, 15L, 18L, 3L, 4L), length(classes))
}

#' Draw the training rows by class, and their legend
#'
#' @inheritParams draw_rows
#' @inheritParams fit_plotter
#' @return `NULL`, invisibly.
#' @noRd
draw_labelled_rows <- function(fit, x, y, options) {
  classes <- fit$family$classes
  symbols <- class_symbols(classes)
  colours <- plot_colours(length(classes))
  class <- class_numbers(fit$family, fit$training$response$y)
  draw_rows(fit, x, y, symbols[class], colours[class])
  draw_legend(
    options, c(classes, circle_label(fit)),
    pch = c(symbols, 1), col = c(colours, "black"),
    pt.cex = c(rep(0.9, length(classes)), 1.6)
  )
}

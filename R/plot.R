#' Plot a fit
#'
#' The plot of the fit depends on the number of input variables:
#'
#' | Inputs | Regression | Classification |
#' |---|---|---|
#' | one | the curve, its band and prediction limits | probability curves |
#' | a number and a factor | a curve for each level | the same, if two classes |
#' | two numeric | the surface | the probability map with its boundary |
#' | more | observed against predicted | a calibration plot |
#'
#' The last row uses [leave-one-out predictions][loo_predictions], wherever the
#' model has them. An RVM chose its vectors on all the rows, so even those
#' flatter it a little.
#'
#' Relevance vectors are circled. At most 3,000 training rows are drawn. Curves
#' are on the outcome's scale, for a row of typical precision, offset and
#' trials. Under an offset the rows are drawn as if they had that typical one.
#' Several outcomes get a panel each. A map has a key to its colours, and
#' `asp = 1` gives it equal scales. With more than two classes, each colour is
#' as deep as the likeliest class's lead over the next.
#'
#' @param x A fit, such as that of [rvm()].
#' @param which String.
#'   * `"fit"` is described above, and `"observed"` is the last row of the table
#'     for any number of inputs.
#'   * `"effects"` and `"importance"` draw [partial_effects()] and
#'     [input_importance()] on the training rows. Call those for more choices.
#'   * `"residuals"` is two panels: standardised leave-one-out residuals against
#'     their predictions, and a normal quantile plot or a calibration plot.
#'   * `"error"` is the standard error of the prediction over one or two numeric
#'     inputs. Of several probabilities, it is the largest.
#'   * `"evidence"` is the log evidence at each iteration, and
#'     `"hyperparameters"` is those that a Gaussian process learned.
#'   * `"gamma"` is how well each weight is determined.
#'   * `"relevance"` is how fast the function may bend along each input, under
#'     [kern_auto()] or `ard = TRUE`. That is not its importance.
#' @param level Number between 0 and 1. The probability within a band.
#' @param ... Arguments for [plot.default()], such as `main`. A curve or map is
#'   computed over `xlim` and `ylim`, if they are given.
#' @param draws Whole number, or 0. How many [posterior draws][draw_functions]
#'   to add to a regression curve. They use R's generator.
#' @param variance String. The kind of error bars, as for
#'   [predict()][predict.bayeskern_fit].
#' @param legend Logical. Draw the legend?
#' @return `x`, invisibly.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' plot(fit)
#' plot(fit, draws = 5, variance = "textbook", xlim = c(0, 80))
#' plot(fit, "residuals")
#' plot(fit, "evidence")
#' plot(fit, "gamma")
#' plot(rvm(factor(yc) ~ xs + ys, MASS::synth.tr, kernel = kern_rbf(1)))
#' @export
plot.bayeskern_fit <- function(x, which = "fit", level = 0.95, ..., draws = 0,
                               variance = "calibrated", legend = TRUE) {
  fit <- check_fit(x)
  plots <- c("fit", "observed", "residuals", "error", "effects", "importance")
  own <- c("evidence", "hyperparameters", "gamma", "relevance")
  check_choice(which, c(plots, own), "which")
  if (which %in% plots) require_rows(fit)
  check_probability(level, "level")
  # Leaving a row out has no augmented variance.
  kinds <- setdiff(variance_kinds, if (which == "residuals") "augmented")
  check_choice(variance, kinds, "variance")
  check_flag(legend, "legend")
  if (nobs(x) == 0) {
    abort("unsupported", "This fit has no rows: try {.fn draw_functions}.")
  }
  options <- list(
    level = level, draws = draws, variance = variance, legend = legend,
    frame = list(...), caller = parent.frame()
  )
  draw <- switch(which,
    fit = fit_plotter(fit, options),
    observed = plotters(fit$family)$observed,
    residuals = plot_residuals,
    error = plot_error,
    effects = plot_effects,
    importance = plot_importance,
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
#'   the user's arguments for the `frame`, and the environment of its `caller`.
#' @return A function of the fit and `options`.
#' @noRd
fit_plotter <- function(fit, options) {
  if (has_level_curves(fit)) {
    return(plot_level_curves)
  }
  plotters(fit$family)[[1 + drawable_inputs(fit, options)]]
}

#' How many inputs a fit has, if they are one or two numbers that vary
#'
#' @inheritParams fit_plotter
#' @return A number: 1, 2, or else 0.
#' @noRd
drawable_inputs <- function(fit, options) {
  drawable <- vapply(input_limits(fit, options), is_span, NA) &
    !any(lengths(fit$training$blueprint$levels) > 0)
  length(fit$training$variables) * all(drawable)
}

#' Explain a fit on its training rows, and draw that
#'
#' @inheritParams fit_plotter
#' @return A data frame, invisibly.
#' @noRd
plot_effects <- function(fit, options) {
  arguments <- list(fit, level = options$level)
  effects <- do.call(partial_effects, arguments, envir = options$caller)
  do.call(plot, c(list(effects, legend = options$legend), options$frame))
}

#' @rdname plot_effects
#' @noRd
plot_importance <- function(fit, options) {
  importance <- do.call(input_importance, list(fit), envir = options$caller)
  do.call(plot, c(list(importance), options$frame))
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
  rows <- drawn_rows(fit)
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

#' @rdname draw_rows
#' @return From `drawn_rows()`, an integer vector of the rows that are drawn.
#' @noRd
drawn_rows <- function(fit) {
  rows <- which(fit$training$response$weights > 0)
  sort(union(rows[private_sample(length(rows), 3000)], fit$centre_rows))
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

#' The marks of some groups of rows, and then that of any relevance vectors
#'
#' @param fit A `bayeskern_fit`.
#' @param groups Character vector.
#' @return A list of vectors: `labels`, `symbols`, `colours` and `sizes`.
#' @noRd
class_marks <- function(fit, groups) {
  labels <- c(groups, circle_label(fit))
  marks <- list(
    labels = labels, symbols = c(class_symbols(groups), 1),
    colours = c(plot_colours(length(groups)), "black"),
    sizes = c(rep(0.9, length(groups)), 1.6)
  )
  lapply(marks, utils::head, length(labels))
}

#' Draw the legend of such marks
#'
#' @inheritParams fit_plotter
#' @param marks List from `class_marks()`.
#' @return `NULL`.
#' @noRd
draw_marks <- function(options, marks) {
  draw_legend(
    options, marks$labels,
    pch = marks$symbols, col = marks$colours, pt.cex = marks$sizes
  )
}

#' Draw the training rows by class
#'
#' @inheritParams draw_rows
#' @return List from `class_marks()`.
#' @noRd
draw_labelled_rows <- function(fit, x, y) {
  marks <- class_marks(fit, fit$family$classes)
  class <- class_numbers(fit$family, fit$training$response$y)
  draw_rows(fit, x, y, marks$symbols[class], marks$colours[class])
  marks
}

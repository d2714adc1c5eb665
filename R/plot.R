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
#' model has them. The textbook's RVM keeps the vectors that it chose on all the
#' rows, which flatters it a little, and the axis then says "same vectors".
#'
#' Relevance vectors are circled. At most 3,000 training rows are drawn. Curves
#' are on the outcome's scale, for a row of typical precision, offset and
#' trials. Under an offset the rows are drawn as if they had that typical one.
#' Several outcomes get a panel each. A map has a key to its colours, and
#' `asp = 1` gives it equal scales. With more than two classes, each colour is
#' as deep as the likeliest class's lead over the next.
#'
#' @section The variogram:
#' This is for a regression by [gaussian_process()] or [rvm()], with
#' [kern_space()] or with at most three numeric inputs. Each point is half the
#' mean squared difference of the outcomes, less any `basis`, over the pairs of
#' rows in one of 15 bins of distance. The line is what the fitted process
#' expects of the same pairs; for an RVM that is its reference process. The bins
#' reach a third of the diagonal of the rows, of which at most 2,000 are used.
#' An anisotropic fit has a panel for each of its axes, with the pairs that lie
#' within 22.5 degrees of it.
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
#'   * `"variogram"` is described below.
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
  of_rows <- list(
    fit = plot_inputs, observed = plot_outcomes, residuals = plot_residuals,
    error = plot_error, effects = plot_effects, importance = plot_importance,
    variogram = plot_variogram
  )
  plots <- c(
    of_rows, evidence = plot_evidence, hyperparameters = plot_hyperparameters,
    gamma = plot_gammas, relevance = plot_relevance
  )
  check_choice(which, names(plots), "which")
  if (which %in% names(of_rows)) require_rows(fit)
  check_probability(level, "level")
  # Leaving a row out has no augmented variance.
  kinds <- setdiff(variance_kinds, if (which == "residuals") "augmented")
  check_choice(variance, kinds, "variance")
  check_flag(legend, "legend")
  check_count(draws, "draws", least = 0)
  if (nobs(x) == 0) {
    abort("unsupported", "This fit has no rows: try {.fn draw_functions}.")
  }
  options <- list(
    level = level, draws = draws, variance = variance, legend = legend,
    frame = list(...), caller = parent.frame()
  )
  axes <- if (which == "fit") input_axes(fit, options)
  if (draws > 0 && !is_regression_curve(fit, axes)) {
    abort(
      "unsupported", "{.arg draws} needs a regression curve over one input.",
      "The fit must have error bars.",
      "{.fn draw_functions} gives draws at any inputs."
    )
  }
  plots[[which]](fit, options)
  invisible(x)
}

# Compare a fit's outcomes with their predictions, as suits its family.
plot_outcomes <- function(fit, options) {
  outcome_display(fit$family, fit)$observed(fit, options)
}

# Draw the partial effects of a fit on its training rows.
plot_effects <- function(fit, options) {
  arguments <- list(fit, level = options$level)
  effects <- do.call(partial_effects, arguments, envir = options$caller)
  do.call(plot, c(list(effects, legend = options$legend), options$frame))
}

# Draw the importance of a fit's inputs on its training rows.
plot_importance <- function(fit, options) {
  importance <- do.call(input_importance, list(fit), envir = options$caller)
  do.call(plot, c(list(importance), options$frame))
}

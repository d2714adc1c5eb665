#' Evenly spaced values of a variable, of its own class
#'
#' @param values Numeric, date or time vector.
#' @param limits Double vector of two.
#' @param count Integer.
#' @return An increasing vector.
#' @noRd
grid_values <- function(values, limits, count) {
  as_quantity(seq(limits[1], limits[2], length.out = count), values)
}

#' The grid over a model's inputs
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @param count Integer. Points along each axis.
#' @return A list of one or two vectors, named by variable.
#' @noRd
input_axes <- function(fit, options, count) {
  Map(grid_values, fit$training$variables, input_limits(fit, options), count)
}

#' The curve over one input, with its band and prediction limits
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`.
#' @noRd
plot_curve <- function(fit, options) {
  # A seasonal curve needs many points, but each may cost a pass over the rows.
  count <- if (nobs(fit) > 5000) 300 else 1000
  grid <- list2DF(input_axes(fit, options, count))
  band <- typical_band(fit, grid, options)
  limits <- typical_band(fit, grid, options, interval = "prediction")
  draws <- if (options$draws > 0) {
    kind <- if (options$variance == "calibrated") "calibrated" else "textbook"
    inverse_link(fit$family, do.call(draw_functions, list(
      fit, grid, options$draws,
      variance = kind, offset = typical_conditions(fit)$offset
    )))
  }
  training <- fit$training
  y <- typical_outcomes(fit)
  colour <- plot_colours(1)
  open_frame(
    options, grid[[1]], c(limits[!is.na(limits)], draws, y),
    xlab = names(grid), ylab = outcome_label(fit)
  )
  draw_band(grid[[1]], band[, "lwr"], band[, "upr"], colour)
  if (!is.null(draws)) {
    graphics::matlines(
      as.double(grid[[1]]), draws, lty = 1, col = plot_colours(2)[2]
    )
  }
  graphics::matlines(
    as.double(grid[[1]]), limits, lty = c(1, 2, 2), lwd = c(2, 1, 1),
    col = colour
  )
  draw_rows(fit, training$variables[[1]], y)
  if (has_error_bars(fit)) draw_curve_legend(fit, options)
}

#' @rdname plot_curve
#' @noRd
draw_curve_legend <- function(fit, options) {
  share <- paste0(signif(100 * options$level, 3), "%")
  colours <- plot_colours(2)
  shown <- c(TRUE, TRUE, options$draws > 0, length(fit$centre_rows) > 0)
  draw_legend(
    options,
    c(paste(share, c("band", "prediction")), "draw", "relevance vector")[shown],
    lty = c(NA, 2, 1, NA)[shown], pch = c(15, NA, NA, 1)[shown], pt.cex = 1.6,
    col = c(grDevices::adjustcolor(colours[1], 0.25), colours, "black")[shown]
  )
}

#' The probabilities over one input, with their bands
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_probability_curves <- function(fit, options) {
  grid <- list2DF(input_axes(fit, options, 300))
  band <- typical_band(fit, grid, options, "prob")
  classes <- fit$family$classes
  colours <- plot_colours(length(classes))
  binary <- length(classes) == 2
  # With more classes, the rows of each lie on a line of their own, below 0.
  class <- class_numbers(fit$family, fit$training$response$y)
  heights <- if (binary) class - 1 else -0.2 * class / length(classes)
  open_frame(
    options, grid[[1]], c(0, 1, stats::na.omit(heights)),
    xlab = names(grid), yaxp = c(0, 1, 5),
    ylab = if (binary) paste("Probability of", classes[2]) else "Probability"
  )
  for (k in if (binary) 2 else seq_along(classes)) {
    column <- match(classes[k], colnames(band$fit))
    draw_band(grid[[1]], band$lwr[, column], band$upr[, column], colours[k])
    graphics::lines(grid[[1]], band$fit[, column], col = colours[k], lwd = 2)
  }
  marks <- draw_labelled_rows(fit, fit$training$variables[[1]], heights)
  draw_marks(options, marks)
}

# A curve is drawn for each level of a factor that has at most these.
most_level_curves <- 12

#' Has a fit one numeric input and one factor, and one curve for each level?
#'
#' @inheritParams plot_curve
#' @return `TRUE` or `FALSE`.
#' @noRd
has_level_curves <- function(fit) {
  variables <- fit$training$variables
  if (length(variables) != 2 || anyNA(variables)) {
    return(FALSE)
  }
  smooth <- continuous_inputs(fit$training$blueprint)
  counts <- lengths(lapply(variables, unique))
  along <- names(variables) %in% smooth
  sum(along) == 1 && counts[along] > 1 && counts[!along] <= most_level_curves &&
    length(fit$family$classes) <= 2
}

#' A curve with its band over one input, for each level of the other
#'
#' @inheritParams plot_curve
#' @return `NULL`.
#' @noRd
plot_level_curves <- function(fit, options) {
  variables <- fit$training$variables
  along <- continuous_inputs(fit$training$blueprint)
  by <- setdiff(names(variables), along)
  levels <- distinct_values(variables[[by]][fit$training$response$weights > 0])
  limits <- range(as.double(options$frame$xlim %||% variables[[along]]))
  axis <- grid_values(variables[[along]], limits, 300)
  bands <- lapply(seq_along(levels), function(k) {
    grid <- stats::setNames(list(axis, levels[rep(k, 300)]), c(along, by))
    mean_band(fit, list2DF(grid), options)
  })
  classes <- fit$family$classes
  y <- if (is.null(classes)) {
    typical_outcomes(fit)
  } else {
    class_numbers(fit$family, fit$training$response$y) - 1
  }
  label <- effect_label(list(class = classes[2]), outcome_label(fit))
  open_frame(
    options, axis, c(unlist(bands), y),
    xlab = along, ylab = label
  )
  marks <- class_marks(fit, paste(by, "=", levels))
  for (k in seq_along(levels)) {
    draw_band(axis, bands[[k]][, 2], bands[[k]][, 3], marks$colours[k])
    graphics::lines(axis, bands[[k]][, 1], col = marks$colours[k], lwd = 2)
  }
  own <- match(variables[[by]], levels)
  draw_rows(fit, variables[[along]], y, marks$symbols[own], marks$colours[own])
  draw_marks(options, marks)
}

#' The mean, or the second class's probability, with its confidence limits
#'
#' @inheritParams plot_curve
#' @param grid Data frame of inputs.
#' @return Double matrix of three columns. Without error bars, two are `NA`.
#' @noRd
mean_band <- function(fit, grid, options) {
  second <- fit$family$classes[2]
  if (is.null(second)) {
    return(typical_band(fit, grid, options))
  }
  band <- typical_band(fit, grid, options, "prob")
  do.call(cbind, lapply(band, function(part) part[, second]))
}

#' Predictions for a typical row, with limits that are `NA` if a model has none
#'
#' @inheritParams mean_band
#' @param type `NULL` for the outcome's mean, or `"prob"`.
#' @param interval String: `"confidence"` or `"prediction"`.
#' @return Double matrix of `fit`, `lwr` and `upr`; or for probabilities, a list
#'   of those three matrices.
#' @noRd
typical_band <- function(fit, grid, options, type = NULL,
                         interval = "confidence") {
  if (has_error_bars(fit)) {
    return(predict_typical(
      fit, grid, type,
      interval = interval, level = options$level, variance = options$variance
    ))
  }
  mean <- predict(fit, grid, type)
  band <- list(fit = mean, lwr = NA * mean, upr = NA * mean)
  if (is.null(type)) do.call(cbind, band) else band
}

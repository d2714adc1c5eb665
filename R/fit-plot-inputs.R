#' Evenly spaced values of a variable, of its own class
#'
#' @param values Numeric, date or time vector.
#' @param limits Double vector of two.
#' @param count Integer.
#' @return An increasing vector.
#' @noRd
grid_values <- function(values, limits, count) {
  grid <- seq(limits[1], limits[2], length.out = count)
  attributes(grid) <- attributes(unname(values))
  grid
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
  curves <- function(interval) {
    if (!has_error_bars(fit)) {
      return(cbind(fit = predict(fit, grid), lwr = NA, upr = NA))
    }
    predict_typical(
      fit, grid,
      interval = interval, level = options$level, variance = options$variance
    )
  }
  band <- curves("confidence")
  limits <- curves("prediction")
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
  band <- if (has_error_bars(fit)) {
    predict_typical(
      fit, grid, "prob",
      interval = "confidence", level = options$level,
      variance = options$variance
    )
  } else {
    curves <- predict(fit, grid, "prob")
    list(fit = curves, lwr = curves, upr = curves)
  }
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
  draw_labelled_rows(fit, fit$training$variables[[1]], heights, options)
}

#' Start a plot over two inputs
#'
#' @param options List of plot options, as `open_frame()` takes.
#' @param axes List from `input_axes()`.
#' @return `NULL`, invisibly.
#' @noRd
open_map <- function(options, axes) {
  open_frame(
    options, axes[[1]], axes[[2]],
    xlab = names(axes)[1], ylab = names(axes)[2]
  )
}

#' Fill the grid over two inputs with colours
#'
#' @param axes List from `input_axes()`.
#' @param colours Character vector, with the first axis varying fastest.
#' @return `NULL`, invisibly.
#' @noRd
draw_cells <- function(axes, colours) {
  palette <- unique(colours)
  raster <- grDevices::dev.capabilities("rasterImage")$rasterImage == "yes"
  graphics::image(
    as.double(axes[[1]]), as.double(axes[[2]]),
    matrix(match(colours, palette), length(axes[[1]])),
    col = palette, breaks = 0.5 + 0:length(palette), add = TRUE,
    useRaster = isTRUE(raster)
  )
}

#' Draw contours over two inputs
#'
#' @param axes List from `input_axes()`.
#' @param values Double vector, with the first axis varying fastest.
#' @param ... Arguments for `contour()`.
#' @return `NULL`.
#' @noRd
draw_contours <- function(axes, values, ...) {
  if (diff(range(values)) > 0) {
    graphics::contour(
      as.double(axes[[1]]), as.double(axes[[2]]),
      matrix(values, length(axes[[1]])),
      add = TRUE, ...
    )
  }
}

#' The fitted surface over two inputs
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_surface <- function(fit, options) {
  axes <- input_axes(fit, options, 150)
  values <- predict_typical(fit, expand.grid(axes))
  palette <- grDevices::hcl.colors(100, "YlGnBu", rev = TRUE)[1:64]
  steps <- seq(min(values), max(values), length.out = length(palette))
  open_map(options, axes)
  draw_cells(axes, palette[findInterval(values, steps)])
  draw_contours(axes, values, col = "grey20", labcex = 0.7)
  draw_rows(fit, fit$training$variables[[1]], fit$training$variables[[2]])
  draw_legend(
    options,
    c(paste("fitted", outcome_label(fit)), circle_label(fit)),
    lty = c(1, NA), pch = c(NA, 1), pt.cex = 1.6
  )
}

#' The probabilities over two inputs, with the decision boundary
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
plot_class_map <- function(fit, options) {
  axes <- input_axes(fit, options, 150)
  classes <- fit$family$classes
  probabilities <- predict_typical(
    fit, expand.grid(axes), "prob",
    variance = options$variance
  )[, classes]
  # Each cell has its likeliest class's colour, as deep as its lead.
  leads <- vapply(seq_along(classes), function(k) {
    probabilities[, k] - do.call(
      pmax, asplit(probabilities[, -k, drop = FALSE], 2)
    )
  }, double(nrow(probabilities)))
  tints <- t(255 - grDevices::col2rgb(plot_colours(length(classes)))) / 255
  open_map(options, axes)
  draw_cells(axes, grDevices::rgb(1 - 0.35 * pmax(leads, 0) %*% tints))
  for (k in seq_along(classes)) {
    draw_contours(axes, leads[, k], levels = 0, drawlabels = FALSE, lwd = 2)
  }
  if (length(classes) == 2) {
    draw_contours(
      axes, probabilities[, 2],
      levels = c(0.25, 0.75), lty = 2, labcex = 0.8
    )
  }
  variables <- fit$training$variables
  draw_labelled_rows(fit, variables[[1]], variables[[2]], options)
}

# Plots over two numeric inputs.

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
  palette <- unique(colours[!is.na(colours)])
  raster <- grDevices::dev.capabilities("rasterImage")$rasterImage == "yes"
  even <- vapply(axes, function(values) {
    gaps <- diff(as.double(values))
    isTRUE(all.equal(gaps, rep(gaps[1], length(gaps))))
  }, NA)
  graphics::image(
    as.double(axes[[1]]), as.double(axes[[2]]),
    matrix(match(colours, palette), length(axes[[1]])),
    col = palette, breaks = 0.5 + 0:length(palette), add = TRUE,
    useRaster = isTRUE(raster) && all(even)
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
  if (diff(range(values, finite = TRUE)) > 0 && all(lengths(axes) > 1)) {
    graphics::contour(
      as.double(axes[[1]]), as.double(axes[[2]]),
      matrix(values, length(axes[[1]])),
      add = TRUE, ...
    )
  }
}

#' Shade the grid over two inputs by some values, and draw their contours
#'
#' @inheritParams draw_contours
#' @return The key: a character vector of colours, named by round values.
#' @noRd
shade_values <- function(axes, values) {
  palette <- grDevices::hcl.colors(100, "YlGnBu", rev = TRUE)[1:64]
  limits <- range(values, finite = TRUE)
  steps <- seq(limits[1], limits[2], length.out = length(palette))
  draw_cells(axes, palette[findInterval(values, steps)])
  draw_contours(axes, values, col = "grey20", labcex = 0.7)
  ticks <- pretty(limits)
  ticks <- ticks[ticks >= limits[1] & ticks <= limits[2]]
  if (length(ticks) == 0) ticks <- limits[1]
  key <- palette[findInterval(ticks, steps)]
  stats::setNames(key, format(ticks, trim = TRUE))
}

#' Shade the grid over two inputs by its likeliest class, and draw the borders
#'
#' @param axes List from `input_axes()`.
#' @param probabilities Double matrix with a column for each class.
#' @return `NULL`.
#' @noRd
shade_classes <- function(axes, probabilities) {
  leads <- class_leads(probabilities)
  draw_cells(axes, class_tints(leads))
  for (k in seq_len(ncol(leads))) {
    draw_contours(axes, leads[, k], levels = 0, drawlabels = FALSE, lwd = 2)
  }
}

#' How far each class's probability is ahead of every other's
#'
#' @inheritParams shade_classes
#' @return Double matrix like `probabilities`.
#' @noRd
class_leads <- function(probabilities) {
  do.call(cbind, lapply(seq_len(ncol(probabilities)), function(k) {
    others <- asplit(probabilities[, -k, drop = FALSE], 2)
    probabilities[, k] - do.call(pmax, others)
  }))
}

#' The colour of the likeliest class, as deep as its lead
#'
#' @param leads Double matrix from `class_leads()`.
#' @return Character vector.
#' @noRd
class_tints <- function(leads) {
  tints <- t(255 - grDevices::col2rgb(plot_colours(ncol(leads)))) / 255
  grDevices::rgb(1 - 0.35 * pmax(leads, 0) %*% tints)
}

#' Draw a key to a map's colours, in the place of a legend
#'
#' @param options List of plot options, as `open_frame()` takes.
#' @param key Character vector of colours, named by what they stand for.
#' @param title String.
#' @param marks List from `class_marks()` that comes before it, or `NULL`.
#' @return `NULL`.
#' @noRd
draw_key <- function(options, key, title, marks = NULL) {
  none <- rep(NA, length(marks$labels) + 1)
  draw_legend(
    options, c(marks$labels, paste0(title, ":"), names(key)),
    pch = c(marks$symbols, NA, rep(22, length(key))), pt.bg = c(none, key),
    col = c(marks$colours, NA, rep("grey35", length(key))),
    pt.cex = c(marks$sizes, 1, rep(2, length(key)))
  )
}

#' Draw some values over a fit's two inputs, with its rows and a key
#'
#' @param fit A `bayeskern_fit`.
#' @inheritParams draw_key
#' @param count Integer. Points along each axis.
#' @param compute Function of a data frame of inputs that gives the values.
#' @return `NULL`, invisibly.
#' @noRd
draw_map <- function(fit, options, title, count, compute) {
  axes <- input_axes(fit, options, count)
  values <- compute(expand.grid(axes))
  open_map(options, axes)
  key <- shade_values(axes, values)
  draw_rows(fit, fit$training$variables[[1]], fit$training$variables[[2]])
  draw_key(options, key, title, class_marks(fit, character()))
}

#' The fitted surface over two inputs
#'
#' @inheritParams draw_map
#' @return `NULL`, invisibly.
#' @noRd
plot_surface <- function(fit, options) {
  title <- paste("fitted", outcome_label(fit))
  draw_map(fit, options, title, 150, function(grid) predict_typical(fit, grid))
}

#' The standard error over one numeric input, or two
#'
#' @inheritParams draw_map
#' @return `NULL`, invisibly.
#' @noRd
plot_error <- function(fit, options) {
  require_error_bars(fit)
  count <- drawable_inputs(fit, options)
  if (count == 0) {
    abort(
      "unsupported", "A map of the error needs one numeric input, or two.",
      "For more, see {.fn partial_effects}."
    )
  }
  classes <- fit$family$classes
  errors_at <- function(grid) {
    errors <- predict_typical(
      fit, grid, if (length(classes) > 0) "prob",
      se.fit = TRUE, variance = options$variance
    )$se.fit
    do.call(pmax, asplit(as.matrix(errors), 2))
  }
  subject <- if (length(classes) > 0) "probability" else outcome_label(fit)
  title <- paste("standard error of", subject)
  if (count == 2) {
    return(draw_map(fit, options, title, 80, errors_at))
  }
  grid <- list2DF(input_axes(fit, options, 300))
  errors <- errors_at(grid)
  open_frame(options, grid[[1]], c(0, errors), xlab = names(grid), ylab = title)
  graphics::lines(grid[[1]], errors, col = plot_colours(1), lwd = 2)
  draw_rows(fit, fit$training$variables[[1]], double(nrow(fit$training$x)))
}

#' The probabilities over two inputs, with the decision boundary
#'
#' @inheritParams draw_map
#' @return `NULL`, invisibly.
#' @noRd
plot_class_map <- function(fit, options) {
  axes <- input_axes(fit, options, 150)
  classes <- fit$family$classes
  probabilities <- predict_typical(
    fit, expand.grid(axes), "prob",
    variance = options$variance
  )[, classes]
  open_map(options, axes)
  shade_classes(axes, probabilities)
  if (length(classes) == 2) {
    draw_contours(
      axes, probabilities[, 2],
      levels = c(0.25, 0.75), lty = 2, labcex = 0.8
    )
    steps <- c(0, 0.25, 0.5, 0.75, 1)
    key <- class_tints(class_leads(cbind(1 - steps, steps)))
    title <- sprintf("P(%s)", classes[2])
  } else {
    steps <- c(0, 0.5, 1)
    key <- grDevices::grey(1 - 0.35 * steps)
    title <- "lead"
  }
  variables <- fit$training$variables
  marks <- draw_labelled_rows(fit, variables[[1]], variables[[2]])
  draw_key(options, stats::setNames(key, steps), title, marks)
}

#' Draw estimates along one input, with any limits
#'
#' Over a quantity they are a curve with a band, and over categories they are
#' points with bars. Each class, and each level of a second input, has its own.
#'
#' @param options List of plot options.
#' @param axes Named list of one or two vectors. Categories on the first axis
#'   are a character vector.
#' @param band List of the matrices `fit` and any `lwr` and `upr`, each like the
#'   `values` of `draw_map()`.
#' @param label String. The title of the vertical axis.
#' @param heights Double vector that this axis must span too.
#' @param ... Default arguments for `plot.default()`.
#' @return Data frame from `legend_entries()`, or `NULL` for a single curve.
#' @noRd
draw_estimates <- function(options, axes, band, label, heights, ...) {
  labels <- if (is.character(axes[[1]])) encodeString(axes[[1]])
  along <- if (is.null(labels)) axes[[1]] else seq_along(labels)
  open_frame(
    options, if (is.null(labels)) along else c(0.5, length(labels) + 0.5),
    c(unlist(band, use.names = FALSE), heights),
    xlab = names(axes)[1], ylab = label, xaxt = if (length(labels)) "n", ...
  )
  if (length(labels)) graphics::axis(1, along, labels)
  curves <- curve_names(axes, colnames(band$fit))
  colours <- plot_colours(length(curves))
  band <- lapply(band, matrix, nrow = length(along))
  for (k in seq_along(curves)) {
    known <- !is.na(band$fit[, k])
    own <- lapply(band, function(values) values[known, k])
    at <- as.double(along)[known]
    if (is.null(labels) && length(at) > 1) {
      if (!is.null(own$lwr)) draw_band(at, own$lwr, own$upr, colours[k])
      graphics::lines(at, own$fit, col = colours[k], lwd = 2)
    } else {
      if (length(labels)) at <- at + 0.6 * ((k - 0.5) / length(curves) - 0.5)
      graphics::segments(at, own$lwr, y1 = own$upr, col = colours[k], lwd = 2)
      graphics::points(at, own$fit, pch = 16, col = colours[k])
    }
  }
  if (length(curves) > 1) legend_entries(curves, colours, lty = 1)
}

# Name each curve by its level of any second input, and by any class.
curve_names <- function(axes, classes) {
  parts <- Map(paste, names(axes)[-1], "=", axes[-1])
  if (length(classes) > 1) parts <- c(parts, list(classes))
  join <- function(a, b) c(outer(a, b, paste, sep = ", "))
  Reduce(join, parts) %||% ""
}

# Name the probability of one class, or those of several.
probability_label <- function(classes) {
  if (length(classes) > 1) "probability" else paste("probability of", classes)
}

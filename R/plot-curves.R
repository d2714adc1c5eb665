#' Draw estimates over one input, with their limits
#'
#' Over a quantity they are a curve with a band, and over categories they are
#' points with bars. Each class, and each level of a second input, has its own.
#'
#' @param options List of plot options.
#' @param inputs Named list of one or two vectors: the inputs of each estimate.
#'   Categories are character vectors, and a second input is always one.
#' @param band List of the vectors `estimate`, `lwr`, `upr` and any `class`.
#' @param label String. The title of the vertical axis.
#' @param heights Double vector that this axis must span too.
#' @param ... Default arguments for `plot.default()`.
#' @return Data frame from `legend_entries()`, or `NULL` for a single curve.
#' @noRd
draw_estimates <- function(options, inputs, band, label, heights, ...) {
  along <- inputs[[1]]
  labels <- if (is.character(along)) unique(along)
  if (!is.null(labels)) along <- match(along, labels)
  open_frame(
    options, if (is.null(labels)) along else c(0.5, length(labels) + 0.5),
    c(band$estimate, band$lwr, band$upr, heights),
    xlab = names(inputs)[1], ylab = label, xaxt = if (length(labels)) "n", ...
  )
  if (length(labels)) graphics::axis(1, seq_along(labels), encodeString(labels))
  groups <- c(
    Map(paste, names(inputs)[-1], "=", inputs[-1]),
    if (length(unique(band$class)) > 1) list(band$class)
  )
  groups <- Reduce(function(a, b) paste(a, b, sep = ", "), groups) %||% ""
  curves <- split(seq_along(along), factor(groups, unique(groups)))
  colours <- plot_colours(length(curves))
  for (k in seq_along(curves)) {
    rows <- curves[[k]][order(along[curves[[k]]])]
    own <- lapply(band, `[`, rows)
    if (is.null(labels) && length(rows) > 1) {
      draw_band(along[rows], own$lwr, own$upr, colours[k])
      graphics::lines(along[rows], own$estimate, col = colours[k], lwd = 2)
    } else {
      dodge <- 0.6 * ((k - 0.5) / length(curves) - 0.5)
      at <- along[rows] + if (is.null(labels)) 0 else dodge
      graphics::segments(at, own$lwr, y1 = own$upr, col = colours[k], lwd = 2)
      graphics::points(at, own$estimate, pch = 16, col = colours[k])
    }
  }
  if (length(curves) > 1) legend_entries(names(curves), colours, lty = 1)
}

# Name the probability of one class, or those of several.
probability_label <- function(classes) {
  if (length(classes) > 1) "probability" else paste("probability of", classes)
}

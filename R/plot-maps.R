#' Draw values over a grid of two inputs, as colours and contours
#'
#' @param options List of plot options.
#' @param axes Named list of two increasing vectors.
#' @param values Double matrix with a row for each point of the grid, in which
#'   the first axis varies fastest. Several columns are the probabilities of the
#'   classes that name them.
#' @param label String. What a single column is.
#' @return Data frame from `legend_entries()`: the key to the colours.
#' @noRd
draw_map <- function(options, axes, values, label) {
  open_frame(
    options, axes[[1]], axes[[2]],
    xlab = names(axes)[1], ylab = names(axes)[2]
  )
  axes <- lapply(axes, as.double)
  if (ncol(values) > 1) {
    return(shade_classes(axes, values))
  }
  palette <- grDevices::hcl.colors(100, "YlGnBu", rev = TRUE)[1:64]
  limits <- range(values, finite = TRUE)
  steps <- seq(limits[1], limits[2], length.out = length(palette))
  draw_cells(axes, palette[findInterval(values, steps)])
  draw_contours(axes, values, col = "grey20", labcex = 0.7)
  ticks <- pretty(limits)
  ticks <- ticks[ticks >= limits[1] & ticks <= limits[2]]
  if (length(ticks) == 0) ticks <- limits[1]
  colour_key(label, ticks, palette[findInterval(ticks, steps)])
}

# Shade a map by its likeliest class, and draw the decision boundaries.
shade_classes <- function(axes, probabilities) {
  leads <- class_leads(replace(probabilities, is.na(probabilities), 0))
  draw_cells(axes, class_tints(leads))
  for (k in seq_len(ncol(leads))) {
    draw_contours(axes, leads[, k], levels = 0, drawlabels = FALSE, lwd = 2)
  }
  if (ncol(leads) > 2) {
    return(colour_key("lead", 0:2 / 2, grDevices::grey(1 - 0.35 * 0:2 / 2)))
  }
  draw_contours(axes, probabilities[, 2], levels = c(0.25, 0.75), lty = 2)
  steps <- 0:4 / 4
  colour_key(
    sprintf("P(%s)", colnames(probabilities)[2]), steps,
    class_tints(class_leads(cbind(1 - steps, steps)))
  )
}

# How far each column of a matrix is ahead of the largest of the others.
class_leads <- function(probabilities) {
  do.call(cbind, lapply(seq_len(ncol(probabilities)), function(k) {
    others <- asplit(probabilities[, -k, drop = FALSE], 2)
    probabilities[, k] - do.call(pmax, others)
  }))
}

# The colour of the likeliest class, as deep as its lead.
class_tints <- function(leads) {
  tints <- t(255 - grDevices::col2rgb(plot_colours(ncol(leads)))) / 255
  grDevices::rgb(1 - 0.35 * pmax(leads, 0) %*% tints)
}

# Fill each point of a grid with its own colour.
draw_cells <- function(axes, colours) {
  before <- options(preferRaster = TRUE)
  on.exit(options(before))
  palette <- unique(colours[!is.na(colours)])
  graphics::image(
    axes[[1]], axes[[2]], matrix(match(colours, palette), length(axes[[1]])),
    col = palette, breaks = 0.5 + 0:length(palette), add = TRUE
  )
}

# Draw the contours of values on a grid, unless they are flat.
draw_contours <- function(axes, values, ...) {
  if (diff(range(values, finite = TRUE)) > 0 && all(lengths(axes) > 1)) {
    heights <- matrix(values, length(axes[[1]]))
    graphics::contour(axes[[1]], axes[[2]], heights, add = TRUE, ...)
  }
}

# The entries of a legend that say which colours stand for which numbers.
colour_key <- function(title, values, colours) {
  rbind(
    legend_entries(paste0(title, ":")),
    legend_entries(format(values, trim = TRUE), pch = 22, cex = 2, bg = colours)
  )
}

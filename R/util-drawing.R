# What all plots share. Their `options` are a list: the user's arguments for the
# `frame`, and any of `plot()`'s `level`, `draws`, `variance` and `legend`, and
# the environment of its `caller`.

#' Start a plot, with the user's arguments in place of the defaults
#'
#' @param options List of plot options.
#' @param x,y Vectors that the axes must span.
#' @param ... Default arguments for `plot.default()`.
#' @return `NULL`, invisibly.
#' @noRd
open_frame <- function(options, x, y, ...) {
  # Devices refuse text that is invalid in its encoding, so it is escaped.
  given <- rapply(list(...), encodeString, "character", how = "replace")
  limits <- lapply(list(x = x, y = y), range, na.rm = TRUE)
  defaults <- c(limits, list(type = "n", las = 1), given)
  do.call(graphics::plot, utils::modifyList(defaults, options$frame))
}

# Colours that colour-blind readers can tell apart, as far as the count allows.
plot_colours <- function(count) {
  safe <- grDevices::palette.colors(8, "Okabe-Ito")[c(6, 7, 4, 8, 2, 3, 5)]
  unname(if (count > 7) grDevices::hcl.colors(count, "Dark 3") else safe)[
    seq_len(count)
  ]
}

# Plotting symbols to go with those colours.
plot_symbols <- function(count) rep_len(c(19, 17, 15, 18, 3, 4), count)

# The transparent colour of a band.
tint <- function(colour) grDevices::adjustcolor(colour, 0.25)

#' Describe some entries of a legend
#'
#' @param label Character vector, or `NULL`.
#' @param col,pch,lty,cex,bg Vectors of graphical parameters.
#' @return A data frame with a row for each entry, or `NULL` if there is none.
#' @noRd
legend_entries <- function(label, col = "grey20", pch = NA, lty = 0, cex = 0.9,
                           bg = NA) {
  if (length(label) > 0) data.frame(label, col, pch, lty, cex, bg)
}

# Draw a legend of any such entries.
draw_entries <- function(options, ...) {
  all <- rbind(...)
  draw_legend(
    options, all$label, col = all$col, pch = all$pch, lty = all$lty,
    pt.cex = all$cex, pt.bg = all$bg
  )
}

#' Draw a legend in one row above the plot, where it hides no data
#'
#' @param options List of plot options, as `open_frame()` takes.
#' @param labels Character vector.
#' @param ... Arguments for `legend()`.
#' @return `NULL`.
#' @noRd
draw_legend <- function(options, labels, ...) {
  if (isFALSE(options$legend) || length(labels) == 0) {
    return(NULL)
  }
  labels <- paste0(encodeString(labels), "  ")
  needed <- sum(graphics::strwidth(paste0(labels, "mmm"), "inches", cex = 0.8))
  room <- 1.1 * graphics::par("pin")[1]
  fits <- needed < 1.45 * room
  graphics::legend(
    "bottom",
    legend = labels, inset = c(0, 1), xpd = NA, bty = "n", seg.len = 1.5,
    cex = if (fits) 0.8 * min(1, room / needed) else 0.6,
    ncol = if (fits) length(labels) else ceiling(length(labels) / 3),
    x.intersp = 0.7, text.width = if (fits) NA, ...
  )
}

# Shade the band between two curves.
draw_band <- function(x, lower, upper, colour) {
  outline <- list(x = as.double(c(x, rev(x))), y = c(lower, rev(upper)))
  graphics::polygon(outline, col = tint(colour), border = NA)
}

# A page has at most so many panels, and a panel so many curves.
most_panels <- 16

#' Draw several panels as one figure, and then restore the layout
#'
#' @param count Integer. A single panel goes into the user's own layout.
#' @param code Any expression that draws them.
#' @return Its value.
#' @noRd
with_panels <- function(count, code) {
  if (count > 1) {
    before <- graphics::par(c("mfrow", "cex", "mar", "mgp"))
    on.exit(graphics::par(before))
    graphics::par(
      mfrow = rev(grDevices::n2mfrow(min(count, most_panels))),
      mar = c(3.5, 4, 1.8, 0.8), mgp = c(2.5, 0.7, 0)
    )
  }
  code
}

# What all plots share. Their `options` are a list: the user's arguments for the
# `frame`, and any of `plot()`'s `level`, `draws`, `variance` and `legend`, and
# the environment of its `caller`.

# Start a plot whose axes span `x` and `y`. The dots are defaults for
# `plot.default()`, which the user's arguments replace.
open_frame <- function(options, x, y, ...) {
  # Devices refuse text that is invalid in its encoding, so it is escaped.
  given <- rapply(list(...), encodeString, "character", how = "replace")
  limits <- lapply(list(x = x, y = y), range, na.rm = TRUE)
  # Long numbers would run into the axis's label, unless they lie along it.
  short <- max(abs(as.double(limits$y))) < 1e4
  defaults <- c(limits, list(type = "n", las = as.double(short)), given)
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

# A data frame of arguments for `legend()`, or `NULL` if there is no label.
legend_entries <- function(labels, col = "grey20", pch = NA, lty = 0, cex = 0.9,
                           bg = NA) {
  if (length(labels) > 0) {
    data.frame(labels, col, pch, lty, pt.cex = cex, pt.bg = bg)
  }
}

# Draw a legend of any such entries.
draw_entries <- function(options, ...) {
  do.call(draw_legend, c(list(options), rbind(...)))
}

# Draw a legend in one row above the plot, where it hides no data. The dots are
# for `legend()`.
draw_legend <- function(options, labels = NULL, ...) {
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

# Run `code` that draws `count` panels as one figure, and restore the layout. A
# single panel goes into the user's own layout.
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

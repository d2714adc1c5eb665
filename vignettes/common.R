# What the vignettes share: chunk options, and the look of their figures.
#
# The chunk option `panels = c(rows, columns)` lays several plots out as one
# figure, and `top` is the margin above each, in lines. Where pngquant is
# installed it shrinks the figures, which keeps the installed package under the
# 5 MB at which R CMD check complains.

knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 7, fig.height = 3.8, dpi = 70,
  panels = c(1, 1), top = 1.8,
  pngquant = if (nzchar(Sys.which("pngquant"))) "--nofs"
)
knitr::knit_hooks$set(pngquant = knitr::hook_pngquant)

knitr::knit_hooks$set(panels = function(before, options) {
  if (before) {
    graphics::par(mfrow = options$panels)
    graphics::par(
      mar = c(3.5, 3.8, options$top, 0.8), mgp = c(2.4, 0.6, 0), tcl = -0.3,
      cex = if (prod(options$panels) > 2) 0.75 else 0.85,
      las = 1, font.main = 1, cex.main = 1.1
    )
    # Safe for colour-blind readers: black, blue, red, green, pink and orange.
    grDevices::palette(grDevices::palette.colors()[c(1, 6, 7, 4, 8, 2)])
  }
  NULL
})

# Numbers in the text have three significant digits.
knitr::knit_hooks$set(inline = function(x) {
  if (is.double(x)) x <- ifelse(x == round(x), x, signif(x, 3))
  toString(vapply(x, format, "", big.mark = ",", scientific = 3))
})

# What the vignettes share: the size, margins and type of their figures. Layouts
# and colours belong in the visible code, so that a reader's copy has them too.
#
# The chunk option `top` is the margin above each plot, in lines, and `points`
# is the size of the type. Where pngquant is installed it shrinks each figure to
# 24 colours, which keeps the installed package under the 5 MB at which
# R CMD check complains.

knitr::opts_chunk$set(
  collapse = TRUE, comment = "#>", fig.width = 7, fig.height = 3.8, dpi = 64,
  top = 1.8, points = 10.5,
  pngquant = if (nzchar(Sys.which("pngquant"))) "--nofs --speed 1 24"
)
knitr::opts_hooks$set(points = function(options) {
  replace(options, "dev.args", list(list(pointsize = options$points)))
})
knitr::knit_hooks$set(pngquant = knitr::hook_pngquant)

knitr::knit_hooks$set(top = function(before, options) {
  if (before) {
    graphics::par(
      mar = c(3.5, 3.8, options$top, 0.8), mgp = c(2.4, 0.6, 0), tcl = -0.3,
      las = 1, font.main = 1, cex.main = 1.1
    )
  }
  NULL
})

# Numbers in the text have three significant digits.
knitr::knit_hooks$set(inline = function(x) {
  if (is.double(x)) x <- ifelse(x == round(x), x, signif(x, 3))
  toString(vapply(x, format, "", big.mark = ",", scientific = 3))
})

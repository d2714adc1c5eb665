#' Plot a kernel or a basis
#'
#' Without `inputs`, a kernel is drawn as the curve \eqn{k(x, z)} over one
#' numeric input \eqn{x}, for each \eqn{z} in `at`. With `inputs` of any kind,
#' their Gram matrix is drawn. Hyperparameters that have no value take those
#' from which a model would start. A basis is drawn as a curve for each
#' function, with any centres placed over `xlim`.
#'
#' @param x A [kernel][kernels] or a [basis][bases].
#' @param inputs `NULL`, or inputs as for [kernel_matrix()].
#' @param at Numeric vector. The values of \eqn{z}.
#' @param xlim Numeric vector of two. The range of the input.
#' @param ... Arguments for [plot.default()] or [image()], such as `main`.
#' @return `x`, invisibly.
#' @examples
#' plot(kern_matern(1, nu = 1.5))
#' plot(kern_rbf(2) * kern_periodic(1, period = 1), at = 0)
#' plot(kern_rbf(), iris[1:4])
#'
#' plot(basis_polynomial(9))
#' plot(basis_gaussian(11))
#' plot(basis_sigmoid(11))
#' @order 1
#' @export
plot.bayeskern_kernel <- function(x, inputs = NULL, at = c(-1, 0.5),
                                  xlim = c(-3, 3), ...) {
  options <- list(frame = list(...))
  if (!is.null(inputs)) {
    given <- given_inputs(list(inputs = inputs), input_readers(x))
    draw_gram(started_values(x, given), options)
    return(invisible(x))
  }
  check_argument(is_finite_numbers(at), at, "at", "finite numbers")
  if (!all(kinds_taken(input_readers(x)) %in% c("numbers", "anything"))) {
    abort(
      "argument", "This kernel does not take numbers, so it has no curve.",
      "Give {.arg inputs} to draw their Gram matrix."
    )
  }
  grid <- curve_grid(xlim)
  given <- given_inputs(list(at = as.vector(at), xlim = grid), input_readers(x))
  colours <- draw_curves(
    grid, t(started_values(x, given)), "k(x, z)", options
  )
  labels <- paste("z =", signif(at, 3))
  draw_legend(options, labels, lty = 1, lwd = 2, col = colours)
  invisible(x)
}

# The kernel matrix between the first and last sets of `given_inputs()`, with
# starting values for what a model would learn.
started_values <- function(kernel, given) {
  x <- given$sets[[length(given$sets)]]
  check_memory(2 * nrow(x)^2, "This plot", "Use a sample of the inputs.")
  kernel <- prepare_kernel(kernel, x, given$blueprint)
  # This settles a variance left NULL at 1, as in kernel_matrix().
  kernel <- with_parameters(kernel, kernel_parameters(kernel)$value)
  values <- kernel_values(with_starting_values(kernel, x), given$sets[[1]], x)
  replace(values, !is.finite(values), NA)
}

# The inputs at which curves are drawn.
curve_grid <- function(xlim) {
  check_argument(
    is_finite_numbers(xlim) && length(xlim) == 2 && xlim[1] < xlim[2],
    xlim, "xlim", "two increasing numbers"
  )
  seq(xlim[1], xlim[2], length.out = 601)
}

# Draw each column of `values`, and return their colours.
draw_curves <- function(grid, values, label, options) {
  count <- ncol(values)
  colours <- plot_colours(count)
  # Curves have an order, which a scale of lightness shows to every reader.
  if (count > 7) colours <- grDevices::hcl.colors(count + 1)[seq_len(count)]
  open_frame(
    options, grid, c(0, values[is.finite(values)]),
    xlab = "x", ylab = label
  )
  graphics::matlines(grid, values, lty = 1, lwd = 2, col = colours)
  colours
}

# Draw a Gram matrix, with its first row at the top.
draw_gram <- function(gram, options) {
  edges <- 0:nrow(gram) + 0.5
  palette <- grDevices::hcl.colors(65, "YlGnBu", rev = TRUE)
  raster <- grDevices::dev.capabilities("rasterImage")$rasterImage == "yes"
  defaults <- list(
    x = edges, y = edges, z = t(gram), ylim = rev(range(edges)), col = palette,
    xlab = "Input z", ylab = "Input x", las = 1, useRaster = isTRUE(raster)
  )
  do.call(graphics::image, utils::modifyList(defaults, options$frame))
  graphics::box()
  limits <- range(gram, na.rm = TRUE)
  levels <- seq(limits[1], limits[2], length.out = 5)
  draw_legend(
    options,
    as.character(signif(zapsmall(levels, 3), 2)),
    pch = 22, pt.cex = 1.8, pt.bg = palette[1 + 16 * 0:4]
  )
}

#' How the outcomes of a fit are drawn
#'
#' @param family The fit's `bayeskern_family`.
#' @param fit A `bayeskern_fit` to one outcome, with its rows.
#' @return A list of:
#'   * `label`: a string that names the mean outcome of a typical row;
#'   * `heights`: where each training row lies on that axis, whose `ticks` may
#'     be given as for `yaxp`;
#'   * `classes`: a factor with the class of each row, or `NULL`;
#'   * `observed` and `distribution`: functions like `plot_calibration()`, that
#'     compare the outcomes with their predicted means and distributions.
#' @noRd
outcome_display <- function(family, fit) UseMethod("outcome_display")

# Each row is drawn as if it had the typical offset.
#' @export
outcome_display.bayeskern_numbers <- function(family, fit) {
  response <- fit$training$response
  shown <- list(
    label = outcome_label(fit), heights = response$y,
    observed = plot_observed, distribution = plot_normal_scores
  )
  if (!is.null(response$offset)) {
    typical <- typical_conditions(fit)$offset
    linked <- link_functions(family)$link(response$y)
    shown$heights <- inverse_link(family, linked + typical - response$offset)
    shown$label <- sprintf("%s at an offset of %.3g", shown$label, typical)
  }
  shown
}

# Of more than two classes, the rows of each lie on a line of its own below 0.
#' @export
outcome_display.bayeskern_classes <- function(family, fit) {
  classes <- factor(fit$training$response$y, family$classes)
  count <- nlevels(classes)
  class <- as.integer(classes)
  list(
    label = probability_label(family$classes[shown_columns(count)]),
    heights = if (count == 2) class - 1 else -0.2 * class / count,
    ticks = c(0, 1, 5), classes = classes,
    observed = plot_calibration, distribution = plot_calibration
  )
}

# The name of a fit's outcome. With trials, that is a share.
outcome_label <- function(fit) {
  blueprint <- fit$training$blueprint
  if (is.null(fit$training$response$trials)) {
    blueprint$outcome
  } else {
    paste("share of", blueprint$outcome_columns[1])
  }
}

# Draw the training rows at `x` and `y`, coloured by any factor of `groups`, and
# circle the relevance vectors. Gives the entries of the legend.
draw_rows <- function(fit, x, y, groups = NULL) {
  rows <- drawn_rows(fit)
  size <- c(0.9, 0.6, 0.35)[findInterval(length(rows), c(0, 50, 400))]
  count <- nlevels(groups)
  marks <-
    legend_entries(levels(groups), plot_colours(count), plot_symbols(count))
  symbol <- marks$pch[groups[rows]] %||% 19
  colour <- marks$col[groups[rows]] %||% "grey35"
  censoring <- fit$training$response$censoring[rows]
  if (!is.null(censoring)) {
    # A triangle points to the side on which the outcome lies.
    symbol <- c(6, 19, 2)[2 + sign(censoring)]
    marks <- rbind(marks, legend_entries("censored", pch = min(symbol)))
  }
  # Only the disc has a border, which makes it the larger at one size.
  size <- size * ifelse(symbol == 19, 1, 1.3)
  graphics::points(x[rows], y[rows], pch = symbol, cex = size, col = colour)
  circled <- fit$centre_rows
  graphics::points(x[circled], y[circled], cex = 1.8, lwd = 1.3)
  label <- if (length(circled) > 0) "relevance vector"
  rbind(marks, legend_entries(label, pch = 1, cex = 1.6))
}

# The rows that are drawn: a sample, and all the relevance vectors.
drawn_rows <- function(fit) {
  rows <- which(fit$training$response$weights > 0)
  sort(union(rows[private_sample(length(rows), 3000)], fit$centre_rows))
}

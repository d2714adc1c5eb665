# The plots of `partial_effects()` and `input_importance()`.

# A chart ranks at most so many inputs.
most_charted_inputs <- 30

#' @rdname partial_effects
#' @param legend Logical. Draw the legend?
#' @export
plot.bayeskern_effects <- function(x, ..., legend = TRUE) {
  check_flag(legend, "legend")
  keys <- x[names(x) %in% c("input", "outcome")]
  panels <- split(seq_len(nrow(x)), first_equal_key(keys))
  options <- list(legend = legend, frame = list(...))
  with_panels(length(panels), for (rows in panels) {
    panel <- lapply(x, `[`, rows)
    set <- attr(x, "sets")[[panel$input[1]]] %||% panel$input[1]
    alike <- if (is.null(x$outcome)) TRUE else x$outcome == panel$outcome[1]
    scene <- list(
      inputs = set, deciles = attr(x, "deciles"),
      heights = unlist(x[alike, c("estimate", "lwr", "upr")]),
      label = effect_label(panel, attr(x, "label"))
    )
    draw_effect(panel, scene, options)
  })
  invisible(x)
}

#' Take part of an explanation, with what its plot needs
#'
#' @param x A `bayeskern_effects` or a `bayeskern_importance`.
#' @param ... For the method of data frames.
#' @return An object like `x` if it has all the columns, or else a plain one.
#' @rawNamespace S3method("[", bayeskern_effects, take_explanation)
#' @rawNamespace S3method("[", bayeskern_importance, take_explanation)
#' @noRd
take_explanation <- function(x, ...) {
  part <- as.data.frame(x)[...]
  if (is.data.frame(part) && all(names(x) %in% names(part))) {
    own <- setdiff(names(attributes(x)), c("names", "row.names"))
    attributes(part)[own] <- attributes(x)[own]
  }
  part
}

#' For each row of a table, the place of the first that equals it
#'
#' @param keys Data frame.
#' @return Integer vector.
#' @noRd
first_equal_key <- function(keys) {
  first_equal_row(do.call(cbind, lapply(keys, function(key) match(key, key))))
}

#' Name what a panel of effects shows
#'
#' @param panel List of the columns of `partial_effects()`, for one input.
#' @param label String that names the fit's outcome, or `NULL`.
#' @return String.
#' @noRd
effect_label <- function(panel, label) {
  classes <- unique(panel$class)
  if (length(classes) > 0) {
    if (length(classes) > 1) "Probability" else paste("Probability of", classes)
  } else {
    c(panel$outcome, label, "Prediction")[1]
  }
}

#' Draw the effect of one input, or of two
#'
#' Two quantities give a map. Otherwise one input is along the axis, and there
#' is a curve for each class and for each level of any other.
#'
#' @inheritParams effect_label
#' @param scene List: the names of the `inputs`, the `deciles` of quantities,
#'   the `heights` that the axis must span, and its `label`.
#' @param options List of plot options, as `open_frame()` takes.
#' @return `NULL`, invisibly.
#' @noRd
draw_effect <- function(panel, scene, options) {
  axes <- Map(function(name, suffix) {
    value <- panel[[paste0("value", suffix)]] %||% NA
    level <- panel[[paste0("level", suffix)]]
    if (anyNA(value)) level else as_quantity(value, scene$deciles[[name]])
  }, scene$inputs, c("", "2")[seq_along(scene$inputs)])
  axes <- axes[order(vapply(axes, is.character, NA))]
  if (length(axes) == 2 && !is.character(axes[[2]])) {
    return(draw_effect_map(panel, axes, scene, options))
  }
  groups <- c(
    Map(paste, names(axes)[-1], axes[-1], MoreArgs = list(sep = " = ")),
    if (length(unique(panel$class)) > 1) list(panel$class)
  )
  groups <- Reduce(function(a, b) paste(a, b, sep = ", "), groups)
  draw_effect_curves(panel, axes[1], groups, scene, options)
}

#' @rdname draw_effect
#' @param axes Named list with a vector for each input: its value in each row.
#' @param groups Character vector that names each row's curve, or `NULL`.
#' @noRd
draw_effect_curves <- function(panel, axes, groups, scene, options) {
  along <- axes[[1]]
  labels <- if (is.character(along)) unique(along)
  if (!is.null(labels)) along <- match(along, labels)
  open_frame(
    options, if (is.null(labels)) along else c(0.5, length(labels) + 0.5),
    scene$heights,
    xlab = names(axes), ylab = scene$label, xaxt = if (length(labels)) "n"
  )
  groups <- groups %||% rep("", length(along))
  curves <- split(seq_along(along), factor(groups, unique(groups)))
  colours <- plot_colours(length(curves))
  for (k in seq_along(curves)) {
    rows <- curves[[k]][order(along[curves[[k]]])]
    own <- lapply(panel, `[`, rows)
    if (is.null(labels)) {
      draw_band(along[rows], own$lwr, own$upr, colours[k])
      graphics::lines(along[rows], own$estimate, col = colours[k], lwd = 2)
    } else {
      at <- along[rows] + 0.6 * ((k - 0.5) / length(curves) - 0.5)
      graphics::segments(at, own$lwr, y1 = own$upr, col = colours[k], lwd = 2)
      graphics::points(at, own$estimate, pch = 16, col = colours[k])
    }
  }
  if (is.null(labels)) {
    ticks <- as.double(scene$deciles[[names(axes)]])
    graphics::rug(ticks, quiet = TRUE)
  } else {
    graphics::axis(1, seq_along(labels), encodeString(labels))
  }
  if (length(curves) > 1) {
    draw_legend(options, names(curves), lty = 1, lwd = 2, col = colours)
  }
}

#' @rdname draw_effect
#' @noRd
draw_effect_map <- function(panel, axes, scene, options) {
  points <- lapply(axes, as.double)
  axes <- lapply(axes, distinct_values)
  places <- Map(match, points, lapply(axes, as.double))
  classes <- unique(panel$class)
  # Cells whose rows were taken out of the table stay blank.
  estimates <- matrix(NA_real_, prod(lengths(axes)), max(length(classes), 1))
  estimates[cbind(
    places[[1]] + length(axes[[1]]) * (places[[2]] - 1),
    match(panel$class %||% 1, classes %||% 1)
  )] <- panel$estimate
  open_map(options, axes)
  if (length(classes) > 1) {
    shade_classes(axes, replace(estimates, is.na(estimates), 0))
    draw_legend(options, classes, pch = 15, col = plot_colours(length(classes)))
  } else {
    draw_key(options, shade_values(axes, c(estimates)), scene$label)
  }
}

#' @rdname input_importance
#' @export
plot.bayeskern_importance <- function(x, ...) {
  outcomes <- x$outcome %||% rep("", nrow(x))
  rows <- if (isTRUE(attr(x, "held_out"))) "held-out" else "training"
  label <- sprintf(
    "Rise in %s when shuffled (%s rows)", attr(x, "loss") %||% "loss", rows
  )
  with_panels(length(unique(outcomes)), for (outcome in unique(outcomes)) {
    own <- x[outcomes == outcome, ]
    draw_ranking(
      list(frame = list(...)), stats::setNames(own$importance, own$input),
      2 * own$sd,
      xlab = label, main = outcome
    )
  })
  invisible(x)
}

#' Draw the largest of some named values, from the top down
#'
#' @inheritParams draw_effect
#' @param values Named double vector.
#' @param margins Double vector. The half widths of their bars.
#' @param ... Default arguments for `plot.default()`.
#' @return `NULL`, invisibly.
#' @noRd
draw_ranking <- function(options, values, margins = 0 * values, ...) {
  shown <- rev(utils::head(order(-values), most_charted_inputs))
  labels <- encodeString(names(values)[shown])
  limits <- values[shown] + outer(margins[shown], c(-1, 1))
  sides <- graphics::par("mai")
  needed <- max(graphics::strwidth(labels, "inches")) + 0.3
  sides[2] <- max(sides[2], min(needed, graphics::par("fin")[1] / 2))
  before <- graphics::par(mai = sides)
  on.exit(graphics::par(before))
  places <- seq_along(shown)
  open_frame(
    options, range(0, limits, finite = TRUE), c(0.5, length(shown) + 0.5),
    ylab = "", yaxt = "n", ...
  )
  graphics::axis(2, places, labels, las = 1, tick = FALSE, gap.axis = -1)
  graphics::abline(h = places, v = 0, lty = 3, col = "grey")
  colour <- plot_colours(1)
  graphics::segments(limits[, 1], places, limits[, 2], col = colour, lwd = 2)
  graphics::points(values[shown], places, pch = 16, col = colour)
}

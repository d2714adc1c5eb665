# The plots of `partial_effects()` and `input_importance()`.

# A chart ranks at most so many inputs.
most_charted_inputs <- 30

#' @rdname partial_effects
#' @param legend Logical. Draw the legend?
#' @export
plot.bayeskern_effects <- function(x, ..., legend = TRUE) {
  check_flag(legend, "legend")
  keys <- x[names(x) %in% c("input", "outcome")]
  keys <- do.call(paste, lapply(keys, function(key) match(key, key)))
  panels <- split(as.data.frame(x), factor(keys, unique(keys)))
  options <- list(legend = legend, frame = list(...))
  with_panels(length(panels), for (panel in panels) {
    draw_entries(options, draw_effect(options, panel, x))
  })
  invisible(x)
}

# Draw the `panel` of a table of `effects` that is for one input, or one pair,
# and one outcome. Gives the entries of its legend.
draw_effect <- function(options, panel, effects) {
  grid <- effect_grid(panel, effects)
  classes <- colnames(grid$band$fit)
  label <- c(panel$outcome, attr(effects, "label"), "Prediction")[1]
  if (length(classes) > 0) label <- probability_label(classes)
  contrast <- attr(effects, "contrast") %||% "none"
  if (contrast != "none") label <- paste0(label, ", ", contrast)
  if (length(grid$axes) == 2 && !is.character(grid$axes[[2]])) {
    if (contrast != "none" && length(classes) > 1) {
      abort("unsupported", "A map shows one class's contrast: take its rows.")
    }
    key <- draw_map(options, grid$axes, grid$band$fit, label)
    colours <- plot_colours(length(classes))
    marks <- if (length(classes) > 1) legend_entries(classes, colours, 15)
    return(rbind(marks, key))
  }
  # All the panels of one outcome have the same scale.
  alike <- (effects$outcome %||% "") == (panel$outcome[1] %||% "")
  heights <- unlist(effects[alike, c("estimate", "lwr", "upr")])
  key <- draw_estimates(options, grid$axes, grid$band, label, heights)
  no_effect <- switch(contrast, difference = 0, ratio = 1)
  graphics::abline(h = no_effect, lty = 3, col = "grey35")
  deciles <- attr(effects, "deciles")[[names(grid$axes)[1]]]
  graphics::rug(as.double(deciles), quiet = TRUE)
  key
}

# A panel as the `axes` and `band` of `draw_estimates()`, with quantities before
# categories. Points that the table lacks are `NA`.
effect_grid <- function(panel, effects) {
  set <- attr(effects, "sets")[[panel$input[1]]] %||% panel$input[1]
  inputs <- Map(function(name, suffix) {
    value <- panel[[paste0("value", suffix)]] %||% NA
    if (anyNA(value)) panel[[paste0("level", suffix)]] else value
  }, set, c("", "2")[seq_along(set)])
  inputs <- inputs[order(vapply(inputs, is.character, NA))]
  axes <- lapply(inputs, function(x) unique(if (is.numeric(x)) sort(x) else x))
  places <- Map(match, inputs, axes)
  classes <- unique(panel$class)
  if (!is.null(classes)) places <- c(places, list(match(panel$class, classes)))
  band <- lapply(c(fit = "estimate", lwr = "lwr", upr = "upr"), function(part) {
    values <- tapply(panel[[part]], places, mean)
    matrix(values, prod(lengths(axes)), dimnames = list(NULL, classes))
  })
  units <- lapply(names(axes), function(name) attr(effects, "deciles")[[name]])
  list(axes = Map(as_quantity, axes, units), band = band)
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

# Draw the largest of some named `values` from the top down, with bars that
# reach `margins` each way. The dots are defaults for `plot.default()`.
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

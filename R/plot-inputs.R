# Plots of a fit over its own one or two inputs. They are drawn for a row whose
# offset, precision and trials are typical of the training rows.

#' The grid over a fit's inputs, if they can be drawn
#'
#' @param fit A `bayeskern_fit`.
#' @param options List of plot options.
#' @return A named list of increasing vectors: one or two quantities, or one and
#'   then the levels of a category. `NULL` for any other inputs.
#' @noRd
input_axes <- function(fit, options) {
  variables <- plotted_variables(fit$training)
  smooth <- names(variables) %in% continuous_inputs(fit$training$blueprint)
  if (!any(smooth) || anyNA(variables, recursive = TRUE)) {
    return(NULL)
  }
  given <- list(options$frame$xlim, options$frame$ylim)[seq_len(sum(smooth))]
  # A seasonal curve needs many points.
  count <- if (sum(smooth) == 1) 1000 else 100
  axes <- Map(function(values, limits) {
    limits <- range(as.double(limits %||% values))
    as_quantity(unique(seq(limits[1], limits[2], length.out = count)), values)
  }, variables[smooth], given)
  used <- fit$training$response$weights > 0
  levels <- lapply(variables[!smooth], function(x) distinct_values(x[used]))
  crowded <- lengths(levels) > most_panels | length(fit$family$classes) > 2
  if (all(lengths(axes) > 1) && !any(crowded)) c(axes, levels)
}

# Are these axes those of a map?
is_map <- function(fit, axes) {
  sum(names(axes) %in% continuous_inputs(fit$training$blueprint)) == 2
}

# The mean outcome over a fit's inputs, with its training rows.
plot_inputs <- function(fit, options) {
  axes <- input_axes(fit, options)
  if (is.null(axes)) {
    return(plot_outcomes(fit, options))
  }
  shown <- outcome_display(fit$family, fit)
  variables <- plotted_variables(fit$training)[names(axes)]
  if (is_map(fit, axes)) {
    means <- predict_typical(fit, axes, options)$fit
    key <- draw_map(options, axes, means, paste("fitted", shown$label))
    marks <- draw_rows(fit, variables[[1]], variables[[2]], shown$classes)
    return(draw_entries(options, marks, key))
  }
  interval <- if (has_error_bars(fit)) "confidence" else "none"
  band <- lapply(predict_typical(fit, axes, options, interval), function(part) {
    part[, shown_columns(ncol(part)), drop = FALSE]
  })
  lines <- if (is_regression_curve(fit, axes)) outcome_lines(fit, axes, options)
  heights <- c(shown$heights, lines$limits, lines$draws)
  draw_estimates(options, axes, band, shown$label, heights, yaxp = shown$ticks)
  key <- if (length(lines)) draw_lines(options, as.double(axes[[1]]), lines)
  # Each row has the colour of its own curve.
  groups <- if (ncol(band$fit) > 1) shown$classes
  if (length(axes) == 2) {
    places <- match(variables[[2]], axes[[2]])
    groups <- factor(places, seq_along(axes[[2]]), curve_names(axes, NULL))
  }
  marks <- draw_rows(fit, variables[[1]], shown$heights, groups)
  draw_entries(options, key, marks)
}

# Is the plot one curve, of an outcome that has a density and error bars?
is_regression_curve <- function(fit, axes) {
  length(axes) == 1 && "density" %in% fit$family$types && has_error_bars(fit)
}

# Matrices of the prediction `limits` along one input, and of any `draws`.
outcome_lines <- function(fit, axes, options) {
  band <- predict_typical(fit, axes, options, "prediction")
  draws <- if (options$draws > 0) {
    kind <- if (options$variance == "calibrated") "calibrated" else "textbook"
    inverse_link(fit$family, do.call(draw_functions, list(
      fit, list2DF(axes), options$draws,
      variance = kind, offset = typical_conditions(fit)$offset
    )))
  }
  list(limits = cbind(band$lwr, band$upr), draws = draws)
}

# Draw those lines, and give the legend's entries for them and for the band.
draw_lines <- function(options, along, lines) {
  colours <- plot_colours(2)
  share <- paste0(signif(100 * options$level, 3), "%")
  graphics::matlines(along, lines$limits, lty = 2, col = colours[1])
  rbind(
    legend_entries(paste(share, "band"), tint(colours[1]), 15, cex = 1.6),
    legend_entries(paste(share, "prediction"), colours[1], lty = 2),
    if (!is.null(lines$draws)) {
      graphics::matlines(along, lines$draws, lty = 1, col = colours[2])
      legend_entries("draw", colours[2], lty = 1)
    }
  )
}

# The standard error of the mean outcome over a fit's inputs.
plot_error <- function(fit, options) {
  require_error_bars(fit)
  axes <- input_axes(fit, options) %||% abort(
    "unsupported", "A map of the error needs one numeric input, or two.",
    "For more, see {.fn partial_effects}."
  )
  errors <- predict_typical(fit, axes, options, se.fit = TRUE)$se.fit
  errors <- cbind(do.call(pmax, asplit(errors, 2)))
  label <- paste("standard error of", outcome_display(fit$family, fit)$label)
  variables <- plotted_variables(fit$training)[names(axes)]
  if (is_map(fit, axes)) {
    key <- draw_map(options, axes, errors, label)
  } else {
    key <- draw_estimates(options, axes, list(fit = errors), label, 0)
    variables[[2]] <- double(length(variables[[1]]))
  }
  draw_entries(options, draw_rows(fit, variables[[1]], variables[[2]]), key)
}

# `predict_parts()` of the mean outcome on a grid, for typical rows. Each part
# is a matrix, with a column for each class that occurs.
predict_typical <- function(fit, axes, options, ...) {
  grid <- expand.grid(axes, stringsAsFactors = FALSE)
  settings <- c(options[c("level", "variance")], typical_conditions(fit))
  parts <-
    do.call(predict_parts, c(list(fit, grid, mean_type(fit), ...), settings))
  lapply(parts, function(x) cbind(x)[, fit$family$classes %||% 1, drop = FALSE])
}

# The median offset and trials of the training rows, and a typical precision.
typical_conditions <- function(fit) {
  response <- fit$training$response
  conditions <- row_conditions(response, given_conditions)
  typical <- lapply(conditions, function(values) {
    stats::quantile(values[response$weights > 0], 0.5, names = FALSE, type = 1)
  })
  typical$precision <- if (fit$family$takes_precision) fit$family$noise_unit^2
  typical
}

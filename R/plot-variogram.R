# The empirical variogram of a regression, beside that of its process.

# It has so many bins, of the pairs among at most so many rows.
variogram_size <- c(bins = 15, rows = 2000)

#' The coordinates of some training rows, in the data's units
#'
#' @param fit A `bayeskern_fit`.
#' @param x Double matrix of its encoded inputs.
#' @return Double matrix: those of its `kern_space()`, or else all its inputs.
#' @noRd
variogram_points <- function(fit, x) {
  part <- space_part(fit$design$kernel)
  if (!is.null(part)) {
    return(on_globe(map_columns(part, x), part$map))
  }
  blueprint <- fit$training$blueprint
  if (ncol(x) > 3 || any(lengths(blueprint$levels) > 0) ||
    !is.null(attr(x, "items"))) {
    abort(
      "unsupported", "A variogram needs at most three inputs, all numbers.",
      "Or say which are the coordinates, with {.fn kern_space}."
    )
  }
  in_data_units(list(units = blueprint), x)
}

#' The directions in which to look at a variogram
#'
#' @param kernel A prepared `bayeskern_kernel`. That of the process.
#' @inheritParams variogram_points
#' @param points Double matrix. The coordinates of those rows.
#' @return List from `principal_axes()`, or `NULL` if the ranges are within a
#'   tenth of each other.
#' @noRd
variogram_axes <- function(kernel, x, points) {
  kernel <- space_part(kernel) %||% kernel
  metrics <- kernel_coordinates(kernel, with_kernel_features(kernel, x))
  if (length(metrics) == 0 || ncol(points) == 1) {
    return(NULL)
  }
  line <- stats::lm.fit(cbind(1, points), metrics[[1]]$points)
  projection <- as.matrix(line$coefficients)[-1, , drop = FALSE]
  axes <- if (!anyNA(projection)) principal_axes(projection)
  ranges <- axes$table$range
  if (isTRUE(ranges[1] > 1.1 * ranges[length(ranges)])) axes
}

#' Tabulate a fit's variograms
#'
#' @param fit A `bayeskern_fit`.
#' @return A list, named by direction, of data frames with a row for each bin:
#'   its `pairs`, their mean `distance`, and the `observed` and `fitted`
#'   semivariances.
#' @noRd
variogram_tables <- function(fit) {
  process <- if (fit$family$conjugate) fit_process(fit)
  if (is.null(process)) refuse_request(fit, "variogram of one numeric outcome")
  rows <- which(fit$training$response$weights > 0)
  rows <- rows[private_sample(length(rows), variogram_size[["rows"]])]
  x <- take_rows(fit$training$x, rows)
  attr(x, "features") <- NULL
  points <- variogram_points(fit, x)
  response <- response_rows(fit$training$response, rows)
  trend <- matrix(1, nrow(x))
  if (!is.null(process$explicit)) {
    trend <- cbind(trend, design_matrix(process$explicit, x))
  }
  residuals <- stats::lm.fit(trend, net_outcome(response))$residuals
  covariance <- kernel_values(process$design$kernel, x)
  own <- diag(covariance) +
    noise_level(process$family)^2 / row_precisions(response)
  ends <- which(lower.tri(covariance), arr.ind = TRUE)
  steps <- take_rows(points, ends[, 1]) - take_rows(points, ends[, 2])
  pairs <- cbind(
    pairs = 1, distance = sqrt(rowSums(steps^2)),
    observed = (residuals[ends[, 1]] - residuals[ends[, 2]])^2 / 2,
    fitted = (own[ends[, 1]] + own[ends[, 2]]) / 2 - covariance[ends]
  )
  reach <- sqrt(sum(diff(apply(points, 2, range))^2)) / 3
  axes <- variogram_axes(process$design$kernel, x, points)
  if (is.null(axes)) {
    return(list("all directions" = binned_pairs(pairs, reach)))
  }
  along <- abs(steps %*% axes$vectors) >= cospi(1 / 8) * pairs[, "distance"]
  # A short axis is looked at more closely.
  shares <- pmax(axes$table$range / axes$table$range[1], 1 / 8)
  stats::setNames(
    lapply(seq_along(shares), function(k) {
      binned_pairs(take_rows(pairs, along[, k]), reach * shares[k])
    }),
    do.call(paste, c(
      Map(paste, names(axes$table)[-1], round(axes$table[-1])), sep = ", "
    ))
  )
}

# Average the columns of some `pairs` in equal bins of distance, up to `reach`.
binned_pairs <- function(pairs, reach) {
  near <- take_rows(pairs, pairs[, "distance"] <= reach)
  width <- reach / variogram_size[["bins"]]
  bins <- pmax(ceiling(near[, "distance"] / width), 1)
  sums <- rowsum(near, bins)
  data.frame(pairs = sums[, 1], sums[, -1, drop = FALSE] / sums[, 1])
}

# Draw those tables, each in a panel. A point with more pairs is larger.
plot_variogram <- function(fit, options) {
  tables <- Filter(nrow, variogram_tables(fit))
  if (length(tables) == 0) {
    abort("rows", "A variogram needs more rows that lie near each other.")
  }
  heights <- c(0, unlist(lapply(tables, `[`, c("observed", "fitted"))))
  unit <- if (isTRUE(space_part(fit$design$kernel)$map$lonlat)) " in km"
  colour <- plot_colours(1)
  with_panels(length(tables), for (direction in names(tables)) {
    bins <- tables[[direction]]
    open_frame(
      options, c(0, bins$distance), heights,
      xlab = paste0("Distance", unit, ", ", direction), ylab = "Semivariance"
    )
    graphics::lines(bins$distance, bins$fitted, col = colour, lwd = 2)
    sizes <- 0.4 + sqrt(bins$pairs / max(bins$pairs))
    graphics::points(bins$distance, bins$observed, pch = 19, cex = sizes)
    draw_entries(
      options, legend_entries("observed", "black", pch = 19),
      legend_entries("fitted", colour, lty = 1)
    )
  })
}

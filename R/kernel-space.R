#' A kernel for maps and drill holes
#'
#' A Matern kernel on two or three coordinates that share one unit, and so are
#' never standardised apart. It learns whether the function reaches further in
#' some directions than in others, and which those are. It is for
#' [gaussian_process()], [rvm()] and [kernel_ridge()]. For covariates, add
#' another kernel or give a `basis`.
#'
#' @section What a fit reports:
#' `print()` and [summary()] give these, and `summary(fit)$space` holds them. Of
#' an RVM they are those of its reference process.
#' [`plot(fit, "variogram")`][plot.bayeskern_fit] sets them beside the data.
#'
#' * The **range** along each principal axis, the longest first. It is the
#'   lengthscale of [kern_matern()], in the coordinates' unit. With `nu = 0.5`
#'   that is the range of gstat's `"Exp"`. The correlation has fallen to 0.05 at
#'   3 ranges, or for the Gaussian kernel at 2.4.
#' * The **azimuth** of each axis, from 0 to 180 degrees. It runs clockwise from
#'   the second coordinate (north) towards the first (east).
#' * The **dip** of each axis, from -90 to 90 degrees. It is positive if the
#'   third coordinate rises along that azimuth: upwards for an elevation,
#'   downwards for a depth.
#' * The **sill** is the kernel's variance, without the **nugget**, which is the
#'   variance of the noise. Under a link the sill is on the latent scale, and
#'   there is no nugget.
#'
#' The axes are learned first, as [kern_auto()] learns its metric, and are then
#' held. Other terms of the model count as noise until then.
#'
#' @section On the globe:
#' With `lonlat`, the two columns are degrees of longitude and latitude, in that
#' order unless the first one's name starts with "lat". Distances are chords
#' through a sphere, in km, which keeps the kernel a covariance. Up to 1,000 km
#' they are within 0.1% of the arcs. The kernel is then isotropic. To learn
#' directions, project the points.
#'
#' @section Data of sf:
#' Unless it has `columns`, the kernel reads the points of an sf data frame, as
#' the inputs `geometry.X`, `geometry.Y` and perhaps `geometry.Z`. So the
#' formula may be `z ~ 1`. A geographic reference system implies `lonlat`. New
#' points are converted to the system of the training data.
#'
#' @inheritParams kernels
#' @param ... Must be empty.
#' @param nu The smoothness: 0.5, 1.5, 2.5, `Inf`, or `NULL` to learn it.
#' @param anisotropy `TRUE` to learn the axes and their ranges, `FALSE` for one
#'   range, or `NULL` to let the evidence choose. It cannot tell if one class
#'   has over 93% of the rows, so then there is one range.
#' @param lonlat Logical. Are the coordinates degrees?
#' @return An object of class `bayeskern_kernel`. It has no values until a model
#'   has learned them: [learned_kernel()] then gives it.
#' @examples
#' fit <- gaussian_process(z ~ x + y, MASS::topo, kern_space())
#' summary(fit)
#' plot(fit, "variogram")
#'
#' gaussian_process(
#'   depth ~ long + lat + mag, quakes[1:300, ],
#'   kern_space(c("long", "lat"), lonlat = TRUE) + kern_linear(columns = "mag")
#' )
#' @export
kern_space <- function(columns = NULL, ..., nu = NULL, anisotropy = NULL,
                       lonlat = FALSE) {
  check_dots_empty(...)
  if (!is.null(anisotropy)) check_flag(anisotropy, "anisotropy")
  settings <- list(
    anisotropy = anisotropy, lonlat = if (check_flag(lonlat, "lonlat")) TRUE
  )
  kernel <- new_composite(
    "auto", list(kern_matern(nu = nu)), settings, columns, "numbers"
  )
  kernel$maker <- "kern_space"
  structure(kernel, class = c("bayeskern_space", class(kernel)))
}

# The Earth's mean radius, in km.
earth_radius <- 6371.0088

#' Turn degrees into points in space, if a map is of degrees
#'
#' @param x Double matrix of a map's columns, in the data's units.
#' @param map List. A map.
#' @return Double matrix.
#' @noRd
on_globe <- function(x, map) {
  if (!isTRUE(map$lonlat)) {
    return(x)
  }
  places <- if (startsWith(tolower(map$columns[1]), "lat")) 2:1 else 1:2
  # Standardising rounds, and a slope at a pole steps just past it.
  beyond <- which(t(abs(x[, places, drop = FALSE])) > c(360, 90) + 0.01)[1]
  if (!is.na(beyond)) {
    axis <- 2 - beyond %% 2 # nolint: object_usage_linter. The message uses it.
    abort(
      "value", "{.var {map$columns[places[axis]]}} is read as a",
      "{c('longitude', 'latitude')[axis]} in degrees, but has the value",
      "{signif(t(x[, places, drop = FALSE])[beyond], 6)}.",
      "Put the longitude first. For other units, leave out {.arg lonlat}."
    )
  }
  turns <- x[, places, drop = FALSE] / 180
  earth_radius * cbind(
    cospi(turns[, 2]) * cbind(cospi(turns[, 1]), sinpi(turns[, 1])),
    sinpi(turns[, 2])
  )
}

#' The principal axes of a metric
#'
#' @param projection Double matrix P, such that the distance between two points
#'   is the length of their difference times P.
#' @return A list, with the longest axis first: a double matrix of their unit
#'   `vectors`, and a data frame of their `range`, `azimuth` and any `dip`.
#' @noRd
principal_axes <- function(projection) {
  parts <- svd(projection)
  ranked <- rev(seq_along(parts$d))
  vectors <- parts$u[, ranked, drop = FALSE]
  angles <- atan2(vectors[1, ], vectors[2, ]) * 180 / pi
  table <- data.frame(range = 1 / parts$d[ranked], azimuth = angles %% 180)
  if (nrow(vectors) == 3) {
    rises <- ifelse(angles == table$azimuth, 1, -1) * vectors[3, ]
    table$dip <- asin(within_limits(rises, list(lower = -1, upper = 1))) *
      180 / pi
  }
  list(vectors = vectors, table = table)
}

# The first part of a kernel that is from `kern_space()`, or `NULL`.
space_part <- function(kernel) {
  Find(function(node) inherits(node, "bayeskern_space"), input_readers(kernel))
}

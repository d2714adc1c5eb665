# The geometry of an sf data frame. kern_space() reads it, and all else leaves
# it out.

# The names that its coordinates have as inputs.
geometry_columns <- c("geometry.X", "geometry.Y", "geometry.Z")

# Would a reader take a geometry, if the data had one?
reads_geometry <- function(reader) {
  identical(reader$maker, "kern_space") && is.null(reader$columns)
}

#' Make a model's geometry into inputs, if one of its readers takes it
#'
#' @param arguments List, as in `gathered_training()`.
#' @return `arguments`. Its data and formula then have the coordinates, and it
#'   has their reference system as `crs`.
#' @noRd
with_geometry_inputs <- function(arguments) {
  role <- if (is.null(arguments$formula)) "x" else "data"
  data <- arguments[[role]]
  if (!inherits(data, "sf") ||
    !any(vapply(arguments$readers, reads_geometry, NA))) {
    return(arguments)
  }
  require_package("sf")
  arguments$crs <- sf::st_crs(data)
  arguments[[role]] <- with_coordinates(data, arguments$crs)
  if (role == "data") {
    added <- intersect(geometry_columns, names(arguments$data))
    # The formula may name the geometry, which its coordinates now stand for.
    first <- stats::setNames(list(as.name(added[1])), attr(data, "sf_column"))
    terms <- do.call(substitute, list(arguments$formula[[3]], first))
    for (name in setdiff(added, all.vars(terms))) {
      terms <- call("+", terms, as.name(name))
    }
    arguments$formula[[3]] <- terms
  }
  arguments
}

#' Put the coordinates of some points in place of their geometry
#'
#' @param data A table. It is left as it is, unless it is of sf.
#' @param crs The reference system to convert them to, or `NULL` to do nothing.
#' @return A table.
#' @noRd
with_coordinates <- function(data, crs) {
  if (is.null(crs) || !inherits(data, c("sf", "sfc"))) {
    return(data)
  }
  require_package("sf")
  points <- sf::st_geometry(data)
  if (!all(sf::st_is(points, "POINT"))) {
    abort(
      "type", "{.fn kern_space} needs a geometry of points.",
      "Make one with {.fn sf::st_centroid} or {.fn sf::st_cast}."
    )
  }
  if (is.na(crs) != is.na(sf::st_crs(points))) {
    abort(
      "unit", "The points have a reference system in training or now, but not",
      "in both. Say which it is with {.fn sf::st_set_crs}."
    )
  }
  if (!is.na(crs)) points <- sf::st_transform(points, crs)
  table <- sf::st_drop_geometry(sf::st_sf(data))
  coordinates <- sf::st_coordinates(points)
  for (k in which(c("X", "Y", "Z") %in% colnames(coordinates))) {
    table[[geometry_columns[k]]] <- unname(coordinates[, k])
  }
  table
}

# Leave out the geometry of an sf data frame, unless it is named in `kept`.
without_geometry <- function(columns, kept = character()) {
  geometry <- vapply(columns, inherits, NA, "sfc")
  geometry[names(columns) %in% kept] <- FALSE
  if (any(geometry)) .subset(columns, !geometry) else columns
}

# How kern_space() learns its axes.

# Each round moves the metric only so far as its prior allows.
most_axis_rounds <- 4

# nolint start: object_name_linter. It is a method.
#' @export
learn_map.bayeskern_space <- function(kernel, x, problem) {
  map <- kernel$map
  map$lonlat <- isTRUE(kernel$settings$lonlat) ||
    (!is.null(map$crs) && isTRUE(sf::st_is_longlat(map$crs)))
  check_coordinates(x, map, kernel$settings$anisotropy)
  x <- on_globe(x, map)
  ones <- rep(1, ncol(x))
  map[c("knee", "reach", "centre", "spread", "projection", "count")] <-
    list(0 * ones, Inf * ones, colMeans(x), ones, ones, 0)
  nu <- kernel$parts[[1]]$settings$nu
  # This says only that the smoothness is to be learned, and from which an RVM
  # takes its own.
  if (is.null(nu)) map$nu <- min(matern_smoothnesses)
  if (!map$lonlat && !isFALSE(kernel$settings$anisotropy)) {
    forced <- isTRUE(kernel$settings$anisotropy)
    map <- with_axes(map, shaped_columns(x, map), problem, nu, forced)
  }
  replace(kernel, "map", list(map))
}
# nolint end

# Refuse columns that are not coordinates.
check_coordinates <- function(x, map, anisotropy) {
  if (!ncol(x) %in% 2:(3 - map$lonlat) || any(are_indicators(x, map))) {
    abort(
      "column", "{.fn kern_space} needs",
      if (map$lonlat) "a longitude and a latitude as" else "two or three",
      "numeric coordinates, not {.var {unique(map$inputs)}}.",
      "Choose them with {.arg columns}, and add a kernel for the rest.",
      if (any(endsWith(map$columns, gap_label))) "They cannot have gaps."
    )
  }
  if (map$lonlat && isTRUE(anisotropy)) {
    abort(
      "unsupported", "On the globe, {.fn kern_space} has no {.arg anisotropy}.",
      "Project the points, as with {.fn sf::st_transform}."
    )
  }
}

#' Learn a rotation and the ratios of the ranges
#'
#' A stretch for each column and all but one direction can make any metric. Each
#' round starts from the last one's metric, so the result does not lean towards
#' the axes of the coordinates, and its blocks are of rows that are truly near.
#'
#' @param map List. A map that is complete, and isotropic.
#' @param x Double matrix of its `shaped_columns()`.
#' @param problem List from `new_problem()`.
#' @param nu Number, or `NULL` to learn it.
#' @param forced Logical. Take the first round whatever the evidence says?
#' @return `map`. Its projection leaves the longest axis in the data's unit.
#' @noRd
with_axes <- function(map, x, problem, nu, forced) {
  count <- ncol(x)
  projection <- diag(count)
  for (round in seq_len(most_axis_rounds)) {
    z <- x %*% projection
    sample <- map_sample(problem, z)
    if (sample$rare && !forced) break
    rows <- take_rows(z, sample$rows)
    plain <- plain_candidate(rows, sample, nu %||% sample$nu)
    if (is.null(nu)) plain <- with_likeliest_nu(plain)
    best <- with_stretches(plain)
    for (rank in seq_len(count - 1)) best <- with_direction(climb_map(best))
    best <-
      if (forced && round == 1) climb_map(best) else better_map(plain, best)
    if (identical(best, plain)) break
    axes <- svd(projection %*% map_projection(best))
    projection <- projected(axes$u, axes$d / axes$d[count])
    map[c("projection", "count")] <- list(projection, choose(count + 1, 2) - 1)
  }
  map
}

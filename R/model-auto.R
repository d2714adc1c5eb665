# How kern_auto() learns. A process with one width (gp-map.R) is offered one
# thing after another, and the evidence takes or leaves each.

# A step of the search costs the cube of the parameters. So more columns than
# this share one width, and the directions have at most so many weights.
most_map_parameters <- 400

# Each of these costs a search, or as much as a kernel, so few are tried.
most_structure <- c(own_effects = 10, directions = 3)

#' Let each part of a kernel that has a map learn it from a problem
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param problem List from `new_problem()`.
#' @param blueprint List from `new_blueprint()`.
#' @return An object like `kernel`.
#' @noRd
with_learned_maps <- function(kernel, problem, blueprint) {
  if (!awaits_map(kernel)) {
    return(kernel)
  }
  layout <- input_layout(problem$x, blueprint)
  located <- locate_inputs(kernel, problem$x, layout)
  if (kernel$type == "auto") {
    places <- located$places %||% seq_along(layout$input)
    kernel$map <- list(
      columns = layout$column[places], inputs = layout$input[places],
      coded = located$coded %||% 0
    )
    kernel$map$crs <- blueprint$crs
    x <- unname(in_data_units(located, selected_inputs(located, problem$x)))
    return(learn_map(kernel, x, problem))
  }
  if (kernel$type == "warp") {
    problem$x <- own_features(located, problem$x)
    blueprint[c("inputs", "assign", "centre", "spread")] <- NULL
  }
  kernel$parts <- lapply(kernel$parts, with_learned_maps, problem, blueprint)
  kernel
}

#' Complete a kernel's map, and choose the kernel that follows it
#'
#' @param kernel A `bayeskern_kernel`, whose map names its columns.
#' @param x Double matrix of those columns, in the data's units.
#' @inheritParams with_learned_maps
#' @return An object like `kernel`.
#' @noRd
learn_map <- function(kernel, x, problem) UseMethod("learn_map")

#' @export
learn_map.bayeskern_kernel <- function(kernel, x, problem) {
  best <- with_widths(transformed_candidate(kernel$map, x, problem))
  # Directions and own effects would only make their indicators flatter.
  if (best$sample$classes) {
    return(as_learned_kernel(kernel, best, class_nu(best)))
  }
  best <- with_likeliest_nu(best)
  # A kernel that is too smooth can hide what the widths would gain.
  if (is.finite(best$nu)) best <- with_widths(best)
  if (has_several_columns(best)) best <- with_structure(best)
  as_learned_kernel(kernel, best, best$nu)
}

#' Fit one width, and offer it the transforms of all the skewed columns
#'
#' @param map List. A map that names its columns.
#' @inheritParams learn_map
#' @return A candidate, with the `map` that has shaped its inputs.
#' @noRd
transformed_candidate <- function(map, x, problem) {
  map <- with_moments(with_transforms(map), x, problem$weights)
  sample <- map_sample(problem, shaped_columns(x, map))
  rows <- take_rows(x, sample$rows)
  best <- plain_candidate(shaped_columns(rows, map), sample, coded = map$coded)
  best$map <- map
  other <- with_transforms(map, if (ncol(x) <= most_map_parameters) rows)
  if (identical(other, map)) {
    return(best)
  }
  other <- with_moments(other, x, problem$weights)
  changes <- list(map = other, x = shaped_columns(rows, other))
  better_map(best, replace(best, names(changes), changes))
}

# Has a candidate columns to weigh against each other, and not too many?
has_several_columns <- function(candidate) {
  count <- ncol(candidate$x)
  count > max(candidate$coded, 1) && count <= most_map_parameters
}

# Offer a candidate a width for each column, unless it has them.
with_widths <- function(best) {
  if (!has_several_columns(best) || best$sample$rare ||
    "stretch" %in% best$parameters$role) {
    return(best)
  }
  better_map(best, with_stretches(best))
}

# Classes get the Gaussian kernel, whose chances are sharpest, unless their
# indicators are decisively rougher. They then get Matern's 5/2.
class_nu <- function(best) {
  smooth <- unless_failed(climb_map(replace(best, "nu", Inf)))
  if (isTRUE(smooth$evidence > best$evidence - decisive_gain)) Inf else 2.5
}

# Offer a candidate own effects for its most stretched columns, and then one
# direction after another.
with_structure <- function(best) {
  numbers <- number_columns(best)
  ranked <- order(-map_projection(best)[numbers])
  other <-
    with_own_effects(best, utils::head(ranked, most_structure[["own_effects"]]))
  if (!is.null(other)) best <- better_map(best, other)
  count <- length(numbers)
  most <- c(most_structure[["directions"]], count - 1)
  for (rank in seq_len(min(most, most_map_parameters %/% count))) {
    other <- better_map(best, with_direction(best))
    if (identical(other, best)) break
    best <- other
  }
  best
}

#' Turn a candidate into a kernel
#'
#' The model then learns one lengthscale and one variance, as for `kern_rbf()`.
#' Own effects are held, as shares of that variance. The joint kernel's share is
#' learned, or it could give way to them only by narrowing into a noise.
#'
#' @inheritParams learn_map
#' @param best List from `climb_map()`, with the `map` that shaped its inputs.
#' @param nu Number. The smoothness.
#' @return An object like `kernel`.
#' @noRd
as_learned_kernel <- function(kernel, best, nu) {
  values <- by_role(best)
  projection <- map_projection(best)
  # The columns' mean square weight is 1, so that the lengthscale is near what
  # one width would be. Codes must keep a weight of 1 themselves.
  size <- if (best$coded > 0) 1 else sqrt(sum(projection^2) / ncol(best$x))
  kernel$map <- c(
    best$map, list(projection = projection / size, count = best$count, nu = nu)
  )
  part <- kern_matern()
  if (length(best$own) > 0) {
    rank <- ncol(best$by_points) - ncol(best$x)
    own <- matrix(values$own, 2)
    shares <- as_shares(c(values$variance, own[2, ]))
    stretches <- map_projection(best, values["stretch"])[best$own] / size
    effects <- Map(
      kern_rbf, exp(own[1, ]) * stretches, shares[-1], columns = rank + best$own
    )
    effects <- Map(replace, effects, "name", best$map$columns[best$own])
    joint <- kern_matern(variance = learn(shares[1]))
    joint[c("name", "bare")] <- list("joint", "lengthscale")
    part <- replace(kern_constant(), "bare", "variance") *
      Reduce(`+`, effects, joint)
  }
  with_joint_nu(replace(kernel, "parts", list(list(part))), nu)
}

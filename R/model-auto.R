# How kern_auto() learns its map: the bends, then a metric (linear-metric.R),
# then the smoothness.

# The smoothness is judged on this many rows, over the latent functions' root.
most_smoothness_rows <- 500

# A map that a rough pilot chose is given up if the inputs as they were gain this
# many nats for each row under the best smoothness.
least_plain_gain <- 0.02

#' Let each `kern_auto()` within a kernel learn from a problem
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param problem List from `new_problem()`.
#' @param blueprint List from `new_blueprint()`.
#' @param smoothnesses Double vector. Those that suit the model, as for
#'   `smooth_kernel()`.
#' @return An object like `kernel`.
#' @noRd
with_learned_maps <- function(kernel, problem, blueprint, smoothnesses) {
  if (length(kernel$parts) == 0 || !is.null(kernel$map)) {
    return(kernel)
  }
  layout <- input_layout(problem$x, blueprint)
  located <- locate_inputs(kernel, problem$x, layout)
  if (kernel$type == "auto") {
    places <- located$places %||% seq_along(layout$input)
    map <- list(columns = layout$column[places], inputs = layout$input[places])
    sample <- teaching_sample(problem)
    sample$x <- unname(in_data_units(located, selected_inputs(located, sample$x)))
    maps <- candidate_maps(map, sample$x, new_lesson(sample))
    return(with_smoothness(kernel, maps, sample, blueprint, smoothnesses))
  }
  if (kernel$type == "warp" && has_auto(kernel)) {
    problem$x <- own_features(located, problem$x)
    blueprint <- NULL
  }
  kernel$parts <- lapply(
    kernel$parts, with_learned_maps, problem, blueprint, smoothnesses
  )
  kernel
}

#' Is `kern_auto()` anywhere within a kernel?
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return `TRUE` or `FALSE`.
#' @noRd
has_auto <- function(kernel) {
  identical(kernel$type, "auto") || any(vapply(kernel$parts, has_auto, NA))
}

#' Learn a map
#'
#' @param map List of the `columns` and `inputs`.
#' @param x Double matrix of those columns, in the data's units.
#' @param lesson List from `new_lesson()`.
#' @return List of maps: the best for a rough pilot, and unless that is the same,
#'   the one that only standardises.
#' @noRd
candidate_maps <- function(map, x, lesson) {
  map <- c(map, list(
    projection = rep(1, ncol(x)), rounds = 0L, rows = nrow(x),
    optimism = list(loss = 0, slope = 1)
  ))
  plain <- with_shape(map, x, bending = FALSE)
  if (nrow(x) < least_teaching_rows) {
    return(list(plain))
  }
  best <- plain
  pilot <- tuned_pilot(rough_pilot, shaped_columns(x, plain), lesson)
  bent <- with_shape(map, x, bending = TRUE)
  if (!identical(bent, plain)) {
    other <- tuned_pilot(pilot, shaped_columns(x, bent), lesson)
    if (nrow(x) * (pilot$loss - other$loss) > least_map_gain) {
      best <- bent
      pilot <- other
    }
  }
  metric <- if (ncol(x) > 1) learn_metric(pilot, lesson)
  unique(list(replace(best, names(metric), metric), plain))
}

#' Give a map its bends, and the scaling that follows them
#'
#' @inheritParams candidate_maps
#' @param bending Logical. May columns be bent?
#' @return List. A map.
#' @noRd
with_shape <- function(map, x, bending) {
  map[c("knee", "reach")] <- list(double(ncol(x)), rep(Inf, ncol(x)))
  if (bending) {
    bends <- apply(x, 2, best_bend)
    map[c("knee", "reach")] <- list(unname(bends[1, ]), unname(bends[2, ]))
  }
  indicator <- map$inputs %in% map$inputs[duplicated(map$inputs)] &
    colSums(x != 0 & x != 1) == 0
  c(map, column_moments(bent_columns(x, map), indicator))
}

#' Choose among maps and smoothnesses by the evidence of a process
#'
#' @param kernel A `bayeskern_kernel` from `kern_auto()`.
#' @param maps List from `candidate_maps()`.
#' @param sample List from `problem_rows()`, with `x` in the data's units.
#' @inheritParams with_learned_maps
#' @return `kernel`, with its `map` and its part.
#' @noRd
with_smoothness <- function(kernel, maps, sample, blueprint, smoothnesses) {
  if (!sample$response$family$conjugate || length(sample$rows) < least_teaching_rows) {
    kernel$map <- maps[[1]]; kernel$maps <- maps
    z <- projected(shaped_columns(sample$x, maps[[1]]), maps[[1]]$projection)
    kernel$parts <- list(smooth_kernel(smoothnesses[1], learn(upper = 3 * typical_distance(z))))
    return(kernel)
  }
  sample <- problem_rows(sample, seq_len(min(length(sample$rows), most_smoothness_rows)))
  losses <- vapply(maps, function(map) {
    sample$x <- projected(shaped_columns(sample$x, map), map$projection)
    evidence <- vapply(smoothnesses, function(smoothness) {
      part <- prepare_kernel(smooth_kernel(smoothness), sample$x)
      dense_search(part, sample, blueprint, averaged = FALSE)$log_evidence
    }, 0)
    map$optimism$loss - evidence / length(sample$rows)
  }, smoothnesses)
  losses <- matrix(losses, ncol = length(maps))
  kernel$maps <- maps; kernel$tried <- t(losses)
  losses[, -1] <- losses[, -1] + least_plain_gain
  best <- arrayInd(which.min(losses), dim(losses))
  kernel$map <- maps[[best[2]]]
  kernel$parts <- list(smooth_kernel(smoothnesses[best[1]]))
  kernel
}

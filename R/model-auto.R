# How kern_auto() learns its map: the bends, then a metric (linear-metric.R),
# then the smoothness.

# The smoothnesses that a model on all its rows may take. An RVM would need a
# vector at nearly every row for the roughest.
dense_smoothnesses <- c(0.5, 1.5, Inf)
sparse_smoothnesses <- c(1.5, Inf)

# The smoothness is judged on this many rows.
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
#'   `smooth_kernel()`. Classes, and very few rows, get the first.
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

#' Choose a smoothness for each map, and then the better map
#'
#' For classes the evidence favours smooth kernels that predict worse, so there
#' is no choice. Their kernel is also kept from growing ever wider, which takes
#' time and changes nothing.
#'
#' @param kernel A `bayeskern_kernel` from `kern_auto()`.
#' @param maps List from `candidate_maps()`.
#' @param sample List from `problem_rows()`, with `x` in the data's units.
#' @inheritParams with_learned_maps
#' @return `kernel`, with its `map` and its part.
#' @noRd
with_smoothness <- function(kernel, maps, sample, blueprint, smoothnesses) {
  count <- length(sample$rows)
  mapped <- function(map, x) projected(shaped_columns(x, map), map$projection)
  if (!sample$response$family$conjugate || count < least_teaching_rows) {
    kernel$map <- maps[[1]]
    widest <- rough_pilot$width * typical_distance(mapped(maps[[1]], sample$x))
    kernel$parts <- list(smooth_kernel(smoothnesses[1], learn(upper = widest)))
    return(kernel)
  }
  sample <- problem_rows(sample, seq_len(min(count, most_smoothness_rows)))
  pilots <- lapply(maps, function(map) {
    sample$x <- mapped(map, sample$x)
    likeliest_pilot(sample, blueprint, smoothnesses)
  })
  losses <- mapply(function(map, pilot) map$optimism$loss + pilot$loss, maps, pilots)
  best <- which.min(losses + least_plain_gain * (seq_along(maps) > 1))
  kernel$map <- maps[[best]]
  kernel$parts <- list(smooth_kernel(pilots[[best]]$smoothness))
  kernel
}

#' The pilot whose smoothness, width and ridge a process finds likeliest
#'
#' @param sample List from `problem_rows()`: a regression on mapped inputs.
#' @inheritParams with_learned_maps
#' @return List. A pilot.
#' @noRd
likeliest_pilot <- function(sample, blueprint, smoothnesses) {
  searches <- lapply(smoothnesses, function(smoothness) {
    kernel <- prepare_kernel(smooth_kernel(smoothness), sample$x)
    dense_search(kernel, sample, blueprint, averaged = FALSE)
  })
  best <- which.max(vapply(searches, `[[`, 0, "log_evidence"))
  values <- as.list(process_values(searches[[best]]$process))
  noise_sd <- values$noise_sd / sample$response$family$noise_unit
  settings <- list(
    smoothness = smoothnesses[best],
    width = values$lengthscale / typical_distance(sample$x),
    ridge = within_limits(noise_sd^2 / values$variance, ridge_limits)
  )
  new_pilot(settings, sample$x, new_lesson(sample))
}

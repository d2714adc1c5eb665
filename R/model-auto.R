# How kern_auto() learns its map: the transforms (kernel-transform.R), then a
# metric (linear-metric.R), then the smoothness.

# A process chooses the smoothness on at most so many rows.
most_smoothness_rows <- 500

# A map that a rough pilot chose is given up if, under the best smoothness, the
# inputs as they were gain this many nats for each row.
least_plain_gain <- 0.02

# In fewer dimensions a dense classifier takes the Gaussian kernel, whose
# probabilities are sharper. In more, the rough one makes fewer errors.
least_rough_dimension <- 2.25

#' Let each `kern_auto()` within a kernel learn from a problem
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param problem List from `new_problem()`.
#' @param blueprint List from `new_blueprint()`.
#' @param sparse Logical. Is the kernel for an RVM?
#' @return An object like `kernel`.
#' @noRd
with_learned_maps <- function(kernel, problem, blueprint, sparse = FALSE) {
  if (!awaits_map(kernel)) {
    return(kernel)
  }
  layout <- input_layout(problem$x, blueprint)
  located <- locate_inputs(kernel, problem$x, layout)
  if (kernel$type == "auto") {
    places <- located$places %||% seq_along(layout$input)
    map <- list(columns = layout$column[places], inputs = layout$input[places])
    sample <- working_problem(first_rows(problem, most_pilot_rows))
    inputs <- selected_inputs(located, sample$x)
    sample$x <- unname(in_data_units(located, inputs))
    kernel$map <- best_map(candidate_maps(map, sample), sample, blueprint)
    kernel$parts <- list(mapped_kernel(kernel$map, sample, sparse))
    return(kernel)
  }
  if (kernel$type == "warp") {
    problem$x <- own_features(located, problem$x)
    blueprint[c("inputs", "assign", "centre", "spread")] <- NULL
  }
  kernel$parts <- lapply(
    kernel$parts, with_learned_maps, problem, blueprint, sparse
  )
  kernel
}

# Has a kernel a part from `kern_auto()` that has not yet learned?
awaits_map <- function(kernel) {
  (identical(kernel$type, "auto") && is.null(kernel$map)) ||
    any(vapply(kernel$parts, awaits_map, NA))
}

#' Learn the transforms and the metric that suit a rough pilot
#'
#' @param map List of the `columns` and `inputs`.
#' @param sample List from `first_rows()`, whose `x` has those columns in
#'   the data's units.
#' @return List of maps: that one, and the plain one that only standardises, if
#'   they differ.
#' @noRd
candidate_maps <- function(map, sample) {
  x <- sample$x
  map <- c(map, list(
    projection = rep(1, ncol(x)), rounds = 0L, rows = nrow(x),
    optimism = list(loss = 0, slope = 1), pilot = rough_pilot
  ))
  best <- plain <- with_shape(map, x, transforming = FALSE)
  if (nrow(x) < least_pilot_rows) {
    return(list(plain))
  }
  targets <- new_targets(sample)
  pilot <- tuned_pilot(rough_pilot, shaped_columns(x, plain), targets)
  transformed <- with_shape(map, x, transforming = TRUE)
  if (!identical(transformed, plain)) {
    other <- tuned_pilot(pilot, shaped_columns(x, transformed), targets)
    if (nrow(x) * (pilot$loss - other$loss) > least_map_gain) {
      best <- transformed
      pilot <- other
    }
  }
  metric <- if (ncol(x) > 1) learn_metric(pilot, targets)
  unique(list(replace(best, names(metric), metric), plain))
}

# Give a map its transforms, and the scaling that follows them.
with_shape <- function(map, x, transforming) {
  transforms <- vapply(seq_len(ncol(x)), function(k) {
    unname(if (transforming) best_transform(x[, k]) else no_transform)
  }, c(0, 0))
  map[c("knee", "reach")] <- list(transforms[1, ], transforms[2, ])
  indicator <- map$inputs %in% map$inputs[duplicated(map$inputs)] &
    is_zero_or_one(x)
  c(map, column_moments(transformed_columns(x, map), indicator))
}

# Give each map the smoothness that suits it, and choose the better. For
# classes, the evidence favours smooth kernels that predict worse. So they keep
# the rough pilot, and its map.
best_map <- function(maps, sample, blueprint) {
  count <- length(sample$rows)
  if (!sample$response$family$conjugate) {
    return(maps[[1]])
  }
  sample <- problem_rows(sample, seq_len(min(count, most_smoothness_rows)))
  pilots <- lapply(maps, function(map) {
    sample$x <- mapped_columns(sample$x, map)
    likeliest_pilot(sample, blueprint)
  })
  losses <- vapply(seq_along(maps), function(k) {
    pilots[[k]]$loss + maps[[k]]$optimism$loss + least_plain_gain * (k > 1)
  }, 0)
  best <- which.min(losses)
  replace(maps[[best]], "pilot", list(pilots[[best]][names(rough_pilot)]))
}

# The pilot whose smoothness, width and ridge a process finds likeliest.
likeliest_pilot <- function(sample, blueprint) {
  kernel <- kern_matern(nu = NULL)
  process <- learned_alone(kernel, sample, blueprint["intercept"])$process
  values <- as.list(process_values(process))
  noise_sd <- values$noise_sd / sample$response$family$noise_unit
  settings <- list(
    smoothness = process$kernel$settings$nu,
    width = values$lengthscale / typical_distance(sample$x),
    ridge = within_limits(noise_sd^2 / values$variance, ridge_limits)
  )
  new_pilot(settings, sample$x, new_targets(sample))
}

# The kernel that follows a map. Under the roughest, an RVM would need a vector
# at nearly every row.
mapped_kernel <- function(map, sample, sparse) {
  if (sample$response$family$conjugate) {
    return(smooth_kernel(if (sparse) Inf else map$pilot$smoothness))
  }
  z <- mapped_columns(sample$x, map)
  if (!sparse && effective_dimension(z) < least_rough_dimension) {
    return(kern_rbf())
  }
  # Growing ever wider would take time and change nothing.
  widest <- rough_pilot$width * typical_distance(z)
  smooth_kernel(if (sparse) 1.5 else 0.5, learn(upper = widest))
}

# The number of directions in which some rows vary, weighed by how much. With
# variances v along the principal axes, it is sum(v)^2 / sum(v^2).
effective_dimension <- function(z) {
  centred <- t(z) - colMeans(z)
  gram <- call_core(cpp_crossprod, centred, centred)
  if (any(gram != 0)) sum(diag(gram))^2 / sum(gram^2) else 0
}

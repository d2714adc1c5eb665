# A Gaussian process regression that learns a map of its inputs. With inputs x,
#
#   k = variance * matern(|z - z'| / width) + sum over j of rbf_j(x_j, x'_j),
#
# where z has each column times its own exp(stretch), and each direction: a
# weighted sum of the columns. Each rbf_j is one column's own effect.

# The kinds of parameter, in the order of the core's gradient. All but the
# weights of the directions are logarithms.
map_roles <- c("noise", "width", "variance", "stretch", "direction", "own")

# The search ends when less than this many nats for each row are left to gain.
map_tolerance <- 4e-4

# Steps with many own effects are slow, and so few tell which the data show.
screening_steps <- 4

# A change must gain this many nats, or the simpler model stays.
least_map_gain <- 1

#' Fit the process with one width for all columns
#'
#' @param x Double matrix. The inputs at the sample's rows.
#' @param sample List from `map_sample()`.
#' @param nu Number. The smoothness.
#' @param coded Integer. How many of the last columns hold codes of categories.
#' @return A *candidate*, which is a list of those four, and of
#'   * `parameters`: a data frame of each one's `role`, its `value`, and the
#'     `mean` and `sd` of its normal prior;
#'   * `own`: integer vector, the columns that have an effect of their own;
#'   * `scales`: double vector, by which columns enter the directions;
#'   * what `climb_map()` adds.
#' @noRd
plain_candidate <- function(x, sample, nu = sample$nu, coded = 0) {
  # Codes say nothing of distances.
  numbers <- cbind(0, x[, seq_len(ncol(x) - coded), drop = FALSE])
  typical <- log(c(first_noise_share, typical_distance(numbers), 1))
  candidate <- with_more_parameters(
    list(x = x, sample = sample, nu = nu, coded = coded),
    map_roles[1:3], typical, typical, sd = c(3, 3, 8)
  )
  starts <- lapply(0:-3, function(rung) typical + c(0, rung * log(4), 0))
  values <- vapply(starts, function(start) {
    map_posterior(candidate, start)$value
  }, 0)
  candidate$parameters$value <- starts[[which.max(values)]]
  climb_map(candidate)
}

# Give a candidate more parameters, with their starts and their priors.
with_more_parameters <- function(candidate, role, value, mean, sd) {
  added <- list(role = role, value = value, mean = mean, sd = sd)
  all <- rbind(
    candidate$parameters, list2DF(lapply(added, rep_len, length(value)))
  )
  candidate$parameters <- all[order(match(all$role, map_roles)), ]
  candidate
}

# A candidate's values, or others laid out like them, in a list by role.
by_role <- function(candidate, values = candidate$parameters$value) {
  split(values, factor(candidate$parameters$role, map_roles))
}

# The columns of a candidate that hold numbers.
number_columns <- function(candidate) {
  seq_len(ncol(candidate$x) - candidate$coded)
}

#' The projection that turns a candidate's x into z
#'
#' @param candidate List from `plain_candidate()`.
#' @param values List from `by_role()`.
#' @return A double vector of weights for the columns. With directions it is a
#'   matrix, whose first columns are those.
#' @noRd
map_projection <- function(candidate, values = by_role(candidate)) {
  weights <- rep(1, ncol(candidate$x))
  weights[seq_along(values$stretch)] <- exp(values$stretch)
  if (length(values$direction) == 0) {
    return(weights)
  }
  directions <- matrix(values$direction, length(candidate$scales))
  unused <- matrix(0, candidate$coded, ncol(directions))
  cbind(rbind(candidate$scales * directions, unused), diag(weights))
}

# The terms of a candidate's kernel, as `cpp_map_evidence()` reads them.
map_terms <- function(candidate, values) {
  x <- candidate$x
  z <- projected(x, map_projection(candidate, values))
  rank <- ncol(z) - ncol(x)
  stretched <- rank + seq_along(values$stretch)
  mixed <- rep(seq_along(candidate$scales), rank)
  joint <- list(
    left = z, nu = candidate$nu, coded = candidate$coded,
    lengthscale = exp(values$width), variance = exp(values$variance),
    moved = c(stretched, rep(seq_len(rank), each = length(candidate$scales))),
    tangents = cbind(
      z[, stretched, drop = FALSE],
      projected(x[, mixed, drop = FALSE], as.double(candidate$scales[mixed]))
    )
  )
  own <- matrix(exp(values$own), 2)
  c(list(joint), lapply(seq_along(candidate$own), function(k) {
    list(
      left = x[, candidate$own[k], drop = FALSE], nu = Inf,
      lengthscale = own[1, k], variance = own[2, k],
      moved = integer(), tangents = x[, 0, drop = FALSE]
    )
  }))
}

#' The log evidence plus the log prior, as `ascend()` takes it
#'
#' @inheritParams map_projection
#' @param point Double vector. Values for its parameters.
#' @return A list of the `value`, `gradient` and `information`; and the gradient
#'   `by_points`, a double matrix like z.
#' @noRd
map_posterior <- function(candidate, point) {
  values <- by_role(candidate, point)
  terms <- map_terms(candidate, values)
  sample <- candidate$sample
  blocks <- lapply(split(seq_along(sample$rows), sample$block), function(rows) {
    on_rows <- lapply(terms, function(term) {
      term$left <- term$right <- take_rows(term$left, rows)
      replace(term, "tangents", list(take_rows(term$tangents, rows)))
    })
    call_core(
      cpp_map_evidence, on_rows, take_rows(sample$outcomes, rows),
      exp(2 * values$noise) * sample$noise[rows]
    )
  })
  total <- function(name) Reduce(`+`, lapply(blocks, `[[`, name))
  prior <- candidate$parameters
  scores <- (point - prior$mean) / prior$sd
  list(
    value = total("value") - sum(scores^2) / 2,
    gradient = total("gradient") - scores / prior$sd,
    information = total("information") + diag(prior$sd^-2),
    by_points = do.call(rbind, lapply(blocks, `[[`, "by_points"))
  )
}

#' Move a candidate's parameters to their posterior mode
#'
#' @inheritParams map_projection
#' @param steps Integer. The most steps to take.
#' @return `candidate`, with the gradient `by_points`; the log `evidence` by
#'   Laplace's method, which integrates the parameters out; each one's
#'   `precisions`, given the others; and the `count` of effective parameters
#'   (PRML 3.91) beyond the first three.
#' @noRd
climb_map <- function(candidate, steps = most_steps) {
  prior <- candidate$parameters
  least <- ifelse(prior$role == "noise", log(candidate$sample$least), -Inf)
  best <- ascend(
    function(point, near) map_posterior(candidate, point), prior$value,
    list(lower = least, upper = Inf), NULL,
    map_tolerance * nrow(candidate$x), steps, function(step, value) NULL
  )
  axes <- eigen(best$information * tcrossprod(prior$sd), symmetric = TRUE)
  # These are the posterior's precisions over the prior's.
  ratios <- pmax(axes$values, 1)
  candidate$parameters$value <- best$point
  candidate$by_points <- best$by_points
  candidate$evidence <- best$value - sum(log(ratios)) / 2
  candidate$precisions <- diag(best$information)
  gammas <- 1 - c(axes$vectors^2 %*% (1 / ratios))
  replace(candidate, "count", sum(gammas[-(1:3)]))
}

#' Climb from a changed candidate, and keep the better of that and the old one
#'
#' @param best,other Candidates on the same sample.
#' @return A candidate.
#' @noRd
better_map <- function(best, other) {
  other <- unless_failed(climb_map(other))
  price <- best$sample$price * (other$count - best$count)
  gain <- other$evidence - best$evidence - price
  if (isTRUE(gain > least_map_gain)) other else best
}

# Make a candidate rougher step by step, while the evidence clearly rises.
with_likeliest_nu <- function(best) {
  for (nu in rev(matern_smoothnesses[matern_smoothnesses < best$nu])) {
    best <- better_map(best, replace(best, "nu", nu))
    if (best$nu != nu) break
  }
  best
}

# Give each column of numbers a stretch.
with_stretches <- function(candidate) {
  starts <- 0 * number_columns(candidate)
  sd <- candidate$sample$stretch
  with_more_parameters(candidate, "stretch", starts, 0, sd)
}

#' Give a candidate one more direction
#'
#' The evidence is level where a direction's weights are all 0. So they start
#' along the axis on which it curves upwards most.
#'
#' @param candidate List from `climb_map()`.
#' @return A candidate.
#' @noRd
with_direction <- function(candidate) {
  numbers <- number_columns(candidate)
  stretches <- exp(c(by_role(candidate)$stretch, 0 * numbers)[numbers])
  scales <- candidate$scales <- candidate$scales %||% stretches
  rank <- ncol(candidate$by_points) - ncol(candidate$x)
  curvature <- call_core(
    cpp_crossprod, projected(candidate$x[, numbers], scales),
    projected(candidate$by_points[, rank + numbers], scales / stretches)
  )
  axes <- eigen(curvature + t(curvature), symmetric = TRUE)$vectors
  with_more_parameters(candidate, "direction", axes[, 1], 0, 1)
}

#' Give some columns an effect of their own, and keep those that the data show
#'
#' @inheritParams with_direction
#' @param columns Integer vector.
#' @return A candidate, or `NULL` if they show none.
#' @noRd
with_own_effects <- function(candidate, columns) {
  # Each starts with a lengthscale of one sd, and a twentieth of the variance.
  starts <- rep(log(c(1, 1 / 20)), length(columns))
  all <- with_more_parameters(candidate, "own", starts, starts, c(1, 2))
  all$own <- columns
  all <- unless_failed(climb_map(all, screening_steps))
  places <- matrix(which(all$parameters$role == "own"), 2)
  # The data show an effect if they tell its variance to within a factor of e.
  shown <- all$precisions[places[2, ]] > 1
  if (!any(shown)) {
    return(NULL)
  }
  kept <- setdiff(seq_along(all$precisions), places[, !shown])
  all$parameters <- all$parameters[kept, ]
  replace(all, "own", list(columns[shown]))
}

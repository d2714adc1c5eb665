# A lone hot spot is narrower than any one kernel that suits the other rows, so
# even the reference process sees only a part of it. Such a spot gets a Gaussian
# basis function of its own, a *bump*, in the RVM and in the process alike.

# Bumps are sought around this many rows, each with so many neighbours.
bump_seeds <- 10
bump_rows <- 200

# A residual counts as at most this many sd, so that no outlier is a bump.
largest_counted_residual <- 3

#' Fit a job's reference process and its RVM, with bumps for any hot spots
#'
#' They are sought at the extreme outcomes before the RVM is fitted, since a hot
#' spot can make that slow. Then they are sought where the RVM errs most.
#'
#' @param job List from `prepare_rvm()`.
#' @return List from `learn_beside_reference()`.
#' @noRd
learn_with_bumps <- function(job) {
  taken <- list()
  for (step in seq_len(most_steps)) {
    learned <- learn_reference(job)
    # A process under Student's noise may ignore a bump, and find it again.
    fresh <- function(...) setdiff(find_bumps(job, learned, ...), taken)
    bumps <- if (step < most_steps) fresh()
    if (length(bumps) == 0) {
      learned <- learn_beside_reference(job, learned)
      bumps <- fresh(learned$solution)
    }
    if (length(bumps) == 0) break
    taken <- c(taken, bumps)
    basis <- Reduce(`+`, c(Filter(length, list(job$design$basis)), bumps))
    job$design$basis <-
      prepare_basis(basis, job$problem$x, job$training$blueprint)
    job$design <- with_centres(job$design, job$problem$x)
    job$problem$x <- job$design$centres
  }
  learned
}

# Is an RVM a regression that learns one kernel's width, on a few coordinates?
may_take_bumps <- function(job) {
  kernel <- job$design$kernel
  all(
    !has_link(job$family), !is_uncharged(job$problem, job$search),
    any(kernel$type %in% c(decaying_types, "auto")), is.null(kernel$coded),
    !isTRUE(kernel$map$lonlat), is.null(job$problem$response$censoring)
  ) && any(learned_widths(kernel)) &&
    ncol(selected_inputs(kernel, job$problem$x)) <= most_grid_columns
}

#' Find the bumps that a reference process has left in its residuals
#'
#' Each was the best of as many as there are rows, and must pay for that.
#'
#' @inheritParams learn_with_bumps
#' @param learned List with the `reference`, and the `design` of any solution.
#' @param solution List from `solve_rvm()`. They are sought where this errs
#'   most; with `NULL`, where the outcome is furthest from its mean.
#' @return A list of `bayeskern_basis`.
#' @noRd
find_bumps <- function(job, learned, solution = NULL) {
  if (is.null(learned$reference) || !may_take_bumps(job)) {
    return(NULL)
  }
  problem <- job$problem
  kernel <- job$design$kernel
  x <- structure(selected_inputs(kernel, problem$x), features = NULL)
  y <- errors <- problem$response$guess %||% problem$response$y
  noise <- noise_level(learned$reference$family) /
    sqrt(rep_len(row_precisions(problem$response), length(y)))
  if (!is.null(solution)) {
    errors <- (y - solution_latent(problem, learned$design, solution)) / noise
  }
  seeds <- utils::head(order(-abs(errors)), bump_seeds)
  found <- nearest_rows(
    prepare_kernel(kern_rbf(1, 1), x), x, seeds, bump_rows, renumber = FALSE
  )
  taken <- bumps <- NULL
  for (near in lapply(split_columns(found$sets)[order(found$queries)], rev)) {
    if (near[1] %in% taken) next
    bump <- fitted_bump(take_rows(x, near), y[near], noise[near])
    taken <- c(taken, near[bump$values > exp(-largest_counted_residual^2 / 2)])
    theirs <- latent_prediction(
      learned$reference, take_rows(problem$x, near), "none"
    )
    residuals <- y[near] + problem$response$family$origin - c(theirs$mean)
    gain <- bump_gain(bump, residuals, noise[near], problem$group[near])
    if (isTRUE(gain > log(length(y)) + decisive_gain)) {
      centre <- in_data_units(kernel, t(bump$centre))
      inputs <- chosen_inputs(kernel, job$training$blueprint$inputs)
      basis <- basis_gaussian(centre, bump$width, columns = inputs)
      basis$parts[[1]]$bump <- TRUE
      bumps <- c(bumps, list(basis))
    }
  }
  bumps
}

#' Fit a Gaussian bump on a plane, by least squares
#'
#' @param x Double matrix of inputs, which lie around the first.
#' @param y,noise Double vectors: their outcomes, and the sd of each.
#' @return A list of its `centre`, its `width`, its `values` at the inputs, and
#'   the `rest` of the outcomes, in sd.
#' @noRd
fitted_bump <- function(x, y, noise) {
  offsets <- t(x) - x[1, ]
  reach <- max(sqrt(colSums(offsets^2)), .Machine$double.xmin)
  offsets <- offsets / reach
  plane <- qr(cbind(1, t(offsets)) / noise)
  rest <- qr.resid(plane, y / noise)
  values <- function(point) {
    exp(-colSums((offsets - point[-1])^2) / 2 / exp(2 * point[1]))
  }
  loss <- function(point) {
    column <- qr.resid(plane, values(point) / noise)
    -sum(column * rest)^2 / (sum(column^2) + .Machine$double.xmin)
  }
  # A point is the log width and the centre, both in units of the reach.
  starts <- lapply(-log(2^(0:log2(bump_rows))), c, double(ncol(x)))
  losses <- vapply(starts, loss, 0)
  point <- stats::nlminb(
    starts[[which.min(losses)]], loss,
    lower = starts[[length(starts)]] - 1, upper = c(0, rep(1, ncol(x)))
  )$par
  list(
    centre = x[1, ] + reach * point[-1], width = reach * exp(point[1]),
    values = values(point),
    rest = qr.resid(qr(qr.resid(plane, values(point) / noise)), rest)
  )
}

# The nats that a bump would gain on some residuals. A process has fitted a part
# of any true bump, so this is a lower bound.
bump_gain <- function(bump, residuals, noise, places) {
  values <- bump$values
  residuals <- residuals / noise
  column <- values / noise
  # The noise may be larger around the bump than elsewhere.
  rest <- residuals - column * sum(column * residuals) / sum(column^2)
  # Where outliers are common, each counts only as a normal value that rare.
  outlying <- abs(rest) > largest_counted_residual
  share <- stats::weighted.mean(outlying, 1 - values)
  most <- min(largest_counted_residual, -stats::qnorm(share / 2))
  nearness <- pmax(values, seq_along(values) <= default_neighbours)
  # A rough process rings around a true bump, which the bump's own fit does not.
  squares <- colSums(nearness * cbind(rest, bump$rest)^2) / sum(nearness)
  residuals <- residuals / sqrt(max(min(squares), 1))
  sum(column * pmin(pmax(residuals, -most), most))^2 /
    sum(rowsum(column, places)^2) / 2
}

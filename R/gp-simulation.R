# The joint posterior of a process with neighbours, and draws from it.

# A smooth kernel would extrapolate the small errors of earlier draws into large
# ones. So as neighbours they count as noisy, by this share of their variance.
nugget_share <- 0.003

#' Lay out a sequential simulation of the errors at new inputs
#'
#' The inputs follow the places in a random order, and each is conditioned on
#' its nearest earlier ones of both kinds.
#'
#' @inheritParams latent_prediction
#' @return A list: the bound `prior`, the `rows` of `x` in the order of their
#'   sets, and for each latent function the `layouts` that the core reads.
#' @noRd
new_simulation <- function(fit, x) {
  process <- fitted_process(fit)
  centres <- fit$design$centres
  # A nugget need not be exact, so it takes fewer neighbours than a prediction.
  rough <- replace(fit, "neighbours", fit$neighbours / 3)
  variances <- latent_prediction(rough, x, "textbook")$variance
  shuffled <- private_sample(nrow(x))
  both <- with_kernel_features(
    process$kernel, stack_inputs(centres, take_rows(x, shuffled))
  )
  found <- nearest_rows(
    process$kernel, both, nrow(centres) + seq_len(nrow(x)),
    predicting_neighbours(fit),
    earlier = TRUE
  )
  exact <- nrow(both) <= predicting_neighbours(fit) + 1
  nuggets <- (!exact) * nugget_share * take_rows(variances, shuffled)
  noise <- take_rows(rbind(fit$posterior$noise, nuggets), found$members)
  list(
    prior = bind_neighbours(process, take_rows(both, found$members)),
    rows = shuffled[found$queries],
    layouts = lapply(split_columns(noise), function(noise) {
      list(sets = found$sets, sequence = order(found$queries), noise = noise)
    })
  )
}

# Turn standard `normals` into errors of the k-th function, with a column for
# each draw. They have a row for each, and a column for each input and feature.
simulated_errors <- function(fit, simulation, k, normals) {
  own <- seq_along(simulation$rows)
  root <- fit$posterior$weights[[k]]$root
  errors <- call_core(
    cpp_draw_errors, simulation$prior, simulation$layouts[[k]],
    normals[, own, drop = FALSE],
    matrix_product(normals[, -own, drop = FALSE], t(root))
  )
  take_rows(t(errors), order(simulation$rows))
}

# How many standard normals one such draw takes.
normals_per_draw <- function(fit, x) {
  nrow(x) + length(fit$posterior$weights[[1]]$mean)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# Each row is scaled to the variance that it has alone.
#' @export
latent_roots.bayeskern_neighbour_fit <- function(fit, x, variance) {
  count <- normals_per_draw(fit, x)
  check_memory(
    as.double(count)^2 * (5 + fit$family$outputs), "The joint posterior",
    "Use fewer rows."
  )
  if (nrow(x) == 0) {
    return(rep(list(matrix(0, 0, 0)), fit$family$outputs))
  }
  simulation <- new_simulation(fit, x)
  variances <- latent_prediction(fit, x, variance)$variance
  lapply(seq_len(ncol(variances)), function(k) {
    root <- simulated_errors(fit, simulation, k, diag(count))
    with_lengths(root, sqrt(variances[, k]))
  })
}

#' @export
latent_errors.bayeskern_neighbour_fit <- function(fit, x, count, variance) {
  if (nrow(x) == 0) {
    return(NextMethod())
  }
  size <- normals_per_draw(fit, x)
  check_draws(5 * size, count)
  simulation <- new_simulation(fit, x)
  lapply(seq_along(simulation$layouts), function(k) {
    sqrt(variance_ratio(fit, variance)) *
      simulated_errors(fit, simulation, k, t(standard_normals(size, count)))
  })
}

# A batch holds a number for each of its rows in each of its groups. So it takes
# groups of like size, and fewer of the larger.
#' @export
sum_variances.bayeskern_neighbour_fit <- function(fit, x, slopes, group) {
  counts <- tabulate(group)
  size <- ceiling(log2(counts))
  turn <- stats::ave(sqrt(counts / most_batch_values), size, FUN = cumsum)
  batch <- paste(size, floor(turn))
  variances <- in_batches(x, slopes, group, batch, function(x, slopes, group) {
    simulation <- new_simulation(fit, x)
    rows <- simulation$rows
    Reduce(`+`, Map(function(layout, weights, values) {
      call_core(
        cpp_sum_variances, simulation$prior, layout,
        sum_matrix(values[rows], group[rows]), weights$root
      )
    }, simulation$layouts, fit$posterior$weights, split_columns(slopes)))
  })
  variance_ratio(fit, "calibrated") * variances
}

# nolint end

# The fit of a process with neighbours. Its centres are its places. Its
# `posterior` has the `values` and `noise` at each, the `weights` of the
# features, and for other families than the Gaussian the rows' `sites`.

#' Give a fit the posterior of a process with neighbours
#'
#' @inheritParams with_process_posterior
#' @return `fit`, as a `bayeskern_neighbour_fit`.
#' @noRd
with_neighbour_posterior <- function(fit, process, problem, start) {
  problem <- with_places(problem)
  problem$state <- start
  problem$sample_size <- nrow(problem$places$x)
  process$local_share <- NULL
  process <- with_conditionals(process, problem)
  places <- observed_places(process, problem)
  if (!isTRUE(process$screened)) {
    process <- with_enough_inducing(process, problem, places)
  }
  if (!is_sparse(process) && process$intercept_variance > 0) {
    process <- with_local_share(process, places)
  }
  result <- infer_process(process, problem, "posterior", places$state)
  observed <- observed_at(process, result, order(process$conditionals$members))
  parts <- list(
    log_evidence = result$log_evidence, log_likelihood = result$log_likelihood,
    effective_parameters = result$effective_parameters,
    design = list(kernel = process$kernel, centres = problem$places$x),
    neighbours = process$neighbours, inducing = process[["inducing"]],
    local_share = process$local_share,
    posterior = c(observed, list(
      weights = result$weights, sites = result$state,
      scatter_likelihood = result$scatter_likelihood
    )),
    jitter = 0, coupled = FALSE, converged = fit$converged && result$converged
  )
  fit[c("kernel_rows", "kernel_weights", "row_noise", "calibration")] <- NULL
  fit[names(parts)] <- parts
  class(fit) <- union("bayeskern_neighbour_fit", class(fit))
  shortfall <- bound_shortfall(process)
  if (shortfall > 1 && !problem$textbook) fit$calibration$shortfall <- shortfall
  rows <- private_sample(length(problem$rows), sample_sizes[1])
  diagnose_process(
    list(converged = result$converged, jitter = 0), problem,
    latent_prediction(fit, take_rows(problem$x, rows), "none")$mean -
      fit$family$origin - problem$response$y[rows]
  )
  fit
}

# A prediction is made once, and only from neighbours, so it takes three times as
# many as a place does in the evidence.
predicting_neighbours <- function(fit) 3 * fit$neighbours

#' Bind a fit to the neighbours of some queries
#'
#' @param fit A `bayeskern_neighbour_fit`.
#' @inheritParams nearest_rows
#' @return List from `nearest_rows()`, with the members' inputs `x`, their
#'   `prior` and their part of the `posterior`.
#' @noRd
fit_neighbours <- function(fit, queries) {
  process <- fitted_process(fit)
  centres <- fit$design$centres
  found <- nearest_rows(
    process$kernel, centres, queries, predicting_neighbours(fit)
  )
  if (!identical(nrow(fit$posterior$values), nrow(centres)) ||
    !identical(dim(fit$posterior$noise), dim(fit$posterior$values))) {
    refuse_damaged("posterior")
  }
  x <- take_rows(centres, found$members)
  observed <- observed_at(process, fit$posterior, found$members)
  c(found, list(
    x = x, prior = bind_neighbours(process, x),
    posterior = c(observed, fit$posterior["weights"])
  ))
}

#' Predict something linear in the latent functions, from neighbours
#'
#' @inheritParams fit_neighbours
#' @param x Double matrix of the inputs whose neighbours are used.
#' @param target Function of some of the rows of `x`. It describes what is
#'   predicted there, in a list as from `value_target()`.
#' @param with_variance Logical. Is more than the `mean` needed?
#' @return A list of double matrices: the `mean`, and perhaps the `variance`.
#' @noRd
krige <- function(fit, x, target, with_variance) {
  zeros <- matrix(0, nrow(x), fit$family$outputs)
  latent <- list(mean = zeros, variance = zeros)
  local <- local_variance(fitted_process(fit))
  size <- most_feature_values %/%
    (predicting_neighbours(fit) + NROW(fit$inducing))
  for (run in runs_of(nrow(x), size)) {
    at <- with_kernel_features(fit$design$kernel, take_rows(x, run))
    near <- fit_neighbours(fit, at)
    rows <- run[near$queries]
    own <- target(rows)
    others <- Filter(length, list(near$x, fit$inducing))
    targets <- structure(
      as_sources(lapply(others, own$bind)),
      offset = own$level * local, basis = own$basis,
      variances = own$variance + own$level^2 * local
    )
    kriged <- call_core(
      cpp_krige, near$prior, near$sets, near$posterior, targets, with_variance
    )
    latent$mean[rows, ] <- kriged$mean
    latent$variance[rows, ] <- kriged$variance
  }
  latent[c("mean", if (with_variance) "variance")]
}

#' Describe a process's value at some inputs, as something to predict
#'
#' @inheritParams fixed_features
#' @return A list: the function that will `bind` its covariance under the kernel
#'   with other inputs, its `variance` under the kernel, its `basis`
#'   features, and the `level`: how many times it holds the local intercept.
#' @noRd
value_target <- function(process, x) {
  kernel <- process$kernel
  x <- with_kernel_features(kernel, x)
  alone <- list(kernel = kernel, intercept_variance = 0)
  list(
    bind = function(right) bind_kernel(kernel, x, right),
    variance = prior_variances(alone, x), basis = fixed_features(process, x),
    level = 1
  )
}

#' Apply a fit's calibration to the variances of its latent functions
#'
#' @inheritParams latent_prediction
#' @param latent List from `krige()`.
#' @return List like `latent`.
#' @noRd
calibrated_kriging <- function(fit, x, latent, variance) {
  if (variance == "calibrated") {
    latent$variance <- (fit$calibration$shortfall %||% 1) * latent$variance
  }
  discounted(fit, x, latent, variance)
}

#' By what factor calibration widens the errors at some inputs
#'
#' @inheritParams latent_prediction
#' @return A number, or a double matrix with a column for each function.
#' @noRd
calibration_scale <- function(fit, x, variance) {
  if (variance != "calibrated" || length(fit$calibration) == 0) {
    return(matrix(1, nrow(x), fit$family$outputs))
  }
  plain <- latent_prediction(fit, x, "textbook")
  sqrt(calibrated_kriging(fit, x, plain, variance)$variance / plain$variance)
}

#' Make the function that turns standard normals into joint errors at new inputs
#'
#' The inputs follow the places in a random order, and each is conditioned on
#' its nearest earlier ones of both kinds, as in sequential simulation.
#'
#' @inheritParams latent_prediction
#' @return A function of the number of a latent function, and of a double matrix
#'   with a row for each draw, and a column for each input and each feature. It
#'   gives a double matrix with a column for each draw.
#' @noRd
error_simulator <- function(fit, x) {
  if (nrow(x) == 0) {
    return(function(k, normals) matrix(0, 0, nrow(normals)))
  }
  process <- fitted_process(fit)
  centres <- fit$design$centres
  shuffled <- private_sample(nrow(x))
  both <- with_kernel_features(
    process$kernel, stack_inputs(centres, take_rows(x, shuffled))
  )
  own <- seq_len(nrow(x))
  found <- nearest_rows(
    process$kernel, both, nrow(centres) + own, predicting_neighbours(fit),
    earlier = TRUE
  )
  prior <- bind_neighbours(process, take_rows(both, found$members))
  function(k, normals) {
    noise <- c(fit$posterior$noise[, k], double(nrow(x)))[found$members]
    root <- fit$posterior$weights[[k]]$root
    errors <- call_core(
      cpp_draw_errors, prior, found$sets, noise, order(found$queries),
      normals[, own, drop = FALSE],
      matrix_product(normals[, -own, drop = FALSE], t(root))
    )
    t(errors)[order(shuffled[found$queries]), , drop = FALSE]
  }
}

# How many standard normals one such draw takes.
normals_per_draw <- function(fit, x) {
  nrow(x) + length(fit$posterior$weights[[1]]$mean)
}

#' Predict at each of a fit's places from the others
#'
#' @inheritParams fit_neighbours
#' @return A list of double matrices: the `mean` and the `variance`.
#' @noRd
left_out_places <- function(fit) {
  near <- fit_neighbours(fit, seq_len(nrow(fit$design$centres)))
  cavity <- call_core(cpp_krige_left_out, near$prior, near$sets, near$posterior)
  lapply(cavity, take_rows, order(near$queries))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_neighbour_fit <- function(fit, x, variance) {
  process <- fitted_process(fit)
  target <- function(rows) value_target(process, take_rows(x, rows))
  latent <- krige(fit, x, target, variance != "none")
  latent$mean <- latent$mean + fit$family$origin
  calibrated_kriging(fit, x, latent, variance)
}

# Each row is scaled to the variance that it has alone.
#' @export
latent_roots.bayeskern_neighbour_fit <- function(fit, x, variance) {
  count <- normals_per_draw(fit, x)
  check_memory(
    as.double(count)^2 * (5 + fit$family$outputs), "The joint posterior",
    "Use fewer rows."
  )
  simulate <- error_simulator(fit, x)
  variances <- latent_prediction(fit, x, variance)$variance
  lapply(seq_len(ncol(variances)), function(k) {
    root <- simulate(k, diag(count))
    root * sqrt(variances[, k] / pmax(rowSums(root^2), .Machine$double.xmin))
  })
}

#' @export
latent_errors.bayeskern_neighbour_fit <- function(fit, x, count, variance) {
  size <- normals_per_draw(fit, x)
  check_draws(5 * size, count)
  simulate <- error_simulator(fit, x)
  scales <- calibration_scale(fit, x, variance)
  lapply(seq_len(ncol(scales)), function(k) {
    scales[, k] * simulate(k, t(standard_normals(size, count)))
  })
}

# Both ends take the neighbours of the middle, or the difference would jump.
#' @export
latent_change.bayeskern_neighbour_fit <- function(fit, above, below, variance) {
  process <- fitted_process(fit)
  middle <- above
  middle[] <- (above + below) / 2
  change <- krige(fit, middle, function(rows) {
    ends <- lapply(list(above, below), take_rows, rows)
    up <- value_target(process, ends[[1]])
    down <- value_target(process, ends[[2]])
    both <- kernel_sources(process$kernel, ends[[1]], ends[[2]])
    list(
      bind = function(right) {
        negated <- list(
          type = "modulate", parts = list(down$bind(right)),
          left = rep(-1, length(rows)), right = rep(1, nrow(right))
        )
        list(type = "sum", parts = list(up$bind(right), negated))
      },
      variance = pmax(
        up$variance + down$variance - 2 * call_core(cpp_kernel_diagonal, both), 0
      ),
      basis = up$basis - down$basis, level = 0
    )
  }, variance != "none")
  if (variance == "none") {
    return((fit$calibration$optimism$slope %||% 1) * change$mean)
  }
  calibration_scale(fit, middle, variance) * sqrt(change$variance)
}

# In regression these two would cost as much as the posterior, and wait until
# they are asked for. A place with the leverage h keeps 1 - h of its error.
#' @export
effective_parameters.bayeskern_neighbour_fit <- function(fit, ...) {
  check_dots_empty(...)
  check_fit(fit)$effective_parameters %||%
    sum(1 / (1 + fit$posterior$noise / left_out_places(fit)$variance))
}

#' @export
fitted_likelihood.bayeskern_neighbour_fit <- function(fit) {
  if (!fit$family$conjugate) {
    return(NextMethod())
  }
  cavity <- left_out_places(fit)
  noise <- pmax(fit$posterior$noise, .Machine$double.eps * cavity$variance)
  errors <- (fit$posterior$values - cavity$mean) / (1 + cavity$variance / noise)
  sum(stats::dnorm(errors, 0, sqrt(noise), log = TRUE)) +
    fit$posterior$scatter_likelihood
}

# A row is predicted from the other places, and from the rest of its own.
#' @export
left_out_latent.bayeskern_neighbour_fit <- function(fit) {
  problem <- with_places(new_problem(fit$training, fit$family))
  place <- problem$places$of_row
  cavity <- lapply(left_out_places(fit), take_rows, place)
  sites <- fit$posterior$sites %||% (cbind(1, problem$response$y) *
    full_weights(problem) / noise_variance(fitted_process(fit), problem))
  rest <- take_rows(unname(rowsum(sites, place)), place) -
    left_out_shares(fit$family, problem) * sites
  first <- seq_len(fit$family$outputs)
  latent <- with_site(cavity, rest[, first], rest[, -first])
  latent$mean <- latent$mean + fit$family$origin
  spread_left_out(fit, discounted(fit, NULL, latent, "textbook"), problem$rows)
}

#' @export
latent_terms.bayeskern_neighbour_fit <- function(fit, x, variance) {
  anchors <- term_anchors(fit)
  terms <- lapply(term_targets(fit), function(term) {
    at <- function(x, anchors, with_variance) {
      target <- function(rows) term(take_rows(x, rows), anchors)
      krige(fit, x, target, with_variance)
    }
    # Centring a term's mean by a constant lets the terms add up to the whole.
    none <- take_rows(anchors, integer())
    level <- colSums(at(anchors, none, FALSE)$mean) / max(nrow(anchors), 1)
    list(
      mean = sweep(at(x, none, FALSE)$mean, 2, level),
      variance = if (variance != "none") at(x, anchors, TRUE)$variance
    )
  })
  further <- if (variance != "none") calibrated_excess(fit, x, variance)
  lapply(seq_len(fit$family$outputs), function(k) {
    by_term <- function(part) {
      do.call(cbind, lapply(terms, function(term) term[[part]][, k]))
    }
    list(
      mean = by_term("mean"),
      variance = if (variance != "none") by_term("variance") + further[, k]
    )
  })
}

# nolint end

#' Describe each term of a process, as something to predict
#'
#' @inheritParams fit_neighbours
#' @return A list of functions, named by term. Each takes some inputs, and the
#'   `anchors` of `term_prior()`, and gives a list as `value_target()` does.
#' @noRd
term_targets <- function(fit) {
  blueprint <- fit$training$blueprint
  process <- fitted_process(fit)
  one <- take_rows(fit$design$centres, 1)
  labels <- names(explicit_terms(fit, one, one))
  explicit <- lapply(stats::setNames(nm = labels), function(label) {
    function(x, anchors) {
      list(
        bind = function(right) {
          list(type = "constant", rows = nrow(x), columns = nrow(right), variance = 0)
        },
        variance = double(nrow(x)), level = 0,
        basis = explicit_terms(fit, x, anchors)[[label]]
      )
    }
  })
  kernels <- kernel_terms(process$kernel, blueprint$inputs)
  c(explicit, lapply(kernels, function(kernel) {
    function(x, anchors) {
      x <- with_kernel_features(kernel, x)
      list(
        bind = function(right) {
          right <- with_kernel_features(kernel, right)
          centring <- list(
            type = "linear", left = matrix(-1, nrow(x)), variance = 1,
            right = cbind(term_average(kernel, right, anchors))
          )
          list(type = "sum", parts = list(bind_kernel(kernel, x, right), centring))
        },
        variance = pmax(centred_variance(kernel, x, anchors), 0),
        basis = 0 * fixed_features(process, x),
        # What varies of a local intercept is shared among the terms.
        level = (nrow(anchors) == 0) / length(kernels)
      )
    }
  }))
}

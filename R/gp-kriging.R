# Predictions from neighbours, of the latent functions and of their differences.

# A prediction is made once, so it takes three times as many neighbours as a
# place does in the evidence. Where the process chose inducing inputs, those
# already tell most of what the further ones would.
predicting_neighbours <- function(fit) {
  induced <- isTRUE(fit$automatic) && !is.null(fit$inducing)
  ceiling(fit$neighbours * if (induced) 1.5 else 3)
}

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
    # A mean needs no k(x, x), which a precomputed kernel lacks for new inputs.
    variance <- if (with_variance) own$variance() else double(length(rows))
    targets <- structure(
      as_sources(lapply(others, own$bind)),
      offset = own$level * local, basis = own$basis,
      variances = variance + own$level^2 * local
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
#' @return A list: the functions that `bind` its covariance under the kernel
#'   with other inputs, and that give its `variance` under the kernel; its
#'   `basis` features; and the `level`: how often it holds the local intercept.
#' @noRd
value_target <- function(process, x) {
  kernel <- process$kernel
  x <- with_kernel_features(kernel, x)
  alone <- list(kernel = kernel, intercept_variance = 0)
  list(
    bind = function(right) bind_kernel(kernel, x, right),
    variance = function() prior_variances(alone, x),
    basis = fixed_features(process, x), level = 1
  )
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_neighbour_fit <- function(fit, x, variance) {
  process <- fitted_process(fit)
  target <- function(rows) value_target(process, take_rows(x, rows))
  latent <- krige(fit, x, target, variance != "none")
  latent$mean <- latent$mean + fit$family$origin
  calibrated_latent(fit, latent, variance)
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
    list(
      bind = function(right) {
        negated <- list(
          type = "modulate", parts = list(down$bind(right)),
          left = rep(-1, length(rows)), right = rep(1, nrow(right))
        )
        list(type = "sum", parts = list(up$bind(right), negated))
      },
      variance = function() {
        both <- kernel_sources(process$kernel, ends[[1]], ends[[2]])
        shared <- call_core(cpp_kernel_diagonal, both)
        pmax(up$variance() + down$variance() - 2 * shared, 0)
      },
      basis = up$basis - down$basis, level = 0
    )
  }, variance != "none")
  change$mean <- (fit$calibration$optimism$slope %||% 1) * change$mean
  if (variance != "none") {
    change$variance <- variance_ratio(fit, variance) * change$variance
  }
  change
}

# nolint end

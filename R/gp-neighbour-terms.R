# The terms of a process with neighbours. Each is kriged from the neighbours of
# the whole function, so they add up to it.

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
          sizes <- list(rows = nrow(x), columns = nrow(right))
          c(list(type = "constant", variance = 0), sizes)
        },
        variance = function() double(nrow(x)), level = 0,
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
          own <- bind_kernel(kernel, x, right)
          list(type = "sum", parts = list(own, centring))
        },
        variance = function() pmax(centred_variance(kernel, x, anchors), 0),
        basis = 0 * fixed_features(process, x),
        # What varies of a local intercept is shared among the terms.
        level = (nrow(anchors) == 0) / length(kernels)
      )
    }
  }))
}

#' Predict each term of a process, centred on the anchors
#'
#' @inheritParams krige
#' @return A list, named by term, of lists from `krige()`.
#' @noRd
kriged_terms <- function(fit, x, with_variance) {
  anchors <- term_anchors(fit)
  none <- take_rows(anchors, integer())
  lapply(term_targets(fit), function(term) {
    at <- function(x, anchors, with_variance) {
      target <- function(rows) term(take_rows(x, rows), anchors)
      krige(fit, x, target, with_variance)
    }
    # Centring a term's mean by a constant lets the terms add up to the whole.
    level <- colSums(at(anchors, none, FALSE)$mean) / max(nrow(anchors), 1)
    list(
      mean = sweep(at(x, none, FALSE)$mean, 2, level),
      variance = if (with_variance) at(x, anchors, TRUE)$variance
    )
  })
}

#' Condition a fit again, with inducing inputs enough to tell its terms apart
#'
#' Nearby rows know the sum of the terms, but not how it divides among them.
#'
#' @inheritParams fit_neighbours
#' @return `fit`.
#' @noRd
with_global_terms <- function(fit) {
  size <- nrow(fit$design$centres)
  count <- min(most_learning_inducing, most_feature_values %/% size)
  if (NROW(fit$inducing) >= count) {
    return(fit)
  }
  process <- replace(fitted_process(fit), "inducing_count", count)
  with_features(fit, with_inducing(process, centre_problem(fit)))
}

# If a term has the posterior N(m, V), its estimate f errs by V + (f - m)^2.
# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
latent_terms.bayeskern_neighbour_fit <- function(fit, x, variance) {
  terms <- kriged_terms(fit, x, FALSE)
  if (variance != "none") {
    further <- calibrated_excess(fit, x, variance)
    terms <- Map(function(term, best) {
      term$variance <- best$variance + (term$mean - best$mean)^2 + further
      term
    }, terms, kriged_terms(with_global_terms(fit), x, TRUE))
  }
  lapply(seq_len(fit$family$outputs), function(k) {
    lapply(c(mean = "mean", variance = "variance"), function(part) {
      do.call(cbind, lapply(terms, function(term) term[[part]][, k]))
    })
  })
}
# nolint end

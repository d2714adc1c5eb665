# How a panel (see gp-average.R) judges a prediction f. If a member has
# the posterior mean m and variance v, it expects f to have the squared error
# v + (m - f)^2. This holds for any f, whichever model made it.

# Joint draws are exact on up to this many inputs. Beyond that, they are
# interpolated from so many.
most_anchors <- 1000

#' Each member's posterior of the latent functions at some inputs
#'
#' @param panel List. A panel.
#' @param x Double matrix of encoded inputs.
#' @param with_variance Logical. Is the `variance` needed?
#' @return A list with, for each member, a list from `process_latent()` with its
#'   `share`.
#' @noRd
member_predictions <- function(panel, x, with_variance = TRUE) {
  x <- with_kernel_features(panel$process$kernel, x)
  lapply(panel$members, function(member) {
    process <- with_values(panel$process, member$values)
    latent <- process_latent(
      process, panel$centres, member$posterior, x, with_variance
    )
    if (with_variance && !is.null(panel$ratio)) {
      # Nothing is less known than under the prior.
      latent$variance <-
        pmin(panel$ratio * latent$variance, prior_variances(process, x))
    }
    c(latent, member["share"])
  })
}

#' What a panel's members think of a prediction
#'
#' @inheritParams member_predictions
#' @param predicted Double matrix of one column, about the panel's origin.
#' @return A list with, for each member, its `share`, its `variance`, and the
#'   `shift` from the prediction to its mean.
#' @noRd
panel_opinions <- function(panel, x, predicted) {
  lapply(member_predictions(panel, x), function(latent) {
    c(latent[c("share", "variance")], list(shift = latent$mean - predicted))
  })
}

#' The squared error that a panel expects of a prediction
#'
#' @param opinions List from `panel_opinions()`.
#' @param family A `bayeskern_family`.
#' @return Double matrix of one column.
#' @noRd
expected_errors <- function(opinions, family) {
  Reduce(`+`, lapply(opinions, function(opinion) {
    opinion$share * (opinion$variance + counted_shift(family, opinion$shift)^2)
  }))
}

#' Let an exact process interpolate its joint errors from anchors
#'
#' @param fit A `bayeskern_gaussian_process`.
#' @return `fit`, which has a panel if it has one function and no neighbours.
#' @noRd
with_anchors <- function(fit) {
  if (is.null(fit$calibration$panel) && !has_neighbours(fit) &&
    fit$family$outputs == 1) {
    process <- fitted_process(fit)
    member <- list(
      values = process_values(process), share = 1, posterior = fit$posterior
    )
    fit$calibration$panel <- list(
      process = process, centres = fit$design$centres, members = list(member)
    )
  }
  fit
}

#' A root of the errors' covariance, with a given diagonal
#'
#' @inheritParams member_predictions
#' @param variances Double vector. The diagonal.
#' @param predicted Double matrix, as for `panel_opinions()`. With `NULL`, the
#'   errors are those of each member's own mean.
#' @return Double matrix with a row for each input.
#' @noRd
error_root <- function(panel, x, variances, predicted = NULL) {
  rows <- which(variances > 0)
  count <- min(length(rows), most_anchors)
  working <- length(rows) * 4 * (count + nrow(panel$centres))
  check_memory(
    nrow(x) * as.double(count) + working, "The joint posterior",
    "Use fewer rows."
  )
  if (count == 0) {
    return(matrix(0, nrow(x), 0))
  }
  anchors <- sort(private_sample(length(rows), count))
  covariance <- error_covariance(
    panel, take_rows(x, rows), anchors, predicted[rows, , drop = FALSE]
  )
  # Correlations keep the small variances near the data beside the large ones.
  own <- diag(covariance[anchors, , drop = FALSE])
  scales <- ifelse(own > 0, 1 / sqrt(abs(own)), 0)
  covariance <- covariance * rep(scales, each = length(rows))
  axes <- suppressWarnings(
    chol(scales * covariance[anchors, , drop = FALSE], pivot = TRUE, tol = 1e-8)
  )
  kept <- seq_len(attr(axes, "rank"))
  shape <- matrix_product(
    covariance[, attr(axes, "pivot")[kept], drop = FALSE],
    call_core(cpp_invert_triangle, axes[kept, kept, drop = FALSE])
  )
  # A row that the anchors say nothing about takes the last column.
  shape <- cbind(shape, rowSums(shape^2) == 0)
  root <- matrix(0, nrow(x), ncol(shape))
  root[rows, ] <- shape * sqrt(variances[rows] / rowSums(shape^2))
  root
}

#' The covariance of the errors at some inputs with those at a few of them
#'
#' @inheritParams error_root
#' @param anchors Integer vector. The rows of those few.
#' @return Double matrix with a column for each anchor.
#' @noRd
error_covariance <- function(panel, x, anchors, predicted) {
  x <- with_kernel_features(panel$process$kernel, x)
  by_anchor <- function(features) {
    matrix_product(features, t(features[anchors, , drop = FALSE]))
  }
  total <- 0
  for (member in panel$members) {
    process <- with_values(panel$process, member$values)
    prior <- function(right) {
      call_core(cpp_design_matrix, bind_prior(process, list(x, right))) +
        process$intercept_variance
    }
    block <- member$posterior[[1]]
    cross <- prior(panel$centres)
    errors <- if (!is.null(predicted)) cross %*% block$weights - predicted
    own <- if (length(anchors) == nrow(x)) {
      # On few rows, solving with the factor is quicker than inverting it.
      both <- bind_prior(process, list(x, panel$centres), list(x, x))
      call_core(cpp_gp_joint, both, list(block))[[1]]$own
    } else {
      whitener <- call_core(cpp_invert_triangle, t(block$factor))
      prior(take_rows(x, anchors)) -
        by_anchor(matrix_product(cross, whitener))
    }
    shared <- cbind(matrix_product(cross, block$root), errors)
    total <- total + member$share * (own + by_anchor(shared))
  }
  total
}

#' Roots of a classifier's covariance, which all its rows have informed
#'
#' Laplace's approximation takes each row's curvature at the mode. A row that is
#' classified with certainty has none there, so it bounds nothing, although a
#' weight one sd away might misclassify thousands like it. Here each row also
#' gives the curvature that it has on average over the posterior, as in
#' variational inference. The variance and that average are iterated together.
#'
#' @param fit A `bayeskern_rvm` for classes.
#' @param problem List from `new_problem()`.
#' @return A list with a double matrix for each block.
#' @noRd
tightened_roots <- function(fit, problem) {
  roots <- lapply(fit$blocks, `[[`, "root")
  sample <- doubtful_rows(fit, problem)
  if (length(sample$rows) == 0) {
    return(roots)
  }
  x <- take_rows(problem$x, sample$rows)
  whitened <- latent_roots.bayeskern_fit(fit, x, "textbook")
  margins <- class_margins(fit$family, latent_prediction(fit, x, "none")$mean)
  variances <- do.call(cbind, lapply(whitened, function(z) rowSums(z^2)))
  curvature <- 0 * variances
  shrinkers <- lapply(roots, function(root) diag(ncol(root)))
  for (step in tightening_steps) {
    wanted <- sample$weights * missed_curvature(margins, variances)
    curvature <- curvature + step * (wanted - curvature)
    for (k in which(lengths(roots) > 0)) {
      shrinkers[[k]] <- shrinker(whitened[[k]], curvature[, k])
      variances[, k] <- rowSums(matrix_product(whitened[[k]], shrinkers[[k]])^2)
    }
  }
  Map(`%*%`, roots, shrinkers)
}

#' The matrix by which more curvature shrinks a root of a covariance
#'
#' @param whitened Double matrix. Some rows of the design, times that root.
#' @param curvature Double vector. What each adds.
#' @return Square double matrix.
#' @noRd
shrinker <- function(whitened, curvature) {
  gram <- call_core(cpp_crossprod, curvature * whitened, whitened)
  identity <- diag(nrow(gram))
  backsolve(chol(identity + gram), identity)
}

#' The same for a family that is `graded`, such as counts that are mostly 0
#'
#' The average curvature grows exponentially with the variance, and would
#' overshoot. So it is let in by stages, each of which shrinks the variance a
#' little, until no row asks for more.
#'
#' @inheritParams tightened_roots
#' @return Double matrix.
#' @noRd
graded_root <- function(fit, problem) {
  root <- fit$blocks[[1]]$root
  response <- replace(problem$response, "weights", problem["weights"])
  response$family <- fit$family
  # Student's bound has another curvature than the average.
  if (length(root) == 0 || identical(fit$family$link, "identity")) {
    return(root)
  }
  latent <- latent_prediction(fit, problem$x, "textbook")
  mean <- latent$mean - fit$family$origin
  missed <- function(rows, variances) {
    at <- function(variances) {
      call_core(
        cpp_expected_likelihood, response_rows(response, rows),
        mean[rows, , drop = FALSE], cbind(variances)
      )$curvature[, 1]
    }
    pmax(at(variances) - at(0 * variances), 0)
  }
  variances <- latent$variance[, 1]
  effect <- pmin(missed(seq_along(variances), variances) * variances, 1)
  sample <- sample_by_effect(effect, max(most_tightening_rows, 4 * ncol(root)))
  if (length(sample$rows) == 0) {
    return(root)
  }
  x <- take_rows(problem$x, sample$rows)
  whitened <- latent_roots.bayeskern_fit(fit, x, "textbook")[[1]]
  variances <- variances[sample$rows]
  allowed <- 1 / (length(variances) * variances)
  curvature <- 0
  repeat {
    wanted <- sample$multiples * missed(sample$rows, variances)
    curvature <- pmax(curvature, pmin(wanted, allowed, na.rm = TRUE))
    shrinking <- shrinker(whitened, curvature)
    if (!any(wanted > allowed, na.rm = TRUE)) break
    variances <- rowSums(matrix_product(whitened, shrinking)^2)
    allowed <- tightening_growth * allowed
  }
  root %*% shrinking
}

#' A systematic sample of rows, with chances in proportion to their effect
#'
#' @param effect Double vector.
#' @param size Number. The most rows.
#' @return A list of the integer vector `rows`, and the double vector of their
#'   `multiples`: how many rows each stands for.
#' @noRd
sample_by_effect <- function(effect, size) {
  if (!isTRUE(sum(effect) > 0)) {
    return(list())
  }
  expected <- size * effect / sum(effect)
  if (length(effect) <= size) expected[] <- 1
  counts <- diff(floor(0.5 + c(0, cumsum(expected))))
  rows <- which(counts > 0)
  list(rows = rows, multiples = (counts / expected)[rows])
}

#' A sample of the rows whose curvature Laplace's approximation misses most
#'
#' @inheritParams tightened_roots
#' @return A list of the integer vector `rows`, and the double vector of the
#'   `weights` with which they stand for all.
#' @noRd
doubtful_rows <- function(fit, problem) {
  latent <- latent_prediction(fit, problem$x, "textbook")
  margins <- class_margins(fit$family, latent$mean)
  missed <- problem$weights *
    rowSums(missed_curvature(margins, latent$variance) * sqrt(latent$variance))
  most <- max(most_tightening_rows, 4 * weight_count(fit) / ncol(latent$mean))
  sample <- sample_by_effect(missed, most)
  c(sample, list(weights = problem$weights[sample$rows] * sample$multiples))
}

#' How much more curvature rows have on average than at the mode
#'
#' A link's curvature is nearly a normal density in the margin, and the average
#' of that over a normal is a wider one.
#'
#' @param margins List from `class_margins()`.
#' @param variances Double matrix. The variance of each latent function.
#' @return Double matrix like `variances`, for rows of weight 1.
#' @noRd
missed_curvature <- function(margins, variances) {
  if (ncol(variances) > 1) variances <- variances + variances[margins$rivals]
  density <- function(variance) {
    stats::dnorm(margins$margins, sd = sqrt(margins$link_variance + variance))
  }
  missed <- pmax(density(variances) - density(0), 0)
  sqrt(8 / pi / margins$link_variance) * missed
}

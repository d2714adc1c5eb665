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
      gram <- call_core(
        cpp_crossprod, curvature[, k] * whitened[[k]], whitened[[k]]
      )
      identity <- diag(nrow(gram))
      shrinkers[[k]] <- backsolve(chol(identity + gram), identity)
      variances[, k] <- rowSums(matrix_product(whitened[[k]], shrinkers[[k]])^2)
    }
  }
  Map(`%*%`, roots, shrinkers)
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
  if (!(sum(missed) > 0)) {
    return(list())
  }
  # Systematic sampling, with a chance in proportion to what is missed.
  most <- max(most_tightening_rows, 4 * weight_count(fit) / ncol(latent$mean))
  expected <- most * missed / sum(missed)
  if (length(missed) <= most) expected[] <- 1
  counts <- diff(floor(0.5 + c(0, cumsum(expected))))
  rows <- which(counts > 0)
  list(rows = rows, weights = (problem$weights * counts / expected)[rows])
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

# The posterior of weighted sums of a process's values: averages and contrasts.

# The textbook's `sum_variances()`. A sum is one more input of the process,
# whose prior covariances are the sums of its rows'.
exact_sums <- function(fit, x, slopes, group) {
  process <- fitted_process(fit)
  whiteners <- lapply(fit$posterior, function(block) {
    call_core(cpp_invert_triangle, t(block$factor))
  })
  batch <- cumsum(tabulate(group)) %/% subsample_size
  in_batches(x, slopes, group, batch, function(x, slopes, group) {
    x <- with_kernel_features(process$kernel, x)
    priors <- lapply(list(x, fit$design$centres), function(right) {
      call_core(cpp_design_matrix, bind_prior(process, list(x, right)))
    })
    own <- Map(function(values, block, whitener) {
      sums <- sum_matrix(values, group)
      offset <- process$intercept_variance * rowSums(sums)
      prior <- rowSums(sums * (matrix_product(sums, priors[[1]]) + offset))
      cross <- matrix_product(sums, priors[[2]]) + offset
      left <- prior - rowSums(matrix_product(cross, whitener)^2)
      list(
        variance = checked_variances(process$kernel, left, prior),
        root = matrix_product(cross, block$root)
      )
    }, split_columns(slopes), fit$posterior, whiteners)
    Reduce(`+`, lapply(own, `[[`, "variance")) +
      joined_variances(fit, lapply(own, `[[`, "root"))
  })
}

# The matrix that takes each group's sum, with these `weights` for the rows.
sum_matrix <- function(weights, group) {
  sums <- matrix(0, max(group), length(group))
  replace(sums, cbind(group, seq_along(group)), weights)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# A sum needs the covariance of each pair of its rows. So a large one is cut at
# random into P parts, whose own variances are exact. A part's variance exceeds
# those of its two halves by twice their covariance, which is a quarter of that
# between two parts. So the P (P - 1) pairs add 2 (P - 1) times all that excess.
#' @export
sum_variances.bayeskern_gaussian_process <- function(fit, x, slopes, group) {
  counts <- tabulate(group)
  parts <- ceiling(counts / most_exact_rows)
  turn <- integer(length(group))
  turn[order(group, private_sample(length(group)))] <- sequence(counts)
  within <- function(cuts) {
    part <- cumsum(cuts)[group] - turn %% cuts[group]
    c(rowsum(exact_sums(fit, x, slopes, part), rep(seq_along(cuts), cuts)))
  }
  variances <- within(parts)
  if (any(parts > 1)) {
    halves <- within(parts * (1 + (parts > 1)))
    variances <- variances + 2 * (parts - 1) * pmax(variances - halves, 0)
  }
  variance_ratio(fit, "calibrated") * variances
}

# Nearby rows know the function, but not one input's effect across all the rows.
# A contrast's wide prior already allows for the error of the hyperparameters.
#' @export
effect_model.bayeskern_gaussian_process <- function(fit) {
  if (!is.null(fit$calibration)) fit$calibration$ratio <- 1
  if (has_neighbours(fit)) with_global_terms(fit) else fit
}

#' @export
shrinking_prior.bayeskern_gaussian_process <- function(fit) {
  if (!is.null(fit$calibration)) {
    none <- list(factor = matrix(0, 0, 0), root = matrix(0, 0, 0))
    fit$posterior <- rep(list(none), fit$family$outputs)
    fit$design$centres <- take_rows(fit$design$centres, integer())
    structure(fit, class = setdiff(class(fit), "bayeskern_neighbour_fit"))
  }
}

# nolint end

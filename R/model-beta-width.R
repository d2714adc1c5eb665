# Choosing the kernel of the conjugate beta classifier by leave-one-out.

#' Learn the free hyperparameters of a beta classifier's kernel
#'
#' @param fit A `bayeskern_beta_classifier` whose kernel has starting values.
#' @param problem List from `beta_problem()`.
#' @return `fit`, with its kernel and `converged`.
#' @noRd
learn_beta_kernel <- function(fit, problem) {
  kernel <- fit$design$kernel
  sample <- problem_sample(problem, 4000)
  weights <- problem$weights[sample$rows] / sample$chances
  score <- function(values) {
    fit$design$kernel <- with_parameters(kernel, values)
    left_out_scores(fit, problem, sample$rows, weights)
  }
  best <- minimise_loss(
    function(values) score(values)$log_loss,
    starting_ladder(kernel, problem$x, 3:-8), kernel_parameters(kernel)$learned
  )
  widths <- learned_widths(kernel)
  if (!is.null(fit$weighting) && any(widths)) {
    # The rates move in steps, so they have no gradient, and can only choose a
    # multiple of all the lengthscales. The log loss breaks their ties.
    scaled <- function(octaves) best$values * 2^(octaves * widths)
    best$values <- scaled(maximise_on_grid(function(octaves) {
      scores <- score(scaled(octaves))
      scores$geometric_mean - 1e-6 * scores$log_loss
    }, -6:6 / 2, tolerance = 0.1))
  }
  fit$design$kernel <- with_parameters(kernel, best$values)
  fit$converged <- best$converged
  fit
}

#' Score the leave-one-out probabilities against the classes that occurred
#'
#' @inheritParams learn_beta_kernel
#' @param rows,weights Some rows of the problem, and the weight of each.
#' @param threshold Number, or `NULL`.
#' @return A list: the `confusion` matrix, the `rates` at which the classes are
#'   found, their `geometric_mean`, and the `log_loss`, with any class weights.
#' @noRd
left_out_scores <- function(fit, problem, rows, weights, threshold = NULL) {
  classes <- fit$family$classes
  labels <- problem$labels[rows]
  latent <- dirichlet_latent(left_out_shapes(fit, problem, rows))
  predicted <- predict_class(fit$family, latent, threshold)
  confusion <- confusion_table(
    factor(classes[labels], classes), factor(predicted, classes), weights
  )
  rates <- diag(confusion) / rowSums(confusion)
  list(
    confusion = confusion, rates = rates,
    geometric_mean = exp(mean(log(rates))),
    log_loss = -stats::weighted.mean(
      log(latent$mean[cbind(seq_along(labels), labels)]),
      weights * class_multipliers(fit)[labels]
    )
  )
}

# Choosing the kernel of the conjugate beta classifier by leave-one-out.

# Learn the free hyperparameters of the kernel, from their starting values.
learn_beta_kernel <- function(fit, problem) {
  sample <- problem_sample(problem, 4000)
  weights <- problem$weights[sample$rows] / sample$chances
  score <- function(kernel) {
    fit$design$kernel <- kernel
    left_out_scores(fit, problem, sample$rows, weights)
  }
  fit <- with_best_kernel(fit, problem$x, function(trial) score(trial)$log_loss)
  kernel <- fit$design$kernel
  widths <- learned_widths(kernel)
  if (!is.null(fit$weighting) && any(widths)) {
    # The rates move in steps, so they have no gradient, and can only choose a
    # multiple of all the lengthscales. The log loss breaks their ties.
    values <- kernel_parameters(kernel)$value
    scaled <- function(by) with_parameters(kernel, values * 2^(by * widths))
    fit$design$kernel <- scaled(maximise_on_grid(function(octaves) {
      scores <- score(scaled(octaves))
      scores$geometric_mean - 1e-6 * scores$log_loss
    }, -6:6 / 2, tolerance = 0.1))
  }
  fit
}

# Score the leave-one-out predictions at some `rows` of a problem, with these
# `weights`. The result is described under `summary()`.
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

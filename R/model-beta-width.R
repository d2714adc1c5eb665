# Choosing the kernel of the conjugate beta classifier by leave-one-out.

#' Learn the free hyperparameters of a beta classifier's kernel
#'
#' @param fit A `bayeskern_beta_classifier` whose kernel has starting values.
#' @param problem List from `beta_problem()`.
#' @return `fit`, with its kernel and `converged`.
#' @noRd
learn_beta_kernel <- function(fit, problem) {
  kernel <- fit$design$kernel
  free <- kernel_parameters(kernel)$learned
  if (!any(free)) {
    return(fit)
  }
  sample <- problem_sample(problem, 4000)
  score <- function(values) {
    fit$design$kernel <- with_parameters(kernel, values)
    class_scores(
      fit, left_out_probabilities(fit, problem, sample$rows),
      problem$labels[sample$rows],
      problem$weights[sample$rows] / sample$chances
    )
  }
  log_loss <- function(values) score(values)$log_loss
  weighted <- !is.null(fit$weighting)
  if (!weighted || sum(free) > 1) {
    starts <- starting_ladder(kernel, problem$x, 3:-8)
    best <- minimise_loss(log_loss, starts, free)
  }
  if (weighted) {
    # The rates move in steps, which hide the way among several hyperparameters.
    # The log loss shows it, and breaks their ties.
    starts <- c(
      starting_ladder(kernel, problem$x, seq(3, -8, by = -0.5)),
      if (sum(free) > 1) {
        width_ladder(with_parameters(kernel, best$values), 2:-2)
      }
    )
    best <- minimise_steps(function(values) {
      scores <- score(values)
      1e-6 * scores$log_loss - scores$geometric_mean
    }, starts, free)
  }
  fit$design$kernel <- with_parameters(kernel, best$values)
  fit$converged <- best$converged
  fit
}

#' Score probabilities against the classes that occurred
#'
#' @param fit A `bayeskern_beta_classifier`.
#' @param shares Double matrix with a column for each class.
#' @param labels Integer vector. The class of each row.
#' @param weights Double vector of case weights.
#' @param threshold Number, or `NULL`.
#' @return A list: the `confusion` matrix, the `rates` at which the classes are
#'   found, their `geometric_mean`, and the `log_loss`, with any class weights.
#' @noRd
class_scores <- function(fit, shares, labels, weights, threshold = NULL) {
  classes <- fit$family$classes
  predicted <- predict_class(fit$family, list(mean = shares), threshold)
  confusion <- confusion_table(
    factor(classes[labels], classes), factor(predicted, classes), weights
  )
  rates <- diag(confusion) / rowSums(confusion)
  list(
    confusion = confusion, rates = rates,
    geometric_mean = exp(mean(log(rates))),
    log_loss = -stats::weighted.mean(
      log(shares[cbind(seq_along(labels), labels)]),
      weights * class_multipliers(fit)[labels]
    )
  )
}

#' Minimise a loss that has no slope, by ever shorter steps along each axis
#'
#' @inheritParams minimise_loss
#' @return A list, as from `minimise_loss()`.
#' @noRd
minimise_steps <- function(loss, starts, free) {
  losses <- vapply(starts, loss, 0)
  start <- best <- starts[[which.min(losses)]]
  least <- min(losses)
  for (octaves in 2^(0:-3)) {
    repeat {
      before <- least
      for (move in c(which(free), -which(free))) {
        trial <- best
        trial[abs(move)] <- best[abs(move)] * 2^(sign(move) * octaves)
        within <- abs(log2(trial / start))[abs(move)] <= 10
        value <- if (within) loss(trial) else Inf
        if (value < least - 1e-10) {
          best <- trial
          least <- value
        }
      }
      if (least == before) break
    }
  }
  list(values = best, converged = TRUE)
}

#' Kernel ridge regression
#'
#' Ridge regression in the feature space of a kernel, solved in its dual form.
#'
#' @section The model:
#' The function \eqn{f(x) = b + \sum_j a_j k(x, x_j)} minimises
#' \eqn{\frac{1}{2} \sum_i c_i e_i^2 + \frac{\lambda}{2} a^T K a}, for errors
#' \eqn{e_i} and case weights \eqn{c_i}. So
#' \deqn{(K + \lambda C^{-1}) a + b = t, \quad \sum_j a_j = 0,}
#' and the intercept \eqn{b} is not penalised. With [kern_features()] this is
#' the ridge of [penalized_lm()]. [coef()] gives \eqn{b} and \eqn{a}.
#'
#' Whatever is not held, in the kernel or as `lambda`, minimises the
#' leave-one-out squared error. That has the closed form
#' \eqn{e_i / (1 - h_i)}, with \eqn{h_i} a row's leverage. Copies of a row are
#' left out with it. The fit has no error bars: [rvm()] has.
#'
#' Each trial takes time in proportion to \eqn{N^3} and memory to \eqn{N^2}, so
#' learning suits up to a few thousand rows.
#'
#' @inheritParams penalized_lm
#' @param kernel A positive semidefinite [kernel][kernels].
#' @return A list of class `c("bayeskern_kernel_ridge", "bayeskern_fit")`. Use
#'   it through [predict()][predict.bayeskern_fit], [loo_predictions()],
#'   [plot()][plot.bayeskern_fit], and the [accessors] and
#'   [methods][fit-methods].
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, section
#' 6.1. Springer.
#' @examples
#' fit <- kernel_ridge(accel ~ times, MASS::mcycle)
#' fit
#' plot(fit)
#' @export
kernel_ridge <- function(x, y, kernel = kern_rbf(), ..., lambda = NULL,
                         weights = NULL, precision = NULL, subset = NULL,
                         na.action = getOption("na.action"), # nolint
                         scale = !isTRUE(textbook),
                         intercept = !isTRUE(textbook), repeats = "auto",
                         textbook = NULL, formula, data) {
  check_dots_empty(...)
  check_is_kernel(kernel)
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, textbook
  )
  training <- training_data(
    arguments, input_readers(kernel), "precision",
    task = "regression"
  )
  lambda <- as_hyperparameter(lambda, "lambda")
  problem <- new_problem(training, choose_family(training))
  count <- length(problem$rows)
  check_memory(
    2 * count^2, sprintf("Kernel ridge regression on %d rows", count),
    "Use {.fn rvm}, or {.fn penalized_lm} with a {.arg basis}."
  )
  kernel <- with_learned_maps(kernel, problem, training$blueprint)
  kernel <- with_learned_smoothness(kernel, list(problem), training$blueprint)
  design <- smoother_design(kernel, problem, training$blueprint)
  problem$x <- design$centres
  learned <- learn_dual(problem, design, lambda)
  design$kernel <- learned$kernel
  dual <- solve_dual(problem, design, learned$lambda)
  fit <- new_fit(
    "kernel_ridge", training, problem$response$family,
    design = design, kernel_rows = problem$rows,
    blocks = one_block(c(dual$intercept[design$intercept], dual$coefficients)),
    left_out = training$response$y[problem$rows] - dual$residuals / dual$slack,
    hyperparameters = c(
      kernel_parameters(design$kernel)$value, lambda = learned$lambda
    ),
    learned = c(lambda = lambda$learned), converged = learned$converged,
    validation_error = sqrt(dual$loss), copies = problem$copies,
    no_error_bars = "For a kernel model with them, use {.fn rvm}."
  )
  errors <- sum(full_weights(problem) * dual$residuals^2)
  check_held_width(with_smoother_noise(fit, errors, sum(1 - dual$slack)))
}

# Solve a kernel ridge regression. The result has the `intercept`, the dual
# `coefficients`, the `residuals`, their `slack` (1 less the leverage), and the
# mean squared leave-one-out error as its `loss`.
solve_dual <- function(problem, design, lambda) {
  weights <- full_weights(problem)
  ridge <- lambda / weights
  dual <- tryCatch(
    call_core(
      cpp_solve_dual, kernel_sources(design$kernel, problem$x, problem$x),
      problem$response$y, ridge, design$intercept
    ),
    bayeskern_error_numerical = function(failure) {
      abort(
        "numerical",
        "The kernel matrix plus {.arg lambda} is not positive definite.",
        "Raise {.arg lambda}, or use a kernel that passes {.fn check_kernel}."
      )
    }
  )
  dual$residuals <- ridge * dual$coefficients
  dual$slack <- pmax(ridge * dual$diagonal, 1e-300)
  # Leaving out one of a row's n observations takes 1 / n of its leverage.
  counts <- problem$observations
  left_out <- dual$residuals * counts / (counts - 1 + dual$slack)
  dual$loss <- stats::weighted.mean(left_out^2, weights)
  dual
}

# Learn the `kernel` and `lambda` by leave-one-out. A learned penalty is
# searched in units of the kernel's mean diagonal, so that rounding in the
# kernel matrix stays far below it.
learn_dual <- function(problem, design, lambda) {
  free <- c(lambda$learned, kernel_parameters(design$kernel)$learned)
  features <- features_of(design$kernel, problem$x)
  weights <- full_weights(problem)
  unit_of <- function(kernel) {
    size <- mean(weights * abs(feature_diagonal(kernel, features)))
    if (is_positive(size)) size else 1
  }
  decode <- function(values) {
    kernel <- with_parameters(design$kernel, values[-1])
    penalty <- lambda$value
    if (lambda$learned) penalty <- (values[[1]] + 1e-9) * unit_of(kernel)
    list(kernel = kernel, lambda = within_limits(penalty, lambda))
  }
  loss <- function(values, rows = problem) {
    trial <- decode(values)
    design$kernel <- trial$kernel
    unless_failed(solve_dual(rows, design, trial$lambda)$loss) %||% Inf
  }
  given <- stats::na.omit(lambda$value / unit_of(design$kernel))
  penalties <- c(given, if (lambda$learned) 10^seq(2, -6, by = -2))
  ladder <- starting_ladder(design$kernel, problem$x, 3:-6)
  starts <- Map(c, penalties, rep(ladder, each = length(penalties)))
  few <- first_rows(problem, 600)
  best <- minimise_loss(loss, starts, free, function(values) loss(values, few))
  c(decode(best$values), converged = best$converged)
}

# nolint start: object_name_linter, object_length_linter. Methods.
#' @export
left_out_latent.bayeskern_kernel_ridge <- function(fit) {
  spread_left_out(fit, list(mean = cbind(fit$left_out)))
}

#' @export
fit_title.bayeskern_kernel_ridge <- function(fit) "Kernel ridge regression"
# nolint end

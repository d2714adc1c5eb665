#' Least squares, ridge regression and the lasso
#'
#' Linear regression on the inputs or on a basis, with a penalty whose size is
#' chosen by cross-validation.
#'
#' @section The model:
#' With errors \eqn{e_i} and case weights \eqn{c_i}, the weights \eqn{w} of the
#' standardised design minimise
#' \deqn{\frac{1}{2} \sum_i c_i e_i^2 + \frac{\lambda}{2} \|w\|^2 \quad
#'   \textrm{or} \quad \frac{1}{2} \sum_i c_i e_i^2 + \lambda \|w\|_1}
#' for the ridge and the lasso. There is no factor 1 / N, and the intercept is
#' not penalised. The rows are reduced by a QR decomposition, so least squares
#' and the ridge stay accurate on a polynomial of high degree. The lasso is
#' solved exactly, by an active set.
#'
#' A learned `lambda` has the least squared error in 10-fold cross-validation.
#' The folds do not use R's random numbers, copies of a row share a fold, and
#' each fold's penalty is in proportion to its share of the rows.
#'
#' @section Error bars:
#' Without a penalty they are those of [lm()], but that case weights count as
#' rows. For the ridge they come from its reading as a Gaussian prior:
#' \eqn{\sigma^2 (\Phi^T \Phi + \lambda I)^{-1}}. Both estimate \eqn{\sigma^2}
#' on N less the effective parameters as degrees of freedom, and use Student's
#' t. The lasso has none, nor has a fit that passes through every row.
#'
#' @inheritSection bayes_lm Columns
#' @inheritParams bayes_lm
#' @param penalty String: `"ridge"`, `"lasso"` or `"none"`.
#' @param lambda The size of the penalty: `NULL` or [learn()] to choose it, a
#'   positive number to hold it.
#' @return A list of class `c("bayeskern_penalized_lm", "bayeskern_fit")`. Use
#'   it through [predict()][predict.bayeskern_fit], [coef_path()],
#'   [plot()][plot.bayeskern_fit], and the [accessors] and
#'   [methods][fit-methods].
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, sections
#' 1.1 and 3.1. Springer.
#'
#' Osborne, M. R., Presnell, B. and Turlach, B. A. (2000). A new approach to
#' variable selection in least squares problems. *IMA Journal of Numerical
#' Analysis*, 20, 389-403.
#' @examples
#' lasso <- penalized_lm(mpg ~ ., mtcars, penalty = "lasso")
#' summary(lasso)
#' plot(coef_path(lasso))
#'
#' plot(penalized_lm(accel ~ times, MASS::mcycle, basis = basis_gaussian(15)))
#' @export
penalized_lm <- function(x, y, basis = NULL, ..., penalty = "ridge",
                         lambda = NULL, weights = NULL, precision = NULL,
                         subset = NULL,
                         na.action = getOption("na.action"), # nolint
                         scale = !isTRUE(textbook),
                         intercept = !isTRUE(textbook), repeats = "auto",
                         textbook = NULL, formula, data) {
  check_dots_empty(...)
  if (!is.null(basis)) check_is_basis(basis)
  check_choice(penalty, c("ridge", "lasso", "none"), "penalty")
  check_argument(
    penalty != "none" || is.null(lambda), lambda, "lambda",
    "NULL without a penalty"
  )
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, textbook
  )
  training <- training_data(
    arguments, input_readers(basis), "precision",
    task = "regression", contrasts = TRUE
  )
  lambda <- as_hyperparameter(lambda, "lambda")
  design <- linear_design(basis, training)
  problem <- new_problem(training, choose_family(training))
  check_weight_count(design, problem)
  factor <- full_factor(design, problem)
  unpenalised <- seq_len(design$intercept)
  span <- if (penalty == "ridge") row_span(factor_columns(factor), unpenalised)
  fit <- new_fit(
    "penalized_lm", training, problem$response$family,
    design = design, penalty = penalty, converged = TRUE, copies = 0L,
    hyperparameters = double(), factor = factor_in_span(span, factor)
  )
  fit$span <- span
  if (penalty != "none") {
    fit$learned <- c(lambda = lambda$learned)
    fit$lambdas <- unique(within_limits(penalty_grid(fit), lambda))
    fit$hyperparameters <- c(lambda = lambda$value)
    if (lambda$learned) fit <- with_validated_penalty(fit, problem)
  }
  with_penalised_solution(fit)
}

# A factor for the weights in a span. A wide ridge regression keeps only this.
factor_in_span <- function(span, factor) {
  cbind(in_span(span, factor_columns(factor)), factor[, ncol(factor)])
}

# Integrate any intercept out of a factor, since it has no penalty.
without_intercept <- function(fit, factor = fit$factor) {
  flat <- list(own = seq_len(fit$design$intercept), ridges = 0, unit = 1)
  integrate_own(factor, flat)
}

# Penalties from where all weights vanish down to where they hardly matter.
penalty_grid <- function(fit) {
  centred <- without_intercept(fit)$factor
  if (fit$penalty == "ridge") {
    spectrum <- factor_spectrum(centred)
    unit <- ridge_unit(spectrum)
    squares <- spectrum$values^2
    least <- min(squares[squares > 1e-20 * unit], unit)
    limits <- c(1e3 * unit, 1e-4 * least)
  } else {
    last <- ncol(centred)
    largest <- max(abs(crossprod(centred, centred[, last])[-last]), 0)
    if (largest == 0) largest <- 1
    wide <- nrow(fit$factor) < ncol(fit$factor)
    limits <- largest * c(1, if (wide) 1e-3 else 1e-5)
  }
  exp(seq(log(limits[1]), log(limits[2]), length.out = 100))
}

# Solve a ridge regression or a lasso, on the fit's factor or that of some of
# its rows. The result has a column of `weights` for each of the `lambdas`, the
# effective parameters at each as its `freedom`, and the ridge's `spectrum`.
penalised_path <- function(fit, lambdas, factor = fit$factor) {
  reduced <- without_intercept(fit, factor)
  if (fit$penalty == "lasso") {
    sorted <- order(lambdas, decreasing = TRUE)
    weights <- call_core(cpp_lasso_path, reduced$factor, lambdas[sorted])
    weights <- weights[, order(sorted), drop = FALSE]
    freedom <- colSums(weights != 0)
  } else {
    reduced <- c(reduced, factor_spectrum(reduced$factor))
    weights <- ridge_weights(reduced, lambdas)
    freedom <- ridge_freedom(reduced, lambdas)
  }
  list(
    weights = all_weights(reduced, NULL, weights, 1),
    freedom = freedom + reduced$flat, spectrum = reduced
  )
}

# Choose a fit's penalty among its `lambdas`, by cross-validation. Each fold is
# reduced to its factor, so the rows are read only once.
with_validated_penalty <- function(fit, problem) {
  folds <- fold_weights(problem, 10)
  factors <- lapply(split_columns(folds), function(weights) {
    problem$weights <- weights
    fold <- problem_rows(problem, which(weights > 0))
    factor_in_span(fit$span, full_factor(fit$design, fold))
  })
  totals <- colSums(error_weights(problem$response, folds))
  errors <- 0
  for (k in seq_along(factors)) {
    lambdas <- fit$lambdas * (1 - totals[k] / sum(totals))
    path <- penalised_path(fit, lambdas, do.call(join_factors, factors[-k]))
    errors <- errors + squared_errors(factors[[k]], path$weights)
  }
  fit$hyperparameters[["lambda"]] <- fit$lambdas[which.min(errors)]
  fit$validation_error <- sqrt(min(errors) / sum(totals))
  fit$copies <- problem$copies
  fit
}

# Give a fit its weights at its lambda, and error bars if it can have any.
with_penalised_solution <- function(fit) {
  lambda <- unname(fit$hyperparameters)
  solution <- if (fit$penalty == "none") {
    least_squares(fit$factor, basis_weight_names(fit$design))
  } else {
    penalised_path(fit, lambda)
  }
  errors <- squared_errors(fit$factor, solution$weights)
  fit <- with_smoother_noise(fit, errors, solution$freedom)
  fit$family$freedom <- sum(fit$training$response$weights) - solution$freedom
  noise_sd <- noise_level(fit$family)
  fit$no_error_bars <- if (fit$penalty == "lasso") {
    "For a sparse model with them, use {.code bayes_lm(ard = TRUE)}."
  } else if (is.nan(noise_sd)) {
    "It passes through every row, so the noise is unknown: use {.fn bayes_lm}."
  }
  fit$blocks <- one_block(from_span(fit$span, solution$weights))
  if (has_error_bars(fit)) {
    root <- solution$root %||% shrunken_root(solution$spectrum, NULL, lambda)
    fit$blocks[[1]]$root <- noise_sd * root
    if (!is.null(fit$span)) fit$blocks[[1]]$rest <- noise_sd / sqrt(lambda)
  }
  fit
}

# Solve by least squares, or name one of the `terms` that makes it impossible.
# The result has the `weights`, their number as the `freedom`, and a `root` of
# their covariance at a noise of 1.
least_squares <- function(factor, terms) {
  count <- length(terms)
  if (nrow(factor) < count) {
    abort(
      "rows", "Least squares on {count} columns needs at least {count} rows.",
      "Use a {.arg penalty}, or fewer columns."
    )
  }
  # A factor of few rows becomes triangular only when more rows join it.
  if (nrow(factor) == count) factor <- join_factors(factor, 0, 0)
  triangle <- factor[seq_len(count), seq_len(count), drop = FALSE]
  dependent <- abs(diag(triangle)) <= 1e-11 * sqrt(colSums(triangle^2))
  if (any(dependent)) {
    abort(
      "collinear",
      "{.var {terms[dependent][1]}} depends on other columns.",
      "Leave it or the {.arg intercept} out, or use a {.arg penalty}."
    )
  }
  list(
    weights = matrix(backsolve(triangle, factor[, count + 1], count)),
    freedom = as.double(count),
    root = call_core(cpp_invert_triangle, triangle)
  )
}

# nolint start: object_name_linter, object_length_linter. Methods.
#' @export
fit_title.bayeskern_penalized_lm <- function(fit) {
  switch(fit$penalty,
    none = "Least squares regression",
    ridge = "Ridge regression",
    lasso = "Lasso regression"
  )
}

#' @export
path_steps.bayeskern_penalized_lm <- function(fit, values) {
  path <- penalised_path(fit, values)
  Map(function(weights, freedom) {
    list(blocks = one_block(weights), effective_parameters = freedom)
  }, split_columns(from_span(fit$span, path$weights)), path$freedom)
}
# nolint end

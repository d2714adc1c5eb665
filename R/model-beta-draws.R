#' The draws of a hierarchical beta classifier
#'
#' The variables are `gamma` (unless the kernel was held), `mu[class]` and
#' `sigma[class]`, and `weight[j]` for the `j`-th row that was fitted. Copies of
#' a row share the weight of the first. See [beta_classifier()] for the model.
#'
#' @param x,object A fit from [beta_classifier()] with `inference = "mcmc"`.
#' @param newdata `NULL`, or inputs as for [predict()][predict.bayeskern_fit],
#'   none of them missing. They add `prob[row,class]`, the mean probability
#'   under each draw.
#' @inheritParams fit-methods
#' @return `posterior::as_draws()` gives a `draws_array`, and
#'   `coda::as.mcmc.list()` an `mcmc.list`. `coef()`, `vcov()` and `confint()`
#'   give the posterior means, covariance and central intervals of the variables
#'   other than the weights, and [tidy()] their table.
#' @examplesIf requireNamespace("posterior", quietly = TRUE)
#' set.seed(1)
#' fit <- beta_classifier(am ~ wt + hp, mtcars, inference = "mcmc")
#' tidy(fit, conf.int = TRUE)
#' draws <- posterior::as_draws(fit, newdata = data.frame(wt = 3, hp = 100))
#' summary(posterior::subset_draws(draws, c("gamma", "prob")))
#' @name beta-draws
NULL

# lintr takes the methods of other packages' generics for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @rdname beta-draws
#' @exportS3Method posterior::as_draws
as_draws.bayeskern_beta_classifier <- function(x, newdata = NULL, ...) {
  check_dots_empty(...)
  posterior::as_draws_array(all_draws(x, newdata))
}

#' @rdname beta-draws
#' @exportS3Method coda::as.mcmc.list
as.mcmc.list.bayeskern_beta_classifier <- function(x, newdata = NULL, ...) {
  check_dots_empty(...)
  coda::mcmc.list(lapply(asplit(all_draws(x, newdata), 2), function(chain) {
    coda::mcmc(chain, start = x$control$warmup + 1)
  }))
}

# nolint end

#' @rdname beta-draws
#' @export
coef.bayeskern_beta_classifier <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  colMeans(pooled_draws(object))
}

#' @rdname beta-draws
#' @export
vcov.bayeskern_beta_classifier <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  stats::cov(pooled_draws(object))
}

#' @rdname beta-draws
#' @export
confint.bayeskern_beta_classifier <- function(object, parm, level = 0.95, ...) {
  limits <- NextMethod()
  limits[] <- t(apply(
    pooled_draws(object)[, rownames(limits), drop = FALSE], 2,
    stats::quantile, c(1 - level, 1 + level) / 2
  ))
  limits
}

# Refuses a request for the draws of a conjugate fit.
require_draws <- function(fit) {
  is_sampled(check_fit(fit)) || abort(
    "unsupported", "A conjugate beta classifier has no coefficients or draws.",
    "Its posterior at any input is {.code predict(type = \"shape\")}.",
    "To sample the hierarchical model, use {.code inference = \"mcmc\"}."
  )
}

# The draws of every variable, and of the probabilities at any new inputs, by
# iteration, chain and variable.
all_draws <- function(fit, newdata) {
  fit <- check_fit(fit)
  require_draws(fit)
  if (is.null(newdata)) {
    return(fit$draws)
  }
  inputs <- encode_inputs(fit$training$blueprint, newdata)
  if (!all(inputs$complete)) {
    abort(
      "missing", "Row {which.min(inputs$complete)} of {.arg newdata} has NA.",
      "Draws cannot be missing: leave such rows out."
    )
  }
  rows <- nrow(inputs$x)
  classes <- fit$family$classes
  size <- as.double(draw_count(fit)) * length(classes)
  check_memory(3 * size * rows, "This array of draws", "Use fewer rows.")
  shares <- over_draws(fit, inputs$x, function(a) a / rowSums(a), size)
  dim(shares) <- c(rows, draw_count(fit), length(classes))
  added <- sprintf("prob[%d,%s]", seq_len(rows), rep(classes, each = rows))
  draws_array(
    c(fit$draws, aperm(shares, c(2, 1, 3))), fit$control,
    c(dimnames(fit$draws)$variable, added)
  )
}

# Lays out the draws of some variables by iteration, chain and variable.
draws_array <- function(values, control, variables) {
  array(
    values, c(control$draws, control$chains, length(variables)),
    list(iteration = NULL, chain = NULL, variable = variables)
  )
}

# The part of `fit$draws` for gamma, and for each class's mu and sigma.
hyperparameter_draws <- function(fit) {
  require_draws(fit)
  count <- fit$sampled$has_gamma + 2 * length(fit$class_prior)
  fit$draws[, , seq_len(count), drop = FALSE]
}

# Those draws as a matrix, with a column for each variable.
pooled_draws <- function(fit) {
  draws <- hyperparameter_draws(fit)
  matrix(draws, draw_count(fit), dimnames = list(NULL, dimnames(draws)[[3]]))
}

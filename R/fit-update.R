#' Update a fit with more rows
#'
#' Continues from a fit instead of starting again. The scaling of the inputs and
#' the class weights stay as they were, so a column that was constant stays
#' ignored, and a new level of an input is an error.
#'
#' Once the rows have doubled since an RVM or a Gaussian process with a kernel
#' learned its hyperparameters, it is fitted anew to all of them, with its
#' original arguments. So it has always learned from over half of its rows. In
#' between, its kernel and any basis stay, as the sections below describe. To
#' keep a kernel for good, hold it, as [learned_kernel()] does.
#'
#' Rows with missing values are dropped. Rows are numbered as if every batch,
#' dropped rows included, were bound below the first data: that is what the
#' `index` of [relevance_vectors()] means. A batch may bring a new class, which
#' gets a class weight of 1. A batch that is refused leaves the fit as it was.
#' [update()] cannot refit the result, and a precomputed kernel takes no rows.
#'
#' @section Bayesian linear regression:
#' In [bayes_lm()], the posterior so far is the prior for the new rows:
#' \deqn{S_{new}^{-1} = S^{-1} + \beta \Phi^T \Phi, \quad
#'   m_{new} = S_{new} (S^{-1} m + \beta \Phi^T t).}
#' The hyperparameters stay, and given those, any order of batches gives the
#' posterior and the evidence of one fit to all the rows. Apart from copying the
#' rows that the fit keeps, the cost does not depend on those already seen. If
#' `alpha` was learned, the error bars follow what all the rows say of it and of
#' the noise.
#'
#' @section Relevance vector machines:
#' The solver of [rvm()] goes on from the current vectors and precisions, with
#' all the rows in its likelihood. Vectors may come and go, and a noise that was
#' learned is learned again. Like any two searches, this and a new fit find
#' similar models, not the same one. The
#' [reference process][bayeskern-uncertainty] takes the new rows too, and learns
#' its hyperparameters again whenever the rows have grown by a tenth.
#'
#' If a fit on over 500 rows grows by at most a tenth, only the new rows are
#' candidates, and the search ends at the first round that gains little. Any
#' other batch, a new class or `candidates = "all"` gets the usual search over
#' every row. Re-estimation starts again from every candidate.
#'
#' @section Gaussian processes:
#' The hyperparameters and any inducing inputs of a [gaussian_process()] stay,
#' and given those the result is that of one fit to all the rows. If the fit
#' chose its own approximation, it chooses again. Exact
#' regression extends its Cholesky factor, so a row added to N costs \eqn{N^2}
#' and not \eqn{N^3}. The approximations are computed anew, and any draws of
#' the hyperparameters in the error bars are weighed by the new rows.
#'
#' @section Families:
#' A family's own parameters go as the noise does: an RVM learns them again, and
#' a process keeps them. A varying noise is updated under the kernel that it
#' had. A fit with an offset takes no new class, and one to ordered classes only
#' when it is fitted anew.
#'
#' @section Beta classifiers:
#' The conjugate [beta_classifier()] only appends the rows, and computes nothing
#' for the earlier ones. With a held kernel and `scale = FALSE`, any batches in
#' any order equal one fit. Here `"balanced"` class weights follow the counts.
#'
#' @param fit A fit from one of the models above.
#' @param x New inputs, as for [predict()][predict.bayeskern_fit]; without `y`,
#'   a data frame that holds the outcome too.
#' @param y Vector or factor of outcomes, or `NULL`.
#' @param data Data frame with the inputs and the outcome, in place of `x`.
#' @param weights `NULL`, or a numeric vector of case weights for the new rows.
#' @param offset `NULL`, or a numeric vector, as for
#'   [predict()][predict.bayeskern_fit].
#' @param precision `NULL`, or a numeric vector: the [precision][bayeskern-data]
#'   of the new rows. A fit that was given one needs it. It may use their
#'   columns.
#' @param ... Must be empty.
#' @return A fit of the same class.
#' @inherit bayes_lm references
#' @examples
#' prior <- bayes_lm(
#'   dist ~ speed, cars[0, ], basis_constant() + basis_linear(),
#'   alpha = 0.01, noise_sd = 15, textbook = TRUE
#' )
#' draw_functions(prior, data.frame(speed = c(10, 20)), n = 3)
#' first <- add_observations(prior, cars[1, ])
#' coef(add_observations(first, cars[-1, ]))
#'
#' two <- rvm(Species ~ ., droplevels(iris[1:100, ]), kern_rbf(2))
#' add_observations(two, iris[101:150, ])
#' @export
add_observations <- function(fit, ...) UseMethod("add_observations")

#' @rdname add_observations
#' @export
add_observations.bayeskern_fit <- function(fit, x = data, y = NULL, ...,
                                           data = NULL, weights = NULL,
                                           precision = NULL, offset = NULL) {
  check_dots_empty(...)
  if (!missing(x) && !is.null(data)) {
    abort("argument", "Give {.arg x} or {.arg data}, not both.")
  }
  fit <- before <- require_rows(check_fit(fit))
  numbers <- masked_values(c("precision", "offset"), environment(), x)
  numbers$weights <- weights
  check_addition(fit, numbers$precision)
  encoding <- c(fit$training, fit["family"])
  added <- read_rows(encoding, x, numbers, function(count) {
    read_new_outcomes(fit$training$blueprint, fit$family, x, y, count, "x")
  })
  fit$training <- append_training(fit$training, added, fit$family$classes)
  fit$call <- quote(add_observations(fit, ...))
  learned_rows <- before$training$learned_rows %||% nobs(before)
  if (nobs(fit) >= 2 * learned_rows && learns_again(fit)) {
    return(learned_again(fit))
  }
  fit$training$learned_rows <- learned_rows
  extended <- with_added_rows(fit, before)
  if (is.null(before$gap_noise)) extended else with_gap_noise(extended)
}

# Refuse rows that cannot join those of a fit.
check_addition <- function(fit, precision) {
  if ("a kernel matrix" %in% fit$training$blueprint$claims) {
    abort(
      "unsupported", "A precomputed kernel has no values among new rows.",
      "Fit again, to the kernel matrix of all the rows."
    )
  }
  weighed <- !is.null(given_precision(fit$training, fit$family))
  if (weighed && is.null(precision)) {
    abort(
      "argument", "This fit's rows each have a {.arg precision}.",
      "Give that of the new rows too."
    )
  }
}

# Has a fit a kernel, and hyperparameters that it learned from the evidence?
learns_again <- function(fit) {
  first <- outcome_fits(fit)[[1]]
  !is.null(fit$log_evidence) && !is.null(fit$training$settings) &&
    !is.null(first$design$kernel) &&
    any(first$family$learned, is_learned(first$design$kernel))
}

# Make a fit anew from all its rows, with the arguments that it was given.
learned_again <- function(fit) {
  training <- c(replace(fit$training, "learned_rows", NULL), fit["call"])
  rows <- structure(training, class = "bayeskern_training")
  do.call(model_name(fit), c(list(x = rows, y = NULL), training$settings))
}

# Extend a fit's family, and then the fit itself, to the rows that were added.
with_added_rows <- function(fit, before) {
  fit$family <- extend_family(fit$family, fit$training$response)
  extend_fit(fit, before)
}

#' Bring a fit up to date with rows appended to its training data
#'
#' @param fit A `bayeskern_fit` whose `training` has the new rows at its end,
#'   and whose `family` allows for them.
#' @param before The `bayeskern_fit` as it was without them.
#' @return A fit of the same class.
#' @noRd
extend_fit <- function(fit, before) UseMethod("extend_fit")

#' @export
extend_fit.bayeskern_fit <- function(fit, before) {
  refuse_request(fit, "way to add rows; fit it again to all of them")
}

# update() starts here, and would otherwise lose the rows that were added.
#' @importFrom stats getCall
#' @export
getCall.bayeskern_fit <- function(x, ...) {
  x <- check_fit(x)
  if (identical(x$call, quote(add_observations(fit, ...)))) {
    abort(
      "unsupported", "Rows were added to this fit, so no one call makes it.",
      "Give all the rows to {.fn {model_name(x)}}."
    )
  }
  # kernlab's rvm() may hide ours.
  name <- as.name(model_name(x))
  visible <- get0(model_name(x), globalenv(), "function")
  if (identical(x$call[[1]], name) && !identical(visible, eval(name))) {
    x$call[[1]] <- call("::", quote(bayeskern), name)
  }
  x$call
}

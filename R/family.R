# A family says how outcomes depend on latent functions. It is a list of plain
# data, so that a saved fit holds no code, and it answers through the generics
# in this file. family-numbers.R, family-predictive.R and family-classes.R have
# the answers that several families share.

#' Choose the family for an outcome
#'
#' @param training List from `training_data()`.
#' @param link String: `"logit"` or `"probit"`. `NULL` for a model that gives
#'   the probabilities of classes without a latent function.
#' @param noise List from `as_hyperparameter()`, for the noise's sd.
#' @param named The `bayeskern_family` from `as_family()`, or `NULL`.
#' @return A `bayeskern_family`.
#' @noRd
choose_family <- function(training, link = NULL, noise = learned_parameter,
                          named = NULL) {
  classes <- is.factor(training$response$y)
  if (classes && is_given(noise)) {
    abort(
      "argument",
      "{.arg noise_sd} is for regression, but this is a classifier.",
      "Leave it {.code NULL}, or give a numeric outcome."
    )
  }
  if (!is.null(training$response$censoring)) named <- censored_family(noise)
  make <- if (classes) unstarted_classes else unstarted_gaussian
  start_family(named %||% make(list(link = link), noise), training)
}

# Give a family its origin, sizes and starting values, from `training_data()`.
start_family <- function(family, training) UseMethod("start_family")

#' Make a family
#'
#' @param kinds Character vector. Its classes, the most particular first.
#' @param ... Its elements, which replace or add to these:
#'   * `name`: string. The likelihood's name in C++.
#'   * `choice`: the `family_choice()`, if the user named the family.
#'   * `link`: string, as for `link_functions()`.
#'   * `title`: string that completes "A model for".
#'   * `types`: character vector. What `predict()` offers, the default first.
#'   * `outputs`: integer. The number of latent functions; `functions` is a
#'     character vector of their names.
#'   * `parameters`: named double vector of the family's own. For each, logical
#'     `learned`, logical `open` (no value was given) and its `least` value.
#'     The user may have given them `lower` and `upper` bounds.
#'   * `conjugate`: logical. Is the outcome the latent function plus Gaussian
#'     noise, so that the posterior is exact?
#'   * `discrete`: logical. Are numeric outcomes counted, not measured?
#'     Such a family has the `log_exposure()` of its rows, unless it is the
#'     textbook's.
#'   * `overdispersed`: string, or absent. The family that adds a dispersion.
#'   * `takes_precision`: logical.
#'   * `inferences`: character vector. Those that a process on all its rows can
#'     use, the default first.
#'   * `origin`: number. What is added to the latent function.
#'   * `spread`: number. The outcome's sd if it is in the latent units, else 0.
#'   * `unit`, `variation`: numbers. The typical size of the latent function
#'     about `origin`, and about its own mean. A log odds of 2 is typical.
#'   * `noise_unit`: number. The noise parameter at which a row of typical
#'     precision has a noise of 1.
#'   * `freedom`: number. The degrees of freedom of Student's t for intervals.
#'   * `moderation`: number. The share of the latent variance over which the
#'     outcome's mean is averaged; see `with_moderation()`.
#' @return A list of class `bayeskern_family`.
#' @noRd
new_family <- function(kinds, ...) {
  family <- list(
    outputs = 1L, functions = "latent", parameters = double(),
    learned = logical(), open = logical(), least = double(), conjugate = FALSE,
    discrete = FALSE, takes_precision = FALSE,
    inferences = c("variational", "laplace"),
    origin = 0, spread = 0, unit = 2, variation = 2, noise_unit = 1,
    freedom = Inf, moderation = 1
  )
  family[...names()] <- list(...)
  structure(family, class = paste0("bayeskern_", c(kinds, "family")))
}

# Does the size of the latent value matter, and not only which class leads? A
# fit of format 2 marks two classes with an offset as `graded`.
has_scale <- function(family) !is_nominal(family) || isTRUE(family$graded)

#' What a family says about the outcomes at some inputs
#'
#' Each answer is averaged over the posterior of the latent functions. If
#' `latent` has no `variance`, they are taken as known.
#'
#' @param family A `bayeskern_family`.
#' @param latent List from `conditioned()`.
#' @param y Double vector or factor, with an outcome for each input.
#' @param level Number. The probability within an interval.
#' @param request List from `new_request()`.
#' @return
#' * `outcome_mean()`: double matrix of the mean, or of the probability of each
#'   class that occurs.
#' * `mean_interval()`: a list of three such matrices: `fit`, `lwr` and `upr`.
#' * `outcome_columns()`: `y` as such a matrix, less the family's `origin`.
#' * `log_density()`: double vector. The log density or probability of `y`.
#' * `draw_outcomes()`: a random `y`, given the latent `mean`.
#' * `outcome_residuals()`: double vector or matrix, as from `residuals()`.
#' * `outcome_sd()`: double, like those. The outcome's, at its predicted mean.
#' * `normal_scores()`: double vector. The quantile residuals.
#' * `predict_outcome()`: what `predict()` gives, for any type but `"latent"`.
#' * `held_out()`: a data frame of `cv_fit()`'s columns, from `predicted` on.
#' @noRd
outcome_mean <- function(family, latent) UseMethod("outcome_mean")

mean_interval <- function(family, latent, level) {
  if (!takes_reference_limits(family, latent)) UseMethod("mean_interval")
  limits <- mean_interval(family, outcome_latent(family, latent), level)
  fit <- outcome_mean(family, latent)
  list(fit = fit, lwr = pmin(limits$lwr, fit), upr = pmax(limits$upr, fit))
}

outcome_columns <- function(family, y) UseMethod("outcome_columns")

log_density <- function(family, latent, y) UseMethod("log_density")

draw_outcomes <- function(family, latent) UseMethod("draw_outcomes")

outcome_residuals <- function(family, latent, y) UseMethod("outcome_residuals")

outcome_sd <- function(family, latent) UseMethod("outcome_sd")

normal_scores <- function(family, latent, y) UseMethod("normal_scores")

predict_outcome <- function(family, latent, request) {
  UseMethod("predict_outcome")
}

held_out <- function(family, latent, y, level) UseMethod("held_out")

#' How a family judges predictions
#'
#' @inheritParams outcome_mean
#' @param rows Data frame of the `observed` and `predicted` outcomes and their
#'   `weight`; for `score_predictions()`, with the rest of `held_out()`.
#' @return
#' * `score_predictions()`: named double vector, as `cv_fit()` describes.
#' * `training_loss()`: named string. A line of `summary()`.
#' * `outcome_strata()`: integer vector. Groups of rows to spread over folds.
#' @noRd
score_predictions <- function(family, rows) UseMethod("score_predictions")

training_loss <- function(family, rows) UseMethod("training_loss")

outcome_strata <- function(family, y) UseMethod("outcome_strata")

#' What a solver needs from a family
#'
#' @param family A `bayeskern_family`.
#' @param response List. A response record, as in `training_data()`; for
#'   `constant_evidence()`, an encoded one.
#' @return
#' * `encode_response()`: the record as C++ reads it. `y` is double, and it has
#'   the `family`, whose sizes and starting values now suit these rows.
#' * `constant_evidence()`: a number. The log likelihood of the best constant.
#' * `extend_family()`: the family, after rows were added to the record.
#' * `reported_parameters()`: named double vector, for `hyperparameters()`.
#' @noRd
encode_response <- function(family, response) UseMethod("encode_response")

constant_evidence <- function(family, response) UseMethod("constant_evidence")

extend_family <- function(family, response) UseMethod("extend_family")

reported_parameters <- function(family) UseMethod("reported_parameters")

#' @export
outcome_mean.bayeskern_family <- function(family, latent) {
  if (!is.null(latent$reference)) {
    return(partly_averaged(family, latent)$mean)
  }
  variance <- family$moderation * latent_variance(latent)
  call_core(cpp_predictive_mean, family, latent$mean, variance)
}

#' @export
constant_evidence.bayeskern_family <- function(family, response) {
  free <- which(family$learned)
  loss <- function(point) {
    response$family$parameters[free] <- exp(point[-1])
    latent <- matrix(family$unit * point[1], length(response$y))
    -call_core(cpp_likelihood, response, latent)$value
  }
  limits <- own_limits(family)
  -stats::nlminb(
    c(0, log(family$parameters[free])), loss,
    lower = c(-Inf, limits$lower), upper = c(Inf, limits$upper),
    control = list(rel.tol = 1e-6)
  )$objective
}

#' @export
reported_parameters.bayeskern_family <- function(family) family$parameters

# A uniform draw from the step that a cdf takes up to each `y`, by default from
# the whole number before it (Dunn and Smyth, 1996).
randomised_cdf <- function(cdf, y, before = y - 1) {
  below <- cdf(before)
  below + (cdf(y) - below) * stats::runif(length(below))
}

# Normal quantiles that stay finite where a probability rounds to 0 or 1.
normal_quantiles <- function(chances) {
  least <- .Machine$double.eps
  stats::qnorm(pmin(pmax(chances, least), 1 - least))
}

# The variances of the latent functions, which are 0 if they are taken as known.
latent_variance <- function(latent) {
  if (length(latent$variance)) latent$variance else array(0, dim(latent$mean))
}

# Central limits of the latent values: a list of `fit`, `lwr` and `upr`.
latent_interval <- function(family, latent, level) {
  centre <- latent$mean
  margin <- stats::qt((1 + level) / 2, family$freedom) * sqrt(latent$variance)
  list(fit = centre, lwr = centre - margin, upr = centre + margin)
}

# What `predict(type = "latent")` gives.
predict_latent <- function(family, latent, request) {
  if (request$interval == "none") {
    return(by_function(family, latent$mean))
  }
  limits <- latent_interval(family, latent, request$level)
  limits <- lapply(limits, by_function, family = family)
  if (family$outputs == 1) do.call(cbind, limits) else limits
}

# Name the columns of a matrix of latent values, or drop its only one.
by_function <- function(family, values) {
  if (ncol(values) == 1) values[, 1] else `colnames<-`(values, family$functions)
}

#' Predict from a fit
#'
#' @section Error bars:
#' A confidence interval is for the latent function, and a prediction interval
#' adds the noise of one new outcome. By default they are calibrated: they
#' include the error of the weights, of choosing a few columns from many, of
#' hyperparameters that were learned from few rows, and of predicting far from
#' the data. [bayeskern-uncertainty] says how, and what no interval can include.
#'
#' `variance = "textbook"` gives the posterior that takes the columns and the
#' hyperparameters as known. In an RVM whose kernel decays with distance, that
#' variance shrinks to nothing away from the data, just where the model knows
#' least. For regression with such a kernel, `variance = "augmented"` adds the
#' variance that one more basis function, centred on the new input, would bring
#' (Rasmussen and Quiñonero-Candela, 2005). It visits every training row for
#' each new one. For any other fit, `"augmented"` is the same as `"textbook"`.
#'
#' The latent mean is the same under all three. A fit with `scale = FALSE` and
#' `intercept = FALSE`, or one saved by release 0.1.0, has no calibration, and
#' its default is the augmented variance.
#'
#' @section Unknown groups:
#' A level that the training factor declared, but that no training row had, is
#' predicted as one more group like the \eqn{K} known ones (at most 30 of them).
#' Its latent mean is their average. Its variance is at least the largest of
#' theirs, plus \eqn{1 + 1/K} times the variance between their means. [cv_fit()]
#' does the same. [posterior_function()], draws and [add_observations()] refuse
#' such a level.
#'
#' @section Counts and other families:
#' Under a link, the outcome's mean is averaged over the latent error too. For
#' the log link that gives \eqn{\exp(m + v / 2)}, which grows away from the
#' data. It is kept within the 95% confidence interval. A prediction interval
#' has the quantiles of a new outcome, by quadrature over the same error. Those
#' of a count are whole numbers, so the interval holds at least its `level`.
#'
#' @section The distribution of a new outcome:
#' `"density"`, `"cdf"` and `"quantile"` include both the noise and the latent
#' error, as a prediction interval does. The chance of exceeding a limit is
#' `1 - predict(fit, newdata, "cdf", at = limit)`. With trials, all three count
#' successes. Under [family_tweedie()], the density at 0 is the chance of 0.
#' Ordered classes, and any two, have the last two types, and their quantiles
#' are an ordered factor. [nadaraya_watson()] takes all three from its kernel
#' estimate of the density, but its intervals are normal.
#'
#' @section Probabilities:
#' Probabilities are averaged over the latent function's error: exactly for the
#' probit link, and by quadrature for the logit. For more classes, each
#' difference of two latent values, with variance \eqn{v}, is divided by
#' \eqn{\sqrt{1 + \pi v / 8}} in the softmax. Their intervals are those of each
#' class's log odds, linearised for more than two classes, and are widened where
#' needed to include the average. [Calibration][bayeskern-uncertainty] may
#' average over less of that error, and an RVM takes its intervals from its
#' reference process. A [beta_classifier()] has a posterior for the
#' probabilities themselves, and gives its mean and quantiles.
#'
#' @section Terms and slopes:
#' Both are on the latent scale, leave out any offset, and take `se.fit`.
#'
#' `type = "terms"` splits the function among the terms of a sum of kernels or
#' bases, such as a trend and a season. A linear model without a `basis` has one
#' term for each in its formula. The terms and their attribute `"constant"` add
#' up to the latent value. As in [predict.lm()], each term of a model with an
#' intercept is centred on the training rows. At most 2,000 rows are used for
#' that, and a process with only inducing inputs uses those. Whatever
#' calibration adds to the variance of the whole function is added in full to
#' that of each term.
#'
#' `type = "gradient"` gives the slope along each numeric input, in the data's
#' units: by `x`, even if the formula has `log(x)`. Dates count in days, and
#' date-times in seconds. The slopes are central differences, and `NA` where the
#' function jumps. Under [kern_exponential()] it is too rough to have a slope,
#' and the large errors say so. A classifier without a latent function, such as
#' [beta_classifier()], gives the slopes of its class probabilities.
#'
#' Where a kernel has found no use for an input, the slopes along it and their
#' errors are both near 0, even if the rows cannot rule out a weak effect. To
#' bound such an effect, use the `contrast` of [partial_effects()].
#'
#' @param object A fit, such as that of [rvm()].
#' @param newdata A data frame, matrix or vector of inputs, matched to the
#'   training inputs by name. `NULL` stands for the training rows.
#' @param type String. `"response"` is the outcome's mean, and the default for
#'   numbers; of two classes it is the second one's probability, and of more it
#'   is `"prob"`. `"link"`, or `"latent"`, is the function before any link.
#'   Classes also have `"class"`, their default, and `"prob"`. `"density"`,
#'   `"cdf"` and `"quantile"` are those of a new outcome. A [beta_classifier()]
#'   has in place of `"link"` the type `"shape"`, the parameters of its beta or
#'   Dirichlet posterior. For `"terms"` and `"gradient"`, see "Terms and
#'   slopes".
#' @param se.fit Logical. Also give the posterior standard deviation of the
#'   latent function? For `"response"` it is multiplied by the slope of the
#'   inverse link, as in [predict.glm()]. For `"prob"` it is half the width of
#'   the interval of one standard deviation.
#' @param interval String: `"none"`, `"confidence"` (for the latent function,
#'   the mean or the probabilities) or `"prediction"` (for a new numeric
#'   outcome).
#' @param level Number between 0 and 1. The probability within an interval.
#' @param threshold Number between 0 and 1, or `NULL` for a half. Of two
#'   classes, the second is predicted where its probability is above this.
#' @param at Numeric vector. The outcomes for `"density"` and `"cdf"`, and the
#'   probabilities for `"quantile"`. Classes are given by their labels.
#' @param variance String: `"calibrated"`, `"augmented"` or `"textbook"`. See
#'   "Error bars".
#' @param precision `NULL`, or a numeric vector: the [precision][bayeskern-data]
#'   of the outcomes, for prediction intervals and densities. It may use columns
#'   of `newdata`. By default the training rows have their own, and others 1.
#' @param offset `NULL`, or a numeric vector: the whole offset of each row. It
#'   may use columns of `newdata`. By default the model's own is computed from
#'   those.
#' @param trials `NULL`, or a numeric vector: the number of trials of each row,
#'   for prediction intervals and densities. It may use columns of `newdata`. By
#'   default it is the sum of their successes and failures.
#' @param ... Must be empty.
#' @return One result for each row of `newdata`, `NA` where an input is missing
#'   unless the fit has [`na.action = na.pass`][bayeskern-data]:
#'   * a numeric vector, or a factor for `"class"`;
#'   * a matrix for `"prob"` and `"shape"` (a column for each level), for
#'     the types that take `at` (a column for each), for the latent values of
#'     more than two classes, and for several outcomes, whose matrices for `at`
#'     are in a list;
#'   * a matrix for `"terms"` and `"gradient"`; with several latent functions,
#'     an array that has them as its third dimension;
#'   * with `interval`, a matrix of `fit`, `lwr` and `upr`, or a list of those
#'     three where each is a matrix;
#'   * with `se.fit`, a list of `fit`, `se.fit` and `residual.scale`, the sd
#'     of the noise that prediction intervals add. Calibration may make that
#'     differ from [sigma()]. Terms and slopes have only the first two.
#' @references Rasmussen, C. E. and Quiñonero-Candela, J. (2005). Healing the
#'   relevance vector machine through augmentation. *International Conference on
#'   Machine Learning 22*, 689-696.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' later <- data.frame(times = c(20, 50, 100))
#' predict(fit, later, interval = "prediction")
#' 1 - predict(fit, later, "cdf", at = c(-50, 0))
#' predict(fit, later, se.fit = TRUE, variance = "textbook")
#' predict(fit, later, "gradient", se.fit = TRUE)
#'
#' additive <- kern_rbf(columns = "wt") + kern_rbf(columns = "hp")
#' economy <- gaussian_process(mpg ~ wt + hp, mtcars, additive)
#' predict(economy, mtcars[1:3, ], "terms")
#'
#' diabetes <- rvm(type ~ ., MASS::Pima.tr, kernel = kern_rbf(4))
#' predict(diabetes, MASS::Pima.te[1:3, ], threshold = 0.3)
#' predict(diabetes, MASS::Pima.te[1:3, ], "prob", interval = "confidence")
#' @export
predict.bayeskern_fit <- function(object, newdata = NULL, type = NULL, ...,
                                  se.fit = FALSE, # nolint: object_name_linter.
                                  interval = "none", level = 0.95,
                                  threshold = NULL, at = NULL,
                                  variance = "calibrated", precision = NULL,
                                  offset = NULL, trials = NULL) {
  check_dots_empty(...)
  object <- check_fit(object)
  given <- masked_values(given_conditions, environment(), newdata)
  types <- c(offered_types(object$family), "terms", "gradient")
  request <- new_request(
    object, type, se.fit, interval, level, threshold, at, types
  )
  check_choice(variance, variance_kinds, "variance")
  # Terms and slopes leave out any offset.
  if (request$type %in% c("terms", "gradient")) {
    object$training$blueprint$offset_rules <- given$offset <- NULL
  }
  rows <- outcome_rows(
    object, newdata, given, request$of_outcome,
    declared_levels(object$training$blueprint)
  )
  if (!request$needs_variance) variance <- "none"
  if (request$type == "terms") {
    return(predict_terms(object, rows, variance))
  }
  if (request$type == "gradient") {
    return(predict_gradient(object, newdata, rows, variance, parent.frame()))
  }
  latent <- conditioned(object, latent_at(object, rows, variance), rows)
  prediction_from(outcome_family(object, variance), latent, rows, request)
}

#' Turn the latent posterior at some rows into what `predict()` returns
#'
#' @inheritParams outcome_mean
#' @param rows List from `prediction_rows()`.
#' @param request List from `new_request()`.
#' @return A vector, factor, matrix or list.
#' @noRd
prediction_from <- function(family, latent, rows, request) {
  answer <- if (request$type == "latent") predict_latent else predict_outcome
  result <- list(fit = answer(family, latent, request))
  result <- rapply(result, rows$restore, how = "replace")
  if (!request$se) {
    return(result$fit)
  }
  result$se.fit <- rows$restore(standard_errors(family, latent, request$type))
  result$residual.scale <- if (is.null(latent[["noise"]])) {
    noise_level(family) %||% 1
  } else {
    rows$restore(sqrt(latent$noise))
  }
  result
}

# The standard errors of a `type` of prediction. That of a probability is half
# the width of its interval of one standard deviation.
standard_errors <- function(family, latent, type) {
  shares <- !is.null(family$classes) && !inherits(family, "bayeskern_binary")
  if (type == "prob" || (type == "response" && shares)) {
    limits <- mean_interval(family, latent, 2 * stats::pnorm(1) - 1)
    errors <- (limits$upr - limits$lwr) / 2
    return(if (type == "prob") by_level(family, errors) else errors[, 2])
  }
  errors <- sqrt(latent$variance)
  if (type == "response") {
    errors <- errors * link_functions(family)$slope(latent$mean)
  }
  by_function(family, errors)
}

# What `predict()` offers under a family, the default first.
offered_types <- function(family) {
  link <- if ("latent" %in% family$types) "link"
  union(family$types, c("response", link, "quantile", "cdf"))
}

# The one name for a `type` that has several under a family.
plain_type <- function(family, type) {
  if (type %in% c("link", "latent")) {
    return(if (family$conjugate) "response" else "latent")
  }
  if (type == "response" && length(family$classes) > 2) "prob" else type
}

#' Check that the options of `predict()` make sense together
#'
#' @param fit A `bayeskern_fit`.
#' @param se Logical. The argument `se.fit`.
#' @inheritParams predict.bayeskern_fit
#' @param types Character vector. The types on offer, the default first.
#' @return A list: `type`, `se`, `interval`, `level`, `threshold`, `at`;
#'   `needs_variance`, which is `FALSE` if the latent mean is enough; and
#'   `of_outcome`, if it needs the distribution of a new outcome.
#' @noRd
new_request <- function(fit, type = NULL, se = FALSE, interval = "none",
                        level = 0.95, threshold = NULL, at = NULL,
                        types = offered_types(fit$family)) {
  family <- fit$family
  type <- plain_type(family, check_choice(type %||% types[1], types, "type"))
  check_flag(se, "se.fit")
  check_choice(interval, c("none", "confidence", "prediction"), "interval")
  check_probability(level, "level")
  distribution <- type %in% distribution_types
  misplaced <- c(
    "`se.fit` needs a type such as \"response\", \"prob\" or \"latent\"." =
      se & (distribution | type %in% c("class", "shape")),
    "`interval` needs type \"response\", \"latent\" or \"prob\"." =
      interval != "none" & !type %in% c("response", "latent", "prob"),
    "`interval = \"prediction\"` needs a regression; try \"confidence\"." =
      interval == "prediction" & (type != "response" | "prob" %in% types),
    "`threshold` needs type \"class\" and two classes." =
      !is.null(threshold) & (type != "class" | length(family$classes) != 2),
    "`at` and type \"density\", \"cdf\" or \"quantile\" go together." =
      is.null(at) == distribution
  )
  if (any(misplaced)) abort("argument", names(which(misplaced))[1])
  if (!is.null(threshold)) check_probability(threshold, "threshold")
  check_argument(
    type != "quantile" || (is_positive(at) && all(at < 1)), at, "at",
    "probabilities between 0 and 1"
  )
  uncertain <- any(se, interval != "none", distribution)
  if (uncertain) require_error_bars(fit)
  by_mean <- switch(type,
    class = inherits(family, "bayeskern_binary") && is.null(threshold),
    response = !has_link(family),
    type %in% c("latent", "terms", "gradient")
  )
  list(
    type = type, se = se, interval = interval, level = level,
    threshold = threshold, at = at, needs_variance = uncertain || !by_mean,
    of_outcome = interval == "prediction" || distribution
  )
}

# The type of prediction that is the outcome's mean.
mean_type <- function(fit) intersect(c("prob", "response"), fit$family$types)[1]

# What `predict()` returns, as one list: `fit`, and any `lwr`, `upr` and
# `se.fit`. Through `do.call()`, no argument can be taken for a column's name.
predict_parts <- function(fit, newdata, type, interval = "none", ...) {
  result <- do.call(predict, list(fit, newdata, type, interval = interval, ...))
  prediction_parts(result, has_limits = interval != "none")
}

# The same list, from a `result` of `predict()`.
prediction_parts <- function(result, has_limits) {
  errors <- if (is.list(result)) result[["se.fit"]]
  if (!is.null(errors)) result <- result$fit
  if (!has_limits) result <- list(fit = result)
  if (is.matrix(result)) result <- split_columns(result)
  result$se.fit <- errors
  result
}

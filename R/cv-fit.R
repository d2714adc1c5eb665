#' Cross-validate a fit
#'
#' Fits the model again without each fold, and predicts that fold. Everything is
#' learned again each time: the filling of gaps, the scaling, the kernel, the
#' noise and the weights. What the fit held stays held.
#'
#' @section Folds:
#' Folds are drawn with R's generator, so [set.seed()] repeats them. They are
#' stratified: each gets its share of every class, or of every quarter of a
#' numeric outcome. Where rows come in `groups`, such as the samples of one
#' drill hole or the visits of one patient, a group is never split, and the
#' strata are as even as that allows. Without `groups`, such data get scores
#' that are too good. The folds run in [parallel][bayeskern-parallel] if you set
#' a plan.
#'
#' @section Scores:
#' Each is a mean over all rows, counted by their case `weights`. Class weights
#' change the fits, but not how they are scored.
#'
#' | Score | Mean of | Better |
#' |---|---|---|
#' | `rmse` | \eqn{(y - \hat y)^2}, and then its root | lower |
#' | `log_density` | \eqn{\log p(y \mid x)}, the predictive density | higher |
#' | `coverage` | whether the prediction interval holds \eqn{y} | at `level` |
#' | `error` | whether the likeliest class is wrong | lower |
#' | `log_loss` | \eqn{-\log p_y} | lower |
#' | `brier` | \eqn{\frac{1}{2} \sum_k (p_k - [y = k])^2} | lower |
#'
#' Classes also have `auc`, the area under the ROC curve of all the held-out
#' probabilities together. With more than two, it is the mean of each class's
#' against the rest.
#'
#' A censored outcome has no `rmse`. Its `log_density` is the log chance of its
#' interval, within which its `quantile` and its coverage are drawn.
#' A regression without error bars has `NA` for `log_density` and `coverage`.
#' The limits of a count are whole numbers, so they cover more than `level`.
#' Several outcomes have each score, as in `rmse.fat`.
#'
#' @param fit A fit, such as that of [rvm()].
#' @param data The `data` or `x` that the model was given. By default they are
#'   looked up from the fit's call. Rows that the fit left out, or gave no
#'   weight, stay out. For other data, first [update()] the fit.
#' @param folds A whole number, at least 2; or a vector with the fold of each
#'   row of `data`.
#' @param ... For `plot()`, arguments for [plot.default()]. Otherwise empty.
#' @param groups `NULL`, or a vector with the group of each row of `data`. It
#'   may name a column, as `weights` may.
#' @param level Number between 0 and 1. The probability within the prediction
#'   intervals, and within the error bars of the plot.
#' @param x The result of `cv_fit()`.
#' @return A list of class `bayeskern_cv`:
#'   * `scores`: a named numeric vector.
#'   * `fold_scores`: a data frame with the `fold`, its `weight` and its scores.
#'     `print()` shows their standard error, a rough guide because the folds
#'     share training rows.
#'   * `predictions`: a data frame with each `row` of `data` that was used, its
#'     `fold` and `weight`, and the `observed` and `predicted` outcome.
#'     Regression adds the interval `lwr` to `upr`, the `log_density`, and the
#'     `quantile` of the outcome among those intervals, which for a count is
#'     drawn within its step. A censored outcome lies between `observed` and
#'     that plus `censoring`, and was `covered` or not. Classification adds
#'     `prob`, a matrix with a column for each level.
#'   * `confusion`: for classes, a table of observed by predicted.
#'   * `level`, and the model's `call`.
#'
#'   `plot()` shows the calibration: how often intervals of each width held the
#'   outcome, or how often classes of each probability occurred.
#' @references Gneiting, T. and Raftery, A. E. (2007). Strictly proper scoring
#'   rules, prediction, and estimation. *Journal of the American Statistical
#'   Association*, 102, 359-378.
#' @examples
#' set.seed(1)
#' diabetes <- cv_fit(bayes_logit(type ~ ., MASS::Pima.tr), folds = 5)
#' diabetes
#' plot(diabetes)
#'
#' # How well is the growth of a new chick predicted?
#' growth <- rvm(weight ~ Time + Diet, ChickWeight, kern_rbf(2))
#' cv_fit(growth, ChickWeight, folds = 5, groups = Chick)
#' @export
cv_fit <- function(fit, data = NULL, folds = 10, ..., groups = NULL,
                   level = 0.95) {
  check_dots_empty(...)
  check_class(fit, "fit", "fit", "a fit, such as that of rvm()")
  check_probability(level, "level")
  fit <- check_fit(fit)
  data <- given_data(fit, data, parent.frame())
  columns <- if (is.data.frame(data)) data
  groups <- masked_values("groups", environment(), columns)$groups
  cases <- validation_cases(fit, NROW(data), folds, groups)
  new_cv(fit, cbind(cases, predict_folds(fit, data, cases, level)), level)
}

# Predict each fold of the `validation_cases()` from the others, in their order.
predict_folds <- function(fit, data, cases, level) {
  model <- model_name(fit)
  arguments <- refit_arguments(fit, data)
  allowed <- declared_levels(fit$training$blueprint)
  places <- split(seq_len(nrow(cases)), cases$fold, drop = TRUE)
  response <- given_response(fit, cases$row)
  # A model that samples gets the same draws wherever its fold runs.
  seeds <- sample.int(.Machine$integer.max, length(places))
  parts <- map_tasks(seq_along(places), function(task) {
    held <- places[[task]]
    set.seed(seeds[task])
    naming_fold(names(places)[task], held_out_predictions(
      do.call(model, c(arguments, list(subset = cases$row[-held]))),
      given_rows(data, cases$row[held]), allowed,
      response_rows(response, held), level
    ))
  })
  result <- do.call(rbind, parts)[order(unlist(places)), , drop = FALSE]
  rownames(result) <- NULL
  result
}

# The arguments that make a fit again, all but `subset`. They come from the fit,
# since the variables in its call may have changed.
refit_arguments <- function(fit, data) {
  training <- fit$training
  if (is.null(training$settings)) {
    abort(
      "unsupported", "This fit is from a release that kept no settings.",
      "Make it again, as with {.fn update}."
    )
  }
  response <- given_response(fit, seq_len(NROW(data)))
  y <- response$y
  if (!is.null(response$trials)) y <- round(cbind(y, 1 - y) * response$trials)
  if (!is.null(response$censoring)) y <- as_censored(y, response$censoring)
  formula <- training$blueprint$formula
  fills <- !is.null(training$blueprint$gaps)
  c(
    if (is.null(formula)) {
      list(x = data, y = y)
    } else {
      list(formula = without_offsets(formula), data = data)
    },
    list(
      weights = response$case_weights,
      na.action = if (fills) stats::na.pass else stats::na.fail
    ),
    response[names(response) %in% c("precision", "offset")],
    training$settings
  )
}

# A fit's response as the user gave it, at some rows of the data.
given_response <- function(fit, rows) {
  response <- fit$training$response
  response$precision <- given_precision(fit$training, fit$family)
  response_rows(response, match(rows, fit$training$rows))
}

# Take the `offset()` terms out of a formula.
without_offsets <- function(formula) {
  parsed <- stats::terms(formula)
  if (is.null(attr(parsed, "offset"))) {
    return(formula)
  }
  stats::reformulate(
    labels(parsed), formula[[2]], attr(parsed, "intercept") == 1,
    environment(formula)
  )
}

# Say in which fold an error or a warning arose.
naming_fold <- function(fold, code) {
  relay <- function(condition) {
    condition$message <- paste0("In fold ", fold, ": ", condition$message)
    signal_again(condition)
    invokeRestart("muffleWarning")
  }
  # The fit to all the rows has given these already.
  said_once <- paste0(
    "bayeskern_message_", c("outcome", "weights", "dispersion")
  )
  withCallingHandlers(
    suppressWarnings(
      suppressMessages(code, classes = said_once),
      classes = c("bayeskern_warning_dispersion", "bayeskern_warning_unread")
    ),
    bayeskern_warning = relay, bayeskern_error = relay
  )
}

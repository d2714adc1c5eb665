#' Update a fit with more rows
#'
#' The posterior so far is the prior for the new rows:
#' \deqn{S_{new}^{-1} = S^{-1} + \beta \Phi^T \Phi, \quad
#'   m_{new} = S_{new} (S^{-1} m + \beta \Phi^T t).}
#' The hyperparameters, scaling, centring, columns and basis centres stay as
#' they were. Given those, any order of batches gives the posterior and the
#' evidence of one fit to all the rows.
#'
#' The update works on a triangular factor, so its cost does not depend on the
#' rows already seen. The rows are also appended to those that the fit keeps for
#' [fitted()] and [plot()], which copies them. Rows with missing values are
#' dropped. [update()] cannot refit the result.
#'
#' @param fit A fit from [bayes_lm()].
#' @param x New inputs, as for [predict()][predict.bayeskern_fit]; without `y`,
#'   a data frame that holds the outcome too.
#' @param y Numeric vector of outcomes, or `NULL`.
#' @param data Data frame with the inputs and the outcome, in place of `x`.
#' @param weights `NULL`, or a numeric vector of case weights for the new rows.
#' @param ... Must be empty.
#' @return A fit of the same class.
#' @inherit bayes_lm references
#' @examples
#' prior <- bayes_lm(
#'   dist ~ speed, cars[0, ], basis_constant() + basis_linear(),
#'   alpha = 0.01, noise_sd = 15, scale = FALSE, intercept = FALSE
#' )
#' draw_functions(prior, data.frame(speed = c(10, 20)), n = 3)
#' first <- add_observations(prior, cars[1, ])
#' coef(add_observations(first, cars[-1, ]))
#' @export
add_observations <- function(fit, ...) UseMethod("add_observations")

#' @export
add_observations.bayeskern_fit <- function(fit, ...) {
  refuse_request(fit, "exact update; fit it again to all the rows")
}

#' @rdname add_observations
#' @export
add_observations.bayeskern_bayes_lm <- function(fit, x = data, y = NULL, ...,
                                                data = NULL, weights = NULL) {
  check_dots_empty(...)
  if (!missing(x) && !is.null(data)) {
    abort("argument", "Give {.arg x} or {.arg data}, not both.")
  }
  blueprint <- check_fit(fit)$training$blueprint
  added <- read_observations(blueprint, x, y, weights)
  fit$factor <- least_squares_factor(
    fit$design, added$x, added$y - blueprint$outcome_centre, added$weights,
    fit$factor
  )
  fit$training <- append_training(fit$training, added)
  fit$learned[] <- FALSE
  fit$call <- quote(add_observations(fit, ...))
  with_posterior(fit)
}

# update() starts here, and would otherwise lose the rows that were added.
#' @importFrom stats getCall
#' @export
getCall.bayeskern_bayes_lm <- function(x, ...) {
  if (identical(x$call, quote(add_observations(fit, ...)))) {
    abort(
      "unsupported", "Rows were added to this fit, so no one call makes it.",
      "Give all the rows to {.fn bayes_lm}."
    )
  }
  x$call
}

#' Encode more rows of a regression
#'
#' @param blueprint List from `new_blueprint()`.
#' @param x,y,weights The arguments' values, of any type.
#' @return A list: `x`, `y`, `weights` and the raw `variables` of the complete
#'   rows, and `complete`, a logical vector for all.
#' @noRd
read_observations <- function(blueprint, x, y, weights) {
  inputs <- encode_inputs(blueprint, x)
  rows <- seq_along(inputs$complete)
  y <- if (is.null(y)) {
    encode_outcome(blueprint, x)
  } else {
    conform_variable(check_finite(as_outcome(y, "y"), "y", rows), double(), "y")
  }
  if (is.null(y)) {
    abort(
      "column", "Cannot find the outcome {.var {blueprint$outcome}}.",
      "Put it among the new data, or give it as {.arg y}."
    )
  }
  check_length(y, length(rows), "y", "x")
  weights <- as_case_weights(weights, length(rows))
  if (is.null(weights)) weights <- rep(1, length(rows))
  check_weight_values(weights, rows)
  complete <- inputs$complete & !is.na(y) & !is.na(weights)
  variables <- table_variables(blueprint, as_new_table(x, blueprint$prototypes))
  list(
    x = take_rows(inputs$x, complete[inputs$complete]),
    y = as.double(y)[complete], weights = weights[complete],
    variables = lapply(variables, take_rows, complete),
    complete = complete
  )
}

#' Append rows to those that a fit keeps
#'
#' @param training List from `training_data()`.
#' @param added List from `read_observations()`.
#' @return A list like `training`.
#' @noRd
append_training <- function(training, added) {
  blueprint <- training$blueprint
  items <- attr(training$x, "items")
  training$x <- rbind(training$x, added$x)
  for (name in names(items)) {
    joined <- c(items[[name]], attr(added$x, "items")[[name]])
    attr(training$x, "items")[[name]] <- joined
    training$x[, blueprint$inputs[blueprint$assign] == name] <-
      item_codes(joined)
  }
  if (!all(added$complete)) {
    dropped <- training$na_action
    seen <- length(training$y) + length(dropped)
    training$na_action <- structure(
      c(dropped, seen + which(!added$complete)),
      class = if (is.null(dropped)) "omit" else class(dropped)
    )
  }
  if (!is.null(training$variables)) {
    training$variables <- list2DF(Map(c, training$variables, added$variables))
  }
  training$y <- c(training$y, added$y)
  training$case_weights <- training$weights <-
    c(training$weights, added$weights)
  training$rows <- c(
    training$rows, max(training$rows, 0L) + which(added$complete)
  )
  training["row_names"] <- list(NULL)
  training
}

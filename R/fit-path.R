#' The coefficients along the amount of shrinkage
#'
#' Solves a linear model again at each value of its prior precision `alpha`, or
#' of its penalty `lambda`. The noise and everything else stay as in the fit.
#' With \eqn{s_i} the singular values of the design, a regression has
#' \eqn{\sum_i s_i^2 / (s_i^2 + \lambda)} effective parameters, where a Bayesian
#' one has \eqn{\lambda = \alpha / \beta}; the lasso has one for each weight
#' that is not 0.
#'
#' @param fit A fit from [bayes_lm()] or [bayes_logit()] with one `alpha`, or
#'   from [penalized_lm()] with a penalty.
#' @param values Positive numbers, or `NULL` for a range that suits the fit.
#' @param x The result of `coef_path()`.
#' @param ... Empty for `coef_path()`; for `plot()`, arguments for
#'   [plot.default()].
#' @return A data frame of class `bayeskern_path`, with a row for each value:
#'   `alpha` or `lambda`, `effective_parameters`, `log_evidence` for a Bayesian
#'   model, and `weights`, a matrix with the columns of [coef()]. `plot()` draws
#'   all but the intercept, marks the fit's own value, and returns `x`
#'   invisibly.
#' @inherit bayes_lm references
#' @examples
#' plot(coef_path(penalized_lm(mpg ~ ., mtcars, penalty = "lasso")))
#' coef_path(bayes_lm(mpg ~ wt + hp, mtcars), c(0.01, 0.1, 1))
#' @export
coef_path <- function(fit, ...) UseMethod("coef_path")

#' @rdname coef_path
#' @export
coef_path.bayeskern_fit <- function(fit, values = NULL, ...) {
  check_dots_empty(...)
  fit <- require_rows(check_fit(fit))
  name <- intersect(c("alpha", "lambda"), names(hyperparameters(fit)))
  if (length(name) == 0 || !is.null(fit$design$kernel)) {
    abort(
      "unsupported", "This fit has no path.",
      "It needs a linear model with one {.arg alpha} or {.arg lambda}."
    )
  }
  own <- fit$hyperparameters[[name]]
  values <- values %||% fit$lambdas %||% (own * 10^seq(-3, 4, 0.2))
  check_argument(is_positive(values), values, "values", "positive numbers")
  # A step is a small list, and holds the weights.
  check_memory(
    length(values) * (100 + 3 * length(gather_blocks(fit, "mean"))),
    "This path", "Use fewer {.arg values}."
  )
  values <- as.double(values)
  steps <- path_steps(fit, values)
  path <- stats::setNames(data.frame(values), name)
  for (part in c("effective_parameters", "log_evidence")) {
    path[[part]] <- unlist(lapply(steps, `[[`, part))
  }
  path$weights <- do.call(rbind, lapply(steps, function(step) {
    t(stack_blocks(fit, step$blocks, "mean"))
  }))
  structure(path, class = c("bayeskern_path", "data.frame"), fitted_at = own)
}

#' Solve a model at each of several values of alpha or lambda
#'
#' @param fit A `bayeskern_fit` of a linear model.
#' @param values Double vector.
#' @return A list with, for each value, a list of `blocks` with a `mean`,
#'   `effective_parameters` and perhaps `log_evidence`.
#' @noRd
path_steps <- function(fit, values) UseMethod("path_steps")

#' @rdname coef_path
#' @export
plot.bayeskern_path <- function(x, ...) {
  sorted <- order(x[[1]])
  values <- x[[1]][sorted]
  terms <- colnames(x$weights)
  weights <- x$weights[sorted, !endsWith(terms, "(Intercept)"), drop = FALSE]
  options <- list(frame = list(...))
  open_frame(
    options, values, c(0, weights),
    log = "x", xlab = names(x)[1], ylab = "Coefficient"
  )
  graphics::abline(h = 0, col = "grey80")
  graphics::abline(v = attr(x, "fitted_at"), lty = 2, col = "grey35")
  largest <- sort(utils::head(order(-colSums(abs(weights))), 7))
  colours <- rep("grey60", ncol(weights))
  colours[largest] <- plot_colours(length(largest))
  graphics::matlines(values, weights, lty = 1, lwd = 1.5, col = colours)
  labels <- colnames(weights)[largest]
  draw_legend(options, labels, lwd = 1.5, col = colours[largest])
  invisible(x)
}

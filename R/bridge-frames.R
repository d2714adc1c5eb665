#' A fit's terms, model frame and model matrix
#'
#' For the tools that ask any model for these.
#'
#' @param x,formula,object A fit, such as that of [rvm()].
#' @param data For `model.frame()`, the `data` that the model was given; by
#'   default they are looked up from the fit's call. For `model.matrix()`, new
#'   rows as for `predict()`, or `NULL` for the training rows.
#' @param ... Must be empty.
#' @return
#' * `terms()`: a `terms` object. It needs a fit from a formula.
#' * `model.frame()`: a data frame of that formula's columns, at the training
#'   rows.
#' * `model.matrix()`: a numeric matrix, whose product with [coef()] is the
#'   latent function without any offset. With several latent functions it has
#'   the columns of all. A Gaussian process or a smoother has none.
#' @examples
#' fit <- bayes_lm(mpg ~ log(hp) + factor(cyl), mtcars)
#' labels(terms(fit))
#' head(model.frame(fit))
#' head(model.matrix(fit) %*% coef(fit))
#' @name fit-frames
#' @importFrom stats terms model.frame model.matrix
NULL

#' @rdname fit-frames
#' @export
terms.bayeskern_fit <- function(x, ...) {
  check_dots_empty(...)
  parsed <- stats::terms(formula(x))
  blueprint <- check_fit(x)$training$blueprint
  # Terms such as poly() keep the constants that they took from the data.
  code <- as.list(attr(parsed, "variables"))
  known <- match(names(blueprint$expressions), vapply(code, code_label, ""))
  code[known] <- unname(blueprint$expressions)
  structure(
    parsed,
    predvars = as.call(code), intercept = as.integer(blueprint$intercept)
  )
}

#' @rdname fit-frames
#' @export
model.frame.bayeskern_fit <- function(formula, data = NULL, ...) {
  check_dots_empty(...)
  fit <- check_fit(formula)
  parsed <- terms(fit)
  training <- fit$training
  data <- given_rows(given_data(fit, data, parent.frame()), training$rows)
  data <- with_coordinates(data, training$blueprint$crs)
  frame <- stats::model.frame(parsed, data, na.action = stats::na.pass)
  frame[["(weights)"]] <- training$response$case_weights
  if (!is.null(training$response$offset)) {
    written <- stats::model.offset(frame) %||% 0
    rest <- training$response$offset - written
    if (any(rest != 0)) frame[["(offset)"]] <- rest
  }
  structure(frame, na.action = training$na_action)
}

#' @rdname fit-frames
#' @export
model.matrix.bayeskern_fit <- function(object, data = NULL, ...) {
  check_dots_empty(...)
  fit <- check_fit(object)
  if (is.null(fit$blocks) || !is.null(fit$parts)) {
    refuse_request(fit, "one matrix of columns that its weights multiply")
  }
  design <- fit$design
  fit$training$blueprint$offset_rules <- NULL
  rows <- naming_data(prediction_rows(fit, data))
  centres <- fit$training$rows[c(fit$centre_rows, fit$kernel_rows)]
  terms <- design_names(design, centres)
  check_memory(
    2 * as.double(nrow(rows$x)) * length(terms), "This matrix",
    "Use fewer rows."
  )
  values <- design_matrix(design, rows$x)
  if (!is.null(design$units)) {
    values <- t(t(values) * design$units$spread + design$units$centre)
  }
  colnames(values) <- terms
  kept <- if (length(fit$blocks) == 1) names(coef(fit)) else terms
  rows$restore(values[, kept, drop = FALSE])
}

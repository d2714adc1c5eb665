# A curve is drawn for one kind of row: that of typical conditions.

#' Predict on a grid, for rows like the typical training row
#'
#' @param fit A `bayeskern_fit`.
#' @param grid Data frame of inputs.
#' @param ... For `predict()`.
#' @return Its result.
#' @noRd
predict_typical <- function(fit, grid, ...) {
  do.call(predict, c(list(fit, grid, ...), typical_conditions(fit)))
}

#' @rdname predict_typical
#' @return From `typical_conditions()`, a list as from `row_conditions()`.
#' @noRd
typical_conditions <- function(fit) {
  response <- fit$training$response
  typical <- lapply(row_conditions(response), function(values) {
    stats::quantile(values[response$weights > 0], 0.5, names = FALSE, type = 1)
  })
  typical$precision <- if (fit$family$takes_precision) fit$family$noise_unit^2
  typical
}

#' The training outcomes, as if each row had the typical offset
#'
#' @param fit A `bayeskern_fit` for numbers.
#' @return Double vector.
#' @noRd
typical_outcomes <- function(fit) {
  response <- fit$training$response
  if (is.null(response$offset)) {
    return(response$y)
  }
  linked <- link_functions(fit$family)$link(response$y)
  shift <- typical_conditions(fit)$offset - response$offset
  inverse_link(fit$family, linked + shift)
}

#' Name what is drawn of a numeric outcome
#'
#' @param fit A `bayeskern_fit`.
#' @param typical Logical. Is it drawn at the typical offset?
#' @return String.
#' @noRd
outcome_label <- function(fit, typical = TRUE) {
  blueprint <- fit$training$blueprint
  conditions <- typical_conditions(fit)
  label <- if (is.null(conditions$trials)) {
    blueprint$outcome
  } else {
    paste("share of", blueprint$outcome_columns[1])
  }
  if (typical && !is.null(conditions$offset)) {
    label <- sprintf("%s at an offset of %.3g", label, conditions$offset)
  }
  label
}

#' Predict rows that a fit has not seen
#'
#' @param fit A `bayeskern_fit`.
#' @param newdata The rows, in any form that `predict()` takes.
#' @param allowed List from `declared_levels()`, for the fit to all the rows.
#' @param observed Double vector or factor. Their outcomes.
#' @param precision Double vector, or `NULL`. Their precisions.
#' @param level Number. The probability within an interval.
#' @return A data frame with the columns of `cv_fit()`, from `predicted` on.
#' @noRd
held_out_predictions <- function(fit, newdata, allowed, observed, precision,
                                 level) {
  variance <- if (has_error_bars(fit)) "calibrated" else "none"
  latent <- latent_at(fit, prediction_rows(fit, newdata, allowed), variance)
  latent$precision <- precision
  held_out(outcome_family(fit, variance), latent, observed, level)
}

#' Gather the result of a cross-validation
#'
#' @param fit The `bayeskern_fit` to all the rows.
#' @param predictions Data frame, as `cv_fit()` describes.
#' @param level Number. The probability within an interval.
#' @return A `bayeskern_cv`.
#' @noRd
new_cv <- function(fit, predictions, level) {
  folds <- unname(split(predictions, predictions$fold, drop = TRUE))
  fold_scores <- lapply(folds, function(part) {
    scores <- score_predictions(fit$family, part)
    data.frame(fold = part$fold[1], weight = sum(part$weight), t(scores))
  })
  structure(
    list(
      scores = score_predictions(fit$family, predictions),
      fold_scores = do.call(rbind, fold_scores),
      predictions = predictions,
      confusion = if ("class" %in% fit$family$types) {
        confusion_table(
          predictions$observed, predictions$predicted, predictions$weight
        )
      },
      level = level, call = fit$call
    ),
    class = "bayeskern_cv"
  )
}

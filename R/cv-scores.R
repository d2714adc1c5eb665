# Predict rows that a fit has not seen, and whose labels are `allowed`. The
# result has the columns of `cv_fit()`, from `predicted` on.
held_out_predictions <- function(fit, newdata, allowed, response, level) {
  variance <- if (has_error_bars(fit)) "calibrated" else "none"
  rows <- prediction_rows(fit, newdata, allowed, offset = response$offset)
  conditions <- row_conditions(response)
  rows[names(conditions)] <- conditions
  latent <- conditioned(fit, latent_at(fit, rows, variance), rows)
  held_out(outcome_family(fit, variance), latent, response$y, level)
}

# Gather the result of a cross-validation, as `cv_fit()` describes it.
new_cv <- function(fit, predictions, level) {
  folds <- unname(split(predictions, predictions$fold, drop = TRUE))
  fold_scores <- lapply(folds, function(part) {
    scores <- score_predictions(fit$family, part)
    list2DF(c(list(fold = part$fold[1], weight = sum(part$weight)), scores))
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

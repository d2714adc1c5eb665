#' @rdname cv_fit
#' @export
print.bayeskern_cv <- function(x, ...) {
  labels <- c(
    rmse = "RMSE", log_density = "Log predictive density",
    coverage = sprintf("Coverage of %g%% intervals", 100 * x$level),
    error = "Error rate", log_loss = "Log loss", brier = "Brier score",
    auc = "Area under the ROC curve"
  )
  shown <- names(x$scores)[!is.na(x$scores)]
  fields <- vapply(shown, describe_score, "", cv = x)
  kinds <- sub("[.].*", "", shown, useBytes = TRUE)
  outcomes <- sub("^[^.]*[.]?", "", encodeString(shown))
  labels <- paste0(labels[kinds], ifelse(nzchar(outcomes), ", ", ""), outcomes)
  print_fields(
    sprintf(
      "Cross-validation of %s in %d folds",
      count_of(nrow(x$predictions), "row"), nrow(x$fold_scores)
    ),
    x$call, stats::setNames(fields, labels)
  )
  if (!is.null(x$confusion)) {
    writeLines("")
    print(x$confusion)
  }
  invisible(x)
}

# A score, with its standard error over the folds.
describe_score <- function(name, cv) {
  folds <- cv$fold_scores
  share <- folds$weight / sum(folds$weight)
  # The RMSE is the root of a mean, so its error comes by the delta method.
  power <- if (startsWith(name, "rmse")) 2 else 1
  score <- cv$scores[[name]]
  deviations <- share * (folds[[name]]^power - score^power)
  error <- sqrt(sum(deviations^2) * nrow(folds) / (nrow(folds) - 1)) /
    (power * score^(power - 1))
  paste0(
    format(score, digits = 4),
    if (is.finite(error)) sprintf(" (standard error %s)", signif(error, 2))
  )
}

#' @rdname cv_fit
#' @export
plot.bayeskern_cv <- function(x, ...) {
  if (is.null(x$confusion)) {
    points <- interval_calibration(x)
    axes <- c("Probability within the interval", "Held-out share within it")
  } else {
    points <- class_calibration(x)
    labels <- levels(x$predictions$observed)
    subject <- if (length(labels) == 2) labels[2] else "a class"
    axes <- c(paste("Predicted probability of", subject), "Held-out share")
  }
  options <- list(level = x$level, frame = list(...))
  open_frame(options, 0:1, 0:1, xlab = axes[1], ylab = axes[2])
  draw_calibration(points, options)
  invisible(x)
}

# How often central intervals of each probability held the outcome.
interval_calibration <- function(cv) {
  rows <- cv$predictions
  if (anyNA(rows$quantile)) {
    abort(
      "unsupported", "This model has no intervals to calibrate.",
      "Its held-out predictions are in {.code $predictions}."
    )
  }
  nominal <- rep(seq(0.05, 0.95, 0.1), each = length(rows$quantile))
  calibration_bins(
    nominal, abs(2 * c(rows$quantile) - 1) <= nominal, rows$weight, cv$level
  )
}

# How often classes of each probability occurred.
class_calibration <- function(cv) {
  rows <- cv$predictions
  shown <- if (ncol(rows$prob) == 2) 2 else which(rowSums(cv$confusion) > 0)
  calibration_bins(
    c(rows$prob[, shown]), c(outer(as.integer(rows$observed), shown, "==")),
    rows$weight, cv$level
  )
}

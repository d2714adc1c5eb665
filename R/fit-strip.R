#' Remove the training rows from a fit
#'
#' A fit keeps its training rows, which on a large table are nearly all of its
#' size. `strip_fit()` removes them. The result predicts exactly as before, with
#' the same intervals, and still has its coefficients and hyperparameters.
#' `butcher::axe_data()` does the same.
#'
#' What needs the rows is then an error that says so: [fitted()], [residuals()],
#' plots of the data, [add_observations()], [cv_fit()] and
#' `variance = "augmented"`. [partial_effects()] and [input_importance()] work
#' if they are given `data`.
#'
#' Stripping does not make a fit anonymous, because predictions need some of the
#' inputs. A Gaussian process keeps all its inputs, or its inducing inputs, and
#' with neighbours their outcomes too. So does the
#' [reference process][bayeskern-uncertainty] from which an RVM has its error
#' bars, and on many rows that is most of its size.
#' [nadaraya_watson()], [beta_classifier()] and an RVM whose error bars are
#' [augmented][predict.bayeskern_fit] by default predict from every row, and are
#' returned whole, with a message.
#'
#' With `intervals = FALSE` an RVM drops that process, and has the size of its
#' vectors. Its latent functions are as before, but it gives no error bars. So
#' a probability, or a mean under a link, is that at the latent value, and is no
#' longer averaged over its error. That makes probabilities bolder, above all
#' away from the training rows.
#'
#' @param fit A fit, such as that of [rvm()].
#' @param intervals Logical. Must an RVM keep its error bars? Other models keep
#'   theirs in any case.
#' @return A fit of the same class.
#' @examples
#' fit <- rvm(mag ~ lat + long + depth, quakes)
#' small <- strip_fit(fit)
#' smallest <- strip_fit(fit, intervals = FALSE)
#' c(object.size(fit), object.size(small), object.size(smallest))
#' predict(small, quakes[1:3, ], interval = "prediction")
#' @export
strip_fit <- function(fit, intervals = TRUE) {
  check_class(fit, "fit", "fit", "a fit, such as that of rvm()")
  check_flag(intervals, "intervals")
  fit <- with_kept_errors(check_fit(fit), intervals)
  if (is_stripped(fit)) {
    return(fit)
  }
  if (predicts_from_rows(outcome_fits(fit)[[1]])) {
    inform("rows", "This fit predicts from all its rows, so it keeps them.")
    return(fit)
  }
  stripped(fit)
}

# Reduce what a fit keeps for its error bars to what a stripped one needs.
with_kept_errors <- function(fit, intervals) UseMethod("with_kept_errors")

#' @export
with_kept_errors.bayeskern_fit <- function(fit, intervals) fit

# A fit to chunks keeps no rows.
without_chunks <- function(fit) {
  if (is.null(fit$training$archive)) fit else stripped(fit)
}

# Remove a fit's rows, and keep the few things that it reports of them.
stripped <- function(fit) {
  parts <- outcome_fits(fit)
  named <- unique(unlist(lapply(parts, `[`, numbered_parts), use.names = FALSE))
  training <- without_rows(fit$training, named)
  training$stripped <- list(
    nobs = nobs(fit), fields = describe_rows(fit),
    relevance = fit_relevance(fit)
  )
  if (is.null(fit$parts)) {
    fit$term_means <- term_means(fit)
  } else {
    fit$parts <- Map(function(kept, part) {
      kept$term_means <- term_means(part)
      renumbered(kept, named)
    }, fit$parts, parts)
  }
  fit[c("call", "training")] <- list(without_data(fit$call), training)
  renumbered(fit, named)
}

#' The method of `butcher::axe_data()`
#'
#' @param x A `bayeskern_fit`.
#' @param ... Not used.
#' @return The result of `strip_fit()`.
#' @rawNamespace S3method(butcher::axe_data, bayeskern_fit, axe_rows)
#' @noRd
axe_rows <- function(x, ...) strip_fit(x)

# The parts of a fit that hold places among the training rows.
numbered_parts <- c("centre_rows", "kernel_rows")

# Empty a fit's training data, but for the numbers of the `named` rows.
without_rows <- function(training, named) {
  training$x <- take_rows(training$x, integer())
  training$response <- response_rows(training$response, integer())
  training$rows <- training$rows[named]
  gone <- c("row_names", "na_action", "dropped", "sample", "archive", "chunks")
  replace(training, gone, NULL)
}

# Turn a fit's places among the training rows into places among `named`.
renumbered <- function(fit, named) {
  present <- intersect(numbered_parts, names(Filter(Negate(is.null), fit)))
  fit[present] <- lapply(fit[present], match, named)
  replace(fit, "left_out", NULL)
}

# Take out of a call the data that `do.call()` has put in it.
without_data <- function(call) {
  values <- names(call) %in% setdiff(row_arguments, c("formula", "na.action")) &
    !vapply(call, is.language, NA) & vapply(call, NROW, 0) > 1
  call[values] <- list(as.name("<stripped>"))
  call
}

# Do the default predictions of a fit to one outcome read every training row?
predicts_from_rows <- function(fit) UseMethod("predicts_from_rows")

#' @export
predicts_from_rows.bayeskern_fit <- function(fit) {
  is.null(fit$blocks) && is.null(fit$posterior)
}

# Has a fit lost its training rows?
is_stripped <- function(fit) !is.null(fit$training$stripped)

# The fit, or an error if it has lost them.
require_rows <- function(fit) {
  if (is_stripped(fit)) {
    abort(
      "stripped", "This needs the training rows, which a stripped fit lacks.",
      "It still predicts and explains new rows. For anything else, use the fit",
      "as it was before {.fn strip_fit}, or one to rows in memory."
    )
  }
  fit
}

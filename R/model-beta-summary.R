#' Summarise a beta classifier by leave-one-out
#'
#' `summary()` predicts each training row from all the others, and counts how
#' often each class is found. [loo_predictions()] gives those predictions. Both
#' take time in proportion to the square of the rows; `print()` takes none.
#'
#' The kernel and the class weights stay as they are, so a kernel that was
#' learned makes the figures a little optimistic. So do the draws of MCMC, whose
#' weights have seen every label. Copies of a row are left out with it, as when
#' [beta_classifier()] learns its kernel.
#'
#' @param object A fit from [beta_classifier()].
#' @param x Its summary.
#' @inheritParams predict.bayeskern_fit
#' @return `summary()` gives a list of class
#'   `summary.bayeskern_beta_classifier`:
#'   * `confusion`: a table of observed by predicted classes, with case weights.
#'   * `rates`: the share of each class that was found. For two classes these
#'     are the true-negative and the true-positive rate.
#'   * `geometric_mean`: that of the rates.
#'   * `log_loss`: the mean, with case and class weights.
#'   * `hyperparameters`: a named numeric vector; after MCMC, posterior medians.
#'   * `posterior`: after MCMC, the data frame from [tidy()] with 95% intervals,
#'     and `rhat`, `ess_bulk` and `ess_tail`.
#'
#'   `print()` returns `x` invisibly.
#' @aliases print.bayeskern_beta_classifier
#' @examples
#' fit <- beta_classifier(type ~ glu + bmi, MASS::Pima.tr)
#' summary(fit)
#' summary(fit, threshold = 0.3)$rates
#' head(loo_predictions(fit, "prob"))
#' @export
summary.bayeskern_beta_classifier <- function(object, ..., threshold = NULL) {
  check_dots_empty(...)
  object <- check_fit(object)
  new_request(object, threshold = threshold)
  problem <- beta_problem(object)
  scores <- left_out_scores(
    object, problem, seq_along(problem$rows), problem$weights, threshold
  )
  structure(
    c(scores, list(
      call = object$call, title = fit_title(object),
      fields = c(fit_fields(object), Threshold = threshold),
      hyperparameters = hyperparameters(object),
      posterior = if (is_sampled(object)) {
        table <- generics::tidy(object, conf.int = TRUE)
        data.frame(table, object$diagnostics[table$term, ], row.names = NULL)
      }
    )),
    class = "summary.bayeskern_beta_classifier"
  )
}

#' @rdname summary.bayeskern_beta_classifier
#' @export
print.summary.bayeskern_beta_classifier <- function(x, ...) { # nolint
  print_fields(x$title, x$call, x$fields)
  if (!is.null(x$posterior)) {
    writeLines("\nPseudo-posterior:")
    shown <- x$posterior
    shown[-1] <- Map(round, shown[-1], c(rep(3, 5), 0, 0))
    print(shown, row.names = FALSE)
  }
  writeLines("\nLeave-one-out, observed (rows) by predicted class:")
  print(cbind(unclass(x$confusion), "(rate)" = round(x$rates, 3)))
  writeLines(sprintf(
    "\nGeometric mean of the rates: %.3f\nLog loss: %.4f",
    x$geometric_mean, x$log_loss
  ))
  invisible(x)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
fit_title.bayeskern_beta_classifier <- function(fit) {
  kind <- if (is_sampled(fit)) "Hierarchical beta" else "Beta"
  paste(kind, "kernel classifier for", fit$family$title)
}

#' @export
fit_fields.bayeskern_beta_classifier <- function(fit) {
  c(
    describe_data(fit),
    Prior = describe_by_class(fit$class_prior),
    describe_kernel(fit),
    if (is_sampled(fit)) {
      c(
        Chains = sprintf("%d of %d draws", ncol(fit$draws), nrow(fit$draws)),
        Mixing = describe_mixing(fit)
      )
    },
    Status = if (!fit$converged) "NOT converged"
  )
}

# nolint end

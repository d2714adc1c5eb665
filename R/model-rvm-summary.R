#' Print and summarise a relevance vector machine
#'
#' `print()` shows the size of the model, its evidence, noise, kernel and
#' convergence. `summary()` adds the error on the training rows, the best
#' determined relevance vectors and, with a lengthscale for each input, which
#' inputs matter.
#'
#' @param object A fit from [rvm()].
#' @param x A fit from [rvm()], or its summary.
#' @param ... Not used.
#' @return `summary()` gives a list of class `summary.bayeskern_rvm`, with the
#'   data frame `relevance_vectors`, the numbers `effective_parameters`,
#'   `log_evidence` and `noise_sd`, the logical `converged`, and `relevance`:
#'   `NULL`, or for each column its standard deviation over its lengthscale.
#'   `print()` returns `x` invisibly.
#' @examples
#' summary(rvm(dist ~ speed, cars))
#' @export
summary.bayeskern_rvm <- function(object, ...) {
  structure(
    list(
      call = object$call,
      title = rvm_title(object),
      fields = c(rvm_fields(object), training_error(object)),
      relevance_vectors = relevance_vectors(object),
      effective_parameters = effective_parameters(object),
      log_evidence = log_evidence(object),
      noise_sd = object$noise_sd,
      converged = converged(object),
      relevance = input_relevance(object$design$kernel, object$training$x)
    ),
    class = "summary.bayeskern_rvm"
  )
}

#' @rdname summary.bayeskern_rvm
#' @export
print.summary.bayeskern_rvm <- function(x, ...) {
  print_fields(x$title, x$call, x$fields)
  vectors <- x$relevance_vectors
  if (nrow(vectors) > 0) {
    shown <- utils::head(order(-vectors$gamma), 6)
    writeLines(c("", sprintf(
      "Best determined weights (%d of %d):", length(shown), nrow(vectors)
    )))
    print(vectors[shown, ], digits = 3, row.names = FALSE)
  }
  if (!is.null(x$relevance)) {
    shown <- utils::head(sort(x$relevance, decreasing = TRUE), 16)
    writeLines(c("", sprintf(
      "Relevance of inputs, as sd / lengthscale (%d of %d):",
      length(shown), length(x$relevance)
    )))
    print(round(shown, 3))
  }
  invisible(x)
}

#' @rdname summary.bayeskern_rvm
#' @export
print.bayeskern_rvm <- function(x, ...) {
  print_fields(rvm_title(check_fit(x)), x$call, rvm_fields(x))
  invisible(x)
}

#' The first line of a printed RVM
#'
#' @param fit A `bayeskern_rvm`.
#' @return String.
#' @noRd
rvm_title <- function(fit) {
  paste("Relevance vector machine for", describe_task(fit))
}

#' The labelled lines of a printed RVM
#'
#' @param fit A `bayeskern_rvm`.
#' @return Named character vector.
#' @noRd
rvm_fields <- function(fit) {
  kernel <- fit$design$kernel
  weights <- nrow(relevance_vectors(fit))
  vectors <- length(fit$centre_rows)
  c(
    describe_data(fit),
    Kernel = with_origin(format(kernel), any(kernel_parameters(kernel)$learned)),
    "Relevance vectors" = paste0(
      vectors, if (weights > vectors) sprintf(" (%d weights)", weights)
    ),
    "Effective parameters" = sprintf("%.1f", effective_parameters(fit)),
    "Log marginal likelihood" = sprintf("%.2f", fit$log_evidence),
    "Noise sd" = if (is_regression(fit)) {
      with_origin(format(fit$noise_sd, digits = 4), fit$noise_learned)
    },
    Solver = sprintf(
      "%s, %s after %s", fit$control$algorithm,
      if (fit$converged) "converged" else "NOT converged",
      count_of(nrow(fit$trace), "iteration")
    ),
    Candidates = describe_candidates(fit)
  )
}

#' Say how much of the data was searched for relevance vectors
#'
#' @param fit A `bayeskern_rvm`.
#' @return String.
#' @noRd
describe_candidates <- function(fit) {
  counts <- fit$candidates
  if (counts[["searched"]] < counts[["all"]]) {
    sprintf("a pool of %d of the %d", counts[["searched"]], counts[["all"]])
  } else if (fit$exhaustive) {
    sprintf("all %d", counts[["all"]])
  } else {
    sprintf("a fresh pool from the %d in each round", counts[["all"]])
  }
}

#' A fit's weighted error on its own rows
#'
#' @param fit A `bayeskern_fit`.
#' @return Named string.
#' @noRd
training_error <- function(fit) {
  training <- fit$training
  training$na_action <- NULL
  fit$training <- training
  average <- function(losses) stats::weighted.mean(losses, training$weights)
  if (is_regression(fit)) {
    c("Training RMSE" = format(sqrt(average(residuals(fit)^2)), digits = 4))
  } else {
    c("Training error" = sprintf("%.1f%%", 100 * average(fitted(fit) != training$y)))
  }
}

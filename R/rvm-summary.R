#' Print and summarise a relevance vector machine
#'
#' `print()` shows the size of the model, its evidence, noise, kernel and
#' convergence. `summary()` adds the error on the training rows, the bias, the
#' basis functions that were kept, and the best determined relevance vectors.
#' The gammas of all three add up to the effective parameters. Rows with equal
#' inputs would give equal columns, so there is one candidate for each distinct
#' input.
#'
#' With a lengthscale for each input, the summary shows their *relevance*: how
#' fast the function may bend along each. An input with a large, straight effect
#' can have little. [input_importance()] says which inputs matter.
#'
#' @param object A fit from [rvm()].
#' @param x Its summary.
#' @param ... Not used.
#' @return `summary()` gives a list of class `summary.bayeskern_rvm`, with the
#'   data frames `relevance_vectors`, `bias` and `basis_weights` (by `term`;
#'   `NULL` without a basis), the numbers `effective_parameters`,
#'   `log_evidence` and `noise_sd`, the logical `converged`, and `relevance`:
#'   `NULL`, or for each column its standard deviation over its lengthscale. It
#'   has `lengthscales` and `space` as [any fit][summary.bayeskern_fit] has.
#'   `print()` returns `x` invisibly.
#' @aliases print.bayeskern_rvm
#' @examples
#' summary(rvm(dist ~ speed, cars))
#' @export
summary.bayeskern_rvm <- function(object, ...) {
  object <- check_fit(object)
  structure(
    list(
      call = object$call,
      title = fit_title(object),
      fields = shown_fields(object, with_error = TRUE),
      relevance_vectors = relevance_vectors(object),
      basis_weights = if (!is.null(object$design$basis)) {
        basis_weights(object, bias = FALSE)
      },
      bias = basis_weights(object, bias = TRUE),
      effective_parameters = effective_parameters(object),
      log_evidence = log_evidence(object),
      noise_sd = noise_level(object$family),
      converged = converged(object),
      relevance = fit_relevance(object),
      lengthscales = widths_in_units(object), space = space_summary(object)
    ),
    class = "summary.bayeskern_rvm"
  )
}

#' @rdname summary.bayeskern_rvm
#' @export
print.summary.bayeskern_rvm <- function(x, ...) {
  print_fields(x$title, x$call, x$fields)
  print_weights(x$basis_weights, "Basis functions kept", 20)
  print_weights(x$relevance_vectors, "Best determined weights", 6)
  print_bias(x)
  print_relevance(x[["relevance"]], x$lengthscales)
  invisible(x)
}

#' Print the bias, and how the gammas add up to the effective parameters
#'
#' @param x A `summary.bayeskern_rvm`.
#' @return `NULL`.
#' @noRd
print_bias <- function(x) {
  bias <- x$bias
  gammas <- list(
    bias = bias$gamma, basis = x$basis_weights$gamma,
    vectors = x$relevance_vectors$gamma
  )
  gammas <- vapply(Filter(length, gammas), sum, 0)
  parts <- paste(sprintf("%.2f (%s)", gammas, names(gammas)), collapse = " + ")
  shown <- utils::head(bias, 6)
  writeLines(c(
    "",
    sprintf(
      "Bias %s: weight %.3g, sd %.3g, gamma %.3f",
      encodeString(shown$term), shown$weight, shown$sd, shown$gamma
    ),
    if (length(gammas) > 1) {
      sprintf("Sum of gamma: %s = %.2f", parts, sum(gammas))
    }
  ))
}

#' Print the best determined of some weights
#'
#' @param weights Data frame with a column `gamma`, or `NULL`.
#' @param title String.
#' @param most Integer. The most rows to show.
#' @return `NULL`.
#' @noRd
print_weights <- function(weights, title, most) {
  if (NROW(weights) > 0) {
    shown <- utils::head(order(-rowSums(cbind(weights$gamma))), most)
    writeLines(sprintf("\n%s (%d of %d):", title, length(shown), nrow(weights)))
    print(weights[shown, ], digits = 3, row.names = FALSE)
  }
}

#' The printed lines of an RVM's kernel, and of its basis
#'
#' @param fit A `bayeskern_rvm`.
#' @return Named character vector.
#' @noRd
rvm_column_fields <- function(fit) {
  c(
    if (!is.null(fit$design$kernel)) kernel_fields(fit),
    if (!is.null(fit$design$basis)) basis_fields(fit)
  )
}

#' @rdname rvm_column_fields
#' @noRd
kernel_fields <- function(fit) {
  weights <- sum(!is.na(weight_table(fit)$index))
  vectors <- length(fit$centre_rows)
  c(
    describe_kernel(fit),
    "Relevance vectors" = paste0(
      vectors, if (weights > vectors) sprintf(" (%d weights)", weights)
    )
  )
}

#' @rdname rvm_column_fields
#' @noRd
basis_fields <- function(fit) {
  design <- fit$design
  columns <- gather_blocks(fit, "columns")
  labels <- basis_names(design$basis)
  kept <- labels[(design$intercept + seq_along(labels)) %in% columns]
  c(
    Basis = format(design$basis),
    "Basis functions" = paste0(
      length(kept), " of ", length(labels),
      if (length(kept) > 0) paste0(": ", toString(utils::head(kept, 4))),
      if (length(kept) > 4) ", ..."
    )
  )
}

# Say how much of the data was searched for relevance vectors.
describe_candidates <- function(fit) {
  counts <- fit$candidates
  rows <- nobs(fit)
  all <- counts[["all"]]
  if (all < rows) all <- sprintf("%d distinct inputs of the %d rows", all, rows)
  if (counts[["searched"]] < counts[["all"]]) {
    sprintf("a pool of %d of the %s", counts[["searched"]], all)
  } else if (fit$exhaustive) {
    paste("all", all)
  } else {
    sprintf("a fresh pool from the %s in each round", all)
  }
}

# Say where an RVM's calibrated error bars come from.
describe_error_bars <- function(fit) {
  if (!has_error_bars(fit)) {
    "none"
  } else if (!is.null(fit$calibration[["reference"]])) {
    "from a reference process"
  } else if (!is.null(fit$calibration)) {
    "scaled by cross-validation, as there is no reference process"
  }
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
fit_title.bayeskern_rvm <- function(fit) {
  paste("Relevance vector machine for", fit$family$title)
}

#' @export
fit_fields.bayeskern_rvm <- function(fit) {
  has_kernel <- !is.null(fit$design$kernel)
  iterations <- NROW(fit$trace)
  c(
    describe_data(fit),
    rvm_column_fields(fit),
    "Effective parameters" = sprintf("%.1f", effective_parameters(fit)),
    "Log marginal likelihood" = sprintf("%.2f", fit$log_evidence),
    family_fields(fit$family),
    "Error bars" = describe_error_bars(fit),
    Solver = paste0(
      fit$control$algorithm, ", ", if (!fit$converged) "NOT ",
      if (isTRUE(fit$full)) "stopped at its most vectors" else "converged",
      if (iterations > 1) paste(" after", count_of(iterations, "iteration"))
    ),
    Candidates = if (has_kernel && !isTRUE(fit$full)) describe_candidates(fit)
  )
}

# nolint end

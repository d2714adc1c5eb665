#' Print and summarise a fit
#'
#' `print()` shows the model, its hyperparameters and whether each was learned,
#' and its evidence if it has one. `summary()` adds the error on the training
#' rows, a linear model's coefficients, and for [kern_auto()] or a kernel with
#' `ard = TRUE` the relevance of each input.
#'
#' @param object A fit, such as that of [bayes_lm()].
#' @param x A fit, or its summary.
#' @param ... Not used.
#' @return `summary()` gives a list of class `summary.bayeskern_fit`, with the
#'   named vector `hyperparameters`, the number `effective_parameters`, the
#'   named vectors `relevance` and `lengthscales` (those of standardised
#'   columns, in the data's units) or `NULL`, and `coefficients`:
#'   the data frame from [tidy()], or `NULL` for a kernel model. With a learned
#'   `alpha` it adds the `shrunken` weights of [coef()].
#'   Under [kern_space()], `space` is a list of the data frame `axes` (`range`,
#'   and any `azimuth` and `dip`), and of the numbers `nu`, `sill` and `nugget`.
#'   `print()` returns `x` invisibly.
#' @examples
#' summary(bayes_lm(dist ~ speed, cars))
#' @export
summary.bayeskern_fit <- function(object, ...) {
  object <- check_fit(object)
  linear <- !is.null(object$design$basis) ||
    !is.null(outcome_fits(object)[[1]]$explicit)
  object$effective_parameters <- effective_parameters(object)
  structure(
    list(
      call = object$call,
      title = fit_title(object),
      fields = shown_fields(object, with_error = nobs(object) > 0),
      hyperparameters = hyperparameters(object),
      effective_parameters = object$effective_parameters,
      relevance = fit_relevance(object),
      lengthscales = widths_in_units(object), space = space_summary(object),
      coefficients = if (linear) coefficient_table(object)
    ),
    class = "summary.bayeskern_fit"
  )
}

# The table of `tidy()`, with the weights that predictions use if they differ.
coefficient_table <- function(fit) {
  table <- generics::tidy(fit, has_error_bars(fit))
  if (!is.null(fit$calibration$unshrunk)) {
    table$shrunken <- unname(coef(fit))
  }
  table
}

#' @rdname summary.bayeskern_fit
#' @export
print.summary.bayeskern_fit <- function(x, ...) {
  print_fields(x$title, x$call, x$fields)
  if (NROW(x$coefficients) > 0) {
    shown <- Filter(function(column) !all(is.na(column)), x$coefficients)
    writeLines("\nCoefficients:")
    print(shown, digits = 4, row.names = FALSE, max = 40 * ncol(shown))
    if (!is.null(shown$shrunken)) {
      writeLines(c(
        "Effects are estimated under wide priors.",
        "Predictions use the shrunken weights, which coef() gives."
      ))
    }
  }
  print_relevance(x$relevance, x$lengthscales)
  invisible(x)
}

#' @rdname summary.bayeskern_fit
#' @export
print.bayeskern_fit <- function(x, ...) {
  fit <- check_fit(x)
  print_fields(fit_title(fit), fit$call, shown_fields(fit))
  invisible(x)
}

# The labelled lines of a printed fit, and perhaps its training error.
shown_fields <- function(fit, with_error = FALSE) {
  fields <- suppressWarnings(fit_fields(fit))
  fields <- fields[!duplicated(names(fields))]
  if (is_stripped(fit)) {
    return(c(fields, "Training data" = "stripped"))
  }
  c(fields, if (with_error) training_error(fit))
}

# The `input_relevance()` of a fit, which a stripped one has kept.
fit_relevance <- function(fit) {
  if (is_stripped(fit)) {
    return(fit$training$stripped$relevance)
  }
  input_relevance(fit$design$kernel, fit$training$x)
}

# The first line of a printed fit.
fit_title <- function(fit) UseMethod("fit_title")

# Its other lines, as a character vector that is named by their labels.
fit_fields <- function(fit) UseMethod("fit_fields")

# Effective parameters that are costly to find are shown only by `summary()`.
#' @export
fit_fields.bayeskern_fit <- function(fit) {
  design <- fit$design
  c(
    describe_data(fit),
    Basis = if (!is.null(design$basis) && is.null(design$units)) {
      format(design$basis)
    },
    if (!is.null(design$kernel)) describe_kernel(fit),
    if (is.null(fit$learned)) {
      family_fields(fit$family)
    } else {
      hyperparameter_fields(fit$hyperparameters, fit$learned)
    },
    "Effective parameters" = sprintf("%.1f", fit$effective_parameters),
    "Log marginal likelihood" = describe_evidence(fit),
    "Validation RMSE" = sprintf("%.4g", fit$validation_error),
    Search = if (!fit$converged) "NOT converged"
  )
}

#' The printed lines of some hyperparameters, and whether each was learned
#'
#' @param values Named double vector.
#' @param learned Logical vector, named by the hyperparameters to show.
#' @return Named character vector.
#' @noRd
hyperparameter_fields <- function(values, learned) {
  fields <- vapply(names(learned), function(name) {
    own <- values[startsWith(names(values), name)]
    text <- if (identical(names(own), name)) {
      format(own, digits = 4)
    } else if (length(own) > 0) {
      sprintf("one for each weight, %d finite", sum(is.finite(own)))
    } else {
      "set by prior_cov"
    }
    with_origin(text, learned[[name]])
  }, "")
  labels <- chartr("_", " ", names(learned))
  stats::setNames(fields, sub("(.)", "\\U\\1", labels, perl = TRUE))
}

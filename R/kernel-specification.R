#' Make a kernel's specification
#'
#' @param type String. The constructor's name after `kern_`.
#' @param parameters Named list of results of `as_hyperparameter()`.
#' @param variance The `variance` as the user gave it.
#' @param settings Named list of what is never learned.
#' @param ard Logical. Is there a lengthscale for each column?
#' @return A list of class `bayeskern_kernel`.
#' @noRd
new_kernel <- function(type, parameters, variance, settings = list(),
                       ard = FALSE) {
  parameters$variance <- as_hyperparameter(variance, "variance")
  structure(
    list(type = type, parameters = parameters, settings = settings, ard = ard),
    class = "bayeskern_kernel"
  )
}

#' Refuse anything but a kernel
#'
#' @param kernel Any object.
#' @return `kernel`, invisibly.
#' @noRd
check_is_kernel <- function(kernel) {
  check_argument(
    inherits(kernel, "bayeskern_kernel"), kernel, "kernel",
    "a kernel, such as kern_rbf() with its parentheses"
  )
}

#' Fit a specification to the columns of its inputs
#'
#' A variance with no value becomes 1, and lengthscales are laid out by column.
#'
#' @param kernel A `bayeskern_kernel`.
#' @param x Double matrix of inputs.
#' @return A `bayeskern_kernel`.
#' @noRd
prepare_kernel <- function(kernel, x) {
  if (is.na(kernel$parameters$variance$value)) {
    kernel$parameters$variance$value <- 1
  }
  if (kernel$ard) {
    kernel$parameters$lengthscale$value <- by_column(
      kernel$parameters$lengthscale$value, x
    )
  }
  kernel
}

#' Give each column its lengthscale
#'
#' @param values Double vector: one value, or one for each column.
#' @param x Double matrix of inputs.
#' @return Double vector, named by column.
#' @noRd
by_column <- function(values, x) {
  columns <- colnames(x, do.NULL = FALSE, prefix = "x")
  named <- !is.null(names(values)) && !is.null(colnames(x))
  if (!length(values) %in% c(1, ncol(x)) ||
    (named && !setequal(names(values), columns))) {
    abort(
      "argument",
      "{.arg lengthscale} must have one value, or one for each column.",
      "The {ncol(x)} column{?s} {?is/are} {.val {columns}}."
    )
  }
  stats::setNames(
    if (named) values[columns] else rep_len(values, ncol(x)), columns
  )
}

#' Hold the overall scale of a kernel, for a model that cannot identify it
#'
#' @param kernel A `bayeskern_kernel`.
#' @return A `bayeskern_kernel`.
#' @noRd
hold_scale <- function(kernel) {
  if (kernel$parameters$variance$learned) {
    kernel$parameters$variance <- list(value = 1, learned = FALSE)
  }
  kernel
}

#' The hyperparameters of a prepared kernel, in the order of its gradient
#'
#' @param kernel A `bayeskern_kernel`.
#' @return A list of vectors with an element for each hyperparameter: `value`
#'   (double, named), `learned` (logical) and `role` (character, the argument
#'   that it came from).
#' @noRd
kernel_parameters <- function(kernel) {
  values <- lapply(kernel$parameters, `[[`, "value")
  learned <- vapply(kernel$parameters, `[[`, NA, "learned", USE.NAMES = FALSE)
  list(
    value = unlist(values),
    learned = rep(learned, lengths(values)),
    role = rep(names(values), lengths(values))
  )
}

#' Replace the values of a prepared kernel's hyperparameters
#'
#' @param kernel A `bayeskern_kernel`.
#' @param values Double vector, laid out as by `kernel_parameters()`.
#' @return A `bayeskern_kernel`.
#' @noRd
with_parameters <- function(kernel, values) {
  role <- kernel_parameters(kernel)$role
  for (name in names(kernel$parameters)) {
    kernel$parameters[[name]]$value[] <- values[role == name]
  }
  kernel
}

#' Values from which to search for the hyperparameters that have none
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @param x Double matrix of inputs.
#' @return A `bayeskern_kernel` in which every hyperparameter has a value.
#' @noRd
with_starting_values <- function(kernel, x) {
  parameters <- kernel_parameters(kernel)
  unknown <- is.na(parameters$value)
  if (!any(unknown)) {
    return(kernel)
  }
  distance <- typical_distance(x)
  start <- c(lengthscale = distance / 2, offset = distance^2 / 2)
  parameters$value[unknown] <- start[parameters$role[unknown]]
  with_parameters(kernel, parameters$value)
}

#' The median distance between distinct inputs
#'
#' @param x Double matrix of inputs.
#' @return A positive number; 1 if all inputs are the same.
#' @noRd
typical_distance <- function(x) {
  distances <- stats::dist(x[private_sample(nrow(x), 100), , drop = FALSE])
  if (any(distances > 0)) stats::median(distances[distances > 0]) else 1
}

#' The value k(x, x) of a kernel that decays to 0 with distance
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @return A number, or `NULL` for any other kernel.
#' @noRd
kernel_peak <- function(kernel) {
  if (kernel$type == "rbf") kernel$parameters$variance$value
}

#' @rdname kernels
#' @param x A kernel.
#' @param ... Not used.
#' @export
format.bayeskern_kernel <- function(x, ...) {
  shown <- Filter(function(parameter) !anyNA(parameter$value), x$parameters)
  if (identical(shown$variance$value, 1)) shown$variance <- NULL
  values <- c(x$settings, lapply(shown, `[[`, "value"))
  arguments <- vapply(values, function(value) {
    if (length(value) > 3) {
      sprintf("<%d values>", length(value))
    } else {
      deparse1(signif(unname(value) + 0, 4))
    }
  }, "")
  if (x$ard && length(values$lengthscale) < 2) arguments["ard"] <- "TRUE"
  sprintf(
    "kern_%s(%s)", x$type,
    toString(sprintf("%s = %s", names(arguments), arguments))
  )
}

#' @rdname kernels
#' @export
print.bayeskern_kernel <- function(x, ...) {
  writeLines(format(x))
  parameters <- kernel_parameters(hold_scale(x))
  learned <- unique(parameters$role[parameters$learned])
  if (length(learned) > 0) writeLines(paste("Learned:", toString(learned)))
  invisible(x)
}

#' How much each input matters to a kernel with a lengthscale for each
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param x Double matrix of inputs.
#' @return Named double vector, each column's standard deviation in
#'   lengthscales; or `NULL` if the columns share a lengthscale.
#' @noRd
input_relevance <- function(kernel, x) {
  if (kernel$ard) apply(x, 2, stats::sd) / kernel$parameters$lengthscale$value
}

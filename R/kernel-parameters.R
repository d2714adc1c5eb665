#' The hyperparameters of a prepared kernel, in the order of its gradient
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return A list of vectors with an element for each hyperparameter: `value`
#'   (double, named), `learned` (logical), `role` (character, the argument that
#'   it came from) and `group` (integer, shared by the elements of an argument).
#' @noRd
kernel_parameters <- function(kernel) {
  kernels <- leaves(kernel)
  parameters <- lapply(kernels, `[[`, "parameters")
  roles <- as.character(unlist(lapply(parameters, names)))
  if (length(kernels) > 1) names(parameters) <- leaf_labels(kernels)
  parameters <- unlist(parameters, recursive = FALSE)
  values <- lapply(parameters, `[[`, "value")
  group <- rep(seq_along(values), lengths(values))
  list(
    value = c(double(), unlist(values)),
    learned = vapply(parameters, `[[`, NA, "learned", USE.NAMES = FALSE)[group],
    role = roles[group],
    group = group
  )
}

#' Does a kernel learn anything, and which of its lengthscales?
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return `TRUE` or `FALSE`; from `learned_widths()`, a logical vector laid out
#'   as by `kernel_parameters()`.
#' @noRd
is_learned <- function(kernel) any(kernel_parameters(kernel)$learned)

#' @rdname is_learned
#' @noRd
learned_widths <- function(kernel) {
  parameters <- kernel_parameters(kernel)
  parameters$learned & parameters$role == "lengthscale"
}

#' Label kernels by their type, with a number where a type recurs
#'
#' @param kernels List of kernels without parts.
#' @return Character vector.
#' @noRd
leaf_labels <- function(kernels) {
  types <- vapply(kernels, `[[`, "", "type")
  for (type in unique(types[duplicated(types)])) {
    types[types == type] <- paste0(type, seq_len(sum(types == type)))
  }
  types
}

#' Replace the values of a prepared kernel's hyperparameters
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param values Double vector, laid out as by `kernel_parameters()`.
#' @return An object like `kernel`.
#' @noRd
with_parameters <- function(kernel, values) {
  used <- 0
  replace_values <- function(node) {
    for (name in names(node$parameters)) {
      parameter <- node$parameters[[name]][c("value", "learned")]
      parameter$value[] <- values[used + seq_along(parameter$value)]
      used <<- used + length(parameter$value)
      node$parameters[[name]] <- parameter
    }
    if (length(node$parts) > 0) node$parts <- lapply(node$parts, replace_values)
    node
  }
  replace_values(kernel)
}

#' Hold at 1 the variances that a model cannot identify
#'
#' These are the scale of every factor of a product but the first, and that of
#' a normalised kernel. Of a sum whose terms can all be rescaled, the overall
#' scale is that of the first.
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param overall Logical. Is the scale of the whole kernel among them?
#' @return An object like `kernel`.
#' @noRd
hold_scale <- function(kernel, overall = TRUE) {
  parts <- kernel$parts
  if (length(parts) == 0) {
    if (overall && isTRUE(kernel$parameters$variance$learned)) {
      kernel$parameters$variance <- list(value = 1, learned = FALSE)
    }
    return(kernel)
  }
  first <- seq_along(parts) == 1
  held <- switch(kernel$type,
    sum = first & overall & has_free_scale(kernel),
    product = overall | !first,
    exp = FALSE,
    normalize = TRUE,
    overall
  )
  kernel$parts <- Map(hold_scale, parts, held)
  kernel
}

#' Can learning multiply a kernel by any number?
#'
#' @param kernel A `bayeskern_kernel`.
#' @return `TRUE` or `FALSE`.
#' @noRd
has_free_scale <- function(kernel) {
  if (length(kernel$parts) == 0) {
    return(kernel$parameters$variance$learned)
  }
  free <- vapply(kernel$parts, has_free_scale, NA)
  switch(kernel$type,
    sum = all(free),
    exp = ,
    normalize = FALSE,
    free[1]
  )
}

#' Values from which to search for the hyperparameters that have none
#'
#' @param kernel A prepared `bayeskern_kernel`, or `NULL`.
#' @param x Double matrix of inputs.
#' @return An object like `kernel`, in which every hyperparameter has a value.
#' @noRd
with_starting_values <- function(kernel, x) {
  kernels <- leaves(kernel)
  unset <- function(leaf) {
    anyNA(leaf$parameters, TRUE) || isTRUE(leaf$parameters$variance$provisional)
  }
  if (!any(vapply(kernels, unset, NA))) {
    return(kernel)
  }
  sample <- take_rows(x, private_sample(nrow(x), 100))
  values <- Map(starting_values, kernels, leaves(features_of(kernel, sample)))
  with_parameters(kernel, unlist(values))
}

#' The starting values of a kernel without parts
#'
#' A variance starts where k(x, x) averages 1, so that the terms of a sum start
#' with an equal say.
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @param features List from `kernel_features()`, for a sample of the inputs.
#' @return Double vector, laid out as by `kernel_parameters()`.
#' @noRd
starting_values <- function(kernel, features) {
  parameters <- kernel_parameters(kernel)
  values <- parameters$value
  if (anyNA(values)) {
    typical <- typical_values(kernel, features$own)
    values[is.na(values)] <- typical[parameters$role[is.na(values)]]
  }
  if (isTRUE(kernel$parameters$variance$provisional)) {
    diagonal <- feature_diagonal(with_parameters(kernel, values), features)
    size <- mean(abs(diagonal))
    if (is_positive(1 / size)) values[["variance"]] <- 1 / size
  }
  values
}

#' A typical value for each kind of hyperparameter of a numeric kernel
#'
#' @param kernel A prepared `bayeskern_kernel` without parts.
#' @param x Double matrix. Its columns of a sample of the inputs.
#' @return Double vector, named by role.
#' @noRd
typical_values <- function(kernel, x) {
  distance <- typical_distance(x)
  switch(kernel$type,
    periodic = c(
      lengthscale = sqrt(ncol(x)),
      period = 2 * typical_distance(in_data_units(kernel, x)) / sqrt(ncol(x))
    ),
    sigmoid = c(slope = 1 / max(mean(rowSums(x^2)), distance^2), offset = 1),
    c(lengthscale = distance / 2, offset = distance^2 / 2, shape = 1)
  )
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

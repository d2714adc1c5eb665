#' The hyperparameters of a prepared kernel, in the order of its gradient
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return A list of vectors with an element for each hyperparameter: `value`
#'   (double, named), `learned` (logical), `role` (character, the argument that
#'   it came from), `group` (integer, shared by the elements of an argument),
#'   `leaf` (integer, the kernel that has it), and the `lower` and `upper`
#'   bounds (double).
#' @noRd
kernel_parameters <- function(kernel) {
  kernels <- leaves(kernel)
  parameters <- lapply(kernels, `[[`, "parameters")
  roles <- as.character(unlist(lapply(parameters, names)))
  leaf <- rep(seq_along(kernels), lengths(parameters))
  if (length(kernels) > 1) names(parameters) <- leaf_labels(kernels)
  parameters <- unlist(parameters, recursive = FALSE)
  values <- lapply(parameters, `[[`, "value")
  group <- rep(seq_along(values), lengths(values))
  bounds <- function(side, none) {
    as.double(unlist(lapply(parameters, function(parameter) {
      rep_len(parameter[[side]] %||% none, length(parameter$value))
    })))
  }
  list(
    value = c(double(), unlist(values)),
    learned = vapply(parameters, `[[`, NA, "learned", USE.NAMES = FALSE)[group],
    role = roles[group], group = group, leaf = leaf[group],
    lower = bounds("lower", 0), upper = bounds("upper", Inf)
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
#' @return An object like `kernel`, whose values are within their bounds.
#' @noRd
with_parameters <- function(kernel, values) {
  used <- 0
  replace_values <- function(node) {
    for (name in names(node$parameters)) {
      parameter <- node$parameters[[name]]
      parameter$provisional <- NULL
      own <- values[used + seq_along(parameter$value)]
      parameter$value[] <- within_limits(own, parameter)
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
      one <- within_limits(1, kernel$parameters$variance)
      kernel$parameters$variance <- list(value = one, learned = FALSE)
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

#' Hold all of a kernel's hyperparameters at their values
#'
#' @param kernel A `bayeskern_kernel` with all its values.
#' @return An object like `kernel`.
#' @noRd
hold_all <- function(kernel) {
  kernel$learns_nu <- NULL
  for (name in names(kernel$parameters)) {
    value <- kernel$parameters[[name]]$value
    kernel$parameters[[name]] <- list(value = value, learned = FALSE)
  }
  kernel$parts <- lapply(kernel$parts, hold_all)
  kernel
}

#' Leave a kernel's overall scale to be learned
#'
#' @param kernel A `bayeskern_kernel`.
#' @return An object like `kernel`.
#' @noRd
free_scale <- function(kernel) {
  if (length(kernel$parts) == 0) {
    kernel$parameters$variance <- as_hyperparameter(NULL, "variance")
  } else if (kernel$type %in% c("sum", "exp", "normalize")) {
    kernel <- kern_constant() * kernel
  } else {
    kernel$parts[[1]] <- free_scale(kernel$parts[[1]])
  }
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

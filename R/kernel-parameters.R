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
  # Beside own effects, kern_auto() still has a "lengthscale" and a "variance".
  bare <- roles == vapply(kernels, function(k) k[["bare"]] %||% "", "")[leaf]
  if (any(bare)) names(parameters)[bare] <- roles[bare]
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

# Has a kernel any hyperparameter to learn?
is_learned <- function(kernel) any(kernel_parameters(kernel)$learned)

# Which of the `kernel_parameters()` are lengthscales that are learned.
learned_widths <- function(kernel) {
  parameters <- kernel_parameters(kernel)
  parameters$learned & parameters$role == "lengthscale"
}

# Label leaves by their name or type, with a number where one recurs.
leaf_labels <- function(kernels) {
  types <- vapply(kernels, function(leaf) leaf[["name"]] %||% leaf$type, "")
  for (type in unique(types[duplicated(types)])) {
    types[types == type] <- paste0(type, seq_len(sum(types == type)))
  }
  types
}

# Apply a function to each result of `as_hyperparameter()`, and its name.
map_parameters <- function(kernel, change) {
  map_leaves(kernel, function(leaf) {
    leaf$parameters <- Map(change, leaf$parameters, names(leaf$parameters))
    leaf
  })
}

# Give a prepared kernel these values, in the order of `kernel_parameters()`.
# Each is kept within its bounds.
with_parameters <- function(kernel, values) {
  used <- 0
  map_parameters(kernel, function(parameter, role) {
    own <- values[used + seq_along(parameter$value)]
    used <<- used + length(own)
    parameter$value[] <- within_limits(own, parameter)
    replace(parameter, "provisional", NULL)
  })
}

# Hold at 1 the variances that a model cannot identify: that of every factor of
# a product but the first, that of a normalised kernel, and perhaps the
# `overall` scale. Of a sum whose terms can all be rescaled, that is the
# first's.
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
    sum = first & (overall && all(vapply(parts, has_free_scale, NA))),
    product = overall | !first,
    exp = FALSE,
    normalize = TRUE,
    overall
  )
  kernel$parts <- Map(hold_scale, parts, held)
  kernel
}

# Hold all of a kernel's hyperparameters at their values.
hold_all <- function(kernel) {
  kernel <- map_leaves(kernel, function(leaf) replace(leaf, "learns_nu", NULL))
  map_parameters(kernel, function(parameter, role) {
    list(value = parameter$value, learned = FALSE)
  })
}

# Leave a kernel's overall scale to be learned.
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

# Can learning multiply a kernel by any number?
has_free_scale <- function(kernel) {
  !identical(hold_scale(kernel), hold_scale(kernel, overall = FALSE))
}

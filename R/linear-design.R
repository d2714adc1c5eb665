# A design says how inputs become the columns of a linear model. It is a list
# of `intercept` (logical), `basis` and `kernel` (prepared, or `NULL`) and
# `centres` (inputs). The intercept comes first, then the basis functions, and
# then the kernel's column for each centre. An RVM's may have a `held_bias`: an
# intercept that its solver leaves alone.

#' Make a design that is centred on every training input
#'
#' What R must compute for each input is computed once and kept with the
#' centres, so take training rows from those.
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @param basis A `bayeskern_basis`, or `NULL`.
#' @param x Double matrix of training inputs.
#' @param blueprint List from `new_blueprint()`.
#' @return List. A design.
#' @noRd
new_design <- function(kernel, basis, x, blueprint) {
  design <- list(
    intercept = blueprint$intercept,
    basis = prepare_basis(basis, x, blueprint),
    kernel = prepare_kernel(kernel, x, blueprint)
  )
  with_centres(design, x)
}

# Centres a design on the inputs `x`, which then carry their features.
with_centres <- function(design, x) {
  kernel <- design$kernel
  features <- c(
    if (has_costly_features(kernel)) list(kernel = kernel_features(kernel, x)),
    if (!is.null(design$basis)) list(basis = basis_features(design$basis, x))
  )
  if (length(features) > 0) attr(x, "features") <- features
  design$centres <- x
  design
}

# Inputs that carry the features of one kernel, and of no other.
with_kernel_features <- function(kernel, x) {
  attr(x, "features") <- NULL
  if (nrow(x) == 0) x else with_centres(list(kernel = kernel), x)$centres
}

# The names and the number of the columns that come before the kernel's: the
# intercept and the basis functions.
standing_names <- function(design) {
  c(if (design$intercept) "(Intercept)", basis_names(design$basis))
}

standing_count <- function(design) {
  design$intercept + length(basis_names(design$basis))
}

#' Bind a design to some inputs, in the form that C++ reads
#'
#' @param design List. A design.
#' @param x Double matrix of inputs, or of the design's own columns if it is
#'   marked as `evaluated`.
#' @param more_centres Double matrix of inputs, or `NULL`. Their columns follow
#'   those of the design's own centres.
#' @return A list with an element for each source of columns.
#' @noRd
bind_design <- function(design, x, more_centres = NULL) {
  if (!is.null(attr(x, "evaluated"))) {
    factors <- as.list(seq_len(ncol(x)))
    return(list(list(type = "monomials", factors = factors, x = x)))
  }
  kernel <- design$kernel
  as_sources(c(
    list(bind_ones(nrow(x), design$intercept)),
    bind_basis(design$basis, x),
    if (!is.null(kernel)) list(bind_kernel(kernel, x, design$centres)),
    if (!is.null(more_centres)) list(bind_kernel(kernel, x, more_centres))
  ))
}

# The design's columns, with a row for each input.
design_matrix <- function(design, x) {
  call_core(cpp_design_matrix, bind_design(design, x))
}

# The kernel's part of a gradient that has the sources' parts end to end.
kernel_gradient <- function(design, gradient) {
  count <- length(kernel_parameters(design$kernel)$value)
  gradient[length(gradient) - count + seq_len(count)]
}

# The names of all the columns, given the `rows` of the data that are centres.
design_names <- function(design, rows) {
  c(standing_names(design), sprintf("row%d", rows))
}

# A design says how inputs become the columns of a linear model. It is a list of
# `intercept` (logical), a prepared `basis` and `kernel` (either may be `NULL`),
# and the inputs that are the kernel's `centres`. The intercept's column comes
# first, then the basis functions, and then a kernel column for each centre. An
# RVM's design may have a `held_bias`: an intercept that its solver leaves
# alone.

# Make a design with a centre at every training input.
new_design <- function(kernel, basis, x, blueprint) {
  design <- list(
    intercept = blueprint$intercept,
    basis = prepare_basis(basis, x, blueprint),
    kernel = prepare_kernel(kernel, x, blueprint)
  )
  with_centres(design, x)
}

# Centre a design on the inputs `x`. What R must compute for each input is
# computed once, and kept in the attribute `features` of the centres. So take
# training rows from those.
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
basis_weight_names <- function(design) {
  c(if (design$intercept) "(Intercept)", basis_names(design$basis))
}

basis_size <- function(design) {
  design$intercept + length(basis_names(design$basis))
}

# Bind a design to some inputs, as the list of sources of columns that C++
# reads. An `x` with the attribute `evaluated` already holds the columns. Those
# for `more_centres` follow the design's own.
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

# The kernel's part of a gradient by all a design's hyperparameters.
kernel_gradient <- function(design, gradient) {
  count <- length(kernel_parameters(design$kernel)$value)
  gradient[length(gradient) - count + seq_len(count)]
}

# The names of all the columns, given the `rows` of the data that are centres.
design_names <- function(design, rows) {
  c(basis_weight_names(design), sprintf("row%d", rows))
}

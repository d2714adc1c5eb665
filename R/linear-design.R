# A design says how inputs become the columns of a linear model. It is a list
# of `intercept` (logical), `kernel` (prepared) and `centres` (inputs). The
# intercept comes first, then a column for each centre.

#' The number of columns that come before the kernel's
#'
#' @param design List. A design.
#' @return Integer.
#' @noRd
standing_count <- function(design) {
  as.integer(design$intercept)
}

#' Bind a design to some inputs, in the form that C++ reads
#'
#' @param design List. A design.
#' @param x Double matrix of inputs.
#' @return A list with an element for each source of columns.
#' @noRd
bind_design <- function(design, x) {
  constant <- list(
    type = "constant", rows = nrow(x), columns = standing_count(design),
    variance = 1
  )
  list(constant, bind_kernel(design$kernel, x, design$centres))
}

#' Evaluate a design
#'
#' @inheritParams bind_design
#' @return Double matrix with a row for each input.
#' @noRd
design_matrix <- function(design, x) {
  call_core(cpp_design_matrix, bind_design(design, x))
}

#' Pick the kernel's part from a gradient for the whole design
#'
#' @param design List. A design.
#' @param gradient Double vector, with the sources' parts end to end.
#' @return Double vector, laid out as by `kernel_parameters()`.
#' @noRd
kernel_gradient <- function(design, gradient) {
  count <- length(kernel_parameters(design$kernel)$value)
  utils::tail(gradient, length(gradient) - 1)[seq_len(count)]
}

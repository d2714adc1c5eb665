#' Average over some centres, weighted by a kernel
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param centres,x Double matrices: the inputs to average over, and those at
#'   which to average.
#' @param targets Double matrix with a row for each centre.
#' @param weights Positive double vector, one for each centre.
#' @param own Integer vector: the centre that each input is; or none.
#' @param kept Double vector. The weight left to that centre.
#' @param power Number. The power to which the kernel is raised.
#' @return A list with a row or element for each input: `means`, the kernel's
#'   `peak`, the `own_share` of one observation there, and the effective number
#'   of `neighbours`. Where the peak underflows, the rest are 0.
#' @noRd
kernel_averages <- function(kernel, centres, x, targets, weights, own, kept,
                            power = 1) {
  # The package's own kernels are symmetric, and faster with the centres first.
  types <- leaf_types(kernel)
  transposed <- any(types %in% c("precomputed", "function"))
  sides <- if (transposed) list(x, centres) else list(centres, x)
  sources <- kernel_sources(kernel, sides[[1]], sides[[2]])
  result <- call_core(
    cpp_local_averages, sources, targets, weights, own, kept, power, transposed
  )
  refuse_negative(result$peak)
  result
}

# Refuse a kernel whose values cannot be weights.
refuse_negative <- function(values) {
  if (any(values < 0, na.rm = TRUE)) {
    abort(
      "kernel", "The {.arg kernel} has negative values, so it cannot average.",
      "Use one that is never negative, such as {.fn kern_rbf}."
    )
  }
}

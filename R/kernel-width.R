#' Warn about a kernel too narrow or too wide to learn anything
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param x Double matrix of training inputs.
#' @param empty Logical. Did the model keep no part of the kernel?
#' @return `NULL`, invisibly.
#' @noRd
check_kernel_width <- function(kernel, x, empty) {
  peak <- kernel_peak(kernel)
  if (is.null(peak)) {
    return(invisible())
  }
  if (nrow(x) > 20000) x <- x[private_sample(nrow(x), 20000), , drop = FALSE]
  probes <- unique(round(seq(1, nrow(x), length.out = 9)))
  similarity <- call_core(
    cpp_design_matrix, list(bind_kernel(kernel, x, x[probes, , drop = FALSE]))
  ) / peak
  farthest <- min(similarity)
  similarity[cbind(probes, seq_along(probes))] <- 0
  reached <- colSums(similarity) > 0.01
  if (mean(reached) < 0.25) {
    warn(
      "kernel",
      "The kernel is so narrow that rows say nothing about their neighbours.",
      "Use a larger {.arg lengthscale}, or {.code NULL} to learn it."
    )
  } else if (farthest > (if (empty) 0.95 else 0.999) && any(diff(x) != 0)) {
    warn(
      "kernel", "The kernel is so wide that it can hardly tell rows apart.",
      "Use a smaller {.arg lengthscale}, or {.code NULL} to learn it."
    )
  }
  invisible()
}

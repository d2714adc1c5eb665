# The smoothness of `kern_matern(nu = NULL)`, which a model chooses from a few.

matern_smoothnesses <- c(0.5, 1.5, 2.5, Inf)

#' Which of a kernel's leaves learn their smoothness
#'
#' @param kernel A `bayeskern_kernel`.
#' @return Logical vector.
#' @noRd
learns_smoothness <- function(kernel) {
  vapply(leaves(kernel), function(leaf) isTRUE(leaf$learns_nu), NA)
}

#' Every way to give those leaves a smoothness
#'
#' @inheritParams learns_smoothness
#' @return List of double vectors, each with a value for each such leaf.
#' @noRd
smoothness_choices <- function(kernel) {
  extend <- function(choices, leaf) {
    do.call(c, lapply(matern_smoothnesses, function(nu) lapply(choices, c, nu)))
  }
  Reduce(extend, which(learns_smoothness(kernel)), list(double()))
}

#' Give those leaves their smoothness
#'
#' @inheritParams learns_smoothness
#' @param choice Double vector from `smoothness_choices()`.
#' @param held Logical. Is the choice final?
#' @return An object like `kernel`.
#' @noRd
with_smoothness <- function(kernel, choice, held = FALSE) {
  used <- 0
  choose <- function(node) {
    if (isTRUE(node$learns_nu)) {
      used <<- used + 1
      node$settings$nu <- choice[[used]]
      if (held) node$learns_nu <- NULL
    }
    node$parts <- lapply(node$parts, choose)
    node
  }
  choose(kernel)
}

#' The smoothnesses that a kernel has learned
#'
#' @inheritParams learns_smoothness
#' @return Double vector, named as by `kernel_parameters()`.
#' @noRd
learned_smoothness <- function(kernel) {
  kernels <- leaves(kernel)
  values <- lapply(kernels, function(leaf) unlist(leaf$settings["nu"]))
  if (length(kernels) > 1) names(values) <- leaf_labels(kernels)
  unlist(values[learns_smoothness(kernel)])
}

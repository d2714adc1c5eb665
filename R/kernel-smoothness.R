# The smoothness of `kern_matern(nu = NULL)`, which a model chooses from a few.

matern_smoothnesses <- c(0.5, 1.5, 2.5, Inf)

# Which of a kernel's leaves learn their smoothness.
learns_smoothness <- function(kernel) {
  vapply(leaves(kernel), function(leaf) isTRUE(leaf$learns_nu), NA)
}

# Every way to give those leaves a smoothness: a list of double vectors.
smoothness_choices <- function(kernel) {
  extend <- function(choices, leaf) {
    do.call(c, lapply(matern_smoothnesses, function(nu) lapply(choices, c, nu)))
  }
  Reduce(extend, which(learns_smoothness(kernel)), list(double()))
}

# Give those leaves one of those choices, which is final if it is `held`.
with_smoothness <- function(kernel, choice, held = FALSE) {
  map_leaves(kernel, function(leaf) {
    if (isTRUE(leaf$learns_nu)) {
      leaf$settings$nu <- choice[[1]]
      choice <<- choice[-1]
      if (held) leaf$learns_nu <- NULL
    }
    leaf
  })
}

# The smoothnesses that were learned, named as by `kernel_parameters()`.
learned_smoothness <- function(kernel) {
  kernels <- leaves(kernel)
  values <- lapply(kernels, function(leaf) unlist(leaf$settings["nu"]))
  if (length(kernels) > 1) names(values) <- leaf_labels(kernels)
  unlist(values[learns_smoothness(kernel)])
}

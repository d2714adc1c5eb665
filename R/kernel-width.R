# Warn about a kernel too narrow or too wide to learn anything, and return
# whether it was. `empty` says that the model kept no part of the kernel.
check_kernel_width <- function(kernel, x, empty) {
  peak <- kernel_peak(kernel)
  if (is.null(peak)) {
    return(FALSE)
  }
  if (nrow(x) > 20000) x <- sample_of(x, 20000)
  probes <- unique(round(seq(1, nrow(x), length.out = 9)))
  similarity <- kernel_values(kernel, x, take_rows(x, probes)) / peak
  farthest <- min(similarity)
  similarity[cbind(probes, seq_along(probes))] <- 0
  reached <- colSums(similarity) > 0.01
  narrow <- mean(reached) < 0.25
  wide <- farthest > (if (empty) 0.95 else 0.999) && any(diff(x) != 0)
  if (narrow) {
    warn(
      "kernel",
      "The kernel is so narrow that rows say nothing about their neighbours.",
      "Use a larger {.arg lengthscale}, or {.code NULL} to learn it."
    )
  } else if (wide) {
    warn(
      "kernel", "The kernel is so wide that it can hardly tell rows apart.",
      "Use a smaller {.arg lengthscale}, or {.code NULL} to learn it."
    )
  }
  narrow || wide
}

# The constant k(x, x) of a kernel that decays to 0 with distance, or `NULL`.
kernel_peak <- function(kernel) {
  if (is.null(kernel) || !decays(kernel)) {
    return(NULL)
  }
  level <- constant_diagonal(kernel)
  if (!is.na(level)) level
}

# Does a kernel vanish between distant inputs, if its diagonal is constant?
decays <- function(kernel) {
  parts <- vapply(kernel$parts, decays, NA)
  switch(kernel$type,
    sum = all(parts),
    exp = FALSE,
    any(parts) || kernel$type %in% decaying_types
  )
}

# The value k(x, x) if it is known to be the same for every x, or else `NA`.
constant_diagonal <- function(kernel) {
  parts <- vapply(kernel$parts, constant_diagonal, 0)
  level <- kernel$type %in% c(decaying_types, "periodic", "constant") ||
    isTRUE(kernel$settings$normalize)
  switch(kernel$type,
    sum = sum(parts),
    product = prod(parts),
    power = parts^kernel$settings$degree,
    exp = exp(parts),
    auto = ,
    warp = parts,
    normalize = 1,
    if (level) kernel$parameters$variance$value else NA_real_
  )
}

# Each column's standard deviation in lengthscales; `NULL` if they share one.
input_relevance <- function(kernel, x) {
  maps <- Filter(is_auto, input_readers(kernel))
  mapped <- unlist(lapply(maps, mapped_relevance, x))
  kernels <- leaves(kernel)
  ard <- vapply(kernels, `[[`, NA, "ard")
  if (!any(ard)) {
    return(mapped)
  }
  relevance <- Map(function(leaf, features) {
    # A periodic kernel measures distance on a circle of radius 1.
    spread <- apply(features$own, 2, stats::sd)
    if (leaf$type == "periodic") spread <- 1
    1 / leaf$parameters$lengthscale$value * spread
  }, kernels[ard], leaves(kernel_features(kernel, x))[ard])
  if (sum(ard) > 1) names(relevance) <- leaf_labels(kernels)[ard]
  c(mapped, unlist(relevance))
}

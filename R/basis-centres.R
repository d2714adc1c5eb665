# Check the arguments that place a basis's centres: a count, or else a matrix.
centre_settings <- function(centres, lengthscale, placement) {
  check_choice(placement, c("auto", "grid", "kmeans"), "placement")
  if (!is.null(lengthscale)) check_positive(lengthscale, "lengthscale")
  if (is.numeric(centres) && length(centres) == 1 && !is.matrix(centres)) {
    check_count(centres, "centres")
  } else {
    if (is.data.frame(centres)) centres <- as.matrix(centres)
    check_argument(
      is_finite_numbers(centres), centres, "centres",
      "a count, or a vector, matrix or data frame of finite numbers"
    )
    centres <- as.matrix(centres) + 0
  }
  list(centres = centres, lengthscale = lengthscale, placement = placement)
}

# The labels and the source of Gaussian functions, from the training `inputs`.
fix_gaussians <- function(part, inputs) {
  centres <- given_centres(part, inputs) %||%
    placed_centres(part$settings, inputs)
  lengthscale <- part$settings$lengthscale %||% centre_spacing(centres, inputs)
  list(paste0("gaussian", seq_len(nrow(centres))), list(
    type = "gaussians", centres = centres, lengthscale = lengthscale,
    normalize = isTRUE(part$settings$normalize)
  ))
}

# The same for sigmoids, which are placed along each column in turn.
fix_sigmoids <- function(part, inputs) {
  given <- given_centres(part, inputs)
  table <- do.call(rbind, lapply(seq_len(ncol(inputs)), function(place) {
    column <- inputs[, place, drop = FALSE]
    centres <- if (is.null(given)) {
      placed_centres(part$settings, column)
    } else {
      unique(given[, place, drop = FALSE])
    }
    lengthscale <- part$settings$lengthscale %||%
      (centre_spacing(centres, column) / 2)
    cbind(place, seq_along(centres), c(centres), lengthscale)
  }))
  labels <- sprintf("sigmoid%d(%s)", table[, 2], colnames(inputs)[table[, 1]])
  list(labels, list(
    type = "sigmoids", inputs = as.integer(table[, 1]), centres = table[, 3],
    lengthscales = table[, 4]
  ))
}

# The centres that the user gave, on the scale of the inputs; `NULL` for a
# count.
given_centres <- function(part, inputs) {
  centres <- part$settings$centres
  if (!is.matrix(centres)) {
    return(NULL)
  }
  columns <- colnames(inputs)
  if (setequal(colnames(centres), columns)) {
    centres <- centres[, columns, drop = FALSE]
  }
  if (ncol(centres) != length(columns)) {
    abort(
      "argument",
      "{.arg centres} of {.fn {part$maker}} must have a column for each input.",
      "The {length(columns)} column{?s} {?is/are} {.val {columns}}."
    )
  }
  t((t(centres) - part$units$centre) / part$units$spread)
}

# Place centres on a grid or by k-means.
placed_centres <- function(settings, inputs) {
  count <- settings$centres
  placement <- settings$placement
  if (placement == "kmeans" || (placement == "auto" && ncol(inputs) > 1)) {
    return(cluster_centres(inputs, count))
  }
  check_basis_size(
    count^ncol(inputs),
    "Use fewer {.arg centres}, or {.code placement = \"kmeans\"}."
  )
  steps <- if (count == 1) 0.5 else seq(0, 1, length.out = count)
  axes <- lapply(split_columns(inputs), function(column) {
    unique(min(column) + steps * diff(range(column)))
  })
  as.matrix(expand.grid(unname(axes)))
}

# The means of at most `count` clusters, started from inputs that lie far apart.
cluster_centres <- function(inputs, count) {
  sample <- sort(private_sample(nrow(inputs), max(10000, 10 * count)))
  inputs <- inputs[sample, , drop = FALSE]
  points <- t(inputs)
  chosen <- which.min(colSums((points - rowMeans(points))^2))
  gaps <- Inf
  while (length(chosen) < count) {
    gaps <- pmin(gaps, colSums((points - points[, chosen[1]])^2))
    if (max(gaps) == 0) break
    chosen <- c(which.max(gaps), chosen)
  }
  if (length(chosen) == 1) {
    return(t(rowMeans(points)))
  }
  centres <- inputs[chosen, , drop = FALSE]
  if (length(chosen) < nrow(inputs)) {
    # Clusters that have not quite settled serve as well.
    centres <- suppressWarnings(stats::kmeans(inputs, centres, 50))$centers
  }
  centres[order(centres[, 1]), , drop = FALSE]
}

# The mean distance from a centre to the nearest other; for a lone centre, the
# typical distance between inputs.
centre_spacing <- function(centres, inputs) {
  points <- t(centres)
  nearest <- vapply(private_sample(nrow(centres), 200), function(place) {
    squares <- colSums((points - points[, place])^2)
    sqrt(min(squares[squares > 0], Inf))
  }, 0)
  if (all(is.finite(nearest))) mean(nearest) else typical_distance(inputs)
}

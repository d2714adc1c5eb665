# Coordinates in which rows are close if a kernel finds them alike, so that a
# k-d tree can search for neighbours.

#' The coordinates of some inputs, in each of a kernel's metrics
#'
#' Each term of a sum has a metric of its own, since rows a period apart are
#' close for a periodic term alone. One more metric joins those of all terms.
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param x Double matrix of encoded inputs.
#' @return A list with, for each metric, a double matrix of `points`, and the
#'   `caps` on what each column adds to a squared distance. It is empty if some
#'   part of the kernel has no coordinates.
#' @noRd
kernel_coordinates <- function(kernel, x) {
  terms <- term_axes(kernel, features_of(kernel, x))
  if (is.null(terms)) {
    return(list())
  }
  terms <- Filter(length, terms)
  if (length(terms) == 0) {
    return(list(list(points = matrix(0, nrow(x), 1), caps = Inf)))
  }
  shapes <- lapply(terms, function(term) {
    lapply(term, function(axes) {
      list(axes$source, axes$scales / term[[1]]$scales[1])
    })
  })
  terms <- terms[!duplicated(shapes)]
  if (length(terms) > 1) terms <- c(list(do.call(c, terms)), terms)
  metrics <- lapply(terms, joined_axes)
  c(metrics, within_levels(metrics[[1]]))
}

# Multiply a kernel out into a list of terms, each a list of the `leaf_axes()`
# of its factors; or `NULL` if some leaf has none. `warps` are those around it.
term_axes <- function(kernel, features, warps = list()) {
  if (kernel$type == "constant") {
    return(list(list()))
  }
  if (length(kernel$parts) == 0) {
    axes <- leaf_axes(kernel, features$own, warps)
    return(if (!is.null(axes)) list(list(axes)))
  }
  if (is_warp(kernel)) warps <- c(warps, list(kernel))
  parts <- Map(term_axes, kernel$parts, features$parts, list(warps))
  if (any(lengths(parts) == 0)) {
    NULL
  } else if (kernel$type == "product") {
    Reduce(function(left, right) {
      do.call(c, lapply(right, function(term) lapply(left, c, term)))
    }, parts)
  } else {
    do.call(c, parts)
  }
}

#' The axes along which a kernel without parts measures distance
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param own Its `own_features()` of the inputs.
#' @param warps List of the warps that it is inside.
#' @return `NULL` if it has none. Otherwise a list: a double matrix of `points`,
#'   and the `scales` that multiply its columns; how many of the last are
#'   `coded`; whether the kernel `falls` with that distance; and the `source`,
#'   which is the same for axes that have the same points.
#' @noRd
leaf_axes <- function(kernel, own, warps) {
  if (!is.matrix(own) || kernel$type == "function") {
    return(NULL)
  }
  values <- lapply(kernel$parameters, `[[`, "value")
  widths <- unname(values$lengthscale)
  if (kernel$type == "periodic") {
    angles <- t(t(own) * (2 * pi * kernel$units$spread / values$period))
    own <- cbind(cos(angles), sin(angles))
  }
  list(
    points = own, scales = rep_len(1 / (widths %||% 1), ncol(own)),
    coded = kernel$coded %||% 0, falls = !is.null(widths),
    source = list(
      warps, kernel$places, values$period, if (is.null(widths)) kernel
    )
  )
}

# One metric, from the axes of some factors side by side. An inner product is
# left out beside a kernel that falls with distance: it says little about which
# rows are alike, and has no unit in common with that kernel.
joined_axes <- function(factors) {
  falls <- vapply(factors, `[[`, NA, "falls")
  factors <- factors[falls | !any(falls)]
  scales <- unlist(lapply(factors, `[[`, "scales"))
  scales <- scales / max(scales)
  coded <- unlist(lapply(factors, function(axes) {
    rev(seq_along(axes$scales)) <= axes$coded
  }))
  points <- do.call(cbind, lapply(factors, `[[`, "points"))
  # Codes are at least 1 apart, and two levels are as far apart as their 0/1
  # columns would be.
  scales[coded] <- sqrt(2) * scales[coded]
  if (any(scales != 1)) points <- points * rep(scales, each = nrow(points))
  list(points = points, caps = ifelse(coded, scales^2, Inf))
}

# A list of one more metric, in which rows of the same factor level come first;
# or `NULL` without factors. Only the few rows of a level tell its effect, and
# those of all the other levels would crowd them out.
within_levels <- function(metric) {
  coded <- is.finite(metric$caps)
  if (any(coded)) {
    apart <- 1e6 * max(1, abs(metric$points))
    metric$points[, coded] <- apart * metric$points[, coded]
    metric$caps[coded] <- apart^2 * metric$caps[coded]
    list(metric)
  }
}

# All that decides which rows are nearest under a kernel: the log ratios of its
# lengthscales, to one decimal, and its periods.
metric_of <- function(kernel) {
  parameters <- kernel_parameters(kernel)
  widths <- parameters$value[parameters$role == "lengthscale"]
  periods <- parameters$value[parameters$role == "period"]
  unname(c(round(log(widths / widths[1]), 1), periods))
}

#' Find the nearest rows to some queries, in a kernel's metric
#'
#' @inheritParams kernel_coordinates
#' @param queries Integer vector of rows of `x`, or a matrix of new inputs.
#' @param count Integer. How many neighbours each query gets.
#' @param earlier Logical. Must a row's neighbours come before it?
#' @param renumber Logical. Should the sets count only the rows that they name?
#' @return A list: the `sets`, an integer matrix as src/neighbours/sets.h
#'   describes; the `members`, which are the rows of `x` that its numbers stand
#'   for; and which of the `queries` each set belongs to.
#' @noRd
nearest_rows <- function(kernel, x, queries, count, earlier = FALSE,
                         renumber = TRUE) {
  new <- is.matrix(queries)
  asked <- list(
    count = min(count, nrow(x) - !new), own = if (new) integer() else queries,
    limit = if (earlier) queries else rep(nrow(x) + 1L, NROW(queries)),
    renumber = renumber
  )
  metrics <- kernel_coordinates(kernel, x)
  if (length(metrics) == 0) {
    at <- if (new) queries else take_rows(x, queries)
    kernels <- lapply(list(x, at), bind_kernel, kernel = kernel, right = x)
    return(call_core(cpp_most_correlated, as_sources(kernels), asked))
  }
  at <- if (new) kernel_coordinates(kernel, queries) else metrics
  metrics <- Map(function(metric, own) {
    points <- if (new) own$points else own$points[queries, , drop = FALSE]
    list(
      rows = metric$points, queries = points, caps = metric$caps,
      count = asked$count + 1
    )
  }, metrics, at)
  if (new && asked$count < nrow(x)) metrics <- with_wider_reach(metrics)
  call_core(cpp_nearest, metrics, asked)
}

# A new input takes some of its neighbours from a subsample of 1 row in so many.
thinning <- 4

# Add a metric that takes half of the first one's neighbours from further off.
# An input in a gap, or between drill holes, has all its nearest rows on one
# side. The rows are in a random order, so the first of them are a thinner set.
with_wider_reach <- function(metrics) {
  # The two lists have one row in `thinning` in common.
  metrics[[1]]$count <- ceiling(metrics[[1]]$count / (2 - 1 / thinning))
  thin <- metrics[[1]]
  kept <- seq_len(ceiling(nrow(thin$rows) / thinning))
  thin$rows <- take_rows(thin$rows, kept)
  c(metrics, list(thin))
}

# The distribution of classes that have an order. Any two classes have one.

# Refuse `what` for classes that have none, and name a `type` to use instead.
require_order <- function(family, what, type) {
  if (is_nominal(family) && length(family$classes) > 2) {
    abort(
      "unsupported", "{what} need outcomes that have an order.",
      "For more than two classes, use {.code type = \"{type}\"}, or fit an",
      "ordered factor with {.fn family_ordinal}."
    )
  }
}

# The "cdf" or the "quantile" of a new class, with a column for each of `at`.
rank_distribution <- function(family, latent, type, at) {
  require_order(family, "Quantiles and a cdf", "prob")
  levels <- levels(family$labels)
  shares <- by_level(family, outcome_mean(family, latent))
  ranks <- seq_along(levels)
  if (type == "cdf") {
    return(pmin(shares %*% outer(ranks, level_numbers(at, levels), "<="), 1))
  }
  cdf <- shares %*% outer(ranks, ranks[-length(ranks)], "<=")
  codes <- vapply(at, function(p) 1 + rowSums(cdf < p), double(nrow(cdf)))
  structure(
    as.integer(codes),
    dim = c(nrow(cdf), length(at)), levels = levels,
    class = c("ordered", "factor")
  )
}

# The places of some labels among the `levels`. Unless a level could be taken
# for a number, they may also be given as those places.
level_numbers <- function(at, levels) {
  worded <- all(is.na(suppressWarnings(as.double(levels))))
  known <- if (is.numeric(at) && worded) seq_along(levels) else levels
  places <- if (is.atomic(at)) match(as.character(at), known)
  check_argument(
    length(places) > 0 && !anyNA(places), at, "at",
    paste("some of the levels", first_few(encodeString(levels, quote = "\"")))
  )
  places
}

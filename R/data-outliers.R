# A few far values, such as 999 for "unknown", inflate a column's standard
# deviation. Standardising then squeezes all the other rows together, and a
# kernel can no longer tell them apart.

# Values are far if they are at most this share of the rows, lie this many
# ranges of the rest beyond the rest, and multiply the standard deviation by
# this.
most_far_share <- 0.2
least_far_gap <- 4
least_far_inflation <- 2.5

# Warn of a column of `x` whose standardisation a few far values have spoiled,
# if one of the `readers` measures distances along it.
check_far_values <- function(x, blueprint, readers) {
  read_by <- function(test) {
    inputs <- lapply(Filter(test, readers), chosen_inputs, blueprint$inputs)
    blueprint$inputs[blueprint$assign] %in% unlist(inputs)
  }
  plain <- read_by(function(node) !is.null(node$parameters$lengthscale))
  mapped <- read_by(is_auto)
  columns <- which((plain | mapped) & blueprint$spread != 1)
  if (length(columns) == 0 || most_far_share * nrow(x) < 1) {
    return(NULL)
  }
  # In a spoiled column most pairs of rows are within twice the rest's sd. So a
  # sample clears most columns, which spares sorting them.
  some <- x[private_sample(nrow(x), most_sample_rows), columns, drop = FALSE]
  near <- abs(diff(some)) < 2 / least_far_inflation
  for (column in columns[colMeans(near) > 1 / 2]) {
    values <- x[, column, drop = FALSE]
    far <- far_values(values)
    if (length(far) == 0 || (!plain[column] && is_mended(values))) next
    # nolint start: object_usage_linter. The message uses them.
    name <- colnames(x)[column]
    value <- far[which.max(abs(far))] * blueprint$spread[[column]] +
      blueprint$centre[[column]]
    # nolint end
    warn(
      "outliers",
      "{.var {name}} has {length(far)} value{?s} far from the rest, such as",
      "{format(value, digits = 6)}. So the kernel can hardly tell the rest",
      "apart. Set a code for a missing value to {.code NA}, or transform the",
      "column."
    )
    break
  }
}

# Would the transform of `kern_auto()` bring a column's far values near?
is_mended <- function(column) {
  transform <- as.list(best_transform(c(column)))
  length(far_values(transformed_columns(column, transform))) == 0
}

# The values of a column that lie far from the rest.
far_values <- function(values) {
  count <- length(values)
  sorted <- values[order(abs(values - stats::median(values)))]
  lowest <- cummin(sorted)
  highest <- cummax(sorted)
  gaps <- pmax(-diff(lowest), diff(highest))
  ranges <- (highest - lowest)[-count]
  ends <- which(ranges > 0 & gaps > least_far_gap * ranges)
  near <- seq_len(min(ends[ends >= (1 - most_far_share) * count], count))
  spread <- stats::sd(sorted[near])
  spoiled <- stats::sd(sorted) > least_far_inflation * spread
  if (spoiled) sorted[-near] else double()
}

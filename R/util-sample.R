# In a sample, a rare class has at least this share of an equal allotment.
least_class_allotment <- 0.2

#' Take a priority sample of rows (Duffield, Lund and Thorup, 2007)
#'
#' The rows with the smallest ratios of key to size are taken, so a row's chance
#' is in proportion to its size. Weighted by 1 / chance, the sample estimates
#' sums over all the rows without bias.
#'
#' @param sizes Double vector. A row of size 0 is never taken.
#' @param count Number. The most rows to take.
#' @param keys Double vector that is uniform between 0 and 1.
#' @return A list of the `rows` and their `chances`. The rows are in order of
#'   priority, so any first part of them is such a sample too.
#' @noRd
sample_rows <- function(sizes, count = Inf, keys = random_keys(length(sizes))) {
  ratios <- keys / sizes
  beyond <- min(count, length(sizes)) + 1
  threshold <- sort(c(ratios, Inf), partial = beyond)[beyond]
  rows <- which(ratios <= threshold & sizes > 0)
  rows <- utils::head(rows[order(ratios[rows])], count)
  list(rows = rows, chances = pmin(threshold * sizes[rows], 1))
}

# Uniform keys that are repeatable, and leave R's generator alone.
random_keys <- function(count) order(private_sample(count)) / count

# The size in `sample_rows()` of a row of each class, given the classes' counts.
class_sizes <- function(counts) {
  pmax(least_class_allotment * mean(counts) / counts, 1)
}

# The fractional parts of multiples of the golden ratio. They spread evenly
# between 0 and 1, and fall in step with no period.
even_keys <- function(places) {
  keys <- places * (sqrt(5) - 1) / 2
  keys - floor(keys)
}

# Choose at most `size` positions in `places`, evenly and without random
# numbers. Any first part of the choice is even too.
even_choice <- function(places, size) {
  sample_rows(rep(1, length(places)), size, even_keys(places))$rows
}

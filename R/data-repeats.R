# What a repeated row, or a weight above 1, tells a model that is learning its
# hyperparameters. In discrete data, equal rows are separate observations. Any
# other repeat is a duplicate: it would teach a noise of zero and too narrow a
# kernel, and would predict its original when that is held out.
#
# One number decides: the share of repeats that count as observations. It
# changes smoothly with the data, so one more copy never changes a fit by a
# jump. The posterior always uses the weights as they were given.

# All repeats count if chance explains half of them, and none if it explains
# under an eighth. The gap allows for inputs that depend on each other.
chance_shares <- c(none = 1 / 8, all = 1 / 2)

# With enough draws, chance would explain repeats in any data. So the judgement
# supposes at most this many for each distinct row.
most_draws_per_row <- 20

# What the repeats of a model's rows are. Equal counts are to be expected, and
# the textbook counts every row.
repeat_policy <- function(arguments, y, blueprint) {
  counts <- is_textbook(blueprint) ||
    (isTRUE(arguments$family$discrete) && is.numeric(y))
  if (counts && arguments$repeats == "auto") "count" else arguments$repeats
}

#' Reduce the training rows to those that a solver sees
#'
#' Rows of weight zero are dropped, and exact repeats are merged.
#'
#' @param training List from `training_data()`.
#' @return A list. Its vectors have an element for each merged row:
#'   * `rows`: integer. Its first occurrence in `training$x`.
#'   * `group`: integer. Rows with the same inputs share one; they are numbered
#'     in order of first occurrence.
#'   * `weights`: double. The sum over its occurrences.
#'   * `learning_weights`: double. That sum without the duplicates.
#'   * `observations`: double, at least 1. How many separate observations it
#'     stands for, which can be held out one by one.
#'   * `copies`: one integer. The number of rows that are duplicates.
#'   * `share`: one number. The share of repeats that are observations.
#' @noRd
distinct_rows <- function(training) {
  rows <- which(training$response$weights > 0)
  x <- training$x
  response <- training$response
  if (length(rows) < nrow(x)) {
    x <- x[rows, , drop = FALSE]
    response <- response_rows(response, rows)
  }
  first <- first_equal_row(x)
  group <- renumber(first)
  if (any(first != seq_along(first))) {
    first <- first_equal(c(list(group), outcome_keys(response)))
  }
  kept <- first == seq_along(first)
  counts <- tabulate(first, length(first))[kept]
  weights <- sum_onto_first(response$weights, first)[kept]
  draws <- pmax(counts, sum_onto_first(case_weights(response), first)[kept])
  share <- if (training$repeats != "auto" || all(draws == 1)) {
    as.double(training$repeats == "count")
  } else {
    inputs <- split(seq_len(ncol(x)), training$blueprint$assign)
    y <- response$y[kept]
    cells <- cell_count(take_rows(x, kept), inputs, group[kept], y)
    observed_share(draws, cells)
  }
  list(
    rows = rows[kept], group = group[kept], weights = weights,
    learning_weights = weights * ((1 + share * (counts - 1)) / counts),
    observations = 1 + share * (draws - 1), share = share,
    copies = as.integer(ceiling((1 - share) * sum(counts - 1)))
  )
}

# The share of repeats that count as observations.
observed_share <- function(draws, cells) {
  total <- min(sum(draws), most_draws_per_row * length(draws))
  # N rows thrown into C equally likely cells fill C (1 - exp(-N / C)) of them.
  by_chance <- total + cells * expm1(-total / cells)
  explained <- by_chance / (total - length(draws))
  stats::approx(chance_shares, 0:1, explained, rule = 2)$y
}

# Estimate how many different rows the data could have had. `inputs` lists the
# columns of `x` for each input, and rows with the same inputs share a `group`.
# Only distinct rows are used, so duplicates cannot make data look discrete.
cell_count <- function(x, inputs, group, y) {
  # Among K equally likely values, one pair of rows in K is tied. One more tie
  # is supposed, so that a sample without any gives a finite K.
  values <- function(codes, more = 1) {
    pairs <- choose(length(codes), 2)
    max(1, pairs / (sum(choose(tabulate(codes), 2)) + more), na.rm = TRUE)
  }
  independent <- 1
  for (columns in inputs) {
    codes <- first_equal_row(x[, columns, drop = FALSE])
    independent <- independent * values(codes)
    if (independent > (most_draws_per_row * nrow(x))^2) break
  }
  outcomes <- values(match(y, y))
  # Rounded numbers have as many values at one input as the steps they span.
  if (is.numeric(y) && anyDuplicated(group)) {
    sorted <- y[order(group, y)]
    ends <- cumsum(tabulate(group))
    spans <- sorted[ends] - sorted[ends - tabulate(group) + 1]
    # Distinct rows can also differ only in their precision or offset.
    if (any(spans > 0)) {
      step <- min(diff(sort(unique(y))))
      outcomes <- min(outcomes, 1 + stats::median(spans[spans > 0]) / step)
    }
  }
  min(independent, values(group, 0)) * outcomes
}

# Scale a problem's weights so that an observation counts about once. A weight
# of 3 on one observation says that three outcomes agreed exactly. That misleads
# a learned noise, and the choice of a kernel for classes. Weights that are all
# below 1 would leave too few rows to learn a noise from.
tempered_weights <- function(problem) {
  weights <- problem$learning_weights
  family <- problem$response$family
  excess <- if (!family$conjugate) {
    sum(weights^2 / problem$observations) / sum(weights)
  } else if (any(family$learned)) {
    sum(weights) / sum(problem$observations)
  }
  heaviest <- problem$heaviest %||% max(weights)
  least <- if (any(family$learned) && !problem$textbook) min(heaviest, 1)
  weights / max(least %||% 1, excess, na.rm = TRUE)
}

# Deal a problem's observations into at most `count` folds. The result is a
# matrix with the weight of each row in each fold.
fold_weights <- function(problem, count) {
  shuffled <- private_sample(length(problem$rows))
  # Each row rounds up at a fraction of its own, so that none do so together.
  counts <- floor(problem$observations + (shuffled - 0.5) / length(shuffled))
  if (sum(counts) < 2) {
    abort("rows", "Cross-validation needs at least 2 rows that differ.")
  }
  count <- min(count, sum(counts))
  dealt_before <- (cumsum(counts[shuffled]) - counts[shuffled])[order(shuffled)]
  turns <- outer(-dealt_before, seq_len(count), "+") %% count
  (counts %/% count + (turns < counts %% count)) * problem$weights / counts
}

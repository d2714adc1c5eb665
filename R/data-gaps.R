# Under `na.action = na.pass`, a row with missing inputs is used. A gap in a
# category is a level of its own. A gap in a number takes the training mean, and
# beside it is an indicator, which lets the model learn what such a gap means.

# That level's name, which is also the suffix of an indicator.
gap_label <- "<NA>"

#' Learn how to fill the gaps in a column
#'
#' @param column Factor, double vector or double matrix, with missing values.
#' @param weights Double vector, or `NULL`.
#' @return A list that says whether gaps were `seen`. For numbers that is said
#'   of each column of a matrix, and the list has also their `labels` and
#'   `means`, a matrix of `quantiles`, and the places of those that are
#'   `flagged` by an indicator.
#' @noRd
learn_gaps <- function(column, weights) {
  if (is.factor(column)) {
    return(list(seen = anyNA(column)))
  }
  weights <- weights %||% rep(1, NROW(column))
  values <- split_columns(take_rows(cbind(column), weights > 0))
  absent <- lapply(values, is.na)
  seen <- vapply(absent, any, NA, USE.NAMES = FALSE)
  levels <- (seq_len(most_stand_ins) - 0.5) / most_stand_ins
  summaries <- unname(mapply(function(values, absent) {
    c(
      weighted_moments(values[!absent], weights[weights > 0][!absent])[1],
      stats::quantile(values, levels, na.rm = TRUE, names = FALSE)
    )
  }, values, absent))
  list(
    seen = seen, flagged = which(seen & !duplicated(absent)),
    labels = if (is.matrix(column)) column_labels(column) else "",
    means = summaries[1, ], quantiles = summaries[-1, , drop = FALSE]
  )
}

# Fill the training `inputs` from `compute_columns()`, and add their `gaps`: the
# result of `learn_gaps()` for each column, or `NULL` for a structured one.
with_learned_gaps <- function(inputs, weights) {
  gaps <- lapply(inputs$columns, learn_gaps, weights)
  gaps[names(inputs$items)] <- list(NULL)
  inputs$columns <- with_gap_means(with_gap_levels(inputs$columns, gaps), gaps)
  c(inputs, list(gaps = gaps))
}

# Apply `fill` to those `columns` whose gaps are for `numbers`, or else for
# categories. Without `gaps`, that is none.
map_gaps <- function(columns, gaps, numbers, fill) {
  kinds <- vapply(gaps, function(gap) length(gap$means) > 0, NA)
  places <- which(lengths(gaps) > 0 & kinds == numbers)
  columns[places] <- Map(fill, columns[places], gaps[places], places)
  columns
}

# Give the gaps in categories their level. Where training had no such gap, that
# is an unknown group.
with_gap_levels <- function(columns, gaps) {
  map_gaps(columns, gaps, FALSE, function(column, ...) {
    if (anyNA(column)) {
      levels(column) <- union(levels(column), gap_label)
      column[is.na(column)] <- gap_label
    }
    column
  })
}

# Give the gaps in numbers their means and indicators. `NaN` is no gap: it marks
# a term that is undefined.
with_gap_means <- function(columns, gaps) {
  map_gaps(columns, gaps, TRUE, function(column, gap, ...) {
    values <- matrix(as.double(column), NROW(column), length(gap$means))
    absent <- is.na(values) & !is.nan(values)
    values[absent] <- gap$means[col(values)[absent]]
    values <- cbind(values, absent[, gap$flagged, drop = FALSE])
    flags <- sprintf("%s%s", gap$labels[gap$flagged], gap_label)
    colnames(values) <- c(gap$labels, flags)
    if (ncol(values) == 1) c(values) else values
  })
}

# Which rows have a gap in a number that had none in training? No indicator
# tells the model of it, so such a row gets `stand_ins()`.
has_new_gaps <- function(columns, gaps) {
  fresh <- logical(NROW(columns[[1]]))
  for (place in seq_along(gaps)) {
    column <- columns[[place]]
    if (anyNA(column)) {
      absent <- matrix(is.na(column), NROW(column), length(gaps[[place]]$seen))
      fresh <- fresh | c(absent %*% !gaps[[place]]$seen) > 0
    }
  }
  fresh
}

# Fill such gaps with training quantiles, which each column takes in an order of
# its own: a Latin hypercube. `turn` numbers the copies of a row.
with_gap_quantiles <- function(columns, gaps, turn) {
  map_gaps(columns, gaps, TRUE, function(column, gap, place) {
    values <- matrix(as.double(column), NROW(column), length(gap$means))
    order <- private_sample(most_stand_ins, seed = place)
    absent <- is.na(values) & !gap$seen[col(values)]
    replace(values, absent, take_rows(gap$quantiles, order[turn])[absent])
  })
}

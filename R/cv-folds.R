# A data frame of each `row` that a fit counted, with its `fold`, its `weight`
# and the `observed` outcome. The data as given have `count` rows.
validation_cases <- function(fit, count, folds, groups) {
  weights <- case_weights(fit$training$response)
  rows <- fit$training$rows[weights > 0]
  y <- take_rows(fit$training$response$y, weights > 0)
  strata <- outcome_strata(fit$family, y)
  as_frame(list(
    row = rows, fold = assign_folds(rows, strata, count, folds, groups),
    weight = weights[weights > 0], observed = y
  ))
}

# Give a fold to each of the `rows`, which are places in the data as given.
assign_folds <- function(rows, strata, count, folds, groups) {
  # A `subset` may repeat a row, which must not then predict itself.
  group <- rows
  if (!is.null(groups)) group <- row_labels(groups, "groups", count, rows)
  group <- match(group, unique(group))
  if (length(folds) > 1) {
    return(check_folds(row_labels(folds, "folds", count, rows), group))
  }
  check_argument(
    is_number(folds) && folds >= 2 && folds == round(folds), folds, "folds",
    "a whole number of at least 2, or a label for each row"
  )
  if (folds > max(group)) {
    abort(
      "argument", "{.arg folds} is {folds}, but there are only",
      count_of(max(group), if (is.null(groups)) "row" else "group"),
      "to share out."
    )
  }
  deal_groups(unclass(table(group, strata)), folds)[group]
}

# Check an argument that labels the rows, and take the training rows' labels.
row_labels <- function(labels, name, count, rows) {
  check_argument(
    is.atomic(labels) && is.null(dim(labels)) && length(labels) == count,
    labels, name, sprintf("a vector with a label for each of %d rows", count)
  )
  gaps <- rows[is.na(labels[rows])]
  if (length(gaps) > 0) {
    abort(
      "missing", "{.arg {name}} has a missing value in row {gaps[1]}.",
      "Give every row a label."
    )
  }
  unname(labels[rows])
}

# Refuse the user's own folds if they cannot validate.
check_folds <- function(fold, group) {
  if (length(unique(fold)) < 2) {
    abort("argument", "{.arg folds} must have at least 2 different labels.")
  }
  if (any(fold != fold[match(group, group)])) {
    abort(
      "argument", "{.arg folds} splits one of the {.arg groups}.",
      "Give the number of folds instead, or leave out {.arg groups}."
    )
  }
  fold
}

# Give each group one of `count` folds, so that each stratum is spread evenly.
# `members` counts the rows by group and stratum. The largest group goes first.
# Each joins the fold where it adds least to the sum of the squared shares of
# the strata; of equals, the smallest.
deal_groups <- function(members, count) {
  sizes <- rowSums(members)
  shares <- t(members) / colSums(members)
  dealt <- matrix(0, count, ncol(members))
  totals <- double(count)
  fold <- integer(length(sizes))
  turns <- order(-sizes, max.col(members, "first"), sample.int(length(sizes)))
  for (group in turns) {
    cost <- dealt %*% shares[, group]
    cheapest <- which(cost == min(cost))
    chosen <- cheapest[which.min(totals[cheapest])]
    dealt[chosen, ] <- dealt[chosen, ] + shares[, group]
    totals[chosen] <- totals[chosen] + sizes[group]
    fold[group] <- chosen
  }
  fold
}

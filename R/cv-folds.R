#' List the rows that a fit counted, each with its fold
#'
#' @param fit A `bayeskern_fit`.
#' @param count Integer. The number of rows in the data as given.
#' @param folds,groups The arguments' values, of any type.
#' @return A data frame of `row`, `fold`, `weight` and the `observed` outcome.
#' @noRd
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

#' Give each row its fold
#'
#' @param rows Integer vector. Places in the data as given.
#' @param strata Integer vector from `outcome_strata()`.
#' @inheritParams validation_cases
#' @return A vector of labels, like `rows`.
#' @noRd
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

#' Check an argument that labels the rows, and take the training rows' labels
#'
#' @param labels The argument's value, of any type.
#' @param name String. The argument's name.
#' @param count Integer. The number of rows in the data as given.
#' @param rows Integer vector of the training rows.
#' @return A vector like `rows`.
#' @noRd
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

#' Refuse the user's own folds if they cannot validate
#'
#' @param fold Vector of labels.
#' @param group Integer vector like it.
#' @return `fold`.
#' @noRd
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

#' Deal groups into folds, so that each stratum is spread evenly
#'
#' The largest group goes first. Each joins the fold where it adds least to the
#' sum of the squared shares of the strata; of equals, the smallest.
#'
#' @param members Integer matrix that counts rows, by group and stratum.
#' @param count Integer. The number of folds.
#' @return Integer vector with the fold of each group.
#' @noRd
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

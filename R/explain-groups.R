#' Average predictions over groups of rows
#'
#' Gives the mean prediction of each group, with its joint error. On a map that
#' is block kriging: fill each block with points, and group them by block. The
#' errors of nearby rows are correlated, so that of their mean is neither the
#' mean of their errors, nor what independent ones would leave.
#'
#' The mean is that of [predict()][predict.bayeskern_fit], on the outcome's
#' scale: for classes, a probability. Its error leaves out the noise of single
#' outcomes, as a confidence interval does. For that, or for anything but a
#' mean, use [simulate()][simulate.bayeskern_fit].
#'
#' Without a link the error is exact, but for a process with neighbours, and for
#' a group of over 2,500 rows in any other process, where it is estimated from a
#' sample of the pairs of rows. Under a link, `se` is by the delta method. The
#' limits then move every row's latent value by one share of its own error, so
#' they stay in range, and those of one row are its confidence interval.
#'
#' @param fit A fit with error bars, but for that of [beta_classifier()].
#' @param newdata A data frame, matrix or vector of inputs. `NULL` stands for
#'   the training rows, with their weights.
#' @param by A character vector or a one-sided formula that names columns of
#'   `newdata`; a vector with each row's group, or a named list of such; or
#'   `NULL` for one group of all the rows.
#' @param ... Must be empty.
#' @param weights `NULL`, or a numeric vector, at least 0, such as each row's
#'   volume or tonnage. It may use columns of `newdata`.
#' @param level Number between 0 and 1. The probability within the limits.
#' @param offset As for [predict()][predict.bayeskern_fit].
#' @return A data frame with the groups in order: the `by` columns, `estimate`,
#'   its standard error `se`, and its limits `lwr` and `upr`. These are `NA` for
#'   a group that has no weight, or a row with weight that cannot be predicted.
#'   A classifier adds the `class` (the second of two, or else each), and a fit
#'   to several outcomes adds the `outcome`.
#' @seealso [partial_effects()], for averages in which an input is changed.
#' @examples
#' fit <- gaussian_process(z ~ x + y, MASS::topo, kern_space())
#' grid <- expand.grid(x = seq(0.1, 5.9, 0.2), y = seq(0.1, 5.9, 0.2))
#' grid$east <- grid$x > 3
#' grid$north <- grid$y > 3
#' average_predictions(fit, grid, by = c("east", "north"))
#' @export
average_predictions <- function(fit, newdata = NULL, by = NULL, ...,
                                weights = NULL, level = 0.95, offset = NULL) {
  check_dots_empty(...)
  check_class(fit, "fit", "fit", "a fit, such as that of rvm()")
  check_probability(level, "level")
  fit <- check_fit(fit)
  require_error_bars(fit)
  own <- if (is.null(newdata)) fit$training$response
  newdata <- newdata %||%
    given_rows(given_data(fit, NULL, parent.frame()), fit$training$rows)
  given <- masked_values(c("weights", "offset"), environment(), newdata)
  rows <- prediction_rows(fit, newdata, offset = given$offset %||% own$offset)
  count <- length(rows$complete)
  if (count == 0) abort("rows", "{.arg newdata} has no rows to average.")
  groups <- read_groups(by, newdata, count)
  weights <- given$weights %||% own$case_weights %||% 1
  weights <- as_row_numbers(weights, "weights", count, "newdata")
  check_row_numbers(weights, "weights")
  tables <- lapply(
    outcome_fits(fit), group_averages, rows, weights, groups, level
  )
  if (length(tables) > 1) tables <- Map(cbind, tables, outcome = names(tables))
  tables <- lapply(tables, function(table) {
    stats::setNames(table, make.unique(names(table)))
  })
  `rownames<-`(do.call(rbind, unname(tables)), NULL)
}

# Read `by` for `count` rows. This gives each row's `group`, and the groups'
# `labels` in order, as a list of columns. A missing label is a group too.
read_groups <- function(by, newdata, count) {
  columns <- if (length(dim(newdata)) == 2 || is.list(newdata)) {
    split_columns(as_dense(newdata))
  }
  if (inherits(by, "formula")) {
    by <- labels(stats::terms(by, allowDotAsName = TRUE))
  }
  names_columns <- length(by) != max(count, 2) || all(by %in% names(columns))
  if (is.character(by) && names_columns) {
    check_present(by, names(columns), "newdata")
    by <- columns[unique(by)]
  }
  if (is_bare_vector(by)) by <- list(group = by)
  check_argument(
    all(vapply(by, is_bare_vector, NA), lengths(by) == count) &&
      (length(by) == 0 || are_usable_names(names(by))),
    by, "by", "names of columns, or named vectors with a label for each row"
  )
  by <- as.list(by)
  taken <- intersect(names(by), c("estimate", "se", "lwr", "upr"))
  if (length(taken) > 0) {
    abort("column", "The result needs the name {.var {taken}}: rename that.")
  }
  codes <- lapply(unname(by), function(values) {
    match(values, sort(unique(values), na.last = TRUE, method = "radix"))
  })
  codes <- c(codes, list(integer(count)))
  first <- first_equal(codes)
  leaders <- intersect(do.call(order, codes), first)
  list(group = match(first, leaders), labels = lapply(by, `[`, leaders))
}

# The table of `average_predictions()` for one outcome.
group_averages <- function(fit, rows, weights, groups, level) {
  group <- groups$group
  known <- !is.na(rows$restore(seq_len(nrow(rows$x))))
  totals <- c(rowsum(replace(weights, !known & weights > 0, NA), group))
  shares <- (weights / totals[group])[rows$complete]
  shares[is.na(shares)] <- 0
  present <- unique(group[rows$complete])
  own <- match(group[rows$complete], present)
  classes <- fit$family$classes
  shown <- shown_columns(max(length(classes), 1))
  averages <- if (length(own) > 0) {
    exposure <- c(rowsum(shares * exp(rows$offset %||% 0), own))
    limits <- joint_average(fit, rows, shares, own, level)
    with_rule_of_three(outcome_family(fit), limits, level, exposure)
  }
  places <- match(ifelse(totals > 0, seq_along(totals), NA), present)
  parts <- stats::setNames(nm = c("estimate", "se", "lwr", "upr"))
  each <- rep(seq_along(totals), each = length(shown))
  table <- as_frame(c(
    lapply(groups$labels, `[`, each),
    lapply(parts, function(part) {
      values <- averages[[part]] %||% matrix(0, 0, length(shown))
      c(t(take_rows(values, places)))
    })
  ))
  if (is.null(classes)) table else cbind(table, class = classes[shown])
}

#' The effect of each input
#'
#' Sets one input to the same value in every row, predicts, and averages the
#' predictions. Doing so for a range of values gives the input's partial effect
#' (Friedman, 2001), in the units of the data. It is on the outcome's scale: a
#' mean for numbers, and a probability for classes. Each row keeps its own
#' offset.
#'
#' The band is a credible interval for that average, from the
#' [calibrated][bayeskern-uncertainty] joint posterior at up to 100 of the rows.
#' For [beta_classifier()], which has no joint posterior, it is the average of
#' the rows' own intervals, and so too wide. Without error bars it is `NA`.
#'
#' A `contrast` sets each average against the first, such as one arm of a trial
#' against the control. Two bands that overlap can hide a clear difference,
#' since their errors are correlated. The contrast has an interval of its own,
#' by the delta method, on the log scale for a ratio. For classes these are the
#' risk difference and the risk ratio. A prior that was learned for all the
#' inputs shrinks each one's effect. So the interval is that under a wider
#' prior, as for [coefficients][bayeskern-uncertainty], and need not be centred
#' on the estimate. A [beta_classifier()] has none.
#'
#' Of many rows, a weighted sample is predicted, which favours rare classes,
#' rare levels and extreme values. Its average is corrected by a regression on
#' the inputs and fitted values of all the rows. The band includes the sampling
#' error that is left.
#'
#' An effect describes the fit, and is no claim about causes. If two inputs are
#' closely related, moving one alone makes rows unlike any that were seen. The
#' band then widens, and the curve leans on the kernel more than on the data.
#'
#' @param fit A fit, such as that of [rvm()].
#' @param inputs Character vector of variables, or `NULL` for all that are one
#'   column of numbers, dates or categories. Two that are joined by a colon, as
#'   in `"lat:long"`, move together and give a surface.
#' @param data The rows to average over, as for
#'   [predict()][predict.bayeskern_fit]. By default they are the training rows,
#'   with their weights. One row gives that row's own curve.
#' @param ... Must be empty; for `plot()`, arguments for [plot.default()].
#' @param level Number between 0 and 1. The probability within a band.
#' @param at Named list of the values to give some of the inputs. By default a
#'   category takes its levels (the 50 commonest, if it has more), and a number
#'   takes `points` values across its range. They are evenly spaced, unless the
#'   rows crowd into a small part of it; then they follow its quantiles.
#' @param points Whole number. On a surface, each input takes half as many.
#' @param max_rows Whole number. Of more rows than this, a sample is used.
#' @param offset `NULL`, or a numeric vector: the whole offset of each row of
#'   `data`. By default the model's own is computed from its columns.
#' @param contrast String: `"none"`, `"difference"` or `"ratio"`. The first
#'   value is the reference, so choose it with `at`.
#' @param x The result of `partial_effects()`.
#' @return A data frame of class `bayeskern_effects`, with the columns:
#'   * `input`, and its `value` as a number. A category has its `level` instead.
#'     On a surface, those of the second input are `value2` and `level2`.
#'   * `estimate`, and its limits `lwr` and `upr`. They are `NA` where the
#'     formula is undefined for any of the rows.
#'   * `class`, for a classifier: the second of two, or else each.
#'   * `outcome`, if the fit has several.
#'
#'   `plot()` draws a panel for each input, on one vertical scale, with ticks at
#'   the input's deciles. For a skewed input, give it `log = "x"`. It returns
#'   `x` invisibly.
#' @references Friedman, J. H. (2001). Greedy function approximation: a gradient
#'   boosting machine. *Annals of Statistics*, 29, 1189-1232.
#' @seealso [input_importance()], and the types `"terms"` and `"gradient"` of
#'   [predict()][predict.bayeskern_fit].
#' @examples
#' fit <- rvm(Ozone ~ Temp + Wind + Solar.R, airquality)
#' partial_effects(fit, "Wind", at = list(Wind = c(5, 10, 15)))
#' partial_effects(fit, "Temp", at = list(Temp = c(70, 90)), contrast = "ratio")
#' plot(partial_effects(fit, points = 12))
#' @export
partial_effects <- function(fit, inputs = NULL, data = NULL, ..., level = 0.95,
                            at = NULL, points = 25, max_rows = 1000,
                            offset = NULL, contrast = "none") {
  check_dots_empty(...)
  check_class(fit, "fit", "fit", "a fit, such as that of rvm()")
  check_probability(level, "level")
  check_count(points, "points", least = 2)
  check_choice(contrast, c("none", "difference", "ratio"), "contrast")
  fit <- check_fit(fit)
  blueprint <- fit$training$blueprint
  sets <- moving_inputs(blueprint, inputs)
  check_argument(
    is.null(at) || (is.list(at) && length(names(at)) > 0 &&
      all(names(at) %in% unlist(sets) & lengths(at) > 0)),
    at, "at", "a list of values, named by some of the `inputs`"
  )
  rows <- explained_rows(fit, data, max_rows, offset, parent.frame())
  grids <- lapply(sets, function(set) {
    count <- max(ceiling(points / length(set)), 2)
    sizes <- lengths(as.list(at)[set])
    check_grid_size(fit, rows, prod(replace(sizes, sizes == 0, count)))
    axes <- lapply(stats::setNames(nm = set), function(name) {
      given_axis(at[[name]], blueprint, name) %||%
        effect_axis(rows, blueprint, name, count)
    })
    expand.grid(axes, KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE)
  })
  table <- explain_outcomes(fit, rows, function(fit, rows) {
    shared <- list(fit, averaged_rows(fit, rows), level, contrast)
    do.call(rbind, Map(grid_effects, names(grids), grids, MoreArgs = shared))
  })
  structure(new_effects(table, fit, rows, sets, level), contrast = contrast)
}

# Read the argument `inputs` into a named list of one or two variables each.
moving_inputs <- function(blueprint, inputs) {
  movable <- names(Filter(is_bare_vector, blueprint$prototypes))
  if (length(movable) == 0) {
    abort("unsupported", "Effects need an input that is one column of values.")
  }
  inputs <- inputs %||% movable
  check_argument(
    is.character(inputs) && length(inputs) > 0 && !anyNA(inputs), inputs,
    "inputs", "names of variables, or pairs of them such as \"a:b\""
  )
  lapply(stats::setNames(nm = unique(inputs)), function(input) {
    set <- if (input %in% movable) input else strsplit(input, ":")[[1]]
    if (!length(set) %in% 1:2 || !all(set %in% movable) || anyDuplicated(set)) {
      abort(
        "column", "{.arg inputs} has {.val {input}}, which cannot be moved.",
        "Give one of {.var {movable}}, or two joined by a colon."
      )
    }
    set
  })
}

# Each point of a grid keeps the means of all the rows, and a few copies of the
# inputs and the posterior of those at which the joint posterior is taken.
check_grid_size <- function(fit, rows, points) {
  outputs <- max(fit$family$outputs, 2)
  few <- min(nrow(rows$x), most_joint_rows) * (ncol(rows$x) + 5 * outputs)
  check_memory(
    points * (nrow(rows$x) * outputs + 3 * few),
    sprintf("An effect at %.0f points", points),
    "Use fewer {.arg points}, or fewer values {.arg at} a time."
  )
}

# A category's effect is shown for at most so many levels.
most_effect_levels <- 50

# A grid is even, unless one step would hold this many times its share of rows.
# The middle of a normal distribution holds about 3.
most_grid_crowding <- 4

# The distinct `values` of a variable in order, and their `shares` of the rows.
value_shares <- function(rows, name) {
  values <- distinct_values(rows$variables[[name]])
  places <- match(unclass(rows$variables[[name]]), unclass(values))
  known <- !is.na(places)
  totals <- c(rowsum(rows$response$case_weights[known], places[known]))
  list(values = values, shares = totals / sum(totals))
}

# The values that an input takes for its effect: at most `count` of a quantity.
effect_axis <- function(rows, blueprint, name, count) {
  seen <- value_shares(rows, name)
  distinct <- seen$values
  if (!is_continuous(blueprint, name)) {
    column <- columns_using(blueprint, name)[1]
    known <- blueprint$levels[[column]]
    plain <- !is.call(blueprint$expressions[[column]])
    if (plain && length(known) %in% seq_len(most_effect_levels)) {
      return(known)
    }
    return(distinct[sort(utils::head(order(-seen$shares), most_effect_levels))])
  }
  # Counts and scores stay whole, but a few rows do not thin the curve.
  repeated <- length(rows$places) > 2 * length(distinct)
  if (length(distinct) %in% 2:count && repeated) {
    return(distinct)
  }
  limits <- range(as.double(distinct))
  if (length(distinct) < 2) limits <- blueprint$ranges[[name]] %||% limits
  distinct_values(as_quantity(spaced_values(seen, limits, count), distinct))
}

# Lay `count` points between the `limits` of a quantity. Where even steps would
# be crowded, they are even in the normal scores of its `value_shares()`. For a
# log-normal input they are then even in its logarithm.
spaced_values <- function(seen, limits, count) {
  even <- seq(limits[1], limits[2], length.out = count)
  values <- as.double(seen$values)
  held <- rowsum(seen$shares, findInterval(values, even, all.inside = TRUE))
  crowding <- max(held) * (count - 1)
  if (length(values) <= count || crowding <= most_grid_crowding) {
    return(even)
  }
  below <- cumsum(seen$shares) - seen$shares / 2
  scores <- stats::qnorm(pmin(below, 1 - .Machine$double.eps))
  stats::approx(scores, values, n = count, ties = "ordered")$y
}

# The values that the user gave an input, in its training type; or `NULL`.
given_axis <- function(values, blueprint, name) {
  if (!is.null(values)) {
    check_argument(!anyNA(values), values, "at", "free of missing values")
    prototype <- blueprint$prototypes[[name]]
    naming_data(conform_variable(values, prototype, name), "at")
  }
}

#' The average prediction at each point of a grid
#'
#' @param input String. The grid's name.
#' @param grid Data frame of one variable or two.
#' @inheritParams point_contrasts
#' @return A data frame with all the columns of `partial_effects()`.
#' @noRd
grid_effects <- function(input, grid, fit, rows, level, contrast) {
  estimator <- regression_estimator(fit$training$blueprint, rows, names(grid))
  points <- lapply(seq_len(nrow(grid)), function(point) {
    changed_point(fit, rows, lapply(grid, `[`, rep(point, nrow(rows$x))))
  })
  defined <- lengths(points) > 0
  if (contrast != "none") defined <- defined & defined[1]
  averages <- if (any(defined) && contrast == "none") {
    point_averages(fit, rows, points[defined], estimator, level)
  } else if (any(defined)) {
    point_contrasts(fit, rows, points[defined], estimator, level, contrast)
  }
  shown <- shown_columns(max(length(fit$family$classes), 1))
  point <- rep(seq_len(nrow(grid)), each = length(shown))
  parts <- stats::setNames(nm = c("estimate", "lwr", "upr"))
  columns <- lapply(parts, function(part) {
    values <- averages[[part]] %||% NA_real_
    replace(rep(NA_real_, length(point)), defined[point], t(values))
  })
  value <- function(x) if (is_quantity(x)) as.double(x)[point] else NA_real_
  label <- function(x) if (is_label(x)) paste(x[point]) else NA_character_
  second <- if (length(grid) == 2) grid[[2]]
  data.frame(
    input, value = value(grid[[1]]), columns,
    level = label(grid[[1]]), value2 = value(second), level2 = label(second),
    class = fit$family$classes[shown] %||% NA_character_, row.names = NULL
  )
}

# Finish a table of effects, with the attributes that its plot needs.
new_effects <- function(table, fit, rows, sets, level) {
  optional <- c("level", "value2", "level2", "class")
  table[optional[colSums(!is.na(table[optional])) == 0]] <- NULL
  rownames(table) <- NULL
  moving <- names(Filter(is_quantity, rows$variables[unique(unlist(sets))]))
  deciles <- lapply(stats::setNames(nm = moving), function(name) {
    seen <- value_shares(rows, name)
    unname(seen$values[weighted_places(seen$shares, 0:10 / 10)])
  })
  structure(
    table,
    class = c("bayeskern_effects", "data.frame"), sets = sets, level = level,
    deciles = deciles, label = outcome_label(fit)
  )
}

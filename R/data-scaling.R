# Choose the centre and the spread of each column of the design, by the `rules`
# of `scaling_for()`. A flag gives one fit, whether it is stored as a number or
# as a category. A `linear` model standardises it like a number. A kernel or a
# basis sees its two values as far apart as two levels, since a rare one would
# otherwise lie far from everything.
learn_scaling <- function(design, weights, scale, intercept, linear) {
  values <- unname(design$values)
  numbers <- design$categories == 0 & !design$coded
  rules <- list(
    coded = design$coded, centred = scale & (numbers | linear),
    spread = rep(1, length(values))
  )
  if (scale && linear) {
    rules$spread[design$categories <= 2] <- NA
  } else if (scale) {
    rules$spread[numbers] <- vapply(values[numbers], flag_spread, 0, weights)
  }
  moments <- vapply(values, weighted_moments, c(0, 0), weights)
  colnames(moments) <- make.unique(names(design$values))
  c(scaling_for(moments, rules, intercept), list(rules = rules))
}

# From the `weighted_moments()` of each column, its `centre` and `spread`, such
# that encoded = (raw - centre) / spread, and whether it is `ignored`. The
# `rules` say whether it is `coded` or `centred`, and give its `spread`, or `NA`
# for its sd. Without an intercept, to centre or ignore would change the model.
scaling_for <- function(moments, rules, intercept) {
  centre <- moments[1, ]
  spread <- moments[2, ]
  constant <- spread == 0 & !rules$coded
  # A constant that stays is divided by its size, so that its unit drops out.
  spread[constant] <- if (intercept) 1 else abs(centre[constant])
  spread <- ifelse(is.na(rules$spread), spread, rules$spread)
  spread[spread == 0] <- 1
  centre[!(rules$centred & intercept)] <- 0
  lapply(
    list(centre = centre, spread = spread, ignored = constant & intercept),
    stats::setNames, colnames(moments)
  )
}

# The spread that puts two values as far apart as two levels, which is the root
# of 2. It is `NA` unless there are exactly two values.
flag_spread <- function(value, weights = NULL) {
  counted <- function(rows) unique(value[rows][(weights[rows] %||% 1) > 0])
  # The first rows settle it for nearly every measurement.
  seen <- counted(utils::head(seq_along(value)))
  if (length(seen) <= 2) seen <- counted(seq_along(value))
  if (length(seen) == 2) abs(seen[1] - seen[2]) / sqrt(2) else NA_real_
}

# A mean and a standard deviation, with any weights as counts.
weighted_moments <- function(value, weights = NULL) {
  if (!is.null(weights) && any(weights == 0)) {
    value <- value[weights > 0]
    weights <- weights[weights > 0]
  }
  if (length(value) < 2) {
    return(c(sum(value), 0))
  }
  moments <- two_pass_moments(value, weights)
  # Squares leave the range of doubles long before the values do.
  if (!is.finite(moments[2]) || moments[2] < 1e-140) {
    size <- max(abs(value), .Machine$double.xmin)
    moments <- size * two_pass_moments(value / size, weights)
  }
  without_rounding(moments)
}

# Make the standard deviation exactly 0 if the values differ only by rounding.
without_rounding <- function(moments) {
  if (moments[2] <= 16 * .Machine$double.eps * abs(moments[1])) moments[2] <- 0
  moments
}

# The same moments from deviations, which stay accurate far from the origin.
two_pass_moments <- function(value, weights) {
  count <- length(value)
  if (is.null(weights)) {
    centre <- mean.default(value)
    squares <- cpp_squared_deviations(value, centre)
    return(c(centre, sqrt(squares / (count - 1))))
  }
  total <- sum(weights)
  centre <- value[1] + sum(weights * (value - value[1])) / total
  freedom <- weighted_freedom(total, count)
  c(centre, sqrt(sum(weights * (value - centre)^2) / freedom))
}

# The divisor of a variance, under `count` weights that sum to `total`. Weights
# that sum to less than two rows count as relative.
weighted_freedom <- function(total, count) {
  if (total >= 2) total - 1 else total * (count - 1) / count
}

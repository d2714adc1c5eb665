# Encoding cannot always be undone: think of `poly(x, 3)`. So to be explained in
# the data's own units, a fit keeps a *sample* of its rows as they were given: a
# list of their `places` among the training rows, the `chances` that they had of
# being in it, and their `variables`. A model of one or two variables keeps
# every row, since its plot shows them all, and so needs no chances.

# A sample has at most these rows. A wider table than this gets none.
most_sample_rows <- 1000
most_sample_columns <- 200

#' Take the `sample_rows()` that stand for a model's rows
#'
#' A row's chance is in proportion to its weight, times the square of its most
#' extreme standard score. So rare classes, rare levels and long tails are in
#' the sample. A row that is weighted by 1 / chance stands for those left out.
#'
#' @param rows List of the encoded inputs `x` and their `response`.
#' @param size Number. The most to take.
#' @param earlier `NULL`, or a sample outside which no row can be taken. A row
#'   has the same key in both, so the smaller of its two chances holds.
#' @return A list: the increasing `places` of some rows that have weight, and
#'   their `chances`.
#' @noRd
priority_sample <- function(rows, size, earlier = NULL) {
  sizes <- case_weights(rows$response) * (rows$response$weights > 0)
  if (sum(sizes > 0) > size) {
    sizes <- sizes * largest_squares(rows, proportions(sizes))
  }
  drawn <- sample_rows(sizes, size, even_keys(seq_along(sizes)))
  places <- sort(intersect(drawn$rows, earlier$places %||% drawn$rows))
  before <- earlier$chances[match(places, earlier$places)] %||% 1
  chances <- pmin(drawn$chances[match(places, drawn$rows)], before)
  list(places = places, chances = chances)
}

# The largest squared standard score of each row's inputs, outcome and offset,
# or at least 1. The `shares` are weights that sum to 1.
largest_squares <- function(rows, shares) {
  y <- rows$response$y
  largest <- 1
  if (is.factor(y)) {
    # For a class with the share p, that is about 1 / p.
    largest <- weight_of_class(1 / class_totals(y, shares), y)
    y <- NULL
  }
  for (values in Filter(length, list(rows$x, cbind(y, rows$response$offset)))) {
    largest <- pmax(largest, cpp_largest_squares(values, shares))
  }
  largest
}

# Sample the training rows, whose places among the `variables` are `rows`. A
# table that is too wide gets `NULL`.
new_sample <- function(training, variables, rows, earlier = NULL) {
  if (sum(vapply(variables, NCOL, 0L)) > most_sample_columns) {
    return(NULL)
  }
  sample <- if (can_be_plotted(variables, training$x)) {
    list(places = seq_along(rows))
  } else {
    priority_sample(training, most_sample_rows, earlier)
  }
  c(sample, list(variables = lapply(variables, take_rows, rows[sample$places])))
}

# Are these one or two plain variables, with no structured input in their `x`?
can_be_plotted <- function(variables, x) {
  length(variables) %in% 1:2 && all(vapply(variables, is_bare_vector, NA)) &&
    is.null(attr(x, "items"))
}

# The variables of every training row if they can be plotted, or else `NULL`.
# Numbers keep no class but their unit, so that a grid can span them.
plotted_variables <- function(training) {
  variables <- training$sample$variables
  if (can_be_plotted(variables, training$x)) {
    plain <- vapply(variables, function(x) is.numeric(x) && !has_unit(x), NA)
    list2DF(replace(variables, plain, lapply(variables[plain], plain_values)))
  }
}

# Bring any sample up to date with the `variables` of the last training rows.
extended_sample <- function(training, variables) {
  sample <- training$sample
  if (!is.null(sample)) {
    places <- seq_len(nrow(training$x))
    added <- utils::tail(places, NROW(variables[[1]]))
    sample$places <- c(sample$places, added)
    sample$chances <- c(sample$chances, rep(1, length(added)))
    variables <- Map(stack_rows, sample$variables, variables)
    new_sample(training, variables, match(places, sample$places), sample)
  }
}

# Put the rows of one variable below those of another. `c()` would misread
# numbers of two classes, such as doubles and 64-bit integers.
stack_rows <- function(above, below) {
  if (is.matrix(above)) {
    rbind(above, below)
  } else if (is.numeric(above) && is.object(above) != is.object(below)) {
    c(as.double(above), as.double(below))
  } else {
    c(above, below)
  }
}

# Is a variable one column of numbers, dates or durations?
is_quantity <- function(values) {
  is_bare_vector(values) && !is_label(values)
}

# The range of each quantity, among the sampled rows that have weight.
sample_ranges <- function(training) {
  counted <- training$response$weights[training$sample$places] > 0
  known <- lapply(Filter(is_quantity, training$sample$variables), function(x) {
    as.double(x[counted & !is.na(x)])
  })
  lapply(Filter(length, known), range)
}

# Give numbers the class and the unit of a variable.
as_quantity <- function(numbers, variable) {
  `attributes<-`(numbers, attributes(unname(variable)))
}

# The distinct values of a variable in order, with its class and without `NA`.
distinct_values <- function(values) {
  values <- values[!duplicated(values) & !is.na(values)]
  values[order(values)]
}

# Which of a model's columns are computed from a variable?
columns_using <- function(blueprint, name) {
  if (is.null(blueprint$expressions)) {
    return(match(name, names(blueprint$prototypes)))
  }
  uses <- function(code) name %in% all.vars(code)
  which(vapply(blueprint$expressions, uses, NA, USE.NAMES = FALSE))
}

# Can a variable move smoothly, unlike `cyl` in `factor(cyl)`?
is_continuous <- function(blueprint, name) {
  is_quantity(blueprint$prototypes[[name]]) &&
    any(lengths(blueprint$levels[columns_using(blueprint, name)]) == 0)
}

# The names of the variables that can move smoothly.
continuous_inputs <- function(blueprint) {
  inputs <- names(blueprint$prototypes)
  Filter(function(name) is_continuous(blueprint, name), inputs)
}

# May a sample have more of a rare class than its share? That only shifts an
# intercept, which all the rows then correct. But it would bias cut points.
samples_by_class <- function(family) !inherits(family, "bayeskern_ordinal")

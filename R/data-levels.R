# The levels of categorical inputs. A level is *known* if training rows have it.
# One that was only *declared*, by the training factor, is an unknown group.

# An unknown group is compared with at most this many known ones.
most_stand_ins <- 30

#' Record the known levels of each categorical column
#'
#' @param cases List from `usable_cases()`.
#' @param intercept Logical. Does the model have one? Then a column that is 0
#'   in every row with weight is ignored, so its level is not known.
#' @return List, for each column its levels, or `NULL`.
#' @noRd
learn_levels <- function(cases, intercept) {
  counted <- cases$weights > 0
  if (!intercept || !any(counted)) counted <- TRUE
  lapply(seq_along(cases$columns), function(place) {
    column <- cases$columns[[place]]
    if (is.factor(column)) {
      levels <- present_levels(column[counted])
      # Levels that are ordered, or asked for in the formula, are meant.
      if (!is.ordered(column) && !is.call(cases$expressions[[place]])) {
        check_label_spelling(levels, names(cases$columns)[place], "levels")
      }
      levels
    }
  })
}

#' List the labels that each column may have in new data
#'
#' @param blueprint List from `new_blueprint()`.
#' @return List like its `levels`. A column that the formula makes from a factor
#'   may have that factor's levels too.
#' @noRd
declared_levels <- function(blueprint) {
  declared <- blueprint$declared %||% blueprint$levels
  for (place in which(lengths(declared) > 0)) {
    code <- blueprint$expressions[[place]]
    sources <- if (is.null(code)) place else all.vars(code)
    inherited <- lapply(unname(blueprint$prototypes[sources]), levels)
    declared[[place]] <- union(declared[[place]], unlist(inherited))
  }
  declared
}

#' Match categories to some levels by their labels
#'
#' @param column Factor.
#' @param levels Character vector.
#' @return Integer vector of places in `levels`, or `NA`.
#' @noRd
level_codes <- function(column, levels) {
  match(enc2utf8(levels(column)), enc2utf8(levels))[column]
}

#' Refuse a label that is not among some levels
#'
#' @param column Any column, without missing values.
#' @param levels Character vector, or `NULL` if it is not categorical.
#' @param name String. The column's name, for messages.
#' @return `NULL`.
#' @noRd
check_levels <- function(column, levels, name) {
  if (is.factor(column) && !is.null(levels)) {
    strange <- as.character(column[is.na(level_codes(column, levels))])
    length(strange) == 0 || abort(
      "level",
      "{.var {name}} has {.val {strange[1]}}, which is not a training level.",
      "Use one of {.val {levels}}, or {.code NA}."
    )
  }
}

#' Repeat each row of an unknown group, once as each known group
#'
#' @param columns Named list of columns, without missing values.
#' @param levels List from `learn_levels()`.
#' @param encode Function from such columns to a double matrix.
#' @return `NULL` if all groups are known. Otherwise a list: the encoded `x` of
#'   the copies, and `row`, an integer vector of the row that each stands for.
#' @noRd
stand_ins <- function(columns, levels, encode) {
  places <- which(lengths(levels) > 0)
  codes <- Map(level_codes, columns[places], levels[places])
  if (!any(vapply(codes, anyNA, NA))) {
    return(NULL)
  }
  choices <- Map(`^`, lengths(levels[places]), lapply(codes, is.na))
  total <- Reduce(`*`, choices)
  counts <- pmin(total, most_stand_ins) * !complete_rows(codes)
  row <- rep(seq_along(counts), counts)
  # Of too many combinations, one is taken from each of equal stretches. The
  # golden ratio varies its place, so that it falls in step with no factor.
  turn <- sequence(counts) - 1
  cell <- floor((turn + even_keys(turn)) * (total / counts)[row])
  columns <- lapply(columns, take_rows, row)
  for (k in seq_along(places)) {
    code <- codes[[k]][row]
    code[is.na(code)] <- (cell %% choices[[k]][row] + 1L)[is.na(code)]
    cell <- cell %/% choices[[k]][row]
    columns[[places[k]]] <- new_factor(as.integer(code), levels[[places[k]]])
  }
  list(x = encode(columns), row = row)
}

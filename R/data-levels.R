# The levels of categorical inputs. A level is *known* if training rows have it.
# One that was only *declared*, by the training factor, is an unknown group.

# An unknown group is compared with at most this many known ones.
most_stand_ins <- 30

# For each column the levels that occur, or `NULL`. With an intercept, a 0/1
# column that is 0 in every row with weight is ignored, so its level is unknown.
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

# For each column, the labels that it may have in new data. One that the formula
# makes from a factor may have that factor's levels too.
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

# The place among `levels` of each label of a factor, or `NA`.
level_codes <- function(column, levels) {
  match(enc2utf8(levels(column)), enc2utf8(levels))[column]
}

# Refuse a label that is not among some levels, in the `wanted` rows.
check_levels <- function(column, levels, name, wanted) {
  if (is.factor(column) && !is.null(levels)) {
    unknown <- wanted & !is.na(column) & is.na(level_codes(column, levels))
    strange <- as.character(column[unknown])
    length(strange) == 0 || abort(
      "level",
      "{.var {name}} has {.val {strange[1]}}, which is not a training level.",
      "Use one of {.val {levels}}, or {.code NA}."
    )
  }
}

# Copy each row of an unknown group, once with each known level in its place,
# and each row with a new gap, with other numbers. This gives the encoded `x` of
# the copies, the `row` that each stands for, and the rows that are `grouped`;
# or `NULL` if there are no copies.
stand_ins <- function(columns, blueprint, encode) {
  levels <- blueprint$levels
  places <- which(lengths(levels) > 0)
  codes <- Map(level_codes, columns[places], levels[places])
  gapped <- has_new_gaps(columns, blueprint$gaps)
  grouped <- Reduce(`|`, lapply(codes, is.na), FALSE & gapped)
  if (!any(grouped, gapped)) {
    return(NULL)
  }
  choices <- Map(`^`, lengths(levels[places]), lapply(codes, is.na))
  total <- Reduce(`*`, choices, 1)
  counts <- pmin(ifelse(gapped, Inf, total * grouped), most_stand_ins)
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
  columns <- with_gap_quantiles(columns, blueprint$gaps, turn + 1)
  list(x = encode(columns), row = row, grouped = which(grouped))
}

#' Encode sets of inputs as they are given, for use outside a model
#'
#' Nothing is scaled or dropped, and a factor has the levels of all the sets.
#'
#' @param sets Named list of one or two arguments' values. The last plays the
#'   part of the training rows.
#' @param readers List of a kernel's or a basis's readers of inputs.
#' @return A list: `sets`, a list of double matrices, and a `blueprint` with
#'   what `input_layout()` reads.
#' @noRd
given_inputs <- function(sets, readers) {
  read <- Map(read_inputs, sets, names(sets), list(readers))
  last <- length(sets)
  variables <- lapply(read, align_variables, read[[last]])
  inputs <- names(variables[[last]])
  claims <- claimed_inputs(readers, inputs)
  computed <- Map(
    given_columns, variables, names(sets), list(claims), seq_along(sets) == last
  )
  levels <- lapply(inputs, function(name) {
    unique(unlist(lapply(computed, function(set) levels(set$columns[[name]]))))
  })
  designs <- lapply(computed, function(set) {
    expand_columns(set$columns, levels, as.list(seq_along(inputs)))
  })
  assign <- designs[[last]]$assign
  sets <- Map(function(design, set) {
    with_items(do.call(cbind, design$values), set$items, inputs[assign])
  }, designs, computed)
  list(sets = sets, blueprint = list(inputs = inputs, assign = assign))
}

# The variables of one `set` from `read_inputs()`, matched to those of another:
# by name if both have names, and otherwise by position.
align_variables <- function(set, model) {
  wanted <- names(model$variables)
  variables <- set$variables
  if (set$named && model$named && setequal(names(variables), wanted)) {
    variables <- variables[wanted]
  }
  shapes <- function(values) {
    lapply(values, function(value) c(variable_kind(value), NCOL(value)))
  }
  if (!(set$named && model$named) && length(variables) == length(wanted)) {
    names(variables) <- wanted
  }
  if (!identical(shapes(variables), shapes(model$variables))) {
    abort(
      "argument",
      "{.arg x} and {.arg y} must have the same columns, of the same kinds."
    )
  }
  Map(conform_unit, variables, model$variables, wanted)
}

# Compute the columns of a set of inputs that may have no gaps.
given_columns <- function(variables, name, claims, learn) {
  rows <- seq_len(NROW(variables[[1]]))
  if (length(rows) == 0 && learn) {
    abort("rows", "{.arg {name}} has no rows.")
  }
  set <- compute_columns(NULL, variables, NULL, rows, claims = claims)
  if (learn) set$items <- place_precomputed(set$items, claims, rows, max(rows))
  gaps <- which(!complete_rows(set$columns))
  if (length(gaps) > 0) {
    abort("missing", "{.arg {name}} has a missing value in row {gaps[1]}.")
  }
  set
}

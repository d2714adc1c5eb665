# Kernels and bases are trees. A node that reads inputs says which `columns`,
# and what kind it `takes`: "numbers", "strings", "a list", "a kernel matrix",
# several of those joined by " or ", or "anything" but a kernel matrix. A node
# that only combines its `parts` takes `NULL`.

# Check the argument `columns`.
check_columns <- function(columns) {
  usable <- is.character(columns) ||
    (is_positive(columns) && all(columns == round(columns)))
  check_argument(
    is.null(columns) || (usable && length(columns) > 0 && !anyNA(columns) &&
      !anyDuplicated(columns)),
    columns, "columns", "NULL, or the names or positions of different inputs"
  )
}

# The nodes of a kernel or basis that read the model's inputs, in a list.
input_readers <- function(node) {
  # The kernel inside a warp reads what the warp gives it.
  below <- if (!is_warp(node)) {
    c(node$parts, node$settings$basis$parts)
  }
  c(
    if (!is.null(node$takes)) list(node),
    unlist(lapply(below, input_readers), recursive = FALSE)
  )
}

# Does a node give its part other inputs than its own?
is_warp <- function(node) any(node$type %in% c("warp", "auto"))

#' Describe the columns of a set of inputs
#'
#' @param x Double matrix of inputs.
#' @param blueprint List that says how `x` was encoded, or `NULL` if it was not.
#' @return A list of vectors with an element for each column: its name as a
#'   `column`, its `input`, the `centre` and `spread` taken out of it, and
#'   whether it is `coded`: the codes of a factor.
#' @noRd
input_layout <- function(x, blueprint = NULL) {
  columns <- colnames(x, do.NULL = FALSE, prefix = "x")
  coded <- vapply(blueprint$terms, function(term) {
    any(term %in% blueprint$coded)
  }, NA)
  list(
    coded = (blueprint$assign %||% double(ncol(x))) %in% which(coded),
    column = make.unique(columns),
    input = blueprint$inputs[blueprint$assign] %||% columns,
    centre = unname(blueprint[["centre"]] %||% double(ncol(x))),
    spread = unname(blueprint$spread %||% rep(1, ncol(x)))
  )
}

#' Find a node's inputs, and refuse the wrong kind
#'
#' @param node List. A node of a kernel or basis.
#' @param x Double matrix of inputs.
#' @param layout List from `input_layout()`.
#' @return `node`, with the name of its `item`, or the `places` of its columns
#'   (none for all), their `units`, and how many of the last are `coded`, if
#'   any.
#' @noRd
locate_inputs <- function(node, x, layout) {
  if (is.null(node$takes)) {
    return(node)
  }
  chosen <- chosen_inputs(node, unique(layout$input))
  items <- attr(x, "items")[intersect(chosen, names(attr(x, "items")))]
  check_input_kind(node, chosen, items)
  rank <- match(layout$input, chosen)
  places <- seq_along(rank)
  node$places <- NULL
  if (!is.null(node$columns) || any(layout$coded) || anyNA(rank)) {
    places <- node$places <- order(layout$coded, rank, na.last = NA)
  }
  node$coded <- if (any(layout$coded[places])) sum(layout$coded[places])
  node$item <- if (length(items) > 0) chosen
  node$units <- lapply(layout[c("centre", "spread")], `[`, places)
  node
}

# Refuse the inputs `chosen` for a node, if it cannot read them. `items` are
# those of them that are not numbers.
check_input_kind <- function(node, chosen, items) {
  form <- if (length(items) == 0) {
    "numbers"
  } else if (is.character(items[[1]])) {
    "strings"
  } else if (is.null(attr(items[[1]][[1]], "place"))) {
    "a list"
  } else {
    "a kernel matrix"
  }
  takes <- sub("anything", "numbers or strings or a list", node$takes)
  if (!grepl(form, takes) || (form != "numbers" && length(chosen) > 1)) {
    abort(
      "type", "{.fn {node$maker}} takes",
      "{sub('anything', 'numbers, or one other input', node$takes)},",
      "but {.var {c(names(items), chosen)[1]}} holds {form}.",
      "Choose its inputs with {.arg columns}, or use another kernel."
    )
  }
}

# A node's inputs: columns of `x`, or else a character vector or a list.
selected_inputs <- function(node, x) {
  if (!is.null(node$item)) {
    attr(x, "items")[[node$item]]
  } else if (is.null(node$places)) {
    x
  } else {
    x[, node$places, drop = FALSE]
  }
}

# Undo the standardisation of those inputs.
in_data_units <- function(node, inputs) {
  if (!is.matrix(inputs)) {
    return(inputs)
  }
  rescaled_columns(inputs, node$units$spread, node$units$centre)
}

# Kernels and bases are trees. A node that reads inputs says which `columns`,
# and what kind it `takes`. One that only combines its `parts` takes `NULL`.

# For each kind that a node may take, the forms that it accepts.
input_kinds <- list(
  "numbers" = "numbers",
  "strings" = "strings",
  "a list" = "a list",
  "strings or a list" = c("strings", "a list"),
  "a kernel matrix" = "a kernel matrix",
  "anything" = c("numbers", "strings", "a list")
)

#' Check the `columns` argument
#'
#' @param columns The argument's value, of any type.
#' @return `columns`, invisibly.
#' @noRd
check_columns <- function(columns) {
  usable <- is.character(columns) ||
    (is_positive(columns) && all(columns == round(columns)))
  check_argument(
    is.null(columns) || (usable && length(columns) > 0 && !anyNA(columns) &&
      !anyDuplicated(columns)),
    columns, "columns", "NULL, or the names or positions of different inputs"
  )
}

#' List the nodes of a kernel or basis that read the model's inputs
#'
#' @param node A kernel or basis, a part of one, or `NULL`.
#' @return List of nodes.
#' @noRd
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

#' Does a node give its part other inputs than its own?
#'
#' @inheritParams input_readers
#' @return `TRUE` or `FALSE`.
#' @noRd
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
  if (!is.null(node$columns) || any(layout$coded)) {
    places <- node$places <- order(layout$coded, rank, na.last = NA)
  }
  node$coded <- if (any(layout$coded[places])) sum(layout$coded[places])
  node$item <- if (length(items) > 0) chosen
  node$units <- lapply(layout[c("centre", "spread")], `[`, places)
  node
}

#' Refuse inputs that a node cannot read
#'
#' @param node List. A node that reads inputs.
#' @param chosen Character vector. The names of its inputs.
#' @param items Named list. Those of them that are structured.
#' @return `NULL`.
#' @noRd
check_input_kind <- function(node, chosen, items) {
  form <- if (length(items) == 0) "numbers" else item_form(items[[1]])
  if (form %in% input_kinds[[node$takes]] &&
    (form == "numbers" || length(chosen) == 1)) {
    return(NULL)
  }
  abort(
    "type",
    "{.fn {node$maker}} takes",
    "{sub('anything', 'numbers, or one other input', node$takes)},",
    "but {.var {c(names(items), chosen)[1]}} holds {form}.",
    "Choose its inputs with {.arg columns}, or use another kernel."
  )
}

#' Name the form of a structured input
#'
#' @param items Character vector or list.
#' @return String, one of the forms in `input_kinds`.
#' @noRd
item_form <- function(items) {
  if (is.character(items)) {
    "strings"
  } else if (is.double(items[[1]]) && !is.null(attr(items[[1]], "place"))) {
    "a kernel matrix"
  } else {
    "a list"
  }
}

#' A node's part of a set of inputs
#'
#' @param node List from `locate_inputs()`.
#' @param x Double matrix of inputs.
#' @return A double matrix, which is `x` itself if the node takes every column;
#'   or a character vector or list.
#' @noRd
selected_inputs <- function(node, x) {
  if (!is.null(node$item)) {
    attr(x, "items")[[node$item]]
  } else if (is.null(node$places)) {
    x
  } else {
    x[, node$places, drop = FALSE]
  }
}

#' Undo the standardisation of a node's inputs
#'
#' @param node List from `locate_inputs()`.
#' @param inputs The result of `selected_inputs()`.
#' @return An object like `inputs`.
#' @noRd
in_data_units <- function(node, inputs) {
  if (!is.matrix(inputs)) {
    return(inputs)
  }
  t(t(inputs) * node$units$spread + node$units$centre)
}

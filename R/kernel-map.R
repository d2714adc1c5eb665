# A kernel of type "auto" learns a `map` from the inputs to those of its one
# part. That is a list of
#
# * `columns` and `inputs`: character vectors, the name of each column and of
#   the variable that it encodes;
# * `coded`: how many of the last columns hold the codes of categories;
# * `knee` and `reach`: each one's transform (data-transform.R), in the data's
#   units;
# * `centre` and `spread`, which then standardise it;
# * `projection`: a double vector of weights for the columns, or a matrix that
#   combines them;
# * `lonlat` and `crs`: from kern_space(), whether the columns are degrees, and
#   any reference system. Degrees first become three columns of km;
# * `count`: its effective number of parameters;
# * `nu`: the smoothness that suits a process, if that was chosen with the map.

# How gp-map.R learns a map for numbers, and for classes. Classes are learned by
# regression on their indicators, which are flat wherever a class is certain. A
# flexible model would spend itself on making them flatter.
#
# * `nu`: the smoothness at the start.
# * `stretch`: the prior sd of the logarithm of a column's stretch.
# * `least`: the least noise, as a share of the outcome's sd.
# * `price`: the nats that each effective parameter must gain. The evidence is
#   that of an average over the parameters, but a fit uses only their mode.
map_settings <- list(
  numbers = list(nu = Inf, stretch = 1, least = 1e-5, price = 2),
  classes = list(nu = 0.5, stretch = 0.6, least = 0.4, price = 0.5)
)

# Weigh or combine some columns.
projected <- function(x, projection) {
  if (is.matrix(projection)) {
    matrix_product(x, projection)
  } else {
    rescaled_columns(x, projection)
  }
}

# Transform and standardise columns as a map says.
shaped_columns <- function(x, map) {
  rescaled_columns(transformed_columns(x, map), 1, -map$centre, map$spread)
}

# Send columns through a whole map.
mapped_columns <- function(x, map) {
  projected(shaped_columns(on_globe(x, map), map), map$projection)
}

#' The columns of a learned kernel's map, in the data's units
#'
#' @param kernel A prepared `bayeskern_kernel` from `kern_auto()`.
#' @param x Double matrix of inputs.
#' @return Double matrix.
#' @noRd
map_columns <- function(kernel, x) {
  given <- unname(in_data_units(kernel, selected_inputs(kernel, x)))
  columns <- given[, kernel$order, drop = FALSE]
  # A level that these data lack is an indicator that is always 0.
  columns[, is.na(kernel$order)] <- 0
  columns
}

#' Find a map's columns among a kernel's inputs
#'
#' @param kernel A `bayeskern_kernel` from `kern_auto()`, from
#'   `locate_inputs()`.
#' @param x Double matrix of inputs.
#' @param layout List from `input_layout()`.
#' @return `kernel`, with the `order` of those columns.
#' @noRd
locate_map <- function(kernel, x, layout) {
  map <- kernel$map %||% abort(
    "argument",
    "{.fn {kernel$maker}} has no values until it has seen an outcome.",
    "Give it to {.fn rvm}, {.fn gaussian_process} or {.fn kernel_ridge},",
    "and take the {.fn learned_kernel} of that fit."
  )
  places <- kernel$places %||% seq_along(layout$input)
  if (!setequal(layout$input[places], map$inputs)) {
    abort(
      "argument",
      "This kernel was learned for {.var {unique(map$inputs)}},",
      "but its inputs are now {.var {unique(layout$input[places])}}.",
      "Use {.fn {kernel$maker}} to learn another."
    )
  }
  unknown <- places[!layout$column[places] %in% map$columns]
  unknown <- unknown[colSums(x[, unknown, drop = FALSE] != 0) > 0]
  if (length(unknown) > 0) {
    abort(
      "argument", "{.var {layout$input[unknown[1]]}} has other levels, or is",
      "of another kind, than when this kernel was learned.",
      "Use {.fn {kernel$maker}} to learn another."
    )
  }
  kernel$order <- match(map$columns, layout$column[places])
  kernel
}

#' The maps that the parts of a kernel have learned
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return List of maps.
#' @noRd
kernel_maps <- function(kernel) {
  c(
    if (!is.null(kernel$map)) list(kernel$map),
    unlist(lapply(kernel$parts, kernel_maps), recursive = FALSE)
  )
}

# Has a kernel a part that has yet to learn its map?
awaits_map <- function(kernel) {
  (identical(kernel$type, "auto") && is.null(kernel$map)) ||
    any(vapply(kernel$parts, awaits_map, NA))
}

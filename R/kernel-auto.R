#' A kernel that learns from the data
#'
#' `kern_auto()` learns how to transform, weigh and combine the inputs, and how
#' smooth the function is. On tables of mixed columns it is usually the most
#' accurate kernel here. It is for [rvm()], [gaussian_process()] and
#' [kernel_ridge()], alone or as a part of another kernel.
#'
#' @section What is learned:
#' The result is \eqn{k(P b(x), P b(z))}, in three steps.
#'
#' * **Transforms** \eqn{b}. A column that is skewed, or has outliers, goes
#'   through \eqn{\sinh^{-1}((x - c) / s)}, which is straight near \eqn{c} and
#'   like a logarithm far from it. Numeric columns are then standardised,
#'   whatever the model's `scale`.
#' * **A metric** \eqn{P}. A quick kernel ridge regression is fitted to the
#'   outcome, or to the indicators of its classes. The mean outer product of
#'   that fit's gradient shows which directions matter. The inputs are weighed
#'   by its diagonal, or combined by a root of it, and the step is repeated
#'   (Radhakrishnan et al., 2024). Of over 200 columns, only the 200 or so
#'   directions in which the rows vary most are combined.
#' * **The smoothness** of \eqn{k}, whose lengthscale the model then learns as
#'   usual. In regression, the evidence chooses among [kern_exponential()],
#'   [kern_matern()] and [kern_rbf()]. Classes get the exponential kernel, which
#'   makes the fewest errors, or in about two dimensions the Gaussian. An RVM
#'   needs a smooth kernel to be sparse, so it always takes the Gaussian for
#'   regression and Matern's for classes.
#'
#' The transforms and the metric stay only if they predict held-out rows better.
#' So the result may be one width on the inputs as they were. `print()` and
#' [summary()] say what was chosen, and `plot(fit, "relevance")` draws the
#' metric. [input_importance()] ranks the inputs.
#'
#' The kernel is learned from at most 1,200 rows, so beyond that its cost does
#' not grow. Rare classes get more than their share of those rows.
#'
#' @section In an RVM:
#' A metric fits the rows from which it was learned better than it will fit new
#' ones. That gap is measured by cross-validation, with the metric learned anew
#' in each fold, and is charged to the fit: a regression's
#' [calibrated][bayeskern-uncertainty] variance grows, and a classifier's log
#' odds shrink towards their average. [coef()], [log_evidence()] and
#' [loo_predictions()] take the metric as given, so they flatter it. Compare it
#' with other kernels by [cv_fit()].
#'
#' @inheritParams kernels
#' @return An object of class `bayeskern_kernel`. It has no values until a model
#'   has learned them: [learned_kernel()] then gives it, to save or use again.
#' @references Radhakrishnan, A., Beaglehole, D., Pandit, P. and Belkin, M.
#'   (2024). Mechanism for feature learning in neural networks and
#'   backpropagation-free machine learning models. *Science*, 383, 1461-1467.
#' @examples
#' fit <- rvm(log(perf) ~ . - name - estperf, MASS::cpus, kern_auto())
#' summary(fit)
#'
#' kernel <- learned_kernel(fit)
#' kernel_matrix(kernel, MASS::cpus[1:3, 2:7])
#' kernel_ridge(MASS::cpus[2:7], log(MASS::cpus$perf), kernel)
#' @export
kern_auto <- function(columns = NULL) {
  new_composite("auto", list(kern_rbf()), list(), columns, "numbers")
}

# Once it has learned, the kernel has a `map` from the inputs to those of its
# one part. That is a list of
#
# * `columns` and `inputs`: character vectors, the name of each column and of
#   the variable that it encodes;
# * `knee` and `reach`: its transform (kernel-transform.R), in the data's units;
# * `centre` and `spread`, which then standardise it;
# * `projection`: a double vector of weights for the columns, or a matrix that
#   combines them; and the `rounds` in which that was learned;
# * `rows`, from how many it was learned, and the `optimism` of its fit to
#   those;
# * `pilot`: the settings of a kernel ridge regression that suits it.

# Weigh or combine some columns.
projected <- function(x, projection) {
  if (is.matrix(projection)) {
    matrix_product(x, projection)
  } else {
    x * rep(projection, each = nrow(x))
  }
}

# Transform and standardise columns as a map says.
shaped_columns <- function(x, map) {
  t((t(transformed_columns(x, map)) - map$centre) / map$spread)
}

# Send columns through a whole map.
mapped_columns <- function(x, map) {
  projected(shaped_columns(x, map), map$projection)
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

#' How much each column matters to a learned kernel
#'
#' @inheritParams map_columns
#' @return Named double vector: by how many lengthscales an input moves with one
#'   standard deviation of each column, once that is transformed.
#' @noRd
mapped_relevance <- function(kernel, x) {
  map <- kernel$map
  spreads <- apply(shaped_columns(map_columns(kernel, x), map), 2, stats::sd)
  stretches <- sqrt(rowSums(cbind(map$projection)^2))
  width <- kernel$parts[[1]]$parameters$lengthscale$value
  stats::setNames(spreads * stretches / width, map$columns)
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
    "argument", "{.fn kern_auto} has no values until it has seen an outcome.",
    "Give it to {.fn rvm}, {.fn gaussian_process} or {.fn kernel_ridge},",
    "and take the {.fn learned_kernel} of that fit."
  )
  places <- kernel$places %||% seq_along(layout$input)
  if (!setequal(layout$input[places], map$inputs)) {
    abort(
      "argument",
      "This kernel was learned for {.var {unique(map$inputs)}},",
      "but its inputs are now {.var {unique(layout$input[places])}}.",
      "Use {.fn kern_auto} to learn another."
    )
  }
  unknown <- places[!layout$column[places] %in% map$columns]
  unknown <- unknown[colSums(x[, unknown, drop = FALSE] != 0) > 0]
  if (length(unknown) > 0) {
    abort(
      "argument", "{.var {layout$input[unknown[1]]}} has other levels, or is",
      "of another kind, than when this kernel was learned.",
      "Use {.fn kern_auto} to learn another."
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

#' Say in words what the parts of a kernel have learned
#'
#' @inheritParams kernel_maps
#' @return Named character vector, or `NULL`.
#' @noRd
map_fields <- function(kernel) {
  unlist(lapply(kernel_maps(kernel), function(map) {
    changed <- encodeString(map$columns[is.finite(map$reach)])
    metric <- if (is.matrix(map$projection)) {
      directions <- count_of(ncol(map$projection), "direction")
      paste("columns combined along", directions)
    } else {
      "a weight for each column"
    }
    c(
      "Transformed columns" = if (length(changed) == 0) {
        "none"
      } else {
        sprintf("%d (%s)", length(changed), toString(changed, width = 45))
      },
      Metric = if (map$rounds == 0) {
        "one width for all columns"
      } else {
        sprintf(
          "%s (%s on %d rows)", metric, count_of(map$rounds, "round"), map$rows
        )
      }
    )
  }))
}

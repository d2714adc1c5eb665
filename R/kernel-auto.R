#' A kernel that learns from the data
#'
#' `kern_auto()` learns how to transform, weigh and combine the inputs, and how
#' smooth the function is. It is the default of [rvm()] and
#' [gaussian_process()], and also serves [kernel_ridge()], alone or as a part of
#' another kernel.
#'
#' @section What is learned:
#' A Gaussian process starts with one width on the standardised columns. It is
#' offered each of these in turn, and its evidence takes or leaves each. So the
#' result may be [kern_rbf()] itself.
#'
#' * **Transforms.** The columns that are skewed, or have outliers, go through
#'   \eqn{\sinh^{-1}((x - c) / s)}, which is straight near \eqn{c} and like a
#'   logarithm far from it.
#' * **A width for each column.** Their logarithms have a normal prior about the
#'   common one, so a column of which the data say little keeps that.
#' * **The smoothness** of [kern_matern()].
#' * **Own effects**: a Gaussian kernel on one column alone, added to the joint
#'   one, as in an additive model. The ten most relevant columns are tried.
#' * **Directions**: up to three weighted sums of the columns, as further
#'   inputs. They let the metric rotate.
#'
#' An offer's parameters are integrated out by Laplace's method, and each
#' effective one must gain two nats more, or for classes half a nat. They count
#' in the [error bars][bayeskern-uncertainty] too. The model then holds all
#' this, and learns a `lengthscale`, a `variance` and the noise; beside own
#' effects, also the joint kernel's variance. An RVM, or a process with only
#' inducing inputs, takes a smoothness of at least 5/2, so that few basis
#' functions will do.
#'
#' Other families are learned by regression on their working outcome. Classes
#' are learned from their indicators, and are offered only the transforms, the
#' widths, and a smoothness of 5/2. If one class has over 93% of the rows, the
#' columns share one width.
#'
#' The evidence is summed over at most six blocks of 400 rows, which range from
#' near neighbours to a random sample. So beyond 2,400 rows the cost does not
#' grow. Rare classes and levels get more than their share of those rows. More
#' than 400 columns share one width, and are not transformed. A factor of over
#' 50 levels counts as one column.
#'
#' `print()` and [summary()] say what was chosen, with each column's lengthscale
#' in its own units; under a transform, that is at the column's centre.
#' [input_importance()] ranks the inputs. [log_evidence()] and
#' [loo_predictions()] take what was chosen as given, so they flatter it a
#' little. Compare it with other kernels by [cv_fit()].
#'
#' @inheritParams kernels
#' @return An object of class `bayeskern_kernel`. It has no values until a model
#'   has learned them: [learned_kernel()] then gives it, to save or use again.
#' @seealso [kern_space()] for coordinates.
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

# The leaf that follows a map, and reads all its columns.
joint_leaf <- function(kernel) {
  Find(function(leaf) leaf$type != "constant", leaves(kernel))
}

# The leaves for the own effects of single columns.
own_leaves <- function(kernel) leaves(kernel)[-(1:2)]

# Replace some elements of the joint leaf.
with_joint <- function(kernel, changes) {
  joint <- joint_leaf(kernel)
  map_leaves(kernel, function(leaf) {
    if (identical(leaf, joint)) replace(leaf, names(changes), changes) else leaf
  })
}

# Give it a smoothness.
with_joint_nu <- function(kernel, nu) {
  model <- if (is.finite(nu)) kern_matern(nu = nu) else kern_rbf()
  model$learns_nu <- FALSE
  with_joint(kernel, model[c("type", "maker", "settings", "learns_nu")])
}

#' Make smooth the parts of a kernel whose smoothness came with a new map
#'
#' This is for a model with a few basis functions or inducing inputs. Under a
#' kernel rougher than Matern's 5/2, it would need one at nearly every row.
#'
#' @param kernel,given A `bayeskern_kernel` with its maps, and the same without.
#' @return An object like `kernel`.
#' @noRd
with_smooth_parts <- function(kernel, given) {
  if (!awaits_map(given)) {
    return(kernel)
  }
  if (!is.null(kernel$map[["nu"]])) {
    return(with_joint_nu(kernel, max(kernel$map$nu, 2.5)))
  }
  kernel$parts <- Map(with_smooth_parts, kernel$parts, given$parts)
  kernel
}

#' How fast a learned kernel lets the function change along each column
#'
#' This is 1 / lengthscale. Beside own effects it is the root of the mean square
#' of that, over the terms, in proportion to their variances.
#'
#' @param kernel A `bayeskern_kernel` that has learned its map.
#' @return Named double vector, for each unit of `shaped_columns()`.
#' @noRd
mapped_rates <- function(kernel) {
  projection <- kernel$map$projection
  terms <- c(list(joint_leaf(kernel)), own_leaves(kernel))
  variances <- vapply(terms, function(leaf) leaf$parameters$variance$value, 0)
  squares <- Map(function(leaf, share) {
    read <- leaf$columns %||% TRUE
    moves <- if (is.matrix(projection)) {
      rowSums(projection[, read, drop = FALSE]^2)
    } else {
      replace(0 * projection, read, projection[read]^2)
    }
    share * moves / leaf$parameters$lengthscale$value^2
  }, terms, variances / sum(variances))
  stats::setNames(sqrt(Reduce(`+`, squares)), kernel$map$columns)
}

# By how many lengthscales an input moves with one sd of each column of `x`,
# once that is transformed. Codes have no sd, and count as one step.
mapped_relevance <- function(kernel, x) {
  shaped <- shaped_columns(map_columns(kernel, x), kernel$map)
  coded <- rev(seq_len(ncol(shaped))) <= (kernel$map[["coded"]] %||% 0)
  mapped_rates(kernel) * ifelse(coded, 1, apply(shaped, 2, stats::sd))
}

# The lengthscale of each standardised column in the data's units, the most
# relevant first. Under a transform, it is that at the column's centre.
mapped_widths <- function(kernel) {
  map <- kernel$map
  slopes <- ifelse(is.finite(map$reach), map$reach * cosh(map$centre), 1)
  rates <- mapped_rates(kernel)
  ranked <- order(-rates)
  (slopes * map$spread / rates)[ranked][map$spread[ranked] != 1]
}

# What a smoothness says of the function, in words.
describe_smoothness <- function(nu) {
  words <- c(
    "rough, with no slope", "smooth, with sharp bends", "smooth", "very smooth"
  )
  sprintf("%s (nu = %s)", words[match(nu, matern_smoothnesses)], nu)
}

#' Say in words what the parts of a kernel have learned
#'
#' @param kernel A `bayeskern_kernel`, or `NULL`.
#' @return Named character vector, or `NULL`.
#' @noRd
map_fields <- function(kernel) {
  if (is.null(kernel$map)) {
    return(unlist(lapply(kernel$parts, map_fields)))
  }
  # A kern_space() is described from the fit's process.
  if (!is_auto(kernel)) {
    return(NULL)
  }
  map <- kernel$map
  listed <- function(names) {
    if (length(names) > 0) first_few(encodeString(names))
  }
  rank <- NCOL(map$projection) - length(map$columns)
  c(
    "Transformed columns" = listed(map$columns[is.finite(map$reach)]),
    Metric = if (is.matrix(map$projection)) {
      paste("columns combined along", count_of(
        if (rank > 0) rank else ncol(map$projection), "direction"
      ))
    } else if (any(map$projection != 1)) {
      "a width for each column"
    } else if (length(map$columns) > 1) {
      "one width for all columns"
    },
    "Own effects" = listed(vapply(own_leaves(kernel), `[[`, "", "name")),
    Function = describe_smoothness(map[["nu"]])
  )
}

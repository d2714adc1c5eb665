# `predict(type = "terms")`: the share of each term of a sum in the function.

# Terms are centred on at most this many rows.
most_centring_rows <- 2000

#' Predict the terms of the latent functions
#'
#' @param fit A `bayeskern_fit`.
#' @param rows List from `prediction_rows()`.
#' @param variance String, as for `latent_prediction()`.
#' @return A matrix, array or list, as `predict()` describes.
#' @noRd
predict_terms <- function(fit, rows, variance) {
  refuse_unknown_groups(rows, "terms")
  check_choice(variance, c("none", joint_variance_kinds), "variance")
  terms <- latent_terms(fit, rows$x, variance)
  # Any `shrunken_odds()` shrink in every term.
  slope <- fit$calibration$optimism$slope %||% 1
  means <- lapply(terms, function(term) slope * term$mean)
  first <- utils::head(seq_len(nrow(rows$x)), 1)
  whole <- latent_prediction(fit, take_rows(rows$x, first), "none")$mean
  constant <- colSums(whole) - vapply(means, function(m) sum(m[first, ]), 0)
  if (length(first) == 0) constant[] <- NA
  values <- structure(stack_functions(fit, rows, means), constant = constant)
  if (variance == "none") {
    return(values)
  }
  errors <- lapply(terms, function(term) sqrt(term$variance))
  list(fit = values, se.fit = stack_functions(fit, rows, errors))
}

#' The posterior of each term of the latent functions at some inputs
#'
#' @inheritParams latent_prediction
#' @return A list with an element for each function: a list of the double
#'   matrices `mean` and any `variance`, with a named column for each term.
#' @noRd
latent_terms <- function(fit, x, variance) UseMethod("latent_terms")

#' @export
latent_terms.bayeskern_fit <- function(fit, x, variance) {
  if (is.null(fit$blocks)) refuse_request(fit, "terms that add up")
  terms <- Map(function(term, mean) {
    replace(term, "values", list(sweep(term$values, 2, mean)))
  }, design_terms(fit, x), term_means(fit))
  blocks <- fit$blocks
  if (variance != "none") {
    weighted <- replace(fit, "blocks", list(weight_posterior(fit, variance)))
    blocks <- whole_blocks(weighted)
    further <- latent_prediction(fit, x, variance)$variance -
      latent_prediction.bayeskern_fit(fit, x, variance)$variance
  }
  lapply(seq_along(blocks), function(k) {
    block <- blocks[[k]]
    by_term <- function(part, summarise) {
      do.call(cbind, lapply(terms, function(term) {
        places <- match(term$columns, block$columns, 0L)
        weights <- as.matrix(block[[part]])[places, , drop = FALSE]
        summarise(term$values[, places > 0, drop = FALSE] %*% weights)
      }))
    }
    list(mean = by_term("mean", c), variance = if (variance != "none") {
      by_term("root", function(root) rowSums(root^2)) + pmax(further[, k], 0)
    })
  })
}

#' Split a design into its terms, at some inputs
#'
#' The terms of a sum of kernels share their columns, and so their weights.
#'
#' @param fit A `bayeskern_fit` with `blocks`.
#' @param x Double matrix of encoded inputs.
#' @return A list, named by term, of lists: the design's `columns`, and a double
#'   matrix of that term's `values` in them.
#' @noRd
design_terms <- function(fit, x) {
  design <- fit$design
  kernels <- kernel_terms(design$kernel, fit$training$blueprint$inputs)
  columns <- basis_size(design) + seq_len(NROW(design$centres))
  check_memory(
    2 * as.double(nrow(x)) * length(columns) * length(kernels),
    "Splitting these rows into terms", "Use fewer rows at a time."
  )
  c(
    basis_terms(design, x, fit$training$blueprint),
    lapply(kernels, function(kernel) {
      values <- term_values(kernel, x, design$centres)
      list(columns = columns, values = values)
    })
  )
}

# The matrix of one term of a kernel, between two sets of encoded inputs.
term_values <- function(kernel, left, right) {
  if (nrow(left) == 0 || nrow(right) == 0) {
    return(matrix(0, nrow(left), nrow(right)))
  }
  kernel_values(
    kernel, with_kernel_features(kernel, left),
    with_kernel_features(kernel, right)
  )
}

# Split the basis of a design into its terms, as `design_terms()` does.
basis_terms <- function(design, x, blueprint) {
  parts <- design$basis$parts
  if (length(parts) == 0) {
    return(list())
  }
  # Only a model without a `basis` has units and no map.
  labels <- if (!is.null(design$units) && is.null(design$map)) {
    blueprint$inputs[blueprint$assign[unlist(parts[[1]]$source$factors)]]
  } else {
    columns <- vapply(parts, leaf_columns, "", blueprint$inputs)
    sizes <- lengths(lapply(parts, `[[`, "labels"))
    rep(with_columns(leaf_labels(parts), columns), sizes)
  }
  values <- basis_values(design$basis, x)
  groups <- split(seq_along(labels), factor(labels, unique(labels)))
  lapply(groups, function(own) {
    list(columns = design$intercept + own, values = values[, own, drop = FALSE])
  })
}

#' The mean of each term's values over the training rows
#'
#' @param fit A `bayeskern_fit`.
#' @return A list with a double vector for each of `design_terms()`, of zeros if
#'   the model has no intercept; or `NULL` for a fit without `blocks`.
#' @noRd
term_means <- function(fit) {
  if (is.null(fit$blocks) || is_stripped(fit)) {
    return(fit$term_means)
  }
  weights <- case_weights(fit$training$response)
  rows <- which(weights > 0)
  rows <- rows[even_choice(rows, most_centring_rows)]
  shares <- fit$design$intercept * weights[rows] / sum(weights[rows])
  terms <- design_terms(fit, take_rows(fit$training$x, rows))
  lapply(unname(terms), function(term) c(shares %*% term$values))
}

# A process with a `basis` is a linear model plus a process, as in universal
# kriging. Its `explicit` part is a design without a kernel, and a `map`. The
# design's columns times the map are orthogonal features, whose weights are
# standard normal. So their inner product is one more term of the prior's
# covariance, and the prior does not depend on the columns' units.

# Each feature's prior sd is this many times the typical size of the function.
# Under a link it is less, since a class that never occurs would run with it.
wide_prior <- c(conjugate = 100, linked = 10)

#' Give a process the explicit terms of a basis, and its intercept among them
#'
#' @param process A `bayeskern_process`.
#' @param basis A `bayeskern_basis`, or `NULL` to leave it as it is.
#' @param problem List from `new_problem()`.
#' @param training List from `training_data()`, with its `redundant` columns.
#' @param wanted Integer vector of the columns to take, or `NULL` for all.
#' @return `process`.
#' @noRd
with_explicit_terms <- function(process, basis, problem, training,
                                wanted = NULL) {
  if (is.null(basis)) {
    return(process)
  }
  design <- new_design(NULL, basis, problem$x, training$blueprint)
  design$centres <- NULL
  inputs <- linear_inputs(design)
  units <- training$blueprint[c("centre", "spread")]
  design$units <- Map(function(values, none) {
    replace(unname(values[inputs]), is.na(inputs), none)
  }, units, c(0, 1))
  columns <- design_matrix(design, problem$x)
  # As in lm(), a column is left out if the earlier ones imply it.
  wanted <- wanted %||% which(!training$redundant[inputs] %in% TRUE)
  factor <- qr(columns[, wanted, drop = FALSE])
  rank <- seq_len(factor$rank)
  if (factor$rank == 0 || factor$rank >= nrow(columns)) {
    abort(
      "rows", "This {.arg basis} has {factor$rank} independent function{?s}.",
      "On {nrow(columns)} row{?s} it needs at least 1, and fewer than the rows."
    )
  }
  family <- problem$response$family
  size <- family$unit * sqrt(nrow(columns)) *
    wide_prior[[if (family$conjugate) "conjugate" else "linked"]]
  design$kept <- wanted[factor$pivot[rank]]
  design$map <- matrix(0, ncol(columns), factor$rank)
  design$map[design$kept, ] <-
    backsolve(qr.R(factor)[rank, rank, drop = FALSE], diag(size, factor$rank))
  replace(process, c("explicit", "intercept_variance"), list(design, 0))
}

#' The encoded input that each column of a design is, if it is a linear one
#'
#' @param design List. A design without a kernel.
#' @return Integer vector, with `NA` for every other column.
#' @noRd
linear_inputs <- function(design) {
  places <- lapply(design$basis$parts, function(part) {
    own <- part$places %||% seq_along(part$labels)
    if (part$type == "linear") own else rep(NA_integer_, length(part$labels))
  })
  c(if (design$intercept) NA_integer_, unlist(places))
}

#' The features of a process's explicit terms
#'
#' @param process A `bayeskern_process`.
#' @param x Double matrix of encoded inputs.
#' @return Double matrix, without columns if it has none.
#' @noRd
explicit_features <- function(process, x) {
  explicit <- process$explicit
  if (is.null(explicit)) {
    return(matrix(0, nrow(x), 0))
  }
  design_matrix(explicit, x) %*% explicit$map
}

#' The posterior of the weights of those features
#'
#' @param process A `bayeskern_process` with all its values, and explicit terms.
#' @inheritParams process_latent
#' @param coupled Logical. Are the latent functions correlated?
#' @return A list of the `mean` and the `covariance` for all the functions.
#' @noRd
feature_posterior <- function(process, centres, posterior, coupled) {
  if (has_neighbours(process)) {
    own <- padded_size(inducing_size(process)) +
      seq_len(ncol(process$explicit$map))
    roots <- lapply(posterior$weights, function(all) take_rows(all$root, own))
    return(list(
      mean = unlist(lapply(posterior$weights, function(all) all$mean[own])),
      covariance = tcrossprod(block_diagonal(roots))
    ))
  }
  cross <- t(explicit_features(process, centres))
  own <- lapply(posterior, function(block) {
    diag(nrow(cross)) - crossprod(forwardsolve(block$factor, t(cross)))
  })
  shared <- lapply(posterior, function(block) cross %*% block$root)
  shared <- if (coupled) do.call(rbind, shared) else block_diagonal(shared)
  list(
    mean = unlist(lapply(posterior, function(block) cross %*% block$weights)),
    covariance = block_diagonal(own) + tcrossprod(shared)
  )
}

#' The posterior of the weights of a process's basis
#'
#' @param fit A `bayeskern_gaussian_process` to one outcome.
#' @return A list of blocks, as a linear model has, that share a root.
#' @noRd
explicit_blocks <- function(fit) {
  process <- fitted_process(fit)
  map <- process$explicit$map %||% refuse_request(fit, "weights")
  centres <- fit$design$centres
  weights <- feature_posterior(process, centres, fit$posterior, fit$coupled)
  weights$covariance <- variance_ratio(fit, "calibrated") * weights$covariance
  axes <- eigen(weights$covariance, symmetric = TRUE)
  root <- t(t(axes$vectors) * sqrt(pmax(axes$values, 0)))
  lapply(seq_len(fit$family$outputs) - 1, function(k) {
    own <- k * ncol(map) + seq_len(ncol(map))
    one_block(map %*% weights$mean[own], map %*% root[own, , drop = FALSE])[[1]]
  })
}

# Stack the means or roots of those weights, in the units of `coef()`.
explicit_weights <- function(fit, part) {
  parts <- outcome_fits(check_fit(fit))
  Map(function(own, prefix) {
    blocks <- explicit_blocks(own)
    own[c("design", "kernel_rows")] <- list(own$explicit, NULL)
    kept <- seq_len(nrow(own$explicit$map)) %in% own$explicit$kept
    weights <- stack_blocks(own, blocks, part)[kept, , drop = FALSE]
    name_rows(weights, paste0(prefix, rownames(weights)))
  }, parts, if (length(parts) > 1) paste0(names(parts), ":") else "")
}

#' @rdname fit-methods
#' @export
coef.bayeskern_gaussian_process <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  weights <- do.call(rbind, explicit_weights(object, "mean"))
  stats::setNames(c(weights), rownames(weights))
}

#' @rdname fit-methods
#' @export
vcov.bayeskern_gaussian_process <- function(object, ..., complete = TRUE) {
  check_dots_empty(...)
  roots <- explicit_weights(object, "root")
  terms <- unlist(lapply(roots, rownames), use.names = FALSE)
  tcrossprod(name_rows(block_diagonal(roots), terms))
}

# A term of a process's kernel is a process too, whose covariance with the whole
# function is that term alone. So its posterior has the usual form.

#' The prior of a term, less its mean over some inputs
#'
#' @param kernel A prepared `bayeskern_kernel`. The term.
#' @param x,centres Double matrices: new inputs, and those of the process.
#' @param anchors Double matrix. The inputs over which its mean is 0; it has no
#'   rows if the term is not centred.
#' @return A list: its covariance `cross` with the function at the centres, and
#'   its own `variance`.
#' @noRd
term_prior <- function(kernel, x, centres, anchors) {
  cross <- term_values(kernel, x, centres)
  list(
    cross = sweep(cross, 2, term_average(kernel, centres, anchors)),
    variance = centred_variance(kernel, x, anchors)
  )
}

#' @rdname term_prior
#' @noRd
centred_variance <- function(kernel, x, anchors) {
  alone <- list(kernel = kernel, intercept_variance = 0)
  prior_variances(alone, with_kernel_features(kernel, x)) -
    2 * term_average(kernel, x, anchors) +
    sum(term_average(kernel, anchors, anchors)) / max(nrow(anchors), 1)
}

# The covariance of a term at each input with its mean over the anchors.
term_average <- function(kernel, x, anchors) {
  count <- nrow(anchors)
  if (count == 0 || nrow(x) == 0) {
    return(double(nrow(x)))
  }
  none <- matrix(0, count, 0)
  average <- list(weights = rep(1 / count, count), factor = none, root = none)
  inputs <- lapply(list(x, anchors), with_kernel_features, kernel = kernel)
  cross <- bind_prior(list(kernel = kernel, intercept_variance = 0), inputs)
  c(call_core(cpp_gp_means, cross, list(average)))
}

# The inputs over which a process's terms are centred. Inducing inputs, and the
# centres of a fit of an earlier format, stand for the rows.
term_anchors <- function(fit) {
  centres <- fit$design$centres
  rows <- fit$anchors %||% anchor_rows(rep(1, nrow(centres)))
  take_rows(centres, rows[fit$training$blueprint$intercept])
}

# A stratified sample of rows, in which one of twice the weight comes up twice.
anchor_rows <- function(weights) {
  ends <- cumsum(weights) / min(weights)
  strata <- seq_len(min(round(max(ends)), most_centring_rows))
  places <- (strata - even_keys(strata)) * max(ends) / length(strata)
  findInterval(places, ends) + 1
}

#' The features of each term of a process's basis
#'
#' @inheritParams latent_prediction
#' @inheritParams term_prior
#' @return A list of double matrices like `explicit_features()`, named by term.
#' @noRd
explicit_terms <- function(fit, x, anchors) {
  terms <- function(x) basis_terms(fit$explicit, x, fit$training$blueprint)
  Map(function(term, anchored) {
    mean <- colSums(anchored$values) / max(nrow(anchors), 1)
    sweep(term$values, 2, mean) %*%
      fit$explicit$map[term$columns, , drop = FALSE]
  }, terms(x), terms(anchors))
}

# What calibration adds to the variance of the whole function.
calibrated_excess <- function(fit, x, variance) {
  pmax(
    latent_prediction(fit, x, variance)$variance -
      latent_prediction(fit, x, "textbook")$variance, 0
  )
}

#' The priors of all the terms of a process
#'
#' @inheritParams latent_prediction
#' @return A list, named by term, of lists as from `term_prior()`.
#' @noRd
term_priors <- function(fit, x) {
  blueprint <- fit$training$blueprint
  centres <- fit$design$centres
  anchors <- term_anchors(fit)
  kernels <- kernel_terms(fit$design$kernel, blueprint$inputs)
  check_memory(
    (length(kernels) + 3) * as.double(nrow(x)) * nrow(centres),
    "Splitting these rows into terms", "Use fewer rows at a time."
  )
  features <- explicit_features(fitted_process(fit), centres)
  explicit <- lapply(explicit_terms(fit, x, anchors), function(own) {
    list(cross = tcrossprod(own, features), variance = rowSums(own^2))
  })
  c(explicit, lapply(kernels, term_prior, x, centres, anchors))
}

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
latent_terms.bayeskern_gaussian_process <- function(fit, x, variance) {
  priors <- term_priors(fit, x)
  by_term <- function(compute) do.call(cbind, lapply(priors, compute))
  further <- if (variance != "none") calibrated_excess(fit, x, variance)
  lapply(seq_along(fit$posterior), function(k) {
    block <- fit$posterior[[k]]
    mean <- by_term(function(prior) c(prior$cross %*% block$weights))
    if (variance == "none") {
      return(list(mean = mean))
    }
    whitener <- call_core(cpp_invert_triangle, t(block$factor))
    own <- by_term(function(prior) {
      squares <- function(right) rowSums(matrix_product(prior$cross, right)^2)
      prior$variance - squares(whitener) + squares(block$root)
    })
    list(mean = mean, variance = pmax(own, 0) + further[, k])
  })
}
# nolint end

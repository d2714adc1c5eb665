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
  shares <- rep(1 / nrow(anchors), nrow(anchors))
  averaged <- function(left) c(term_values(kernel, left, anchors) %*% shares)
  alone <- list(kernel = kernel, intercept_variance = 0)
  list(
    cross = sweep(term_values(kernel, x, centres), 2, averaged(centres)),
    variance = prior_variances(alone, with_kernel_features(kernel, x)) -
      2 * averaged(x) + sum(shares * averaged(anchors))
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
  count <- blueprint$intercept * most_centring_rows
  anchors <- take_rows(centres, even_choice(seq_len(nrow(centres)), count))
  kernels <- kernel_terms(fit$design$kernel, blueprint$inputs)
  check_memory(
    (length(kernels) + 3) * as.double(nrow(x)) * nrow(centres),
    "Splitting these rows into terms", "Use fewer rows at a time."
  )
  features <- explicit_features(fitted_process(fit), centres)
  explicit <- Map(
    function(term, anchored) {
      mean <- colSums(anchored$values) / max(nrow(anchors), 1)
      own <- sweep(term$values, 2, mean) %*%
        fit$explicit$map[term$columns, , drop = FALSE]
      list(cross = tcrossprod(own, features), variance = rowSums(own^2))
    },
    basis_terms(fit$explicit, x, blueprint),
    basis_terms(fit$explicit, anchors, blueprint)
  )
  c(explicit, lapply(kernels, term_prior, x, centres, anchors))
}

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
latent_terms.bayeskern_gaussian_process <- function(fit, x, variance) {
  priors <- term_priors(fit, x)
  by_term <- function(compute) do.call(cbind, lapply(priors, compute))
  if (variance != "none") {
    further <- latent_prediction(fit, x, variance)$variance -
      latent_prediction(fit, x, "textbook")$variance
  }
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
    list(mean = mean, variance = pmax(own, 0) + pmax(further[, k], 0))
  })
}
# nolint end

#' Control the sampler of the hierarchical beta classifier
#'
#' @section Priors:
#' `priors` is a list with any of these, each a named vector with any of its
#' parts. The model is described in [beta_classifier()].
#'
#' | Name | Prior | Default |
#' |---|---|---|
#' | `gamma` | log-normal | `c(meanlog = log(2 / d^2), sdlog = 2)` |
#' | `mu` | normal, for each class | `c(mean = 0, sd = 1)` |
#' | `sigma` | half-normal, for each class | `c(scale = 1)` |
#'
#' Here `d` is the median distance between up to 100 of the inputs, as the
#' kernel sees them. With `kern_rbf(learn(l))`, `meanlog` is `-log(2 * l^2)`.
#'
#' @section The sampler:
#' Each chain is a no-U-turn sampler (Hoffman and Gelman, 2014). Its warm-up
#' adapts the step, and the covariance of the hyperparameters. The chains draw
#' from R's generator, each with a seed of its own that is drawn first. So
#' [set.seed()] repeats a fit, whether the chains run in turn or
#' [on workers][bayeskern-parallel].
#'
#' R-hat and the effective sample sizes come from the package posterior, which
#' must be installed. They are computed for the hyperparameters. A fit warns,
#' and [converged()] is `FALSE`, if an R-hat is above 1.01, a bulk or tail
#' sample size is below 400, or more than 1% of the trajectories diverged.
#'
#' @param chains Whole number. How many chains.
#' @param warmup Whole number. The iterations of each that adapt it, and are
#'   not kept.
#' @param draws Whole number. The iterations of each that are kept.
#' @param priors Named list. See "Priors".
#' @param verbose `NULL` shows a status line during long fits in an interactive
#'   session, `TRUE` gives ten messages for each chain, and `FALSE` is silent.
#' @param ... Must be empty.
#' @return A list of class `bayeskern_mcmc_control`, for [beta_classifier()].
#' @references
#' Hoffman, M. D. and Gelman, A. (2014). The No-U-Turn sampler: adaptively
#' setting path lengths in Hamiltonian Monte Carlo. *Journal of Machine Learning
#' Research* 15, 1593-1623.
#' @examplesIf requireNamespace("posterior", quietly = TRUE)
#' set.seed(1)
#' narrow <- mcmc_control(priors = list(gamma = c(meanlog = 1, sdlog = 0.5)))
#' beta_classifier(am ~ wt + hp, mtcars, inference = "mcmc", control = narrow)
#' @export
mcmc_control <- function(chains = 4, warmup = 500, draws = 1000,
                         priors = list(), verbose = NULL, ...) {
  check_dots_empty(...)
  check_count(chains, "chains")
  check_count(warmup, "warmup")
  check_count(draws, "draws")
  new_control(
    "mcmc_control", verbose,
    chains = as.integer(chains), warmup = as.integer(warmup),
    draws = as.integer(draws), priors = as_hierarchy_priors(priors)
  )
}

# Check the `priors` argument, and fill in the defaults. Gamma's `meanlog` stays
# `NA` unless it is given.
as_hierarchy_priors <- function(priors) {
  defaults <- list(
    gamma = c(meanlog = NA, sdlog = 2), mu = c(mean = 0, sd = 1),
    sigma = c(scale = 1)
  )
  check_argument(
    (is.null(priors) || is.list(priors)) && are_named_from(priors, defaults),
    priors, "priors", "a list with any of gamma, mu and sigma"
  )
  for (name in names(priors)) {
    defaults[[name]] <- as_prior_parts(priors[[name]], defaults[[name]], name)
  }
  defaults
}

# Check one prior, and take the parts that it leaves out from its `default`,
# whose last part is the spread.
as_prior_parts <- function(given, default, name) {
  parts <- names(default)
  spread <- parts[length(parts)]
  if (is.null(names(given)) && length(given) == length(parts)) {
    given <- stats::setNames(c(given), parts)
  }
  check_argument(
    is_finite_numbers(given) && are_named_from(given, default) &&
      all(given[names(given) == spread] > 0),
    given, paste0("priors$", name),
    sprintf("c(%s), with %s above 0", toString(paste(parts, "= ")), spread)
  )
  replace(default, names(given), given)
}

# Has each of `values` a different one of the names of `known`?
are_named_from <- function(values, known) {
  length(intersect(names(values), names(known))) == length(values)
}

#' Compare models by their evidence
#'
#' The posterior probability of model \eqn{i} is
#' \deqn{p(M_i \mid t) = p(t \mid M_i) p(M_i) / \sum_j p(t \mid M_j) p(M_j).}
#' The fits must be of the same outcome, on the same rows and with the same
#' weights, since otherwise their evidences are those of different data.
#'
#' An evidence that was maximised over hyperparameters, not integrated over
#' them, flatters its model. With a few that matters little. But a sparse model
#' has a precision for each weight, so it enters with another number than its
#' [log_evidence()]:
#'
#' * An [rvm()] has the evidence of the Gaussian process with its kernel, which
#'   is fitted for the purpose.
#' * With `ard = TRUE`, or in an RVM without such a kernel, M of the P weights
#'   were chosen. That costs \eqn{\log {P \choose M}} nats, and 1.5 for each.
#'
#' The evidence also depends on the prior, and a needlessly small `alpha` counts
#' against a model.
#'
#' @param ... Two or more fits that have a [log_evidence()], or one list of
#'   them. Their names, or else their code, label the result.
#' @param prior `NULL` for equal prior probabilities, or a numeric vector in
#'   proportion to them, in the order of the fits unless named.
#' @return A data frame with a row for each fit, in the order given: `model`,
#'   `log_evidence`, `bayes_factor` (against the fit with the highest evidence)
#'   and the posterior `probability`.
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, section
#' 3.4. Springer.
#' @examples
#' line <- bayes_lm(mpg ~ hp, mtcars)
#' curve <- update(line, basis = basis_polynomial(2))
#' compare_evidence(line, curve)
#' compare_evidence(line, curve, prior = c(0.9, 0.1))
#' @export
compare_evidence <- function(..., prior = NULL) {
  fits <- labelled_fits(list(...), as.list(substitute(list(...)))[-1])
  models <- names(fits)
  evidence <- vapply(fits, log_evidence, 0, USE.NAMES = FALSE)
  for (k in seq_along(fits)[-1]) check_same_data(fits[c(1, k)])
  evidence <- evidence - vapply(unname(fits), function(fit) {
    sum(vapply(outcome_fits(fit), evidence_excess, 0))
  }, 0)
  if (is.null(prior)) prior <- rep(1, length(fits))
  given <- prior
  if (!is.null(names(prior))) prior <- prior[models]
  check_argument(
    is_finite_numbers(prior) && length(given) == length(fits) &&
      all(prior >= 0) && any(prior > 0),
    given, "prior", "a probability for each fit"
  )
  joint <- evidence + log(unname(prior))
  odds <- exp(joint - max(joint))
  data.frame(
    model = models, log_evidence = evidence,
    bayes_factor = exp(evidence - max(evidence)), probability = odds / sum(odds)
  )
}

# The nats of evidence that a fit owes to choosing a precision for each weight.
evidence_excess <- function(fit) UseMethod("evidence_excess")

#' @export
evidence_excess.bayeskern_fit <- function(fit) 0

# Open a list of fits, and name any that has no name by its `code`.
labelled_fits <- function(fits, code) {
  if (length(fits) == 1 && is_bare_list(fits[[1]])) code <- fits <- fits[[1]]
  if (length(fits) < 2) {
    abort("argument", "A comparison needs at least two fits.")
  }
  labels <- rlang::names2(fits)
  for (k in which(!nzchar(labels))) {
    written <- is.language(code[[k]])
    labels[k] <- if (written) deparse1(code[[k]]) else paste0("model", k)
  }
  Map(check_class, fits, "fit", labels, "a fit")
  stats::setNames(lapply(fits, check_fit), make.unique(labels))
}

# Refuse a named pair of fits whose evidences are those of different data.
check_same_data <- function(pair) {
  parts <- lapply(pair, function(fit) {
    training <- require_rows(fit)$training
    list(
      rows = training$rows, outcomes = as.vector(training$response$y),
      trials = training$response$trials, weights = training$response$weights,
      "censored outcomes" = training$response$censoring
    )
  })
  differing <- names(which(!mapply(identical, parts[[1]], parts[[2]])))
  if (length(differing) > 0) {
    abort(
      "comparison", "{.var {names(pair)}} have different {differing[1]}.",
      "Fit both to one outcome, on the same complete rows and weights."
    )
  }
  counted <- vapply(pair, function(fit) fit$family$discrete, NA)
  if (counted[1] != counted[2]) {
    warn(
      "comparison", "{.var {names(which(counted))}} gives probabilities, and",
      "{.var {names(which(!counted))}} densities.",
      "Their evidences compare only if the noise is well above 1."
    )
  }
}

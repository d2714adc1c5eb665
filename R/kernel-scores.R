#' Fisher scores of common models
#'
#' Each returns a score function for [kern_fisher()]: the gradient of
#' \eqn{\log p(x)} at the parameters given. Probabilities are parameterised by
#' their logits, as \eqn{\pi_k = e^{a_k} / \sum_j e^{a_j}}.
#'
#' `score_mixture()` is for a mixture of Gaussians with diagonal covariances.
#' With \eqn{\gamma_k} the responsibility of component \eqn{k} and
#' \eqn{u = (x - \mu_k) / \sigma_k}, the scores are \eqn{\gamma_k - \pi_k} for
#' the logits, \eqn{\gamma_k u / \sigma_k} for the means, and
#' \eqn{\gamma_k (u^2 - 1)} for the log standard deviations.
#'
#' `score_hmm()` is for a hidden Markov model, and its sequences may differ in
#' length. The score for the logit of each initial, transition and emission
#' probability \eqn{\pi_k} is \eqn{n_k - \pi_k \sum_j n_j}, where \eqn{n} are
#' the expected counts from the forward-backward recursions.
#'
#' @inheritParams generative-kernels
#' @param means Numeric matrix with a row for each component and a column for
#'   each input; a vector if there is one input.
#' @param sds Positive standard deviations: one for all, one for each component,
#'   or a matrix like `means`.
#' @return A function of a set of inputs. It returns a matrix with a row for
#'   each input and a column for each parameter, in the order above, with
#'   matrices of parameters taken column by column.
#' @inherit generative-kernels references
#' @examples
#' score <- score_mixture(means = c(2, 4.3), sds = c(0.3, 0.4))
#' score(c(1.8, 4))
#' rvm(waiting ~ eruptions, faithful, kernel = kern_fisher(score))
#'
#' score <- score_hmm(
#'   initial = c(0.5, 0.5), transition = rbind(c(0.9, 0.1), c(0.1, 0.9)),
#'   emission = cbind(H = c(0.5, 0.9), T = c(0.5, 0.1))
#' )
#' kernel_matrix(kern_fisher(score, "identity"), c("HHHH", "HHHHHH", "THT"))
#' @export
score_mixture <- function(means, sds = 1, weights = NULL) {
  check_argument(is_finite_numbers(means), means, "means", "finite numbers")
  means <- as.matrix(means)
  check_argument(
    is_positive(sds) &&
      (length(sds) %in% c(1, nrow(means)) || identical(dim(sds), dim(means))),
    sds, "sds",
    "positive: one, one for each component, or a matrix like `means`"
  )
  sds <- matrix(sds, nrow(means), ncol(means))
  weights <- as_mixture_weights(weights, nrow(means))
  function(x) mixture_scores(as.matrix(x), means, sds, weights)
}

#' @rdname score_mixture
#' @export
score_hmm <- function(initial, transition, emission) {
  model <- as_hmm(initial, transition, emission)
  function(x) {
    check_argument(is.character(x) || is.list(x), x, "x", "strings or a list")
    do.call(rbind, lapply(hmm_symbols(x, model$emission), hmm_score, model))
  }
}

# The scores of a Gaussian mixture, whose `means` and `sds` have a row for each
# component.
mixture_scores <- function(x, means, sds, weights) {
  check_argument(
    is.numeric(x) && ncol(x) == ncol(means), x, "x",
    sprintf("numbers in %s, like `means`", count_of(ncol(means), "column"))
  )
  # Inputs run along the columns here, and parameters down the rows.
  component <- c(row(means))
  values <- t(unname(x))[c(col(means)), , drop = FALSE]
  deviations <- (values - c(means)) / c(sds)
  log_joint <- log(weights) - rowsum(deviations^2 / 2 + log(c(sds)), component)
  joint <- exp(sweep(log_joint, 2, apply(log_joint, 2, max)))
  responsibilities <- unname(proportions(joint, 2))
  shares <- responsibilities[component, , drop = FALSE]
  t(rbind(
    responsibilities - weights, shares * deviations / c(sds),
    shares * (deviations^2 - 1)
  ))
}

# The score of one sequence from `hmm_symbols()`, under a model from `as_hmm()`.
hmm_score <- function(symbols, model) {
  if (length(symbols) == 0) {
    return(double(sum(lengths(model))))
  }
  passes <- forward_backward(model$emission[, symbols, drop = FALSE], model)
  states <- passes$forward * passes$backward
  last <- length(symbols)
  moves <- model$transition * tcrossprod(
    passes$forward[, -last, drop = FALSE], passes$onward[, -1, drop = FALSE]
  )
  emitted <- states %*% outer(symbols, seq_len(ncol(model$emission)), "==")
  c(
    states[, 1] - model$initial,
    moves - rowSums(moves) * model$transition,
    emitted - rowSums(emitted) * model$emission
  )
}

# The scaled recursions of Bishop (2006, section 13.2.4), from p(symbol | state)
# with a column for each step. `onward` is `backward` times that step's scaled
# likelihood.
forward_backward <- function(likelihoods, model) {
  forward <- backward <- likelihoods
  predicted <- model$initial
  for (step in seq_len(ncol(likelihoods))) {
    total <- sum(predicted * likelihoods[, step])
    if (total == 0) {
      abort("value", "A sequence has probability 0, so it has no score.")
    }
    likelihoods[, step] <- likelihoods[, step] / total
    forward[, step] <- predicted * likelihoods[, step]
    predicted <- drop(forward[, step] %*% model$transition)
  }
  future <- 1
  for (step in rev(seq_len(ncol(likelihoods)))) {
    backward[, step] <- future
    future <- drop(model$transition %*% (likelihoods[, step] * future))
  }
  list(forward = forward, backward = backward, onward = likelihoods * backward)
}

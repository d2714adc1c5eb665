#' Kernels from generative models
#'
#' These turn a model of the inputs, fitted beforehand, into a kernel. Each is
#' `variance` times:
#'
#' * `kern_mixture()`: \eqn{\sum_i p(x \mid i) p(z \mid i) p(i)}, which for one
#'   density is \eqn{p(x) p(z)}.
#' * `kern_hmm()`: \eqn{\sum_h p(x \mid h) p(z \mid h) p(h)} over the paths
#'   \eqn{h} of a hidden Markov model, by the forward recursion. It is 0 for
#'   sequences of different lengths. It is computed and normalised in logs, so
#'   with `normalize = TRUE` long sequences do not underflow.
#' * `kern_fisher()`: \eqn{g(x)^\top F^{-1} g(z)}, where the score \eqn{g(x)} is
#'   the gradient of \eqn{\log p(x)} for the model's parameters. The empirical
#'   information \eqn{F} is the mean of \eqn{g g^\top} over the distinct
#'   training rows. If it is singular, its pseudo-inverse is used.
#'
#' A density or a score is given many inputs at once: the rows of a matrix, or
#' the elements of one character vector or list. It describes the data, so it
#' sees them in their own units even when a model standardises them.
#'
#' @inheritParams kernels
#' @param densities A function that returns the density of each input, or a list
#'   of such functions, one for each component.
#' @param weights Numeric vector of the components' probabilities, or `NULL` for
#'   equal ones.
#' @param initial Numeric vector. The probability of each first state.
#' @param transition Matrix. Row `i` has the probabilities of the state that
#'   follows state `i`.
#' @param emission Matrix. Row `i` has the probability of each symbol in state
#'   `i`. Its column names are the symbols, or else they are 1, 2 and so on. A
#'   sequence is a string of them, or a vector in a list.
#' @param normalize Logical. Divide by \eqn{\sqrt{k(x, x) k(z, z)}}?
#' @param score A function that returns a matrix with the score of each input in
#'   a row, such as the result of [score_mixture()] or [score_hmm()].
#' @param information String: `"empirical"`, or `"identity"` for
#'   \eqn{g(x)^\top g(z)}.
#' @return An object of class `bayeskern_kernel`.
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, equations
#' 6.28 to 6.36. Springer.
#'
#' Jaakkola, T. S. and Haussler, D. (1999). Exploiting generative models in
#' discriminative classifiers. *Advances in Neural Information Processing
#' Systems 11*, 487-493.
#' @examples
#' short <- function(x) dnorm(x, 2, 0.3)
#' long <- function(x) dnorm(x, 4.3, 0.4)
#' kernel_matrix(kern_mixture(list(short, long), c(0.35, 0.65)), c(2, 2.2, 4))
#'
#' coins <- kern_hmm(
#'   initial = c(0.5, 0.5), transition = rbind(c(0.9, 0.1), c(0.1, 0.9)),
#'   emission = cbind(H = c(0.5, 0.9), T = c(0.5, 0.1))
#' )
#' kernel_matrix(coins, c("HHHHHH", "HHHHHT", "THTTHT"))
#'
#' # The score for the mean of a Gaussian gives the Mahalanobis inner product.
#' kernel_matrix(kern_fisher(function(x) x - 3), 1:5)
#' @name generative-kernels
NULL

#' @rdname generative-kernels
#' @export
kern_mixture <- function(densities, weights = NULL, variance = NULL,
                         columns = NULL) {
  if (!is_bare_list(densities) || length(densities) == 0) {
    densities <- list(densities)
  }
  settings <- list(
    densities = lapply(densities, as_stored_function, "densities"),
    weights = as_mixture_weights(weights, length(densities))
  )
  new_kernel("mixture", variance, columns, list(), settings, "anything")
}

#' @rdname generative-kernels
#' @export
kern_hmm <- function(initial, transition, emission, normalize = TRUE,
                     variance = NULL, columns = NULL) {
  model <- as_hmm(initial, transition, emission)
  new_structured(
    "hmm", "strings or a list", normalize, variance, columns, model
  )
}

#' @rdname generative-kernels
#' @export
kern_fisher <- function(score, information = "empirical", variance = NULL,
                        columns = NULL) {
  check_choice(information, c("empirical", "identity"), "information")
  settings <- list(
    score = as_stored_function(score, "score"), information = information
  )
  new_kernel("fisher", variance, columns, list(), settings, "anything")
}

# Check probabilities that must sum to 1. `size` is the length of a vector, or
# the dimensions of a matrix that has a distribution in each row.
as_distribution <- function(value, name, size) {
  by_row <- length(size) == 2
  shaped <- identical(if (by_row) dim(value) else length(value), size) &&
    is_finite_numbers(value)
  totals <- if (shaped) rowSums(if (by_row) value else t(c(value)))
  check_argument(
    shaped && all(value >= 0) && all(abs(totals - 1) < 1e-6), value, name,
    if (by_row) {
      sprintf(
        "a %d by %d matrix whose rows are probabilities", size[1], size[2]
      )
    } else {
      sprintf("%d probabilities that sum to 1", size)
    }
  )
  (if (by_row) value else as.vector(value)) / totals
}

# Check the probabilities of a mixture's components. `NULL` makes them equal.
as_mixture_weights <- function(weights, count) {
  as_distribution(weights %||% rep(1 / count, count), "weights", count)
}

# Check a hidden Markov model, and name its symbols by the emission's columns.
as_hmm <- function(initial, transition, emission) {
  states <- length(initial)
  model <- list(
    initial = as_distribution(initial, "initial", states),
    transition = as_distribution(transition, "transition", c(states, states)),
    emission = as_distribution(emission, "emission", c(states, NCOL(emission)))
  )
  symbols <- colnames(emission, do.NULL = FALSE, prefix = "")
  check_argument(
    are_usable_names(symbols), symbols, "colnames(emission)",
    "different symbols"
  )
  colnames(model$emission) <- symbols
  model
}

# Each sequence as column numbers of the emission matrix.
hmm_symbols <- function(sequences, emission) {
  if (is.character(sequences)) sequences <- strsplit(sequences, "")
  lapply(sequences, function(sequence) {
    symbols <- as_words(sequence, "Each sequence of a hidden Markov model")
    places <- match(symbols, colnames(emission))
    if (anyNA(places)) {
      abort(
        "level",
        "The model cannot emit the symbol {.val {symbols[is.na(places)][1]}}.",
        "The columns of {.arg emission} are {.val {colnames(emission)}}."
      )
    }
    places
  })
}

# The features p(x | i) sqrt(p(i)), whose inner product is a mixture kernel.
mixture_features <- function(kernel, inputs) {
  inputs <- in_data_units(kernel, inputs)
  do.call(cbind, Map(function(density, weight) {
    sqrt(weight) * one_value_each(density, inputs, kernel$maker)
  }, unname(kernel$settings$densities), kernel$settings$weights))
}

# The whitened scores, whose inner product is a Fisher kernel.
fisher_features <- function(kernel, inputs) {
  inputs <- in_data_units(kernel, inputs)
  scores <- values_for_each(kernel$settings$score, inputs, kernel$maker)
  if (is.null(kernel$whitening)) {
    return(scores)
  }
  if (ncol(scores) != nrow(kernel$whitening)) {
    abort("function", "{.arg score} must always return as many columns.")
  }
  scores %*% kernel$whitening
}

# A root of the inverse of the empirical information; `NULL` for the identity.
fisher_whitening <- function(kernel, inputs) {
  if (kernel$settings$information == "identity") {
    return(NULL)
  }
  kernel$whitening <- NULL
  scores <- fisher_features(kernel, inputs)
  # On a common scale, the rank does not depend on the parameters' units.
  sizes <- sqrt(colMeans(scores^2))
  sizes[sizes <= 1e-14 * max(sizes)] <- Inf
  parts <- svd(t(t(scores) / sizes) / sqrt(nrow(scores)), nu = 0)
  inverse <- ifelse(parts$d > 1e-7 * parts$d[1], 1 / parts$d, 0)
  t(t(parts$v / sizes) * inverse)
}

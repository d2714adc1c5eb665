#' The rows and the outcome as a solver sees them
#'
#' @param training List from `training_data()`.
#' @param family A `bayeskern_family`.
#' @return A list: the elements of `distinct_rows()`, the inputs `x` of those
#'   rows, the `response` that C++ reads, the number of `observations` (rows with
#'   weight that are not copies), and the weights of `discount_weights()`.
#' @noRd
new_problem <- function(training, family) {
  problem <- distinct_rows(training)
  whole <- length(problem$rows) == length(training$rows)
  problem$x <- if (whole) training$x else take_rows(training$x, problem$rows)
  response <- training$response
  problem$observations <- sum(response$weights > 0) - problem$copies
  if (!whole) response <- response_rows(response, problem$rows)
  problem$response <- encode_response(family, response)
  discount_weights(problem, training$response$weights)
}

#' Set the weights with which a model learns
#'
#' A posterior uses the `weights` as given, and `learning_weights` count each
#' copied row once. A learned noise, and a kernel for classes, would still be
#' misled by weights above 1, so they see less.
#'
#' @param problem List. A problem whose outcome has no weights yet.
#' @param given Double vector. The weights before rows were merged.
#' @return `problem`, with the `outcome`'s weights, for a solver, and
#'   `trial_weights`, for comparing kernels.
#' @noRd
discount_weights <- function(problem, given) {
  weights <- problem$learning_weights
  if (any(problem$response$family$learned) && length(weights) > 0) {
    mean_weight <- sum(weights) / problem$observations
    weights <- weights / excess_weight(problem, mean_weight)
  }
  problem$response$weights <- problem$trial_weights <- weights
  if (!problem$response$family$conjugate) {
    typical_weight <- sum(given^2) / sum(given)
    problem$trial_weights <- weights / excess_weight(problem, typical_weight)
  }
  problem
}

#' The factor by which weights overstate what the rows say
#'
#' A weight of 3 says that three outcomes agreed exactly, which would teach a
#' noise of zero and too narrow a kernel. Only a table of counts, where the same
#' inputs come with several outcomes, shows the noise within its weights.
#'
#' @param problem List from `new_problem()`.
#' @param weight Number. The weight that should count as one row.
#' @return A number, at least 1.
#' @noRd
excess_weight <- function(problem, weight) {
  if (is_tabulated(problem)) 1 else max(1, weight)
}

#' Which rows have the inputs of another, and do most, as in a table of counts?
#'
#' @param problem List from `new_problem()`.
#' @return Logical vector; from `is_tabulated()`, `TRUE` or `FALSE`.
#' @noRd
shares_inputs <- function(problem) {
  tabulate(problem$group)[problem$group] > 1
}

#' @rdname shares_inputs
#' @noRd
is_tabulated <- function(problem) {
  max(problem$group) <= length(problem$group) / 2 ||
    mean(shares_inputs(problem)) >= 2 / 3
}

#' The same problem on some of its rows
#'
#' @param problem List from `new_problem()`.
#' @param rows Integer vector.
#' @return A list of the same form.
#' @noRd
problem_rows <- function(problem, rows) {
  by_row <- c(
    "rows", "weights", "learning_weights", "trial_weights", "group", "x"
  )
  problem[by_row] <- lapply(problem[by_row], take_rows, rows)
  problem$response <- response_rows(problem$response, rows)
  problem
}

#' The sizes of samples that grow fourfold, up to all the rows
#'
#' @param count Integer. The number of rows.
#' @param first Number. The most rows that the first may have.
#' @return Double vector.
#' @noRd
growing_sizes <- function(count, first) {
  ceiling(count / 4^(max(0, ceiling(log(count / first, 4))):0))
}

#' The rows on which a design's kernel may be centred
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @return Integer vector: the first row with each input; none without a kernel.
#' @noRd
centre_candidates <- function(problem, design) {
  if (is.null(design$kernel)) integer() else which(!duplicated(problem$group))
}

#' A model with no columns, from which a solver starts
#'
#' @param family A `bayeskern_family`.
#' @return A list with a block for each latent function.
#' @noRd
empty_blocks <- function(family) {
  block <- list(columns = integer(), alpha = double(), mean = double())
  rep(list(block), family$outputs)
}

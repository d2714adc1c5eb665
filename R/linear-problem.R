# A gain of so many nats in the evidence is no chance.
decisive_gain <- 5

#' The rows and the outcome as a solver sees them
#'
#' @param training List from `training_data()`.
#' @param family A `bayeskern_family`.
#' @return A list: the elements of `distinct_rows()`, the inputs `x` of those
#'   rows, each one's `centre` (the first of them with its input), the
#'   `response` that C++ reads, with the weights for learning, and
#'   whether the model is exactly the `textbook`'s.
#' @noRd
new_problem <- function(training, family) {
  problem <- distinct_rows(training)
  whole <- length(problem$rows) == length(training$rows)
  problem$x <- if (whole) training$x else take_rows(training$x, problem$rows)
  problem$centre <- which(!duplicated(problem$group))[problem$group]
  problem$textbook <- is_textbook(training$blueprint)
  response <- training$response
  if (!whole) response <- response_rows(response, problem$rows)
  problem$response <- encode_response(family, response)
  problem$response$weights <- problem$learning_weights
  if (any(family$learned)) problem$response$weights <- tempered_weights(problem)
  problem
}

#' A regression on what each outcome alone says of its latent value
#'
#' @param problem List from `new_problem()`.
#' @return List like `problem`, which is unchanged unless its family has a
#'   `working_outcome()`.
#' @noRd
working_problem <- function(problem) {
  values <- problem$response$guess
  if (!is.null(values)) {
    response <- list(y = values, weights = problem$response$weights)
    moments <- weighted_moments(values, response$weights)
    family <- gaussian_family(moments[1], moments[2], learned_parameter)
    problem$response <- encode_response(family, response)
  }
  problem
}

# The weight of each squared error, with duplicate rows counted in full.
full_weights <- function(problem) {
  error_weights(problem$response, problem$weights)
}

# The same problem on some of its rows.
problem_rows <- function(problem, rows) {
  by_row <- c(
    "rows", "group", "centre", "weights", "learning_weights", "observations",
    "x"
  )
  problem[by_row] <- lapply(problem[by_row], take_rows, rows)
  problem$response <- response_rows(problem$response, rows)
  problem
}

# A repeatable sample of a problem's rows, in which rare classes are not lost.
problem_sample <- function(problem, count = Inf) {
  response <- problem$response
  strata <- if (samples_by_class(response$family)) response$family$classes
  classes <- match(response$y, seq_along(strata), 1L)
  sample_rows(class_sizes(tabulate(classes))[classes], count)
}

# The order in which a search takes up the rows.
search_order <- function(problem) problem_sample(problem)$rows

# A problem on at most `count` of its rows.
first_rows <- function(problem, count) {
  problem_rows(problem, problem_sample(problem, count)$rows)
}

#' The slope of each row's log likelihood, which for numbers is its residual
#'
#' @param problem List from `new_problem()`.
#' @param parameters Double vector. The family's.
#' @param latent Double matrix. The latent functions at the problem's rows.
#' @return Double matrix like `latent`.
#' @noRd
working_residuals <- function(problem, parameters, latent) {
  # The noise only scales them, and one of 0 would make them infinite.
  problem$response$family$parameters[] <- parameters + (parameters == 0)
  call_core(cpp_likelihood, problem$response, latent)$slope
}

# Sample sizes that grow fourfold, from at most `first` to `count`.
growing_sizes <- function(count, first) {
  ceiling(count / 4^(max(0, ceiling(log(count / first, 4))):0))
}

# The rows on which a design's kernel may be centred: the first with each input.
centre_candidates <- function(problem, design) {
  if (is.null(design$kernel)) integer() else which(!duplicated(problem$group))
}

# The blocks of a model with no columns, from which a solver starts.
empty_blocks <- function(family) {
  block <- list(columns = integer(), alpha = double(), mean = double())
  rep(list(block), family$outputs)
}

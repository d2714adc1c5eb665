# nolint start: object_name_linter. It is a method.
#' @export
extend_fit.bayeskern_rvm <- function(fit, before) {
  training <- fit$training
  problem <- new_problem(training, fit$family)
  # A fit of format 1 goes on as it began.
  problem$textbook <- is.null(fit$calibration)
  design <- with_centres(fit$design, problem$x)
  problem$x <- design$centres

  search <- new_search(fit$control, fit$hyperprior, training, fit$family)
  # One of several outcomes is told the rows of the others' vectors.
  if (!is.null(fit$shared_rows) && !is_uncharged(problem, search)) {
    search$shared_rows <- fit$shared_rows
    search$sharing_price <- weight_charge
  }
  candidates <- centre_candidates(problem, design)
  if (is_small_step(fit, before)) {
    search$nearly_solved <- TRUE
    candidates <- candidates[problem$rows[candidates] > nrow(before$training$x)]
  }
  check_rvm_size(problem, design, search, candidates)

  start <- current_solution(fit, problem, before$family)
  choosing <- choosing_problem(problem, search)
  solution <- solve_with_charges(choosing, design, search, candidates, start)
  solution <- settle_rvm(choosing, design, search, solution)
  extended <- new_rvm(training, problem, design, solution)
  kept <- c("call", "control", "hyperprior")
  extended[kept] <- fit[kept]
  diagnose_rvm(extended, check_width = FALSE)
  frontier <- if (is_small_step(fit, before)) unmoved_frontier(fit, before)
  with_calibration(extended, problem, fit$calibration$kernel, frontier)
}
# nolint end

#' A fit's frontier, if the new rows lie within it as the old ones did
#'
#' @inheritParams extend_fit
#' @return List from `new_frontier()`, or `NULL`.
#' @noRd
unmoved_frontier <- function(fit, before) {
  frontier <- fit$calibration$frontier
  added <- take_rows(fit$training$x, -seq_len(nrow(before$training$x)))
  if (is.null(frontier) || nrow(added) == 0) {
    return(frontier)
  }
  if (mean(frontier_variance(frontier, added) > 0) < 0.1) frontier
}

#' Is it enough to search the new rows, briefly?
#'
#' @inheritParams extend_fit
#' @return `TRUE` or `FALSE`.
#' @noRd
is_small_step <- function(fit, before) {
  total <- function(fit) sum(fit$training$response$weights)
  fit$control$algorithm == "sequential" &&
    !identical(fit$control$candidates, "all") &&
    identical(fit$family$functions, before$family$functions) &&
    nobs(before) > most_scanned_candidates &&
    total(fit) <= (1 + small_step_share) * total(before)
}

#' An RVM's weights, as a start for a problem with more rows and classes
#'
#' @param fit A `bayeskern_rvm` whose `training` has the new rows.
#' @param problem List from `new_problem()`, for all its rows.
#' @param earlier A `bayeskern_family`. The one that its blocks were fitted for.
#' @return A list of `blocks` and `parameters`, as `solve_rvm()` takes it.
#' @noRd
current_solution <- function(fit, problem, earlier) {
  centres <- match(fit$centre_rows, problem$rows)
  standing <- standing_count(fit$design)
  columns <- c(seq_len(standing), standing + centres)
  blocks <- lapply(fit$blocks, function(block) {
    replace(block, "columns", list(columns[block$columns]))
  })
  # The logit of two classes is a softmax in which the first has no weights.
  places <- match(earlier$functions, fit$family$functions)
  list(
    blocks = replace(empty_blocks(fit$family), places, blocks),
    parameters = fit$family$parameters
  )
}

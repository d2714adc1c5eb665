# nolint start: object_name_linter. It is a method.
#' @export
extend_fit.bayeskern_rvm <- function(fit, before) {
  training <- fit$training
  problem <- new_problem(training, fit$family)
  design <- with_centres(fit$design, problem$x)
  problem$x <- design$centres

  search <- new_search(fit$control, fit$hyperprior, training, fit$family)
  candidates <- centre_candidates(problem, design)
  if (is_small_step(fit, before)) {
    search$nearly_solved <- TRUE
    candidates <- candidates[problem$rows[candidates] > nrow(before$training$x)]
  }
  check_rvm_size(problem, design, search, candidates)

  start <- current_solution(fit, problem, before$family)
  solution <- solve_rvm(problem, design, search, candidates, start)
  solution <- undo_discount(problem, design, search, solution)
  extended <- new_rvm(training, problem, design, solution)
  kept <- c("call", "control", "hyperprior")
  extended[kept] <- fit[kept]
  diagnose_rvm(extended, check_width = FALSE)
  extended
}
# nolint end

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

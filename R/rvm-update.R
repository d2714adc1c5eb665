# nolint start: object_name_linter. It is a method.
#' @export
extend_fit.bayeskern_rvm <- function(fit, before) {
  training <- fit$training
  calibration <- extended_calibration(fit, before)
  problem <- new_problem(training, fit$family)
  # A fit of format 1 goes on as it began.
  problem$textbook <- is.null(calibration)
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

  reference <- calibration[["reference"]]
  choosing <- choosing_problem(with_cut_points(problem, reference), search)
  start <- current_solution(fit, choosing, before$family)
  # R computes this argument only if the solver uses it.
  solution <- solve_with_charges(
    choosing, design, search, candidates, start,
    trial_score(new_comparison(reference, problem, training$blueprint), problem)
  )
  solution <- settle_rvm(choosing, design, search, solution)
  extended <- new_rvm(training, problem, design, solution)
  kept <- c("call", "control", "hyperprior")
  extended[kept] <- fit[kept]
  extended$calibration <- calibration
  diagnose_rvm(extended, check_width = FALSE)
  extended
}
# nolint end

#' Bring an RVM's reference process up to date with its rows
#'
#' It learns again once they have grown by more than a small step.
#'
#' @inheritParams extend_fit
#' @return List from `new_calibration()`; or `NULL` for a fit that has none.
#' @noRd
extended_calibration <- function(fit, before) {
  old <- fit$calibration
  if (is.null(old)) {
    return(NULL)
  }
  same <- identical(fit$family$functions, before$family$functions)
  if (same && nobs(fit) <= (1 + small_step_share) * old$rows) {
    old[["reference"]] <-
      without_training(with_rows(old[["reference"]], fit$training))
    return(old)
  }
  reference <- new_reference(old$kernel, fit$training, fit$family, fit)
  calibration <- new_calibration(old$kernel, reference, nobs(fit))
  if (is.null(reference)) calibration$ratio <- old[["ratio"]]
  calibration
}

# Is it enough to search the new rows, briefly?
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
  basis_end <- basis_size(fit$design)
  columns <- c(seq_len(basis_end), basis_end + centres)
  blocks <- lapply(fit$blocks, function(block) {
    replace(block, "columns", list(columns[block$columns]))
  })
  # The logit of two classes is a softmax in which the first has no weights.
  places <- match(earlier$functions, fit$family$functions)
  list(
    blocks = replace(empty_blocks(fit$family), places, blocks),
    parameters = problem$response$family$parameters
  )
}

# On few rows without noise, each row needs a vector. But no single one pays for
# its place while the rest of the outcome passes for noise, so the solver
# stalls. The scout (model-rvm-scout.R) can tell when that has happened.

#' Solve an RVM again at its scout's noise, if that is far smaller than its own
#'
#' @param best List from `learn_kernel()`.
#' @inheritParams learn_rvm
#' @return A list like `best`.
#' @noRd
past_stall <- function(best, problem, control, scout) {
  process <- noiseless_process(best, problem, scout$learned)
  if (is.null(process)) {
    return(best)
  }
  design <- best$design
  design$kernel <- with_scouted_values(design$kernel, process$kernel)
  candidates <- centre_candidates(problem, design)
  held <- problem
  held$response$family$parameters <- process$parameters
  held$response$family$learned[] <- FALSE
  solution <- unless_failed(solve_rvm(
    problem, design, control, candidates,
    solve_rvm(held, design, control, candidates)
  ))
  gains <- isTRUE(solution$log_evidence > best$solution$log_evidence)
  if (gains) list(design = design, solution = solution) else best
}

#' The process, if any, that finds a smooth function in what an RVM calls noise
#'
#' @inheritParams past_stall
#' @param learned List from `dense_search()` on the problem, or `NULL`.
#' @return List, a process; or `NULL`.
#' @noRd
noiseless_process <- function(best, problem, learned) {
  family <- problem$response$family
  if (is.null(learned) || !any(family$conjugate & family$learned) ||
    length(problem$rows) > most_stalled_rows) {
    return(NULL)
  }
  # With no vectors there is nothing to lose by the evidence's bold peak.
  columns <- gather_blocks(best$solution, "columns")
  empty <- all(columns <= standing_count(best$design))
  process <- (if (empty) learned$peak) %||% learned$process
  quiet <- noise_level(process) < collapsed_share * best$solution$parameters
  correlation <- neighbour_correlation(process$kernel, problem$x)
  if (quiet && correlation > least_neighbour_correlation) process
}

#' The mean correlation of a row with its nearest neighbour, under a kernel
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param x Double matrix of inputs.
#' @return A number.
#' @noRd
neighbour_correlation <- function(kernel, x) {
  gram <- kernel_values(kernel, with_kernel_features(kernel, x))
  scales <- sqrt(pmax(diag(gram), .Machine$double.xmin))
  diag(gram) <- 0
  mean(apply(gram / scales / rep(scales, each = nrow(x)), 1, max))
}

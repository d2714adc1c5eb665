#' Run a solver on a problem
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design whose centres include the candidates.
#' @param control List from `rvm_control()`, with the `hyperprior` and a
#'   `report` function or `NULL`. A `hasty` search is never exhaustive, nor is
#'   one that is `nearly_solved`, which one slow round ends. A `rough` solution
#'   needs `refit_posterior()` before it is reported. It ends at any
#'   `max_weights` for each latent function.
#'   Columns pay any `basis_price` and `vector_price`, in nats. If there are
#'   `shared_rows` of the training data, vectors there are free, and the others
#'   pay the `sharing_price` too.
#' @param candidates Integer vector. The centres that may enter the model.
#' @param start List. An earlier solution to start from, or `NULL`.
#' @return A list: `blocks` (for each latent function its `columns`, `alpha`,
#'   `mean` and covariance `root`), `parameters`, `log_likelihood`,
#'   `log_evidence`, `converged`, `trace`, the number of centres `searched`,
#'   whether that search was `exhaustive`, and whether it ended `full`.
#' @noRd
solve_rvm <- function(problem, design, control, candidates, start = NULL) {
  response <- problem$response
  if (!is.null(start)) response$family$parameters[] <- start$parameters
  basis_end <- basis_size(design)
  candidates <- candidate_pool(candidates, control)
  shared <- which(problem$rows %in% control$shared_rows)
  price <- sum(control$vector_price, control$sharing_price, 0)
  solver <- list(
    algorithm = control$algorithm,
    unsampled = setdiff(
      c(seq_len(basis_end), basis_end + shared), which(isTRUE(design$held_bias))
    ),
    sampled = basis_end + candidates,
    own_columns = own_candidates(problem, candidates, basis_end),
    exhaustive = !identical(control$candidates, "auto") ||
      control$algorithm == "reestimate" ||
      length(candidates) <= most_scanned_candidates,
    nearly_solved = isTRUE(control$nearly_solved),
    rough = isTRUE(control$rough),
    tolerance = control$tolerance,
    max_iterations = control$max_iterations,
    max_weights = control$max_weights %||% Inf,
    memory_limit = 1e9 * memory_limit(),
    unsampled_charges = c(
      (seq_len(basis_end) > design$intercept) * sum(control$basis_price, 0),
      replace(rep(price, max(shared, 0)), shared, 0)
    ),
    sampled_charge = price,
    shape = control$hyperprior[["shape"]],
    rate = control$hyperprior[["rate"]]
  )
  if (solver$nearly_solved || isTRUE(control$hasty)) solver$exhaustive <- FALSE
  if (!is.null(control$report)) {
    solver$report <- function(log_evidence, weights) {
      control$report(
        sprintf("%d weights, log evidence %.2f", weights, log_evidence)
      )
    }
  }
  blocks <- start$blocks %||% empty_blocks(response$family)
  if (isTRUE(design$held_bias)) {
    own <- blocks[[1]][c("columns", "alpha", "mean")]
    blocks[[1]] <- lapply(own, `[`, own$columns != 1)
  }
  sources <- bind_design(design, problem$x)
  solution <- call_core(cpp_rvm, sources, response, blocks, solver)
  finish <- if (response$family$conjugate) with_bounded_noise else in_turns
  solution <- finish(solution, sources, response, solver)
  # More iterations would not take a model past its most weights.
  solution$full <- weight_count(solution) > solver$max_weights * length(blocks)
  solution$converged <- solution$converged || solution$full
  c(solution, solver["exhaustive"])
}

#' Solve again if a learned noise has passed one of its bounds
#'
#' The best noise within its bounds is at that one.
#'
#' @param solution,solver Lists: the result and the settings of `cpp_rvm()`.
#' @param sources List from `bind_design()`.
#' @param response List from `encode_response()`.
#' @return A list like `solution`.
#' @noRd
with_bounded_noise <- function(solution, sources, response, solver) {
  allowed <- within_limits(solution$parameters, response$family)
  if (all(allowed == solution$parameters)) {
    return(solution)
  }
  response$family$parameters[] <- allowed
  response$family$learned[] <- FALSE
  call_core(cpp_rvm, sources, response, solution$blocks, solver)
}

#' Learn a family's own parameters, in turns with the solver
#'
#' @inheritParams with_bounded_noise
#' @return A list like `solution`.
#' @noRd
in_turns <- function(solution, sources, response, solver) {
  free <- which(response$family$learned)
  limits <- own_limits(response$family)
  most <- solver$max_iterations
  curvature <- diag(sum(response$weights) / 10, length(free))
  evidence <- function(point, near) {
    response$family$parameters[free] <- exp(point)
    blocks <- near$blocks %||% solution$blocks
    found <- call_core(cpp_family_evidence, sources, response, blocks)
    found$gradient <- found$gradient[free]
    c(found, list(value = found$log_evidence))
  }
  for (round in seq_len(if (length(free)) most_steps else 0)) {
    best <- ascend(
      evidence, log(solution$parameters[free]), limits, curvature,
      climbing_tolerance, most_steps, function(...) NULL
    )
    gain <- best$value - best$values[1]
    curvature <- best$curvature
    posterior <- c("blocks", "parameters", "log_likelihood", "log_evidence")
    solution[posterior] <- best[posterior]
    solver$max_iterations <- most - length(solution$trace$weights)
    if (gain < least_search_gain || solver$max_iterations < 1) break
    response$family$parameters[] <- best$parameters
    earlier <- solution$trace
    solution <- call_core(cpp_rvm, sources, response, best$blocks, solver)
    solution$trace <- Map(c, earlier, solution$trace)
  }
  solution
}

#' The candidate that is centred on each row's input
#'
#' @inheritParams solve_rvm
#' @param basis_end Integer. The number of columns before the kernel's.
#' @return Integer vector of columns of the design; empty unless every row has
#'   its own among the candidates.
#' @noRd
own_candidates <- function(problem, candidates, basis_end) {
  offered <- logical(max(problem$centre, candidates))
  offered[candidates] <- TRUE
  if (all(offered[problem$centre])) basis_end + problem$centre else integer()
}

# Narrow the candidates to the pool that `control` asks for.
candidate_pool <- function(candidates, control) {
  size <- pool_size(length(candidates), control)
  if (size == length(candidates)) {
    return(candidates)
  }
  candidates[sort(private_sample(length(candidates), size))]
}

# How many candidates a solver may search.
pool_size <- function(count, control) {
  pool <- control$candidates
  if (is.numeric(pool)) {
    min(count, pool)
  } else if (pool == "auto" && control$algorithm == "reestimate") {
    min(count, reestimation_pool)
  } else {
    count
  }
}

# Refuse a re-estimation too large for memory.
check_rvm_size <- function(problem, design, control, candidates) {
  if (control$algorithm == "sequential") {
    return(invisible())
  }
  count <- basis_size(design) + pool_size(length(candidates), control)
  check_memory(
    (3 * problem$response$family$outputs + 4) * count^2,
    sprintf("Re-estimation from %d candidates", as.integer(count)),
    "Use {.code algorithm = \"sequential\"}, or fewer {.arg candidates}."
  )
}

#' The posterior at a solution's columns and precisions
#'
#' @inheritParams solve_rvm
#' @param solution List from `solve_rvm()`.
#' @param gradient Logical. Add the evidence's `gradient` for the design's
#'   hyperparameters?
#' @return `solution`, with the posterior for this problem and design.
#' @noRd
refit_posterior <- function(problem, design, solution, gradient = FALSE) {
  problem$response$family$parameters[] <- solution$parameters
  posterior <- call_core(
    cpp_linear_posterior, bind_design(design, problem$x), problem$response,
    solution$blocks, gradient
  )
  solution[names(posterior)] <- posterior
  solution
}

#' A solution's latent functions at a problem's rows
#'
#' @inheritParams refit_posterior
#' @return Double matrix with a column for each function.
#' @noRd
solution_latent <- function(problem, design, solution) {
  sources <- bind_design(design, problem$x)
  call_core(cpp_linear_latent, sources, solution$blocks, FALSE)$mean
}

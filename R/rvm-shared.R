# RVMs for several outcomes share a kernel, and draw on one set of vectors. Each
# has its own weights, precisions and noise.

#' Learn RVMs that share a kernel and their vectors
#'
#' Each is first learned alone. Then a vector that no other outcome uses must
#' pay, at a price that rises until they need clearly fewer than they did alone.
#'
#' @param jobs List of lists from `prepare_rvm()`.
#' @return List of lists from `learn_lone_rvm()`.
#' @noRd
learn_shared_rvms <- function(jobs) {
  alone <- lapply(jobs, learn_lone_rvm)
  kernel <- shared_kernel(jobs, alone)
  jobs <- Map(function(job, own) {
    job$design["kernel"] <- list(kernel)
    job$problem <- choosing_problem(job$problem, job$search)
    c(job, score = trial_score(own$compare, job$problem))
  }, jobs, alone)
  jobs <- Map(with_better_kernel, widened_together(jobs), alone)
  solutions <- lapply(jobs, `[[`, "solution")
  used <- function(solutions, outcomes = seq_along(jobs)) {
    unique(unlist(Map(vector_rows, jobs[outcomes], solutions[outcomes])))
  }
  most <- shared_vector_ratio * length(used(lapply(alone, `[[`, "solution")))
  first <- jobs[[1]]
  for (price in sharing_prices[!is_uncharged(first$problem, first$search)]) {
    for (k in seq_along(jobs)) {
      terms <- list(shared_rows = used(solutions, -k), sharing_price = price)
      solutions[[k]] <- solve_job(jobs[[k]], terms, solutions[[k]])
    }
    if (length(used(solutions)) <= max(most, 1)) break
  }
  Map(function(job, solution, learned) {
    solution <- settle_rvm(job$problem, job$design, job$search, solution)
    replace(learned, c("design", "solution"), list(job$design, solution))
  }, jobs, solutions, alone)
}

#' Solve several RVMs, under a kernel that widens while they gain together
#'
#' @param jobs List of lists from `prepare_rvm()`, each with the function from
#'   `trial_score()` as its `score`.
#' @return `jobs`, each with that kernel and its `solution`.
#' @noRd
widened_together <- function(jobs) {
  solve <- function(jobs, factor) {
    jobs <- lapply(jobs, function(job) {
      if (factor != 1) job$design <- stretched(job$design, factor)
      replace(job, "solution", list(solve_job(job)))
    })
    scores <- lapply(jobs, function(job) job$score(job$design, job$solution))
    list(jobs = jobs, score = sum(unlist(scores)))
  }
  best <- solve(jobs, 1)
  first <- jobs[[1]]
  if (any(learned_widths(first$design$kernel)) && !first$problem$textbook) {
    best <- walk_ladder(best, function(trial) solve(trial$jobs, sqrt(2)), 1)
  }
  best$jobs
}

# Give a job back the RVM that it learned alone, if sharing serves it badly.
with_better_kernel <- function(job, own) {
  gain <- job$score(own$design, own$solution) -
    job$score(job$design, job$solution)
  if (needs_own_kernel(gain, job$design$kernel)) {
    job[c("design", "solution")] <- own[c("design", "solution")]
  }
  job
}

# The result of `solve_rvm()` for a job, with more `terms` in its control.
solve_job <- function(job, terms = NULL, start = NULL) {
  solve_with_charges(
    job$problem, job$design, c(job$search, terms),
    centre_candidates(job$problem, job$design), start, job$score
  )
}

# The training rows on which a solution has its vectors.
vector_rows <- function(job, solution) {
  centres <- gather_blocks(solution, "columns") - basis_size(job$design)
  job$problem$rows[centres[centres > 0]]
}

#' The narrowest kernel that several RVMs might share
#'
#' A kernel that is too narrow for an outcome costs it some vectors, but one
#' that is too wide costs it accuracy. So each lengthscale is the least that
#' any found alone. The rest is as for the outcome with the clearest signal.
#'
#' @inheritParams learn_shared_rvms
#' @param found List with the result of `learn_lone_rvm()` for each job.
#' @return A prepared `bayeskern_kernel` with all its values, or `NULL`.
#' @noRd
shared_kernel <- function(jobs, found) {
  kernel <- jobs[[1]]$design$kernel
  if (!is_learned(kernel)) {
    return(kernel)
  }
  # A factor stays out only if every outcome has left it out.
  kernels <- lapply(found, function(learned) learned$design$kernel)
  if (length(unique(lapply(kernels, `[[`, "columns"))) == 1) {
    kernel <- kernels[[1]]
  }
  signals <- unlist(Map(function(learned, job) {
    found_signal(list(value = charged(learned$solution)), job$problem)
  }, found, jobs))
  # A constant outcome has no signal to measure.
  signals[!is.finite(signals)] <- -Inf
  values <- lapply(kernels, function(kernel) kernel_parameters(kernel)$value)
  clearest <- values[[which.max(signals)]]
  least <- do.call(pmin, c(list(clearest), values[signals > decisive_gain]))
  with_parameters(kernel, ifelse(learned_widths(kernel), least, clearest))
}

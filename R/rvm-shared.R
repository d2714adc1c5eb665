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
  jobs <- Map(function(job, learned) {
    job$design["kernel"] <- list(kernel)
    job$problem <- choosing_problem(job$problem, job$search)
    c(job, score = trial_score(learned$compare, job$problem))
  }, jobs, alone)
  best <- with_own_kernels(widened_together(jobs), alone)
  jobs <- best$jobs
  solutions <- best$solutions
  used <- function(solutions, outcomes = seq_along(jobs)) {
    unique(unlist(Map(vector_rows, jobs[outcomes], solutions[outcomes])))
  }
  most <- shared_vector_ratio * length(used(lapply(alone, `[[`, "solution")))
  first <- jobs[[1]]
  for (price in sharing_prices[!is_uncharged(first$problem, first$search)]) {
    for (k in seq_along(jobs)) {
      terms <- list(shared_rows = used(solutions, -k), sharing_price = price)
      solutions[[k]] <- solve_shared(jobs[[k]], terms, solutions[[k]])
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
#' @param jobs List of lists from `prepare_rvm()`, each with its `score`.
#' @return A list of the `jobs` with that kernel, their `solutions`, and the sum
#'   of their scores.
#' @noRd
widened_together <- function(jobs) {
  solve <- function(jobs) {
    solutions <- lapply(jobs, function(job) solve_job(job, job$search, NULL))
    score <- function(job, solution) job$score(job$design, solution)
    total <- sum(mapply(score, jobs, solutions))
    list(jobs = jobs, solutions = solutions, score = total)
  }
  if (!any(learned_widths(jobs[[1]]$design$kernel)) ||
    jobs[[1]]$problem$textbook) {
    return(solve(jobs))
  }
  walk_ladder(solve(jobs), patience = 1, function(trial) {
    solve(lapply(trial$jobs, function(job) {
      replace(job, "design", list(stretched(job$design, sqrt(2))))
    }))
  })
}

#' Give back its own design to each outcome that the shared one serves badly
#'
#' @param shared List from `widened_together()`.
#' @param alone List with the result of `learn_lone_rvm()` for each job.
#' @return List like `shared`.
#' @noRd
with_own_kernels <- function(shared, alone) {
  for (k in seq_along(alone)) {
    job <- shared$jobs[[k]]
    own <- alone[[k]]
    gain <- job$score(own$design, own$solution) -
      job$score(job$design, shared$solutions[[k]])
    if (needs_own_kernel(gain, job$design$kernel)) {
      shared$jobs[[k]]$design <- own$design
      shared$solutions[[k]] <- own$solution
    }
  }
  shared
}

#' The training rows on which a solution has its vectors
#'
#' @param job List from `prepare_rvm()`.
#' @param solution List from `solve_rvm()`.
#' @return Integer vector.
#' @noRd
vector_rows <- function(job, solution) {
  centres <- gather_blocks(solution, "columns") - standing_count(job$design)
  job$problem$rows[centres[centres > 0]]
}

#' Solve one outcome's RVM under its job's kernel
#'
#' @inheritParams vector_rows
#' @inheritParams solve_rvm
#' @return List from `solve_rvm()`.
#' @noRd
solve_job <- function(job, control, start) {
  candidates <- centre_candidates(job$problem, job$design)
  solve_with_charges(
    job$problem, job$design, control, candidates, start, job$score
  )
}

#' Solve it again, in the light of the other outcomes' vectors
#'
#' A price on the first vectors can stall a solver, and an earlier solution can
#' cling to its own. So it starts both afresh and from that.
#'
#' @inheritParams vector_rows
#' @param terms List of the `shared_rows` and the `sharing_price`.
#' @return List from `solve_rvm()`.
#' @noRd
solve_shared <- function(job, terms, solution) {
  tried <- lapply(list(solution, NULL), function(start) {
    solve_job(job, c(job$search, terms), start)
  })
  scores <- vapply(tried, function(solution) {
    own <- setdiff(vector_rows(job, solution), terms$shared_rows)
    solution$log_evidence - terms$sharing_price * length(own)
  }, 0)
  tried[[which.max(scores)]]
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
  least <- do.call(pmin, c(list(clearest), values[signals > least_signal]))
  with_parameters(kernel, ifelse(learned_widths(kernel), least, clearest))
}

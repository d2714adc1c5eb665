# RVMs for several outcomes share a kernel, and draw on one set of vectors. Each
# has its own weights, precisions and noise.

#' Learn RVMs that share a kernel and their vectors
#'
#' @param jobs List of lists from `prepare_rvm()`.
#' @return List of lists from `learn_rvm()`.
#' @noRd
learn_shared_rvms <- function(jobs) {
  kernel <- shared_kernel(jobs)
  jobs <- lapply(jobs, function(job) {
    job$design["kernel"] <- list(kernel)
    job$problem <- choosing_problem(job$problem, job$search)
    job
  })
  solutions <- rows <- vector("list", length(jobs))
  for (k in rep(seq_along(jobs), sharing_rounds)) {
    job <- jobs[[k]]
    terms <- sharing_terms(rows[-k], job$problem$textbook, job$search)
    solutions[[k]] <- solve_shared(job, c(job$search, terms), solutions[[k]])
    rows[k] <- list(vector_rows(job, solutions[[k]]))
  }
  Map(function(job, solution) {
    solution <- settle_rvm(job$problem, job$design, job$search, solution)
    list(design = job$design, solution = solution)
  }, jobs, solutions)
}

#' What an outcome's solver is told about the vectors of the others
#'
#' @param rows List of integer vectors. The training rows that they use.
#' @param textbook Logical. Is the model the textbook's?
#' @param control List from `rvm_control()`, or `NULL` for another model.
#' @return A list of settings for `solve_rvm()`, or `NULL`.
#' @noRd
sharing_terms <- function(rows, textbook, control) {
  if (!is.null(control) && !is_uncharged(list(textbook = textbook), control)) {
    list(shared_rows = unique(unlist(rows)), sharing_price = sharing_price)
  }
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

#' Solve one outcome's RVM, in the light of the others' vectors
#'
#' A price on the first vectors can stall a solver, and an earlier solution can
#' cling to its own. So it starts both afresh and from a solution at no price.
#'
#' @inheritParams vector_rows
#' @param control List, as for `solve_rvm()`.
#' @param earlier List from `solve_rvm()`, or `NULL`.
#' @return List from `solve_rvm()`.
#' @noRd
solve_shared <- function(job, control, earlier) {
  candidates <- centre_candidates(job$problem, job$design)
  solve <- function(control, start) {
    solve_with_charges(job$problem, job$design, control, candidates, start)
  }
  earlier <- earlier %||% solve(job$search, NULL)
  if (is.null(control$sharing_price)) {
    return(earlier)
  }
  tried <- lapply(list(earlier, NULL), solve, control = control)
  scores <- vapply(tried, function(solution) {
    own <- setdiff(vector_rows(job, solution), control$shared_rows)
    solution$log_evidence - sharing_price * length(own)
  }, 0)
  tried[[which.max(scores)]]
}

#' The kernel under which several RVMs are best together
#'
#' Its widths move along the usual ladder, by the sum of the trials' scores. Any
#' more that it learns comes from processes on a sample, as from a scout.
#'
#' @inheritParams learn_shared_rvms
#' @return A prepared `bayeskern_kernel` with all its values, or `NULL`.
#' @noRd
shared_kernel <- function(jobs) {
  first <- jobs[[1]]
  kernel <- first$design$kernel
  if (!is_learned(kernel)) {
    return(kernel)
  }
  kernels <- starting_kernels(kernel, first$problem$x)
  trials <- joint_trials(jobs, kernels[[length(kernels)]])
  if (!has_one_width(kernel) && is_same_form(kernel, first$dense)) {
    kernels <- list(with_scouted_values(kernel, scouted_shape(jobs)))
  }
  ends <- lapply(kernels, function(kernel) {
    start <- trials$solve(list(kernel = kernel))
    widths <- learned_widths(kernel)
    if (any(widths)) search_width(trials, start, widths, TRUE) else start
  })
  best_trial(ends)$design$kernel
}

#' The kernel that dense processes share, on a sample of the rows
#'
#' @inheritParams learn_shared_rvms
#' @return A prepared `bayeskern_kernel` with all its values.
#' @noRd
scouted_shape <- function(jobs) {
  scouts <- lapply(jobs, function(job) {
    problem <- first_rows(job$problem, scouted_share * most_judged_rows)
    problem$x <- with_kernel_features(job$dense, problem$x)
    process <- new_process(problem, NULL, NULL, job$training$blueprint)
    process$kernel <- job$dense
    list(process = process, problem = problem, control = gp_control())
  })
  learn_shared_processes(scouts)[[1]]$process$kernel
}

#' Trials in which every outcome is solved under one kernel
#'
#' @inheritParams learn_shared_rvms
#' @inheritParams new_trials
#' @return A list like that from `new_trials()`. Of a design, only the `kernel`
#'   is read, and a solution has the outcomes' as its `parts`.
#' @noRd
joint_trials <- function(jobs, typical) {
  each <- lapply(jobs, function(job) {
    rows <- sort(utils::head(search_order(job$problem), 2 * first_search_rows))
    candidates <- centre_candidates(job$problem, job$design)
    new_trials(job$problem, rows, candidates, job$search, typical)
  })
  replace(each[[1]], "solve", list(function(design, start = NULL) {
    tried <- lapply(seq_along(jobs), function(k) {
      own <- replace(jobs[[k]]$design, "kernel", design["kernel"])
      each[[k]]$solve(own, start$parts[[k]])
    })
    parts <- lapply(tried, `[[`, "solution")
    blocks <- do.call(c, lapply(parts, `[[`, "blocks"))
    list(
      design = design, solution = list(parts = parts, blocks = blocks),
      score = sum(vapply(tried, `[[`, 0, "score"))
    )
  }))
}

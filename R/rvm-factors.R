# Under one lengthscale, rows of different levels are far apart. A factor with
# many levels then splits the rows into small groups, and each group needs
# vectors of its own even if the factor has no effect. So an RVM is first fitted
# without such factors, and takes only those that its residuals ask for.

# Each row is compared with at most this many others of its level.
most_level_partners <- 8

#' Learn an RVM with only those of its coded factors that it needs
#'
#' @param job List from `prepare_rvm()`.
#' @param learn Function of a job that gives the result of `learn_rvm()`.
#' @return Such a result. Its kernel's `columns` leave out the other factors.
#' @noRd
learn_with_needed_factors <- function(job, learn) {
  kernel <- job$design$kernel
  problem <- job$problem
  if (!may_drop_factors(kernel, problem, job$search)) {
    return(learn(job))
  }
  blueprint <- job$training$blueprint
  inputs <- input_layout(problem$x, blueprint)$input
  without <- function(places) {
    kernel <- without_codes(kernel, places, inputs)
    job$design$kernel <- prepare_kernel(kernel, problem$x, blueprint)
    job$problem$x <- job$design$centres <-
      with_kernel_features(job$design$kernel, problem$x)
    job$reference_kernel <-
      reference_kernel(free_scale(kernel), problem$x, blueprint)
    job
  }
  factors <- utils::tail(kernel$places, kernel$coded)
  fewer <- without(factors)
  plain <- learn(fewer)
  agreements <- level_agreements(fewer$problem, plain, factors)
  idle <- factors[agreements < least_agreement]
  if (length(idle) == length(factors)) {
    return(plain)
  }
  if (length(idle) > 0) job <- without(idle)
  full <- learn(job)
  if (is_misled(full$reference, plain$reference)) {
    full[c("design", "solution")] <-
      learn_rvm(job$problem, job$design, job$search, full$reference)
  }
  if (charged(full$solution) > charged(plain$solution)) full else plain
}

# Take the coded factors at some `places` out of a kernel. A map keeps all its
# columns, so it is the leaf after it that then reads fewer.
without_codes <- function(kernel, places, inputs) {
  kept <- !kernel$places %in% places
  if (is.null(kernel$map)) {
    kernel$columns <- unique(inputs[kernel$places[kept]])
    return(kernel)
  }
  rank <- max(NCOL(kernel$map$projection) - length(kept), 0)
  with_joint(kernel, list(columns = which(c(rep(TRUE, rank), kept))))
}

# Does a process do worse with some factors than without? It does if only a few
# levels matter. It is then no guide to the width, and the RVM's own evidence
# must decide.
is_misled <- function(with, without) {
  isTRUE(with$log_evidence < without$log_evidence)
}

# Is a kernel learned, with coded factors beside other inputs?
may_drop_factors <- function(kernel, problem, control) {
  isTRUE(kernel$coded < length(kernel$places)) && any(learned_widths(kernel)) &&
    !is_uncharged(problem, control)
}

#' How strongly the residuals of rows with the same level agree
#'
#' A level may shift all its rows, or bend the function. So the products of
#' residuals are summed as they are, and also by how close the two rows lie.
#'
#' @param problem List from `new_problem()`.
#' @param learned List from `learn_rvm()`, without the factors.
#' @param factors Integer vector. Their columns of the inputs.
#' @return A double vector with the larger sum of each, in standard errors.
#' @noRd
level_agreements <- function(problem, learned, factors) {
  solution <- learned$solution
  latent <- solution_latent(problem, learned$design, solution)
  residuals <- working_residuals(problem, solution$parameters, latent)
  residuals <- residuals / max(abs(residuals), .Machine$double.xmin)
  # That of the product of two rows' residuals, if they are any two rows.
  chance_variance <- sum((crossprod(residuals) / nrow(residuals))^2)
  x <- problem$x
  kernel <- with_starting_values(without_starts(learned$design$kernel), x)
  vapply(factors, function(place) {
    pairs <- level_pairs(x[, place])
    sides <- function(values) lapply(pairs, take_rows, value = values)
    products <- rowSums(do.call(`*`, unname(sides(residuals))))
    bound <- do.call(bind_kernel, c(list(kernel), sides(x)))
    closeness <- call_core(cpp_kernel_diagonal, as_sources(list(bound)))
    weights <- cbind(closeness^0, closeness)
    errors <- sqrt(chance_variance * colSums(weights^2))
    max(colSums(weights * products) / errors, 0, na.rm = TRUE)
  }, 0)
}

#' Pairs of rows that have the same level
#'
#' @param codes Double vector with the code of each row's level.
#' @return A list of two integer vectors, `left` and `right`.
#' @noRd
level_pairs <- function(codes) {
  shuffled <- private_sample(length(codes))
  sorted <- shuffled[order(codes[shuffled])]
  left <- rep(sorted, most_level_partners)
  lags <- rep(seq_len(most_level_partners), each = length(codes))
  right <- sorted[seq_along(sorted) + lags]
  same <- which(codes[left] == codes[right])
  list(left = left[same], right = right[same])
}

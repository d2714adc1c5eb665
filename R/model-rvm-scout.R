# An RVM's evidence has an optimum for every set of vectors, so its gradient
# cannot lead a kernel far. A Gaussian process's evidence is smooth, and its
# search knows how to start. So a process on a sample of the rows, the *scout*,
# goes ahead. On few rows it is the judge (model-rvm-judge.R) too.

# A scout may lead an RVM to pass through every row only if, on average, a row
# has this correlation with its nearest neighbour. With less, that is just noise.
least_neighbour_correlation <- 0.45

#' Find where an RVM's search should start
#'
#' @param design List. The RVM's design.
#' @param dense A `bayeskern_kernel` from `judge_kernel()`, or `NULL`.
#' @param problem List from `new_problem()`.
#' @param blueprint List from `new_blueprint()`.
#' @return A list, which may have: a `kernel` to start from, and whether its
#'   shape is `settled`, so that only a common width is left to learn; and what
#'   a scout `learned` from all the rows.
#' @noRd
new_scout <- function(design, dense, problem, blueprint) {
  kernel <- design$kernel
  count <- sum(kernel_parameters(kernel)$learned)
  rows <- length(problem$rows)
  most <- most_judged_rows / problem$response$family$outputs
  if (count == 0 || !is_same_form(kernel, dense)) {
    return(list())
  }
  if (needs_validated_widths(kernel, problem)) {
    return(list(kernel = with_validated_widths(kernel, problem), settled = TRUE))
  }
  if (has_one_width(kernel)) {
    judged <- rows <= most && is.null(design$basis) && !problem$textbook
    return(list(
      learned = if (judged) unless_failed(dense_search(dense, problem, blueprint))
    ))
  }
  if (rows > most) {
    problem <- problem_rows(problem, utils::head(search_order(problem), most))
  }
  learned <- unless_failed(dense_search(dense, problem, blueprint))
  if (is.null(learned)) {
    return(list())
  }
  # The RVM's own gradient would fit the noise of few rows, or of labels.
  unsure <- rows <= getOption("few", rows_per_hyperparameter) * count ||
    !problem$response$family$conjugate
  list(
    kernel = with_scouted_values(kernel, learned$process$kernel),
    settled = rows <= most && unsure && !problem$textbook,
    learned = if (rows <= most && is.null(design$basis)) learned
  )
}

#' Is a lone lengthscale all that a kernel learns?
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @return `TRUE` or `FALSE`.
#' @noRd
has_one_width <- function(kernel) {
  sum(kernel_parameters(kernel)$learned) == 1 && any(learned_widths(kernel))
}

#' Has a judge's kernel the RVM's own parts?
#'
#' @param kernel A prepared `bayeskern_kernel`. The RVM's.
#' @inheritParams new_scout
#' @return `TRUE` or `FALSE`.
#' @noRd
is_same_form <- function(kernel, dense) {
  types <- function(kernel) vapply(leaves(kernel), `[[`, "", "type")
  identical(types(kernel), utils::tail(types(dense), length(types(kernel))))
}

#' Give an RVM's kernel the values that a process has learned
#'
#' The RVM holds the kernel's overall scale, so the variances of a sum's terms
#' carry over as ratios.
#'
#' @inheritParams is_same_form
#' @param found A `bayeskern_kernel` of the same form, with all its values.
#' @return An object like `kernel`.
#' @noRd
with_scouted_values <- function(kernel, found) {
  own <- kernel_parameters(kernel)
  last <- function(values) utils::tail(values, length(own$value))
  values <- last(kernel_parameters(found)$value)
  powers <- last(variance_powers(without_starts(found)))
  anchor <- match(TRUE, powers > 0 & !own$learned)
  if (!is.na(anchor)) {
    factor <- own$value[anchor] / values[anchor]
    values <- values * factor^(powers / powers[anchor])
  }
  with_parameters(kernel, ifelse(own$learned, values, own$value))
}

#' Solve an RVM again at its scout's noise, if that is far smaller than its own
#'
#' On few rows without noise, each row needs a vector. No single one pays for its
#' place while the rest of the outcome passes for noise, so the solver stalls.
#'
#' @param best List from `learn_kernel()`.
#' @inheritParams learn_rvm
#' @return A list like `best`.
#' @noRd
past_stall <- function(best, problem, control, scout) {
  if (is.null(scout$learned) || !any(problem$response$family$learned)) {
    return(best)
  }
  # With no vectors there is nothing to lose by the evidence's bold peak.
  empty <- all(gather_blocks(best$solution, "columns") <= standing_count(best$design))
  process <- (if (empty) scout$learned$peak) %||% scout$learned$process
  if (noise_level(process) > collapsed_share * best$solution$parameters ||
    neighbour_correlation(process$kernel, problem$x) < least_neighbour_correlation) {
    return(best)
  }
  design <- best$design
  design$kernel <- with_scouted_values(design$kernel, process$kernel)
  candidates <- centre_candidates(problem, design)
  held <- problem
  held$response$family[c("parameters", "learned")] <- list(process$parameters, FALSE)
  solution <- unless_failed(solve_rvm(
    problem, design, control, candidates,
    solve_rvm(held, design, control, candidates)
  ))
  gains <- isTRUE(solution$log_evidence > best$solution$log_evidence)
  if (gains) list(design = design, solution = solution) else best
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

# Where a model does not search for the smoothness itself, a process chooses it
# first: in an RVM, in kernel ridge regression, and for several outcomes.

# It conditions on neighbours beyond so many rows.
most_smoothness_rows <- 500

#' Hold each smoothness that a kernel is to learn at its likeliest value
#'
#' @param kernel A `bayeskern_kernel` that is not yet prepared, or `NULL`.
#' @param problems List of lists from `new_problem()`, whose evidence is summed.
#' @param blueprint List from `new_blueprint()`.
#' @return An object like `kernel`.
#' @noRd
with_learned_smoothness <- function(kernel, problems, blueprint) {
  if (!any(learns_smoothness(kernel))) {
    return(kernel)
  }
  choices <- smoothness_choices(kernel)
  evidence <- vapply(choices, function(choice) {
    held <- with_smoothness(kernel, choice, held = TRUE)
    if (!has_free_scale(held)) held <- free_scale(held)
    sum(vapply(problems, function(problem) {
      learned_alone(held, working_problem(problem), blueprint)$value
    }, 0))
  }, 0)
  with_smoothness(kernel, choices[[which.max(evidence)]], held = TRUE)
}

# The result of `learn_process()` for a regression with a kernel of free scale.
learned_alone <- function(kernel, problem, blueprint) {
  many <- length(problem$rows) > most_smoothness_rows
  process <- new_process(
    problem, NULL, NULL, blueprint, if (many) default_neighbours
  )
  kernel <- with_smoothness(kernel, smoothness_choices(kernel)[[1]])
  process$kernel <- prepare_kernel(
    hold_scale(kernel, overall = FALSE), problem$x, blueprint
  )
  problem$x <- with_kernel_features(process$kernel, problem$x)
  learn_process(process, problem, gp_control())
}

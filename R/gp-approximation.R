# Whether a process is exact or approximate.

# An exact regression learns in a few seconds on this many rows.
most_exact_rows <- 2500

# A process that only serves another model is `auxiliary`. It is exact on fewer
# rows, and may take fewer neighbours and inducing inputs.
most_auxiliary_exact_rows <- 800

# Check the `neighbours` argument.
check_neighbours <- function(neighbours) {
  usable <- is.numeric(neighbours) && length(neighbours) == 1 &&
    isTRUE(neighbours >= 1 && neighbours == round(neighbours))
  check_argument(
    is.null(neighbours) || usable, neighbours, "neighbours",
    "NULL, a whole number from 1, or Inf"
  )
}

#' Choose between the exact process, inducing inputs and neighbours
#'
#' @param problem List from `new_problem()`.
#' @param settings List with the `inducing`, `neighbours` and `inference` of
#'   `gaussian_process()`, its `kernel`, and whether it is `auxiliary`.
#' @return A list: `inducing` and `neighbours`, each `NULL` if there are none;
#'   whether `all_inducing` inputs are the distinct ones; and whether the choice
#'   was `automatic`.
#' @noRd
choose_approximation <- function(problem, settings) {
  count <- settings$neighbours
  places <- max(problem$group)
  automatic <- is.null(count) && is.null(settings$inducing) && !problem$textbook
  all_inducing <- induces_replicates(problem, settings)
  pooled <- all_inducing || pools_rows(problem)
  rows <- if (pooled) places else length(problem$rows)
  if (automatic && !is_exact_quick(problem, rows, settings)) {
    count <- automatic_neighbours(problem$response$family, settings)
  }
  if (isTRUE(count > most_neighbours)) {
    if (count < places - 1) {
      abort(
        "argument", "{.arg neighbours} can be at most {most_neighbours}.",
        "For more accuracy add {.arg inducing} inputs, or give {.code Inf}."
      )
    }
    # What inducing inputs leave is then modelled exactly too.
    settings$inducing <- count <- NULL
  }
  all_inducing <- all_inducing && is.null(count)
  list(
    inducing = if (all_inducing) places else settings$inducing,
    neighbours = count, all_inducing = all_inducing, automatic = automatic
  )
}

# Sites take many sweeps, each of which costs the cube of the neighbours. So an
# auxiliary process that has sites takes half as many.
automatic_neighbours <- function(family, settings) {
  default_neighbours / (1 + (isTRUE(settings$auxiliary) && !family$conjugate))
}

# Does an exact process on so many rows take only a few seconds? Other families
# than the Gaussian factorise about four times as often, and do so for each
# latent function. Each smoothness takes a search of its own.
is_exact_quick <- function(problem, rows, settings) {
  family <- problem$response$family
  factorisations <- if (family$conjugate) 1 else 4 * family$outputs
  searches <- length(smoothness_choices(settings$kernel))
  most <- most_exact_rows
  # Several classes take neighbours, which keep their functions independent.
  if (isTRUE(settings$auxiliary)) {
    most <- most_auxiliary_exact_rows * (family$outputs == 1)
  }
  searches * factorisations * rows^3 <= most^3
}

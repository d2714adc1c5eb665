# Choosing hyperparameters by the error on rows that were held out.

#' Estimate the noise from the residuals of a linear smoother
#'
#' @param errors Number. Their weighted sum of squares.
#' @param freedom Number. The rows less the effective parameters.
#' @param least Number. A floor.
#' @return The noise's sd; `NaN` if the smoother passes through every row.
#' @noRd
residual_scale <- function(errors, freedom, least = 0) {
  if (freedom < 0.01) NaN else max(sqrt(errors / freedom), least)
}

#' A kernel's starting values, each with several multiples of its lengthscales
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param x Double matrix of training inputs.
#' @param octaves Double vector. The base 2 logarithms of the multiples.
#' @return List of double vectors, laid out as by `kernel_parameters()`.
#' @noRd
starting_ladder <- function(kernel, x, octaves) {
  widths <- learned_widths(kernel)
  starts <- lapply(starting_kernels(kernel, x), function(start) {
    values <- kernel_parameters(start)$value
    lapply(octaves, function(octave) values * 2^(octave * widths))
  })
  unique(unlist(starts, recursive = FALSE))
}

#' Minimise a loss over some positive hyperparameters
#'
#' @param loss Function of a double vector of hyperparameters.
#' @param starts List of such vectors. The search descends from the best.
#' @param free Logical vector. Which elements may move.
#' @param rough_loss Function like `loss` that ranks the starts at less cost.
#' @return A list of the best `values`, and whether the search `converged`.
#' @noRd
minimise_loss <- function(loss, starts, free, rough_loss = loss) {
  if (!any(free)) {
    return(list(values = starts[[1]], converged = TRUE))
  }
  start <- starts[[which.min(vapply(starts, rough_loss, 0))]]
  moved <- function(steps) replace(start, free, start[free] * exp(steps))
  # On a log scale the tolerance does not depend on the outcome's unit.
  height <- function(steps) -log(loss(moved(steps)) + .Machine$double.xmin)
  best <- ascend(
    with_differences(height), double(sum(free)), list(lower = -7, upper = 7),
    curvature = diag(0.02, sum(free)), tolerance = 1e-6, max_steps = 200,
    report = function(...) NULL
  )
  if (!best$converged) {
    warn(
      "convergence", "The search for the hyperparameters had not converged.",
      "Hold some of them, or start them with {.fn learn}."
    )
  }
  list(values = moved(best$point), converged = best$converged)
}

#' Start the design of a smoother, centred on every row of a problem
#'
#' @param kernel A `bayeskern_kernel`.
#' @param problem List from `new_problem()`.
#' @param blueprint List from `new_blueprint()`.
#' @return List. A design whose kernel has all its values.
#' @noRd
smoother_design <- function(kernel, problem, blueprint) {
  design <- new_design(hold_scale(kernel), NULL, problem$x, blueprint)
  typical <- with_starting_values(design$kernel, design$centres)
  starts <- period_starts(
    design$kernel, design$centres, problem$response$y,
    kernel_parameters(typical)$value
  )
  design$kernel <- with_parameters(typical, starts[[1]])
  design
}

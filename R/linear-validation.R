# Choosing hyperparameters by the error on rows that were held out.

# Give the fit of a linear smoother its noise and log likelihood, from its
# weighted sum of squared `errors` and its effective number of `parameters`. The
# noise is `NaN` if the smoother passes through every row.
with_smoother_noise <- function(fit, errors, parameters) {
  response <- fit$training$response
  total <- sum(response$weights)
  freedom <- total - parameters
  rounding <- 1e-15 * fit$family$unit * fit$family$noise_unit
  fit$family$parameters[] <-
    if (freedom < 0.01) NaN else max(sqrt(errors / freedom), rounding)
  fit$effective_parameters <- parameters
  fit$log_likelihood <-
    gaussian_log_likelihood(errors, total) + log_precision(response)
  fit
}

# A list of starting values for a kernel's hyperparameters: each of its usual
# starts, with the lengthscales multiplied by each of 2^`octaves`.
starting_ladder <- function(kernel, x, octaves) {
  widths <- learned_widths(kernel)
  starts <- lapply(starting_kernels(kernel, x), function(start) {
    values <- kernel_parameters(start)$value
    lapply(octaves, function(octave) values * 2^(octave * widths))
  })
  unique(unlist(starts, recursive = FALSE))
}

# Minimise a loss over the `free` elements of a vector of positive numbers, from
# the start that has the least `rough_loss`. The result has the best `values`,
# and says whether the search `converged`.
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

# The design of a smoother, with a centre at every row of a problem and a
# starting value for every hyperparameter.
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

# Give a smoother the kernel that has the least `loss`, a function of a kernel.
with_best_kernel <- function(fit, x, loss) {
  kernel <- fit$design$kernel
  best <- minimise_loss(
    function(values) loss(with_parameters(kernel, values)),
    starting_ladder(kernel, x, 3:-8), kernel_parameters(kernel)$learned
  )
  fit$design$kernel <- with_parameters(kernel, best$values)
  replace(fit, "converged", best$converged)
}

# The weight that each row of a problem keeps when one observation is left out.
kept_weights <- function(problem) {
  problem$weights * (1 - 1 / problem$observations)
}

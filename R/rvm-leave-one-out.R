# An RVM chose its vectors with every row, so a row that is left out of the
# weights alone still flatters it. Here they are also chosen without that row.

# The vectors are chosen without each of so many folds.
selection_folds <- 5

#' The posterior at each training row, from vectors that were chosen without it
#'
#' @param fit A `bayeskern_rvm` with its training rows.
#' @return List, as from `left_out_latent()`.
#' @noRd
reselected_latent <- function(fit) {
  training <- fit$training
  problem <- new_problem(training, fit$family)
  problem$response$family$learned[] <- FALSE
  design <- with_centres(fit$design, problem$x)
  problem$x <- design$centres
  control <- new_search(fit$control, fit$hyperprior, training, fit$family)
  control$report <- NULL
  choosing <- choosing_problem(problem, control)
  candidates <- centre_candidates(problem, design)
  folds <- private_sample(length(problem$rows)) %% selection_folds
  shares <- left_out_shares(fit$family, problem)
  first <- first_copies(training)
  own <- folds[match(first, first[problem$rows])]
  latent <- left_out_latent(fit)
  for (fold in unique(folds)) {
    rest <- choosing
    kept <- 1 - shares * (folds == fold)
    rest$response$weights <- kept * rest$response$weights
    seen <- problem$centre[rest$response$weights > 0]
    solution <- unless_failed(settle_rvm(
      choosing, design, replace(control, "candidates", "auto"),
      solve_with_charges(
        rest, design, control, intersect(candidates, seen), NULL,
        trial_score(NULL, rest)
      )
    ))
    if (is.null(solution)) next
    chosen <- left_out_latent(new_rvm(training, problem, design, solution))
    rows <- which(own == fold)
    latent$mean[rows, ] <- chosen$mean[rows, ]
    latent$variance[rows, ] <- chosen$variance[rows, ]
  }
  latent
}

# The ratio on an RVM's variance under which rows predict each other best. It
# calibrates the error bars where no reference process can be had.
held_out_ratio <- function(fit) {
  response <- fit$training$response
  latent <- conditioned(fit, reselected_latent(fit), response)
  loss <- function(point) {
    wider <- replace(latent, "variance", list(exp(point) * latent$variance))
    densities <- log_density(fit$family, wider, response$y)
    least <- log(.Machine$double.xmin)
    -sum(response$weights * pmax(densities, least), na.rm = TRUE)
  }
  exp(stats::optimize(loss, c(0, log(nobs(fit)) + 1))$minimum)
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
left_out_prediction.bayeskern_rvm <- function(fit, variance) {
  if (variance == "textbook" || is.null(fit$calibration)) {
    return(NextMethod())
  }
  latent <- shrunken_odds(fit, reselected_latent(fit))
  reference <- with_rows(reference_of(fit, variance), fit$training)
  if (is.null(reference)) {
    latent$variance <- variance_ratio(fit, variance) * latent$variance
    return(latent)
  }
  with_reference_error(
    fit$family, latent, left_out_prediction(reference, variance)
  )
}

#' @export
weight_posterior.bayeskern_rvm <- function(fit, variance) {
  lapply(fit$blocks, function(block) {
    block$root <- sqrt(variance_ratio(fit, variance)) * block$root
    block
  })
}

# nolint end

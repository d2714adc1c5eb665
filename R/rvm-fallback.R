# Where no reference process can be had, an RVM has the variance of its weights,
# times the one `ratio` under which held-out rows are likeliest.

fallback_folds <- 5

#' Find that ratio by cross-validation, under an RVM's kernel
#'
#' @param fit A `bayeskern_rvm`.
#' @param job List from `prepare_rvm()`.
#' @param design List. The design that it learned, centred on all its rows.
#' @return A number, at least 1.
#' @noRd
held_out_ratio <- function(fit, job, design) {
  problem <- choosing_problem(job$problem, job$search)
  # Rows with equal inputs are held out together.
  fold <- private_sample(max(problem$group))[problem$group] %% fallback_folds
  if (max(problem$group) < 2) {
    return(1)
  }
  candidates <- centre_candidates(problem, design)
  control <- replace(job$search, c("report", "candidates"), list(NULL, "auto"))
  losses <- lapply(unique(fold), function(held) {
    rest <- problem_rows(problem, which(fold != held))
    solution <- unless_failed(settle_rvm(rest, design, control, solve_rvm(
      rest, design, control, candidates[fold[candidates] != held]
    )))
    own <- problem_rows(problem, which(fold == held))
    if (!is.null(solution)) fold_loss(fit, design, solution, own)
  })
  losses <- Filter(length, losses)
  total <- function(point) sum(vapply(losses, function(loss) loss(point), 0))
  exp(stats::optimize(total, c(0, log(length(fold)) + 1))$minimum)
}

#' Make the function that gives the loss of one fold
#'
#' @inheritParams held_out_ratio
#' @param solution List from `solve_rvm()`, for the other folds.
#' @param held List from `problem_rows()`. The fold.
#' @return A function of the ratio's logarithm that gives a number of nats.
#' @noRd
fold_loss <- function(fit, design, solution, held) {
  response <- response_rows(fit$training$response, held$rows)
  sources <- bind_design(design, held$x)
  latent <- call_core(cpp_linear_latent, sources, solution$blocks, TRUE)
  latent$mean <- latent$mean + fit$family$origin
  latent <- conditioned(fit, latent, response)
  function(point) {
    latent$variance <- exp(point) * latent$variance
    densities <- log_density(fit$family, latent, response$y)
    -sum(held$weights * pmax(densities, log(.Machine$double.xmin)))
  }
}

# nolint start: object_name_linter. It is a method.
#' @export
weight_posterior.bayeskern_rvm <- function(fit, variance) {
  ratio <- if (variance == "calibrated") fit$calibration[["ratio"]]
  if (is.null(ratio)) {
    return(fit$blocks)
  }
  lapply(fit$blocks, function(block) {
    replace(block, "root", list(sqrt(ratio) * block$root))
  })
}
# nolint end

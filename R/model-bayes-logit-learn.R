# The variance of the log of a learned alpha is at most that of its prior.
widest_alpha_variance <- pi^2

#' Learn the precision that the weights of a classifier share
#'
#' It maximises the Laplace evidence, and outside the textbook's model, that
#' plus `log_signal_prior()`.
#'
#' @inheritParams laplace_posterior
#' @param solution List from `zero_solution()`.
#' @param alpha List from `as_hyperparameter()`, with any bounds.
#' @return A solution, as from `with_precision()`.
#' @noRd
learn_precision <- function(problem, design, solution, alpha) {
  last <- solution
  even <- log(even_precision(problem, design))
  weak_prior <- !problem$textbook
  height <- function(point) {
    trial <- with_precision(solution, exp(point), last)
    last <<- laplace_posterior(problem, design, trial)
    last$log_evidence + weak_prior * log_signal_prior((even - point) / 2)
  }
  best <- stats::optimize(height, even + c(-28, 16), maximum = TRUE, tol = 0.01)
  with_precision(solution, within_limits(exp(best$maximum), alpha), last)
}

#' The precision at which the latent function varies by its typical size
#'
#' @inheritParams laplace_posterior
#' @return A positive number.
#' @noRd
even_precision <- function(problem, design) {
  rows <- private_sample(length(problem$rows), most_moderation_rows)
  columns <- design_matrix(design, take_rows(problem$x, rows))
  if (design$intercept) columns <- t(t(columns) - colMeans(columns))
  even <- sum(columns^2) / length(rows) / problem$response$family$unit^2
  if (is_positive(even)) even else 1
}

#' A solution on all columns, in which the kept ones keep their precisions
#'
#' @param dense List from `zero_solution()`.
#' @param sparse List with `blocks` of the kept `columns`.
#' @param span The span that the dense weights are in.
#' @return List like `dense`.
#' @noRd
with_rest <- function(dense, sparse, span) {
  list(blocks = Map(function(block, kept) {
    if (!is.null(span)) kept$columns <- match(kept$columns, span$own)
    block$own[kept$columns] <- pmax(block$own[kept$columns], 1 / kept$alpha)
    block$mean[kept$columns] <- kept$mean
    block
  }, dense$blocks, sparse$blocks))
}

#' Let a classifier's covariance include the error of a learned alpha
#'
#' The mode moves with log alpha by -S A m, for the covariance S and the shared
#' part A of the prior precision, and log alpha has a variance of about 2 over
#' the sum of the squared gammas (Kass and Steffey, 1989). With `ard`, alpha is
#' that of the dropped columns, and the fit's weights also err by lacking them.
#'
#' @param fit A `bayeskern_bayes_logit`.
#' @param solution List from `with_precision()`.
#' @param posterior List from `laplace_posterior()`, for that solution.
#' @param span The span that the dense weights are in.
#' @return `fit`, whose `calibration` keeps the `textbook` blocks.
#' @noRd
with_alpha_error <- function(fit, solution, posterior, span) {
  alpha <- gather_blocks(solution, "alpha")
  root <- do.call(rbind, lapply(posterior$blocks, `[[`, "root"))
  shares <- alpha / solution$alpha
  # The gammas are the eigenvalues of this matrix.
  scaled <- sqrt(shares * alpha) * root
  gammas <- diag(shares, length(shares)) - matrix_product(scaled, t(scaled))
  pull <- shares * alpha * gather_blocks(posterior, "mean")
  drift <- root %*% crossprod(root, pull) /
    sqrt(sum(gammas^2) / 2 + 1 / widest_alpha_variance)
  count <- length(posterior$blocks[[1]]$mean)
  fit$calibration <- list(textbook = fit$blocks)
  sparse <- !"alpha" %in% names(fit$hyperparameters)
  blocks <- lapply(seq_along(fit$blocks), function(k) {
    block <- posterior$blocks[[k]]
    own <- fit$blocks[[k]]
    mean <- replace(double(standing_count(fit$design)), own$columns, own$mean)
    mean <- c(in_span(span, t(mean)))
    block$root <- cbind(
      block$root, drift[(k - 1) * count + seq_len(count)],
      if (sparse) block$mean - mean
    )
    replace(block, "mean", list(mean))
  })
  with_class_blocks(fit, blocks, span, solution$alpha)
}

#' The `unshrunk_effects()` of a classifier
#'
#' @inheritParams with_alpha_error
#' @inheritParams zero_solution
#' @return List from `unshrunk_effects()`.
#' @noRd
unshrunk_classifier <- function(fit, space, solution, posterior) {
  alpha <- wide_precision(fit, solution$alpha)
  if (alpha < solution$alpha) {
    solution <- with_precision(solution, alpha, posterior)
    posterior <- full_posterior(space, solution)
  }
  plain <- with_class_blocks(fit, posterior$blocks, fit$span, solution$alpha)
  # A weight less its mean over the classes has this share of the variance.
  share <- if (is_centred(fit)) 1 - 1 / length(fit$blocks) else 1
  priors <- lapply(solution$blocks, function(block) {
    own <- if (is.null(fit$span)) block$columns else fit$span$own
    shared <- rep(solution$alpha, standing_count(fit$design))
    share / replace(shared, own, block$alpha[seq_along(own)])
  })
  unshrunk_effects(fit, plain$blocks, priors)
}

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
weight_posterior.bayeskern_bayes_logit <- function(fit, variance) {
  if (variance == "calibrated") {
    return(fit$blocks)
  }
  fit$calibration$textbook %||% fit$blocks
}
# nolint end

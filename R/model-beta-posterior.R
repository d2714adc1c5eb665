# The posterior of the beta classifier. A conjugate fit holds only its rows, and
# every sum over them is made on request.

# The problem of a beta classifier's distinct rows, without class weights. It
# adds their class `labels`, and the weight that each has `kept` when it is left
# out.
beta_problem <- function(fit) {
  training <- fit$training
  training$response$weights <- case_weights(training$response)
  problem <- new_problem(training, fit$family)
  problem$labels <- as.integer(problem$response$y)
  problem$kept <- kept_weights(problem)
  problem
}

# The `x`, case `weights` and class `labels` of the rows that have weight.
beta_neighbours <- function(fit) {
  training <- fit$training
  rows <- training$response$weights > 0
  list(
    x = if (all(rows)) training$x else take_rows(training$x, rows),
    weights = case_weights(training$response)[rows],
    labels = class_numbers(fit$family, training$response$y[rows])
  )
}

# The weight of each class in the sums.
class_multipliers <- function(fit) {
  classes <- fit$family$classes
  weight_of_class(fit$training$class_weights, factor(classes, classes))
}

# The parameters of the conjugate posterior at some inputs, with a column for
# each class. To leave rows out, `neighbours` is the `beta_problem()`, and `own`
# has one of its rows for each input.
conjugate_shapes <- function(fit, x, neighbours = beta_neighbours(fit),
                             own = integer()) {
  multipliers <- diag(class_multipliers(fit))
  local <- kernel_averages(
    fit$design$kernel, neighbours$x, x,
    multipliers[neighbours$labels, , drop = FALSE], neighbours$weights,
    own, as.double(neighbours$kept[own])
  )
  totals <- ifelse(local$own_share > 0, local$peak / local$own_share, 0)
  local$means * totals + rep(unname(fit$class_prior), each = nrow(x))
}

# The parameters of either posterior at the inputs `x`, each without its `own`
# row of the problem.
left_out_shapes <- function(fit, problem, own = seq_along(problem$rows),
                            x = take_rows(problem$x, own)) {
  if (is_sampled(fit)) {
    places <- match(problem$rows[own], fit$sampled$rows)
    over_draws(fit, x, matched_shapes, own = places)
  } else {
    conjugate_shapes(fit, x, problem, own)
  }
}

# The prediction of Dirichlet posteriors, from a row of `shapes` for each input.
# It has the `mean` probabilities, and `limits`: a function of a level that
# gives the matrices `lwr` and `upr`.
dirichlet_latent <- function(shapes) {
  limits <- function(level) {
    lapply(c(lwr = 1 - level, upr = 1 + level) / 2, function(tail) {
      array(beta_quantiles(tail, shapes, other_shapes(shapes)), dim(shapes))
    })
  }
  list(mean = shapes / rowSums(shapes), shapes = shapes, limits = limits)
}

# Quantiles of beta distributions, also where `qbeta()` fails on huge shapes. A
# beta variable is A / (A + B) for gamma variables A and B, and one whose shape
# is above 1e12 is constant to six digits.
beta_quantiles <- function(tail, first, second) {
  huge <- pmax(first, second) > 1e12
  quantiles <- double(length(first))
  quantiles[!huge] <- stats::qbeta(tail, first[!huge], second[!huge])
  a <- stats::qgamma(tail, first[huge])
  b <- stats::qgamma(1 - tail, second[huge])
  quantiles[huge] <- 1 / (1 + b / a)
  quantiles
}

# The second parameter of each class's marginal beta: the sum over the others.
other_shapes <- function(shapes) shapes %*% (1 - diag(ncol(shapes)))

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_beta_classifier <- function(fit, x, variance) {
  if (!is_sampled(fit)) {
    return(dirichlet_latent(conjugate_shapes(fit, x)))
  }
  latent <- dirichlet_latent(over_draws(fit, x, matched_shapes))
  latent$limits <- function(level) sampled_limits(fit, x, level)
  latent
}

# An unknown group gets the Dirichlet with its mean, and with the variance
# between groups added to that of the least known: about p (1 - p) / total.
#' @export
latent_at.bayeskern_beta_classifier <- function(fit, rows, variance) {
  latent <- NextMethod()
  at <- latent$unknown
  if (is.null(at)) {
    return(latent)
  }
  p <- latent$mean[at, , drop = FALSE]
  least <- tapply(rowSums(latent$known$shapes), rows$stand_ins$row, min)
  between <- rowSums(latent$between)[at]
  shapes <- p / c(1 / least + between / rowSums(p * (1 - p)))
  latent$shapes[at, ] <- shapes
  limits <- latent$limits
  unknown <- dirichlet_latent(shapes)
  replace(latent, "limits", list(function(level) {
    Map(`[<-`, limits(level), list(at), TRUE, unknown$limits(level))
  }))
}

#' @export
predictive_draws.bayeskern_beta_classifier <- function(fit, rows, count) {
  x <- rows$x
  fixed <- if (!is_sampled(fit)) latent_at(fit, rows, "none")
  lapply(seq_len(count), function(draw) {
    latent <- fixed %||% dirichlet_latent(over_draws(random_draw(fit), x, c))
    draw_outcomes(fit$family, latent)
  })
}

#' @export
left_out_latent.bayeskern_beta_classifier <- function(fit) {
  problem <- beta_problem(fit)
  own <- list(shapes = left_out_shapes(fit, problem))
  dirichlet_latent(spread_left_out(fit, own, problem$rows)$shapes)
}

#' @export
left_out_posterior.bayeskern_beta_classifier <- function(fit, places) {
  problem <- beta_problem(fit)
  first <- first_copies(fit$training)
  rows <- match(first[places], first[problem$rows])
  function(x, own) {
    dirichlet_latent(left_out_shapes(fit, problem, rows[own], x))["mean"]
  }
}

# The trace of the smoother: each row's share in the posterior at its own input.
#' @export
effective_parameters.bayeskern_beta_classifier <- function(fit, ...) {
  check_dots_empty(...)
  fit <- check_fit(fit)
  if (is_sampled(fit)) {
    return(sampled_parameter_count(fit))
  }
  rows <- beta_neighbours(fit)
  own <- rows$weights * class_multipliers(fit)[rows$labels] *
    kernel_diagonal(fit$design$kernel, rows$x)
  sum(own / rowSums(conjugate_shapes(fit, rows$x, rows)))
}

#' @export
hyperparameters.bayeskern_beta_classifier <- function(fit, ...) {
  check_dots_empty(...)
  kernel <- check_fit(fit)$design$kernel
  c(
    kernel_parameters(kernel)$value, prior = fit$class_prior,
    if (is_sampled(fit)) apply(pooled_draws(fit), 2, stats::median)
  )
}

# nolint end

#' @export
logLik.bayeskern_beta_classifier <- function(object, ...) {
  check_fit(object)
  abort(
    "unsupported",
    "A beta classifier has no likelihood: each input has its own posterior.",
    "Compare fits by the leave-one-out log loss in {.fn summary}."
  )
}

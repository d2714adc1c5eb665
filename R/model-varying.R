# A noise that varies is learned in turns with the model. Given each row's
# precision, the model is the usual regression. Given its residuals, the log of
# the noise's variance is a Gaussian process: the fit's `noise_process`, with an
# origin that makes its mean 0 over the rows.

# More turns change the predictions only where the noise vanishes.
noise_turns <- 3

# The noise's process has at most this many inducing inputs.
noise_inducing <- 50

#' @rdname families
#' @export
family_varying_noise <- function(kernel = kern_rbf()) {
  check_class(kernel, "kernel", "kernel", "a kernel, such as kern_rbf()")
  family_choice("varying_noise", "identity", kernel = kernel)
}

# Learn the noise's process from a regression's residuals. With the leverage h,
# a residual keeps the share 1 - h of its noise's variance and of its degree of
# freedom. Its square over that share is then a Gamma of shape 1 / 2 about the
# variance.
learn_noise <- function(fit, kernel) {
  training <- fit$training
  distinct <- distinct_rows(training)
  training$x <- take_rows(training$x, distinct$rows)
  response <- response_rows(training$response, distinct$rows)
  latent <- latent_prediction(fit, training$x, "textbook")
  counts <- pmin(distinct$weights, distinct$observations)
  one <- error_weights(response, distinct$weights / distinct$observations)
  leverage <- one * latent$variance[, 1] / noise_level(fit$family)^2
  kept <- pmax(1 - leverage, sqrt(.Machine$double.eps))
  squares <- ((net_outcome(response) - latent$mean[, 1]) / fit$family$unit)^2
  training$response <- new_response(
    list(y = pmax(squares, least_noise_share^2) / kept, weights = counts * kept)
  )
  training[c("rows", "repeats")] <- list(seq_along(kept), "count")
  training$blueprint$intercept <- TRUE
  family <- gamma_family(shape = list(value = 0.5, learned = FALSE))
  settings <- list(
    kernel = kernel, control = gp_control(),
    inducing = if (length(kept) > noise_inducing) noise_inducing
  )
  noise <- quietly(fit_with_family(
    start_family(family, training), training, settings, process_steps()
  ))
  logs <- latent_prediction(noise, training$x, "none")$mean
  noise$family$origin <- noise$family$origin -
    stats::weighted.mean(logs, distinct$weights)
  noise$effective_parameters <- effective_parameters(noise)
  replace(noise, c("call", "training", "trace"), NULL)
}

# Runs code whose result is only a step on the way, without its warnings.
quietly <- function(code) suppressWarnings(code, classes = "bayeskern_warning")

# Gives each training row the precision that a noise's process implies. Equal
# inputs get exactly equal precisions.
with_learned_precision <- function(training, noise) {
  variances <- relative_noise(list(noise_process = noise), training$x)
  training$response$precision <- 1 / variances[first_equal_row(training$x)]
  training
}

# Join a regression to the process that gave its rows their precisions.
with_noise_process <- function(fit, noise) {
  fit$noise_process <- noise
  fit$log_evidence <- fit$log_evidence + noise$log_evidence -
    noise$log_likelihood
  fit$converged <- fit$converged && noise$converged
  structure(fit, class = union("bayeskern_varying_fit", class(fit)))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
fit_with_family.bayeskern_varying <- function(family, training, settings,
                                              steps) {
  fit_given <- function(training) {
    fit_with_family.bayeskern_family(family, training, settings, steps)
  }
  kernel <- family$choice$kernel %||% kern_rbf()
  for (turn in seq_len(noise_turns)) {
    noise <- learn_noise(quietly(fit_given(training)), kernel)
    training <- with_learned_precision(training, noise)
  }
  with_noise_process(fit_given(training), noise)
}

# The new rows are first weighed by the noise as it was, and then update it.
#' @export
extend_fit.bayeskern_varying_fit <- function(fit, before) {
  noise <- fit$noise_process
  class(fit) <- class(fit)[-1]
  extended <- function(noise) {
    fit$training <- with_learned_precision(fit$training, noise)
    extend_fit(fit, before)
  }
  kernel <- noise$design$kernel
  learned <- learn_noise(quietly(extended(noise)), hold_all(kernel))
  learned$design$kernel <- kernel
  with_noise_process(extended(learned), learned)
}

#' @export
hyperparameters.bayeskern_varying_fit <- function(fit, ...) {
  values <- kernel_parameters(fit$noise_process$design$kernel)$value
  c(NextMethod(), stats::setNames(values, paste0("noise_", names(values))))
}

#' @export
effective_parameters.bayeskern_varying_fit <- function(fit, ...) {
  NextMethod() + fit$noise_process$effective_parameters
}

#' @export
fit_fields.bayeskern_varying_fit <- function(fit) {
  kernel <- fit$noise_process$design$kernel
  text <- with_origin(format(kernel), is_learned(kernel))
  c(NextMethod(), "Noise kernel" = text)
}

# nolint end

#' The Nadaraya-Watson model
#'
#' Predicts from the training outcomes near an input, weighted by a kernel:
#' their mean, variance and density, or the shares of the classes.
#'
#' @section The model:
#' With case weights \eqn{c_j}, row \eqn{j} has the share
#' \eqn{s_j(x) = c_j k(x, x_j) / \sum_i c_i k(x, x_i)}. The probability of a
#' class is the sum of its rows' shares. A numeric outcome has the density
#' \deqn{p(t \mid x) = \sum_j s_j(x) N(t \mid t_j, h^2),}
#' with the mean \eqn{m(x) = \sum_j s_j t_j} and the variance
#' \eqn{v(x) = h^2 + \sum_j s_j (t_j - m)^2}.
#'
#' In [predict()][predict.bayeskern_fit], `type = "density"` gives the density.
#' With `se.fit = TRUE`, `residual.scale` is \eqn{\sqrt{v(x)}} for each row. A
#' local average is biased at a peak, at an edge and beyond the data. So as for
#' an [rvm()], `se.fit` comes from a [reference process][bayeskern-uncertainty].
#' With `variance = "textbook"` it leaves out that bias, and is
#' \eqn{\sqrt{v(x)}} over the root of the effective number of neighbours.
#' Intervals are Gaussian.
#'
#' The kernel's free hyperparameters minimise the leave-one-out squared error,
#' of the probabilities for classes, at up to 2,000 of the rows. Copies of a row
#' are left out with it. The outcome's bandwidth \eqn{h} is
#' \eqn{1.06 \sigma n^{-1/5}}, the normal reference rule, for the leave-one-out
#' error \eqn{\sigma} and the typical effective number of neighbours \eqn{n}.
#'
#' Far from the data every \eqn{k(x, x_j)} underflows. The shares then come from
#' a wider kernel raised to a power, which is exact for the RBF and the
#' exponential kernel, and otherwise favours the nearest rows as they do. An
#' input that is like no row at any width gets the overall average.
#'
#' Time is in proportion to the training rows times the predicted ones, and
#' memory to their sum.
#'
#' @inheritParams bayes_lm
#' @inheritParams bayeskern-data
#' @param kernel A [kernel][kernels] that is never negative.
#' @return A list of class `c("bayeskern_nadaraya_watson", "bayeskern_fit")`.
#'   Use it through [predict()][predict.bayeskern_fit], [loo_predictions()],
#'   [plot()][plot.bayeskern_fit] and the [accessors]. [hyperparameters()] calls
#'   \eqn{h} `outcome_bandwidth`, and [sigma()] is \eqn{\sigma}.
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, section
#' 6.3.1. Springer.
#' @examples
#' fit <- nadaraya_watson(accel ~ times, MASS::mcycle)
#' plot(fit)
#' predict(fit, data.frame(times = c(10, 30)), se.fit = TRUE)
#' predict(fit, data.frame(times = 30), "density", at = c(-50, 0, 50))
#'
#' predict(nadaraya_watson(Species ~ ., iris), iris[c(1, 71), ], type = "prob")
#' @export
nadaraya_watson <- function(x, y, kernel = kern_rbf(), ..., weights = NULL,
                            subset = NULL,
                            na.action = getOption("na.action"), # nolint
                            scale = TRUE, class_weights = NULL,
                            repeats = "auto", formula, data) {
  check_dots_empty(...)
  check_is_kernel(kernel)
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept = TRUE, textbook = FALSE, class_weights
  )
  training <- training_data(arguments, input_readers(kernel))
  problem <- new_problem(training, choose_family(training))
  fit <- new_fit(
    "nadaraya_watson", training, problem$response$family,
    design = smoother_design(kernel, problem, training$blueprint),
    kernel_rows = problem$rows, kernel_weights = problem$weights,
    copies = problem$copies
  )
  rows <- sort(private_sample(length(problem$rows), 2000))
  inputs <- take_rows(fit$design$centres, rows)
  targets <- local_targets(fit)
  kept <- kept_weights(problem)[rows]
  validate <- function(kernel) {
    fit$design$kernel <- kernel
    local <- local_averages(fit, inputs, targets, rows, kept)
    errors <- rowSums((local$means - targets[rows, ])^2)
    c(local, loss = stats::weighted.mean(errors, problem$weights[rows]))
  }
  fit <- with_best_kernel(fit, problem$x, function(trial) validate(trial)$loss)
  fit$hyperparameters <- kernel_parameters(fit$design$kernel)$value
  # This also refuses a held kernel with negative values, which no search tries.
  best <- validate(fit$design$kernel)
  if (is.null(noise_level(fit$family))) {
    fit$no_error_bars <- "For intervals of probabilities, use {.fn rvm}."
    return(check_held_width(fit))
  }
  fit$validation_error <- sqrt(best$loss)
  fit$family$parameters[] <- max(fit$validation_error, fit$family$least)
  fit$hyperparameters[["outcome_bandwidth"]] <-
    1.06 * noise_level(fit$family) * stats::median(best$neighbours)^-0.2
  fit$calibration$reference <- new_reference(
    reference_kernel(kernel, problem$x, training$blueprint), training,
    problem$response$family
  )
  check_held_width(fit)
}

# What the model averages, with a row for each centre: the centred outcome, or
# an indicator for each class.
local_targets <- function(fit) {
  outcome_columns(fit$family, fit$training$response$y[fit$kernel_rows])
}

# The `kernel_averages()` of some `targets` at the inputs `x`. To leave rows
# out, `own` is the centre that each input is, and `kept` is the weight that
# this centre keeps. Where the kernel underflows, the averages are taken again
# with its lengthscales multiplied by a `widening`.
local_averages <- function(fit, x, targets, own = integer(), kept = double(),
                           widening = 1) {
  kernel <- fit$design$kernel
  parameters <- kernel_parameters(kernel)
  widths <- parameters$role == "lengthscale"
  wider <- with_parameters(kernel, parameters$value * widening^widths)
  # exp(-(r / l)^p) = exp(-(r / (c l))^p)^(c^p)
  types <- leaf_types(kernel)
  power <- widening^(1 + !any(types %in% c("exponential", "matern")))
  result <- kernel_averages(
    wider, fit$design$centres, x, targets, fit$kernel_weights, own, kept, power
  )
  far <- which(result$peak < 1e-100)
  if (length(far) == 0) {
    return(result)
  }
  held <- if (length(own) > 0) far
  again <- if (any(widths) && widening < 1e30) {
    local_averages(
      fit, take_rows(x, far), targets, own[held], kept[held], 4 * widening
    )
  } else {
    overall_averages(fit, targets, length(far), own[held], kept[held])
  }
  result$means[far, ] <- again$means
  result$neighbours[far] <- again$neighbours
  result$own_share[far] <- again$own_share
  result
}

# The averages for `count` inputs that are like no centre at any width.
overall_averages <- function(fit, targets, count, own, kept) {
  weights <- fit$kernel_weights
  total <- sum(weights)
  sums <- rep(1, count) %o% colSums(weights * targets)
  if (length(own) > 0 && length(weights) > 1) {
    total <- total - (weights[own] - kept)
    sums <- sums - (weights[own] - kept) * targets[own, , drop = FALSE]
  }
  list(means = sums / total, neighbours = total, own_share = 0)
}

# The "density", "cdf" or "quantile" of a numeric outcome, with a row for each
# input and a column for each of the values `at`.
local_distribution <- function(fit, x, type, at) {
  if (type == "quantile") {
    return(local_quantiles(fit, x, at))
  }
  y <- fit$training$response$y[fit$kernel_rows]
  check_memory(
    3 * as.double(length(y)) * length(at), "This density",
    "Ask for fewer values {.arg at} a time."
  )
  law <- if (type == "cdf") stats::pnorm else stats::dnorm
  bandwidth <- fit$hyperparameters[["outcome_bandwidth"]]
  local_averages(fit, x, t(outer(at, y, law, sd = bandwidth)))$means
}

# Each quantile is the root of its own row's cdf.
local_quantiles <- function(fit, x, at) {
  latent <- local_latent(fit, x)
  sd <- sqrt(latent$noise)
  matrix(vapply(normal_quantiles(at), function(z) {
    excess <- function(y, rows) {
      normal_quantiles(own_values(fit, take_rows(x, rows), "cdf", y)) - z
    }
    rising_roots(excess, latent$mean[, 1] + z * sd, sd, quantile_tolerance)
  }, sd), nrow(x), length(at))
}

# The density or the cdf at each row's own outcome. `local_distribution()` gives
# every row's at every outcome, so it is asked for a few rows at a time.
own_values <- function(fit, x, type, y) {
  as.double(unlist(lapply(runs_of(length(y), 32), function(rows) {
    diag(local_distribution(fit, take_rows(x, rows), type, y[rows]))
  })))
}

# The local mean at some inputs, and for numbers its variance and the noise's.
local_latent <- function(fit, x, own = integer(), kept = double()) {
  targets <- local_targets(fit)
  average <- function(targets) local_averages(fit, x, targets, own, kept)
  if (is.null(noise_level(fit$family))) {
    return(list(mean = average(targets)$means))
  }
  local <- average(cbind(targets, targets^2))
  noise <- pmax(local$means[, 2] - local$means[, 1]^2, 0) +
    fit$hyperparameters[["outcome_bandwidth"]]^2
  list(
    mean = matrix(local$means[, 1] + fit$family$origin),
    variance = matrix(noise / local$neighbours), noise = noise
  )
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_nadaraya_watson <- function(fit, x, variance) {
  latent <- local_latent(fit, x)
  if (!is.null(latent$noise)) {
    latent$distribution <- function(...) local_distribution(fit, x, ...)
    latent$own_density <- function(y) own_values(fit, x, "density", y)
  }
  reference <- reference_of(fit, variance)
  if (is.null(reference)) {
    return(latent)
  }
  theirs <- latent_prediction(reference, x, variance)
  with_reference_error(fit$family, latent, theirs)
}

#' @export
sum_variances.bayeskern_nadaraya_watson <- function(fit, x, slopes, group) {
  reference_sum_variances(fit, x, slopes, group) %||% NextMethod()
}

#' @export
left_out_latent.bayeskern_nadaraya_watson <- function(fit) {
  without <- left_out_posterior(fit, fit$kernel_rows)
  spread_left_out(fit, without(fit$design$centres, seq_along(fit$kernel_rows)))
}

#' @export
left_out_posterior.bayeskern_nadaraya_watson <- function(fit, places) {
  first <- first_copies(fit$training)
  centres <- match(first[places], first[fit$kernel_rows])
  shares <- left_out_shares(fit$family, distinct_rows(fit$training))
  kept <- (fit$kernel_weights * (1 - shares))[centres]
  function(x, own) local_latent(fit, x, centres[own], kept[own])
}

#' @export
effective_parameters.bayeskern_nadaraya_watson <- function(fit, ...) {
  check_dots_empty(...)
  centres <- check_fit(fit)$design$centres
  local <- local_averages(fit, centres, matrix(0, nrow(centres), 0))
  own <- kernel_diagonal(fit$design$kernel, centres)
  sum(fit$kernel_weights * local$own_share * own / pmax(local$peak, 1e-300))
}

#' @export
fit_title.bayeskern_nadaraya_watson <- function(fit) {
  paste("Nadaraya-Watson model for", fit$family$title)
}

# nolint end

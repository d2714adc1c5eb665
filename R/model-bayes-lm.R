#' Bayesian linear regression
#'
#' Linear regression on the inputs or on a basis, with a Gaussian prior whose
#' width is learned from the data. Given that, the posterior is exact.
#'
#' @section The model:
#' The outcome is \eqn{t = \phi(x)^T w} plus noise of precision \eqn{\beta},
#' with the prior \eqn{w \sim N(0, I / \alpha)}. The posterior is Gaussian, with
#' \deqn{S^{-1} = \alpha I + \beta \Phi^T \Phi, \quad m = \beta S \Phi^T t.}
#' The evidence is \eqn{N(t \mid 0, I / \beta + \Phi \Phi^T / \alpha)}. One pass
#' over the rows and one singular value decomposition give it for every
#' \eqn{\alpha} and \eqn{\beta}, so learning them costs almost nothing. Unless
#' they are held, they maximise the evidence, with a weak prior on `alpha`. The
#' [error bars][bayeskern-uncertainty] allow for their being uncertain. A
#' learned noise is at least a millionth of the outcome's sd.
#'
#' Unless `prior_mean` or `prior_cov` is given, the intercept has a flat prior.
#' The evidence needs a height for that prior, and takes the peak of a normal
#' density with the outcome's variance.
#'
#' With `textbook = TRUE` the evidence alone is maximised. With more columns
#' than rows it may then be highest with no noise at all: hold `noise_sd` if you
#' know it.
#'
#' In that model, with numeric inputs and every hyperparameter held, the data
#' may have one row or none. With none the fit is the prior, to draw from or to
#' [add observations][add_observations] to.
#'
#' @section Columns:
#' Without a `basis`, the columns are those of [lm()] with treatment contrasts
#' (for ordered factors too), less any that are constant, and [coef()] is in the
#' data's units. With one, they are its functions of the standardised inputs:
#' [basis_gaussian()] makes a radial basis function network.
#'
#' Columns may far outnumber rows. Time and memory then grow only in proportion
#' to the columns, because the covariance of the weights is not formed unless
#' [vcov()] asks for it.
#'
#' @inheritParams bayeskern-data
#' @param basis `NULL` for the inputs themselves, or a [basis][bases].
#' @param ... Must be empty: a misspelt argument is an error.
#' @param alpha The prior precision of each weight of the standardised design:
#'   `NULL` or [learn()] to learn it, a positive number to hold it.
#' @param noise_sd The standard deviation of the noise, in the outcome's units:
#'   `NULL` or [learn()] to learn it, a positive number to hold it.
#' @param ard Logical. Learn a precision for each weight, as [rvm()] does? The
#'   weights of irrelevant columns become exactly 0, and a column must gain more
#'   to stay the more there are.
#' @param prior_mean `NULL`, or a numeric vector: the prior mean of [coef()], in
#'   its units, and in its order unless named.
#' @param prior_cov `NULL`, or a positive definite matrix: the prior covariance
#'   of [coef()], likewise. It takes the place of `alpha`.
#' @return A list of class `c("bayeskern_bayes_lm", "bayeskern_fit")`. Use it
#'   through [predict()][predict.bayeskern_fit], [plot()][plot.bayeskern_fit],
#'   [draw_functions()], [draw_weights()], [coef_path()], [add_observations()],
#'   [compare_evidence()], and the [accessors] and [methods][fit-methods].
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, sections
#' 3.3 to 3.5. Springer.
#' @examples
#' fit <- bayes_lm(mpg ~ wt + hp + factor(cyl), mtcars)
#' summary(fit)
#' predict(fit, mtcars[1:2, ], interval = "prediction")
#' coef(bayes_lm(mpg ~ ., mtcars, ard = TRUE))
#'
#' # Radial basis function networks, plain and normalised
#' plain <- bayes_lm(accel ~ times, MASS::mcycle, basis = basis_gaussian(12))
#' normalised <- update(plain, basis = basis_gaussian(12, normalize = TRUE))
#' compare_evidence(plain, normalised)
#' plot(normalised)
#' @export
bayes_lm <- function(x, y, basis = NULL, ..., alpha = NULL, noise_sd = NULL,
                     ard = FALSE, prior_mean = NULL, prior_cov = NULL,
                     weights = NULL, precision = NULL, subset = NULL,
                     na.action = getOption("na.action"), # nolint: object_name.
                     scale = !isTRUE(textbook), intercept = !isTRUE(textbook),
                     repeats = "auto", textbook = NULL, formula, data) {
  check_dots_empty(...)
  if (!is.null(basis)) check_is_basis(basis)
  check_one_prior(ard, alpha, prior_mean, prior_cov)
  shared <- as_hyperparameter(if (is.null(prior_cov)) alpha else 1, "alpha")
  noise <- as_noise(noise_sd)
  learns <- shared$learned || noise$learned
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, textbook
  )
  training <- training_data(
    arguments, input_readers(basis), c("precision", "chunks"),
    task = "regression", contrasts = TRUE, few_rows = !learns && !scale
  )
  check_few_rows(training, basis)
  design <- linear_design(basis, training)
  problem <- new_problem(training, choose_family(training, noise = noise))
  check_weight_count(design, problem, is.null(prior_cov))
  if (!is.null(training$chunks)) {
    sample <- weighted_sample(training, problem$response$family)
    training <- sample$training
    problem <- summed_problem(design, sample$problem, training$chunks)
  }
  family <- problem$response$family
  fit <- new_fit(
    "bayes_lm", training, family,
    design = design,
    factor = full_factor(design, problem),
    prior = given_prior(design, family, prior_mean, prior_cov),
    learned = c(alpha = shared$learned, family$learned),
    copies = if (learns) problem$copies else 0L, converged = TRUE
  )
  fit <- if (ard) {
    with_own_precisions(fit, problem)
  } else {
    with_shared_precision(fit, problem, shared)
  }
  if (ard || problem$textbook) check_interpolation(fit)
  without_chunks(with_gap_noise(fit))
}

# Refuse arguments that describe the prior in two ways.
check_one_prior <- function(ard, alpha, prior_mean = NULL, prior_cov = NULL) {
  given <- c(
    ard = check_flag(ard, "ard"), alpha = !is.null(alpha),
    prior_cov = !is.null(prior_cov), prior_mean = ard && !is.null(prior_mean)
  )
  if (sum(given) > 1) {
    abort(
      "argument", "{.arg {names(which(given))}} each set the prior.",
      "Give only one of them."
    )
  }
}

# Refuse fewer than two rows if a mean or any centres would be taken from them.
check_few_rows <- function(training, basis) {
  if (sum(training$response$weights > 0) >= 2) {
    return(NULL)
  }
  counted <- function(part) is.vector(part$settings$centres)
  needs <- c(
    "Centring" = training$blueprint$intercept,
    "Placing centres" = any(vapply(basis$parts, counted, NA))
  )
  if (any(needs)) {
    abort(
      "rows", "{names(which(needs))[1]} needs at least 2 rows.",
      "Use given centres and {.code intercept = FALSE}.",
      "{.fn basis_constant} then adds a constant."
    )
  }
}

# The user's prior for the coefficients, as a prior for the design's weights
# (see linear-shrinkage.R).
given_prior <- function(design, family, prior_mean, prior_cov) {
  terms <- basis_weight_names(design)
  prior <- list(mean = double(length(terms)), unit = family$unit)
  if (design$intercept && is.null(prior_mean) && is.null(prior_cov)) {
    return(c(prior, list(own = 1L, ridges = 0)))
  }
  if (!is.null(prior_mean)) {
    check_argument(
      is_finite_numbers(prior_mean), prior_mean, "prior_mean", "finite numbers"
    )
    places <- match_terms(prior_mean, terms, "prior_mean")
    prior$mean[] <- as_design_weights(
      design, cbind(prior_mean[places]), family$origin
    )
  }
  if (!is.null(prior_cov)) {
    check_argument(
      is.matrix(prior_cov) && is_finite_numbers(prior_cov) &&
        isSymmetric(unname(prior_cov)),
      prior_cov, "prior_cov", "a symmetric matrix"
    )
    places <- match_terms(prior_cov[, 1], terms, "prior_cov")
    root <- tryCatch(chol(unname(prior_cov)[places, places]), error = identity)
    check_argument(is.matrix(root), prior_cov, "prior_cov", "positive definite")
    prior$root <- as_design_weights(design, t(root))
  }
  prior
}

# The place of each coefficient among the values of the argument `name`. They
# are matched by name if they have names.
match_terms <- function(values, terms, name) {
  places <- seq_along(terms)
  if (!is.null(names(values))) places <- match(terms, names(values))
  if (length(values) != length(terms) || anyNA(places)) {
    abort(
      "argument", "{.arg {name}} does not match the coefficients.",
      "The {length(terms)} coefficient{?s} {?is/are} {.val {terms}}."
    )
  }
  places
}

# nolint start: object_name_linter, object_length_linter. Methods.
#' @export
extend_fit.bayeskern_bayes_lm <- function(fit, before) {
  rows <- which(seq_along(fit$training$rows) > length(before$training$rows))
  added <- response_rows(fit$training$response, rows)
  added$y <- added$y - fit$family$origin
  fit$factor <- least_squares_factor(
    fit$design, take_rows(fit$training$x, rows), added,
    earlier = fit_factor(before)
  )
  fit$learned[] <- FALSE
  spectrum <- prior_spectrum(fit$factor, fit$calibration$prior %||% fit$prior)
  if (!is.null(fit$calibration$ridges)) {
    # The hyperparameters stay, but the error bars learn how far off they are.
    response <- c(fit$training$response, fit["family"])
    problem <- list(response = response, textbook = FALSE)
    learned <- learn_precisions(problem, spectrum, learned_parameter)
    fit$calibration[names(learned$calibration)] <- learned$calibration
  }
  with_posterior(fit, spectrum)
}

#' @export
fit_title.bayeskern_bayes_lm <- function(fit) "Bayesian linear regression"

#' @export
path_steps.bayeskern_bayes_lm <- function(fit, values) {
  spectrum <- prior_spectrum(fit_factor(fit), fit$prior, fit$span)
  lapply(values, regression_at, fit = fit, spectrum = spectrum)
}
# nolint end

#' Bayesian logistic regression
#'
#' Logistic, probit and softmax regression on the inputs or on a basis, with a
#' Gaussian prior whose width is learned from the data. The prior keeps the
#' weights finite when the classes are separable.
#'
#' @section The model:
#' Of two classes, the second has the probability `link` of
#' \eqn{\phi(x)^T w}. More classes each have their own weights, in a softmax.
#' Every weight has the prior \eqn{N(0, 1 / \alpha)}. The intercept's is
#' wider, with the variance \eqn{100 + 1 / \alpha}.
#'
#' Laplace's approximation puts a Gaussian at the posterior mode \eqn{m}, with
#' the precision \eqn{A = \alpha I - \nabla \nabla \log p(t \mid m)}. For M
#' weights and no intercept, the log evidence is
#' \deqn{\log p(t \mid m) - \alpha m^T m / 2 + (M \log \alpha - \log |A|) / 2.}
#' A learned `alpha` maximises it, with a weak prior, and the
#' [error bars][bayeskern-uncertainty] allow for its error. Predicted
#' probabilities are [averaged][predict.bayeskern_fit] over the Gaussian, which
#' moderates them where the weights are uncertain.
#'
#' As `alpha` vanishes, [coef()] and [vcov()] become those of [glm()], except
#' that for the probit `glm()` takes the expected Hessian, not the observed.
#'
#' The softmax uses the whole Hessian, with its blocks between classes. It
#' cannot see a shift that all classes share, so without `ard` the weights and
#' latent functions are reported about their mean over the classes.
#'
#' @inheritSection bayes_lm Columns
#' @inheritParams bayes_lm
#' @inheritParams bayeskern-data
#' @param y Class labels, which may be whole numbers; or, after a formula, its
#'   data.
#' @param link String: `"logit"`, or for two classes `"probit"`.
#' @return A list of class `c("bayeskern_bayes_logit", "bayeskern_fit")`. Use it
#'   through [predict()][predict.bayeskern_fit], [plot()][plot.bayeskern_fit],
#'   [draw_weights()], [coef_path()], [compare_evidence()], and the [accessors]
#'   and [methods][fit-methods].
#' @references
#' Bishop, C. M. (2006). *Pattern Recognition and Machine Learning*, sections
#' 4.3 to 4.5. Springer.
#' @examples
#' fit <- bayes_logit(type ~ glu + bmi + ped, MASS::Pima.tr)
#' summary(fit)
#' predict(fit, MASS::Pima.te[1:3, ], type = "prob")
#'
#' plot(bayes_logit(Species ~ Sepal.Length + Sepal.Width, iris))
#' plot(bayes_logit(yc ~ xs + ys, MASS::synth.tr, basis = basis_gaussian(8)))
#' @export
bayes_logit <- function(x, y, basis = NULL, ..., alpha = NULL, link = "logit",
                        ard = FALSE, weights = NULL, subset = NULL,
                        na.action = getOption("na.action"), # nolint
                        scale = !isTRUE(textbook),
                        intercept = !isTRUE(textbook), class_weights = NULL,
                        repeats = "auto", textbook = NULL, formula, data) {
  check_dots_empty(...)
  if (!is.null(basis)) check_is_basis(basis)
  check_one_prior(ard, alpha)
  check_choice(link, c("logit", "probit"), "link")
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, textbook, class_weights
  )
  training <- training_data(
    arguments, input_readers(basis),
    task = "classification", contrasts = TRUE
  )
  alpha <- as_hyperparameter(alpha, "alpha")
  design <- linear_design(basis, training)
  family <- choose_family(training, link)
  problem <- new_problem(training, family)
  check_weight_count(design, problem)
  extra <- design$intercept * wide_intercept_variance
  if (ard) {
    solution <- learn_relevance(problem, design)
    model <- with_laplace(list(
      problem = problem, design = design, blocks = solution$blocks
    ))
  } else {
    model <- learn_precision(dense_classifier(problem, design, extra), alpha)
  }
  if (model$distortion > 1e-3) {
    warn(
      "numerical", "{.arg alpha} is too small for these data; it was raised.",
      "Use a larger one, or {.code scale = TRUE}."
    )
  }
  fit <- new_fit(
    "bayes_logit", training, family,
    design = design, coupled = family$outputs > 1, intercept_variance = extra,
    log_likelihood = model$log_likelihood, log_evidence = model$log_evidence,
    effective_parameters = model$effective_parameters,
    hyperparameters = c(alpha = model$alpha),
    learned = c(alpha = alpha$learned), converged = !ard || solution$converged,
    copies = if (alpha$learned) problem$copies else 0L
  )
  if (ard) fit$hyperparameters <- relevance_precisions(fit, model$blocks)
  fit$blocks <- reported_blocks(fit, model)
  fit$span <- model$span
  if (!alpha$learned || problem$textbook) {
    return(fit)
  }
  if (ard) {
    dense <- dense_classifier(problem, design, extra, model$blocks)
    model <- learn_precision(dense, alpha)
    fit$span <- model$span
  }
  fit$calibration$textbook <- fit$blocks
  fit$blocks <- reported_blocks(fit, with_alpha_error(model, fit))
  fit$calibration$unshrunk <- unshrunk_classifier(fit, model)
  with_moderation(fit, problem)
}

# The prior variance that an intercept has beside 1 / alpha. A log odds of 10 is
# a chance of 1 in 22,000.
wide_intercept_variance <- 100

# nolint start: object_name_linter, object_length_linter. Methods.
#' @export
fit_title.bayeskern_bayes_logit <- function(fit) {
  paste("Bayesian linear model for", fit$family$title)
}

#' @export
path_steps.bayeskern_bayes_logit <- function(fit, values) {
  model <- dense_classifier(
    new_problem(fit$training, fit$family), fit$design,
    fit$intercept_variance %||% 0
  )
  lapply(values, function(alpha) {
    model <<- at_precision(model, alpha)
    blocks <- lapply(reported_blocks(fit, model), `[`, c("columns", "mean"))
    c(list(blocks = blocks), model[c("effective_parameters", "log_evidence")])
  })
}

#' @export
weight_posterior.bayeskern_bayes_logit <- function(fit, variance) {
  plain <- if (variance != "calibrated") fit$calibration$textbook
  plain %||% fit$blocks
}
# nolint end

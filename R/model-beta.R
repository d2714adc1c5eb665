#' The beta kernel classifier
#'
#' A beta posterior for the probability of a class at any input, or a Dirichlet
#' posterior for more than two classes. Each training row adds its kernel value
#' to its own class, so the posterior is narrow among many rows and is the prior
#' far from all. It suits rare events, and data that keep arriving.
#'
#' @section The conjugate model:
#' With case weights \eqn{c_j}, the prior \eqn{a_k} and class weights \eqn{w_k},
#' \deqn{\theta(x) \sim \mathrm{Dirichlet}(a_k + w_k S_k(x)), \quad
#'   S_k(x) = \sum_{j: y_j = k} c_j k(x, x_j).}
#' [predict()][predict.bayeskern_fit] gives these parameters with
#' `type = "shape"`, the mean with `type = "prob"`, and exact central credible
#' intervals with `interval = "confidence"`; its `threshold` moves the decision.
#' The intervals are those of a kernel-weighted average of the probability, and
#' leave out the bias of smoothing.
#'
#' With any class weights the mean is a score for deciding, and no longer a
#' calibrated probability.
#'
#' The kernel's free hyperparameters minimise the leave-one-out log loss. With
#' class weights, the lengthscales are then scaled together to maximise the
#' geometric mean of the leave-one-out rates at which each class is found. Both
#' are measured at up to 4,000 rows, in a sample that favours rare classes. A
#' row is left out with all its weight and copies, unless `repeats` counts them
#' as separate observations.
#'
#' Time is in proportion to the training rows times the predicted ones, and
#' memory to their sum.
#'
#' @section Online learning:
#' [add_observations()] appends rows to a conjugate fit, and computes nothing
#' for the earlier ones. The kernel and the scaling stay, and `"balanced"`
#' weights follow the counts. So with a held kernel and `scale = FALSE`, any
#' batches in any order give the posterior of one fit to all the rows.
#'
#' A batch may have one class only, or bring a new one. With those two settings
#' even the first may have one row or one class, if the outcome is a factor that
#' names the others: until a second class arrives, all its levels are classes.
#' The first batch must have every level of a factor among the inputs.
#'
#' @section The hierarchical model:
#' `inference = "mcmc"` gives each row a weight \eqn{s_j}, and samples these
#' with the kernel's \eqn{\gamma = 1 / (2 l^2)}. For two classes,
#' \deqn{y_i \sim \mathrm{Bernoulli}(\theta_i), \quad
#'   \theta_i \sim \mathrm{Beta}(a_+ + \sum_{j \in +} K_{ij} s_j, \,
#'   a_- + \sum_{j \in -} K_{ij} s_j), \quad j \ne i,}
#' where \eqn{K_{ij} = \exp(-\gamma |x_i - x_j|^2)}, and
#' \eqn{\log s_j \sim N(\mu_k, \sigma_k^2)} in class \eqn{k}. More classes have
#' a Dirichlet. The default priors are \eqn{N(0, 1)} for \eqn{\mu_k}, a
#' half-normal with scale 1 for \eqn{\sigma_k}, and for \eqn{\log \gamma} a
#' normal with sd 2, centred where \eqn{l} is half the median distance between
#' inputs. [mcmc_control()] sets others.
#'
#' Each \eqn{\theta_i} depends on the other labels, so this is a
#' **pseudo-posterior**: no joint distribution of the labels has this
#' likelihood. Labels also say little about the sum of the beta's parameters, so
#' the width of an interval owes much to the prior of \eqn{\mu}.
#'
#' At a new input, the posterior predictive distribution of \eqn{\theta} is a
#' mixture with a beta for each draw. `predict()` gives its mean, its quantiles
#' (from 500 draws), and as `"shape"` the beta with its mean and variance.
#'
#' Case and class weights multiply the sums as before. They also weigh each
#' row's likelihood, with the class weights rescaled to average 1, since
#' \eqn{\mu} would otherwise undo them. Any kernel serves if it is held; only
#' that of [kern_rbf()] with one lengthscale is sampled. Memory and each step's
#' time grow with the square of the rows, so this is for up to a few thousand.
#'
#' @section Sources:
#' The model follows MacKenzie, Trafalis and Barker (2014), but was written
#' without their full text. The hierarchical model has the graph of Trafalis
#' (2014). Its equations and priors are this package's own reading, and may
#' differ from theirs. So are the class weights, the choice of the width, and
#' the extension to more classes.
#'
#' @inheritParams bayeskern-data
#' @inheritParams nadaraya_watson
#' @param prior Positive numbers: one for all classes, or one for each, by name
#'   or in the order of the levels. They count as rows seen at every input.
#' @param class_weights `NULL`, `"balanced"`, or a numeric vector named by class
#'   (others get 1). `"balanced"` is in proportion to 1 over each class's count,
#'   as in the other models, but is scaled to a sum of 1.
#' @param inference String: `"conjugate"`, or `"mcmc"` for the hierarchical
#'   model.
#' @param control List from [mcmc_control()]. Only MCMC uses it.
#' @return A list of class `c("bayeskern_beta_classifier", "bayeskern_fit")`.
#'   Use it through [predict()][predict.bayeskern_fit],
#'   [summary()][summary.bayeskern_beta_classifier],
#'   [plot()][plot.bayeskern_beta_classifier] and the [accessors], and after
#'   MCMC through its [draws][beta-draws]. It has no evidence or [logLik()],
#'   since each input has a posterior of its own.
#' @references
#' MacKenzie, C. A., Trafalis, T. B. and Barker, K. (2014). A Bayesian beta
#' kernel model for binary classification and online learning problems.
#' *Statistical Analysis and Data Mining* 7(6), 434-449.
#'
#' Trafalis, T. B. (2014). Bayesian kernel methods. Lecture at the LATNA
#' workshop, Nizhny Novgorod.
#' @examples
#' fit <- beta_classifier(type ~ glu + bmi, MASS::Pima.tr)
#' patient <- data.frame(glu = 150, bmi = 35)
#' predict(fit, patient, type = "shape")
#' predict(fit, patient, type = "prob", interval = "confidence")
#' summary(update(fit, class_weights = "balanced"))
#'
#' # The posterior at one input narrows as batches of 100 rows arrive.
#' for (batch in split(MASS::Pima.te[1:300, ], rep(1:3, each = 100))) {
#'   fit <- add_observations(fit, batch)
#'   limits <- predict(fit, patient, type = "prob", interval = "confidence")
#'   print(vapply(limits, function(limit) limit[, "Yes"], 0))
#' }
#' @export
beta_classifier <- function(x, y, kernel = kern_rbf(), prior = 1,
                            inference = "conjugate", control = mcmc_control(),
                            ..., weights = NULL, subset = NULL,
                            na.action = getOption("na.action"), # nolint
                            scale = TRUE, class_weights = NULL,
                            repeats = "auto", formula, data) {
  check_dots_empty(...)
  check_is_kernel(kernel)
  check_choice(inference, c("conjugate", "mcmc"), "inference")
  check_class(control, "mcmc_control", "control", "a list from mcmc_control()")
  learns <- is_learned(hold_scale(kernel))
  # Unscaled, no column is dropped: one that is constant so far may vary later.
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept = scale, textbook = FALSE,
    class_weights
  )
  training <- training_data(
    arguments, input_readers(kernel),
    task = "classification",
    few_rows = !learns && !scale && inference == "conjugate"
  )
  family <- choose_family(training)
  check_first_batch(family, training$blueprint$outcome)
  fit <- with_classes(new_fit(
    "beta_classifier", training, family,
    inference = inference, prior_counts = as_class_prior(prior, family),
    weighting = class_weights, converged = TRUE
  ))
  problem <- beta_problem(fit)
  design <- smoother_design(kernel, problem, training$blueprint)
  problem$x <- design$centres
  fit$design <- design["kernel"]
  fit$copies <- problem$copies
  check_never_negative(design$kernel, problem$x, problem$x)
  fit <- if (is_sampled(fit)) {
    sample_beta(fit, problem, control)
  } else {
    learn_beta_kernel(fit, problem)
  }
  check_held_width(fit)
}

# Refuse first rows that leave the classes unknown.
check_first_batch <- function(family, outcome) {
  if (length(family$classes) == 0) {
    abort("rows", "This model needs at least 1 row with positive weight.")
  }
  if (nlevels(family$labels) < 2) {
    abort(
      "classes", "{.var {outcome}} has only one class so far.",
      "Make it a {.fn factor} whose {.arg levels} name the others too."
    )
  }
  if (length(family$classes) == 1) {
    inform(
      "classes", "Every row has one class, {.val {family$classes}}.",
      "The others have only their prior until {.fn add_observations} adds them."
    )
  }
}

# Check the `prior` argument. The result is one number without a name, or
# numbers named by class.
as_class_prior <- function(prior, family) {
  check_argument(is_positive(prior), prior, "prior", "positive numbers")
  labels <- names(prior)
  levels <- levels(family$labels)
  if (is.null(labels) && length(prior) > 1) {
    labels <- if (length(prior) == length(levels)) levels else family$classes
  }
  if (!is.null(labels) && (length(labels) != length(prior) ||
    anyDuplicated(labels) || !all(labels %in% levels))) {
    abort(
      "argument", "{.arg prior} must be one number, or one for each class.",
      "The classes are {.val {levels}}."
    )
  }
  stats::setNames(as.double(prior), labels)
}

# Give each class that has been seen its prior and its class weight.
with_classes <- function(fit) {
  y <- fit$training$response$y
  counts <- fit$training$response$case_weights
  totals <- class_totals(y, counts)
  classes <- if (length(totals) > 1) names(totals) else levels(y)
  weights <- as_class_weights(fit$weighting, totals, levels(y))
  if (identical(fit$weighting, "balanced")) weights <- weights / sum(weights)
  fit$training["class_weights"] <- list(weights)
  fit$training$response <- new_response(list(y = y, weights = counts), weights)
  fit$family <- class_family(y, classes, NULL)
  fit$family$types[3] <- "shape"

  prior <- fit$prior_counts
  if (!is.null(names(prior))) prior <- prior[match(classes, names(prior))]
  if (anyNA(prior)) {
    abort(
      "argument",
      "{.arg prior} has no value for {.val {classes[is.na(prior)]}}.",
      "Fit with one number, or with one for every level that can occur."
    )
  }
  fit$class_prior <- stats::setNames(rep_len(prior, length(classes)), classes)
  fit
}

# Refuse a kernel that is negative between samples of two sets of inputs. A
# negative value anywhere else is refused by the prediction that meets it.
check_never_negative <- function(kernel, few, many) {
  values <- kernel_values(kernel, sample_of(many, 1000), sample_of(few, 100))
  refuse_negative(values)
}

# nolint start: object_name_linter, object_length_linter. It is a method.
#' @export
extend_fit.bayeskern_beta_classifier <- function(fit, before) {
  if (is_sampled(fit)) {
    abort(
      "unsupported", "The draws of MCMC cannot take more rows.",
      "Sample again from all of them, or use {.code inference = \"conjugate\"}."
    )
  }
  x <- fit$training$x
  counted <- which(fit$training$response$weights > 0)
  added <- counted > nrow(before$training$x)
  old <- take_rows(x, counted[!added])
  check_never_negative(fit$design$kernel, old, take_rows(x, counted[added]))
  with_classes(fit)
}
# nolint end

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
                        scale = TRUE, intercept = TRUE, class_weights = NULL,
                        repeats = "auto", formula, data) {
  check_dots_empty(...)
  if (!is.null(basis)) check_is_basis(basis)
  check_one_prior(ard, alpha)
  check_choice(link, c("logit", "probit"), "link")
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, class_weights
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
  wide <- design$intercept * wide_intercept_variance
  space <- mget(c("problem", "design"))
  if (ard) {
    solution <- learn_relevance(problem, design)
  } else {
    space <- within_span(problem, design)
    solution <- shared_solution(space, zero_solution(space, wide), alpha)
  }
  posterior <- full_posterior(space, solution)
  check_precision_reached(posterior)
  fit <- new_fit(
    "bayes_logit", training, family,
    design = design, coupled = family$outputs > 1, intercept_variance = wide,
    log_likelihood = posterior$log_likelihood,
    log_evidence = posterior$log_evidence,
    effective_parameters = posterior$effective_parameters,
    hyperparameters = c(alpha = solution$alpha),
    learned = c(alpha = alpha$learned),
    converged = !isFALSE(solution$converged),
    copies = if (alpha$learned) problem$copies else 0L
  )
  if (ard) fit$hyperparameters <- relevance_precisions(fit, posterior$blocks)
  fit <- with_class_blocks(fit, posterior$blocks, space$span, solution$alpha)
  if (!alpha$learned || problem$textbook) {
    return(fit)
  }
  if (ard) {
    space <- within_span(problem, design, gather_blocks(fit, "columns"))
    dense <- with_rest(zero_solution(space, wide), posterior, space$span)
    solution <- shared_solution(space, dense, alpha)
    posterior <- full_posterior(space, solution)
  }
  fit <- with_alpha_error(fit, solution, posterior, space$span)
  fit$calibration$unshrunk <-
    unshrunk_classifier(fit, space, solution, posterior)
  with_moderation(fit, problem)
}

#' Give the weights of a solution a precision, which is learned or held
#'
#' @inheritParams zero_solution
#' @inheritParams with_precision
#' @param alpha List from `as_hyperparameter()`.
#' @return A solution.
#' @noRd
shared_solution <- function(space, solution, alpha) {
  if (alpha$learned) {
    learn_precision(space$problem, space$design, solution, alpha)
  } else {
    with_precision(solution, alpha$value)
  }
}

#' Give a classifier its blocks, from those of the weights in a span
#'
#' @param fit A `bayeskern_bayes_logit`.
#' @param blocks List of blocks.
#' @param span A span.
#' @param alpha Number. The precision of the weights beyond it.
#' @return `fit`.
#' @noRd
with_class_blocks <- function(fit, blocks, span, alpha) {
  fit$span <- span
  for (k in seq_along(blocks)[!is.null(span)]) {
    mean <- c(from_span(span, cbind(blocks[[k]]$mean)))
    blocks[[k]] <- list(
      columns = seq_along(mean), mean = mean, root = blocks[[k]]$root,
      rest = (seq_along(blocks) == k) / sqrt(alpha)
    )
  }
  fit$blocks <- if (is_centred(fit)) about_mean(blocks) else blocks
  fit
}

# Are a classifier's weights reported about their mean over the classes?
is_centred <- function(fit) {
  fit$coupled && "alpha" %in% names(fit$hyperparameters)
}

# The prior variance that an intercept has beside 1 / alpha. A log odds of 10 is
# a chance of 1 in 22,000.
wide_intercept_variance <- 100

#' Weights of zero for every column and latent function
#'
#' @param space List from `within_span()`.
#' @param wide Number. The prior variance that the first column has of its own.
#' @return A solution: a list with `blocks`, whose columns each have a prior
#'   variance of their `own`, to which 1 / alpha is added.
#' @noRd
zero_solution <- function(space, wide) {
  columns <- seq_len(standing_count(space$design))
  block <- list(
    columns = columns, mean = 0 * columns, own = wide * (columns == 1)
  )
  list(blocks = rep(list(block), space$problem$response$family$outputs))
}

#' Give the weights of a solution the precision that they share
#'
#' @param solution List from `zero_solution()`.
#' @param alpha Number.
#' @param start List with `blocks` for the same columns, to take the means of.
#' @return A list of the `blocks` and `alpha`.
#' @noRd
with_precision <- function(solution, alpha, start = solution) {
  list(alpha = alpha, blocks = Map(function(block, earlier) {
    block$alpha <- alpha / (1 + alpha * block$own)
    replace(block, "mean", earlier["mean"])
  }, solution$blocks, start$blocks))
}

#' Laplace's approximation, with the weights as they were given
#'
#' @inheritParams zero_solution
#' @inheritParams laplace_posterior
#' @return List from `laplace_posterior()`.
#' @noRd
full_posterior <- function(space, solution) {
  space$problem$response$weights <- space$problem$weights
  laplace_posterior(space$problem, space$design, solution)
}

#' Laplace's approximation at a solution's precisions, from its weights
#'
#' @param problem List from `new_problem()`.
#' @param design List. A design without a kernel.
#' @param solution List with `blocks` of `columns`, `alpha` and `mean`.
#' @return A list: `blocks`, whose roots are rows of one joint root;
#'   `log_likelihood`, `log_evidence` and `effective_parameters`; and the
#'   `distortion`, in nats, from precisions that rounding would have swamped.
#' @noRd
laplace_posterior <- function(problem, design, solution) {
  posterior <- call_core(
    cpp_laplace, bind_design(design, problem$x), problem$response,
    solution$blocks
  )
  root <- posterior$root %||% posterior$blocks[[1]]$root
  sizes <- lengths(lapply(posterior$blocks, `[[`, "columns"))
  for (k in seq_along(sizes)) {
    own <- rep(seq_along(sizes), sizes) == k
    posterior$blocks[[k]]$root <- root[own, , drop = FALSE]
  }
  # The core raises such precisions, which changes the prior's normaliser.
  asked <- gather_blocks(solution, "alpha")
  used <- gather_blocks(posterior, "alpha")
  posterior$log_evidence <- posterior$log_evidence + sum(log(asked / used)) / 2
  posterior$distortion <-
    sum((used - asked) * gather_blocks(posterior, "mean")^2)
  posterior$effective_parameters <- sum(pmax(1 - used * rowSums(root^2), 0))
  posterior
}

#' Warn if a precision was too small to use, and that mattered
#'
#' @param posterior List from `laplace_posterior()`.
#' @return `NULL`.
#' @noRd
check_precision_reached <- function(posterior) {
  if (posterior$distortion > 1e-3) {
    warn(
      "numerical", "{.arg alpha} is too small for these data; it was raised.",
      "Use a larger one, or {.code scale = TRUE}."
    )
  }
}

#' Take from the classes' weights the part that they share
#'
#' @param blocks List of blocks with equal columns.
#' @return List of blocks.
#' @noRd
about_mean <- function(blocks) {
  for (part in intersect(c("mean", "root", "rest"), names(blocks[[1]]))) {
    shared <- Reduce(`+`, lapply(blocks, `[[`, part)) / length(blocks)
    for (k in seq_along(blocks)) {
      blocks[[k]][[part]] <- blocks[[k]][[part]] - shared
    }
  }
  blocks
}

# nolint start: object_name_linter, object_length_linter. Methods.
#' @export
fit_title.bayeskern_bayes_logit <- function(fit) {
  paste("Bayesian linear model for", fit$family$title)
}

#' @export
path_steps.bayeskern_bayes_logit <- function(fit, values) {
  space <- within_span(new_problem(fit$training, fit$family), fit$design)
  dense <- zero_solution(space, fit$intercept_variance %||% 0)
  start <- list(blocks = lapply(fit$blocks, function(block) {
    list(mean = c(in_span(space$span, t(block$mean))))
  }))
  lapply(values, function(alpha) {
    step <- full_posterior(space, with_precision(dense, alpha, start))
    step$blocks <- lapply(step$blocks, function(block) {
      one_block(from_span(space$span, cbind(block$mean)))[[1]]
    })
    step[c("blocks", "effective_parameters", "log_evidence")]
  })
}
# nolint end

#' Bayesian logistic regression
#'
#' Logistic, probit and softmax regression on the inputs or on a basis, with a
#' Gaussian prior whose width is learned from the data. The prior keeps the
#' weights finite when the classes are separable.
#'
#' @section The model:
#' Of two classes, the second has the probability `link` of
#' \eqn{\phi(x)^T w}. More classes each have their own weights, in a softmax.
#' Every weight has the prior \eqn{N(0, 1 / \alpha)}. That of the intercept has
#' 100 more variance.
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
  training <- training_data(
    match.call(), environment(), parent.frame(), input_readers(basis),
    "classification", contrasts = TRUE
  )
  alpha <- as_hyperparameter(alpha, "alpha")
  design <- linear_design(basis, training)
  family <- choose_family(training, link)
  problem <- new_problem(training, family)
  check_weight_count(standing_count(design) * family$outputs)
  wide <- design$intercept * wide_intercept_variance
  dense <- zero_solution(problem, design, wide)
  solution <- if (ard) {
    learn_relevance(problem, design)
  } else if (alpha$learned) {
    learn_precision(problem, design, dense, alpha)
  } else {
    with_precision(dense, alpha$value)
  }
  posterior <- full_posterior(problem, design, solution)
  check_precision_reached(posterior)
  coupled <- length(posterior$blocks) > 1
  fit <- new_fit(
    "bayes_logit", training, family,
    design = design, coupled = coupled, intercept_variance = wide,
    blocks = posterior$blocks,
    log_likelihood = posterior$log_likelihood,
    log_evidence = posterior$log_evidence,
    effective_parameters = posterior$effective_parameters,
    hyperparameters = c(alpha = solution$alpha),
    learned = c(alpha = alpha$learned),
    converged = !isFALSE(solution$converged),
    copies = if (alpha$learned) problem$copies else 0L
  )
  if (ard) fit$hyperparameters <- relevance_precisions(fit, posterior$blocks)
  if (coupled && !ard) fit$blocks <- about_mean(fit$blocks)
  if (!alpha$learned || problem$textbook) {
    return(fit)
  }
  if (ard) {
    dense <- with_rest(dense, posterior)
    dense <- learn_precision(problem, design, dense, alpha)
    solution <- dense
    posterior <- full_posterior(problem, design, dense)
  }
  with_moderation(with_alpha_error(fit, solution, posterior), problem)
}

# The prior variance that an intercept has beside 1 / alpha. A log odds of 10 is
# a chance of 1 in 22,000.
wide_intercept_variance <- 100

#' Weights of zero for every column and latent function
#'
#' @param problem List from `new_problem()`.
#' @param design List from `linear_design()`.
#' @param wide Number. The prior variance that the first column has of its own.
#' @return A solution: a list with `blocks`, whose columns each have a prior
#'   variance of their `own`, to which 1 / alpha is added.
#' @noRd
zero_solution <- function(problem, design, wide) {
  columns <- seq_len(standing_count(design))
  block <- list(
    columns = columns, mean = 0 * columns, own = wide * (columns == 1)
  )
  list(blocks = rep(list(block), problem$response$family$outputs))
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
#' @inheritParams laplace_posterior
#' @return List from `laplace_posterior()`.
#' @noRd
full_posterior <- function(problem, design, solution) {
  problem$response$weights <- problem$weights
  laplace_posterior(problem, design, solution)
}

#' Laplace's approximation at a solution's precisions, from its weights
#'
#' @inheritParams zero_solution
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
  for (part in c("mean", "root")) {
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
  problem <- new_problem(fit$training, fit$family)
  dense <- zero_solution(problem, fit$design, fit$intercept_variance %||% 0)
  lapply(values, function(alpha) {
    trial <- with_precision(dense, alpha, fit)
    step <- full_posterior(problem, fit$design, trial)
    step$blocks <- lapply(step$blocks, `[`, c("columns", "mean"))
    step[c("blocks", "effective_parameters", "log_evidence")]
  })
}
# nolint end

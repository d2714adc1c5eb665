#' Fit a relevance vector machine
#'
#' A sparse Bayesian kernel model for regression and classification. It keeps a
#' few training rows, the relevance vectors, and predicts with intervals or
#' class probabilities.
#'
#' @section The model:
#' The latent function is \eqn{f(x) = w_0 + \sum_j w_j k(x, x_j)}, with a prior
#' \eqn{w_j \sim N(0, 1 / \alpha_j)} on every weight. The precisions
#' \eqn{\alpha_j} maximise the marginal likelihood (the evidence). Most go to
#' infinity, which removes their weights. A `basis` adds its functions to the
#' sum, each with a weight and a precision of its own. The error bars are
#' [calibrated][bayeskern-uncertainty].
#'
#' * A **numeric** outcome is \eqn{f(x)} plus Gaussian noise, and the posterior
#'   of the weights is exact.
#' * For **two classes**, the second has the probability `link` of \eqn{f(x)}.
#'   The posterior and the evidence are Laplace's approximation.
#' * **More classes** share one softmax likelihood. Each has a latent function
#'   and its own relevance vectors. The weights are the exact joint mode of
#'   their posterior. But their covariance ignores the correlation between
#'   classes, so that the cost grows only linearly with the number of classes.
#'   The precisions, [vcov()] and [log_evidence()] all use that simpler
#'   covariance, which can only understate Laplace's evidence.
#' * Other [families] have Laplace's approximation too. A family's own
#'   parameters, such as `size`, also maximise the evidence.
#'
#' @section The reference process:
#' An RVM's own evidence has an optimum for every set of vectors, and rewards a
#' kernel for being too narrow. So a [gaussian_process()] is first fitted to the
#' same rows. This *reference process* learns the kernel, and gives the
#' [error bars][bayeskern-uncertainty].
#'
#' The RVM takes the process's hyperparameters, and is solved at lengthscales a
#' factor of 1.4 apart. It keeps those at which it agrees best with the process
#' *between* the rows: at 1,000 points, each up to half way from one row to
#' another. That matters for drill holes, where the rows lie on lines and
#' predictions do not. Each weight costs a little agreement, and much more
#' beyond a third of the rows. No narrower kernel is tried once a latent
#' function has 600 weights. The widths are compared on at most 40,000 rows.
#'
#' On a very rough field, no few vectors can follow the process. The solver then
#' stops once it has passed 1,200, and two for each level of a factor that has
#' over 50. A message says how much better [gaussian_process()] would predict.
#' The intervals allow for that gap.
#'
#' * A lone hot spot can be too narrow for a kernel that suits the other rows.
#'   In a regression that learns the width of one kernel on up to four columns,
#'   it gets a [Gaussian basis function][basis_gaussian()] of its own, which
#'   [summary()] lists.
#' * Away from its vectors an RVM falls back on its bias, which for a skewed
#'   outcome lies below the mean. If it agrees clearly better with the process,
#'   the bias is held at the mean.
#' * A classifier with `ard = TRUE` keeps equal lengthscales, unless the
#'   process's log evidence gains 1.5 for each.
#' * A factor of over 50 levels cuts the rows into groups that learn little from
#'   each other. So a single kernel that learns one lengthscale leaves it out,
#'   unless rows of the same level have similar residuals, and the fit is better
#'   with it. The printed kernel then lists the `columns` that it uses.
#' * On up to 20 rows, a regression follows a process that has no prior on its
#'   hyperparameters, so that it can pass through rows without noise.
#' * Ordered classes take the process's cut points.
#'
#' In the textbook's model (`textbook = TRUE`), a process only gives the search
#' its start. There, and for a kernel that is no covariance, lengthscales are
#' compared by the RVM's log evidence less 1.5 for each weight. If the kernel
#' has more to learn, the search then alternates between choosing vectors and
#' moving the hyperparameters up the gradient of the evidence.
#'
#' @section Paying for the choice:
#' Among enough candidates, some always fit the noise by chance. So the evidence
#' is not quite all that counts. A *nat* here is one unit of the log evidence.
#'
#' * With P basis functions on offer and k in the model, one more must gain
#'   \eqn{\log((P - k) / (k + 1)) + 1/2} nats (Scott and Berger, 2010).
#' * A regression that keeps over a third of its rows as vectors is fitted again
#'   with a charge of 1.5 nats for each. The fit that agrees better with the
#'   process is kept.
#' * Large class weights are scaled down while vectors are chosen. Otherwise
#'   each rare row would earn a vector of its own.
#' * In the end the bias \eqn{w_0} gets a wide prior, so it is never pruned.
#'
#' None of this applies to the textbook's model, or with `candidates = "all"` or
#' re-estimation in [rvm_control()].
#'
#' Under a wide kernel, the solver can stall: no single vector helps, although
#' many together would. It escapes from most stalls by assuming a much smaller
#' noise for a while, which lets many vectors in at once.
#'
#' @section Other optima:
#' The evidence has many optima of nearly equal height, and a small change can
#' send the solver to another. The same call always gives the same fit. But
#' shuffling the rows, or holding the learned kernel and fitting again, gives a
#' similar fit with other vectors. Shuffling typically moves the predictions by
#' about half their standard error, and the loss on new rows by a few percent.
#' The units of the inputs matter only through rounding, which seldom changes
#' the optimum.
#'
#' @section Size:
#' With N rows and M relevance vectors, the default solver takes time in
#' proportion to \eqn{N M^2}. It stores at most 512 MB of kernel values, and
#' otherwise memory in proportion to N and to \eqn{M^2}. The reference
#' process takes time and memory in proportion to N, and a fit keeps it:
#' [strip_fit()] can drop it. See [bayeskern-limits].
#'
#' Outcomes without noise would take ever more vectors. So beyond 500 rows, an
#' RVM stops adding them at an error of about a ten-thousandth of the outcome's
#' sd. For more digits, hold `noise_sd` at a small value.
#'
#' @inheritParams bayeskern-data
#' @param kernel A [kernel][kernels], or `NULL` for none. It need not be
#'   positive semidefinite. By default it is [kern_auto()]; but [kern_rbf()] for
#'   several outcomes or without `scale`, and none beside a `basis`.
#' @param basis `NULL`, or a [basis][bases] such as [basis_linear()]. Its
#'   columns compete with the kernel's, if there is one, and may outnumber the
#'   rows. [coef()] and [summary()] name those that are kept.
#' @param ... Must be empty: a misspelt argument is an error.
#' @param noise_sd The standard deviation of the noise in regression, in the
#'   outcome's units: `NULL` or [learn()] to learn it, a positive number to hold
#'   it. A learned one is at least a millionth of the outcome's.
#' @param link String: `"logit"`, or for two classes `"probit"`.
#' @param family `NULL` to let the outcome choose; or for counts, proportions,
#'   ranks, outliers or uneven noise, one of the [families].
#' @param offset `NULL`, or a numeric vector that is added to the latent
#'   function. It may use columns of `data`. See [bayeskern-data].
#' @param hyperprior Numeric vector. The `shape` and `rate` of a Gamma prior on
#'   each precision, which makes each weight's prior a Student t. Zeros are the
#'   flat prior; others need `rvm_control(algorithm = "reestimate")`. With
#'   `scale = TRUE` the rate is relative to the variance of a numeric outcome.
#' @param control List from [rvm_control()].
#' @return A list of class `c("bayeskern_rvm", "bayeskern_fit")`. Use it through
#'   [predict()][predict.bayeskern_fit], [plot()][plot.bayeskern_fit],
#'   [summary()][summary.bayeskern_rvm], [relevance_vectors()] and the other
#'   [accessors] and [methods][fit-methods].
#' @references
#' Tipping, M. E. (2001). Sparse Bayesian learning and the relevance vector
#' machine. *Journal of Machine Learning Research*, 1, 211-244.
#'
#' Tipping, M. E. and Faul, A. C. (2003). Fast marginal likelihood maximisation
#' for sparse Bayesian models. *Artificial Intelligence and Statistics 9*.
#'
#' Scott, J. G. and Berger, J. O. (2010). Bayes and empirical-Bayes multiplicity
#' adjustment in the variable-selection problem. *Annals of Statistics*, 38,
#' 2587-2619.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle)
#' summary(fit)
#' predict(fit, data.frame(times = c(20, 30)), interval = "prediction")
#'
#' diabetes <- rvm(type ~ ., MASS::Pima.tr)
#' predict(diabetes, MASS::Pima.te[1:3, ], type = "prob")
#'
#' rvm(iris[1:4], iris$Species, kernel = kern_rbf(lengthscale = 2))
#'
#' # Sparse Bayesian regression: which squares and products matter?
#' coef(rvm(mpg ~ ., mtcars, basis = basis_polynomial(2)))
#' @export
rvm <- function(x, y,
                kernel = if (is.null(basis)) {
                  if (isTRUE(scale)) kern_auto() else kern_rbf()
                },
                ..., basis = NULL, noise_sd = NULL, link = "logit",
                hyperprior = c(shape = 0, rate = 0), control = rvm_control(),
                weights = NULL, precision = NULL, subset = NULL,
                na.action = getOption("na.action"), # nolint: object_name.
                scale = !isTRUE(textbook), intercept = !isTRUE(textbook),
                class_weights = NULL, repeats = "auto", family = NULL,
                offset = NULL, textbook = NULL, formula, data) {
  check_dots_empty(...)
  if (!is.null(basis)) check_is_basis(basis)
  if (!is.null(kernel) || is.null(basis)) check_is_kernel(kernel)
  noise <- as_noise(noise_sd)
  check_choice(link, class_links, "link")
  check_class(control, "rvm_control", "control", "a list from rvm_control()")
  settings <- list(
    kernel = kernel, basis = basis, control = control,
    hyperprior = as_hyperprior(hyperprior, control), frame = environment()
  )
  named <- as_family(family, if (!missing(link)) link, noise)
  readers <- lapply(list(kernel, basis, named$choice$kernel), input_readers)
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, textbook, class_weights
  )
  if (is_chunks(arguments$data)) allow_rvm_chunks(control, named)
  training <- training_data(
    arguments, do.call(c, readers), c("family", "precision", "chunks"),
    family = named, verbose = control$verbose
  )
  steps <- list(
    prepare = prepare_rvm, learn = learn_lone_rvm,
    learn_together = learn_shared_rvms, finish = finish_rvm
  )
  fit <- fit_with_dispersion(
    choose_family(training, link, noise, named), training, settings, steps
  )
  report_lag(fit)
  without_chunks(if (is.null(training$chunks)) fit else extend_to_chunks(fit))
}

#' Lay out the job of fitting an RVM
#'
#' @inheritParams fit_with_family
#' @return A list of the `training`, the `family`, the `settings`, the
#'   `problem`, its `design`, the control for the `search`, and the
#'   `reference_kernel`.
#' @noRd
prepare_rvm <- function(family, training, settings) {
  blueprint <- training$blueprint
  problem <- new_problem(training, family)
  search <- new_search(
    settings$control, settings$hyperprior, training, problem$response$family,
    settings$frame
  )
  kernel <- with_learned_maps(settings$kernel, problem, blueprint)
  kernel <- with_smooth_parts(kernel, settings$kernel)
  kernel <- with_learned_smoothness(kernel, list(problem), blueprint)
  design <- new_design(hold_scale(kernel), settings$basis, problem$x, blueprint)
  problem$x <- design$centres
  check_rvm_size(problem, design, search, centre_candidates(problem, design))
  job <- mget(
    c("training", "family", "settings", "problem", "design", "search")
  )
  # The textbook's model is augmented instead, but chunks leave it no rows.
  job$calibrated <- !problem$textbook || (!is.null(training$archive) &&
    is_augmented(list(family = family, design = design)))
  if (job$calibrated || is_learned(design$kernel)) {
    job$reference_kernel <- reference_kernel(kernel, problem$x, blueprint)
  }
  job
}

#' Make the fit of an RVM that has learned its kernel and its vectors
#'
#' @inheritParams learn_lone_rvm
#' @param learned List from `learn_lone_rvm()`.
#' @return A `bayeskern_rvm`.
#' @noRd
finish_rvm <- function(job, learned) {
  # The kernel may have dropped a factor, and with it some of the features.
  job$problem$x <- learned$design$centres
  fit <- new_rvm(job$training, job$problem, learned$design, learned$solution)
  fit[c("control", "hyperprior")] <- job$settings[c("control", "hyperprior")]
  diagnose_rvm(fit)
  check_noise_floor(fit)
  if (job$calibrated) {
    fit$calibration <-
      new_calibration(learned$kernel, learned$reference, nobs(fit))
    if (is.null(learned$reference)) {
      fit$calibration$ratio <- held_out_ratio(fit)
    }
  }
  if (!is.null(learned$compare)) {
    fit$calibration$gap <-
      learned$compare(learned$design, learned$solution, as_predicted = TRUE)
  }
  fit
}

#' Complete a control for the solver
#'
#' @inheritParams rvm
#' @param training List from `training_data()`.
#' @param family A `bayeskern_family`.
#' @param frame Environment. Its exit clears the status line.
#' @return List, as `solve_rvm()` takes it.
#' @noRd
new_search <- function(control, hyperprior, training, family,
                       frame = parent.frame()) {
  scaled <- training$blueprint$scale && family$spread > 0
  control$hyperprior <- hyperprior * c(1, if (scaled) family$spread^2 else 1)
  control$report <- new_reporter(control$verbose, frame)
  control
}

#' Make a fit from a solution, keeping only the centres that it uses
#'
#' @param training List from `training_data()`.
#' @param problem List from `new_problem()`.
#' @param design List. A design centred on every row of the problem.
#' @param solution List from `solve_rvm()`.
#' @return A `bayeskern_rvm`.
#' @noRd
new_rvm <- function(training, problem, design, solution) {
  if (problem$copies > 0) {
    problem$response$weights <- problem$weights
    solution <- refit_posterior(problem, design, solution)
  }
  # The last iteration includes the settling of the priors and the weights.
  last <- length(solution$trace$log_evidence)
  solution$trace$log_evidence[last] <- solution$log_evidence
  basis_end <- basis_size(design)
  used <- sort(unique(gather_blocks(solution, "columns")))
  centres <- used[used > basis_end] - basis_end
  design$centres <- take_rows(problem$x, centres)
  columns <- c(seq_len(basis_end), basis_end + centres)
  family <- problem$response$family
  family$parameters[] <- solution$parameters
  new_fit(
    "rvm", training, family,
    design = design,
    centre_rows = problem$rows[centres],
    blocks = lapply(solution$blocks, renumber_block, columns),
    log_likelihood = solution$log_likelihood,
    log_evidence = solution$log_evidence,
    converged = solution$converged,
    trace = list2DF(solution$trace),
    candidates = c(searched = solution$searched, all = max(problem$group)),
    exhaustive = solution$exhaustive, full = solution$full,
    copies = problem$copies
  )
}

# Number a block's columns within a smaller design, and sort them.
renumber_block <- function(block, columns) {
  sorted <- order(block$columns)
  list(
    columns = match(block$columns[sorted], columns),
    alpha = block$alpha[sorted],
    mean = block$mean[sorted],
    root = block$root[sorted, , drop = FALSE]
  )
}

# Warn about a fit that should not be trusted as it is.
diagnose_rvm <- function(fit, check_width = TRUE) {
  if (!fit$converged) {
    warn(
      "convergence",
      "The solver had not converged after {nrow(fit$trace)} iteration{?s}.",
      "Raise {.arg max_iterations} or {.arg tolerance} in {.fn rvm_control}."
    )
  }
  kernel <- fit$design$kernel
  held <- !any(learned_widths(kernel))
  empty <- length(fit$centre_rows) == 0
  warned <- check_width && held &&
    check_kernel_width(kernel, fit$training$x, empty)
  if (!warned) check_interpolation(fit)
}

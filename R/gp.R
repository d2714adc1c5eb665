#' Fit a Gaussian process
#'
#' Regression and classification with a Gaussian process prior on the latent
#' function. The kernel's hyperparameters and the noise are learned, unless you
#' give them as numbers. They maximise the marginal likelihood (the evidence)
#' times a weak prior, and the [error bars][bayeskern-uncertainty] allow for
#' their being uncertain.
#'
#' @section Regression:
#' With \eqn{f \sim GP(0, k)}, Gaussian noise and \eqn{C = K + \sigma^2 I}, the
#' posterior at \eqn{x} has the mean \eqn{k(x)^T C^{-1} t} and the variance
#' \eqn{k(x, x) - k(x)^T C^{-1} k(x)}, and the evidence is \eqn{N(t | 0, C)}.
#'
#' Where the noise is too small for \eqn{C} to be factorised reliably, it is
#' raised to \eqn{10^{-11} k(x, x)}, or if need be to at most
#' \eqn{10^{-7} k(x, x)}. This jitter is printed, and is in `fit$jitter`. A
#' learned noise is at least \eqn{10^{-5}} of the outcome's standard deviation.
#'
#' With `intercept = TRUE` the kernel gains a constant, the prior variance of
#' the intercept. That is the outcome's variance, or 4 for classes.
#'
#' A model that learns nothing from its rows can be fitted to a single one. For
#' that, hold every hyperparameter, and give `textbook = TRUE`.
#'
#' @section Classification:
#' The posterior is not Gaussian, so `inference` chooses a Gaussian near it.
#'
#' | `inference` | Classes and `link` | [log_evidence()] gives |
#' |---|---|---|
#' | `"laplace"` | two: logit or probit; more: softmax | Laplace's estimate |
#' | `"ep"` | two: logit or probit | the estimate of expectation propagation |
#' | `"variational"` | two: logit or probit; more: softmax | a lower bound |
#'
#' Laplace's method expands about the mode. It is the quickest, but where the
#' classes are nearly separable its probabilities stay too near a half.
#' Expectation propagation matches moments, and is usually the most accurate.
#' The variational method maximises the evidence lower bound
#' \eqn{\sum_i E_q \log p(y_i | f_i) - KL(q \| prior)} over all Gaussians
#' \eqn{q} (Opper and Archambeau, 2009). For the logit and the probit, its
#' expectations come from quadrature, with no further bound.
#'
#' With more classes, each has a latent function, under one shared kernel.
#' Laplace's method keeps their covariance. The variational one takes them as
#' independent, and bounds the expected log softmax by the tilted bound of
#' Knowles and Minka (2011).
#'
#' The default, `inference = NULL`, is the first of these that applies:
#'
#' * With neighbours, expectation propagation: see "Many rows".
#' * With `inducing`, the variational method.
#' * With `textbook = TRUE`, Laplace's method.
#' * For two classes, expectation propagation.
#' * For more, Laplace's method with [bolder
#'   probabilities][bayeskern-uncertainty].
#'
#' @section Coefficients beside the process:
#' A `basis` adds explicit terms, \eqn{h(x)^T \beta + f(x)}, as universal
#' kriging does. [coef()], [confint()] and [summary()] then report \eqn{\beta},
#' with errors that allow for the process. Give the kernel the other `columns`:
#' where both read an input, the process can mimic the line, and the interval is
#' wide. The terms of [basis_linear()] are in the data's units, with a factor's
#' first level as the reference. Other bases read standardised inputs. A term
#' that the earlier ones imply is left out.
#'
#' The coefficients \eqn{\beta} include the intercept. They have Zellner's
#' prior, and it is very wide: each orthogonal combination of the terms has a
#' standard deviation 100 times that of the outcome, or under a link 10 times
#' the typical latent value. So the hyperparameters are nearly those of
#' restricted maximum likelihood (REML). A prior so wide lowers [log_evidence()]
#' by several units for each term, so do not choose a basis by the evidence.
#'
#' @section Learning:
#' A quasi-Newton search follows the analytic gradient of the evidence. To find
#' a start, it tries a range of lengthscales and noise levels, any values given
#' in [learn()], and for a period the peaks of the periodogram. A kernel with
#' several lengthscales also gets a narrower start. If neighbouring rows are
#' left with similar residuals, the search starts again from a kernel narrow
#' enough to catch that detail. Beyond 750 rows it begins on a sample, and
#' without neighbours it ends on all of them. The evidence can have still other
#' optima: see `restarts` in [gp_control()].
#'
#' `plot(fit, "evidence")` and `plot(fit, "hyperparameters")` show the last
#' climb, which is kept in the data frame `fit$trace`. With `ard =
#' TRUE` in the kernel, [summary()] and `plot(fit, "relevance")` show how fast
#' the function may bend along each input. [input_importance()] ranks them.
#'
#' @section Many rows:
#' For N rows, the exact process takes time in proportion to \eqn{N^3}, and
#' memory to \eqn{N^2}. Two approximations are linear in N:
#'
#' | Given | Method | Suits |
#' |---|---|---|
#' | `neighbours` | Each row depends on its nearest rows | Rough fields |
#' | `inducing` | All depend on a few inputs | Smooth functions |
#' | Both | Neighbours model what the inducing inputs leave | Either |
#'
#' With neither, a fit is exact while that takes a few seconds. That is up to
#' 2,500 rows in regression, 1,574 in other families, and 1,091 for three
#' classes; more classes or a learned smoothness lower it. Beyond that it takes
#' 30 neighbours, and up to 512 inducing inputs if further neighbours would
#' still have much to add. [print()] says what was used. The textbook's model is
#' never approximated unasked.
#'
#' **Neighbours** (Vecchia, 1988; Guinness, 2018; with inducing inputs, Gyger,
#' Furrer and Sigrist, 2025). The distinct inputs are put in a repeatable random
#' order, and each is conditioned on its nearest earlier ones. They are nearest
#' in the kernel's lengthscales, and are found again when those move. Each term
#' of a sum has its share, so a periodic one reaches rows a period away. A
#' kernel on strings, or your own function, uses its correlations. The
#' hyperparameters are learned from a growing sample of up to 12,000 rows, each
#' with its true neighbours. [log_evidence()] is that of all rows, but is
#' approximate, and has an attribute `"approximation"` that says so.
#'
#' A new row is predicted from three times as many neighbours, some of them from
#' further off; or half of those, if the fit has chosen inducing inputs. It
#' never depends on the other new rows, but the prediction can have small steps
#' where the neighbours change. Slopes ignore those. Draws come from sequential
#' simulation. Unless `inference` says otherwise, classes use
#' expectation propagation, and the other families the variational method. For
#' more than two classes, the former takes the latent functions as independent,
#' and the softmax as a multinomial probit.
#'
#' **Inducing inputs.** With M of them alone, time is \eqn{N M^2} and memory
#' \eqn{N M}. The posterior is then the best that depends on the data only
#' through the function at those inputs, and the evidence is a lower bound
#' (Titsias, 2009; Hensman et al., 2015). Too few of them overstate the noise:
#' raise M until the bound stops rising.
#'
#' Replicates are cheap. Where some rows have the same inputs, a regression is
#' still exact, and costs only as much as its distinct inputs. Any other family
#' gets the same saving beyond 2,000 rows, by taking all the distinct inputs as
#' inducing inputs. That loses no information. Neighbours always take the rows
#' of one input together.
#'
#' @inheritParams bayeskern-data
#' @inheritParams rvm
#' @param kernel A positive semidefinite [kernel][kernels]. Its `variance` is in
#'   the outcome's units, squared. By default it is [kern_auto()]; but
#'   [kern_rbf()] for several outcomes or without `scale`.
#' @param ... Must be empty: a misspelt argument is an error.
#' @param noise_sd The standard deviation of the noise in regression, in the
#'   outcome's units: `NULL` or [learn()] to learn it, a number to hold it. With
#'   0 the fit passes through the data, or warns that it cannot.
#' @param link String: `"logit"`, or for two classes `"probit"`.
#' @param inference For classes or another `family` than the Gaussian, a string:
#'   `"laplace"`, `"ep"` or `"variational"`. `NULL` chooses: see
#'   "Classification" and [families].
#' @param inducing `NULL` for none; a whole number of training rows to choose;
#'   or the inputs themselves, as for [predict()][predict.bayeskern_fit]. Rows
#'   are drawn in turn, in proportion to the prior variance that the earlier
#'   ones leave unexplained. Inducing inputs are not moved.
#' @param control List from [gp_control()].
#' @param basis `NULL`, or a [basis][bases] of explicit terms.
#' @param neighbours `NULL` to choose; a whole number up to 500, the rows on
#'   which each is conditioned; or `Inf` for the exact process, which needs no
#'   `inducing` inputs. See "Many rows".
#' @return A list that inherits `bayeskern_gaussian_process` and
#'   `bayeskern_fit`. Use it through [predict()][predict.bayeskern_fit],
#'   [plot()][plot.bayeskern_fit], [posterior_function()], [loo_predictions()],
#'   [add_observations()], and the [accessors] and [methods][fit-methods].
#' @seealso [draw_functions()] for draws from the prior.
#' @references
#' Rasmussen, C. E. and Williams, C. K. I. (2006). *Gaussian Processes for
#' Machine Learning*. MIT Press.
#'
#' Opper, M. and Archambeau, C. (2009). The variational Gaussian approximation
#' revisited. *Neural Computation*, 21, 786-792.
#'
#' Knowles, D. A. and Minka, T. P. (2011). Non-conjugate variational message
#' passing for multinomial and binary regression. *Advances in Neural
#' Information Processing Systems 24*, 1701-1709.
#'
#' Titsias, M. K. (2009). Variational learning of inducing variables in sparse
#' Gaussian processes. *Artificial Intelligence and Statistics 12*, 567-574.
#'
#' Hensman, J., Matthews, A. and Ghahramani, Z. (2015). Scalable variational
#' Gaussian process classification. *Artificial Intelligence and Statistics 18*,
#' 351-360.
#'
#' Vecchia, A. V. (1988). Estimation and model identification for continuous
#' spatial processes. *Journal of the Royal Statistical Society B*, 50, 297-312.
#'
#' Guinness, J. (2018). Permutation and grouping methods for sharpening Gaussian
#' process approximations. *Technometrics*, 60, 415-429.
#'
#' Gyger, T., Furrer, R. and Sigrist, F. (2025). Vecchia-inducing-points
#' full-scale approximations for Gaussian processes. Preprint.
#' @examples
#' fit <- gaussian_process(accel ~ times, MASS::mcycle)
#' fit
#' plot(fit)
#'
#' summary(gaussian_process(mpg ~ ., mtcars, kern_rbf(ard = TRUE)))
#'
#' diabetes <- gaussian_process(type ~ ., MASS::Pima.tr)
#' predict(diabetes, MASS::Pima.te[1:3, ], type = "prob")
#'
#' gaussian_process(depth ~ lat + long, quakes, inducing = 50)
#'
#' hill <- cbind(expand.grid(x = 1:87, y = 1:61), height = c(volcano))
#' gaussian_process(height ~ x + y, hill, kern_matern(nu = NULL), scale = FALSE)
#'
#' spatial <- gaussian_process(
#'   mag ~ depth + lat + long, quakes[1:300, ],
#'   kern_matern(columns = c("lat", "long")), basis = basis_linear("depth")
#' )
#' confint(spatial)
#' @export
gaussian_process <- function(x, y,
                             kernel =
                               if (isTRUE(scale)) kern_auto() else kern_rbf(),
                             ..., noise_sd = NULL,
                             link = "logit", inference = NULL, inducing = NULL,
                             control = gp_control(), weights = NULL,
                             precision = NULL, subset = NULL,
                             na.action = getOption("na.action"), # nolint
                             scale = !isTRUE(textbook),
                             intercept = !isTRUE(textbook),
                             class_weights = NULL, repeats = "auto",
                             family = NULL, offset = NULL, basis = NULL,
                             neighbours = NULL, textbook = NULL, formula,
                             data) {
  check_dots_empty(...)
  check_is_kernel(kernel)
  if (!is.null(basis)) check_is_basis(basis)
  check_neighbours(neighbours)
  noise <- as_noise(noise_sd, least = 0)
  check_choice(link, class_links, "link")
  check_class(control, "gp_control", "control", "a list from gp_control()")
  named <- as_family(family, if (!missing(link)) link, noise)
  learns <- any(
    named$learned %||% noise$learned, inherits(named, "bayeskern_varying"),
    is_learned(hold_scale(kernel, overall = FALSE))
  )
  readers <- lapply(list(kernel, basis, named$choice$kernel), input_readers)
  arguments <- model_arguments(
    match.call(), environment(), parent.frame(),
    na.action, repeats, scale, intercept, textbook, class_weights
  )
  training <- training_data(
    arguments, do.call(c, readers), c("family", "precision"),
    contrasts = !is.null(basis), few_rows = !learns && !scale, family = named
  )
  check_process_rows(training)
  control$report <- new_reporter(control$verbose)
  settings <- mget(
    c("kernel", "basis", "inference", "inducing", "neighbours", "control")
  )
  fit_with_dispersion(
    choose_family(training, link, noise, named), training, settings,
    process_steps()
  )
}

# The steps by which a process is fitted.
process_steps <- function() {
  list(
    prepare = prepare_process, learn_together = learn_shared_processes,
    learn = function(job) learn_process(job$process, job$problem, job$control),
    finish = finish_process
  )
}

#' Lay out the job of fitting a process
#'
#' @inheritParams fit_with_family
#' @return A list of the `training`, `problem`, `process` and `control`.
#' @noRd
prepare_process <- function(family, training, settings) {
  blueprint <- training$blueprint
  problem <- new_problem(training, family)
  # The jitter is a share of the kernel's variance. Were it above the least
  # noise, the search would shrink that variance for the sake of less jitter.
  problem$response$family$least <- 10 * problem$response$family$least
  chosen <- choose_approximation(problem, settings)
  process <- new_process(
    problem, settings$inference, chosen$inducing, blueprint, chosen$neighbours
  )
  process$automatic <- chosen$automatic && has_neighbours(process)
  process$auxiliary <- settings$auxiliary
  check_process(process, problem)
  process <- with_explicit_terms(
    process, settings$basis, problem, training, settings$columns
  )
  kernel <- with_learned_maps(settings$kernel, problem, blueprint)
  if (!is.null(settings$inducing) && !has_neighbours(process)) {
    kernel <- with_smooth_parts(kernel, settings$kernel)
  }
  kernel <- with_smoothness(kernel, smoothness_choices(kernel)[[1]])
  design <- new_design(
    hold_scale(kernel, overall = FALSE), NULL, problem$x, blueprint
  )
  problem$x <- design$centres
  process$kernel <- design$kernel
  check_process_covariance(process, problem)
  if (!is.null(process[["inducing"]])) {
    check_covariance(process$kernel, process[["inducing"]])
  }
  job <- mget(c("training", "problem", "process"))
  c(job, chosen[c("all_inducing", "automatic")], settings["control"])
}

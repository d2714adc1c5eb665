#' Standard methods for a fit
#'
#' [update()] and [simulate()][simulate.bayeskern_fit] work too.
#'
#' @param object,x A fit, such as that of [rvm()].
#' @param parm Character or integer vector. Which coefficients; by default all.
#' @param level Number between 0 and 1. The probability within an interval.
#' @param type String: `"response"`, `"pearson"` or `"quantile"`.
#' @param complete Logical. Other packages pass it to leave out aliased
#'   coefficients. A fit has none, so it changes nothing.
#' @param ... Must be empty.
#' @return
#' * `coef()`: a named numeric vector, the posterior mode of the weights. An RVM
#'   names a weight by its relevance vector's row, `"row12"`, or by its
#'   [basis function][bases], with the class in front if there are more than
#'   two, `"setosa:row12"`. `"(Intercept)"` includes the mean on which the
#'   outcome was centred; if the bias was pruned, its variance is 0. A
#'   linear model without a `basis` reports in the data's units, as [lm()] does.
#' * `vcov()`, `confint()`: numeric matrices, the covariance and the central
#'   intervals of the coefficients. With a learned `alpha` they are those of the
#'   [unshrunk estimates][bayeskern-uncertainty] in [summary()] and [tidy()]. An
#'   RVM's take its vectors as given.
#' * `fitted()`: what [predict()] gives for the training rows.
#' * `residuals()`: a numeric vector, outcome minus prediction. For two classes
#'   it is the indicator of the second minus its probability, and for more a
#'   matrix of these. Pearson residuals are divided by the outcome's standard
#'   deviation at that prediction (for Student's t, by its scale). Quantile
#'   residuals are the normal quantiles of each outcome's place in its
#'   distribution there, so under the right model they are standard normal. For
#'   counts and classes that place is drawn with R's generator (Dunn and Smyth,
#'   1996).
#' * `sigma()`: a number for each outcome, the standard deviation of the noise,
#'   at a [precision][bayeskern-data] of 1.
#' * `nobs()`: an integer, the number of rows with positive weight.
#' * `formula()`: a formula.
#' * `logLik()`: the log likelihood at the posterior mode, with the effective
#'   number of parameters, and any that the family learned, as `df`.
#' @references Dunn, P. K. and Smyth, G. K. (1996). Randomized quantile
#'   residuals. *Journal of Computational and Graphical Statistics*, 5, 236-244.
#' @examples
#' fit <- rvm(dist ~ speed, cars)
#' cbind(coef(fit), confint(fit))
#' logLik(fit)
#' update(fit, kernel = kern_linear())
#' @name fit-methods
#' @importFrom stats coef vcov confint fitted residuals sigma nobs formula
#' @importFrom stats logLik simulate predict family
NULL

#' @rdname fit-methods
#' @export
confint.bayeskern_fit <- function(object, parm, level = 0.95, ...) {
  check_dots_empty(...)
  check_probability(level, "level")
  if (missing(parm)) parm <- seq_along(coef(object))
  check_argument(
    !anyNA(coef(object)[parm]), parm, "parm", "names or positions in coef()"
  )
  tails <- c(1 - level, 1 + level) / 2
  fit <- check_fit(object)
  limits <- coefficient_centres(fit) + coefficient_errors(fit) %o%
    stats::qt(tails, outcome_family(fit)$freedom)
  estimates <- coefficient_estimates(fit)
  limits <- cbind(pmin(limits[, 1], estimates), pmax(limits[, 2], estimates))
  dimnames(limits) <- list(
    names(coef(object)),
    paste(format(100 * tails, trim = TRUE, digits = 3), "%")
  )
  limits[parm, , drop = FALSE]
}

#' @rdname fit-methods
#' @export
fitted.bayeskern_fit <- function(object, ...) {
  check_dots_empty(...)
  predict(object)
}

#' @rdname fit-methods
#' @export
residuals.bayeskern_fit <- function(object, type = "response", ...) {
  check_dots_empty(...)
  check_choice(type, c("response", "pearson", "quantile"), "type")
  fit <- check_fit(object)
  # Noise is measured as `sigma()` reports it.
  family <- if (fit$family$conjugate) fit$family else outcome_family(fit)
  if (fit$family$conjugate) fit$calibration <- NULL
  latent <- fitted_latent(fit)
  y <- fit$training$response$y
  training_rows(fit)$restore(switch(type,
    response = outcome_residuals(family, latent, y),
    pearson = outcome_residuals(family, latent, y) / outcome_sd(family, latent),
    quantile = normal_scores(family, latent, y)
  ))
}

#' @rdname families
#' @export
family.bayeskern_fit <- function(object, ...) {
  check_dots_empty(...)
  fit <- check_fit(object)
  own <- fit$family
  held <- as.list(own$parameters[names(own$parameters) != "noise_sd"])
  if (!is.null(fit$noise_process)) {
    kernel <- hold_all(fit$noise_process$design$kernel)
    return(family_choice("varying_noise", "identity", kernel = kernel))
  }
  switch(own$name,
    gaussian = ,
    censored = ,
    several = stats::gaussian(),
    gamma = stats::Gamma("log"),
    poisson = stats::poisson(),
    binomial = stats::binomial(own$link),
    logit = ,
    probit = stats::binomial(own$name),
    ordinal = family_ordinal(own$link),
    softmax = as_family_choice("multinomial"),
    shares = refuse_request(fit, "family"),
    do.call(family_choice, c(list(own$name, own$link), held))
  )
}

#' @rdname fit-methods
#' @export
sigma.bayeskern_fit <- function(object, ...) {
  check_dots_empty(...)
  family <- check_fit(object)$family
  noise_level(family) %||% abort(
    "unsupported", "{.fn sigma} is for regression with Gaussian noise.",
    "This is a fit for {family$title}, which has no noise to measure."
  )
}

#' @rdname fit-methods
#' @export
nobs.bayeskern_fit <- function(object, ...) {
  training <- check_fit(object)$training
  as.integer(
    training$stripped$nobs %||% training$chunks$totals$rows %||%
      sum(training$response$weights > 0)
  )
}

#' @rdname fit-methods
#' @export
formula.bayeskern_fit <- function(x, ...) {
  check_fit(x)$training$blueprint$formula %||%
    abort("unsupported", "This fit has no formula: it was given `x` and `y`.")
}

#' @rdname fit-methods
#' @export
logLik.bayeskern_fit <- function(object, ...) {
  check_dots_empty(...)
  structure(
    fitted_likelihood(check_fit(object)) %||%
      refuse_request(object, "likelihood"),
    df = likelihood_freedom(object), nobs = nobs(object), class = "logLik"
  )
}

# The effective parameters of a fit, and those that its family learned.
likelihood_freedom <- function(fit) {
  own <- vapply(outcome_fits(check_fit(fit)), function(part) {
    sum(part$family$learned, part$noise_process$effective_parameters)
  }, 0)
  effective_parameters(fit) + sum(own)
}

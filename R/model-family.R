#' Fit a model under any family
#'
#' @param family A `bayeskern_family` from `choose_family()`.
#' @param training List from `training_data()`.
#' @param settings Named list of the model's own arguments, with its `kernel`.
#' @param steps List of the model's functions:
#'   * `prepare`, of the first three arguments here, gives a *job*.
#'   * `learn`, of a job, gives what it learned.
#'   * `learn_together`, of a list of jobs, gives a list of those.
#'   * `finish`, of a job and what it learned, gives the fit.
#' @return A `bayeskern_fit`.
#' @noRd
fit_with_family <- function(family, training, settings, steps) {
  UseMethod("fit_with_family")
}

#' @export
fit_with_family.bayeskern_family <- function(family, training, settings,
                                             steps) {
  job <- steps$prepare(family, training, settings)
  steps$finish(job, steps$learn(job))
}

# Odds of 20 to 1 are strong evidence (Kass and Raftery, 1995).
strong_evidence <- log(20)

#' Fit a model, and allow for overdispersion where the outcomes show it
#'
#' The overdispersed family is fitted first, since under the other a kernel
#' would follow the extra spread and hide it. A generalised linear model, and
#' the textbook's, keep the family that was named.
#'
#' @inheritParams fit_with_family
#' @return A `bayeskern_fit`.
#' @noRd
fit_with_dispersion <- function(family, training, settings, steps) {
  fit <- function(family) fit_with_family(family, training, settings, steps)
  wider <- overdispersed(family)
  if (is.null(wider)) {
    return(fit(family))
  }
  warnings <- list()
  wide <- withCallingHandlers(
    unless_failed(fit(start_family(wider, training))),
    bayeskern_warning = function(condition) {
      warnings <<- c(warnings, list(condition))
      invokeRestart("muffleWarning")
    }
  )
  if (is.null(wide) || dispersion_gain(wide, family) < strong_evidence) {
    return(fit(family))
  }
  cause <- "The outcomes vary more than {.fn {family$name}} allows."
  if (is_textbook(training$blueprint) || is.null(settings$kernel)) {
    warn(
      "dispersion", cause, "So the intervals are too narrow.",
      "Use {.code family = \"{wider$name}\"}."
    )
    return(fit(family))
  }
  inform("dispersion", cause, "This fit is for {wider$title}.")
  for (condition in warnings) warning(condition)
  wide
}

#' How much better a fit predicts each row from the others than a family would
#'
#' @param fit A `bayeskern_fit`.
#' @param family A `bayeskern_family` with the same link.
#' @return A number of nats.
#' @noRd
dispersion_gain <- function(fit, family) {
  # An RVM chose its vectors with every row, so only its process can omit one.
  fit <- with_rows(reference_of(fit), fit$training) %||% fit
  latent <- left_out(fit, "calibrated")
  y <- fit$training$response$y
  gains <- log_density(outcome_family(fit), latent, y) -
    log_density(family, latent, y)
  distinct <- distinct_rows(fit$training)
  sum(distinct$learning_weights * gains[distinct$rows], na.rm = TRUE)
}

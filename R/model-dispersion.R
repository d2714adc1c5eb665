# Odds of 20 to 1 are strong evidence (Kass and Raftery, 1995).
strong_evidence <- log(20)

# So many rows show a variance that is a tenth too large.
dispersion_rows <- 2000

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
  fit <- function(family, rows = training) {
    fit_with_family(family, rows, settings, steps)
  }
  wider <- overdispersed(family)
  if (is.null(wider) || !may_be_overdispersed(family, training, fit)) {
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

#' Does a sample of many rows leave it open that they are overdispersed?
#'
#' @inheritParams fit_with_family
#' @param fit Function of a family and training data, which gives a fit.
#' @return `TRUE` or `FALSE`.
#' @noRd
may_be_overdispersed <- function(family, training, fit) {
  counted <- which(training$response$weights > 0)
  if (length(counted) <= 2 * dispersion_rows) {
    return(TRUE)
  }
  rows <- counted[private_sample(length(counted), dispersion_rows)]
  training[c("x", "rows")] <- lapply(training[c("x", "rows")], take_rows, rows)
  training$response <- response_rows(training$response, rows)
  wider <- start_family(overdispersed(family), training)
  tryCatch(
    dispersion_gain(quietly(fit(wider, training)), family) >= strong_evidence,
    bayeskern_error = function(failure) TRUE
  )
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

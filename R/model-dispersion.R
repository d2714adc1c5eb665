# Odds of 20 to 1 are strong evidence (Kass and Raftery, 1995).
strong_evidence <- log(20)

# So many rows show a variance that is a tenth too large.
dispersion_rows <- 2000

# Fit a model as `fit_with_family()` does, but with a dispersion parameter if
# counts vary more than their family allows. A generalised linear model, and the
# textbook's, keep the family that was named.
fit_with_dispersion <- function(family, training, settings, steps) {
  fit <- function(family, rows) fit_with_family(family, rows, settings, steps)
  if (!is_overdispersed(family, training, fit)) {
    return(with_gap_noise(fit(family, training)))
  }
  wider <- overdispersed(family)
  cause <- "The outcomes vary more than {.fn {family$name}} allows."
  if (is_textbook(training$blueprint) || is.null(settings$kernel)) {
    warn(
      "dispersion", cause, "So the intervals are too narrow.",
      "Use {.code family = \"{wider$name}\"}."
    )
    return(fit(family, training))
  }
  inform("dispersion", cause, "This fit is for {wider$title}.")
  fit(start_family(wider, training), training)
}

# The family that adds a dispersion parameter to one without.
overdispersed <- function(family) {
  as_family(family_choice(family$overdispersed, family$link), NULL, NULL)
}

# Does the overdispersed family predict a sample of the rows clearly better? It
# is the one that is fitted, since under the other a kernel would follow the
# extra spread and hide it. Some settings, such as the number of inducing
# inputs, suit only all the rows.
is_overdispersed <- function(family, training, fit) {
  if (is.null(family$overdispersed)) {
    return(FALSE)
  }
  gain <- function(rows) {
    wider <- start_family(overdispersed(family), rows)
    unless_failed(dispersion_gain(quietly(fit(wider, rows)), family)) %||% 0
  }
  counted <- which(training$response$weights > 0)
  kept <- sort(counted[private_sample(length(counted), dispersion_rows)])
  sample <- training
  sample[c("x", "rows")] <- lapply(training[c("x", "rows")], take_rows, kept)
  sample$response <- response_rows(training$response, kept)
  found <- tryCatch(gain(sample), bayeskern_error = function(e) gain(training))
  found >= strong_evidence
}

# By how many nats a fit's leave-one-out densities beat those of another family.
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

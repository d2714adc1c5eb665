# If the reference process has the posterior N(m, V), then the error of an RVM's
# mean f has the second moment V + (m - f)(m - f)'. Here that serves rows, joint
# posteriors, sums, draws and slopes.

#' The reference process that gives one kind of an RVM's error bars
#'
#' @inheritParams latent_prediction
#' @return A `bayeskern_gaussian_process`, or `NULL` for the weights' own.
#' @noRd
reference_of <- function(fit, variance = "calibrated") {
  reference <- if (variance == "calibrated") fit$calibration[["reference"]]
  if (is.function(reference)) reference() else reference
}

# The way from an RVM's latent functions to those of its reference. A softmax
# ignores what is added to all its functions, so the average over the likely
# classes is taken out.
latent_shift <- function(family, own, theirs) {
  shift <- theirs - own
  if (family$outputs == 1) {
    return(shift)
  }
  shift - rowSums(outcome_mean(family, list(mean = theirs)) * shift)
}

# Give a prediction the error that a reference process expects of it.
with_reference_error <- function(family, latent, theirs) {
  shift <- latent_shift(family, latent$mean, theirs$mean)
  latent$reference <- list(variance = theirs$variance, shift = shift)
  latent$variance <- theirs$variance + counted_shift(family, shift)^2
  latent
}

#' That shift at some inputs, as far as it counts towards the error
#'
#' @inheritParams latent_prediction
#' @return Double matrix with a column for each latent function.
#' @noRd
reference_shift <- function(fit, x) {
  counted_shift(fit$family, latent_shift(
    fit$family, latent_prediction(fit, x, "none")$mean,
    latent_prediction(reference_of(fit), x, "none")$mean
  ))
}

# The `sum_variances()` of a fit that has a reference process, or else `NULL`.
reference_sum_variances <- function(fit, x, slopes, group) {
  reference <- reference_of(fit)
  if (!is.null(reference)) {
    shifts <- rowsum(slopes * reference_shift(fit, x), group)
    sum_variances(reference, x, slopes, group) + unname(rowSums(shifts^2))
  }
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
latent_prediction.bayeskern_rvm <- function(fit, x, variance) {
  if (!has_error_bars(fit) && variance != "none") {
    return(latent_prediction(fit, x, "none"))
  }
  reference <- reference_of(fit, variance)
  if (is.null(reference)) {
    latent <- NextMethod()
    if (takes_augmentation(fit, variance)) {
      latent$variance <- latent$variance + augmented_variance(fit, x)
    }
    return(shrunken_odds(fit, latent))
  }
  with_reference_error(
    fit$family, latent_prediction(fit, x, "none"),
    latent_prediction(reference, x, variance)
  )
}

#' @export
latent_roots.bayeskern_rvm <- function(fit, x, variance) {
  reference <- reference_of(fit, variance)
  if (is.null(reference)) {
    return(NextMethod())
  }
  shift <- reference_shift(fit, x)
  roots <- latent_roots(reference, x, variance)
  lapply(seq_along(roots), function(k) cbind(roots[[k]], shift[, k]))
}

#' @export
latent_errors.bayeskern_rvm <- function(fit, x, count, variance) {
  reference <- reference_of(fit, variance)
  if (is.null(reference)) {
    return(NextMethod())
  }
  shift <- reference_shift(fit, x)
  errors <- latent_errors(reference, x, count, variance)
  lapply(seq_along(errors), function(k) {
    errors[[k]] + shift[, k] %*% standard_normals(1, count)
  })
}

#' @export
sum_variances.bayeskern_rvm <- function(fit, x, slopes, group) {
  reference_sum_variances(fit, x, slopes, group) %||% NextMethod()
}

#' @export
latent_change.bayeskern_rvm <- function(fit, above, below, variance) {
  reference <- reference_of(fit, variance)
  if (is.null(reference)) {
    return(NextMethod())
  }
  own <- latent_change(fit, above, below, "none")
  theirs <- latent_change(reference, above, below, variance)
  shift <- theirs$mean - own$mean
  if (ncol(shift) > 1) shift <- shift - rowMeans(shift)
  list(mean = own$mean, variance = theirs$variance + shift^2)
}

#' @export
outcome_model.bayeskern_rvm <- function(fit) {
  reference <- if (has_link(fit$family)) reference_of(fit)
  reference %||% fit
}

# A class is drawn with its stated probability. So in a row whose probability is
# averaged over a share of the error, that share of the draws has the error.
#' @export
predictive_draws.bayeskern_rvm <- function(fit, rows, count) {
  if (is.null(fit$family$classes) || is.null(reference_of(fit))) {
    return(NextMethod())
  }
  family <- outcome_family(fit)
  x <- rows$x
  latent <- conditioned(fit, latent_at(fit, rows, "calibrated"), rows)
  shares <- partly_averaged(family, latent)$share
  errors <- latent_errors(fit, x, count, "calibrated")
  lapply(seq_len(count), function(draw) {
    error <- vapply(errors, function(own) own[, draw], double(nrow(x)))
    spread <- sqrt(family$moderation) * (stats::runif(1) < shares)
    draw_outcomes(family, list(mean = latent$mean + spread * error))
  })
}

# What a sparse model misses is in its error, so the noise is the process's.
#' @export
outcome_family.bayeskern_rvm <- function(fit, variance = "calibrated") {
  family <- NextMethod()
  own <- any(c("noise_sd", "parameters") %in% names(fit$calibration))
  reference <- if (!own) reference_of(fit, variance)
  if (identical(reference$family$name, family$name)) {
    shared <- c("parameters", "moderation", "freedom")
    family[shared] <- outcome_family(reference)[shared]
  }
  family
}

#' @export
fit_process.bayeskern_rvm <- function(fit) reference_of(fit)

# One column of each root keeps the weights' standard deviations and gammas.
#' @export
with_kept_errors.bayeskern_rvm <- function(fit, intervals) {
  if (intervals) {
    reference <- reference_of(fit)
    if (!is.null(reference)) fit$calibration$reference <- reference
    return(fit)
  }
  fit$calibration <- list(optimism = fit$calibration$optimism)
  fit$blocks <- lapply(fit$blocks, function(block) {
    replace(block, "root", list(cbind(sqrt(rowSums(block$root^2)))))
  })
  fit$no_error_bars <- "It was stripped with {.code intervals = FALSE}."
  fit
}

# nolint end

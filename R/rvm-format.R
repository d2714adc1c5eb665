# An RVM of format 2 has no reference process, so one is fitted when its error
# bars are first needed. Until then a function stands in its place.

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
from_format_2.bayeskern_rvm <- function(fit) {
  if (is.null(fit$calibration$roots)) {
    return(fit)
  }
  old <- fit
  delayedAssign("reference", migrated_reference(old))
  kept <- intersect(c("kernel", "optimism"), names(fit$calibration))
  if (is_stripped(fit)) kept <- c(kept, "noise_sd", "parameters")
  fit$calibration <- c(
    Filter(length, fit$calibration[kept]),
    reference = function() reference, rows = 0
  )
  # Where no process can be had, the old charge on the variance stays.
  squares <- function(roots) sum(unlist(roots)^2)
  ratio <- squares(old$calibration$roots) /
    squares(lapply(fit$blocks, `[[`, "root"))
  fit$calibration$ratio <- max(ratio, 1, na.rm = TRUE)
  fit
}

#' @export
from_format_2.bayeskern_several_fit <- function(fit) {
  calibrations <- lapply(outcome_fits(fit), function(part) {
    list(from_format_2(part)$calibration)
  })
  fit$parts <- Map(replace, fit$parts, "calibration", calibrations)
  fit
}

# nolint end

#' Fit the reference process of an RVM of format 2
#'
#' @param fit A `bayeskern_rvm`, with the calibration of that format.
#' @return A result of `new_reference()`.
#' @noRd
migrated_reference <- function(fit) {
  if (is_stripped(fit)) {
    return(reference_without_rows(fit))
  }
  family <- fit$family
  # Latent values compare only under the same cut points.
  if (!is.null(family$classes)) family$learned[] <- family$open[] <- FALSE
  new_reference(fit$calibration$kernel, fit$training, family, fit)
}

#' The same for a fit that has lost its rows
#'
#' It is a regression on the fit's own latent values, at the inputs that it has
#' kept. They are as noisy as leaves about the variance that it had there.
#'
#' @inheritParams migrated_reference
#' @return A result of `new_reference()`.
#' @noRd
reference_without_rows <- function(fit) {
  old <- fit$calibration
  x <- (old$judge %||% old$frontier)$centres
  if (is.null(x)) {
    return(NULL)
  }
  attr(x, "features") <- NULL
  fit$blocks <- Map(replace, fit$blocks, "root", lapply(old$roots, list))
  latent <- latent_prediction(fit, x, "textbook")
  variances <- rowMeans(latent$variance) + sum(old$floor)
  if (!is.null(old$judge) && has_scale(fit$family)) {
    draw <- old$judge$members[[1]]
    process <- with_values(old$judge$process, draw$values)
    theirs <- process_latent(
      process, old$judge$centres, draw$posterior, old$judge$centres, TRUE
    )
    variances <- pmax(variances, theirs$variance)
  }
  share <- max(weight_count(fit), 1) / length(latent$mean)
  training <- replace(fit$training, "stripped", NULL)
  training[c("x", "rows")] <- list(x, seq_len(nrow(x)))
  training$response <- new_response(list(
    y = drop(`colnames<-`(latent$mean, fit$family$functions)),
    weights = rep(1, nrow(x)), precision = share / variances
  ))
  family <- gaussian_family(0, 0, list(value = 1, learned = FALSE))
  family <- start_family(family, training)
  reference <- new_reference(old$kernel, training, family, fit)
  # The parts of a fit to several outcomes are read through its training data.
  if (!is.null(reference$parts)) reference$training <- training
  reference
}

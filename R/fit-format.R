# The layout of a fit. A change to it needs a migration in `check_fit()`.
format_version <- 3L

#' Open a fit: bring it to today's layout, or refuse it
#'
#' Every public method starts here, and goes on with the result. The core checks
#' the sizes of the parts that it reads.
#'
#' @param fit A `bayeskern_fit`, of any format.
#' @return A `bayeskern_fit` of today's format.
#' @noRd
check_fit <- function(fit) {
  version <- if (is.list(fit)) fit[["format_version"]]
  if (!is_number(version)) refuse_damaged("format_version")
  if (!version %in% seq_len(format_version)) {
    abort(
      "format", "This fit has {.field format_version} {version}.",
      "This release of bayeskern reads up to {format_version}. Update it."
    )
  }
  if (version == 1) fit <- from_format_1(fit)
  fit$format_version <- format_version
  if (!inherits(fit$family, "bayeskern_family")) refuse_damaged("family")
  training <- fit$training
  by_row <- training$response[c("y", "weights")]
  if (!is_stripped(fit)) by_row <- c(training["rows"], by_row)
  counts <- vapply(by_row, NROW, 0L)
  if (!identical(unique(counts), nrow(training$x))) refuse_damaged("training")
  if (version < 3) fit <- with_current_kernel(with_current_rows(fit))
  if (version == 2) from_format_2(fit) else fit
}

# Migrate a fit of format 2, in which an RVM had another calibration.
from_format_2 <- function(fit) UseMethod("from_format_2")

#' @export
from_format_2.bayeskern_fit <- function(fit) fit

# Before format 3 the default kernel was `kern_rbf()`, which a refit must take
# again. And a map had an `optimism`: the nats by which it flattered each row of
# a regression. `with_calibration()` now derives that from its `count`.
with_current_kernel <- function(fit) {
  counted <- function(kernel) {
    loss <- if (!is_nominal(fit$family)) kernel$map$optimism$loss
    if (!is.null(loss)) {
      kernel$map$count <-
        kernel$map$rows * expm1(2 * loss) / (2 * map_settings$numbers$price)
    }
    replace(kernel, "parts", list(lapply(kernel$parts, counted)))
  }
  for (part in c("design", "calibration")) {
    if (length(kernel_maps(fit[[part]]$kernel)) > 0) {
      fit[[part]]$kernel <- counted(fit[[part]]$kernel)
    }
  }
  settings <- fit$training$settings
  if (!is.null(fit$design$kernel) && is.null(settings[["kernel"]])) {
    fit$training$settings$kernel <- kern_rbf()
  }
  fit
}

# A classifier of format 2 with `kern_auto()` has log odds that are shrunk
# towards an `origin`. Its weights and its latent means must both stay exact.
shrunken_odds <- function(fit, latent) {
  optimism <- fit$calibration$optimism
  if (!is.null(optimism$slope)) {
    centred <- t(latent$mean) - optimism$origin
    latent$mean <- t(optimism$origin + optimism$slope * centred)
  }
  latent
}

# Bring to format 2 a fit that had neither a family nor a `response`.
from_format_1 <- function(fit) {
  old <- fit$training
  blueprint <- old$blueprint
  if (is.null(old$classes)) {
    learned <- isTRUE(c(fit$noise_learned, fit$learned["noise_sd"])[1])
    value <- fit$noise_sd %||% refuse_damaged("noise_sd")
    fit$family <- gaussian_family(
      blueprint$outcome_centre, blueprint$outcome_sd,
      list(value = value, learned = learned)
    )
    fit$family$freedom <- fit$residual_df %||% Inf
  } else {
    fit$family <- class_family(old$y, old$classes, fit$link)
    if (!is.null(fit$class_prior)) fit$family$types[3] <- "shape"
  }
  by_row <- c("y", "case_weights", "weights")
  training <- old[!names(old) %in% c(by_row, "task", "classes")]
  training[c("response", "repeats")] <- list(old[by_row], "auto")
  training$blueprint[c("outcome_centre", "outcome_sd")] <- NULL
  # Where the rows given were not counted, they were at least these.
  seen <- length(old$rows) + length(old$na_action)
  training$rows_given <- old$rows_given %||% max(old$rows, seen)
  if (is.null(fit$call$subset)) training$dropped <- as.vector(old$na_action)
  fit$training <- training
  gone <- c("inventory", "link", "noise_sd", "noise_learned", "residual_df")
  replace(fit, gone, NULL)
}

# Refuse a damaged fit, and name the part at fault.
refuse_damaged <- function(part) {
  abort(
    "damaged",
    "This fit is damaged: {.field {part}} is missing, or changed size.",
    "Read it again from where it was saved, or fit the model again."
  )
}

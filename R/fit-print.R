#' The lines about its data that every model prints
#'
#' @param fit A `bayeskern_fit`.
#' @return Named character vector.
#' @noRd
describe_data <- function(fit) {
  training <- fit$training
  dropped <- length(training$na_action)
  weights <- training$class_weights
  blueprint <- training$blueprint
  archive <- training$archive
  c(
    Rows = paste0(
      nobs(fit),
      if (dropped > 0) {
        sprintf(" (%s dropped for missing values)", count_of(dropped, "row"))
      }
    ),
    Chunks = if (!is.null(archive)) {
      sprintf("%d, read in %d passes", length(archive$chunks), archive$passes)
    },
    Copies = if (fit$copies > 0) {
      paste(count_of(fit$copies, "row"), "discounted in learning")
    },
    Inputs = paste0(
      length(blueprint$inputs), if (blueprint$scale) ", standardised"
    ),
    Offset = describe_offset(blueprint$offset_rules),
    "Class weights" = if (!is.null(weights)) describe_by_class(weights)
  )
}

#' Show what a fit's offset is made of
#'
#' @param rules List of rules, as in data-offset.R.
#' @return String, or `NULL` if there are none.
#' @noRd
describe_offset <- function(rules) {
  parts <- vapply(rules, function(rule) {
    if (length(rule) == 0) "values as given" else code_label(rule$code)
  }, "")
  if (length(parts) > 0) paste(parts, collapse = " + ")
}

#' The lines about a family's own parameters
#'
#' @param family A `bayeskern_family`.
#' @return Named character vector.
#' @noRd
family_fields <- function(family) UseMethod("family_fields")

#' @export
family_fields.bayeskern_family <- function(family) {
  hyperparameter_fields(family$parameters, family$learned)
}

#' @export
family_fields.bayeskern_ordinal <- function(family) {
  c("Cut points" = with_origin(toString(signif(cut_points(family), 3)), TRUE))
}

#' @export
family_fields.bayeskern_several <- function(family) {
  noise <- describe_outcomes(family, signif(noise_level(family), 4))
  c("Noise sd" = with_origin(noise, family$parts[[1]]$learned))
}

#' Say whether a hyperparameter was learned
#'
#' @param text String that shows its value.
#' @param learned Logical.
#' @return String.
#' @noRd
with_origin <- function(text, learned) {
  paste(text, if (learned) "(learned)" else "(held)")
}

#' The lines about a fit's kernel
#'
#' @param fit A `bayeskern_fit` with a kernel.
#' @return Named character vector.
#' @noRd
describe_kernel <- function(fit) {
  kernel <- fit$design$kernel
  widths <- widths_in_units(kernel, names(fit$training$blueprint$spread))
  learned <- any(is_learned(kernel), learns_smoothness(kernel))
  c(
    Kernel = with_origin(format_in_lines(kernel), learned),
    "In data units" = if (length(widths) > 0) {
      paste("lengthscale", toString(
        sprintf("%.4g (%s)", widths, encodeString(names(widths))),
        width = 45
      ))
    },
    map_fields(kernel)
  )
}

#' A kernel's lengthscales along the columns that were standardised
#'
#' @param kernel A prepared `bayeskern_kernel`, with all its values.
#' @param columns Character vector. The names of the model's columns.
#' @return Double vector in the data's units, named by column.
#' @noRd
widths_in_units <- function(kernel, columns) {
  unlist(lapply(input_readers(kernel), function(node) {
    if (!node$type %in% decaying_types) {
      return(NULL)
    }
    spread <- node$units$spread
    names(spread) <- columns[node$places %||% seq_along(spread)]
    (spread * unname(node$parameters$lengthscale$value))[spread != 1]
  }))
}

#' A fit's weighted error on its own rows
#'
#' @param fit A `bayeskern_fit`.
#' @return Named string.
#' @noRd
training_error <- function(fit) {
  response <- fit$training$response
  answer <- answer_request(
    fit, training_rows(fit), new_request(fit), "calibrated"
  )
  training_loss(fit$family, list(
    observed = response$y, predicted = answer$fit, weight = response$weights
  ))
}

#' Print the inputs along which the function may bend fastest
#'
#' @param relevance Named double vector from `input_relevance()`, or `NULL`.
#' @return `NULL`.
#' @noRd
print_relevance <- function(relevance) {
  if (!is.null(relevance)) {
    shown <- utils::head(sort(relevance, decreasing = TRUE), 16)
    writeLines(c("", sprintf(
      "Relevance of inputs, as sd / lengthscale (%d of %d):",
      length(shown), length(relevance)
    )))
    print(round(shown, 3))
    writeLines(c(
      "This is how fast the function may bend along each, and not its effect.",
      "For how much each matters to predictions, see input_importance()."
    ))
  }
}

#' Write a fit's log evidence, and say if it is that of an approximate model
#'
#' @param fit A `bayeskern_fit`.
#' @return String, or `NULL` if it has none.
#' @noRd
describe_evidence <- function(fit) {
  if (!is.null(fit$log_evidence)) {
    evidence <- log_evidence(fit)
    approximate <- !is.null(attr(evidence, "approximation"))
    paste0(sprintf("%.2f", evidence), if (approximate) " (approximate)")
  }
}

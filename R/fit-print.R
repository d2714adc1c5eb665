# The lines about its data that every model prints.
describe_data <- function(fit) {
  blueprint <- fit$training$blueprint
  weights <- fit$training$class_weights
  gapped <- names(Filter(function(gap) any(gap$seen), blueprint$gaps))
  offsets <- vapply(blueprint$offset_rules, function(rule) {
    if (length(rule) == 0) "values as given" else code_label(rule$code)
  }, "")
  c(
    Mode = if (is_textbook(blueprint)) "textbook",
    describe_rows(fit),
    "Duplicate rows" = if (fit$copies > 0) {
      paste0(fit$copies, ", ignored when hyperparameters were learned")
    },
    Inputs = paste0(
      length(blueprint$inputs), if (blueprint$scale) ", standardised"
    ),
    "Gaps filled in" = if (length(gapped) > 0) first_few(encodeString(gapped)),
    Offset = if (length(offsets) > 0) paste(offsets, collapse = " + "),
    "Class weights" = if (!is.null(weights)) describe_by_class(weights)
  )
}

# The lines that only the training rows can tell, which a stripped fit keeps.
describe_rows <- function(fit) {
  training <- fit$training
  if (is_stripped(fit)) {
    fields <- training$stripped$fields
    kept <- c("Rows", "Censored rows", "Chunks", "Noise sd by row")
    return(fields[names(fields) %in% kept])
  }
  dropped <- length(training$na_action)
  archive <- training$archive
  response <- training$response
  c(
    Rows = paste0(nobs(fit), if (dropped > 0) {
      sprintf(" (%s dropped for missing values)", count_of(dropped, "row"))
    }),
    "Censored rows" = if (!is.null(response$censoring)) {
      censored <- response$censoring[response$weights > 0] != 0
      sprintf("%.0f%%", 100 * mean(censored))
    },
    Chunks = if (!is.null(archive)) {
      sprintf("%d, read in %d passes", length(archive$chunks), archive$passes)
    },
    "Noise sd by row" = if (!is.null(fit$noise_process)) {
      precisions <- response$precision[response$weights > 0]
      limits <- noise_level(fit$family) * range(precisions^-0.5)
      paste(signif(limits, 3), collapse = " to ")
    }
  )
}

# The lines about a family's own parameters.
family_fields <- function(family) UseMethod("family_fields")

#' @export
family_fields.bayeskern_family <- function(family) {
  values <- reported_parameters(family)
  learned <- !names(values) %in% names(which(!family$learned))
  hyperparameter_fields(values, stats::setNames(learned, names(values)))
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

# Add to the text of a hyperparameter whether it was learned.
with_origin <- function(text, learned) {
  paste(text, if (learned) "(learned)" else "(held)")
}

# The lines about a fit's kernel.
describe_kernel <- function(fit) {
  kernel <- fit$design$kernel
  widths <- widths_in_units(fit)
  learned <- any(is_learned(kernel), learns_smoothness(kernel))
  c(
    Kernel = with_origin(format_in_lines(kernel), learned),
    "In data units" = if (length(widths) > 0) {
      paste("lengthscale", first_few(
        sprintf("%.4g (%s)", widths, encodeString(names(widths)))
      ))
    },
    map_fields(kernel), space_fields(space_summary(fit))
  )
}

# A fit's lengthscales in the data's units, for the standardised columns.
widths_in_units <- function(fit) {
  columns <- names(fit$training$blueprint$spread)
  unlist(lapply(input_readers(fit$design$kernel), function(node) {
    if (is_auto(node)) {
      return(mapped_widths(node))
    }
    if (!node$type %in% decaying_types) {
      return(NULL)
    }
    spread <- node$units$spread
    names(spread) <- columns[node$places %||% seq_along(spread)]
    (spread * unname(node$parameters$lengthscale$value))[spread != 1]
  }))
}

# The line with a fit's weighted error on its own rows.
training_error <- function(fit) {
  response <- fit$training$response
  fit$training$na_action <- NULL
  training_loss(fit$family, list(
    observed = response$y, predicted = predict(fit), weight = response$weights
  ))
}

# Print the largest values of `input_relevance()`, if there are any, beside
# their `widths_in_units()`.
print_relevance <- function(relevance, widths) {
  if (length(relevance) > 1) {
    shown <- utils::head(sort(relevance, decreasing = TRUE), 16)
    writeLines(c("", sprintf(
      "Relevance of inputs, as sd / lengthscale (%d of %d):",
      length(shown), length(relevance)
    )))
    widths <- c(widths, NA)[match(names(shown), names(widths))]
    print(cbind(
      relevance = formatC(shown, 3, format = "f"),
      "lengthscale in data units" = sub("NA", "", sprintf("%.4g", widths))
    ), quote = FALSE, right = TRUE)
    writeLines(c(
      "This is how fast the function may bend along each, and not its effect.",
      "For how much each matters to predictions, see input_importance()."
    ))
  }
}

# The text of a fit's log evidence, or `NULL` if it has none.
describe_evidence <- function(fit) {
  if (!is.null(fit$log_evidence)) {
    evidence <- log_evidence(fit)
    approximate <- !is.null(attr(evidence, "approximation"))
    paste0(sprintf("%.2f", evidence), if (approximate) " (approximate)")
  }
}

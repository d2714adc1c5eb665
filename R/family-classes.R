# What all families of class labels share. They know the `classes` that occur,
# and `labels`, a factor without rows that has every level of the outcome.

#' Make the family for some classes
#'
#' @param y Factor.
#' @param classes Character vector of the levels that occur.
#' @param link String: `"logit"`, `"probit"` or `"softmax"`. Or `NULL`, as for
#'   `choose_family()`.
#' @return A `bayeskern_family`.
#' @noRd
class_family <- function(y, classes, link) {
  count <- length(classes)
  if (count > 2 && identical(link, "probit")) {
    abort(
      "argument", "The probit {.arg link} is for two classes, not {count}.",
      "Use {.code link = \"logit\"}, which for more classes is the softmax."
    )
  }
  kind <- if (count > 2) "softmax" else "binary"
  if (is.null(link)) kind <- "shares"
  name <- if (kind == "binary") link else kind
  # Of two classes, only the second needs a latent function.
  functions <- if (kind == "binary") classes[2] else classes
  new_family(
    c(kind, "classes"),
    name = name, classes = classes, labels = y[0],
    inferences = c(if (kind == "binary") "ep", "laplace", "variational"),
    functions = functions, outputs = length(functions),
    title = paste0(count, " classes", sprintf(" (%s)", name[!is.null(link)])),
    types = c("class", "prob", if (!is.null(link)) "latent")
  )
}

#' @rdname class_family
#' @inheritParams unstarted_gaussian
#' @noRd
unstarted_classes <- function(choice, noise) {
  new_family("classes", name = choice$link)
}

#' Are a family's outcomes classes in no order?
#'
#' @param family A `bayeskern_family`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_nominal <- function(family) {
  inherits(family, "bayeskern_classes") && family$name != "ordinal"
}

#' Refuse added rows of a class for which a family has no room
#'
#' @param family A `bayeskern_family` of classes.
#' @param response List from `new_response()`, with the new rows.
#' @return `family`, with any new levels that no row has.
#' @noRd
with_same_classes <- function(family, response) {
  classes <- names(class_totals(response$y, response$case_weights))
  fresh <- setdiff(classes, family$classes)
  if (length(fresh) > 0) {
    abort(
      "classes", "This fit has no place for the new class{?es} {.val {fresh}}.",
      "Fit the model again, to all the rows."
    )
  }
  replace(family, "labels", list(response$y[0]))
}

#' Turn labels into their places among the classes that occur, and back
#'
#' @param family A `bayeskern_family` of classes.
#' @param y Factor.
#' @param places Integer vector.
#' @return Integer vector; from `as_classes()`, a factor with all the levels.
#' @noRd
class_numbers <- function(family, y) match(levels(y), family$classes)[y]

#' @rdname class_numbers
#' @noRd
as_classes <- function(family, places) {
  codes <- match(family$classes, levels(family$labels))[places]
  `attributes<-`(codes, attributes(family$labels))
}

#' Give unused levels their columns, at probability 0
#'
#' @param family A `bayeskern_family` of classes.
#' @param values Double matrix with a column for each class that occurs.
#' @param levels Character vector that includes those classes.
#' @return Double matrix with a column for each level.
#' @noRd
by_level <- function(family, values, levels = base::levels(family$labels)) {
  result <- matrix(0, nrow(values), length(levels), FALSE, list(NULL, levels))
  result[, match(family$classes, levels)] <- values
  result
}

#' Predict the likeliest class
#'
#' @inheritParams outcome_mean
#' @param threshold Number, or `NULL`.
#' @return A factor.
#' @noRd
predict_class <- function(family, latent, threshold) {
  as_classes(family, if (!is.null(threshold)) {
    1L + (outcome_mean(family, latent)[, 2] > threshold)
  } else if (inherits(family, "bayeskern_binary")) {
    1L + (latent$mean[, 1] > 0)
  } else {
    max.col(outcome_mean(family, latent), ties.method = "first")
  })
}

#' Limits for probabilities, from each class's contrast against the rest
#'
#' @inheritParams outcome_mean
#' @param contrasts List of double matrices `mean` and `variance`, with a column
#'   for each class.
#' @param inverse_link Function from a contrast to a probability.
#' @return List, as from `mean_interval()`. The limits include the average.
#' @noRd
contrast_interval <- function(family, latent, level, contrasts, inverse_link) {
  average <- outcome_mean(family, latent)
  limits <- latent_interval(family, contrasts, level)
  list(
    fit = average, lwr = pmin(average, inverse_link(limits$lwr)),
    upr = pmax(average, inverse_link(limits$upr))
  )
}

#' Sum the weights of rows by their observed and predicted class
#'
#' @param observed,predicted Factors with the same levels.
#' @param weights Double vector.
#' @return A table, with the observed classes in its rows.
#' @noRd
confusion_table <- function(observed, predicted, weights) {
  classes <- list(observed = observed, predicted = predicted)
  as.table(tapply(weights, classes, sum, default = 0))
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

#' @export
read_outcome.bayeskern_classes <- function(family, y, name, rows) {
  if (!is.factor(y)) {
    abort("type", "This {.arg family} needs a factor, unlike {.var {name}}.")
  }
  list(y = y)
}

# The intercept is centred where the offsets leave even odds.
#' @export
start_family.bayeskern_classes <- function(family, training) {
  response <- training$response
  classes <- names(class_totals(response$y, response$case_weights))
  family <- class_family(response$y, classes, family[["name"]])
  if (is.null(response$offset)) {
    return(family)
  }
  if (family$outputs > 1) {
    abort(
      "unsupported", "An {.arg offset} is for two classes, or ordered ones.",
      "Added to each of {length(classes)}, it would change nothing."
    )
  }
  family$origin <- -training$blueprint$intercept * mean_offset(response)
  replace(family, "graded", TRUE)
}

#' @export
encode_response.bayeskern_classes <- function(family, response) {
  numbers <- as.double(class_numbers(family, response$y))
  if (!is.null(response$offset)) {
    response$offset <- response$offset + family$origin
  }
  replace(response, c("y", "family"), list(numbers, family))
}

#' @export
constant_evidence.bayeskern_classes <- function(family, response) {
  if (!is.null(response$offset)) {
    return(best_constant_likelihood(response))
  }
  totals <- rowsum(response$weights, response$y)
  sum(totals * log(totals / sum(totals)))
}

#' @export
extend_family.bayeskern_classes <- function(family, response) {
  if (family$graded || "response" %in% family$types) {
    return(with_same_classes(family, response))
  }
  classes <- names(class_totals(response$y, response$case_weights))
  class_family(response$y, classes, if (family$name != "shares") family$name)
}

#' @export
predict_outcome.bayeskern_classes <- function(family, latent, request) {
  if (request$interval != "none") {
    limits <- mean_interval(family, latent, request$level)
    return(lapply(limits, by_level, family = family))
  }
  switch(request$type,
    class = predict_class(family, latent, request$threshold),
    prob = by_level(family, outcome_mean(family, latent)),
    shape = by_level(family, latent$shapes)
  )
}

#' @export
outcome_columns.bayeskern_classes <- function(family, y) {
  outer(as.character(y), family$classes, "==") + 0
}

#' @export
log_density.bayeskern_classes <- function(family, latent, y) {
  log(rowSums(outcome_mean(family, latent) * outcome_columns(family, y)))
}

# The first of independent exponential clocks to ring is a categorical draw.
#' @export
draw_outcomes.bayeskern_classes <- function(family, latent) {
  shares <- outcome_mean(family, latent)
  as_classes(family, max.col(shares / stats::rexp(length(shares)), "first"))
}

#' @export
outcome_residuals.bayeskern_classes <- function(family, latent, y) {
  errors <- outcome_columns(family, y) - outcome_mean(family, latent)
  if (ncol(errors) == 2) errors[, 2] else by_level(family, errors)
}

#' @export
outcome_sd.bayeskern_classes <- function(family, latent) {
  shares <- outcome_mean(family, latent)
  if (ncol(shares) == 2) {
    return(sqrt(shares[, 1] * shares[, 2]))
  }
  shares <- by_level(family, shares)
  sqrt(pmax(shares * (1 - shares), .Machine$double.eps))
}

#' @export
normal_scores.bayeskern_classes <- function(family, latent, y) {
  if (is_nominal(family) && length(family$classes) > 2) {
    abort(
      "unsupported", "Quantile residuals need outcomes that have an order.",
      "For more than two classes, use {.code type = \"pearson\"}."
    )
  }
  shares <- outcome_mean(family, latent)
  place <- col(shares) - class_numbers(family, y)
  below <- rowSums(shares * (place < 0))
  randomised_scores(below, below + rowSums(shares * (place == 0)))
}

#' @export
held_out.bayeskern_classes <- function(family, latent, y, level) {
  unseen <- setdiff(as.character(y), family$classes)
  if (length(unseen) > 0) {
    warn(
      "classes", "No other fold has the class{?es} {.val {unseen}}.",
      "That makes the log loss infinite. Merge or drop rare classes."
    )
  }
  prob <- by_level(family, outcome_mean(family, latent), levels(y))
  y[] <- levels(y)[max.col(prob, ties.method = "first")]
  as_frame(list(predicted = y, prob = prob))
}

#' @export
score_predictions.bayeskern_classes <- function(family, rows) {
  average <- function(values) stats::weighted.mean(values, rows$weight)
  happened <- col(rows$prob) == as.integer(rows$observed)
  c(
    error = average(rows$predicted != rows$observed),
    log_loss = average(-log(rowSums(rows$prob * happened))),
    brier = average(rowSums((rows$prob - happened)^2) / 2)
  )
}

#' @export
training_loss.bayeskern_classes <- function(family, rows) {
  error <- stats::weighted.mean(rows$predicted != rows$observed, rows$weight)
  c("Training error" = sprintf("%.1f%%", 100 * error))
}

#' @export
outcome_strata.bayeskern_classes <- function(family, y) as.integer(y)

# nolint end

# What all families of class labels share. They know the `classes` that occur,
# and `labels`, a factor without rows that has every level of the outcome.

# The family for the `classes` that occur in a factor. The `link` is "logit",
# "probit" or "softmax", or `NULL` for a model without latent functions.
class_family <- function(y, classes, link) {
  count <- length(classes)
  if (!is.null(link)) check_class_count(count)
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

# Each class has a latent function or a cut point to learn, so a model of more
# classes than this would take hours.
most_classes <- 1000

check_class_count <- function(count) {
  if (count > most_classes) {
    abort(
      "classes",
      "The outcome has {count} classes; the limit is {most_classes}.",
      "If it is a quantity, give it as numbers. Otherwise merge some classes."
    )
  }
}

# A family of classes, before it has seen which there are.
unstarted_classes <- function(choice, noise) {
  new_family("classes", name = choice$link)
}

# Are the outcomes classes in no order?
is_nominal <- function(family) {
  inherits(family, "bayeskern_classes") && family$name != "ordinal"
}

# The number of each label among the classes that occur.
class_numbers <- function(family, y) match(levels(y), family$classes)[y]

# The labels of such numbers, as a factor with all the outcome's levels.
as_classes <- function(family, numbers) {
  codes <- match(family$classes, levels(family$labels))[numbers]
  `attributes<-`(codes, attributes(family$labels))
}

# Give a matrix by class a column of zeros for each level that does not occur.
by_level <- function(family, values, levels = base::levels(family$labels)) {
  result <- matrix(0, nrow(values), length(levels), FALSE, list(NULL, levels))
  result[, match(family$classes, levels)] <- values
  result
}

# The likeliest class, or the second of two where it passes a `threshold`.
predict_class <- function(family, latent, threshold) {
  probabilities <- outcome_mean(family, latent)
  if (!is.null(threshold)) probabilities[, 1] <- threshold
  as_classes(family, max.col(probabilities, ties.method = "first"))
}

# The total weight of the rows, by observed and predicted class.
confusion_table <- function(observed, predicted, weights) {
  classes <- list(observed = observed, predicted = predicted)
  as.table(tapply(weights, classes, sum, default = 0))
}

# The chance that a row which `happened` has a higher score than one that did
# not, with a half for a tie. It is `NaN` without rows of both kinds.
area_under_roc <- function(scores, happened, weights) {
  totals <- rowsum(weights * cbind(happened, !happened), rank(scores))
  below <- cumsum(totals[, 2]) - totals[, 2] / 2
  sum(totals[, 1] * below) / prod(colSums(totals))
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
  family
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
    return(NextMethod())
  }
  totals <- rowsum(response$weights, response$y)
  sum(totals * log(totals / sum(totals)))
}

# An offset, or a family that the user named, fixes what the classes are.
#' @export
extend_family.bayeskern_classes <- function(family, response) {
  classes <- names(class_totals(response$y, response$case_weights))
  if (is.null(response$offset) && is.null(family[["link"]])) {
    link <- if (family$name != "shares") family$name
    return(class_family(response$y, classes, link))
  }
  fresh <- setdiff(classes, family$classes)
  if (length(fresh) > 0) {
    abort(
      "classes", "This fit has no place for the new class{?es} {.val {fresh}}.",
      "Fit the model again, to all the rows."
    )
  }
  replace(family, "labels", list(response$y[0]))
}

#' @export
predict_outcome.bayeskern_classes <- function(family, latent, request) {
  if (request$interval != "none") {
    limits <- mean_interval(family, latent, request$level)
    if (request$type == "response") {
      return(do.call(cbind, lapply(limits, function(values) values[, 2])))
    }
    return(lapply(limits, by_level, family = family))
  }
  switch(request$type,
    class = predict_class(family, latent, request$threshold),
    response = outcome_mean(family, latent)[, 2],
    prob = by_level(family, outcome_mean(family, latent)),
    shape = by_level(family, latent$shapes),
    rank_distribution(family, latent, request$type, request$at)
  )
}

# With one latent function, a probability is least at an end of the latent
# interval. So is it greatest, but for a middle one of ordered classes, which
# peaks half way between its cuts. The limits include the averaged probability.
#' @export
mean_interval.bayeskern_classes <- function(family, latent, level) {
  at <- function(mean) outcome_mean(family, list(mean = mean))
  limits <- latent_interval(family, latent, level)
  fit <- outcome_mean(family, latent)
  values <- list(fit, at(limits$lwr), at(limits$upr))
  upr <- do.call(pmax, values)
  for (k in seq_len(ncol(fit) - 2) + 1) {
    peak <- mean(cut_points(family)[k - 1:0])
    nearest <- pmin(pmax(limits$lwr, peak), limits$upr)
    upr[, k] <- pmax(upr[, k], at(nearest)[, k])
  }
  list(fit = fit, lwr = do.call(pmin, values), upr = upr)
}

#' @export
outcome_columns.bayeskern_classes <- function(family, y) {
  outer(as.character(y), family$classes, "==") + 0
}

#' @export
log_density.bayeskern_classes <- function(family, latent, y) {
  log(rowSums(outcome_mean(family, latent) * outcome_columns(family, y)))
}

# With E_k exponential, p_k / E_k is the largest with probability p_k.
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
  require_order(family, "Quantile residuals", "pearson")
  shares <- outcome_mean(family, latent)
  cdf <- function(numbers) rowSums(shares * (col(shares) <= numbers))
  normal_quantiles(randomised_cdf(cdf, class_numbers(family, y)))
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
    brier = average(rowSums((rows$prob - happened)^2) / 2),
    auc = mean(vapply(which(colSums(happened) > 0), function(k) {
      area_under_roc(rows$prob[, k], happened[, k], rows$weight)
    }, 0))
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

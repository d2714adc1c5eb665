#' How much each input matters
#'
#' Shuffles one variable among the rows, which breaks its tie to the outcome,
#' and measures how far the loss of the predictions rises (Breiman, 2001). All
#' the columns that come from a variable move with it, whether they are the
#' levels of a factor or the terms of `poly()`. The shuffles are fixed, so the
#' result is repeatable, and R's generator is left alone.
#'
#' The loss is the mean squared error for regression with Gaussian noise. For
#' classes and other families it is the mean negative log probability. For
#' numbers that is taken at the fitted function, as a deviance is.
#'
#' Training rows count by their `weights`. Each is predicted as if it had been
#' [left out][loo_predictions], before and after a shuffle, so that an input
#' gets no credit for noise that the fit has followed. [kernel_ridge()] and the
#' lasso have no posterior to do that with: give them held-out rows as `data`.
#' Of many rows, a weighted sample is used, which favours rare classes, rare
#' levels and extreme values.
#'
#' This says what the fit uses. Of two inputs that say the same, it may lean on
#' one, or share its use between them.
#'
#' @inheritParams partial_effects
#' @param data Held-out rows, as for [predict()][predict.bayeskern_fit], with
#'   their outcomes; or `NULL` for the training rows.
#' @param y `NULL`, or the outcomes of `data` if it does not hold them.
#' @param shuffles Whole number. How often each variable is shuffled.
#' @param x The result of `input_importance()`.
#' @return A data frame of class `bayeskern_importance`, largest first:
#'   * `input`: the variable.
#'   * `importance`: the rise in the loss. It can be below 0 by chance.
#'   * `sd`: its standard error, from how the rise differs between rows.
#'   * `outcome`, if the fit has several.
#'
#'   `plot()` draws the first 30, with bars of two standard errors. It returns
#'   `x` invisibly.
#' @references Breiman, L. (2001). Random forests. *Machine Learning*, 45, 5-32.
#' @seealso [partial_effects()]
#' @examples
#' fit <- rvm(type ~ ., MASS::Pima.tr)
#' importance <- input_importance(fit, MASS::Pima.te)
#' importance
#' plot(importance)
#' @export
input_importance <- function(fit, data = NULL, ..., y = NULL, shuffles = 10,
                             max_rows = 1000, offset = NULL) {
  check_dots_empty(...)
  check_class(fit, "fit", "fit", "a fit, such as that of rvm()")
  check_count(shuffles, "shuffles")
  if (is.null(data) && !is.null(y)) {
    abort("argument", "{.arg y} is the outcome of {.arg data}: give that too.")
  }
  fit <- check_fit(fit)
  outcomes <- function(count) {
    blueprint <- fit$training$blueprint
    read_new_outcomes(blueprint, fit$family, data, y, count, "data")
  }
  rows <- explained_rows(fit, data, max_rows, offset, parent.frame(), outcomes)
  if (length(rows$response$weights) < 2) {
    abort("rows", "Shuffling needs at least 2 complete rows.")
  }
  check_memory(
    as.double(shuffles) * nrow(rows$x) * (5 * ncol(rows$x) + 20),
    "Shuffling these rows", "Use fewer {.arg shuffles} or {.arg max_rows}."
  )
  table <- explain_outcomes(fit, rows, function(fit, rows) {
    shuffled_losses(fit, rows, shuffles, is.null(data))
  })
  rownames(table) <- NULL
  structure(
    table,
    class = c("bayeskern_importance", "data.frame"), held_out = !is.null(data),
    loss = if (fit$family$conjugate) "mean squared error" else "log loss"
  )
}

#' The rise in the loss as each variable is shuffled
#'
#' Each pair is a row, and a donor whose value it takes. The pairs lie on a
#' golden-ratio lattice, so each row meets values from all of the distribution.
#'
#' @inheritParams changed_latent
#' @inheritParams input_importance
#' @param trained Logical. Are the rows the fit's own?
#' @return A data frame of `input`, `importance` and `sd`, largest first.
#' @noRd
shuffled_losses <- function(fit, rows, shuffles, trained) {
  count <- length(rows$places)
  response <- rows$response
  if (!is.null(response$precision)) {
    rows$response$precision <- response$precision /
      stats::weighted.mean(response$precision, response$weights)
  }
  posterior <- if (trained) left_out_posterior(fit, rows$places)
  before <- row_losses(fit, rows, seq_len(count), list(), posterior)
  pairs <- shuffles * count
  takers <- repeated_rows(response$weights, pairs)
  turns <- rank(even_keys(seq_len(pairs)), ties.method = "first")
  scores <- vapply(names(rows$variables), function(name) {
    values <- rows$variables[[name]]
    sorted <- seq_len(count)
    if (is_bare_vector(values)) sorted <- order(values, method = "radix")
    donors <- repeated_rows(response$case_weights[sorted], pairs)
    changes <-
      lapply(rows$variables[name], take_rows, sorted[donors$places[turns]])
    rises <- row_losses(fit, rows, takers$places, changes, posterior) -
      before[takers$places]
    known <- !is.na(rises)
    shares <- (takers$weights * donors$weights[turns])[known]
    shares <- shares / sum(shares)
    mean <- sum(shares * rises[known])
    by_row <- rowsum(shares * (rises[known] - mean), takers$places[known])
    c(mean, sqrt(sum(by_row^2) * count / (count - 1)))
  }, double(2))
  table <- data.frame(
    input = colnames(scores), importance = scores[1, ], sd = scores[2, ]
  )
  table[order(-table$importance), ]
}

#' Repeat weighted rows, half by their weights and half evenly
#'
#' So heavy rows are not paired by luck, and light ones are not lost.
#'
#' @param weights Double vector.
#' @param count Integer. The number of copies in all.
#' @return A list of the copies' increasing `places` among the rows, and their
#'   `weights`, among which each row's share is divided.
#' @noRd
repeated_rows <- function(weights, count) {
  shares <- weights / sum(weights)
  levels <- (seq_len(count) - 0.5) / count
  places <- weighted_places(shares + mean(shares), levels)
  list(places = places, weights = shares[places] / tabulate(places)[places])
}

#' The losses of some of the rows, after some variables are changed
#'
#' @inheritParams changed_latent
#' @param own Integer vector. Which of the rows, with any repeats.
#' @param posterior Function from `left_out_posterior()`, or `NULL`.
#' @return Double vector, `NA` where the formula is undefined.
#' @noRd
row_losses <- function(fit, rows, own, changes, posterior) {
  rows$variables <- lapply(rows$variables, take_rows, own)
  rows$response <- response_rows(rows$response, own)
  latent <- changed_latent(fit, rows, changes, function(encoded) {
    if (is.null(posterior)) {
      return(latent_at(fit, encoded, variance_for_loss(fit)))
    }
    posterior(encoded$x, own[encoded$complete])
  })
  family <- outcome_family(fit)
  y <- rows$response$y[latent$complete]
  losses <- if (family$conjugate) {
    row_precisions(latent) * (y - latent$mean[, 1])^2
  } else {
    # An outcome that the fit rules out would make the loss infinite.
    most <- if (is.factor(y)) -log(.Machine$double.eps) else largest_log
    pmin(-log_density(family, latent, y), most)
  }
  replace(rep(NA_real_, length(latent$complete)), latent$complete, losses)
}

# The loss of a number is that at the latent mean, like a deviance. A class has
# the probability that `predict()` gives it, which needs the variance.
variance_for_loss <- function(fit) {
  if (is.null(fit$family$classes)) "none" else variance_for_mean(fit)
}

#' Predict at any inputs, each without one of some training rows
#'
#' @param fit A `bayeskern_fit` to one outcome.
#' @param places Integer vector of training rows that have weight.
#' @return A function of encoded inputs `x`, and of `own`, which of the `places`
#'   to leave out for each. It gives a list as from `latent_prediction()`.
#'   `NULL` if the fit has no posterior to take a row from.
#' @noRd
left_out_posterior <- function(fit, places) UseMethod("left_out_posterior")

# If leaving out a row moves the mean at its input x by d, it moves that at x'
# by r d, where r = cov(x', x) / var(x). A variance grows by r^2 times as much.
#' @export
left_out_posterior.bayeskern_fit <- function(fit, places) {
  if (!has_error_bars(fit)) {
    return(NULL)
  }
  inputs <- take_rows(fit$training$x, places)
  if (!is.null(fit$blocks)) {
    # A posterior of weights needs no other rows to leave these out.
    fit$training$x <- inputs
    fit$training$response <- response_rows(fit$training$response, places)
    places <- seq_along(places)
  }
  without <- left_out_latent(fit)
  with <- latent_prediction(fit, inputs, "textbook")
  powers <- c(mean = 1, variance = 2, covariance = 2)
  parts <- intersect(names(powers), names(without))
  changes <- lapply(stats::setNames(nm = parts), function(part) {
    all <- matrix(without[[part]], nrow(without$mean))
    change <- take_rows(all, places) - c(with[[part]])
    # A row that alone decides a weight stays in.
    replace(change, is.na(change), 0)
  })
  function(x, own) {
    latent <- latent_prediction(fit, x, variance_for_loss(fit))
    sizes <- rowSums(changes$mean^2)[own]
    ratios <- covariance_ratios(fit, take_rows(inputs, own), x, sizes)
    for (part in intersect(parts, names(Filter(length, latent)))) {
      latent[[part]] <-
        latent[[part]] + ratios^powers[[part]] * c(changes[[part]][own, ])
    }
    latent
  }
}

#' The ratio cov(x', x) / var(x) of the posterior, for pairs of inputs
#'
#' The joint posterior of all the pairs would cost too much. So the mean ratio
#' of a few stands for all those whose inputs differ.
#'
#' @inheritParams left_out_posterior
#' @param from,to Double matrices of encoded inputs: x and x'.
#' @param weights Double vector. How much each pair matters.
#' @return Double vector between 0 and 1, or 1 for all.
#' @noRd
covariance_ratios <- function(fit, from, to, weights) {
  differ <- rowSums(to != from) > 0
  if (!any(weights[differ] > 0)) {
    return(1)
  }
  few <- weighted_places(weights * differ, even_keys(seq_len(most_joint_rows)))
  both <- stack_inputs(take_rows(from, few), take_rows(to, few))
  roots <- latent_roots(fit, both, "textbook")
  if (isTRUE(fit$coupled)) {
    # A softmax ignores what all its functions share.
    roots <- lapply(roots, `-`, Reduce(`+`, roots) / length(roots))
  }
  root <- do.call(cbind, roots)
  here <- take_rows(root, seq_along(few))
  there <- take_rows(root, -seq_along(few))
  ratio <- mean(rowSums(here * there) / rowSums(here^2))
  ifelse(differ, min(max(ratio, 0, na.rm = TRUE), 1), 1)
}

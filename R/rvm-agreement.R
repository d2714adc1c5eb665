# How far an RVM is from its reference process. They are compared between the
# rows: drill holes lie on lines, and predictions do not.

#' Points that each lie up to half way from one random row to another
#'
#' @param problem List from `new_problem()`.
#' @param blueprint List from `new_blueprint()`.
#' @return A list of their inputs `x`, and the `row_conditions()` of the rows
#'   from which they set out. Factors and structured inputs stay as those are.
#' @noRd
between_rows <- function(problem, blueprint) {
  count <- subsample_size
  from <- rep_len(search_order(problem), count)
  to <- private_sample(max(length(problem$rows), count), count, seed = 2L)
  to <- (to - 1) %% length(problem$rows) + 1
  x <- take_rows(problem$x, from)
  attr(x, "features") <- NULL
  levels <- vapply(split_columns(x), function(v) length(unique(v)), 0)
  moving <- levels > 2 & !input_layout(x, blueprint)$coded
  shares <- (private_sample(count, seed = 3L) - 0.5) / count / 2
  x[, moving] <- (x + shares * (problem$x[to, , drop = FALSE] - x))[, moving]
  c(list(x = x), row_conditions(response_rows(problem$response, from)))
}

#' Make the function that says how far an RVM is from its reference
#'
#' @param reference A `bayeskern_gaussian_process`, or `NULL`.
#' @inheritParams between_rows
#' @return `NULL` for the textbook's model, or without a reference. Otherwise a
#'   function of a design and its solution, which gives three numbers. `ratio`
#'   is the squared error that the process expects of the RVM's predictions,
#'   over that of its own. `share` is their difference, over the variance of its
#'   own predictions. `drift` is the share of that difference that is one shift.
#'   Under a link, the RVM's mean is averaged over the process's variance, or
#'   `as_predicted` only so far as `predict()` would.
#' @noRd
new_comparison <- function(reference, problem, blueprint) {
  if (is.null(reference) || problem$textbook) {
    return(NULL)
  }
  points <- between_rows(problem, blueprint)
  family <- reference$family
  family$moderation <- outcome_family(reference)$moderation
  latent <- latent_prediction(reference, points$x, "textbook")
  latent <- c(latent[c("mean", "variance")], points[c("precision", "trials")])
  # An encoded offset includes the origin.
  origin <- points$offset %||% family$origin
  latent$mean <- latent$mean - family$origin + origin
  theirs <- outcome_mean(family, latent)
  sizes <- c(
    ratio = mean(predictive_sd(family, latent)^2),
    share = mean(scale(theirs, scale = FALSE)^2)
  )
  function(design, solution, as_predicted = FALSE) {
    own <- latent
    own$mean <- solution_latent(points, design, solution) + origin
    if (as_predicted) own <- with_reference_error(family, own, latent)
    errors <- outcome_mean(family, own) - theirs
    c(
      mean(errors^2) / pmax(sizes, .Machine$double.xmin) + c(1, 0),
      drift = mean(errors)^2 / mean(errors^2)
    )
  }
}

#' Make the function by which RVMs on one problem are ranked
#'
#' Errors whose variance is r times as large lose log(r) / 2 nats in each row.
#' Near the rows, an RVM that interpolates noise can agree with a rough process.
#' So weights beyond a share of the rows cost more.
#'
#' @param compare Result of `new_comparison()`. With `NULL`, the evidence ranks.
#' @inheritParams between_rows
#' @return A function of a design and its solution, which gives a number of
#'   nats. More is better.
#' @noRd
trial_score <- function(compare, problem) {
  function(design, solution) {
    if (is.null(compare)) {
      return(charged(solution))
    }
    count <- weight_count(solution)
    excess <- max(count - interpolating_share * sum(problem$observations), 0)
    -length(problem$rows) / 2 * log(compare(design, solution)[["ratio"]]) -
      agreement_charge * count - weight_charge * excess
  }
}

#' Say if a sparse model could not keep up with its reference process
#'
#' @param fit A `bayeskern_fit` from `rvm()`.
#' @return `fit`.
#' @noRd
report_lag <- function(fit) {
  # Structured inputs have no points between them, and a process fits its own
  # rows better than others.
  if (!is.null(attr(fit$training$x, "items"))) {
    return(fit)
  }
  ratios <- unlist(lapply(outcome_fits(fit), function(part) {
    gap <- part$calibration$gap
    gap[["ratio"]][gap[["share"]] > lagging_share]
  }))
  if (any(ratios > 1 + lagging_excess + lagging_rows / nobs(fit))) {
    inform(
      "sparse",
      "A few vectors cannot follow this function: expect errors",
      "{signif(sqrt(max(ratios)), 2)} times those of {.fn gaussian_process}",
      "with a kernel that suits it, such as {.code kern_matern(nu = NULL)}.",
      "The intervals allow for that."
    )
  }
  fit
}

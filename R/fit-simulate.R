#' Draw new outcomes
#'
#' Draws sets of outcomes from the posterior predictive distribution. Each set
#' comes from one [draw of the function][draw_functions] at all the rows, with
#' fresh noise. On a map that is conditional simulation: a draw has the fitted
#' variogram, where the mean is too smooth. So use draws for whatever is not
#' linear in the outcomes, such as the tonnage above a cut-off.
#'
#' The noise is drawn anew at a training input too. For the function alone,
#' without that nugget, use [draw_functions()].
#'
#' @inheritParams predict.bayeskern_fit
#' @param nsim Whole number. How many sets of outcomes to draw.
#' @param seed `NULL`, or a number for [set.seed()], as in [stats::simulate()].
#' @param precision,offset,trials As for [predict()][predict.bayeskern_fit].
#' @return A data frame with a row for each of `newdata`, and a column for each
#'   set. With trials, or several outcomes, each column is a matrix.
#' @examples
#' fit <- gaussian_process(z ~ x + y, MASS::topo, kern_space())
#' grid <- expand.grid(x = seq(0, 6, 0.3), y = seq(0, 6, 0.3))
#' heights <- simulate(fit, 200, seed = 1, newdata = grid)
#' quantile(colMeans(heights > 900), c(0.025, 0.5, 0.975))
#' @export
simulate.bayeskern_fit <- function(object, nsim = 1, seed = NULL, ...,
                                   newdata = NULL, precision = NULL,
                                   offset = NULL, trials = NULL) {
  check_dots_empty(...)
  check_count(nsim, "nsim")
  object <- check_fit(object)
  given <- masked_values(given_conditions, environment(), newdata)
  rows <- outcome_rows(object, newdata, given, TRUE)
  # A column of a data frame, with its name, takes about 40 doubles more.
  check_draws(3 * length(rows$complete) + 40, nsim)
  if (!exists(".Random.seed", globalenv())) stats::runif(1)
  state <- get(".Random.seed", globalenv())
  if (!is.null(seed)) {
    previous <- state
    on.exit(assign(".Random.seed", previous, globalenv()))
    set.seed(seed)
    state <- structure(seed, kind = as.list(RNGkind()))
  }
  outcomes <- lapply(predictive_draws(object, rows, nsim), rows$restore)
  names(outcomes) <- paste0("sim_", seq_len(nsim))
  table <- as_frame(lapply(outcomes, name_rows, NULL))
  labels <- rownames(as.matrix(outcomes[[1]]))
  rownames(table) <- if (!anyDuplicated(labels)) labels
  structure(table, seed = state)
}

# A list of `count` sets of outcomes from the posterior predictive distribution,
# at some `outcome_rows()`.
predictive_draws <- function(fit, rows, count) UseMethod("predictive_draws")

#' @export
predictive_draws.bayeskern_fit <- function(fit, rows, count) {
  family <- outcome_family(fit)
  spread <- sqrt(family$moderation)
  draws <- draw_latent(outcome_model(fit), rows, count, "calibrated", spread)
  conditions <- conditioned(fit, list(mean = 0), rows)
  lapply(seq_len(count), function(draw) {
    mean <- do.call(cbind, lapply(draws, function(own) own[, draw]))
    draw_outcomes(family, replace(conditions, "mean", list(mean)))
  })
}

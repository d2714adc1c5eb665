# Learning a metric for the inputs from the gradients of a pilot
# (linear-pilot.R). If G has the pilot's gradient at each row, M = G'G says how
# much the outcome changes along each direction. Each *form* turns M into a
# projection of the inputs, on which the next round's pilot is fitted.

# The power of M that projects the inputs, and whether only its diagonal counts.
metric_forms <- list(
  weighed = list(power = 1 / 2, diagonal = TRUE),
  mixed = list(power = 1 / 4, diagonal = FALSE),
  focused = list(power = 1 / 2, diagonal = FALSE)
)
most_metric_rounds <- 6

# Transforms or a metric are kept if held-out rows favour them by this many nats
# in all. Less than that may be luck.
least_map_gain <- 2

# Small samples have more folds, so that each fold learns from most of the rows.
metric_folds <- list(lower = 3, upper = 10)
rows_in_all_folds <- 2000

# Combining columns costs their cube, so more are first reduced to this many.
most_combined_columns <- 200

# M is the mean over about this many gradients, at no fewer than these rows.
most_gradients <- 2000
least_gradient_rows <- 200

# An axis whose share of the variance is below this is dropped.
least_axis_share <- 1e-8

# A model's smoother kernel follows a metric further than the rough pilot does,
# so its optimism is this many times the pilot's.
optimism_margin <- 1.5

#' Take a metric one round further
#'
#' @param state List of a `projection`, and the `pilot` that was fitted under
#'   it.
#' @param form List. An element of `metric_forms`, with any `directions` from
#'   `main_directions()` to which it is confined.
#' @param x Double matrix of the pilot's inputs before the projection.
#' @param targets List. The pilot's targets.
#' @param ridge Number, or `NULL` to tune it.
#' @return A list like `state`.
#' @noRd
next_metric <- function(state, form, x, targets, ridge = NULL) {
  pilot <- state$pilot
  # The second of two classes has the same gradient as the first, but for sign.
  functions <- seq_len(ncol(targets$values) - (ncol(targets$values) == 2))
  count <- max(least_gradient_rows, most_gradients / length(functions))
  rows <- seq_len(min(nrow(x), count))
  slopes <- call_core(
    cpp_input_slopes, bind_pilot(pilot, take_rows(pilot$z, rows)),
    pilot$coefficients[, functions, drop = FALSE]
  )
  back <- state$projection
  slopes <- projected(slopes, if (is.matrix(back)) t(back) else back)
  slopes <- slopes * sqrt(targets$weights[rows])
  projection <- if (is.matrix(form$directions)) {
    root <- metric_root(matrix_product(slopes, form$directions), form)
    projected(form$directions, root)
  } else {
    metric_root(slopes, form)
  }
  z <- projected(x, projection)
  pilot$ridge <- ridge %||% pilot$ridge
  fit <- if (is.null(ridge)) tuned_pilot else new_pilot
  list(projection = projection, pilot = fit(pilot, z, targets))
}

#' The projection that a form makes of some gradients
#'
#' @param slopes Double matrix G.
#' @inheritParams next_metric
#' @return Double vector or matrix, whose largest stretch is 1.
#' @noRd
metric_root <- function(slopes, form) {
  if (!any(slopes != 0)) {
    return(rep(1, ncol(slopes)))
  }
  slopes <- slopes / max(abs(slopes))
  if (form$diagonal) {
    squares <- colSums(slopes^2)
    return((squares / max(squares))^form$power)
  }
  axes <- eigen(call_core(cpp_crossprod, slopes, slopes), symmetric = TRUE)
  stretches <- (pmax(axes$values, 0) / axes$values[1])^form$power
  kept <- stretches^2 > least_axis_share
  projected(axes$vectors[, kept, drop = FALSE], stretches[kept])
}

#' Orthonormal directions that hold most of the variation of many columns
#'
#' Some of the rows are drawn towards the principal components, by one step of
#' the power method. With few rows, the result spans them all.
#'
#' @param x Double matrix.
#' @return Double matrix with a row for each column of `x`; or `NULL` if those
#'   are few.
#' @noRd
main_directions <- function(x) {
  if (ncol(x) <= most_combined_columns) {
    return(NULL)
  }
  some <- take_rows(x, seq_len(min(nrow(x), most_combined_columns)))
  qr.Q(qr(call_core(cpp_crossprod, x, matrix_product(x, t(some)))))
}

#' Follow one form for as many rounds as held-out rows reward
#'
#' @param folds List with, for each fold, the `held` rows and the first `state`.
#' @inheritParams next_metric
#' @param plain List from `held_out_score()`, for no metric.
#' @return A list like `plain`, with the number of `rounds`.
#' @noRd
best_rounds <- function(folds, form, x, targets, plain) {
  best <- last <- c(plain, rounds = 0)
  for (round in seq_len(most_metric_rounds)) {
    ridge <- NULL
    for (k in seq_along(folds)) {
      kept <- -folds[[k]]$held
      folds[[k]]$state <- next_metric(
        folds[[k]]$state, form, take_rows(x, kept), target_rows(targets, kept),
        ridge
      )
      ridge <- folds[[k]]$state$pilot$ridge
    }
    score <- c(held_out_score(folds, x, targets), rounds = round)
    if (score$loss < best$loss) best <- score
    if (score$loss > last$loss - least_pilot_gain) break
    last <- score
  }
  best
}

# Score each fold's pilot on the rows that it has not seen.
held_out_score <- function(folds, x, targets) {
  predicted <- targets$values
  for (fold in folds) {
    z <- projected(take_rows(x, fold$held), fold$state$projection)
    predicted[fold$held, ] <- pilot_predictions(fold$state$pilot, z)
  }
  pilot_score(predicted, targets)
}

#' Choose a metric by cross-validation, and learn it from all the rows
#'
#' @param pilot List. A rough pilot on inputs without a metric.
#' @inheritParams next_metric
#' @param forms Character vector. The names of the forms to try.
#' @param least_gain Number. The nats that a metric must gain in all.
#' @return `NULL` if no metric gains. Otherwise a list of the `projection`, the
#'   `rounds`, and the `optimism` from `metric_optimism()`.
#' @noRd
learn_metric <- function(pilot, targets, forms = names(metric_forms),
                         least_gain = least_map_gain) {
  x <- pilot$z
  rows <- seq_len(nrow(x))
  count <- within_limits(round(rows_in_all_folds / nrow(x)), metric_folds)
  dealt <- split(order(targets$labels %||% rows), rows %% count)
  start <- function(pilot) list(projection = rep(1, ncol(x)), pilot = pilot)
  folds <- lapply(dealt, function(held) {
    own <- new_pilot(pilot, take_rows(x, -held), target_rows(targets, -held))
    list(held = held, state = start(own))
  })
  plain <- held_out_score(folds, x, targets)
  directions <- main_directions(x)
  forms <- lapply(metric_forms[forms], function(form) {
    c(form, list(directions = if (!form$diagonal) directions))
  })
  scores <- lapply(forms, best_rounds, folds = folds, x, targets, plain)
  chosen <- which.min(vapply(scores, `[[`, 0, "loss"))
  best <- scores[[chosen]]
  if (nrow(x) * (plain$loss - best$loss) < least_gain ||
    !beats_constant(best$loss, targets)) {
    return(NULL)
  }
  state <- start(pilot)
  for (round in seq_len(best$rounds)) {
    state <- next_metric(state, forms[[chosen]], x, targets)
  }
  list(
    projection = state$projection, rounds = best$rounds,
    optimism = metric_optimism(
      list(plain = plain, mapped = best),
      list(plain = pilot, mapped = state$pilot)
    )
  )
}

#' How much better a metric looks on its own rows than on others
#'
#' Folds also lose by having fewer rows. So each score is taken relative to the
#' same score without a metric.
#'
#' @param held_out,left_out Lists of the scores `plain` and `mapped`, without
#'   and with the metric: on rows that it never saw, and on rows that only the
#'   pilot left out.
#' @return A list of the `loss`, in nats for each row; and for classes the
#'   `slope`: the share of the apparent margin that is real.
#' @noRd
metric_optimism <- function(held_out, left_out) {
  lost <- function(score) {
    gaps <- Map(function(honest, seen) {
      seen[[score]] - honest[[score]]
    }, held_out, left_out)
    gaps$mapped - gaps$plain
  }
  shrinkage <- optimism_margin * lost("margin") / left_out$mapped$margin
  list(
    loss = optimism_margin * max(-lost("loss"), 0),
    slope = exp(-max(shrinkage, 0))
  )
}

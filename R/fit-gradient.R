# `predict(type = "gradient")`. Slopes are central differences in the variables
# as the user gave them, so they hold for any formula, kernel and model.

# The step is this share of a variable's size. Errors take a longer one, because
# they are differences of covariances, which have lost half their digits.
slope_step <- 1e-4
slope_error_step <- 2e-3

# The errors of so many rows are found at once.
slope_batch_rows <- 100

#' Predict the slopes of the latent functions
#'
#' @inheritParams predict_terms
#' @inheritParams prediction_rows
#' @param caller Environment in which the training data can be found.
#' @return A matrix, array or list, as `predict()` describes.
#' @noRd
predict_gradient <- function(fit, newdata, rows, variance, caller) {
  refuse_unknown_groups(rows, "slopes")
  check_choice(variance, c("none", joint_variance_kinds), "variance")
  blueprint <- fit$training$blueprint
  inputs <- continuous_inputs(blueprint)
  if (length(inputs) == 0) {
    abort("unsupported", "Slopes need an input that is one column of numbers.")
  }
  variables <- if (is.null(newdata)) {
    training_variables(fit, seq_len(nrow(rows$x)), caller)
  } else {
    lapply(new_variables(blueprint, newdata), take_rows, which(rows$complete))
  }
  by_function <- function(share, difference) {
    slopes <- lapply(stats::setNames(nm = inputs), function(name) {
      sides <- stepped_inputs(blueprint, variables, name, share)
      known <- difference(sides$above, sides$below) / sides$distance
      take_rows(known, sides$places)
    })
    lapply(seq_len(fit$family$outputs), function(k) {
      do.call(cbind, lapply(slopes, function(values) values[, k]))
    })
  }
  mean_at <- function(x) latent_prediction(fit, x, "none")$mean
  present_columns(
    fit, rows,
    by_function(slope_step, function(a, b) mean_at(a) - mean_at(b)),
    if (variance != "none") {
      by_function(slope_error_step, function(above, below) {
        difference_errors(fit, above, below, variance)
      })
    }
  )
}

#' Encode some rows with one variable a little higher, and a little lower
#'
#' @param blueprint List from `new_blueprint()`.
#' @param variables Named list of vectors and matrices.
#' @param name String. The variable that moves.
#' @param share Number. The step, as a share of `variable_sizes()`.
#' @return A list: the encoded inputs `above` and `below`, and the `distance`
#'   between them, for the rows at which the formula is defined on both sides;
#'   and for every row, its place among those `places`, or `NA`.
#' @noRd
stepped_inputs <- function(blueprint, variables, name, share) {
  values <- as.double(variables[[name]])
  step <- share * variable_sizes(blueprint, name, values)
  ends <- list(above = values + step, below = values - step)
  sides <- lapply(ends, function(moved) {
    changes <- lapply(variables[name], as_quantity, numbers = moved)
    encode_changed(blueprint, variables, changes)
  })
  both <- sides$above$complete & sides$below$complete
  c(
    lapply(sides, function(side) take_rows(side$x, both[side$complete])),
    list(
      distance = (ends$above - ends$below)[both],
      places = replace(cumsum(both), !both, NA)
    )
  )
}

#' The distance over which a function of a variable can change much
#'
#' @inheritParams stepped_inputs
#' @param values Double vector. The variable's values.
#' @return Double vector like `values`.
#' @noRd
variable_sizes <- function(blueprint, name, values) {
  limits <- blueprint$ranges[[name]]
  sizes <- c(diff(limits) / 4, blueprint$spread[name], 1)
  sizes <- rep(sizes[which(sizes > 0)[1]], length(values))
  # A log or a power of a positive variable changes fastest near 0.
  computed <- vapply(
    blueprint$expressions[columns_using(blueprint, name)], is.call, NA
  )
  small <- any(computed) & !any(limits < 0) & values > 0
  ifelse(small %in% TRUE, pmin(sizes, values), sizes)
}

#' The posterior sd of the latent functions' differences between paired inputs
#'
#' @inheritParams latent_prediction
#' @param above,below Double matrices of encoded inputs, row for row.
#' @return Double matrix with a column for each function.
#' @noRd
difference_errors <- function(fit, above, below, variance) {
  count <- nrow(above)
  both <- stack_inputs(above, below)
  errors <- matrix(0, count, fit$family$outputs)
  batches <- (seq_len(count) - 1) %/% slope_batch_rows
  for (rows in split(seq_len(count), batches)) {
    pairs <- take_rows(both, c(rows, count + rows))
    roots <- doubted_roots(fit, pairs, variance)
    first <- seq_along(rows)
    errors[rows, ] <- vapply(roots, function(root) {
      change <- root[first, , drop = FALSE] - root[-first, , drop = FALSE]
      sqrt(rowSums(change^2))
    }, double(length(rows)))
  }
  errors
}

#' Predictions, comparisons and slopes with marginaleffects
#'
#' The functions of the package marginaleffects take a fit that was made from a
#' formula, and give [calibrated][bayeskern-uncertainty] standard errors.
#'
#' `type = "response"` is the mean or the probability: for two classes that of
#' the second, and for more each one's, by `group`. `type = "link"` is the
#' latent function. Leave `vcov` as it is, or set it to `FALSE` for speed. A
#' model without a joint posterior, such as the lasso or a smoother, gets no
#' errors.
#'
#' The error of each prediction, comparison or slope, and of each average of
#' them, with any `by` and `wts`, is that of the joint posterior. For a kernel
#' model, an average of many hundreds of rows is worked out from random parts of
#' them, to within a few percent. The correlations between the estimates, which
#' a `hypothesis` needs, are exact for a linear model. For a kernel model they
#' are exact for a few averages of so many rows in all, and otherwise are
#' approximate: so take an average with `by`, and not with `hypothesis`.
#'
#' The parameters that marginaleffects varies mean nothing by themselves, so
#' test hypotheses on predictions or slopes, and not on the fit.
#'
#' @examplesIf requireNamespace("marginaleffects", quietly = TRUE)
#' fit <- gaussian_process(mpg ~ wt + hp, mtcars)
#' marginaleffects::avg_slopes(fit)
#' marginaleffects::predictions(fit, mtcars[1:3, ])
#' @name bayeskern-marginaleffects
#' @rawNamespace S3method(marginaleffects::get_coef, bayeskern_fit, get_errors)
#' @rawNamespace S3method(marginaleffects::set_coef, bayeskern_fit, set_errors)
#' @rawNamespace S3method(marginaleffects::get_vcov, bayeskern_fit, unit_vcov)
#' @rawNamespace S3method(marginaleffects::get_predict, bayeskern_fit,
#'   moved_estimates)
NULL

# The parameters are standard normal *errors*. An estimate moves by their sum
# with its *features*, whose inner products are the estimates' covariance. In a
# kernel model the errors stand for those of the function at some *anchors*.

# So many anchors are chosen among so many training rows. New rows are joined to
# them in batches of so many latent values.
most_error_anchors <- 100
most_anchor_candidates <- 500
most_anchored_values <- 900

# A joint posterior loses the tiny step of a slope to rounding. So the slopes'
# correlations come from a step whose error is this share of the function's, or
# that is one standard deviation long.
least_change_share <- 0.2

# The slope of a link is found over this share of the latent function's size.
link_slope_step <- 1e-3

# A combination of anchors with less than this share of the largest variance is
# mostly rounding.
least_anchor_share <- 1e-6

# marginaleffects steps by 1e-8 of a parameter's value. About this origin that
# is large enough to show in a slope, which is itself a small difference.
error_origin <- 1e4

#' Let marginaleffects accept our fits
#'
#' @return A list of the option's earlier value, invisibly.
#' @noRd
register_with_marginaleffects <- function() {
  known <- getOption("marginaleffects_model_classes")
  options(marginaleffects_model_classes = union(known, "bayeskern_fit"))
}

#' The training rows, which marginaleffects asks of the package insight
#'
#' @param x A `bayeskern_fit`.
#' @param ... Not used.
#' @return A data frame: the rows of the data that the model was given, or where
#'   those are gone, the inputs that the fit kept.
#' @rawNamespace S3method(insight::get_data, bayeskern_fit, model_data)
#' @noRd
model_data <- function(x, ...) {
  fit <- check_fit(x)
  rows <- fit$training$rows
  as.data.frame(tryCatch(
    given_rows(given_data(fit, NULL, globalenv()), rows),
    bayeskern_error_argument = function(absent) {
      as_frame(training_variables(fit, seq_along(rows), globalenv()))
    }
  ))
}

#' The parameters that marginaleffects varies, and their covariance
#'
#' @param model A `bayeskern_fit`.
#' @param coefs Double vector like that of `get_errors()`.
#' @param vcov `NULL`, `TRUE` or `FALSE`.
#' @param ... Not used.
#' @return A named double vector, with a `memory` for the features; the fit with
#'   those `errors`; and a double matrix, or `NULL` for no standard errors.
#' @noRd
get_errors <- function(model, ...) {
  anchors <- unless_refused(error_anchors(check_fit(model)), NULL)
  count <- anchors$count %||% 0
  structure(
    stats::setNames(rep(error_origin, count), sprintf("z%d", seq_len(count))),
    memory = list2env(list(anchors = anchors, seen = list()))
  )
}

#' @rdname get_errors
#' @noRd
set_errors <- function(model, coefs, ...) {
  if (is.null(attr(coefs, "memory"))) {
    attr(coefs, "memory") <- attr(get_errors(model), "memory")
  }
  replace(model, "errors", list(coefs))
}

#' @rdname get_errors
#' @noRd
unit_vcov <- function(model, vcov = NULL, ...) {
  check_flag(vcov %||% TRUE, "vcov")
  count <- if (isFALSE(vcov)) 0 else length(get_errors(model))
  if (count > 0) diag(count)
}

#' Choose what a fit's errors stand for
#'
#' @param fit A `bayeskern_fit`.
#' @return A list of the `count` of errors. For a kernel model it has the
#'   anchors' encoded inputs `x`, and a `whitener`: the matrix that turns the
#'   latent values there into the errors.
#' @noRd
error_anchors <- function(fit) {
  inputs <- require_rows(fit)$training$x
  root_at <- function(rows) {
    joint_root(fit, take_rows(inputs, rows), "calibrated")
  }
  if (model_name(fit) %in% c("bayes_lm", "bayes_logit", "penalized_lm")) {
    return(list(count = ncol(root_at(1))))
  }
  rows <- even_choice(seq_len(nrow(inputs)), most_anchor_candidates)
  first <- latent_roots(fit, take_rows(inputs, rows), "calibrated")[[1]]
  # Pivoting takes in turn the row that the earlier ones say least about.
  order <- suppressWarnings(chol(matrix_product(first, t(first)), pivot = TRUE))
  rows <- rows[utils::head(attr(order, "pivot"), most_error_anchors)]
  axes <- eigen(tcrossprod(root_at(rows)), symmetric = TRUE)
  # The errors that the anchors do not need are left for other rows.
  idle <- axes$values <= least_anchor_share * axes$values[1]
  whitener <- t(t(axes$vectors) / sqrt(replace(axes$values, idle, Inf)))
  list(count = length(idle), x = take_rows(inputs, rows), whitener = whitener)
}

#' Predict for marginaleffects, with any errors that it has set
#'
#' @inheritParams get_errors
#' @param newdata Data frame.
#' @param type String, or `NULL` for `"response"`.
#' @return A data frame of `rowid` and `estimate`, and with several classes or
#'   outcomes their `group`.
#' @noRd
moved_estimates <- function(model, newdata, type = NULL, ...) {
  types <- c("response", "prob", "link", "latent")
  linked <- check_choice(type %||% "response", types, "type") %in% types[3:4]
  fit <- check_fit(model)
  family <- outcome_family(fit)
  groups <- if (!linked) family$classes
  rows <- remembered_rows(fit, newdata, function(latent) {
    values <- if (linked) latent$mean else outcome_mean(family, latent)
    if (length(groups) == 2) values[, 2, drop = FALSE] else values
  })
  values <- rows$values
  if (!is.null(fit$errors)) {
    values <- values + c(rows$features %*% (fit$errors - error_origin))
  }
  values <- rows$restore(values)
  table <- data.frame(
    rowid = newdata[["rowid"]] %||% seq_len(nrow(values)), estimate = c(values)
  )
  groups <- groups %||% family$functions
  if (ncol(values) > 1) table$group <- factor(groups[col(values)], groups)
  table
}

#' The estimates at some rows, which are found once for all the errors
#'
#' @param fit A `bayeskern_fit`, with any `errors`.
#' @inheritParams moved_estimates
#' @param estimate Function of a list from `latent_prediction()`, that gives a
#'   double matrix with a row for each row.
#' @return List from `prediction_rows()`, with those `values`. With errors it
#'   has their `slopes`, a list of such a matrix for each latent function, and
#'   their `features`, a matrix with a row for each value.
#' @noRd
remembered_rows <- function(fit, newdata, estimate) {
  memory <- attr(fit$errors, "memory")
  blueprint <- fit$training$blueprint
  rows <- prediction_rows(fit, newdata, declared_levels(blueprint))
  rows$key <- rows[c("x", "offset", "complete")]
  known <- Find(function(seen) identical(seen$key, rows$key), memory$seen)
  if (!is.null(known)) {
    return(known)
  }
  latent <- conditioned(fit, latent_at(fit, rows, variance_for_mean(fit)), rows)
  rows$values <- estimate(latent)
  if (is.null(memory)) {
    return(rows)
  }
  refuse_unknown_groups(rows, "errors")
  rows$slopes <- lapply(seq_len(ncol(latent$mean)), function(k) {
    step <- link_slope_step * outcome_fits(fit)[[1]]$family$unit
    ends <- lapply(c(-step, step), function(move) {
      moved <- latent$mean + move * (col(latent$mean) == k)
      estimate(replace(latent, "mean", list(moved)))
    })
    (ends[[2]] - ends[[1]]) / (2 * step)
  })
  rows$features <- if (is.null(memory$anchors$x)) {
    estimate_root(rows$slopes, joint_root(fit, rows$x, "calibrated"))
  } else {
    # A comparison or a slope asks for the same rows twice, with one input
    # changed. The second time it is the change whose error must be right.
    base <- Find(function(seen) {
      identical(seen$complete, rows$complete)
    }, memory$seen)
    averages <- lapply(asked_averages(newdata), `[`, rows$complete)
    (base$features %||% 0) +
      averaged_features(fit, memory$anchors, rows, base, averages)
  }
  memory$seen <- c(memory$seen, list(rows))
  rows
}

#' Turn a root of latent values into one of estimates, by the delta method
#'
#' @param slopes List, as in `remembered_rows()`.
#' @param root Double matrix, as from `joint_root()`.
#' @return Double matrix with a row for each estimate.
#' @noRd
estimate_root <- function(slopes, root) {
  Reduce(`+`, lapply(seq_along(slopes), function(k) {
    own <- (k - 1) * nrow(slopes[[k]]) + row(slopes[[k]])
    c(slopes[[k]]) * root[c(own), , drop = FALSE]
  }))
}

#' Find out which rows marginaleffects is going to average
#'
#' It passes its request `mfx` to a model only for predictions, so that is read
#' from the function that is running.
#'
#' @inheritParams moved_estimates
#' @return A list of the `group` and the `weight` of each row. A row that is not
#'   averaged has a group of its own.
#' @noRd
asked_averages <- function(newdata) {
  requests <- lapply(rev(sys.frames()), function(frame) {
    if (environmentName(topenv(frame)) == "marginaleffects") frame[["mfx"]]
  })
  request <- attributes(Find(isS4, requests))
  rows <- seq_len(nrow(newdata))
  by <- request[["by"]] %||% FALSE
  if (isFALSE(by)) {
    return(list(group = rows, weight = rep(1, length(rows))))
  }
  # The groups are those of the rows as given, before any input was changed.
  given <- as.data.frame(request$newdata)
  if (nrow(given) != nrow(newdata)) rows <- match(newdata$rowid, given$rowid)
  given <- given[rows, , drop = FALSE]
  columns <- c(
    given[names(given) %in% c(by[is.character(by)], names(by))],
    .subset(newdata, grep("^(term|contrast|contrast_.*)$", names(newdata)))
  )
  codes <- lapply(unname(columns), function(column) match(column, column))
  list(
    group = do.call(paste, c(codes, list(character(length(rows))))),
    weight = given[["marginaleffects_wts_internal"]] %||% rep(1, length(rows))
  )
}

#' Features under which each group's average has its posterior variance
#'
#' The anchors see only part of an error. They give the directions, so that all
#' batches agree, and the joint posterior of each batch gives the sizes.
#'
#' @param fit A `bayeskern_fit`.
#' @param anchors List from `error_anchors()`.
#' @param rows List from `remembered_rows()`.
#' @param base `NULL`, or such a list from whose estimates the change is wanted.
#' @param averages List from `asked_averages()`.
#' @return Double matrix with a row for each of the `values` of `rows`.
#' @noRd
averaged_features <- function(fit, anchors, rows, base, averages) {
  group <- match(averages$group, unique(averages$group))
  totals <- pmax(rowsum(averages$weight, group), .Machine$double.xmin)
  shares <- rep(averages$weight / totals[group], ncol(rows$values))
  # Each group has an average for each column of the values.
  target <- c(group + length(totals) * (col(rows$values) - 1))
  seen <- matrix(0, length(target), anchors$count)
  sums <- matrix(0, max(target), anchors$count)
  within <- alone <- parts <- double(max(target))
  versions <- if (is.null(base)) 1 else 2
  size <- ceiling(most_anchored_values / (versions * length(rows$slopes)))
  for (batch in grouped_batches(group, size)) {
    found <- batch_root(fit, anchors, rows, base, batch)
    at <- c(take_rows(array(seq_along(target), dim(rows$values)), batch))
    seen[at, ] <- matrix_product(found$root, found$directions)
    root <- rowsum(shares[at] * found$root, target[at])
    # The nearest rotation (Procrustes) keeps the covariance of a few averages.
    axes <- svd(matrix_product(
      t(root), rowsum(shares[at] * seen[at, , drop = FALSE], target[at])
    ))
    own <- sort(unique(target[at]))
    sums[own, ] <- sums[own, ] + matrix_product(root, axes$u %*% t(axes$v))
    within[own] <- within[own] + rowSums(root^2)
    alone[own] <- alone[own] +
      rowsum(shares[at]^2 * rowSums(found$root^2), target[at])
    parts[own] <- parts[own] + 1
  }
  # Of a group's pairs of rows, a random 1 / parts are within one batch.
  variances <- within + (parts - 1) * pmax(within - alone, 0)
  moves <- with_lengths(sums, sqrt(variances)) - rowsum(shares * seen, target)
  seen + moves[target, , drop = FALSE]
}

#' Cut rows into batches, and split at random only the groups that are too large
#'
#' @param group Integer vector that numbers the groups from 1.
#' @param size Integer. The most rows of a batch.
#' @return List of integer vectors.
#' @noRd
grouped_batches <- function(group, size) {
  rows <- order(group, private_sample(length(group)))
  counts <- tabulate(group)
  parts <- ceiling(counts / size)
  part <- rep(cumsum(parts), counts) - sequence(counts) %% rep(parts, counts)
  counts <- tabulate(part)
  filled <- Reduce(function(used, count) {
    if (used + count > size) count else used + count
  }, counts, accumulate = TRUE)
  split(rows, cumsum(filled == counts)[part])
}

#' The joint posterior of a batch's estimates, or of their changes
#'
#' @inheritParams averaged_features
#' @param batch Integer vector of rows.
#' @return A list of two double matrices: the `root`, and the `directions` among
#'   its columns that the errors stand for.
#' @noRd
batch_root <- function(fit, anchors, rows, base, batch) {
  x <- take_rows(rows$x, batch)
  sets <- list(anchors$x, x)
  if (!is.null(base)) {
    sets[[3]] <- take_rows(base$x, batch)
    exact <- latent_change(fit, x, sets[[3]], "calibrated")
    variance <- latent_prediction(fit, x, "calibrated")$variance
    stretch <- pmin(
      least_change_share * sqrt(rowSums(variance) / rowSums(exact^2)),
      1 / sqrt(rowSums((x - sets[[3]])^2))
    )
    small <- is.finite(stretch) & stretch > 1
    sets[[2]][small, ] <- (sets[[3]] + stretch * (x - sets[[3]]))[small, ]
  }
  root <- joint_root(fit, Reduce(stack_inputs, sets), "calibrated")
  set <- rep_len(rep(seq_along(sets), vapply(sets, nrow, 0L)), nrow(root))
  roots <- split.data.frame(root, set)
  at_batch <- function(rows, root) {
    estimate_root(lapply(rows$slopes, take_rows, batch), root)
  }
  root <- roots[[2]]
  if (is.null(base)) {
    root <- at_batch(rows, root)
  } else {
    shrunk <- roots[[3]] + with_lengths(root - roots[[3]], c(exact))
    root[small, ] <- shrunk[small, ]
    root <- at_batch(rows, root) - at_batch(base, roots[[3]])
  }
  list(root = root, directions = crossprod(roots[[1]], anchors$whitener))
}

# Scale each row of a matrix to a length. A row of zeros stays.
with_lengths <- function(values, lengths) {
  values / sqrt(pmax(rowSums(values^2), .Machine$double.xmin)) * lengths
}

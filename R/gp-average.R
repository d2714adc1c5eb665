# With few rows, many values of a process's hyperparameters explain the data
# about equally well. A *panel* is the posterior over them: a list of a
# `process`, its `centres`, and `members`. Each member has `values` of the
# hyperparameters, its `share` of the posterior, the `posterior` of the function
# at those values, and a `correction`: its log prior less the log density with
# which it was drawn. A panel may also have a `ratio`, from `charged_panel()`.

# With more than this many rows for each hyperparameter, their error adds little
# to an interval. A classifier must also beat a constant by these nats for each.
rows_per_hyperparameter <- 40
nats_per_hyperparameter <- 10

# Each member of a panel costs the cube of the rows, so it has at most these.
most_averaged_rows <- 200

# On more rows, each hyperparameter adds the error of this many weights.
weights_per_hyperparameter <- 2

# A standard deviation has collapsed at this share of its likeliest value.
collapsed_share <- 0.2

# Members are drawn this many times wider than the posterior's peak suggests,
# because its tails are heavy. No direction has a wider sd than the prior's.
member_spread <- 1.3
widest_member_sd <- 1.6

# A member with a smaller share than this is not worth its memory.
least_member_share <- 0.01

#' Allow for the error of hyperparameters that were learned from few rows
#'
#' @param best List from `search_process()`, at the peak of the evidence.
#' @param problem List from `new_problem()`, with the weights for learning.
#' @param space List from `search_space()`.
#' @return `best`, perhaps moved to the mode of the hyperparameters' posterior.
#'   A regression gains a `panel`.
#' @noRd
allow_for_learning <- function(best, problem, space) {
  if (problem$textbook || is_well_learned(best, problem, space)) {
    return(best)
  }
  numbers <- is.null(problem$response$family$classes)
  if (numbers && length(problem$rows) > most_averaged_rows) {
    best$panel <- charged_panel(best$process, problem, space)
    return(best)
  }
  mode <- posterior_mode(best$process, problem, space)
  if (numbers) best$panel <- sampled_panel(mode$process, problem, space)
  if (reports_hyperparameters(best$process, numbers) &&
    prefers_mode(best$process, mode$process, space, problem)) {
    mode$trace <- rbind(best$trace, mode$trace[-1, ], make.row.names = FALSE)
    moved <- c("process", "log_evidence", "state", "trace")
    best[moved] <- mode[moved]
  }
  best
}

# An auxiliary process for numbers reports none, and its panel allows for a bold
# peak. So it stays there, and passes through rows that have no noise.
reports_hyperparameters <- function(process, numbers) {
  !numbers || !isTRUE(process$auxiliary)
}

#' Do the data say enough for the evidence's peak to be taken as certain?
#'
#' Labels say little if one class is rare or the signal is faint, however many
#' rows there are.
#'
#' @inheritParams allow_for_learning
#' @return `TRUE` or `FALSE`.
#' @noRd
is_well_learned <- function(best, problem, space) {
  count <- sum(space$free)
  length(problem$rows) > rows_per_hyperparameter * count &&
    (problem$response$family$conjugate ||
      found_signal(best, problem) > nats_per_hyperparameter * count)
}

#' Should a fit report the posterior's mode, and not the evidence's peak?
#'
#' The peak may lie where the noise or a classifier's signal vanishes, or, if a
#' sample happens to be separable, where the signal is infinite. Few rows cannot
#' rule those out, but they are no reason to be sure of them.
#'
#' @param peak,mode Lists. The process at each.
#' @inheritParams allow_for_learning
#' @return `TRUE` or `FALSE`.
#' @noRd
prefers_mode <- function(peak, mode, space, problem) {
  family <- problem$response$family
  ratios <- process_values(peak) / process_values(mode)
  # The noise's sd falls as the inverse root of a shape or a size.
  powers <- c(noise_sd = 1, shape = -0.5, size = -0.5)[space$role]
  own <- space$free & space$leaf == 0 & !is.na(powers)
  quiet <- any(ratios[own]^powers[own] < collapsed_share)
  if (family$conjugate) {
    return(quiet)
  }
  signal <- function(process) {
    gram <- kernel_values(process$kernel, problem$x)
    sqrt(max(mean(diag(gram)) - mean(gram), 0))
  }
  faint <- signal(peak) < collapsed_share * signal(mode)
  if (is.null(family$classes)) {
    quiet || faint || collapsed_share * signal(peak) > signal(mode)
  } else {
    !peak$named || faint
  }
}

#' A panel of one, whose variance is charged for its hyperparameters
#'
#' On average over N rows, a fitted weight adds 1 / N of the noise's variance.
#'
#' @param process List. A process at the peak of its evidence.
#' @inheritParams allow_for_learning
#' @return List. A panel, with the `ratio` that multiplies its variance.
#' @noRd
charged_panel <- function(process, problem, space) {
  panel <- lone_panel(process, problem)
  rows <- private_sample(length(problem$rows), most_averaged_rows)
  own <- member_predictions(panel, take_rows(problem$x, rows))[[1]]$variance
  family <- problem$response$family
  family$parameters <- process$parameters
  response <- problem$response
  response$y <- response$y / tally_scale(response)
  noise <- latent_noise(family, response)^2
  added <- weights_per_hyperparameter * sum(space$free) * noise /
    sum(problem$response$weights)
  c(panel, ratio = 1 + added / mean(own))
}

#' Let a panel make up for a variance that a variational bound understates
#'
#' @param panel List. A panel, or `NULL`.
#' @inheritParams charged_panel
#' @return A panel, or `NULL` if none is needed.
#' @noRd
with_shortfall <- function(panel, process, problem) {
  ratio <- bound_shortfall(process)
  if (ratio == 1 || process$inference != "variational" || problem$textbook) {
    return(panel)
  }
  panel <- panel %||% lone_panel(process, problem)
  replace(panel, "ratio", ratio * (panel$ratio %||% 1))
}

#' A weak prior on the free log hyperparameters
#'
#' Each lengthscale or standard deviation is half Cauchy about its `scale`,
#' which keeps it from 0 and from infinity unless the data insist. The
#' prior is flat beyond any `prior_cap` on the log of the ratio to that scale.
#'
#' @param point Double vector. The free log hyperparameters.
#' @param space List from `search_space()`.
#' @return A list of the log density's `value` and `gradient`.
#' @noRd
hyperparameter_prior <- function(point, space) {
  power <- ifelse(space$role[space$free] == "variance", 0.5, 1)
  log_ratio <- power * (point - log(space$scale[space$free]))
  log_ratio <- pmin(log_ratio, space$prior_cap[space$free] %||% Inf)
  list(
    value = sum(log_signal_prior(log_ratio)),
    gradient = -power * tanh(log_ratio)
  )
}

#' Find the mode of the hyperparameters' posterior
#'
#' @param process List. A process at the peak of its evidence.
#' @param problem List from `new_problem()`, with the weights for learning.
#' @param space List from `search_space()`.
#' @return List from `search_process()`.
#' @noRd
posterior_mode <- function(process, problem, space) {
  search_process(
    process, problem, space, gp_control(), first_curvature(space, problem),
    weak_prior = TRUE
  )
}

#' Make a panel by importance sampling around the posterior's mode
#'
#' @param process List. A process at that mode.
#' @inheritParams posterior_mode
#' @return List. A panel.
#' @noRd
sampled_panel <- function(process, problem, space) {
  values <- process_values(process)
  mode <- log(values[space$free])
  normals <- balanced_normals(length(mode))
  root <- member_spread * mode_root(process, problem, space)
  points <- mode + root %*% normals
  limits <- search_limits(space, problem)
  members <- lapply(seq_len(ncol(points)), function(k) {
    point <- within_limits(points[, k], limits)
    list(
      values = replace(values, space$free, exp(point)),
      correction = hyperparameter_prior(point, space)$value +
        sum(normals[, k]^2) / 2
    )
  })
  condition_panel(list(process = process, members = members), problem)
}

#' A root of the covariance of the log hyperparameters, from their curvature
#'
#' @inheritParams sampled_panel
#' @return Square double matrix, which is symmetric.
#' @noRd
mode_root <- function(process, problem, space) {
  objective <- process_objective(process, problem, space, weak_prior = TRUE)
  mode <- log(process_values(process)[space$free])
  here <- objective(mode, NULL)
  step <- 1e-3
  curvature <- vapply(seq_along(mode), function(k) {
    there <- objective(replace(mode, k, mode[k] + step), here)
    (here$gradient - there$gradient) / step
  }, mode)
  axes <- eigen((curvature + t(curvature)) / 2, symmetric = TRUE)
  spreads <- 1 / sqrt(pmax(axes$values, widest_member_sd^-2))
  axes$vectors %*% (spreads * t(axes$vectors))
}

#' Repeatable points with exactly the mean and covariance of a standard normal
#'
#' @param dimension Integer.
#' @return Double matrix with a column for each point. The first is 0.
#' @noRd
balanced_normals <- function(dimension) {
  pairs <- max(8, dimension + 4)
  half <- t(vapply(seq_len(dimension), function(seed) {
    stats::qnorm((private_sample(2 * pairs, pairs, seed) - 0.5) / (2 * pairs))
  }, double(pairs)))
  half <- backsolve(chol(tcrossprod(half) / pairs), half, transpose = TRUE)
  cbind(0, half, -half)
}

#' Weigh a panel's members by a problem's rows, and condition them on those
#'
#' @param panel List. A panel, whose members may lack shares and posteriors.
#' @param problem List from `new_problem()`.
#' @param known Integer vector. The first rows, whose factor stays as it is.
#' @return List. A panel.
#' @noRd
condition_panel <- function(panel, problem, known = NULL) {
  infer <- function(member, wanted, weights) {
    problem$response$weights <- weights
    factor <- if (identical(weights, problem$weights) && length(known) > 0) {
      member$posterior[[1]]$factor[known, known, drop = FALSE]
    }
    process <- with_values(panel$process, member$values)
    infer_process(process, problem, wanted, factor)
  }
  members <- panel$members
  shares <- if (length(members) == 1) {
    1
  } else {
    tempered <- tempered_weights(problem)
    even_shares(vapply(members, function(member) {
      found <- unless_failed(infer(member, "evidence", tempered))
      member$correction + (found$log_evidence %||% -Inf)
    }, 0), if (is.null(panel$centres)) length(members) / 3 else 1)
  }
  kept <- shares >= min(least_member_share, max(shares))
  panel$members <- Map(function(member, share) {
    member$posterior <- infer(member, "posterior", problem$weights)$blocks
    replace(member, "share", share)
  }, members[kept], shares[kept] / sum(shares[kept]))
  panel$centres <- process_centres(panel$process, problem)
  panel
}

#' A panel whose one member is a process as it stands
#'
#' @param process List. A process with all its values.
#' @inheritParams condition_panel
#' @return List. A panel.
#' @noRd
lone_panel <- function(process, problem) {
  member <- list(values = process_values(process))
  condition_panel(list(process = process, members = list(member)), problem)
}

#' Importance weights, flattened until enough members have a say
#'
#' In many dimensions a few draws would otherwise take all the weight.
#'
#' @param heights Double vector. The log weights.
#' @param least Number. The least effective number of members.
#' @return Double vector that sums to 1.
#' @noRd
even_shares <- function(heights, least) {
  for (power in 0.9^(0:40)) {
    shares <- as_shares(power * heights)
    if (1 / sum(shares^2) >= least) break
  }
  shares
}

#' The root mean square of a panel's noise
#'
#' @param panel List. A panel for Gaussian noise.
#' @return A number.
#' @noRd
panel_noise <- function(panel) {
  sqrt(sum(vapply(panel$members, function(member) {
    member$share * member$values[["noise_sd"]]^2
  }, 0)))
}

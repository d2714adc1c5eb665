# How a process is approximated when its user has not said.

# An exact regression learns in a few seconds on this many rows.
most_exact_rows <- 2500

#' Check the `neighbours` argument
#'
#' @param neighbours Its value, of any type.
#' @return `neighbours`.
#' @noRd
check_neighbours <- function(neighbours) {
  usable <- is.numeric(neighbours) && length(neighbours) == 1 &&
    isTRUE(neighbours >= 1 && neighbours == round(neighbours))
  check_argument(
    is.null(neighbours) || usable, neighbours, "neighbours",
    "NULL, a whole number from 1, or Inf"
  )
}

#' Choose between the exact process, inducing inputs and neighbours
#'
#' @param problem List from `new_problem()`.
#' @param settings List with the `inducing`, `neighbours` and `inference` of
#'   `gaussian_process()`.
#' @return A list: `inducing` and `neighbours`, each `NULL` if there are none;
#'   whether `all_inducing` inputs are the distinct ones; and whether the choice
#'   was `automatic`.
#' @noRd
choose_approximation <- function(problem, settings) {
  count <- settings$neighbours
  places <- max(problem$group)
  automatic <- is.null(count) && is.null(settings$inducing) && !problem$textbook
  all_inducing <- induces_replicates(problem, settings)
  pooled <- all_inducing || pools_rows(problem)
  rows <- if (pooled) places else length(problem$rows)
  if (automatic && !is_exact_quick(problem, rows, settings$kernel)) count <- default_neighbours
  if (isTRUE(count > most_neighbours)) {
    if (count < places - 1) {
      abort(
        "argument", "{.arg neighbours} can be at most {most_neighbours}.",
        "For more accuracy add {.arg inducing} inputs, or give {.code Inf}."
      )
    }
    # What inducing inputs leave is then modelled exactly too.
    settings$inducing <- count <- NULL
  }
  all_inducing <- all_inducing && is.null(count)
  list(
    inducing = if (all_inducing) places else settings$inducing,
    neighbours = count, all_inducing = all_inducing, automatic = automatic
  )
}

#' Does an exact process on so many rows take only a few seconds?
#'
#' Other families than the Gaussian factorise about four times as often, and do
#' so for each latent function. Each smoothness takes a search of its own.
#'
#' @inheritParams choose_approximation
#' @param rows Number.
#' @param kernel A `bayeskern_kernel`.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_exact_quick <- function(problem, rows, kernel) {
  family <- problem$response$family
  factorisations <- if (family$conjugate) 1 else 4 * family$outputs
  length(smoothness_choices(kernel)) * factorisations * rows^3 <= most_exact_rows^3
}

# The counts of inducing inputs that a process tries beside its neighbours, and
# the most features that they may make for all its places together.
inducing_counts <- c(32, 128, 512)
most_feature_values <- 2^26

# Inducing inputs are judged at this many places, by the share of the latent
# variance that further neighbours would remove. A large share is too much, and
# a small one is nothing. The small one is also the least gain in evidence that
# counts, in nats for each place, since that is a share of the RMSE.
screening_places <- 48
large_share <- 0.08
small_share <- 0.01

#' Give a process as many inducing inputs as its neighbours need
#'
#' In a rough field the nearest rows screen off the rest. In a smooth and noisy
#' one, distant rows still have much to say, and inducing inputs gather that. So
#' their count grows while further neighbours would add much, and where that is
#' unclear, while the evidence rises. If even the most are not enough, they are
#' worth their time only if they halve what further neighbours add.
#'
#' @param process List. A process with all its values, and its `conditionals`.
#' @param problem List from `with_places()`.
#' @param most Number. The most inducing inputs to try.
#' @param places List from `observed_places()`.
#' @return `process`, unchanged unless its approximation is automatic.
#' @noRd
with_enough_inducing <- function(process, problem, most = Inf,
                                 places = observed_places(process, problem)) {
  if (!process$automatic) {
    return(process)
  }
  x <- places$x
  found <- nearest_rows(
    process$kernel, x, even_sample(nrow(x), screening_places),
    4 * process$neighbours
  )
  most <- min(most, nrow(x), most_feature_values %/% nrow(x))
  process[c("inducing", "inducing_count")] <- NULL
  own <- process$conditionals
  evidence <- function(trial) {
    conditional_evidence(trial, places, own$earlier, own$members) /
      ncol(own$earlier)
  }
  best <- process
  share <- alone <- unscreened_share(process, places, found)
  for (count in unique(pmin(inducing_counts, most))) {
    if (share < small_share) break
    trial <- with_inducing(replace(process, "inducing_count", count), problem)
    if (share < large_share && evidence(trial) - evidence(best) < small_share) {
      break
    }
    best <- trial
    share <- unscreened_share(best, places, found)
  }
  if (share < max(alone / 2, large_share)) best else process
}

#' The evidence of the outcomes or sites at some places, given their neighbours
#'
#' @inheritParams observed_at
#' @param sets Integer matrix of those neighbours, from `nearest_rows()`.
#' @return A number.
#' @noRd
conditional_evidence <- function(process, places, sets, members) {
  prior <- bind_neighbours(process, take_rows(places$x, members))
  observed <- observed_at(process, places, members)
  call_core(cpp_vecchia, prior, sets, observed, FALSE)$log_evidence
}

#' A problem's places, with the outcomes or the sites that a process sees there
#'
#' @inheritParams with_enough_inducing
#' @return List, as `observed_at()` takes.
#' @noRd
observed_places <- function(process, problem) {
  if (problem$response$family$conjugate) {
    return(problem$places)
  }
  result <- infer_process(process, problem, "evidence")
  sites <- observed_at(process, result, order(process$conditionals$members))
  c(problem$places, sites, result["state"])
}

# The shares of the intercept's variance that neighbours may model.
local_shares <- c(0, 0.1, 1)

#' Let the evidence say how local a process's intercept is
#'
#' With every row as a neighbour, that makes no difference. With few, a local
#' intercept is ordinary kriging, which follows a drift that the kernel lacks,
#' and a global one is simple kriging, which is less noisy. They differ far from
#' the data, so they are judged on the first places, which lie far apart.
#'
#' @inheritParams observed_at
#' @return `process`, with its `local_share`.
#' @noRd
with_local_share <- function(process, places) {
  first <- seq_len(min(nrow(places$x), sample_sizes[1]))
  x <- take_rows(places$x, first)
  found <- nearest_rows(process$kernel, x, first, process$neighbours, TRUE)
  trials <- lapply(local_shares, function(share) {
    replace(process, "local_share", share)
  })
  trials[[which.max(vapply(
    trials, conditional_evidence, 0, places, found$sets, found$members
  ))]]
}

#' The share of the latent variance that further neighbours would remove
#'
#' @inheritParams observed_at
#' @param found List from `nearest_rows()`, with more neighbours than `process`.
#' @return A number.
#' @noRd
unscreened_share <- function(process, places, found) {
  process[c("local_share", "explicit")] <- list(1, NULL)
  count <- inducing_size(process)
  prior <- bind_neighbours(process, take_rows(places$x, found$members))
  observed <- observed_at(process, places, found$members)
  size <- padded_size(count)
  known <- list(mean = double(size), root = matrix(0, size, 0))
  observed$weights <- rep(list(known), ncol(observed$values))
  variance <- function(sets) {
    call_core(cpp_krige_left_out, prior, sets, observed)$variance
  }
  near <- variance(utils::tail(found$sets, process$neighbours + 1))
  far <- variance(found$sets)
  # On average over N places, each weight adds 1 / N of the noise's variance.
  weights <- count / nrow(places$x) / mean(1 / observed$noise)
  mean(1 - (far + weights) / (near + weights))
}

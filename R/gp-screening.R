# What a process needs beside its neighbours. In a rough field the nearest rows
# screen off the rest. In a smooth and noisy one, or in many dimensions, distant
# rows still have much to say, and inducing inputs gather that.

# The counts of inducing inputs that a process tries, and the most features that
# they may make for all its places together.
inducing_counts <- c(32, 128, 512)
most_feature_values <- 2^26

# Screening is judged at this many places, by the share of a variance that four
# times the neighbours would remove.
screening_places <- 48

# Neighbours alone lose over 1% of RMSE where that share of an outcome's
# variance is above the first of these. They widen the standard errors by over
# 10% where that of the latent variance is above the second.
poor_screening <- c(outcome = 1 / 30, latent = 0.3)

# The share of the latent variance at which inducing inputs have mended each.
good_screening <- c(outcome = 0.08, latent = 0.15)

# A smaller share is nothing, and so is a smaller gain in nats for each place.
negligible_share <- 0.01

#' Give a process as many inducing inputs as its neighbours need
#'
#' Their count grows while the neighbours screen too little, or else while the
#' evidence rises. If even the most are not enough, they are worth their time
#' only if they halve what further neighbours would remove.
#'
#' @param process A `bayeskern_process` with all its values.
#' @param problem List from `with_places()`.
#' @param places List from `observed_places()`.
#' @param most Number. The most inducing inputs to try.
#' @param learning Logical. Are they wanted only for a search? A regression then
#'   takes none that would only narrow its standard errors.
#' @return `process`, unchanged unless its approximation is automatic. It is
#'   `screened` if its posterior needs no more inducing inputs than these. Its
#'   `latent_share` is that of `unscreened_shares()` without any.
#' @noRd
with_enough_inducing <- function(process, problem, places, most = Inf,
                                 learning = FALSE) {
  if (!process$automatic) {
    return(process)
  }
  process[c("inducing", "inducing_count")] <- NULL
  size <- nrow(places$x)
  found <- nearest_rows(
    process$kernel, places$x, even_sample(size, screening_places),
    4 * process$neighbours
  )
  alone <- unscreened_shares(process, places, found)
  poor <- alone > poor_screening
  conjugate <- problem$response$family$conjugate
  waits <- learning && conjugate && !poor[["outcome"]]
  process$latent_share <- alone[["latent"]]
  process$screened <- !waits || alone[["latent"]] < negligible_share
  if (waits) {
    return(process)
  }
  # An auxiliary process takes the most only for a regression's one last pass.
  limited <- isTRUE(process$auxiliary) && (learning || !conjugate)
  if (limited) {
    most <- most_learning_inducing
    process$screened <- !conjugate
  }
  most <- min(most, size, most_feature_values %/% size)
  counts <- unique(pmin(inducing_counts, most))
  enough <- if (limited && conjugate) 1 else 1 / 2
  with_growing_inducing(process, problem, places, found, counts, alone, enough)
}

#' @rdname with_enough_inducing
#' @param found List from `nearest_rows()`, with more neighbours than `process`.
#' @param counts Increasing double vector. The counts to try.
#' @param alone Double vector from `unscreened_shares()`, with none.
#' @param enough Number. The share of that which they may leave.
#' @noRd
with_growing_inducing <- function(process, problem, places, found, counts,
                                  alone, enough) {
  limit <- min(good_screening[alone > poor_screening], Inf)
  best <- process
  share <- alone[["latent"]]
  for (count in counts) {
    if (share < negligible_share) break
    trial <- with_inducing(replace(process, "inducing_count", count), problem)
    if (share < limit && !raises_evidence(trial, best, places)) break
    best <- trial
    share <- unscreened_shares(best, places, found)[["latent"]]
  }
  if (share < max(enough * alone[["latent"]], limit)) best else process
}

#' The shares of variance that further neighbours would remove
#'
#' @inheritParams observed_at
#' @param found List from `nearest_rows()`, with more neighbours than `process`.
#' @return Double vector: the shares for an `outcome` and a `latent` value.
#' @noRd
unscreened_shares <- function(process, places, found) {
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
  noise <- 1 / mean(1 / observed$noise)
  # On average over N places, each weight adds 1 / N of the noise's variance.
  rest <- c(outcome = noise, latent = noise * count / nrow(places$x))
  vapply(rest, function(added) mean((near - far) / (near + added)), 0)
}

# Do more inducing inputs raise the evidence by enough to matter?
raises_evidence <- function(more, fewer, places) {
  # The sample must be large enough to learn the weights.
  size <- max(sample_sizes[1], 16 * inducing_size(more))
  evidence <- sample_evidence(
    list(fewer, more), places, even_sample(nrow(places$x), size)
  )
  diff(evidence) > negligible_share
}

#' The evidence of the outcomes or sites at some places, given their neighbours
#'
#' @param processes List of processes with one kernel.
#' @inheritParams observed_at
#' @param sample Increasing integer vector of places.
#' @return Double vector. For each process, the nats for each place.
#' @noRd
sample_evidence <- function(processes, places, sample) {
  found <- nearest_rows(
    processes[[1]]$kernel, take_rows(places$x, seq_len(max(sample))), sample,
    processes[[1]]$neighbours,
    earlier = TRUE
  )
  x <- take_rows(places$x, found$members)
  observed <- observed_at(processes[[1]], places, found$members)
  vapply(processes, function(process) {
    prior <- bind_neighbours(process, x)
    call_core(cpp_vecchia, prior, found$sets, observed, FALSE)$log_evidence
  }, 0) / length(sample)
}

#' A problem's places, with the outcomes or the sites that a process sees there
#'
#' @inheritParams with_enough_inducing
#' @return List, as `observed_at()` takes. Sites come with their `state`.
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

# Let the evidence say how local a process's intercept is. With every row as a
# neighbour, that makes no difference. With few, a local intercept is ordinary
# kriging, which follows a drift that the kernel lacks, and a global one is
# simple kriging, which is less noisy. They differ far from the data, so they
# are judged on the first places, which lie far apart.
with_local_share <- function(process, places) {
  trials <- lapply(local_shares, function(share) {
    replace(process, "local_share", share)
  })
  first <- seq_len(min(nrow(places$x), sample_sizes[1]))
  nats <- length(first) * sample_evidence(trials, places, first)
  # Of those within a nat of the best, the most global is nearest to exact.
  trials[[which.max(nats > max(nats) - 1)]]
}

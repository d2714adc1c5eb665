# The nearest-neighbour process of Vecchia (1988). Distinct inputs, or *places*,
# are put in a random order, and each is conditioned on its nearest earlier
# ones. The intercept, a basis and any inducing inputs are features of a linear
# model, and the neighbours model the rest. src/neighbours/ has the algebra.

# The neighbours that a process takes by itself, and the most that it can take.
default_neighbours <- 30
most_neighbours <- 500

# Does a process condition on neighbours?
has_neighbours <- function(process) !is.null(process[["neighbours"]])

#' Give a problem its places
#'
#' @param problem List from `new_problem()`.
#' @return `problem` with its `places`: a list of their inputs `x`, in a random
#'   order, and the place `of_row` of each row. In regression it also has the
#'   list from `pooled_rows()` as `pooled`, and each place's `values` and
#'   `precision`.
#' @noRd
with_places <- function(problem) {
  first <- which(!duplicated(problem$group))
  shuffled <- private_sample(length(first))
  places <- list(
    x = take_rows(problem$x, first[shuffled]),
    of_row = order(shuffled)[problem$group]
  )
  if (problem$response$family$conjugate) {
    pooled <- pooled_rows(problem)
    places$values <- cbind(pooled$response$y[shuffled])
    places$precision <- cbind(pooled$response$precision[shuffled])
    places$pooled <- pooled[c("scatter", "freedom", "log_precision")]
  }
  replace(problem, "places", list(places))
}

#' The outcomes at some places, and the variances of their noise
#'
#' @param process A `bayeskern_process` with all its values.
#' @param places List from `with_places()`, or a fit's `posterior`.
#' @param members Integer vector of places.
#' @return A list of double matrices, `values` and `noise`, with a column for
#'   each latent function.
#' @noRd
observed_at <- function(process, places, members) {
  at <- function(values) values[members, , drop = FALSE]
  list(values = at(places$values), noise = if (is.null(places$precision)) {
    at(places$noise)
  } else {
    noise_level(process)^2 / at(places$precision)
  })
}

#' The features of a process's basis, or of its intercept
#'
#' @param process A `bayeskern_process`. Neighbours model the `local_share` of
#'   its intercept's variance, if it has one.
#' @param x Double matrix of encoded inputs.
#' @return Double matrix, whose weights are standard normal.
#' @noRd
fixed_features <- function(process, x) {
  variance <- process$intercept_variance - local_variance(process)
  if (variance == 0) {
    return(explicit_features(process, x))
  }
  matrix(sqrt(variance), nrow(x), 1)
}

#' @rdname fixed_features
#' @noRd
local_variance <- function(process) {
  (process$local_share %||% 0) * process$intercept_variance
}

# The core pads the inducing inputs' features, which come first, to whole packs.
padded_size <- function(count) 8 * ceiling(count / 8)

#' Bind a process with neighbours to some places, as C++ reads it
#'
#' @inheritParams fixed_features
#' @return A list like that of `bind_prior()`, with a `basis`.
#' @noRd
bind_neighbours <- function(process, x) {
  inducing <- process[["inducing"]]
  pairs <- list(list(x, x), list(x, inducing), list(inducing, inducing))
  if (is.null(inducing)) pairs <- pairs[1]
  local <- list(
    kernel = process$kernel, intercept_variance = local_variance(process)
  )
  structure(
    do.call(bind_prior, c(list(local), pairs)),
    basis = fixed_features(process, x)
  )
}

#' Find the neighbours of a problem's places, or of a sample of them
#'
#' They are found again only if the metric has moved, or the sample has grown.
#'
#' @inheritParams observed_at
#' @param problem List from `with_places()`, with a `sample_size`.
#' @return `process` with its `conditionals`. That is a list: the sets of the
#'   `earlier` neighbours; the `members` that their numbers stand for, with
#'   their inputs `x`; and the `metric` and the sample size that they are for.
#'   Where there are sites to find, it has every place, the sets among all the
#'   `others`, and the member that is each row's `place`.
#' @noRd
with_conditionals <- function(process, problem) {
  metric <- c(metric_of(process$kernel), problem$sample_size)
  if (identical(process$conditionals$metric, metric)) {
    return(process)
  }
  x <- problem$places$x
  conjugate <- problem$response$family$conjugate
  rows <- even_sample(nrow(x), if (conjugate) problem$sample_size else Inf)
  found <- nearest_rows(process$kernel, x, rows, process$neighbours, TRUE)
  own <- list(
    earlier = found$sets, members = found$members, metric = metric,
    x = take_rows(x, found$members)
  )
  if (!conjugate) {
    own$others <- nearest_rows(
      process$kernel, own$x, rows, process$neighbours,
      renumber = FALSE
    )$sets
    own$place <- order(own$members)[problem$places$of_row]
  }
  replace(process, "conditionals", list(own))
}

# The places are in a random order, so evenly spaced ones are a random sample.
even_sample <- function(count, size) {
  size <- min(size, count)
  as.integer(ceiling(seq_len(size) * as.double(count) / size))
}

# Sites have settled once a sweep would change their effect on the marginals by
# this share.
site_tolerances <- c(search = 0.02, posterior = 1e-3)

# The result of `infer_process()` for a regression, given the bound `prior`.
neighbour_regression <- function(process, problem, prior, wanted) {
  own <- process$conditionals
  places <- problem$places
  observed <- observed_at(process, places, own$members)
  result <- call_core(
    cpp_vecchia, prior, own$earlier, observed, wanted == "gradient"
  )
  result <- c(result, observed, converged = TRUE)
  variance <- noise_variance(process, problem)
  pooled <- lapply(places$pooled, `*`, ncol(own$earlier) / nrow(places$x))
  if (wanted == "gradient") {
    noise <- length(result$gradient)
    result$family_gradient <- result$gradient[noise]
    result$gradient <- result$gradient[-noise]
    # A unit of curvature keeps a step short where the sample says nothing.
    added <- 1 + 2 * max(pooled$freedom, 0) * (seq_len(noise) == noise)
    diag(result$information) <- diag(result$information) + added
    if (is_sparse(process)) result$information <- NULL
  }
  result <- with_scatter(replace(result, "log_likelihood", 0), pooled, variance)
  result$scatter_likelihood <- result$log_likelihood
  replace(result, "log_likelihood", NULL)
}

# The scatter at a place has no density under a noise of exactly 0.
noise_variance <- function(process, problem) {
  max(noise_level(process), problem$response$family$least)^2
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# In place of blocks, the result has the `weights` of the features, and each
# member's `values` and `noise`.
#' @export
infer_process.bayeskern_vecchia <- function(process, problem, wanted,
                                            start = NULL) {
  own <- process$conditionals
  prior <- bind_neighbours(process, own$x)
  response <- problem$response
  if (response$family$conjugate) {
    return(neighbour_regression(process, problem, prior, wanted))
  }
  response$family$parameters <- process$parameters
  tolerance <- site_tolerances[[1 + (wanted == "posterior")]]
  call_core(
    cpp_neighbour_sites, prior, own, response, process$inference,
    start %||% problem$state %||% matrix(0, 0, 0), tolerance, wanted
  )
}

#' @export
process_at.bayeskern_vecchia <- function(process, values, problem) {
  moved <- if (process$automatic) with_values(process, values) else NextMethod()
  with_conditionals(moved, problem)
}

#' @export
check_process.bayeskern_vecchia <- function(process, problem) {
  family <- problem$response$family
  check_inference(process$inference, vecchia_inferences(family))
  rows <- max(problem$group)
  size <- as.double(inducing_size(process))
  by_row <- 2 * size + 2 * min(process$neighbours, rows) + 30 * family$outputs
  check_memory(
    rows * by_row + (10 + 5 * family$outputs) * size^2,
    sprintf("A Gaussian process on %d rows", rows),
    "Use fewer {.arg neighbours} or {.arg inducing} inputs."
  )
}

# nolint end

# The second pass over chunks encodes every row, and adds up what the scaling
# and the weights need.

# The sums of `chunk_totals()` over all the chunks, with their `origin`. `data`
# has some rows that count.
sum_chunks <- function(archive, encoding, data) {
  # Deviations from a row of the data keep their digits, far from 0 too.
  origin <- inputs_and_outcome(encode_chunk(data, encoding))[1, ]
  count <- max(length(encoding$blueprint$outcome_levels), 1)
  combine <- function(sums, more) {
    heaviest <- max(sums$heaviest, more$heaviest)
    replace(Map(`+`, more, sums %||% 0), "heaviest", heaviest)
  }
  sums <- pass_over_rows(
    list(archive = archive, encoding = encoding), "totals",
    function(encoded) chunk_totals(encoded, origin, count), combine
  )
  c(sums, list(origin = origin))
}

# A matrix of the encoded inputs, and then the outcome less any offset.
inputs_and_outcome <- function(encoded) {
  response <- encoded$response
  cbind(encoded$x, as.double(response$y) - (response$offset %||% 0))
}

#' Add up the rows of one chunk
#'
#' @param encoded List from `encode_chunk()`.
#' @param origin Double vector. A row of `inputs_and_outcome()`.
#' @param count Number of the `sample_strata()`.
#' @return A list:
#'   * `totals`: named double vector. The `rows` that count, their `weight`,
#'     their `draws` (weights, of at least 1) and their `log_precision`.
#'   * `deviations`: double matrix. For each of the `inputs_and_outcome()`, the
#'     weighted sums of its deviations from `origin`, and of their squares.
#'     `unweighted` has those of the outcome, without the weights.
#'   * the `counts` and `weights` of each stratum, and the `heaviest` weight.
#' @noRd
chunk_totals <- function(encoded, origin, count) {
  weights <- encoded$response$weights
  strata <- sample_strata(encoded$response$y)
  values <- inputs_and_outcome(encoded)
  sums <- function(column, weights) {
    deviations <- values[, column] - origin[[column]]
    c(sum(weights * deviations), sum(weights * deviations^2))
  }
  list(
    totals = c(
      rows = length(weights), weight = sum(weights),
      draws = sum(pmax(weights, 1)),
      log_precision = log_precision(encoded$response)
    ),
    deviations = vapply(seq_along(origin), sums, c(0, 0), weights),
    unweighted = sums(length(origin), 1), heaviest = max(weights),
    counts = tabulate(strata, count),
    weights = vapply(split(weights, strata), sum, 0)[seq_len(count)]
  )
}

# A matrix with the mean and the sd of each of the `inputs_and_outcome()`.
summed_moments <- function(sums) {
  total <- sums$totals[["weight"]]
  shift <- sums$deviations[1, ] / total
  squares <- pmax(sums$deviations[2, ] - total * shift^2, 0)
  freedom <- weighted_freedom(total, sums$totals[["rows"]])
  rbind(sums$origin + shift, sqrt(squares / freedom), deparse.level = 0)
}

# The outcome's mean and sd, and its unweighted root mean squared deviation.
outcome_moments <- function(sums) {
  last <- length(sums$origin)
  moments <- without_rounding(summed_moments(sums)[, last])
  shift <- moments[1] - sums$origin[[last]]
  means <- sums$unweighted / sums$totals[["rows"]]
  unname(c(moments, sqrt(max(means[2] - 2 * shift * means[1] + shift^2, 0))))
}

# Rescale the blueprint that encoded the sums, by the moments of all the rows.
rescaled <- function(blueprint, sums) {
  encoded <- summed_moments(sums)[, -length(sums$origin), drop = FALSE]
  moments <- rbind(
    blueprint$centre + blueprint$spread * encoded[1, ],
    blueprint$spread * encoded[2, ]
  )
  scaling <- scaling_for(
    apply(moments, 2, without_rounding), blueprint$rules, blueprint$intercept
  )
  replace(blueprint, names(scaling), scaling)
}

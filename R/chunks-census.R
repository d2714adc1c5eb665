# The second pass over chunks encodes every row. It adds up what the scaling and
# the weights need, and draws the sample.

#' Take the census of some chunks
#'
#' @inheritParams check_survey
#' @inheritParams encode_chunk
#' @return A list: the sums of what `census_chunk()` gives, the `batches` of the
#'   sample, the `heaviest` weight, and the `origin` of the deviations.
#' @noRd
take_census <- function(archive, encoding, survey) {
  rates <- sampling_rates(survey)
  # Deviations from a row of the data keep their digits, far from 0 too.
  origin <- census_values(encode_chunk(survey$preview$data, encoding))[1, ]
  visit <- function(data, chunk) {
    census_chunk(data, chunk, encoding, rates, origin)
  }
  combine <- function(census, found) {
    for (name in c("totals", "deviations", "unweighted")) {
      census[[name]] <- (census[[name]] %||% 0) + (found[[name]] %||% 0)
    }
    for (name in c("classes", "class_totals")) {
      census[[name]] <- add_by_name(census[[name]], found[[name]])
    }
    census$heaviest <- max(census$heaviest, found$heaviest)
    census$batches <- c(census$batches, list(found$batch))
    census
  }
  pass_over(
    archive, "sample", visit, combine, list(origin = origin, heaviest = 0)
  )
}

#' The share of the rows that a sample takes
#'
#' @inheritParams check_survey
#' @return Double vector, with a first element for any row, and then one that is
#'   named for each class.
#' @noRd
sampling_rates <- function(survey) {
  counts <- survey$classes
  least <- least_class_share * survey$usable / length(counts)
  haste <- pmax(least / counts, 1)
  rows <- max(survey$usable, sum(haste * counts))
  c(1, haste) * sampled_share * chunk_sample_rows / rows
}

#' The encoded inputs of some rows, and beside them any numeric outcome
#'
#' @param encoded List from `encode_chunk()`.
#' @return Double matrix. For classes, its last column is 0.
#' @noRd
census_values <- function(encoded) {
  response <- encoded$response
  cbind(encoded$x, if (is.factor(response$y)) 0 else net_outcome(response))
}

#' Take the census of one chunk
#'
#' @inheritParams survey_chunk
#' @inheritParams encode_chunk
#' @param rates Double vector from `sampling_rates()`.
#' @param origin Double vector. A row of `census_values()`.
#' @return A list:
#'   * `totals`: named double vector. The `rows` that count, their `weight`,
#'     their `draws` (weights, of at least 1), their `log_precision`, and the
#'     rows `dropped` for missing values.
#'   * `deviations`: double matrix. For each of the `census_values()`, the
#'     weighted sums of its deviations from `origin`, and of their squares.
#'     `unweighted` has those of the outcome, without the weights.
#'   * `classes` and `class_totals`: the rows and the weight of each class.
#'   * the `heaviest` weight, and the `batch` that was drawn.
#' @noRd
census_chunk <- function(data, chunk, encoding, rates, origin) {
  encoded <- encode_chunk(data, encoding)
  response <- encoded$response
  weights <- response$weights
  totals <- c(
    rows = length(weights), weight = sum(weights),
    draws = sum(pmax(weights, 1)), log_precision = log_precision(response),
    dropped = encoded$dropped
  )
  if (length(weights) == 0) {
    return(list(totals = totals))
  }
  values <- census_values(encoded)
  sums <- function(column, weights) {
    deviations <- values[, column] - origin[[column]]
    c(sum(weights * deviations), sum(weights * deviations^2))
  }
  y <- response$y
  classes <- if (is.factor(y)) match(levels(y), names(rates), 1)[y] else 1
  drawn <- even_keys(chunk$before + encoded$rows) < rates[classes]
  list(
    totals = totals, heaviest = max(weights),
    deviations = vapply(seq_along(origin), sums, c(0, 0), weights),
    unweighted = sums(length(origin), 1),
    classes = if (is.factor(y)) class_totals(y, NULL),
    class_totals = if (is.factor(y)) class_totals(y, weights),
    batch = new_batch(data, chunk, encoded$rows[drawn])
  )
}

#' The means and standard deviations of the `census_values()` over all rows
#'
#' @param census List from `take_census()`.
#' @return Double matrix of two rows, as from `weighted_moments()`.
#' @noRd
census_moments <- function(census) {
  total <- census$totals[["weight"]]
  shift <- census$deviations[1, ] / total
  squares <- pmax(census$deviations[2, ] - total * shift^2, 0)
  freedom <- weighted_freedom(total, census$totals[["rows"]])
  rbind(census$origin + shift, sqrt(squares / freedom), deparse.level = 0)
}

#' The outcome's mean and sd, and the root of its mean squared deviation
#'
#' @inheritParams census_moments
#' @return Three numbers. The last takes no account of weights.
#' @noRd
outcome_moments <- function(census) {
  last <- length(census$origin)
  moments <- without_rounding(census_moments(census)[, last])
  shift <- moments[1] - census$origin[[last]]
  means <- census$unweighted / census$totals[["rows"]]
  unname(c(moments, sqrt(max(means[2] - 2 * shift * means[1] + shift^2, 0))))
}

#' Give a blueprint the scaling that all the rows would teach it
#'
#' @param blueprint List from `new_blueprint()`. That of the census.
#' @inheritParams census_moments
#' @return `blueprint`.
#' @noRd
rescaled <- function(blueprint, census) {
  encoded <- census_moments(census)[, -length(census$origin), drop = FALSE]
  moments <- rbind(
    blueprint$centre + blueprint$spread * encoded[1, ],
    blueprint$spread * encoded[2, ]
  )
  scaling <- scaling_for(
    apply(moments, 2, without_rounding), blueprint$rules, blueprint$intercept
  )
  replace(blueprint, names(scaling), scaling)
}

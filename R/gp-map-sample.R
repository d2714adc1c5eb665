# The rows from which a map of the inputs is learned. They are cut into blocks,
# and the log evidence is the sum of each block's own: a composite likelihood.

# A block has at most so many rows, and there are at most so many blocks.
most_block_rows <- 400
most_blocks <- 6

# Where one class has more than this share of the rows, whole blocks have no
# other. A regression then finds large gains in any metric that hides the few.
most_common_share <- 0.93

#' Choose the blocks of rows, and the regression that stands for the outcome
#'
#' @param problem List from `new_problem()`.
#' @param z Double matrix of its inputs, in which distances mean something.
#' @return A list: the `map_settings` that apply, and whether those are for
#'   `classes`, all but one of which may be `rare`; the problem's `rows`, one
#'   block after another; and for those rows, each one's `block`, the
#'   standardised `outcomes` in a double matrix, and the relative variance of
#'   the `noise`.
#' @noRd
map_sample <- function(problem, z) {
  classes <- !is.null(problem$response$family$classes)
  rare <- is_nominal(problem$response$family) &&
    max(proportions(table(problem$response$y))) > most_common_share
  blocks <- neighbour_blocks(z, with_rare_rows_first(z, search_order(problem)))
  rows <- unlist(blocks)
  problem <- working_problem(problem_rows(problem, rows))
  response <- problem$response
  weights <- error_weights(response, tempered_weights(problem))
  outcomes <- cbind(response$y)
  if (is_nominal(response$family)) {
    # The corners of a regular simplex, so that all classes are as far apart.
    corners <- stats::contr.helmert(length(response$family$classes))
    outcomes <- take_rows(projected(corners, colSums(corners^2)^-0.5), outcomes)
  }
  moments <- apply(outcomes, 2, weighted_moments, weights)
  largest <- max(moments[2, ], .Machine$double.xmin)
  c(map_settings[[1 + classes]], list(
    classes = classes, rare = rare, rows = rows,
    block = rep(seq_along(blocks), lengths(blocks)),
    outcomes = sweep(outcomes, 2, moments[1, ]) / largest,
    noise = mean(weights) / weights
  ))
}

#' Cut blocks of neighbouring rows, at several scales
#'
#' The first block has true neighbours, and shows the finest detail. Each next
#' one is drawn from fewer of the rows, so it reaches further. The last is the
#' first rows themselves, as far as the others can spare them.
#'
#' @inheritParams map_sample
#' @param rows Integer vector. The rows of `z`, in a random order.
#' @return List of integer vectors, which share no row.
#' @noRd
neighbour_blocks <- function(z, rows) {
  count <- min(ceiling(length(rows) / most_block_rows), most_blocks)
  size <- min(ceiling(length(rows) / count), most_block_rows)
  pools <- size * (length(rows) / size)^seq(1, 0, length.out = count)
  spared <- seq_along(rows) <= min(size, length(rows) - count * size)
  last <- rows[spared]
  rows <- rows[!spared]
  blocks <- lapply(ceiling(pools[-count]), function(pool) {
    pool <- utils::head(rows, pool)
    squares <- colSums((t(take_rows(z, pool)) - z[pool[1], ])^2)
    block <- pool[utils::head(order(squares), size)]
    rows <<- rows[!rows %in% block]
    block
  })
  c(blocks, list(utils::head(c(last, rows), size)))
}

# Bring forward those `rows` of `z` that have a rare level or flag, as a sample
# does those of a rare class. Only they can tell whether it matters.
with_rare_rows_first <- function(z, rows) {
  sizes <- rep(1, length(rows))
  for (values in split_columns(take_rows(z, rows))) {
    if (!is.na(flag_spread(values))) {
      sides <- 1 + (values == values[1])
      sizes <- pmax(sizes, class_sizes(tabulate(sides))[sides])
    }
  }
  rows[order(seq_along(rows) / sizes)]
}

# One pass of an RVM over chunks. For each latent function it adds up the Gram
# matrix of a working set of columns, and the slope of the log likelihood by
# their weights. Those make a regression (linear-factor.R) for the usual solver:
# exactly for Gaussian noise, and otherwise as a step of Newton's method.

#' Add up the chunks for a working set
#'
#' @param job List from `chunk_job()`.
#' @param solution List of the `blocks` and `parameters` at which to do so.
#' @param offered Integer vector. More columns of the design for every function.
#' @return A list: the `solution`; for each function the working `columns` and
#'   their `moments`; the `misfit` of `local_quadratic()`; and where columns
#'   were offered, some rows that are `aimed` at for the next pass.
#' @noRd
working_sums <- function(job, solution, offered = NULL) {
  design <- job$design
  family <- job$problem$response$family
  family$parameters[] <- solution$parameters
  blocks <- lapply(solution$blocks, `[`, c("columns", "mean"))
  columns <- lapply(blocks, function(block) {
    sort(unique(c(seq_len(design$intercept), block$columns, offered)))
  })
  check_memory(
    (least_wave + 4) * sum(lengths(columns)^2), "Summing so many vectors",
    "Use a wider kernel, or fewer {.arg candidates}."
  )
  count <- length(offered)
  seed <- job$chunks$archive$passes
  reduce <- function(encoded) {
    response <- encode_response(family, encoded$response)
    sources <- bind_design(design, encoded$x)
    latent <- call_core(cpp_linear_latent, sources, blocks, FALSE)$mean
    local <- local_quadratic(response, latent, damped = count > 0)
    moments <- lapply(seq_along(columns), function(k) {
      call_core(
        cpp_moments, sources, columns[[k]], local$curvature[, k],
        local$slope[, k]
      )
    })
    aimed <- aimed_rows(encoded, local$slope, count, seed)
    list(misfit = local$misfit, moments = moments, aimed = aimed)
  }
  combine <- function(sums, more) {
    if (is.null(sums)) {
      return(more)
    }
    sums$misfit <- sums$misfit + more$misfit
    sums$moments <- Map(Map, list(`+`), sums$moments, more$moments)
    sums$aimed <- first_aimed(Map(stack_rows, sums$aimed, more$aimed), count)
    sums
  }
  purpose <- count_of(weight_count(solution), "weight")
  sums <- pass_over_rows(job$chunks, purpose, reduce, combine)
  c(sums, list(solution = solution, columns = columns))
}

#' The parabola that stands for each row's log likelihood
#'
#' @param response List from `encode_response()`.
#' @param latent Double matrix. The latent functions at its rows.
#' @param damped Logical. Raise each curvature to what `longest_pull` allows?
#' @return A list of double matrices `slope` and `curvature`, and the `misfit`:
#'   the squared error under Gaussian noise, or else -2 log likelihood.
#' @noRd
local_quadratic <- function(response, latent, damped) {
  if (response$family$conjugate) {
    errors <- response$y - latent
    weights <- cbind(error_weights(response))
    slope <- weights * errors
    misfit <- sum(slope * errors)
    return(list(slope = slope, curvature = weights, misfit = misfit))
  }
  local <- call_core(cpp_likelihood, response, latent)
  if (damped) {
    pull <- abs(local$slope) / (longest_pull * response$family$unit)
    local$curvature <- pmax(local$curvature, pull)
  }
  c(local[c("slope", "curvature")], misfit = -2 * local$value)
}

#' Draw rows in proportion to the fourth power of their residuals
#'
#' A random key that is divided by that power ranks the rows of all chunks
#' alike (Efraimidis and Spirakis, 2006).
#'
#' @param encoded List from `encode_chunk()`.
#' @param residuals Double matrix with a column for each latent function.
#' @param count Integer. The most rows.
#' @param seed Integer. The number of the pass.
#' @return A list of the `x`, the `rows` and the logarithms of the `keys` of
#'   those drawn, the best first.
#' @noRd
aimed_rows <- function(encoded, residuals, count, seed) {
  places <- private_sample(nrow(residuals), seed = seed)
  chances <- (places - even_keys(encoded$rows)) / length(places)
  keys <- log(-log1p(-chances)) - 2 * log(rowSums(residuals^2))
  first_aimed(list(x = encoded$x, rows = encoded$rows, keys = keys), count)
}

#' @rdname aimed_rows
#' @param aimed List of that form, in any order.
#' @noRd
first_aimed <- function(aimed, count) {
  lapply(aimed, take_rows, utils::head(order(aimed$keys), count))
}

#' Solve the regressions that some sums stand for
#'
#' @inheritParams working_sums
#' @param sums List from `working_sums()`.
#' @param solution List. A solution whose columns are in the working sets.
#' @param solve Function of a problem, its design and a solution to start from,
#'   which gives a solution.
#' @param stiffness Number. It multiplies the curvature, to shorten the step.
#' @return A list of the `blocks` and `parameters`, the `misfit` that the sums
#'   expect of them, and the `occam` factor: their log evidence less their log
#'   likelihood.
#' @noRd
solve_sums <- function(job, sums, solution, solve, stiffness = 1) {
  family <- job$problem$response$family
  exact <- family$conjugate
  if (!exact) {
    family <- gaussian_family(0, 0, list(value = 1, learned = FALSE))
  }
  solved <- lapply(seq_along(sums$columns), function(k) {
    columns <- sums$columns[[k]]
    moments <- sums$moments[[k]]
    weights <- weights_on(sums$solution$blocks[[k]], columns)
    factor <- moment_factor(
      stiffness * moments$gram, moments$projection, weights, exact * sums$misfit
    )
    block <- solution$blocks[[k]]
    block$columns <- match(block$columns, columns)
    noise <- if (exact) solution$parameters else 1
    found <- solve(
      factor_problem(factor, family, job$problem),
      working_design(job$design, columns),
      list(blocks = list(block), parameters = noise)
    )
    block <- found$blocks[[1]]
    block$columns <- columns[block$columns]
    errors <- squared_errors(factor, cbind(weights, weights_on(block, columns)))
    list(
      block = block, parameters = found$parameters, change = diff(errors),
      occam = found$log_evidence - found$log_likelihood
    )
  })
  total <- function(part) sum(vapply(solved, `[[`, 0, part))
  list(
    blocks = lapply(solved, `[[`, "block"),
    parameters = if (exact) solved[[1]]$parameters else solution$parameters,
    misfit = max(sums$misfit + total("change"), if (exact) 0),
    occam = total("occam")
  )
}

# A block's weights on some columns, with 0 for those that it lacks.
weights_on <- function(block, columns) {
  replace(double(length(columns)), match(block$columns, columns), block$mean)
}

#' What the solver must know of a design, for some of its columns
#'
#' @param design List. A design.
#' @param columns Increasing integer vector, which includes any intercept.
#' @return List. A design for inputs that are already `evaluated`.
#' @noRd
working_design <- function(design, columns) {
  names <- basis_names(design$basis)
  kept <- (design$intercept + seq_along(names)) %in% columns
  list(
    intercept = design$intercept, held_bias = design$held_bias,
    basis = list(names = names[kept])
  )
}

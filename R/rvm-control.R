#' Control the search for relevance vectors
#'
#' @details
#' The **sequential** solver (Tipping and Faul, 2003) grows the model from
#' nothing. Each round it scores a sample of candidate centres, puts the best
#' beside the model's own in a small working set, and adds, deletes and
#' re-estimates within that set. It never stores an N by N matrix.
#'
#' The **re-estimation** solver (Tipping, 2001) starts with every candidate and
#' prunes. Its time is cubic and its memory quadratic in the candidates, and it
#' alone takes a `hyperprior`. It stops when no log precision moves by a tenth
#' of `tolerance`. Without a hyperprior, sequential steps then restore any
#' column that it pruned too early.
#'
#' With `candidates = "all"` and no hyperprior, the result is a local optimum of
#' the evidence: no single add, delete or re-estimate gains more than
#' `tolerance`. For classes this is judged on the Gaussian approximation at the
#' returned mode. So with `"all"`, as in re-estimation, columns do not
#' [pay for being chosen][rvm], and many of them may fit the noise.
#' Double precision sets one limit: a column counts as already in the model
#' when all but a millionth of its length is explained by the others.
#'
#' @param algorithm String: `"sequential"` or `"reestimate"`.
#' @param candidates Which rows may become relevance vectors. `"all"` searches
#'   every row, in time quadratic in their number. A whole number searches a
#'   fixed random pool of that many. `"auto"` searches up to 500 distinct
#'   rows in full; beyond that it draws fresh candidates until they stop paying,
#'   in time linear in the rows. For re-estimation it is a pool of 2,000.
#' @param tolerance Positive number. The smallest gain worth a step, in nats of
#'   log evidence.
#' @param max_iterations Whole number. The most updates of the posterior; a
#'   sequential one covers many steps. `NULL` is 1,000 for the sequential solver
#'   and 10,000 for re-estimation.
#' @param verbose `NULL` shows a status line during long fits in an interactive
#'   session, `TRUE` gives a message at each iteration, and `FALSE` is silent.
#' @param ... Must be empty.
#' @return A list of class `bayeskern_rvm_control`, for [rvm()].
#' @inherit rvm references
#' @examples
#' rvm(dist ~ speed, cars, control = rvm_control(algorithm = "reestimate"))
#' @export
rvm_control <- function(algorithm = "sequential", candidates = "auto",
                        tolerance = 0.01, max_iterations = NULL,
                        verbose = NULL, ...) {
  check_dots_empty(...)
  check_choice(algorithm, c("sequential", "reestimate"), "algorithm")
  if (is.numeric(candidates)) {
    check_count(candidates, "candidates")
  } else {
    check_argument(
      identical(candidates, "auto") || identical(candidates, "all"),
      candidates, "candidates", "\"auto\", \"all\" or a count"
    )
  }
  check_positive(tolerance, "tolerance")
  max_iterations <- max_iterations %||%
    if (algorithm == "sequential") 1000 else 10000
  check_count(max_iterations, "max_iterations")
  new_control(
    "rvm_control", verbose,
    algorithm = algorithm, candidates = candidates, tolerance = tolerance,
    max_iterations = as.integer(max_iterations)
  )
}

#' Check a Gamma hyperprior
#'
#' @param hyperprior Double vector of a shape and a rate, by name or in order.
#' @param control List from `rvm_control()`.
#' @return Double vector, named `shape` and `rate`.
#' @noRd
as_hyperprior <- function(hyperprior, control) {
  parts <- c("shape", "rate")
  check_argument(
    is.numeric(hyperprior) && length(hyperprior) == 2 &&
      all(is.finite(hyperprior) & hyperprior >= 0) &&
      (is.null(names(hyperprior)) || setequal(names(hyperprior), parts)),
    hyperprior, "hyperprior", "c(shape = , rate = ), both at least 0"
  )
  if (any(hyperprior > 0) && control$algorithm != "reestimate") {
    abort(
      "argument", "Only the re-estimation solver takes a {.arg hyperprior}.",
      "Add {.code control = rvm_control(algorithm = \"reestimate\")}."
    )
  }
  if (!is.null(names(hyperprior))) hyperprior <- hyperprior[parts]
  stats::setNames(as.double(hyperprior), parts)
}

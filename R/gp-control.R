#' Control the search for a Gaussian process's hyperparameters
#'
#' @param restarts Whole number. How many more searches to make, each on all
#'   rows and from a scattered start. The best evidence wins. The starts are
#'   repeatable, and the searches run on any `future` plan that is set.
#' @param max_iterations Whole number. The most steps in one search.
#' @param verbose `NULL` shows a status line during long fits in an interactive
#'   session, `TRUE` gives a message at each step, and `FALSE` is silent.
#' @param ... Must be empty.
#' @return A list of class `bayeskern_gp_control`, for [gaussian_process()].
#' @inherit gaussian_process references
#' @examples
#' gaussian_process(dist ~ speed, cars, control = gp_control(restarts = 3))
#' @export
gp_control <- function(restarts = 0, max_iterations = 200, verbose = NULL,
                       ...) {
  check_dots_empty(...)
  check_count(restarts, "restarts", least = 0)
  check_count(max_iterations, "max_iterations")
  new_control(
    "gp_control", verbose,
    restarts = as.integer(restarts),
    max_iterations = as.integer(max_iterations)
  )
}

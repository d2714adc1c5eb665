#' Start or bound the search for a hyperparameter
#'
#' Wherever a model or a kernel takes a hyperparameter, `NULL` is learned, a
#' number is held, and `learn()` is learned from a start or within bounds.
#'
#' A start can only help. Kernel models also search from their own starts, and
#' leave yours if they find a clearly better optimum elsewhere. To keep a search
#' near one optimum, bound it.
#'
#' @param value `NULL`, or a positive numeric vector. Where the search starts.
#' @param lower,upper `NULL`, or positive numeric vectors. The least and the
#'   most that may be learned, in the units of `value`. Lengthscales with
#'   `ard = TRUE` take one bound, or one for each column.
#' @return An object of class `bayeskern_learn`.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle, kernel = kern_rbf(learn(0.5)))
#' hyperparameters(fit)
#'
#' smooth <- kern_rbf(learn(lower = 1))
#' gaussian_process(accel ~ times, MASS::mcycle, smooth)
#' @export
learn <- function(value = NULL, lower = NULL, upper = NULL) {
  given <- Filter(Negate(is.null), list(
    lower = lower, value = value, upper = upper
  ))
  if (length(given) == 0) {
    abort(
      "argument", "{.fn learn} needs a {.arg value} to start from, or a bound.",
      "To learn without either, use {.code NULL}."
    )
  }
  for (name in names(given)) {
    numbers <- given[[name]]
    check_argument(is_positive(numbers), numbers, name, "positive numbers")
  }
  check_ordered(given)
  structure(
    list(start = value, lower = lower, upper = upper),
    class = "bayeskern_learn"
  )
}

# Refuse a start and bounds that are not in rising order.
check_ordered <- function(given) {
  several <- given[lengths(given) > 1]
  layouts <- lapply(several, function(each) list(length(each), names(each)))
  if (length(unique(layouts)) > 1) {
    abort(
      "argument",
      "{.arg {names(several)}} must have the same length and names."
    )
  }
  for (k in seq_along(given)[-1]) {
    if (any(given[[k - 1]] > given[[k]])) {
      abort(
        "argument",
        "{.arg {names(given)[k - 1]}} must be at most {.arg {names(given)[k]}}."
      )
    }
  }
}

#' Read a hyperparameter as the user gave it
#'
#' @param given `NULL`, numbers, or the result of `learn()`.
#' @param name String. The argument's name.
#' @param several Logical. May there be more than one number?
#' @param least Number. If not `NULL`, a held value may be any from this up.
#' @return A list: `value`, a double vector (`NA` if there is none); `learned`,
#'   `TRUE` or `FALSE`; and any `lower` and `upper` bounds.
#' @noRd
as_hyperparameter <- function(given, name, several = FALSE, least = NULL) {
  learned <- is.null(given) || inherits(given, "bayeskern_learn")
  numbers <- if (learned) {
    list(value = given$start, lower = given$lower, upper = given$upper)
  } else {
    list(value = given)
  }
  wanted <- if (several) "positive numbers" else "a positive number"
  if (!is.null(least)) {
    wanted <- paste0("a number", if (least > -Inf) paste(" of at least", least))
  }
  numbers <- lapply(Filter(Negate(is.null), numbers), function(value) {
    check_argument(
      (is_positive(value) && (several || length(value) == 1)) ||
        (is_number(value) && isTRUE(value >= least)),
      value, name, paste0(wanted, ", NULL or learn()")
    )
    stats::setNames(as.double(value), if (length(value) > 1) names(value))
  })
  utils::modifyList(list(value = NA_real_, learned = learned), numbers)
}

# Read the argument `noise_sd`. The dots go to `as_hyperparameter()`.
as_noise <- function(noise_sd, ...) {
  if (is.numeric(noise_sd) && length(noise_sd) > 1) {
    abort(
      "argument", "{.arg noise_sd} must be one number, not {length(noise_sd)}.",
      "For a known error in each row, give",
      "{.code precision = 1 / se^2, noise_sd = 1}.",
      "Several outcomes hold one value for all, or each learns its own."
    )
  }
  as_hyperparameter(noise_sd, "noise_sd", ...)
}

#' Learn a hyperparameter from a starting value
#'
#' Wherever a model or a kernel takes a hyperparameter, `NULL` is learned, a
#' number is held, and `learn(value)` is learned starting from `value`.
#'
#' @param value Positive numeric vector. Where the search starts.
#' @return An object of class `bayeskern_learn`.
#' @examples
#' fit <- rvm(accel ~ times, MASS::mcycle, kernel = kern_rbf(learn(0.5)))
#' hyperparameters(fit)
#' @export
learn <- function(value) {
  check_argument(is_positive(value), value, "value", "positive numbers")
  structure(list(start = value), class = "bayeskern_learn")
}

#' Read a hyperparameter as the user gave it
#'
#' @param given `NULL`, numbers, or the result of `learn()`.
#' @param name String. The argument's name.
#' @param several Logical. May there be more than one number?
#' @param least Number. If not `NULL`, a held value may be any from this up.
#' @return A list: `value`, a double vector (`NA` for `NULL`), and `learned`,
#'   `TRUE` or `FALSE`.
#' @noRd
as_hyperparameter <- function(given, name, several = FALSE, least = NULL) {
  if (is.null(given)) {
    return(list(value = NA_real_, learned = TRUE))
  }
  learned <- inherits(given, "bayeskern_learn")
  value <- if (learned) given$start else given
  check_argument(
    (is_positive(value) && (several || length(value) == 1)) ||
      (is_number(value) && isTRUE(value >= least)),
    value, name,
    paste0(describe_numbers(several, least), ", NULL or learn()")
  )
  labels <- if (length(value) > 1) names(value)
  list(value = stats::setNames(as.double(value), labels), learned = learned)
}

#' Say which numbers a hyperparameter may be
#'
#' @inheritParams as_hyperparameter
#' @return String.
#' @noRd
describe_numbers <- function(several, least) {
  if (!is.null(least)) {
    paste0("a number", if (least > -Inf) paste(" of at least", least))
  } else if (several) {
    "positive numbers"
  } else {
    "a positive number"
  }
}

#' Check the `noise_sd` argument
#'
#' @param noise_sd The argument's value, of any type.
#' @param ... For `as_hyperparameter()`.
#' @return List from `as_hyperparameter()`.
#' @noRd
as_noise <- function(noise_sd, ...) {
  if (is.numeric(noise_sd) && length(noise_sd) > 1) {
    abort(
      "argument", "{.arg noise_sd} must be one number, not {length(noise_sd)}.",
      "For a known error in each row, give",
      "{.code precision = 1 / se^2, noise_sd = 1}."
    )
  }
  as_hyperparameter(noise_sd, "noise_sd", ...)
}

#' Refuse an argument unless it meets a requirement
#'
#' @param valid Logical. Anything but `TRUE` is a refusal.
#' @param value The argument's value, of any type.
#' @param name String. The argument's name.
#' @param requirement String that completes "`name` must be".
#' @return `value`, invisibly.
#' @noRd
check_argument <- function(valid, value, name, requirement) {
  if (!isTRUE(valid)) {
    abort(
      "argument", "{.arg {name}} must be {requirement}, not {describe(value)}."
    )
  }
  invisible(value)
}

#' Is this one finite number?
#'
#' @param value Any object.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_number <- function(value) {
  is.numeric(value) && length(value) == 1 && is.finite(value)
}

#' Check the common kinds of argument
#'
#' @param value The argument's value, of any type.
#' @param name String. The argument's name.
#' @param choices Character vector of the values allowed.
#' @param least Number. The smallest count allowed.
#' @return `value`, invisibly.
#' @noRd
check_choice <- function(value, choices, name) {
  check_argument(
    is.character(value) && length(value) == 1 && value %in% choices,
    value, name, paste("one of", toString(dQuote(choices, FALSE)))
  )
}

check_flag <- function(value, name) {
  check_argument(isTRUE(value) || isFALSE(value), value, name, "TRUE or FALSE")
}

check_positive <- function(value, name) {
  check_argument(
    is_number(value) && value > 0, value, name, "a positive number"
  )
}

check_count <- function(value, name, least = 1) {
  check_argument(
    is_number(value) && value >= least && value == round(value) &&
      value <= .Machine$integer.max,
    value, name, paste("a whole number, at least", least)
  )
}

check_probability <- function(value, name) {
  check_argument(
    is_number(value) && value > 0 && value < 1,
    value, name, "a number between 0 and 1"
  )
}

#' Refuse arguments that the calling function does not know
#'
#' @param ... The caller's dots, which are not evaluated.
#' @return `NULL`, invisibly.
#' @noRd
check_dots_empty <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  known <- setdiff(names(formals(sys.function(sys.parent()))), "...")
  unknown <- Filter(nzchar, ...names())
  if (length(unknown) == 0) {
    abort(
      "argument", "There are too many arguments without a name.",
      "Name them; the arguments are {.arg {known}}."
    )
  }
  distance <- utils::adist(unknown[1], known, ignore.case = TRUE)
  abort(
    "argument", "Unknown argument{?s} {.arg {unknown}}.",
    if (min(distance) <= 3) {
      "Did you mean {.arg {known[which.min(distance)]}}?"
    } else {
      "The arguments are {.arg {known}}."
    }
  )
}

#' Are these one or more positive, finite numbers?
#'
#' @param value Any object.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_positive <- function(value) {
  is_finite_numbers(value) && all(value > 0)
}

#' Are these one or more finite numbers?
#'
#' @param value Any object.
#' @return `TRUE` or `FALSE`.
#' @noRd
is_finite_numbers <- function(value) {
  is.numeric(value) && length(value) > 0 && all(is.finite(value))
}

#' Refuse to go on without a suggested package
#'
#' @param package String.
#' @return `TRUE`.
#' @noRd
require_package <- function(package) {
  requireNamespace(package, quietly = TRUE) || abort(
    "package", "This needs the package {.pkg {package}}.",
    "Install it with {.code install.packages(\"{package}\")}."
  )
}

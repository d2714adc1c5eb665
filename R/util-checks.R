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
is_positive <- function(value) is_finite_numbers(value) && all(value > 0)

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

#' A value, or a default if it is `NULL`
#'
#' @param value,default Any objects.
#' @return One of them.
#' @noRd
`%||%` <- function(value, default) if (is.null(value)) default else value

#' Require an object of one of the package's classes
#'
#' @inheritParams check_argument
#' @param kinds Character vector. Classes, without their `bayeskern_`.
#' @return `value`, invisibly.
#' @noRd
check_class <- function(value, kinds, name, requirement) {
  valid <- inherits(value, paste0("bayeskern_", kinds))
  check_argument(valid, value, name, requirement)
}

#' Make a list of settings for a solver
#'
#' @param maker String. The function that users call, such as `"gp_control"`.
#' @param verbose That function's argument.
#' @param ... The other settings, named.
#' @return A list with the maker's class.
#' @noRd
new_control <- function(maker, verbose, ...) {
  if (!is.null(verbose)) check_flag(verbose, "verbose")
  structure(list(..., verbose = verbose), class = paste0("bayeskern_", maker))
}

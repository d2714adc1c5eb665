# Refuse an argument unless it is `valid`, and return it. The `requirement`
# completes "`name` must be". The checks below are built on this one.
check_argument <- function(valid, value, name, requirement) {
  if (!isTRUE(valid)) {
    abort(
      "argument", "{.arg {name}} must be {requirement}, not {describe(value)}."
    )
  }
  invisible(value)
}

# Is this one finite number?
is_number <- function(value) {
  is.numeric(value) && length(value) == 1 && is.finite(value)
}

check_choice <- function(value, choices, name) {
  check_argument(
    rlang::is_string(value, choices), value, name,
    paste("one of", toString(dQuote(choices, FALSE)))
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

# Refuse whatever is in a function's dots, without evaluating it.
check_dots_empty <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  known <- setdiff(rlang::fn_fmls_names(rlang::caller_fn()), "...")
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

# Are these one or more positive, finite numbers?
is_positive <- function(value) is_finite_numbers(value) && all(value > 0)

is_finite_numbers <- function(value) {
  is.numeric(value) && length(value) > 0 && all(is.finite(value))
}

# Refuse to go on without a suggested package.
require_package <- function(package) {
  requireNamespace(package, quietly = TRUE) || abort(
    "package", "This needs the package {.pkg {package}}.",
    "Install it with {.code install.packages(\"{package}\")}."
  )
}

`%||%` <- function(value, default) if (is.null(value)) default else value

# Require one of the classes `kinds`, which are named without "bayeskern_".
check_class <- function(value, kinds, name, requirement) {
  valid <- inherits(value, paste0("bayeskern_", kinds))
  check_argument(valid, value, name, requirement)
}

# The settings for a solver, with the class of the function `maker`.
new_control <- function(maker, verbose, ...) {
  if (!is.null(verbose)) check_flag(verbose, "verbose")
  structure(list(..., verbose = verbose), class = paste0("bayeskern_", maker))
}

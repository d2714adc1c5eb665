# A censored outcome is a `y` and its `censoring`: the truth lies between y and
# y + censoring. So that is 0 for an exact outcome, Inf on the right, -Inf on
# the left, and the width of any other interval. Shifting y leaves it as it is.

# While rows are read, the two are a matrix of finite numbers, with these names.
censoring_columns <- c("(value)", "(width)", "(side)")

is_censored <- function(y) identical(colnames(y), censoring_columns)

as_censored <- function(y, censoring) {
  open <- is.infinite(censoring)
  columns <- cbind(y, ifelse(open, 0, censoring), open * sign(censoring))
  `colnames<-`(columns, censoring_columns)
}

# That matrix for the result of `survival::Surv()`.
read_surv <- function(value, name) {
  type <- attr(value, "type")
  if (!isTRUE(type %in% c("right", "left", "interval"))) {
    abort(
      "unsupported", "{.var {name}} has times of entry, or several events.",
      "Only right, left and interval censoring are offered."
    )
  }
  value <- unclass(value)
  status <- value[, "status"]
  by_status <- c(if (type == "left") -Inf else Inf, 0, -Inf, NA)
  censoring <- by_status[status + 1]
  between <- which(status == 3)
  censoring[between] <- (value[, 2] - value[, 1])[between]
  as_censored(replace(value[, 1], is.na(censoring), NA), censoring)
}

# That matrix for the new outcomes of a censored fit. Plain numbers are exact.
conform_censored <- function(y, name) {
  if (is.numeric(y) && !is.matrix(y)) y <- as_censored(y, 0 * y)
  check_argument(is_censored(y), y, name, "numbers, or the result of Surv()")
}

# The result of `read_outcome()` for such a matrix.
read_censored <- function(family, y, name) {
  if (!identical(family$choice$family %||% "gaussian", "gaussian")) {
    abort(
      "unsupported", "The censored outcome {.var {name}} needs Gaussian noise.",
      "Leave out {.arg family}.",
      "For times, write {.code Surv(log(time), event)}."
    )
  }
  y <- unname(y)
  list(y = y[, 1], censoring = ifelse(y[, 3] == 0, y[, 2], y[, 3] * Inf))
}

# `Surv()` takes a status of 1 for an event, unless it also sees a 2. A few new
# rows may have none, so this writes what the training `data` meant into `code`.
with_fixed_status <- function(code, value, data, home) {
  if (called_name(code) != "Surv" ||
    !isTRUE(attr(value, "type") %in% c("right", "left"))) {
    return(code)
  }
  code <- match.call(survival::Surv, code)
  for (name in intersect(c("time2", "event"), names(code))) {
    if (2 %in% eval(code[[name]], data, home)) {
      code[[name]] <- call("==", code[[name]], 2)
    }
  }
  code
}

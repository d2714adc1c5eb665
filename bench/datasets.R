# Real data sets, through the packages that ship them.

#' Read a data set
#'
#' @param package,name Strings. Where the data are.
#' @return A data frame.
package_data <- function(package, name) {
  found <- new.env()
  utils::data(list = name, package = package, envir = found)
  as.data.frame(found[[name]])
}

#' The complete rows of a table, with its outcome named `target`
#'
#' @param data A data frame.
#' @param outcome String. The outcome's column.
#' @param drop Character vector of columns that are not inputs.
#' @param transform Function applied to the outcome.
#' @return A data frame.
with_target <- function(data, outcome, drop = NULL, transform = identity) {
  data <- droplevels(stats::na.omit(data[setdiff(names(data), drop)]))
  names(data)[names(data) == outcome] <- "target"
  data$target <- transform(data$target)
  data
}

#' Describe a data set
#'
#' @inheritParams package_data
#' @param ... The other arguments of `with_target()`.
#' @return A function without arguments, which reads it.
dataset <- function(package, name, ...) {
  function() with_target(package_data(package, name), ...)
}

#' Split a real data set into training and test rows
#'
#' Two thirds of the complete rows train, but at most 1,000. Factors stay
#' factors, and nothing is standardised.
#'
#' @param name String. A name in `from`.
#' @param from Named list of results of `dataset()`.
#' @return A list of `name`, the data frames `x` and `x_test`, and the vectors
#'   `y` and `y_test`.
real_task <- function(name, from) {
  data <- from[[name]]()
  x <- data[names(data) != "target"]
  set.seed(1)
  train <- sample(nrow(x), min(1000, round(2 / 3 * nrow(x))))
  # A test row with a level that no training row has cannot be predicted.
  seen <- lapply(Filter(is.factor, x), function(level) level %in% level[train])
  test <- setdiff(which(Reduce(`&`, seen, rep(TRUE, nrow(x)))), train)
  list(
    name = name, x = x[train, , drop = FALSE], y = data$target[train],
    x_test = x[test, , drop = FALSE], y_test = data$target[test]
  )
}

# The targets of the tables that do not list their own. Each entry names a
# column, and gives the column of limits that is printed after it. A single
# limit holds for every row, and NA marks a row without one.

at_most <- function(...) list("at most" = c(...))
at_least <- function(...) list("at least" = c(...))
between <- function(range) list(Target = range)

column_targets <- list(
  svm = list(Ratio = at_most(0.03, 0.6, 0.2, 2.6, 0.3, 1, 1)),
  million = list("Peak GB" = at_most(1.5, 2), Ratio = at_most(NA, 12)),
  threads = list("Speed-up" = at_least(1.7)),
  searches = list(Process = at_least(rep(NA, 10), 95)),
  outliers = list("Mean RMSE" = at_most(NA, 0.05, 0.05, NA, NA)),
  uneven = list("Noisiest fifth" = between("0.92 to 0.98")),
  several = list(protein = at_most(1.1)),
  tipping = list(Ratio = at_most(1.1)),
  fields = list(
    Cover = between("0.93 to 0.97"),
    Ratio = at_most(0.1, 0.1, NA, rep(0.1, 4), NA, 0.1)
  ),
  near_exact = list(RMSE = at_most(1.01), "Standard error" = at_most(1.1)),
  interrupts = list("Longest delay, s" = at_most(1))
)

#' Put each of a table's targets beside the column that it limits
#'
#' @param table Data frame.
#' @param name String. The table's name.
#' @return A data frame.
with_targets <- function(table, name) {
  columns <- as.list(table)
  targets <- column_targets[[name]]
  for (limited in names(targets)) {
    limits <- lapply(targets[[limited]], rep_len, nrow(table))
    columns <- append(columns, limits, match(limited, names(columns)))
  }
  list2DF(columns)
}

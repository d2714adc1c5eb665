#' Solve many equations in one unknown each, side by side
#'
#' Each step follows a secant, but at most doubles until a root is bracketed. An
#' end of the bracket that does not move has its value shrunk: the Pegasus
#' method (Dowell and Jarratt, 1972).
#'
#' @param excess Function of some values, and of the numbers of their equations.
#'   It rises with each value, and is 0 at the root.
#' @param start,step Double vectors. Where to begin, and about how far a value
#'   must move to change its `excess` by 1.
#' @param tolerance Number. An `excess` that is near enough to 0.
#' @return Double vector.
#' @noRd
rising_roots <- function(excess, start, step, tolerance) {
  new <- start
  at_new <- at_old <- excess(new, seq_along(new))
  old <- new + step * at_new / 2
  # Rounding may keep an excess from 0, so the rounds are counted.
  for (round in seq_len(.Machine$double.digits)) {
    open <- which(abs(at_new) > tolerance)
    if (length(open) == 0) break
    bracketed <- at_old[open] * at_new[open] < 0
    share <- (at_new / (at_old - at_new))[open]
    share[!bracketed & !(share > 0 & share < 2)] <- 2
    trial <- new[open] + share * (new - old)[open]
    at_trial <- excess(trial, open)
    moves <- open[which(!bracketed | at_trial * at_new[open] < 0)]
    at_old[open] <- at_old[open] / (1 + at_trial / at_new[open])
    at_old[moves] <- at_new[moves]
    old[moves] <- new[moves]
    new[open] <- trial
    at_new[open] <- at_trial
  }
  new
}

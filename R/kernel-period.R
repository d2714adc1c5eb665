# Where to look for a period, along which the evidence has many sharp peaks.

#' The periods at a periodogram's three highest peaks, and the best long one
#'
#' @param times,values Numeric vectors of one length.
#' @param bounds List of the period's `lower` and `upper` bounds.
#' @return Double vector.
#' @noRd
likely_periods <- function(times, values, bounds) {
  distinct <- length(unique(times))
  if (distinct < 6) {
    return(double())
  }
  places <- (times - min(times)) / diff(range(times))
  detrended <- stats::lm.fit(outer(places, 0:2, `^`), values)$residuals
  cycles <- seq(1, distinct / 2, by = 0.125)
  power <- vapply(cycles, function(count) {
    Mod(sum(detrended * exp(2i * pi * count * places)))
  }, 0)
  periods <- diff(range(times)) / cycles
  power[periods != within_limits(periods, bounds)] <- 0
  peaks <- which(diff(sign(diff(c(0, power, 0)))) < 0)
  highest <- cycles[utils::head(peaks[order(-power[peaks])], 3)]
  diff(range(times)) / c(highest, slow_cycles(places, values))
}

#' The best sinusoid among those so slow that they pass for a trend
#'
#' @param places Double vector, from 0 to 1.
#' @param values Numeric vector of the same length.
#' @return A number: its cycles, from a half to 2.
#' @noRd
slow_cycles <- function(places, values) {
  cycles <- seq(0.5, 2, by = 1 / 16)
  errors <- vapply(2 * pi * cycles, function(angle) {
    waves <- cbind(1, sin(angle * places), cos(angle * places))
    sum(stats::lm.fit(waves, values)$residuals^2)
  }, 0)
  cycles[which.min(errors)]
}

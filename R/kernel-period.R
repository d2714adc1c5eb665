# Where to look for a period, along which the evidence has many sharp peaks.

# A periodogram has this many frequencies for each cycle over the inputs' range,
# and this many bins for each cycle at its highest frequency.
periodogram_oversampling <- 8

# Uneven inputs can show more cycles than there are inputs, up to this multiple.
most_cycles_per_input <- 4

# A period that is accounted for takes this many harmonics with it.
known_harmonics <- 4

#' Starts for the periods that have none, from the outcome's periodogram
#'
#' The first such period tries several peaks. Each further one takes the highest
#' that the others leave.
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @param x Double matrix of inputs.
#' @param y Double vector. The outcome.
#' @param values Double vector that begins with typical values for the kernel.
#' @return List of vectors like `values`, the likeliest first.
#' @noRd
period_starts <- function(kernel, x, y, values) {
  given <- kernel_parameters(kernel)
  periods <- which(given$role == "period")
  open <- periods[is.na(given$value[periods])]
  if (length(open) == 0) {
    return(list(values))
  }
  features <- leaves(features_of(kernel, x))
  choices <- function(place, values) {
    leaf <- given$leaf[place]
    peaks <- likely_periods(
      in_data_units(leaves(kernel)[[leaf]], features[[leaf]]$own)[, 1], y,
      lapply(given[c("lower", "upper")], `[`, place),
      values[setdiff(periods, open[open >= place])]
    )
    c(peaks, values[[place]])
  }
  lapply(choices(open[1], values), function(period) {
    values[open[1]] <- period
    for (place in open[-1]) values[place] <- choices(place, values)[1]
    values
  })
}

# The periods, within their `bounds`, at the three highest peaks of the
# periodogram of what a quadratic trend and the `known` periods leave.
likely_periods <- function(times, values, bounds, known) {
  distinct <- sort(unique(times))
  if (length(distinct) < 6) {
    return(double())
  }
  span <- diff(range(times))
  places <- (times - min(times)) / span
  angles <- 2 * pi * outer(places, c(outer(span / known, 1:known_harmonics)))
  explained <- cbind(outer(places, 0:2, `^`), sin(angles), cos(angles))
  # Inputs that are nearly all on a grid cannot tell a cycle from its aliases
  # beyond the Nyquist frequency. At random inputs, the two limits agree.
  gap <- stats::quantile(diff(distinct), 0.5 / most_cycles_per_input)
  most <- min(span / gap / 2, most_cycles_per_input * length(distinct))
  waves <- periodogram(places, stats::lm.fit(explained, values)$residuals, most)
  periods <- span / waves$cycles
  heights <- waves$height * (periods == within_limits(periods, bounds))
  peaks <- which(diff(sign(diff(c(0, heights, 0)))) < 0)
  periods[utils::head(peaks[order(-heights[peaks])], 3)]
}

# The `height` of the Fourier transform of values at uneven places from 0 to 1,
# at each number of `cycles` from 1 to `most`.
periodogram <- function(places, values, most) {
  bins <- stats::nextn(ceiling(periodogram_oversampling * most))
  cells <- 1 + round(places * bins)
  padded <- double(periodogram_oversampling * bins)
  padded[sort(unique(cells))] <- rowsum(values, cells)
  cycles <- (seq_along(padded) - 1) / periodogram_oversampling
  kept <- cycles >= 1 & cycles <= most
  list(cycles = cycles[kept], height = Mod(stats::fft(padded))[kept])
}

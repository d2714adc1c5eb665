# Labels say too little for the evidence to choose a lengthscale for each of
# many columns: it finds a use for every one, and the classifier gets worse. So
# their ratios come from a metric (linear-metric.R), which held-out rows must
# support.

# No column's lengthscale is more than this many times the most relevant one's.
most_width_ratio <- 1e4

# The ratios must gain this many nats on held-out rows.
least_widths_gain <- 3

#' Should a kernel's lengthscales get their ratios from a metric?
#'
#' @param kernel A prepared `bayeskern_kernel`.
#' @param problem List from `new_problem()`.
#' @return `TRUE` or `FALSE`.
#' @noRd
needs_validated_widths <- function(kernel, problem) {
  all(
    !is.null(problem$response$family$classes), !problem$textbook,
    kernel$type %in% c("rbf", "exponential", "matern"),
    sum(learned_widths(kernel)) > 1
  )
}

#' Give each column a lengthscale that held-out rows support
#'
#' @inheritParams needs_validated_widths
#' @return An object like `kernel`, with all its values.
#' @noRd
with_validated_widths <- function(kernel, problem) {
  sample <- first_rows(problem, most_teaching_rows)
  x <- features_of(kernel, sample$x)$own
  widths <- column_moments(x, is_zero_or_one(x))$spread
  if (nrow(x) >= least_teaching_rows) {
    lesson <- new_lesson(sample)
    pilot <- tuned_pilot(rough_pilot, projected(x, 1 / widths), lesson)
    metric <- learn_metric(pilot, lesson, "weighed", least_widths_gain)
    widths <- widths * pmin(1 / (metric$projection %||% 1), most_width_ratio)
  }
  widths <- widths * typical_distance(projected(x, 1 / widths)) / 2
  values <- kernel_parameters(with_starting_values(kernel, problem$x))$value
  with_parameters(kernel, replace(values, learned_widths(kernel), widths))
}

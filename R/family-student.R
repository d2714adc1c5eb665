# Numbers that are the latent function plus `noise_sd` times Student's t.

# Learned degrees of freedom start here, and stay within these bounds. Below 1
# the noise could shrink onto a few rows, and beyond the upper it is normal.
first_freedom <- 4
freedom_bounds <- c(lower = 1, upper = 1000)

# Starting values come from the outcomes winsorised at these quantiles, widened
# on each side by this share of the range between them. Without that margin the
# function's own peaks would be flattened, and an RVM would see bumps there.
winsor_quantiles <- c(0.1, 0.9)
winsor_margin <- 0.5

# Outliers may be so many as to reach those quantiles. So the range also ends
# where the sorted distances from the median first jump by this factor.
gross_jump <- 1000

student_family <- function(choice, noise) {
  family <- numeric_family(
    "student",
    link = "identity", title = "regression with outliers (Student t)",
    inferences = c("laplace", "variational")
  )
  with_own_parameters(
    family,
    noise_sd = noise, df = as_hyperparameter(choice$df, "df"),
    lower = c(0, freedom_bounds[["lower"]]),
    upper = c(Inf, freedom_bounds[["upper"]])
  )
}

# Bring far values in to a margin around the others.
winsorised <- function(values, weights) {
  quantiles <- function(values, weights, probabilities) {
    sorted <- order(values)
    shares <- cumsum(weights[sorted]) / sum(weights)
    values[sorted[findInterval(probabilities, shares) + 1]]
  }
  ends <- quantiles(values, weights, winsor_quantiles)
  if (ends[1] == ends[2]) {
    return(values)
  }
  middle <- quantiles(values, weights, 0.5)
  deviations <- abs(values - middle)
  typical <- quantiles(deviations, weights * (deviations > 0), 0.5)
  far <- sort(deviations[deviations >= typical & weights > 0])
  reach <- gross_jump * far[which.max(c(far[-1], Inf) > gross_jump * far)]
  ends <- ends + c(-1, 1) * winsor_margin * diff(ends)
  ends <- pmin(pmax(ends, middle - reach), middle + reach)
  pmin(pmax(values, ends[1]), ends[2])
}

# Student's t with a location and a scale, as `outcome_distribution()` gives it.
t_distribution <- function(mean, scale, df) {
  list(
    sd = scale,
    log_density = function(y) {
      stats::dt((y - mean) / scale, df, log = TRUE) - log(scale)
    },
    cdf = function(y) stats::pt((y - mean) / scale, df),
    quantile = function(p) mean + scale * stats::qt(p, df),
    draw = function() mean + scale * stats::rt(length(mean), df)
  )
}

# lintr takes the methods of generics in other files for badly named functions.
# nolint start: object_name_linter, object_length_linter.

# The origin and the sizes are the Gaussian family's on the winsorised outcomes.
#' @export
start_family.bayeskern_student <- function(family, training) {
  response <- training$response
  values <- winsorised(net_outcome(response), response$weights)
  family <- with_normal_sizes(family, training, values)
  with_first_values(family, c(family$variation / 2, first_freedom))
}

#' @export
encode_response.bayeskern_student <- function(family, response) {
  response$y <- net_outcome(response) - family$origin
  response$offset <- NULL
  response$guess <- winsorised(response$y, response$weights)
  replace(response, "family", list(family))
}

#' @export
outcome_distribution.bayeskern_student <- function(family, mean, trials) {
  t_distribution(mean, noise_level(family), family$parameters[["df"]])
}

# nolint end

# By what factor variational inference understates the latent variance, which is
# 1 for other families. Its bound credits a row with the precision 1 /
# noise_sd^2, but the Fisher information is (df + 1) / (df + 3) of that.
bound_shortfall <- function(family) {
  1 + 2 / ((as.list(family$parameters)[["df"]] %||% Inf) + 1)
}

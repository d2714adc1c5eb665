# The exponential of this leaves room to square it.
largest_log <- 300

# A family's `link`, its `inverse` and the `slope` of that, as functions. No
# mean reaches the end of its range. Those of `make.link()` would refuse empty
# vectors, and take no mean below 1e-16.
link_functions <- function(family) {
  chances <- function(link, inverse, slope) {
    within <- list(lower = exp(-largest_log), upper = 1 - .Machine$double.eps)
    list(
      link = link, slope = slope,
      inverse = function(latent) within_limits(inverse(latent), within)
    )
  }
  rate <- function(latent) exp(pmin(pmax(latent, -largest_log), largest_log))
  switch(family[["link"]] %||% family$name,
    identity = list(link = identity, inverse = identity, slope = function(x) 1),
    log = list(link = log, inverse = rate, slope = rate),
    logit = chances(stats::qlogis, stats::plogis, stats::dlogis),
    probit = chances(stats::qnorm, stats::pnorm, stats::dnorm)
  )
}

# The outcome's mean at known latent values.
inverse_link <- function(family, latent) link_functions(family)$inverse(latent)

# The `link_functions()` that take away the bounds of `outcome_mean()`.
mean_link <- function(family) {
  link_functions(if (is.null(family$classes)) family else list(link = "logit"))
}

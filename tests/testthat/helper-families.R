# Rows with an outcome for each family, all from the latent function `truth`.
family_rows <- function(count, seed = 1) {
  withr::local_seed(seed)
  x <- stats::runif(count, 0, 6)
  truth <- sin(x)
  exposure <- stats::runif(count, 0.5, 4)
  trials <- sample(5:20, count, TRUE)
  noise <- function(sd) stats::rnorm(count, sd = sd)
  rows <- data.frame(
    x, truth, exposure, trials,
    events = stats::rpois(count, exposure * exp(1 + truth)),
    days = stats::rnbinom(count, 3, mu = exp(1 + truth)),
    amount = stats::rgamma(count, 4, 4 / exp(truth)),
    spiky = truth + 0.1 * stats::rt(count, 2),
    uneven = truth + noise(0.02 * exp(0.65 * x)),
    successes = stats::rbinom(count, trials, stats::plogis(2 * truth)),
    hit = stats::rbinom(count, 1, stats::plogis(2 * truth + log(exposure))),
    grade = cut(
      2 * truth + stats::rlogis(count), c(-Inf, -1, 0, 1.5, Inf),
      c("poor", "fair", "good", "best"),
      ordered_result = TRUE
    ),
    near = truth + noise(0.2), far = 100 * cos(x) + noise(10)
  )
  events <- stats::rpois(count, 2 * exp(truth / 4))
  rows$claim <- stats::rgamma(count, 3 * events, scale = exp(0.75 * truth) / 6)
  rows
}

# A formula and a family for each of those outcomes.
family_ways <- list(
  poisson = list(events ~ x + offset(log(exposure)), stats::poisson()),
  negbin = list(days ~ x, family_negbin()),
  gamma = list(amount ~ x, stats::Gamma("log")),
  student = list(spiky ~ x, family_student()),
  varying = list(uneven ~ x, family_varying_noise()),
  trials = list(cbind(successes, trials - successes) ~ x, stats::binomial()),
  binary = list(hit ~ x + offset(log(exposure)), stats::binomial()),
  ordinal = list(grade ~ x, family_ordinal()),
  several = list(cbind(near, far) ~ x, NULL),
  tweedie = list(claim ~ x, family_tweedie()),
  censored = list(
    survival::Surv(pmax(near, -0.5), near > -0.5, type = "left") ~ x, NULL
  )
)

family_models <- list(
  rvm = rvm, exact = gaussian_process,
  inducing = function(...) gaussian_process(..., inducing = 12)
)

fit_way <- function(model, way, data, ...) {
  family_models[[model]](
    family_ways[[way]][[1]], data,
    family = family_ways[[way]][[2]], ...
  )
}

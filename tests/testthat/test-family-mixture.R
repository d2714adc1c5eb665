# Each family with its parameters, and R's own functions for a known mean.
mixed_laws <- list(
  poisson = list(
    family = poisson(), inverse = exp, d = dpois, p = ppois, q = qpois
  ),
  negbin = list(
    family = family_negbin(1.5), inverse = exp,
    d = function(y, mean) dnbinom(y, 1.5, mu = mean),
    p = function(y, mean) pnbinom(y, 1.5, mu = mean),
    q = function(p, mean) qnbinom(p, 1.5, mu = mean)
  ),
  gamma = list(
    family = Gamma("log"), parameters = 0.8, inverse = exp,
    d = function(y, mean) dgamma(y, 0.8, 0.8 / mean),
    p = function(y, mean) pgamma(y, 0.8, 0.8 / mean),
    q = function(p, mean) qgamma(p, 0.8, 0.8 / mean)
  ),
  student = list(
    family = family_student(), parameters = c(0.05, 2), inverse = identity,
    d = function(y, mean) dt((y - mean) / 0.05, 2) / 0.05,
    p = function(y, mean) pt((y - mean) / 0.05, 2),
    q = function(p, mean) mean + 0.05 * qt(p, 2)
  ),
  binomial = list(
    family = binomial(), trials = 400, inverse = plogis,
    d = function(y, mean) dbinom(y, 400, mean),
    p = function(y, mean) pbinom(y, 400, mean),
    q = function(p, mean) qbinom(p, 400, mean)
  )
)

expect_quantile <- function(family, y, probability, cdf) {
  if (family$discrete) {
    expect_identical(y, round(y))
    expect_true(all(cdf(y) >= probability & cdf(y - 1) < probability))
  } else {
    expect_close(cdf(y), rep(probability, length(y)), 1e-5)
  }
}

for (name in names(mixed_laws)) {
  law <- mixed_laws[[name]]
  family <- as_family(law$family, NULL, learned_parameter)
  family$parameters[] <- law$parameters %||% family$parameters
  means <- c(-3, 0.4, 2, 6)
  latent_of <- function(sd) {
    list(
      mean = cbind(means), variance = cbind(0 * means + sd^2),
      trials = rep(law$trials, 4)
    )
  }
  # A plain sum over a very fine grid.
  averaged <- function(of, y, sd) {
    z <- seq(-9, 9, by = 1e-3)
    mapply(function(y, mean) {
      sum(of(y, law$inverse(mean + sd * z)) * dnorm(z)) * 1e-3
    }, y, means)
  }

  test_that(paste(name, "has R's quantiles at a known latent value"), {
    for (probability in c(0.025, 0.5, 0.99)) {
      expect_close(
        mixed_quantile(family, latent_of(0), probability),
        law$q(probability, law$inverse(means))
      )
    }
  })

  for (sd in c(0.02, 2)) {
    latent <- latent_of(sd)
    test_that(paste(name, "averages R's density over a latent sd of", sd), {
      for (probability in c(0.025, 0.9)) {
        y <- mixed_quantile(family, latent, probability)
        cdf <- function(y) averaged(law$p, y, sd)
        expect_close(mixed_cdf(family, latent, y), cdf(y), 1e-5)
        expect_close(
          mixed_log_density(family, latent, y), log(averaged(law$d, y, sd)),
          1e-5
        )
        expect_quantile(family, y, probability, cdf)
      }
    })
  }
}

test_that("a surprising count owes its density to the normal's far tail", {
  family <- as_family(poisson(), NULL, learned_parameter)
  latent <- list(mean = cbind(c(10, 12)), variance = cbind(c(0.01, 1)))
  y <- c(round(exp(12)), 0)
  f <- seq(-5, 13, by = 1e-4)
  expected <- mapply(function(y, mean, sd) {
    log(1e-4 * sum(dpois(y, exp(f)) * dnorm(f, mean, sd)))
  }, y, c(10, 12), c(0.1, 1))
  expect_close(log_density(family, latent, y), expected, 1e-6)
})

test_that("a far outlier has the density of the likelier of its two modes", {
  family <- as_family(family_student(), NULL, learned_parameter)
  f <- seq(-10, 30, by = 2e-4)
  latent <- list(mean = cbind(0), variance = cbind(1))
  for (df in c(3, 30)) {
    family$parameters[] <- c(0.002, df)
    expected <- log(sum(dt((15 - f) / 0.002, df) * dnorm(f)) / 10)
    expect_close(log_density(family, latent, 15), expected, 1e-5)
  }
})

test_that("impossible outcomes have no density, and no warning", {
  latent <- list(mean = cbind(c(1, 1, 1)), variance = cbind(c(1, 1, 1)))
  density <- function(family, y) {
    family <- as_family(family, NULL, learned_parameter)
    family$parameters[] <- 0.5
    expect_no_warning(found <- log_density(family, latent, y))
    found
  }
  expect_identical(density(poisson(), c(-1, 0.5, Inf)), rep(-Inf, 3))
  expect_identical(density(Gamma("log"), c(-1, 0, Inf)), rep(-Inf, 3))
})

test_that("the search for a count ends at the quantile, whatever its guess", {
  withr::local_seed(1)
  means <- exp(runif(200, -4, 20))
  cdf <- function(y, rows) ppois(y, means[rows])
  for (probability in list(0.025, runif(200))) {
    truth <- qpois(probability, means)
    for (guess in list(NA, truth, truth + 3, 0 * truth, 1e6 * truth)) {
      found <- count_quantile(
        cdf, probability, rep(-1, 200), 50 + 2 * ceiling(means), guess
      )
      expect_equal(found, truth)
    }
  }
})

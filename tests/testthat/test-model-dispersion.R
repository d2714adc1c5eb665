# Counts and trials about one latent curve, each row with a noise of its own.
spread_rows <- function(count, sd, seed = 1) {
  withr::local_seed(seed)
  x <- runif(count, 0, 4)
  latent <- cos(2 * x) + rnorm(count, sd = sd)
  hits <- rbinom(count, 60, plogis(latent))
  data.frame(
    x, hits,
    truth = cos(2 * x), events = rpois(count, 80 * exp(latent - sd^2 / 2))
  )
}

for (model in c("rvm", "gaussian_process")) {
  fit_to <- get(model)
  new <- spread_rows(400, 0.6, seed = 2)
  inside <- function(fit, y) {
    band <- predict(fit, new, interval = "prediction")
    mean(band[, "lwr"] <= y & y <= band[, "upr"])
  }

  test_that(paste(model, "does not follow the extra spread of counts"), {
    expect_message(
      fit <- fit_to(events ~ x, spread_rows(150, 0.6), family = poisson),
      "negative binomial",
      class = "bayeskern_message_dispersion"
    )
    errors <- log(predict(fit, new) / 80) - new$truth
    expect_lt(sqrt(mean(errors^2)), 0.2)
    expect_lt(abs(inside(fit, new$events) - 0.95), 0.04)
    expect_identical(family(fit)$size, hyperparameters(fit)[["size"]])
  })

  test_that(paste(model, "does not follow that of trials"), {
    rows <- spread_rows(150, 0.6)
    expect_message(
      fit <- fit_to(cbind(hits, 60 - hits) ~ x, rows, family = binomial),
      "beta-binomial",
      class = "bayeskern_message_dispersion"
    )
    expect_lt(sqrt(mean((qlogis(predict(fit, new)) - new$truth)^2)), 0.2)
    expect_lt(abs(inside(fit, new$hits / 60) - 0.95), 0.04)
    again <- fit_to(cbind(hits, 60 - hits) ~ x, rows, family = family(fit))
    expect_equal(predict(again, new), predict(fit, new), tolerance = 0.02)
  })

  test_that(paste(model, "leaves outcomes without extra spread as they are"), {
    rows <- spread_rows(60, 0)
    counts <- expect_silent(fit_to(events ~ x, rows, family = poisson))
    expect_identical(family(counts)$family, "poisson")
    trials <- fit_to(cbind(hits, 60 - hits) ~ x, rows, family = binomial)
    expect_identical(family(trials)$family, "binomial")
  })

  test_that(paste(model, "does not rule out a rate that no row could show"), {
    withr::local_seed(3)
    rows <- data.frame(day = 2 * 1:60, people = 1000)
    rate <- 1e-5 + 0.5 * exp(-((rows$day - 20) / 6)^2)
    rows$cases <- rpois(60, rows$people * rate)
    quiet <- transform(rows[30:60, ], people = 5000)
    counts <- fit_to(cases ~ day + offset(log(people)), rows, family = poisson)
    limits <- predict(counts, quiet, interval = "confidence")
    expect_true(all(limits[, "upr"] > 5000 * 1e-5 & limits[, "upr"] < 20))
    expect_lt(max(predict(counts, quiet, interval = "prediction")), 20)
    band <- partial_effects(counts, "day", at = list(day = 70:75))
    expect_gt(min(band$upr), 1000 * 1e-5)
    well <- fit_to(cbind(people - cases, cases) ~ day, rows, family = binomial)
    limits <- predict(well, quiet, interval = "confidence")
    expect_true(all(limits[, "lwr"] < 1 - 1e-5 & limits[, "lwr"] > 0.99))
  })
}

test_that("a sample of the rows gives the verdict of them all", {
  for (sd in c(0, 0.3)) {
    # The second number of inducing inputs is more than the sample has rows.
    for (inducing in c(10, 70)) {
      fit <- with_constant("dispersion_rows", 60, suppressMessages(
        gaussian_process(
          events ~ x, spread_rows(150, sd), kern_rbf(0.7, 1),
          family = poisson, inducing = inducing
        )
      ))
      expect_identical(family(fit)$family, if (sd > 0) "negbin" else "poisson")
      expect_identical(nobs(fit), 150L)
    }
  }
})

test_that("a GLM and the textbook's model keep their family, and warn", {
  rows <- spread_rows(40, 0.6)
  for (way in list(
    list(basis = basis_polynomial(4)), list(scale = FALSE, intercept = FALSE)
  )) {
    expect_warning(
      fit <- do.call(rvm, c(list(events ~ x, rows, family = poisson), way)),
      "negbin",
      class = "bayeskern_warning_dispersion"
    )
    expect_identical(family(fit)$family, "poisson")
  }
})

test_that("the beta-binomial's distribution function adds up its density", {
  for (size in c(0.4, 12, 5000)) {
    family <- as_family(family_choice("betabinomial", "logit"), NULL, NULL)
    family$parameters[] <- size
    for (trials in c(1, 7, 180, 3000)) {
      y <- -1:(trials + 1)
      law <- outcome_distribution(family, rep(0.3, length(y)), trials)
      sums <- cumsum(exp(law$log_density(y)))
      exact <- trials < 2 * most_summed_terms
      expect_lt(max(abs(law$cdf(y) - sums)), if (exact) 1e-9 else 3e-3)
      expect_equal(law$quantile(0.8)[1], y[which(law$cdf(y) >= 0.8)[1]])
    }
  }
})

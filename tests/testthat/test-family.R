# The contract that every family keeps. A new family adds an outcome here, with
# its log density at known latent values, written in plain R.
family_table <- list(
  gaussian = list(
    y = c(2.5, -1, 0.3, 4, 1.1, 0),
    log_density = function(y, latent, family) {
      dnorm(y, latent[, 1], family$parameters[["noise_sd"]], log = TRUE)
    }
  ),
  logit = list(
    y = factor(c(1, 2, 2, 1, 2, 1)), link = "logit",
    log_density = function(y, latent, family) {
      dbinom(as.integer(y) - 1, 1, plogis(latent[, 1]), log = TRUE)
    }
  ),
  probit = list(
    y = factor(c(1, 2, 2, 1, 2, 1)), link = "probit",
    log_density = function(y, latent, family) {
      dbinom(as.integer(y) - 1, 1, pnorm(latent[, 1]), log = TRUE)
    }
  ),
  softmax = list(
    y = factor(c(1, 3, 2, 1, 3, 2)), link = "logit",
    log_density = function(y, latent, family) {
      latent[cbind(seq_along(y), y)] - log(rowSums(exp(latent)))
    }
  ),
  poisson = list(
    y = c(0, 3, 1, 0, 7, 2), family = poisson(),
    log_density = function(y, latent, family) dpois(y, exp(latent[, 1]), TRUE)
  ),
  negbin = list(
    y = c(0, 3, 1, 0, 40, 2), family = family_negbin(), parameters = 2.5,
    log_density = function(y, latent, family) {
      dnbinom(y, 2.5, mu = exp(latent[, 1]), log = TRUE)
    }
  ),
  gamma = list(
    y = c(0.2, 3, 1, 0.5, 7, 2), family = Gamma("log"), parameters = 3,
    log_density = function(y, latent, family) {
      dgamma(y, 3, 3 / exp(latent[, 1]), log = TRUE)
    }
  ),
  student = list(
    y = c(2.5, -1, 0.3, 14, 1.1, 0), family = family_student(),
    parameters = c(0.7, 5),
    log_density = function(y, latent, family) {
      dt((y - latent[, 1]) / 0.7, 5, log = TRUE) - log(0.7)
    }
  ),
  binomial = list(
    y = c(0, 3, 1, 5, 4, 2) / 5, trials = 5, family = binomial("probit"),
    log_density = function(y, latent, family) {
      dbinom(round(5 * y), 5, pnorm(latent[, 1]), TRUE)
    }
  ),
  betabinomial = list(
    y = c(0, 30, 1, 50, 44, 20) / 50, trials = 50, family = "betabinomial",
    parameters = 6,
    log_density = function(y, latent, family) {
      # Polya's urn: draw all the successes, and then all the failures.
      successes <- round(50 * y)
      share <- plogis(latent[, 1])
      logs <- lchoose(50, successes)
      for (k in 0:49) {
        balls <- ifelse(
          k < successes, 6 * share + k, 6 * (1 - share) + k - successes
        )
        logs <- logs + log(balls / (6 + k))
      }
      logs
    }
  ),
  ordinal = list(
    y = ordered(c(1, 3, 2, 4, 3, 2)), family = family_ordinal(),
    parameters = c(exp(-1), 0.8, 1.2),
    log_density = function(y, latent, family) {
      cuts <- c(-Inf, -1, -0.2, 1, Inf)
      below <- function(k) plogis(cuts[k] - latent[, 1])
      log(below(as.integer(y) + 1) - below(as.integer(y)))
    }
  )
)

# A family as a solver gets it, with its response and some latent values.
family_case <- function(entry) {
  withr::local_seed(1)
  named <- as_family(entry$family, NULL, learned_parameter)
  y <- entry$y
  if (!is.null(entry$trials)) y <- cbind(y, 1 - y) * entry$trials
  training <- stub_family_model(
    seq_along(entry$y), y, named,
    weights = rep(c(1, 2, 0.5), 2), intercept = FALSE
  )
  family <- choose_family(training, entry$link, named = named)
  response <- encode_response(family, training$response)
  response$family$parameters[] <- entry$parameters %||% 0.7
  latent <- matrix(rnorm(length(entry$y) * family$outputs), length(entry$y))
  list(family = response$family, response = response, latent = latent)
}

# Central differences of a function of the latent values, by each of them. With
# `own`, the function has a value for each, and only that one is used.
latent_differences <- function(of, latent, own = TRUE, step = 1e-5) {
  vapply(seq_along(latent), function(at) {
    move <- replace(0 * latent, at, step)
    (of(latent + move) - of(latent - move))[if (own) at else 1] / (2 * step)
  }, 0)
}

for (name in names(family_table)) {
  entry <- family_table[[name]]
  case <- family_case(entry)
  family <- case$family
  latent <- case$latent
  with_variance <- function(mean, variance) {
    list(
      mean = mean, variance = 0 * mean + variance,
      trials = rep(entry$trials, nrow(mean))
    )
  }
  known <- with_variance(latent, 0)
  vague <- with_variance(latent, 0.4)
  draw <- function(mean) {
    y <- draw_outcomes(family, with_variance(mean, 0))
    if (is.matrix(y)) y[, 1] / rowSums(y) else y
  }
  core <- function(latent, response = case$response) {
    call_core(cpp_likelihood, response, latent)
  }

  test_that(paste(name, "is plain data, under its own name"), {
    expect_identical(family$name, name)
    expect_true(all(rapply(unclass(family), is.atomic)))
    expect_identical(core(latent)$conjugate, family$conjugate)
  })

  test_that(paste(name, "has the same density in R and in C++"), {
    expected <- entry$log_density(entry$y, latent, family)
    expect_close(log_density(family, known, entry$y), expected)
    expect_close(core(latent)$value, sum(case$response$weights * expected))
  })

  test_that(paste(name, "has the derivatives of its density"), {
    part <- function(name) function(latent) core(latent)[[name]]
    at <- core(latent)
    slope <- latent_differences(part("value"), latent, own = FALSE)
    expect_close(at$slope, slope, 1e-6)
    second <- latent_differences(part("slope"), latent)
    expect_close(at$clipped - at$curvature, second, 1e-6)
    skew <- call_core(cpp_likelihood_skew, case$response, latent)
    expect_lt(
      max(abs(skew - latent_differences(part("curvature"), latent))), 1e-6
    )
    expect_true(all(at$curvature >= 0))
  })

  test_that(paste(name, "stays finite far from the data"), {
    expect_true(all(is.finite(unlist(core(40 * latent)))))
  })

  test_that(paste(name, "predicts what it simulates"), {
    withr::local_seed(1)
    rows <- rep(seq_len(nrow(latent)), 10000)
    drawn <- latent[rows, , drop = FALSE]
    drawn[] <- rnorm(length(drawn), drawn, sqrt(0.4))
    y <- draw(drawn)
    averages <- rowsum(outcome_columns(family, y), rows) / 10000
    means <- outcome_mean(family, vague)
    expect_lt(max(abs(averages - means) / pmax(means, 1)), 0.04)
    densities <- exp(entry$log_density(entry$y[rows], drawn, family))
    expect_lt(max(abs(
      rowsum(densities, rows) / 10000 - exp(log_density(family, vague, entry$y))
    )), 0.02)
  })

  test_that(paste(name, "has intervals that nest about the mean"), {
    narrow <- mean_interval(family, vague, 0.5)
    wide <- mean_interval(family, vague, 0.99)
    expect_identical(wide$fit, outcome_mean(family, vague))
    expect_true(all(wide$lwr < narrow$lwr & narrow$lwr <= narrow$fit))
    expect_true(all(wide$upr >= narrow$upr & narrow$upr >= narrow$fit))
    expect_true(all(rowSums(wide$upr - narrow$upr) > 0))
  })

  test_that(paste(name, "scores the truth above its opposite"), {
    withr::local_seed(1)
    truth <- 2 * latent[rep(seq_len(nrow(latent)), 100), , drop = FALSE]
    y <- draw(truth)
    judge <- function(mean) {
      latent <- with_variance(mean, 0)
      rows <- held_out(family, latent, y, 0.9)
      rows[c("observed", "weight")] <- list(y, 1)
      c(
        loss = score_predictions(family, rows)[[1]],
        residual = mean(outcome_residuals(family, latent, y)^2)
      )
    }
    expect_true(all(judge(truth) < judge(-truth)))
    expect_length(outcome_strata(family, y), length(y))
  })

  if (name != "softmax") {
    test_that(paste(name, "has normal quantile residuals at the truth"), {
      withr::local_seed(1)
      truth <- latent[rep(seq_len(nrow(latent)), 500), , drop = FALSE]
      scores <- normal_scores(family, with_variance(truth, 0), draw(truth))
      expect_gt(ks.test(scores, "pnorm")$p.value, 0.001)
    })
  }

  test_that(paste(name, "refuses what does not suit it"), {
    expect_refusal(core(latent[-1, , drop = FALSE]), "latent", "core")
    case$response$y[1] <- NaN
    expect_refusal(core(latent, case$response), "outcome", "core")
  })
}

# The evidence of each method, at any values of a family's own parameters.
for (name in c("gaussian", "negbin", "gamma", "student", "ordinal")) {
  test_that(paste(name, "has the evidence's gradient by its parameters"), {
    case <- family_case(family_table[[name]])
    x <- cbind(x = seq(-1, 1, length.out = 6))
    kernel <- prepare_kernel(kern_rbf(0.8, 1.5), x)
    problem <- list(x = x, response = case$response)
    by_process <- lapply(case$family$inferences, function(inference) {
      function(values) {
        process <- as_process(list(
          kernel = kernel, intercept_variance = 1, inference = inference,
          parameters = values
        ))
        found <- infer_process(process, problem, "gradient")
        list(value = found$log_evidence, gradient = found$family_gradient)
      }
    })
    by_weights <- function(values) {
      case$response$family$parameters <- values
      design <- list(kernel = kernel, centres = x, intercept = TRUE)
      block <- list(columns = c(1L, 3L, 6L), alpha = 1:3 / 2, mean = double(3))
      found <- call_core(
        cpp_family_evidence, bind_design(design, x), case$response, list(block)
      )
      list(value = found$log_evidence, gradient = found$gradient)
    }
    values <- case$family$parameters
    for (evidence in c(by_process, if (name != "gaussian") by_weights)) {
      expected <- latent_differences(
        function(logs) evidence(exp(logs))$value, log(values), FALSE, 1e-3
      )
      expect_close(evidence(values)$gradient, expected, 1e-3)
    }
  })
}

test_that("a proportion counts as whole successes, despite rounding", {
  family <- as_family(binomial(), NULL, learned_parameter)
  latent <- list(mean = cbind(0), variance = cbind(0), trials = 49)
  expect_close(log_density(family, latent, 1 / 49), dbinom(1, 49, 0.5, TRUE))
})

test_that("an uncertain noise matters less beside a latent variance", {
  family <- gaussian_family(0, 1, list(value = 1, learned = FALSE))
  latent <- list(
    mean = cbind(c(0, 0)), variance = cbind(c(0, 3)),
    noise = 1, noise_freedom = 5
  )
  # By Satterthwaite's rule, (3 + 1)^2 / (1 / 5) is 80 degrees of freedom.
  expect_close(
    outcome_interval(family, latent, 0.9)[, "upr"], 1:2 * qt(0.95, c(5, 80))
  )
})

test_that("Student's start clips an outlier, and not the function's peaks", {
  values <- sin(1:100)
  clipped <- winsorised(c(values, 50), rep(1, 101))
  expect_identical(clipped[1:100], values)
  expect_lt(clipped[101], 2)
})

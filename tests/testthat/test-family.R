# The contract that every family keeps. A new family adds an outcome and a link
# here, with its log density at known latent values, written in plain R.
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
  )
)

# A family as a solver gets it, with its response and some latent values.
family_case <- function(entry) {
  withr::local_seed(1)
  training <- stub_model(
    seq_along(entry$y), entry$y,
    weights = rep(c(1, 2, 0.5), 2), intercept = FALSE
  )
  family <- choose_family(training, entry$link)
  response <- encode_response(family, training$response)
  response$family$parameters[] <- 0.7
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
  known <- list(mean = latent, variance = 0 * latent)
  vague <- list(mean = latent, variance = 0 * latent + 0.4)
  core <- function(latent, response = case$response) {
    call_core(cpp_likelihood, response, latent)
  }

  test_that(paste(name, "is plain data, under its own name"), {
    expect_identical(family$name, name)
    expect_true(all(vapply(family, is.atomic, NA)))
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
    expect_close(at$curvature, -latent_differences(part("slope"), latent), 1e-6)
    expect_lt(
      max(abs(at$skew - latent_differences(part("curvature"), latent))), 1e-6
    )
    expect_true(all(at$curvature >= 0))
    by_parameter <- latent_differences(function(logs) {
      case$response$family$parameters[] <- exp(logs)
      core(latent, case$response)$value
    }, log(family$parameters), FALSE)
    expect_equal(at$family_gradient, by_parameter, tolerance = 1e-6)
  })

  test_that(paste(name, "stays finite far from the data"), {
    expect_true(all(is.finite(unlist(core(40 * latent)))))
  })

  test_that(paste(name, "predicts what it simulates"), {
    withr::local_seed(1)
    rows <- rep(seq_len(nrow(latent)), 10000)
    drawn <- latent[rows, , drop = FALSE]
    drawn[] <- rnorm(length(drawn), drawn, sqrt(0.4))
    y <- draw_outcomes(family, list(mean = drawn))
    averages <- rowsum(outcome_columns(family, y), rows) / 10000
    expect_lt(max(abs(averages - outcome_mean(family, vague))), 0.04)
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
    expect_true(all(wide$upr > narrow$upr & narrow$upr >= narrow$fit))
  })

  test_that(paste(name, "scores the truth above its opposite"), {
    withr::local_seed(1)
    truth <- 2 * latent[rep(seq_len(nrow(latent)), 100), , drop = FALSE]
    y <- draw_outcomes(family, list(mean = truth))
    judge <- function(mean) {
      latent <- list(mean = mean, variance = 0 * mean)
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

  test_that(paste(name, "refuses what does not suit it"), {
    expect_refusal(core(latent[-1, , drop = FALSE]), "latent", "core")
    case$response$y[1] <- NaN
    expect_refusal(core(latent, case$response), "outcome", "core")
  })
}

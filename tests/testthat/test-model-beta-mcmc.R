skip_if_not_installed("posterior")

test_that("the sampled density and its gradient follow the definition", {
  withr::local_seed(1)
  priors <- list(gamma = c(0.3, 0.8), mu = c(-0.5, 1.5), sigma = 0.7)
  for (classes in list(c("no", "yes"), c("low", "mid", "high"))) {
    d <- beta_data(if (length(classes) == 2) 23 else 140, classes)
    d <- d[order(d$y), ]
    counts <- rep_len(1:3, nrow(d))
    weighting <- stats::setNames(seq_along(classes), classes)
    fit <- quick_mcmc(
      y ~ ., d, kern_rbf(variance = 2), weighting / 2,
      weights = counts, class_weights = weighting, scale = FALSE,
      control = mcmc_control(1, 1, 1, priors)
    )
    class <- as.integer(d$y)
    powers <- counts * class / weighted.mean(class, counts)
    leading <- 1 + 2 * length(classes)
    reference <- function(u) {
      mu <- -0.5 + 1.5 * u[1 + class]
      s <- exp(mu + 0.7 * u[1 + length(classes) + class] * u[-(1:leading)])
      shapes <- reference_shapes(
        d, d, (2 * exp(0.3 + 0.8 * u[1]))^-0.5, weighting / 2, weighting,
        2 * counts * s, loo = TRUE
      )
      own <- shapes[cbind(seq_along(class), class)] / rowSums(shapes)
      sum(powers * log(own)) - sum(u^2) / 2
    }
    u <- rnorm(leading + nrow(d))
    result <- call_core(cpp_beta_density, new_hierarchy(fit), u)
    expect_equal(result$value, reference(u))
    slopes <- vapply(seq_along(u), function(i) {
      step <- 1e-5 * (seq_along(u) == i)
      (reference(u + step) - reference(u - step)) / 2e-5
    }, 0)
    expect_equal(result$gradient, slopes, tolerance = 1e-6)
  }
})

test_that("where the labels say nothing, the draws follow the priors", {
  d <- transform(beta_data(8), a = 1e6 * (1:8))
  priors <- list(gamma = c(1, 0.5), mu = c(-1, 2), sigma = 3)
  fit <- quick_mcmc(
    y ~ ., d, scale = FALSE, control = mcmc_control(4, 200, 4000, priors)
  )
  draws <- posterior::as_draws_df(fit)
  uniform <- cbind(
    plnorm(draws$gamma, 1, 0.5), pnorm(draws$`mu[no]`, -1, 2),
    2 * pnorm(draws$`sigma[yes]`, 0, 3) - 1
  )
  levels <- c(0.025, 0.25, 0.5, 0.75, 0.975)
  expect_lt(max(abs(apply(uniform, 2, quantile, levels) - levels)), 0.02)
  expect_true(converged(fit))
})

test_that("the posterior is that of JAGS, within Monte Carlo error", {
  skip_if_not_installed("rjags")
  d <- beta_data(14, seed = 3)
  x <- as.matrix(d[1:2])
  new <- cbind(a = c(-1, 0.5, 1.5), b = c(0, 1, -1))
  priors <- list(gamma = c(-0.5, 1), mu = c(0.5, 1), sigma = 1.2)
  fit <- quick_mcmc(
    x, d$y, prior = c(1, 0.5), scale = FALSE,
    control = mcmc_control(4, 300, 2500, priors)
  )
  expect_true(converged(fit))
  theirs <- posterior::as_draws_array(rjags::coda.samples(
    jags_beta(x, d$y, new, priors, c(1, 0.5)),
    c("gamma", "mu", "sigma", "prob", "theta"), 4000, progress.bar = "none"
  ))
  ours <- posterior::as_draws(fit, newdata = new)
  pairs <- cbind(
    c(names(coef(fit)), sprintf("prob[%d,yes]", 1:3)),
    c("gamma", "mu[1]", "mu[2]", "sigma[1]", "sigma[2]",
      sprintf("prob[%d]", 1:3))
  )
  for (pair in asplit(pairs, 1)) {
    a <- posterior::extract_variable_matrix(ours, pair[1])
    b <- posterior::extract_variable_matrix(theirs, pair[2])
    error <- function(of) sqrt(of(a)^2 + of(b)^2)
    expect_lt(abs(mean(a) - mean(b)), 4 * error(posterior::mcse_mean))
    expect_lt(abs(sd(a) - sd(b)), 4 * error(posterior::mcse_sd))
  }
  band <- predict(fit, new, "prob", interval = "confidence", level = 0.8)
  theta <- matrix(theirs[, , sprintf("theta[%d]", 1:3)], ncol = 3)
  expect_lt(max(abs(rowMeans(t(theta) < band$lwr[, 2]) - 0.1)), 0.025)
  expect_lt(max(abs(rowMeans(t(theta) < band$upr[, 2]) - 0.9)), 0.025)
})

test_that("set.seed() repeats a fit, which takes only its chains' seeds", {
  d <- beta_data(140)
  draws <- function(seed = 1, chains = 2) {
    control <- mcmc_control(chains, 4, 4)
    quick_mcmc(y ~ ., d, seed = seed, control = control)$draws
  }
  fit <- quick_mcmc(y ~ ., d, control = mcmc_control(2, 4, 4))
  expect_false(identical(fit$draws, draws(seed = 2)))
  expect_false(identical(fit$draws[, 1, ], fit$draws[, 2, ]))
  withr::with_options(
    list(bayeskern.threads = 1),
    expect_identical(draws(), fit$draws)
  )
  expect_identical(draws(chains = 1)[, 1, ], fit$draws[, 1, ])

  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  expected <- withr::with_preserve_seed({
    sample.int(.Machine$integer.max, 2)
    runif(1)
  })
  suppressWarnings(
    beta_classifier(y ~ ., d, inference = "mcmc", control = fit$control)
  )
  expect_identical(runif(1), expected)
})

test_that("chains on workers equal those run in turn", {
  skip_if_not_installed("future.apply")
  d <- beta_data(30)
  expected <- quick_mcmc(y ~ ., d)$draws
  before <- future::plan("multisession", workers = 2)
  withr::defer(future::plan(before))
  expect_identical(quick_mcmc(y ~ ., d)$draws, expected)
})

test_that("progress is reported, and a handler cannot rewind a chain", {
  d <- beta_data(30)
  loud <- mcmc_control(2, 60, 40, verbose = TRUE)
  messages <- capture_messages(fit <- quick_mcmc(y ~ ., d, control = loud))
  expect_length(messages, 20)
  expect_match(messages[11], "Chain 2 of 2: iteration 10 of 100 \\(warm-up")
  expect_identical(fit$draws, quick_mcmc(y ~ ., d)$draws)
  drawn <- double()
  withCallingHandlers(
    quick_mcmc(y ~ ., d, control = loud),
    message = function(condition) {
      drawn <<- c(drawn, runif(1))
      invokeRestart("muffleMessage")
    }
  )
  seed <- withr::with_seed(1, sample.int(.Machine$integer.max, 1))
  expect_false(drawn[1] == withr::with_seed(seed, runif(1)))
})

test_that("a held kernel of any kind is used as it is", {
  d <- beta_data(30)
  kernel <- kern_matern(0.8, variance = 1) + kern_constant(0.1)
  fit <- quick_mcmc(y ~ ., d, kernel, scale = FALSE)
  expect_false("gamma" %in% names(coef(fit)))
  weights <- matrix(fit$draws[, , sprintf("weight[%d]", 1:30)], ncol = 30)
  gram <- kernel_matrix(kernel, d[1:2], d[1, 1:2])
  yes <- 1 + weights %*% (gram * (d$y == "yes"))
  expect_equal(
    predict(fit, d[1, ], "prob")[[2]], mean(yes / (2 + weights %*% gram))
  )
  given <- quick_mcmc(kernel_matrix(kernel, d[1:2]), d$y, kern_precomputed())
  expect_equal(predict(given, t(gram), "prob"), predict(fit, d[1, ], "prob"))
})

test_that("what MCMC cannot do is refused", {
  d <- beta_data(30)
  for (kernel in list(kern_matern(), kern_rbf(ard = TRUE), kern_linear())) {
    expect_error(quick_mcmc(y ~ ., d, kernel), class = "bayeskern_error_kernel")
  }
  with_priors <- function(...) mcmc_control(priors = list(...))
  expect_error(
    quick_mcmc(y ~ ., d, kern_rbf(1), control = with_priors(gamma = 1:2)),
    "held"
  )
  expect_error(
    quick_mcmc(y ~ ., d, control = with_priors(mu = c(1e4, 1))),
    class = "bayeskern_error_numerical"
  )
  expect_error(quick_mcmc(y ~ ., d, control = rvm_control()), "`control`")
  expect_error(
    add_observations(quick_mcmc(y ~ ., d), d),
    class = "bayeskern_error_unsupported"
  )
})

test_that("short chains warn, and say how short they fall", {
  withr::local_seed(1)
  expect_warning(
    fit <- beta_classifier(
      y ~ ., beta_data(30),
      inference = "mcmc", control = mcmc_control(2, 20, 30)
    ),
    "R-hat up to", class = "bayeskern_warning_convergence"
  )
  expect_false(converged(fit))
  expect_output(print(fit), "NOT converged")
  table <- summary(fit)$posterior
  expect_equal(table$rhat[1], posterior::rhat(fit$draws[, , "gamma"]))
})

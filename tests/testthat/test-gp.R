test_that("regression is the textbook's, in one panel of the factor or many", {
  for (count in c(30, 450)) {
    case <- gp_case(count = count)
    fit <- held_gp(case, noise_sd = 0.4)
    noisy <- gp_gram(case$x) + diag(0.16, count)
    cross <- gp_gram(case$new_x, case$x)
    expect_gp_posterior(fit, case, list(
      mean = cross %*% solve(noisy, case$y),
      cov = gp_gram(case$new_x) - cross %*% solve(noisy, t(cross))
    ))
    expect_close(log_evidence(fit), gp_log_density(case$y, noisy))
    expect_close(
      effective_parameters(fit), sum(diag(solve(noisy, gp_gram(case$x))))
    )
    expect_close(logLik(fit), sum(dnorm(residuals(fit), sd = 0.4, log = TRUE)))
    expect_identical(fit$jitter, 0)
  }
})

test_that("the evidence on Mauna Loa is the confirmed value", {
  kernel <- kern_rbf(67, 66^2) +
    kern_rbf(90, 2.4^2) * kern_periodic(1.3, period = 1) +
    kern_rational_quadratic(1.2, 0.66^2, shape = 0.78) +
    kern_rbf(1.6 / 12, 0.18^2)
  fit <- textbook(
    gaussian_process, c(time(co2)), c(co2) - mean(co2), kernel,
    noise_sd = 0.19
  )
  expect_lt(abs(log_evidence(fit) + 87.038307), 1e-5)
})

test_that("a linear kernel is Bayesian linear regression, weights and all", {
  case <- gp_case()
  weights <- rep(c(0.5, 1, 3), 10)
  fit <- held_gp(
    case,
    kernel = kern_linear(variance = 1 / 2.5), noise_sd = 0.7, weights = weights
  )
  linear <- textbook(
    bayes_lm, case$x, case$y,
    alpha = 2.5, noise_sd = 0.7, weights = weights
  )
  expect_gp_posterior(fit, case, posterior_function(linear, case$new_x))
  for (method in c(log_evidence, logLik, effective_parameters)) {
    expect_close(method(fit), method(linear))
  }
})

test_that("the mean is kernel ridge regression", {
  case <- gp_case()
  ridge <- textbook(
    kernel_ridge, case$x, case$y, kern_rbf(1.2),
    lambda = 0.4^2 / 3
  )
  fit <- held_gp(case, noise_sd = 0.4)
  expect_close(predict(fit, case$new_x), predict(ridge, case$new_x))
})

test_that("the intercept has the outcome's variance as its prior", {
  case <- gp_case()
  y <- case$y + 100
  fit <- gaussian_process(
    case$x, y, kern_rbf(1.2, 3),
    noise_sd = 0.4, scale = FALSE
  )
  noisy <- gp_gram(case$x) + mean((y - mean(y))^2) + diag(0.16, 30)
  expect_close(log_evidence(fit), gp_log_density(y - mean(y), noisy))
})

test_that("data without noise are interpolated, and the jitter is reported", {
  x <- c(seq(0, 5, length.out = 60), 0, 1e-9)
  fit <- gaussian_process(x, sin(x), kern_rbf(1, 1), noise_sd = 0)
  expect_lt(max(abs(residuals(fit))), 1e-5)
  expect_true(fit$jitter > 0 && fit$jitter < 1e-9)
  expect_output(print(fit), "Jitter: +[0-9.e-]+ added to the noise")

  learned <- gaussian_process(x, sin(x))
  expect_lt(abs(predict(learned, 2.222) - sin(2.222)), 1e-4)
  expect_true(converged(learned))

  x <- c(1, 1, 2)
  expect_warning(
    clash <- gaussian_process(x, c(3, 5, 0), kern_rbf(1, 9), noise_sd = 0),
    "misses a row by 1",
    class = "bayeskern_warning_numerical"
  )
  expect_close(fitted(clash), c(4, 4, 0), 1e-4)
  expect_warning(add_observations(fit, 0, 1), "misses a row by 0.")
})

test_that("with everything held, one row is enough", {
  one <- function(x, y, ...) {
    textbook(gaussian_process, x, y, kern_rbf(0.4, 2), noise_sd = 0.3, ...)
  }
  fit <- expect_silent(one(0, 1))
  cross <- 2 * exp(-0.2^2 / (2 * 0.4^2))
  predicted <- predict(fit, 0.2, se.fit = TRUE)
  expect_close(predicted$fit, cross / 2.09)
  expect_close(predicted$se.fit^2, 2 - cross^2 / 2.09)
  expect_close(log_evidence(fit), dnorm(1, 0, sqrt(2.09), log = TRUE))
  expect_close(loo_predictions(fit), 0)
  expect_silent(textbook(gaussian_process, 0, 0, kern_rbf(1, 1), noise_sd = 0))
  expect_close(
    log_evidence(add_observations(fit, 1:2, 3:4)),
    log_evidence(one(0:2, c(1, 3, 4)))
  )

  refused <- function(code, text) {
    expect_error(code, text, class = "bayeskern_error_rows")
  }
  refused(one(double(), double()), "draw_functions")
  refused(textbook(gaussian_process, 0, 1, noise_sd = 1), "2 rows")
  refused(
    gaussian_process(0, 1, kern_rbf(1, 1), noise_sd = 1, scale = FALSE),
    "intercept = FALSE"
  )
  expect_error(one(0, factor("a")), class = "bayeskern_error_argument")
})

test_that("copies are only said to be ignored if something was learned", {
  twice <- rbind(mtcars, mtcars)
  expect_output(print(gaussian_process(mpg ~ qsec, twice)), "Duplicate rows")
  held <- gaussian_process(mpg ~ qsec, twice, kern_rbf(1, 9), noise_sd = 5)
  expect_no_match(capture_output(print(held)), "Duplicate rows")
})

test_that("a jitter that drowns the noise gives a warning", {
  expect_warning(
    textbook(
      gaussian_process, 1e7 + cars$speed, cars$dist, kern_linear(variance = 1),
      noise_sd = 1
    ),
    "jitter",
    class = "bayeskern_warning_numerical"
  )
  expect_warning(
    textbook(
      gaussian_process, 1:20, 1e6 + sin(1:20), kern_rbf(2, 1e12),
      noise_sd = 0.1
    ),
    "intercept = TRUE"
  )
})

test_that("Laplace's evidence on Ripley's data is the confirmed value", {
  fit <- textbook(
    gaussian_process, MASS::synth.tr[1:2], factor(MASS::synth.tr$yc),
    kern_rbf(0.5, 9)
  )
  expect_lt(abs(log_evidence(fit) + 83.788067), 1e-5)
})

test_that("Laplace's approximation is that of Newton's method", {
  weights <- rep(c(0.5, 1, 3), 6)
  for (link in c("logit", "probit")) {
    case <- gp_case(link, 18)
    fit <- held_gp(case, link = link, weights = weights)
    expected <- gp_laplace(case, link, weights)
    expect_gp_posterior(fit, case, expected, 1e-5)
    expect_close(log_evidence(fit), expected$log_evidence, 1e-6)
    expect_close(effective_parameters(fit), expected$effective_parameters, 1e-5)
  }
})

test_that("the softmax keeps the covariance between classes", {
  case <- gp_case("softmax", 18)
  weights <- rep(c(0.5, 1, 3), 6)
  fit <- held_gp(case, weights = weights)
  expected <- gp_laplace(case, "softmax", weights)
  expect_close(log_evidence(fit), expected$log_evidence)
  expect_close(effective_parameters(fit), expected$effective_parameters, 1e-6)
  latent <- latent_prediction(fit, case$new_x, "textbook")
  expect_close(latent$mean, expected$mean, 1e-6)
  expect_close(latent$variance, diag(expected$cov), 1e-6)
  expect_close(latent$covariance[, 1, 3], diag(expected$cov[1:5, 11:15]), 1e-6)
  roots <- do.call(rbind, latent_roots(fit, case$new_x, "textbook"))
  expect_close(tcrossprod(roots), expected$cov, 1e-6)
})

test_that("expectation propagation reaches the sequential fixed point", {
  for (link in c("logit", "probit")) {
    case <- gp_case(link, 12)
    fit <- held_gp(case, link = link, inference = "ep")
    expect_gp_posterior(fit, case, gp_ep(case, link), 1e-5)
  }
})

test_that("in expectation propagation a whole weight is that many sites", {
  case <- gp_case("probit", 12)
  counts <- rep(1:3, 4)
  apart <- case
  apart$x <- case$x[rep(1:12, counts), ] + 1e-9 * (1:24)
  apart$y <- rep(case$y, counts)
  weighted <- held_gp(case, inference = "ep", weights = counts)
  repeated <- held_gp(apart, inference = "ep")
  expect_gp_posterior(
    weighted, case, posterior_function(repeated, case$new_x), 1e-5
  )
  expect_close(log_evidence(weighted), log_evidence(repeated))
})

test_that("the variational posterior maximises the bound", {
  weights <- c(0.5, 1, 3, 1, 2)
  for (link in c("logit", "probit")) {
    case <- gp_case(link, 5)
    fit <- held_gp(
      case,
      link = link, inference = "variational", weights = weights
    )
    expected <- gp_variational(case, link, weights)
    expect_gp_posterior(fit, case, expected, 1e-4)
    expect_close(log_evidence(fit), expected$log_evidence)
  }
})

test_that("for the softmax it maximises the tilted bound, below the evidence", {
  case <- gp_case("softmax", 6, seed = 3)
  case$y <- factor(rep(1:3, 2))
  weights <- c(0.5, 1, 3, 1, 2, 1)
  fit <- held_gp(case, inference = "variational", weights = weights)
  root <- t(chol(gp_gram(case$x)))
  own <- cbind(1:6, case$y)
  # The optimal covariance is (K^-1 + diagonal)^-1 (Opper and Archambeau).
  bound <- function(values) {
    parts <- array(values, c(6, 3, 3))
    spreads <- apply(exp(parts[, , 2]), 2, simplify = FALSE, function(sites) {
      solve(diag(6) + crossprod(root, sites * root))
    })
    means <- root %*% parts[, , 1]
    variances <- sapply(spreads, function(s) rowSums(root %*% s * root))
    tilts <- parts[, , 3]
    log_sum <- rowSums(tilts^2 * variances) / 2 +
      log(rowSums(exp(means + (0.5 - tilts) * variances)))
    divergences <- sapply(spreads, function(s) sum(diag(s)) - log(det(s)) - 6)
    sum(weights * (means[own] - log_sum)) -
      (sum(parts[, , 1]^2) + sum(divergences)) / 2
  }
  best <- nlminb(double(54), function(values) -bound(values))
  expect_close(log_evidence(fit), -best$objective, 1e-6)
  means <- root %*% matrix(best$par, 6)[, 1:3]
  expect_close(predict(fit, type = "latent"), means, 1e-3)

  withr::local_seed(1)
  likelihoods <- replicate(20000, {
    odds <- exp(root %*% matrix(rnorm(18), 6))
    prod((odds[own] / rowSums(odds))^weights)
  })
  expect_lt(log_evidence(fit), log(mean(likelihoods)) - 0.1)
})

test_that("on six points EP is near the evidence, and the bound is below it", {
  withr::local_seed(1)
  normals <- matrix(rnorm(6 * 2e5), 6)
  for (link in c("logit", "probit")) {
    case <- gp_case(link, 6)
    fit <- function(method) {
      held_gp(case, kernel = kern_rbf(1.2, 9), link = link, inference = method)
    }
    # Importance sampling is unbiased under any proposal.
    proposal <- posterior_function(fit("ep"))
    root <- 1.1 * t(chol(proposal$cov))
    latent <- proposal$mean + root %*% normals
    prior <- t(chol(gp_gram(case$x, variance = 9)))
    margins <- latent * (2 * as.integer(case$y) - 3)
    ratios <- prod(diag(root) / diag(prior)) * exp(colSums(
      gp_link(link)(margins, log = TRUE) +
        (normals^2 - forwardsolve(prior, latent)^2) / 2
    ))
    error <- 4 * sd(ratios) / mean(ratios) / sqrt(2e5)
    exact <- log(mean(ratios))
    expect_lt(abs(log_evidence(fit("ep")) - exact), 0.05 - error)
    expect_lt(log_evidence(fit("variational")), exact - error)
  }
})

test_that("a huge variance on separable classes still converges", {
  case <- gp_case("logit", 60)
  case$y <- factor(case$x[, 1] > 0)
  for (inference in c("laplace", "ep", "variational")) {
    for (link in c("logit", "probit")) {
      fit <- held_gp(
        case,
        kernel = kern_rbf(3, 1e5), link = link, inference = inference
      )
      expect_true(converged(fit))
      expect_identical(unname(fitted(fit)), case$y)
    }
  }
})

test_that("class weights move every approximation towards the rare class", {
  case <- gp_case("logit", 120)
  rare <- case$y == "FALSE" | seq_len(120) %% 6 == 0
  case[c("x", "y")] <- list(case$x[rare, ], case$y[rare])
  balanced <- c(length(case$y) / (2 * table(case$y)))[case$y]
  for (inference in c("laplace", "ep", "variational")) {
    chance <- function(...) {
      predict(held_gp(case, inference = inference, ...), case$x, "prob")[, 2]
    }
    weighted <- chance(class_weights = "balanced")
    expect_close(weighted, chance(weights = unname(balanced)))
    expect_gt(mean(weighted), mean(chance()) + 0.05)
  }
})

test_that("combinations that are not offered are refused", {
  three <- gp_case("softmax")
  two <- gp_case("logit")
  numbers <- gp_case()
  expect_refusal(held_gp(three, inference = "ep"), "laplace", "unsupported")
  expect_refusal(held_gp(three, link = "probit"), "two classes")
  expect_refusal(
    held_gp(two, inducing = 5, inference = "ep"), "variational", "unsupported"
  )
  expect_refusal(held_gp(two, noise_sd = 1), "noise_sd")
  expect_refusal(held_gp(two, inference = "mcmc"), "inference")
  expect_refusal(held_gp(numbers, inference = "ep"), "exact", "unsupported")
  expect_refusal(
    held_gp(numbers, inducing = 5, noise_sd = 0), "above 0", "unsupported"
  )
  expect_refusal(held_gp(numbers, inducing = 2.5), "inducing")
  expect_refusal(held_gp(numbers, control = rvm_control()), "gp_control")
  expect_refusal(gp_control(restarts = -1), "restarts")
  expect_refusal(coef(held_gp(two)), "weights", "unsupported")
  expect_refusal(
    gaussian_process(1:2e5, sin(1:2e5), neighbours = Inf), "`inducing`",
    "memory"
  )
})

test_that("threads do not change a fit, and R's generator is left alone", {
  withr::local_seed(1)
  seed <- .Random.seed
  for (task in c("regression", "logit")) {
    case <- gp_case(task, 500)
    for (inducing in list(NULL, 20)) {
      fits <- lapply(1:2, function(threads) {
        withr::local_options(bayeskern.threads = threads)
        held_gp(case, kernel = kern_rbf(1.2), inducing = inducing)
      })
      expect_identical(fits[[1]], fits[[2]])
    }
  }
  expect_identical(.Random.seed, seed)
})

test_that("kernels on structured inputs work, also through inducing inputs", {
  withr::local_seed(1)
  words <- replicate(60, paste(sample(letters[1:3], 12, TRUE), collapse = ""))
  y <- lengths(regmatches(words, gregexpr("ab", words))) + rnorm(60, sd = 0.1)
  for (inducing in list(NULL, 15)) {
    fit <- gaussian_process(
      words[1:45], y[1:45], kern_string(2),
      inducing = inducing
    )
    expect_gt(cor(predict(fit, words[46:60]), y[46:60]), 0.9)
    expect_true(all(predict(fit, words[46:60], se.fit = TRUE)$se.fit > 0))
  }
})

test_that("under huge weights EP's evidence stays a probability", {
  case <- gp_case("logit", 40)
  case$y <- factor(case$x[, 1] > 0)
  for (variance in 10^(2:5)) {
    evidence <- vapply(c("ep", "variational"), function(inference) {
      log_evidence(held_gp(
        case,
        kernel = kern_rbf(2, variance), inference = inference,
        weights = rep(1e6, 40)
      ))
    }, 0)
    expect_lt(evidence[["ep"]], 0)
    expect_gt(evidence[["ep"]], evidence[["variational"]] - 1)
  }
})

test_that("a noise that cannot be learned below its floor gives a warning", {
  case <- gp_case()
  case$y <- case$y + 1e7
  for (model in c(gaussian_process, rvm)) {
    warnings <- capture_warnings(textbook(model, case$x, case$y, kern_rbf(1e3)))
    expect_match(warnings, "smaller noise", all = FALSE)
  }
})

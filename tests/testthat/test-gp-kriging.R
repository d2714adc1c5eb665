# What a fit with neighbours answers.

mixed_rows <- function(count = 40, repeats = 0) {
  withr::local_seed(1)
  rows <- data.frame(a = runif(count), b = runif(count), g = c("p", "q"))
  rows[count + 1 - seq_len(repeats), ] <- rows[seq_len(repeats), ]
  signal <- sin(5 * rows$a) + rows$b + (rows$g == "p")
  noisy <- function() signal + rnorm(count, sd = 0.3)
  cbind(
    rows,
    w = sample(3, count, TRUE), p = runif(count, 0.5, 2), y = noisy(),
    y2 = -noisy(), count = rpois(count, exp(signal)), flag = noisy() > 1,
    class = cut(noisy(), 3),
    word = replicate(count, paste(sample(letters[1:4], 8, TRUE), collapse = ""))
  )
}

two_terms <- kern_rbf(1, 1.5, columns = "a") +
  kern_matern(2, 0.5, columns = c("b", "g"))

dense_twins <- alist(
  plain = gaussian_process(y ~ a + b + g, rows, two_terms, noise_sd = 0.2),
  weighted = gaussian_process(
    y ~ a + b + g + offset(p), rows, two_terms,
    noise_sd = 0.2, weights = w, precision = p
  ),
  basis = gaussian_process(
    y ~ a + b + g, rows, kern_rbf(1, 1, columns = "a"),
    noise_sd = 0.2, basis = basis_linear(c("b", "g"))
  ),
  several = gaussian_process(
    cbind(y, y2) ~ a + b + g, rows, two_terms, noise_sd = 0.2
  ),
  textbook = gaussian_process(
    y ~ a + b, rows, kern_rbf(0.4, 1),
    noise_sd = 0.2, scale = FALSE, intercept = FALSE
  ),
  words = gaussian_process(
    y ~ a + word, rows, noise_sd = 0.2,
    kern_string(2, variance = 0.1, columns = "word") +
      kern_rbf(1, 1, columns = "a")
  ),
  binary = gaussian_process(flag ~ a + b + g, rows, two_terms, weights = w),
  laplace = gaussian_process(
    flag ~ a + b + g, rows, two_terms, inference = "laplace"
  ),
  classes = gaussian_process(
    class ~ a + b + g, rows, two_terms, inference = "variational"
  ),
  counts = gaussian_process(
    count ~ a + b + g + offset(log(p)), rows, two_terms, family = poisson()
  )
)

kriging_answers <- function(fit, new, terms) {
  latent <- function(fit, type) predict(fit, new, type, se.fit = TRUE)[1:2]
  precision <- if (!is.null(fit$training$response$precision)) new$p
  list(
    evidence = c(log_evidence(fit)), likelihood = c(logLik(fit)),
    parameters = effective_parameters(fit), latent = latent(fit, "latent"),
    terms = if (terms) latent(fit, "terms"),
    joint = posterior_function(fit, new),
    left_out = loo_predictions(fit, "latent", se.fit = TRUE),
    weights = if_supported(list(coef(fit), vcov(fit))),
    effects = partial_effects(fit, "a", points = 2)[c("estimate", "lwr")],
    added = latent(add_observations(fit, new, precision = precision), "latent"),
    stripped = latent(strip_fit(fit), "latent")
  )
}

for (name in names(dense_twins)) {
  test_that(paste("with every row as a neighbour, all is exact:", name), {
    for (repeats in c(0, 8)) {
      rows <- mixed_rows(repeats = repeats)
      new <- transform(rows[11:15, ], a = a + 0.03)
      call <- dense_twins[[name]]
      dense <- eval(call)
      call[c("neighbours", "inducing")] <- list(50, if (repeats > 0) 5)
      fit <- eval(call)
      tolerance <- if (fit$family$conjugate) 1e-6 else 3e-3
      # Terms are centred on the distinct inputs, where dense ones count rows.
      expect_equal(
        kriging_answers(fit, new, repeats == 0),
        kriging_answers(dense, new, repeats == 0),
        tolerance = tolerance
      )
      expect_equal(
        predict(fit, new, "gradient", se.fit = TRUE),
        predict(dense, new, "gradient", se.fit = TRUE),
        tolerance = 3e-3
      )
    }
  })
}

test_that("the jitter of a huge variance is not counted beside the noise", {
  withr::local_seed(1)
  x <- matrix(runif(120), 60)
  y <- x[1:50, 1] - x[1:50, 2] + rnorm(50, sd = 0.01)
  # Its jitter is nine tenths of the noise's variance.
  kernel <- kern_rbf(5000, 9e6)
  errors <- lapply(c(Inf, 50), function(neighbours) {
    expect_warning(
      fit <- gaussian_process(
        x[1:50, ], y, kernel,
        noise_sd = 0.01, neighbours = neighbours
      ),
      "so wide"
    )
    predict(fit, x[51:60, ], se.fit = TRUE)$se.fit
  })
  expect_close(errors[[2]] / errors[[1]], rep(1, 10), 0.02)
})

test_that("a row's prediction does not depend on the other new rows", {
  case <- field_case(800, function(x) random_field(x, 0.2, 0.5), 0.2)
  for (inducing in list(NULL, 20)) {
    fit <- gaussian_process(case$x, case$y, neighbours = 8, inducing = inducing)
    at <- function(rows) {
      predict(fit, case$new_x[rows, , drop = FALSE], interval = "confidence")
    }
    rows <- c(1000, 3, 500)
    expect_close(at(1:1000)[rows, ], t(sapply(rows, at)), 1e-12)
    expect_identical(nrow(at(integer())), 0L)
  }
})

test_that("a precomputed kernel predicts the means of new rows", {
  case <- gp_case(count = 60)
  for (inducing in list(NULL, 5)) {
    fit <- gaussian_process(
      gp_gram(case$x), case$y, kern_precomputed(1),
      noise_sd = 0.3, neighbours = 20, inducing = inducing
    )
    twin <- gaussian_process(
      case$x, case$y, kern_rbf(1.2, 3), noise_sd = 0.3, scale = FALSE
    )
    expect_close(
      predict(fit, gp_gram(case$new_x, case$x)), predict(twin, case$new_x), 0.05
    )
    expect_identical(predict(fit), predict(fit, se.fit = TRUE)$fit)
  }
})

test_that("terms add up, and slopes do not jump with the neighbours", {
  truth <- function(x) sin(6 * x[, 1]) + 2 * x[, 2]^2
  case <- field_case(2600, truth, 0.1)
  kernel <- kern_rbf(columns = 1) + kern_rbf(columns = 2)
  anchors <- case$x[anchor_rows(rep(1, 2600)), 1]
  for (neighbours in list(NULL, 15)) {
    fit <- gaussian_process(case$x, case$y, kernel, neighbours = neighbours)
    terms <- predict(fit, case$new_x, "terms", se.fit = TRUE)
    whole <- rowSums(terms$fit) + attr(terms$fit, "constant")
    expect_close(whole, predict(fit, case$new_x), 1e-5)
    slopes <- predict(fit, case$new_x, "gradient", se.fit = TRUE)
    a <- case$new_x[, 1]
    errors <- list(
      term = terms$fit[, 1] - sin(6 * a) + mean(sin(6 * anchors)),
      slope = slopes$fit[, 1] - 6 * cos(6 * a)
    )
    expect_gt(mean(abs(errors$term) < 2 * terms$se.fit[, 1]), 0.85)
    expect_gt(mean(abs(errors$slope) < 2 * slopes$se.fit[, 1]), 0.85)
    # Neighbours alone are honest here, but only inducing inputs are precise.
    if (is.null(neighbours)) {
      expect_lt(sd(errors$term), 0.01)
      expect_lt(sd(errors$slope), 0.2)
    }
  }
})

test_that("joint draws have the covariance of the exact posterior", {
  case <- field_case(900, function(x) random_field(x, 0.2, 0.5), 0.3)
  fit_with <- function(...) {
    kernel <- kern_exponential(0.7, 1)
    gaussian_process(case$x, case$y, kernel, noise_sd = 0.3, ...)
  }
  new <- cbind(seq(0.8, 1.3, length.out = 150), 0.5)
  exact <- posterior_function(fit_with(), new)
  for (inducing in list(NULL, 30)) {
    fit <- fit_with(neighbours = 15, inducing = inducing)
    joint <- posterior_function(fit, new)
    expect_close(joint$cov, exact$cov, 0.06)
    expect_close(diag(joint$cov), predict(fit, new, se.fit = TRUE)$se.fit^2)
    draws <- withr::with_seed(1, draw_functions(fit, new, 4000))
    expect_close(cov(t(draws)), exact$cov, 0.1)
    expect_lt(max(abs(rowMeans(draws) - joint$mean)), 0.06)
  }
})

test_that("draws under a smooth kernel stay within their standard errors", {
  case <- field_case(2000, function(x) random_field(x, 0.1), 0.05)
  fit <- gaussian_process(case$x, case$y, neighbours = 30)
  grid <- unname(as.matrix(expand.grid(0:99 / 75, 0:99 / 99)))
  latent <- predict(fit, grid, se.fit = TRUE)
  draws <- withr::with_seed(1, draw_functions(fit, grid, 200))
  ratios <- sqrt(rowMeans((draws - latent$fit)^2)) / latent$se.fit
  expect_close(median(ratios), 1, 0.1)
  expect_lt(max(ratios), 1.6)
})

test_that("draws need no memory for pairs of rows, and a saved fit opens", {
  case <- field_case(6000, function(x) random_field(x, 0.2, 0.5), 0.3)
  withr::local_options(bayeskern.memory = 0.05)
  fit <- gaussian_process(case$x, case$y, kern_exponential())
  drawn <- withr::with_seed(1, simulate(fit, 2))
  expect_close(sd(drawn[[1]] - case$y), sqrt(2) * sigma(fit), 0.05)
  left_out <- sqrt(mean((loo_predictions(fit) - case$y)^2))
  expect_close(left_out, held_out_rmse(fit, case), 0.05)
  opened <- unserialize(serialize(fit, NULL))
  expect_identical(
    fit_answers(opened, case$new_x), fit_answers(fit, case$new_x)
  )
  fit$posterior$noise <- fit$posterior$noise[-1, , drop = FALSE]
  expect_refusal(predict(fit, case$new_x), "posterior", "damaged")
})

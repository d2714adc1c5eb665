# A wide model is solved in the span of its rows. Each test compares it with the
# same model solved on all its columns.

wide <- withr::with_seed(1, {
  x <- matrix(rnorm(60 * 130, 3, 2), 60)
  colnames(x) <- paste0("v", 1:130)
  y <- x[, 1] - x[, 2] + rnorm(60)
  list(x = x[1:40, ], y = y[1:40], new = x[41:60, ], new_y = y[41:60])
})

on_all_columns <- function(code) without_shortcut("is_wide", FALSE, code)

three_classes <- cut(wide$y, quantile(wide$y, 0:3 / 3), include.lowest = TRUE)

wide_models <- list(
  bayes_lm = function() bayes_lm(wide$x, wide$y),
  "bayes_lm without an intercept" = function() {
    bayes_lm(
      wide$x, wide$y,
      alpha = 2, noise_sd = 1, scale = FALSE, intercept = FALSE
    )
  },
  "bayes_lm with a prior mean" = function() {
    bayes_lm(wide$x, wide$y, prior_mean = c(1, 1, -1, double(128)))
  },
  "bayes_lm with repeats and weights" = function() {
    rows <- c(1:40, 1:5)
    bayes_lm(wide$x[rows, ], wide$y[rows], precision = rep(1:3, 15)[rows])
  },
  "bayes_lm with ARD" = function() bayes_lm(wide$x, wide$y, ard = TRUE),
  "bayes_lm on a basis" = function() {
    bayes_lm(wide$x, wide$y, basis_polynomial(2, columns = 1:15))
  },
  "bayes_lm with more rows" = function() {
    add_observations(bayes_lm(wide$x, wide$y), wide$new[1:9, ], wide$new_y[1:9])
  },
  ridge = function() penalized_lm(wide$x, wide$y),
  bayes_logit = function() bayes_logit(wide$x, wide$y > 0),
  "bayes_logit with ARD" = function() {
    bayes_logit(wide$x, wide$y > 0, ard = TRUE)
  },
  softmax = function() bayes_logit(wide$x, three_classes),
  "softmax with ARD" = function() bayes_logit(wide$x, three_classes, ard = TRUE)
)

wide_answers <- function(fit) {
  by_variance <- lapply(c("calibrated", "textbook"), function(variance) {
    roots <- latent_roots(fit, wide$new / 3, variance)
    c(latent_prediction(fit, wide$new / 3, variance), lapply(roots, tcrossprod))
  })
  has_path <- any(c("alpha", "lambda") %in% names(hyperparameters(fit)))
  list(
    coef(fit), vcov(fit), confint(fit), generics::glance(fit), by_variance,
    if (has_path) coef_path(fit, c(3, 30))
  )
}

for (name in names(wide_models)) {
  test_that(paste("a wide", name, "is the one on all its columns"), {
    fit <- wide_models[[name]]()
    on_all_columns({
      dense <- wide_models[[name]]()
      expected <- wide_answers(dense)
    })
    expect_false(is.null(fit$span))
    expect_null(dense$span)
    expect_equal(wide_answers(fit), expected, tolerance = 1e-4)
    # Release 0.1.0 saved such a fit without a span.
    expect_equal(wide_answers(dense), expected, tolerance = 1e-4)
  })
}

test_that("the weights of a wide model are drawn with its covariance", {
  withr::local_seed(1)
  for (fit in list(wide_models$bayes_lm(), wide_models$softmax())) {
    draws <- draw_weights(fit, 4000)
    # Without this, vcov() is the posterior's.
    fit$calibration$unshrunk <- NULL
    some <- seq(1, nrow(draws), length.out = 40)
    expected <- vcov(fit)[some, some]
    errors <- sqrt(diag(expected))
    draws <- draws[some, ]
    expect_lt(max(abs(rowMeans(draws) - coef(fit)[some]) / errors), 0.08)
    expect_lt(max(abs(cov(t(draws)) - expected) / outer(errors, errors)), 0.12)
  }
})

test_that("a wide model needs memory in proportion to its data", {
  withr::local_options(bayeskern.memory = 0.02)
  x <- withr::with_seed(1, matrix(rnorm(100 * 2000), 100))
  y <- x[, 1] + x[, 2]
  fits <- list(
    bayes_lm(x, y), bayes_logit(x, y > 0), penalized_lm(x, y),
    penalized_lm(x, y, penalty = "lasso")
  )
  for (fit in fits) {
    expect_lt(length(serialize(fit, NULL)), 3 * 8 * length(x))
    expect_identical(nrow(tidy(fit, conf.int = TRUE)), 2001L)
  }
  expect_error(vcov(fits[[1]]), "confint", class = "bayeskern_error_memory")
})

test_that("a span is orthonormal, even where rows depend on each other", {
  rows <- wide$x[c(1:30, 1:3), ]
  rows <- rbind(rows, 0, rows[1, ] + 1e-13 * rows[2, ], 1e-100 * wide$new[1, ])
  few_columns <- rows * (col(rows) < 12)
  for (rows in list(rows, few_columns, sign(few_columns - 3))) {
    span <- row_span(rows, 1L)
    gram <- crossprod(span$directions)
    expect_lt(max(abs(gram - diag(round(diag(gram))))), 1e-13)
    left <- abs(beyond_span(span, rows))
    expect_true(all(left <= 1e-13 * rowSums(abs(rows))))
  }
})

test_that("a wide lasso meets the conditions for its optimum", {
  fit <- penalized_lm(wide$x, wide$y, penalty = "lasso", lambda = 0.5)
  slopes <- c(crossprod(scale(wide$x), residuals(fit)))
  weights <- unname(coef(fit)[-1])
  expect_gt(sum(weights != 0), 20)
  expect_close(slopes[weights != 0], 0.5 * sign(weights[weights != 0]), 1e-6)
  expect_lte(max(abs(slopes[weights == 0])), 0.5)
})

replicated <- withr::with_seed(1, {
  x <- sample(seq(0, 6, length.out = 25), 260, TRUE)
  precision <- runif(260, 0.5, 2)
  y <- 100 + sin(x) + rnorm(260, sd = 0.3 / sqrt(precision))
  data.frame(x, y, precision, count = rep(1:2, 130))
})

row_by_row <- function(code) {
  without_shortcut(
    "pools_rows", FALSE, without_shortcut("induces_replicates", FALSE, code)
  )
}

pooled_models <- list(
  plain = function() gaussian_process(y ~ x, replicated),
  "with precisions and counts" = function() {
    gaussian_process(
      y ~ x, replicated,
      precision = precision, weights = count, repeats = "count"
    )
  },
  "with an offset" = function() {
    gaussian_process(y ~ x + offset(count / 5), replicated)
  },
  "with copies" = function() {
    gaussian_process(y ~ x, replicated[c(1:260, 1:40), ])
  },
  "that has grown into one" = function() {
    fit <- gaussian_process(y ~ x, replicated[1:190, ])
    add_observations(fit, replicated[191:260, ])
  },
  "with new inputs" = function() {
    fit <- gaussian_process(y ~ x, replicated)
    add_observations(fit, data.frame(x = c(7, 0), y = c(101, 100)))
  }
)

for (name in names(pooled_models)) {
  test_that(paste("a pooled process", name, "is that of all its rows"), {
    fit <- pooled_models[[name]]()
    dense <- row_by_row(pooled_models[[name]]())
    expect_lt(nrow(fit$design$centres), 27)
    expect_gt(nrow(dense$design$centres), 259)
    new <- data.frame(x = c(-1, 2.1, 6), count = 1)
    band <- function(fit) predict(fit, new, interval = "confidence") - 100
    errors <- function(fit) loo_predictions(fit) - 100
    for (part in list(hyperparameters, glance, band, errors)) {
      expect_equal(part(fit), part(dense), tolerance = 1e-5)
    }
  })
}

test_that("replicates cost no more memory than their inputs", {
  withr::local_options(bayeskern.memory = 0.05)
  withr::local_seed(1)
  x <- rep(1:30 / 5, 200)
  at <- 1:30 / 5
  fit <- gaussian_process(x, sin(x) + rnorm(6000, sd = 0.5))
  expect_lt(max(abs(predict(fit, at) - sin(at))), 0.06)
  expect_equal(sigma(fit), 0.5, tolerance = 0.03)

  y <- rgamma(6000, 5, 5 / exp(sin(x)))
  fit <- gaussian_process(x, y, family = Gamma("log"))
  expect_lt(max(abs(log(predict(fit, at)) - sin(at))), 0.06)
  more <- add_observations(fit, rep(20, 200), rgamma(200, 5, 5 / 4))
  band <- predict(more, 20, interval = "confidence")
  expect_true(all(band > 3.3 & band < 4.7))
})

test_that("a pooled process leaves out a lone row, however small the noise", {
  x <- c(rep(1:10 / 10, 25), 0.15)
  y <- sin(5 * x) + withr::with_seed(1, rnorm(251, sd = 1e-5))
  fit <- function(rows) {
    gaussian_process(
      x[rows], y[rows], kern_exponential(1, 1),
      noise_sd = 1e-5, scale = FALSE, intercept = FALSE
    )
  }
  left_out <- loo_predictions(fit(1:251))
  for (row in c(1, 251)) {
    expect_close(left_out[[row]], predict(fit(-row), x[row])[[1]], 1e-7)
  }
})

test_that("replicates that disagree still warn when the noise is held at 0", {
  expect_warning(
    gaussian_process(y ~ x, replicated, kern_rbf(1, 1), noise_sd = 0),
    "Equal inputs", class = "bayeskern_warning"
  )
})

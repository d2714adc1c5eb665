wave <- function(a) 1.5 * sin(2 * a)

# A smaller sample lets fewer rows stand for many.
small_sample <- function(code) with_constant("chunk_sample_rows", 2000, code)

# Each draws outcomes for `a`, and gives the true mean or chance where it can.
chunk_tasks <- list(
  numbers = list(mean = wave, draw = function(a) rnorm(a, wave(a), 0.5)),
  counts = list(
    mean = function(a) exp(wave(a)), family = poisson(),
    draw = function(a) rpois(a, exp(wave(a)))
  ),
  "spread counts" = list(
    mean = function(a) exp(wave(a)), family = family_negbin(),
    draw = function(a) rnbinom(a, size = 2, mu = exp(wave(a)))
  ),
  "two classes" = list(
    mean = function(a) plogis(wave(a)),
    draw = function(a) runif(a) < plogis(wave(a))
  ),
  "a rare class" = list(
    mean = function(a) plogis(wave(a) - 6),
    draw = function(a) runif(a) < plogis(wave(a) - 6)
  ),
  "three classes" = list(draw = function(a) {
    letters[max.col(cbind(0, wave(a), a) - log(rexp(3 * length(a))))]
  })
)

# The mean log density that a fit gives to the outcomes of some rows.
mean_log_density <- function(fit, data, variance = "calibrated") {
  x <- encode_inputs(fit$training$blueprint, data)$x
  y <- encode_outcome(fit$training$blueprint, data)
  latent <- latent_prediction(fit, x, variance)
  if (variance == "none") latent$variance <- 0 * latent$mean
  mean(log_density(outcome_family(fit, variance), latent, y))
}

for (name in names(chunk_tasks)) {
  test_that(paste("chunks lose under 1%, with honest limits, for", name), {
    withr::local_seed(1)
    task <- chunk_tasks[[name]]
    draw <- function(count) {
      a <- runif(count, -3, 3)
      data.frame(a = a, y = task$draw(a))
    }
    data <- draw(20000)
    data <- data[order(data$y), ]
    test <- draw(5000)
    fit <- small_sample(rvm(y ~ a, in_chunks(data), family = task$family))
    whole <- rvm(y ~ a, data, family = task$family)
    expect_lt(mean_log_density(fit, test) / mean_log_density(whole, test), 1.01)
    expect_true(converged(fit))
    expect_lte(nrow(fit$trace), 8)
    expect_identical(nobs(fit), nrow(data))

    # The likelihood is that of all the rows, and the vectors are their rows.
    expect_equal(
      c(logLik(fit)), nrow(data) * mean_log_density(fit, data, "none"),
      tolerance = 1e-6
    )
    rows <- sort(unique(relevance_vectors(fit)$index))
    expect_equal(c(fit$design$centres), scale(data$a)[rows])

    if (!is.null(task$mean)) {
      grid <- data.frame(a = seq(-2.9, 2.9, length.out = 200))
      type <- if (is.numeric(data$y)) "response" else "prob"
      limits <- predict(fit, grid, type, interval = "confidence")
      if (is.list(limits)) limits <- sapply(limits, `[`, TRUE, 2)
      truth <- task$mean(grid$a)
      expect_gt(mean(limits[, "lwr"] < truth & truth < limits[, "upr"]), 0.85)
    }
  })
}

test_that("given its priors, a fit has the posterior of all the rows", {
  data <- sorted_rows(beyond_sample)
  data$count <- withr::with_seed(1, rpois(data$a, data$w * exp(wave(data$a))))
  data <- data[data$w > 0, ]
  # Under a much wider kernel, the dense algebra below would lose its digits.
  fit <- rvm(
    count ~ a + offset(log(w)), in_chunks(data), kern_rbf(0.5),
    family = poisson()
  )
  block <- fit$blocks[[1]]
  x <- encode_inputs(fit$training$blueprint, data)$x
  columns <- design_matrix(fit$design, x)[, block$columns]
  rate <- data$w * exp(fit$family$origin + c(columns %*% block$mean))
  hessian <- crossprod(sqrt(rate) * columns) + diag(block$alpha)
  slope <- crossprod(columns, data$count - rate) - block$alpha * block$mean
  expect_lt(sum(slope * solve(hessian, slope)) / 2, 0.5)
  expect_equal(crossprod(block$root, hessian %*% block$root),
    diag(ncol(hessian)),
    tolerance = 1e-4
  )
  evidence <- sum(dpois(data$count, rate, log = TRUE)) +
    sum(log(block$alpha) - block$alpha * block$mean^2) / 2 -
    c(determinant(hessian)$modulus) / 2
  expect_equal(log_evidence(fit), evidence)
})

test_that("a spike that the sample is too small to show is found", {
  withr::local_seed(1)
  data <- data.frame(a = runif(4e5))
  data$y <- rnorm(4e5, 0.1 * exp(-((data$a - 0.3) / 0.005)^2 / 2))
  fit <- rvm(y ~ a, in_chunks(data), kern_rbf(0.005 / sd(data$a)))
  expect_gt(predict(fit, data.frame(a = 0.3)), 0.05)
  expect_equal(sigma(fit), 1, tolerance = 0.005)
})

test_that("a step that overshoots is taken back", {
  data <- sorted_rows(beyond_sample)
  data$class <- data$y > 0
  likelihood <- function() logLik(rvm(class ~ a, in_chunks(data)))
  expected <- likelihood()
  grow <- grow_on_sums
  calls <- 0
  reckless <- function(...) {
    solution <- grow(...)
    calls <<- calls + 1
    if (calls == 1) solution$blocks[[1]]$mean <- 50 * solution$blocks[[1]]$mean
    solution
  }
  expect_equal(with_constant("grow_on_sums", reckless, likelihood()), expected,
    tolerance = 1e-3, ignore_attr = TRUE
  )
  expect_gt(calls, 1)
})

test_that("class weights, ranks, bases and the textbook's model take chunks", {
  data <- sorted_rows(10000)
  chunks <- in_chunks(data)
  new <- data[c(1000, 5000, 9000), ]
  agree <- function(call, type = "response") {
    fits <- small_sample(lapply(list(chunks, data), function(data) eval(call)))
    expect_equal(predict(fits[[1]], new, type), predict(fits[[2]], new, type),
      tolerance = 0.03
    )
    fits[[1]]
  }
  agree(quote(rvm(y > 4 ~ a, data, class_weights = "balanced")), "prob")
  agree(quote(rvm(
    cut(y, c(-Inf, 0, 1, 5, Inf), ordered_result = TRUE) ~ a, data,
    family = family_ordinal()
  )), "prob")
  sparse <- agree(quote(rvm(y ~ a + w, data, basis = basis_polynomial(3))))
  expect_named(coef(sparse), c("(Intercept)", "a"))
  plain <- agree(quote(rvm(y ~ a, data, scale = FALSE, intercept = FALSE)))
  limits <- predict(plain, data, interval = "prediction")
  covered <- limits[, "lwr"] < data$y & data$y < limits[, "upr"]
  expect_equal(mean(covered), 0.95, tolerance = 0.01)
})

test_that("the fit holds only a sample of the chunks, and explains new rows", {
  data <- sorted_rows(beyond_sample)
  fit <- rvm(y ~ a + g, in_chunks(data))
  expect_lte(nrow(reference_of(fit)$design$centres), chunk_sample_rows)
  expect_lt(length(serialize(strip_fit(fit, intervals = FALSE), NULL)), 1e5)
  expect_setequal(fit$training$blueprint$levels[[2]], c("last", "u", "v"))
  terms <- predict(fit, data[1:3, ], "terms")
  expect_equal(
    rowSums(terms) + attr(terms, "constant"), predict(fit, data[1:3, ]),
    ignore_attr = TRUE
  )
})

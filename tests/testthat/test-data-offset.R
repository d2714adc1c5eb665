rows <- family_rows(60)
new <- family_rows(5, seed = 2)
held <- kern_rbf(1, variance = 1)

test_that("an offset is a term, an argument or both", {
  fit_to <- function(...) gaussian_process(..., kernel = held)
  by_term <- fit_to(events ~ x + offset(log(exposure)), rows, family = poisson)
  expected <- predict(by_term, new)
  by_code <- fit_to(
    events ~ x, rows, family = poisson, offset = log(exposure)
  )
  expect_close(predict(by_code, new), expected)
  by_both <- fit_to(
    events ~ x + offset(log(exposure) / 2), rows,
    family = poisson, offset = log(exposure) / 2
  )
  expect_close(predict(by_both, new), expected)
  by_values <- fit_to(
    rows["x"], rows$events,
    family = poisson, offset = log(rows$exposure)
  )
  expect_refusal(predict(by_values, new), "offset", "column")
  expect_close(predict(by_values, new, offset = log(exposure)), expected)
  expect_close(
    predict(by_term, new["x"], offset = 0) * new$exposure, expected
  )
  scores <- lapply(list(by_term, by_both), function(fit) {
    cv_fit(fit, rows, rep(1:3, 20))$scores
  })
  expect_close(scores[[2]], scores[[1]], 1e-4)
  expect_close(
    cv_fit(by_values, rows["x"], rep(1:3, 20))$scores, scores[[1]], 1e-4
  )
})

for (model in names(family_models)) {
  fit_to <- family_models[[model]]

  test_that(paste(model, "does not depend on the exposure's unit"), {
    for (way in c("poisson", "binary")) {
      type <- if (way == "binary") "prob" else "response"
      scaled <- function(data) transform(data, exposure = 1e6 * exposure)
      expect_close(
        predict(fit_way(model, way, scaled(rows)), scaled(new), type),
        predict(fit_way(model, way, rows), new, type), 1e-3
      )
    }
  })

  test_that(paste(model, "subtracts an offset from a Gaussian outcome"), {
    with_offset <- fit_to(near ~ x + offset(exposure), rows)
    net <- fit_to(I(near - exposure) ~ x, rows)
    expect_close(log_evidence(with_offset), log_evidence(net))
    expect_close(
      predict(with_offset, new, interval = "prediction") - new$exposure,
      predict(net, new, interval = "prediction")
    )
    expect_close(residuals(with_offset), residuals(net))
    expect_close(
      loo_predictions(with_offset) - rows$exposure, loo_predictions(net)
    )
    expect_close(
      posterior_function(with_offset, new)$mean, predict(with_offset, new)
    )
    expect_close(
      simulate(with_offset, seed = 1)[[1]] - rows$exposure,
      simulate(net, seed = 1)[[1]]
    )
  })
}

test_that("a missing offset is a missing row", {
  rows$exposure[3] <- new$exposure[2] <- NA
  fit <- fit_way("exact", "poisson", rows, na.action = na.exclude)
  expect_identical(which(is.na(unname(fitted(fit)))), 3L)
  limits <- predict(fit, new, interval = "prediction")
  expect_identical(unname(rowSums(is.na(limits))), c(0, 3, 0, 0, 0))
  expect_identical(nobs(add_observations(fit, new)), 63L)
  expect_refusal(
    fit_way("exact", "poisson", rows, na.action = na.fail), "offset", "missing"
  )
})

test_that("an offset is computed again only if that means the same", {
  fit_to <- function(...) gaussian_process(..., kernel = held, noise_sd = 1)
  relative <- fit_to(near ~ x, rows, offset = exposure - mean(exposure))
  expect_refusal(predict(relative, new), "offset", "column")
  sorted <- rows[order(rows$exposure), ]
  for (summary in list(min, max)) {
    fit <- fit_to(near ~ x + offset(exposure / summary(exposure)), sorted)
    expect_refusal(predict(fit, new), "offset", "column")
  }
  lonely <- fit_to(near ~ x, rows, offset = approx(x, exposure, x)$y)
  expect_refusal(predict(lonely, new), "offset", "column")
  local_fit <- function(years) fit_to(near ~ x, rows, offset = years * exposure)
  fit <- local_fit(3)
  expect_close(predict(fit, new), predict(fit, new, offset = 3 * exposure))
  expect_refusal(predict(fit, new["x"]), "exposure", "column")
  constant <- fit_to(near ~ x, rows, offset = 2)
  expect_close(predict(constant, new["x"]), predict(constant, new, offset = 2))
  expect_refusal(predict(fit_to(near ~ x, rows), new, offset = 1), "offset")
  expect_refusal(fit_to(near ~ x, rows, offset = 1:3), "offset", "length")
  expect_refusal(
    fit_to(near ~ x + stats::offset(truth), rows), "offset", "formula"
  )
})

test_that("rows that differ only in offset or trials are not merged", {
  data <- data.frame(
    x = rep(1:2, each = 3), events = c(2, 2, 2, 4, 4, 4), size = c(4, 8, 16)
  )
  counts <- gaussian_process(
    events ~ x + offset(log(size)), data, family = poisson
  )
  mean <- exp(predict(counts, type = "latent"))
  expect_close(logLik(counts), sum(dpois(data$events, mean, TRUE)))
  shares <- gaussian_process(
    cbind(size / 2, size / 2) ~ x, data, family = binomial
  )
  chance <- plogis(predict(shares, type = "latent"))
  expect_close(
    logLik(shares), sum(dbinom(data$size / 2, data$size, chance, TRUE))
  )
})

test_that("a column that a model frame names as an offset is one", {
  formula <- Volume ~ Girth + offset(Height / 4)
  x <- model.frame(formula, trees)[-1]
  own <- gaussian_process(formula, trees)
  for (inputs in list(x, as.matrix(x))) {
    fit <- gaussian_process(inputs, trees$Volume)
    expect_close(predict(fit, inputs[5:1, ]), fitted(own)[5:1])
  }
  expect_refusal(predict(fit, trees), "offset", "column")
  expect_refusal(rvm(x[2], trees$Volume), "offset", "column")
  expect_refusal(bayes_lm(x, trees$Volume), "offset", "formula")
})

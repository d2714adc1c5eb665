ways <- model_ways()
for (name in names(ways)) {
  test_that(paste("a stripped fit answers as before:", name), {
    way <- ways[[name]]
    if ("mcmc" %in% way$arguments$inference) skip_if_not_installed("posterior")
    case <- small_fit(way)
    stripped <- suppressMessages(strip_fit(case$fit))
    type <- if (way$task == "regression") "response" else "prob"
    answers <- function(fit) {
      ask <- function(...) if_supported(predict(fit, case$data[1:6, ], ...))
      list(
        ask(), ask(type, interval = "confidence"), ask("terms"),
        ask("gradient"), tidy(fit, conf.int = TRUE), glance(fit),
        hyperparameters(fit), if_supported(relevance_vectors(fit)),
        if (type == "response") ask(interval = "prediction"),
        if (grepl("default", name)) input_importance(fit, case$data)
      )
    }
    expect_identical(answers(stripped), answers(case$fit))
    expect_identical(suppressMessages(strip_fit(stripped)), stripped)
    printed <- capture.output(case$fit)
    expect_true(all(printed %in% capture.output(stripped)))
    expect_output(print(summary(stripped)), "Rows")
  })
}

test_that("families, offsets and several outcomes survive", {
  data <- transform(MASS::Insurance, others = Holders - Claims)
  k <- kern_rbf(2)
  fits <- list(
    rvm(Claims ~ Age + offset(log(Holders)), data, k, family = family_negbin()),
    rvm(cbind(Claims, others) ~ Age + Group, data, k, family = binomial()),
    rvm(cbind(Claims, others) ~ Age + Group, data, k, family = gaussian),
    gaussian_process(cbind(Claims, log(others)) ~ Age, data, k,
      basis = basis_linear()
    )
  )
  for (fit in fits) {
    answers <- function(fit) {
      list(
        predict(fit, data, interval = "prediction"), confint(fit),
        predict(fit, data, "terms", se.fit = TRUE)
      )
    }
    expect_identical(answers(strip_fit(fit)), answers(fit))
  }
})

test_that("without intervals an RVM has the size of its vectors", {
  set.seed(1)
  data <- data.frame(a = runif(3000, -5, 5), b = runif(3000, -5, 5))
  data$y <- sin(1.6 * data$a) * cos(1.6 * data$b) + rnorm(3000, sd = 0.1)
  stripped_size <- function(rows) {
    arguments <- list(y ~ a + b, data[rows, ], kern_rbf(0.3))
    fit <- suppressMessages(do.call(rvm, arguments))
    expect_identical(
      predict(strip_fit(fit), data[1:9, ], interval = "prediction"),
      predict(fit, data[1:9, ], interval = "prediction")
    )
    small <- strip_fit(fit, intervals = FALSE)
    expect_identical(predict(small, data[1:9, ]), predict(fit, data[1:9, ]))
    c(length(serialize(small, NULL)), nrow(relevance_vectors(small)))
  }
  # One more integer for each row would add 11,600 bytes.
  growth <- stripped_size(1:3000) - stripped_size(1:100)
  expect_lt(growth[1], 4000 + 100 * growth[2])
})

test_that("whatever needs the rows says so", {
  fit <- strip_fit(cars_rvm)
  withr::local_pdf(NULL)
  requests <- alist(
    predict(fit), fitted(fit), residuals(fit), rstandard(fit), simulate(fit),
    loo_predictions(fit), plot(fit), plot(fit, "effects"), augment(fit),
    add_observations(fit, cars), cv_fit(fit, cars), model.frame(fit),
    model.matrix(fit), partial_effects(fit), input_importance(fit),
    compare_evidence(fit, cars_rvm), posterior_function(fit),
    predict(fit, cars, se.fit = TRUE, variance = "augmented"),
    coef_path(strip_fit(bayes_lm(dist ~ speed, cars)))
  )
  for (request in requests) expect_refusal(eval(request), "strip", "stripped")
})

test_that("a fit that predicts from every row keeps them", {
  fits <- list(
    nadaraya_watson(dist ~ speed, cars),
    rvm(dist ~ speed, cars, scale = FALSE, intercept = FALSE)
  )
  for (fit in fits) {
    expect_message(same <- strip_fit(fit), class = "bayeskern_message_rows")
    expect_identical(same, fit)
  }
})

test_that("without intervals an RVM predicts, and refuses error bars", {
  counts <- transform(cars, other = dist + speed^2)
  k <- kern_rbf(1.5)
  fits <- list(
    cars_rvm, textbook(rvm, dist ~ speed, cars),
    rvm(cbind(dist, other) ~ speed, counts, k, family = gaussian),
    rvm(dist ~ speed, cars, k, family = family_negbin()),
    rvm(dist > 40 ~ speed, cars, k), rvm(cut(dist, 3) ~ speed, cars, k),
    strip_fit(rvm(dist ~ speed, cars, k, family = family_varying_noise()))
  )
  for (fit in fits) {
    small <- strip_fit(fit, intervals = FALSE)
    expect_true(is_stripped(small))
    expect_identical(
      predict(small, cars, "latent"), predict(fit, cars, "latent")
    )
    expect_false(anyNA(predict(small, cars)))
    expect_equal(relevance_vectors(small), relevance_vectors(fit))
    effects <- partial_effects(small, data = counts, points = 2)
    expect_false(anyNA(effects$estimate))
    expect_output(print(summary(small)), "Error bars: +none")
    expect_refusal(
      predict(small, cars, "latent", se.fit = TRUE), "intervals = FALSE",
      "unsupported"
    )
    expect_refusal(draw_functions(small, cars), "intervals", "unsupported")
    expect_refusal(vcov(small), "intervals", "unsupported")
  }
  plain <- strip_fit(fits[[5]], intervals = FALSE)
  expect_equal(
    predict(plain, cars, "prob")[, 2], plogis(predict(plain, cars, "latent"))
  )
  expect_refusal(strip_fit(fits[[1]], NA), "intervals", "argument")
  process <- gaussian_process(dist ~ speed, cars)
  expect_identical(strip_fit(process, FALSE), strip_fit(process))
})

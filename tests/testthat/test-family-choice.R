rows <- family_rows(40)

test_that("a family may be an object, its function or its name", {
  evidence <- function(family) {
    log_evidence(gaussian_process(days ~ x, rows, family = family))
  }
  expected <- evidence(family_negbin())
  for (family in list(family_negbin, "negbin", "family_negbin")) {
    expect_identical(evidence(family), expected)
  }
  expect_identical(
    predict(rvm(near ~ x, rows, family = "gaussian")),
    predict(rvm(near ~ x, rows))
  )
  two <- factor(rows$hit)
  expect_identical(
    predict(rvm(rows$x, two, family = binomial("probit")), type = "prob"),
    predict(rvm(rows$x, two, link = "probit"), type = "prob")
  )
})

test_that("binomial() takes 0 and 1 as classes, and gives glm's response", {
  fit <- gaussian_process(hit ~ x, rows, family = binomial)
  expect_identical(levels(predict(fit)), c("0", "1"))
  expect_close(
    predict(fit, type = "response"), predict(fit, type = "prob")[, 2]
  )
  limits <- predict(fit, type = "response", interval = "confidence")
  expect_identical(colnames(limits), c("fit", "lwr", "upr"))
  expect_refusal(
    predict(fit, type = "response", interval = "prediction"), "regression"
  )
})

test_that("family() gives back what fits the same model", {
  for (way in names(family_ways)) {
    fit <- fit_way("exact", way, rows)
    again <- gaussian_process(
      family_ways[[way]][[1]], rows, family = family(fit)
    )
    expect_s3_class(family(fit), "family")
    expect_equal(fitted(again), fitted(fit), tolerance = 0.05, label = way)
    held <- intersect(c("size", "df"), names(hyperparameters(fit)))
    expect_identical(hyperparameters(again)[held], hyperparameters(fit)[held])
  }
  expect_identical(family(rvm(iris[1:2], iris$Species))$family, "multinomial")
})

test_that("own parameters are learned, held or bounded by the usual rule", {
  for (model in list(rvm, gaussian_process)) {
    own <- function(name, ...) hyperparameters(model(..., data = rows))[[name]]
    expect_identical(own("size", days ~ x, family = family_negbin(7)), 7)
    bounded <- family_negbin(learn(lower = 50, upper = 60))
    expect_close(own("size", days ~ x, family = bounded), 50, 0.05)
    expect_identical(own("df", spiky ~ x, family = family_student(0.5)), 0.5)
    expect_identical(
      own("noise_sd", spiky ~ x, family = family_student(), noise_sd = 0.3), 0.3
    )
  }
})

test_that("what is not offered is a clear error", {
  for (model in list(rvm, gaussian_process)) {
    refused <- function(culprit, kind, ...) {
      expect_refusal(model(..., data = rows), culprit, kind)
    }
    refused("link = \"log\"", "unsupported", amount ~ x, family = Gamma)
    refused("cloglog", "unsupported", hit ~ x, family = binomial("cloglog"))
    refused("family_negbin", "unsupported", days ~ x, family = quasipoisson)
    refused("poison", "unsupported", days ~ x, family = "poison")
    refused("family", "argument", days ~ x, family = 3)
    refused("family", "argument", days ~ x, family = mean)
    refused("noise_sd", "argument", days ~ x, family = poisson, noise_sd = 1)
    for (family in c("student", "varying_noise")) {
      refused("noise_sd", "argument", near ~ x, family = family, noise_sd = 0)
    }
    refused("link", "argument", hit ~ x, family = binomial, link = "probit")
    refused("precision", "argument", days ~ x, family = poisson, precision = 2)
    refused(
      "precision", "argument", near ~ x,
      family = family_varying_noise, precision = 2
    )
    refused("offset", "unsupported", grade ~ x + offset(truth))
    refused("one column", "type", cbind(near, far) ~ x, family = "student")
    refused(
      "kern_auto", "unsupported", cbind(near, far) ~ x, kernel = kern_auto()
    )
    refused("grade", "type", cbind(near, grade) ~ x)
    refused("family_ordinal", "classes", grade ~ x, family = binomial)
    refused("one column", "type", grade ~ x, family = poisson)
  }
  expect_refusal(
    fit_way("exact", "poisson", rows, inference = "ep"), "EP", "unsupported"
  )
  fit <- fit_way("rvm", "poisson", rows)
  expect_refusal(sigma(fit), "Poisson", "unsupported")
  expect_refusal(predict(fit, trials = 2), "trials")
  expect_refusal(family_negbin(-1), "size")
  expect_refusal(family_ordinal("log"), "link")
  expect_refusal(family_varying_noise(1), "kernel")
})

test_that("a bad outcome is named with its row in the data as given", {
  spoiled <- function(way, column, value, ...) {
    rows$x[2] <- NA
    rows[[column]][7] <- value
    fit_way("rvm", way, rows, ...)
  }
  expect_refusal(spoiled("poisson", "events", -1), "-1 in row 7", "value")
  expect_refusal(spoiled("negbin", "days", 2.5), "2.5 in row 7", "value")
  expect_refusal(spoiled("gamma", "amount", 0), "0 in row 7", "value")
  expect_refusal(
    spoiled("trials", "successes", 99), "row 7.*more succ", "value"
  )
  expect_refusal(spoiled("trials", "successes", 0.5), "0.5 in row 7", "value")
  expect_refusal(spoiled("binary", "hit", 0.5), "row 7.*cbind", "value")
  expect_refusal(
    spoiled("poisson", "exposure", 0), "row 7.*log\\(0\\)", "value"
  )
  expect_identical(nobs(spoiled("poisson", "exposure", 0, subset = -7)), 38L)
  rows$grade <- factor(rows$grade, ordered = FALSE)
  expect_refusal(fit_way("rvm", "ordinal", rows), "ordered", "type")
  fit <- fit_way("rvm", "negbin", rows)
  expect_refusal(add_observations(fit, 1:2, c(1, -3)), "-3 in row 2", "value")
})

test_that("two columns of counts without a family bring a message", {
  expect_message(
    rvm(cbind(successes, trials - successes) ~ x, rows), "binomial",
    class = "bayeskern_message_outcome"
  )
})

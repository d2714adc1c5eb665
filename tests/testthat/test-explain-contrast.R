trial_rows <- function(count, seed = 1) {
  withr::local_seed(seed)
  rows <- data.frame(
    age = rnorm(count), arm = gl(3, 1, count, c("control", "low", "high"))
  )
  eta <- 0.6 * rows$age + c(0, 0.3, 0.7)[rows$arm]
  rows$score <- 5 + eta + rnorm(count)
  rows$visits <- rpois(count, exp(eta))
  rows$cured <- factor(rbinom(count, 1, plogis(eta)))
  rows
}

limits_of <- function(effects) as.matrix(effects[c("estimate", "lwr", "upr")])

test_that("a difference of least squares is lm()'s coefficient and interval", {
  rows <- trial_rows(150)
  fit <- penalized_lm(score ~ age + arm, rows, penalty = "none")
  theirs <- lm(score ~ age + arm, rows)
  expected <- cbind(coef(theirs), confint(theirs, level = 0.9))
  found <- partial_effects(fit, "arm", contrast = "difference", level = 0.9)
  expect_close(limits_of(found), rbind(0, expected[3:4, ]))
  found <- partial_effects(
    fit, "age",
    at = list(age = c(1, 3)), contrast = "difference", level = 0.9
  )
  expect_close(limits_of(found)[2, ], 2 * expected[2, ])
})

test_that("a ratio of counts is glm()'s rate ratio, with its interval", {
  rows <- trial_rows(600)
  theirs <- glm(visits ~ age + arm, poisson, rows)
  expected <- cbind(coef(theirs), confint.default(theirs))[3:4, ]
  fits <- list(
    gaussian_process(visits ~ age + arm, rows, kern_linear(), family = poisson),
    rvm(visits ~ age + arm, rows, kern_linear(), family = poisson)
  )
  for (fit in fits) {
    found <- limits_of(partial_effects(fit, "arm", contrast = "ratio"))
    expect_close(found[1, ], rep(1, 3))
    expect_lt(max(abs(log(found[-1, ]) - expected)), 0.04)
  }
})

test_that("risk differences and ratios are those of glm()'s delta method", {
  rows <- trial_rows(900)
  theirs <- glm(cured ~ age + arm, binomial, rows)
  fit <- bayes_logit(cured ~ age + arm, rows)
  parts <- lapply(c("control", "high"), function(level) {
    rows$arm[] <- level
    design <- model.matrix(~ age + arm, rows)
    p <- c(plogis(design %*% coef(theirs)))
    list(mean = mean(p), slope = colMeans(p * (1 - p) * design))
  })
  interval <- function(centre, slope) {
    centre + c(-1.96, 1.96) * sqrt(c(slope %*% vcov(theirs) %*% slope))
  }
  with(c(a = parts[[1]], b = parts[[2]]), {
    found <- partial_effects(fit, "arm", contrast = "difference")
    expected <- interval(b.mean - a.mean, b.slope - a.slope)
    expect_lt(max(abs(limits_of(found)[3, -1] - expected)), 0.005)
    found <- partial_effects(fit, "arm", contrast = "ratio")
    expected <-
      interval(log(b.mean / a.mean), b.slope / b.mean - a.slope / a.mean)
    expect_lt(max(abs(log(limits_of(found)[3, -1]) - expected)), 0.01)
  })
})

test_that("a contrast is that of the plain effects, in every model", {
  rows <- trial_rows(90)
  fits <- list(
    rvm(score ~ age + arm, rows), bayes_lm(score ~ age + arm, rows),
    gaussian_process(score ~ age + arm, rows, neighbours = 10),
    nadaraya_watson(score ~ age + arm, rows),
    gaussian_process(arm ~ age + cured, rows)
  )
  for (fit in fits) {
    effects <- function(...) partial_effects(fit, "age", points = 3, ...)
    plain <- matrix(effects()$estimate, ncol = 3)
    differences <- effects(contrast = "difference")
    expect_close(differences$estimate, c(plain - plain[, 1]))
    expect_close(effects(contrast = "ratio")$estimate, c(plain / plain[, 1]))
    later <- differences[differences$value > min(differences$value), ]
    expect_true(all(later$lwr <= later$estimate & later$upr > later$lwr))
  }
})

test_that("a lone effect among idle inputs has lm()'s interval", {
  rows <- trial_rows(200)
  rows <- cbind(rows[c("arm", "score")], withr::with_seed(2, {
    matrix(rnorm(200 * 30), 200)
  }))
  found <- partial_effects(
    bayes_lm(score ~ ., rows), "arm",
    contrast = "difference"
  )
  expected <- confint(lm(score ~ ., rows))["armhigh", ]
  # The interval also reaches to the estimate, which is shrunken.
  expected <- range(expected, found$estimate[3])
  expect_lt(max(abs(limits_of(found)[3, -1] - expected)), 0.05)
})

test_that("weak effects among many inputs have intervals near lm()'s", {
  withr::local_seed(1)
  flags <- matrix(rbinom(3000, 1, 0.5), 500)
  rows <- data.frame(flags, a = rnorm(500), b = rnorm(500))
  rows$y <- c(flags %*% (0:5 / 15)) + rows$a + rnorm(500)
  expected <- confint(lm(y ~ ., rows))[2:7, ]
  for (neighbours in list(NULL, 30)) {
    fit <- gaussian_process(y ~ ., rows, neighbours = neighbours)
    found <- partial_effects(fit, names(rows)[1:6], contrast = "difference")
    misses <- limits_of(found)[found$value == 1, -1] - expected
    expect_lt(mean(abs(misses)), 0.04)
  }
})

test_that("an input that the kernel has given up still has a full interval", {
  withr::local_seed(1)
  rows <- data.frame(a = rnorm(120), arm = gl(2, 60))
  # The arms' means are equal, so the evidence finds no use for that input.
  noise <- resid(lm(rnorm(120) ~ a + arm, rows))
  rows <- cbind(rows, none = noise, other = noise + 2 * rows$a)
  expected <- confint(lm(none ~ a + arm, rows))["arm2", ]
  fits <- list(
    gaussian_process(none ~ a + arm, rows), rvm(none ~ a + arm, rows),
    gaussian_process(none ~ a + arm, rows, neighbours = 30),
    suppressWarnings(gaussian_process(none ~ a + arm, rows, kern_rbf(1e6))),
    gaussian_process(other ~ a + arm, rows, kernel = kern_rbf(ard = TRUE))
  )
  for (fit in fits) {
    found <- partial_effects(fit, "arm", contrast = "difference")
    ratio <- (found$upr[2] - found$lwr[2]) / diff(expected)
    expect_gt(ratio, 0.9)
    expect_lt(ratio, 1.1)
  }
})

test_that("a weak effect on counts has the interval of two Poisson means", {
  withr::local_seed(4)
  rows <- data.frame(a = rnorm(100), arm = gl(2, 50))
  rows$y <- rpois(100, c(4, 4.6)[rows$arm])
  means <- tapply(rows$y, rows$arm, mean)
  expected <- diff(means) + qnorm(c(0.025, 0.975)) * sqrt(sum(means) / 50)
  fit <- gaussian_process(y ~ a + arm, rows, family = "poisson")
  found <- partial_effects(fit, "arm", contrast = "difference")
  expect_lt(max(abs(limits_of(found)[2, -1] - expected)), 0.08)
})

test_that("an input that the kernel does not read has no effect", {
  for (neighbours in list(NULL, 20)) {
    expect_warning(
      fit <- gaussian_process(
        score ~ age + arm, trial_rows(120),
        kernel = kern_rbf(columns = "age"), neighbours = neighbours
      ),
      "is ignored"
    )
    found <- partial_effects(fit, "arm", contrast = "difference")
    expect_lt(max(abs(limits_of(found))), 1e-5)
  }
})

test_that("a contrast that cannot be had says why, or has no limits", {
  rows <- trial_rows(60)
  fit <- bayes_lm(score - 5.4 ~ age, rows)
  expect_refusal(partial_effects(fit, contrast = "odds"), "contrast")
  expect_refusal(partial_effects(fit, contrast = "ratio"), "above 0", "value")
  alone <- partial_effects(fit, at = list(age = 1), contrast = "difference")
  expect_close(limits_of(alone), cbind(0, 0, 0))
  ridge <- kernel_ridge(score ~ age, rows)
  found <- partial_effects(ridge, contrast = "difference")
  expect_true(all(is.na(found$lwr) & is.finite(found$estimate)))
})

test_that("a contrast's plot says so, and marks no effect", {
  fit <- bayes_lm(score ~ age + arm, trial_rows(60))
  record <- record_plot(partial_effects(fit, "arm", contrast = "ratio"))
  expect_true("score, ratio" %in% axis_titles(record))
})

test_that("a difference of chances stays within 1, where classes separate", {
  fit <- bayes_logit(Species ~ ., iris)
  found <- partial_effects(fit, "Petal.Width", contrast = "difference")
  expect_lte(max(abs(limits_of(found))), 1)
})

test_that("an arm that is coded 0 and 1 has one contrast, on few rows too", {
  fit <- bayes_lm(mpg ~ wt + am, mtcars)
  expect_equal(partial_effects(fit, "am", contrast = "ratio")$value, 0:1)
})

test_that("the evidence of the Pima models has its known values", {
  pima <- rbind(MASS::Pima.tr, MASS::Pima.te)
  evidence <- function(...) {
    x <- cbind(one = 1, scale(pima[c("npreg", "glu", "bmi", "ped", ...)]))
    log_evidence(textbook(bayes_logit, x, pima$type, alpha = 0.01))
  }
  expect_lt(abs(evidence() + 257.2516), 1e-4)
  expect_lt(abs(evidence("age") + 259.8858), 1e-4)
})

test_that("a vanishing prior gives glm()", {
  d <- transform(MASS::birthwt, race = factor(race))
  formula <- low ~ age + lwt + race * smoke
  for (link in c("probit", "logit")) {
    expected <- glm(formula, binomial(link), d, epsilon = 1e-15, maxit = 100)
    fit <- bayes_logit(formula, d, alpha = 1e-10, link = link)
    expect_equal(coef(fit), coef(expected), tolerance = 1e-7)
    expect_close(logLik(fit), logLik(expected))
  }
  # glm() takes its covariance from the step before its last.
  expected <- update(expected, start = coef(expected))
  expect_equal(vcov(fit), vcov(expected), tolerance = 1e-7)
})

test_that("probabilities are averaged over the posterior", {
  fit <- bayes_logit(am ~ wt, mtcars, alpha = 0.1)
  new <- data.frame(wt = 4)
  latent <- predict(fit, new, "latent", se.fit = TRUE)
  integrand <- function(z) plogis(latent$fit + z * latent$se.fit) * dnorm(z)
  expect_close(
    predict(fit, new, "prob")[, "1"], integrate(integrand, -9, 9)$value, 1e-5
  )
})

test_that("the softmax uses the whole Hessian", {
  weights <- rep(1:3, 50)
  phi <- cbind(one = 1, scale(iris[1:2]))
  fit <- textbook(
    bayes_logit, phi, iris$Species,
    alpha = 0.5, weights = weights
  )
  expected <- textbook_softmax(phi, iris$Species, 0.5, weights)
  centring <- kronecker(diag(3) - 1 / 3, diag(3))
  expect_close(coef(fit), expected$mean)
  expect_close(vcov(fit), centring %*% expected$cov %*% centring)
  expect_close(log_evidence(fit), expected$log_evidence)
  expect_close(effective_parameters(fit), sum(1 - 0.5 * diag(expected$cov)))

  new <- rbind(c(1, 1.5, 0.5))
  pick <- kronecker(diag(3), new)
  mean <- c(pick %*% expected$mean)
  cov <- pick %*% expected$cov %*% t(pick)
  spread <- outer(diag(cov), diag(cov), "+") - 2 * cov
  shares <- 1 / colSums(exp(outer(mean, mean, "-") / sqrt(1 + pi * spread / 8)))
  band <- predict(fit, new, "prob", interval = "confidence")
  expect_close(band$fit, shares / sum(shares))
  slopes <- c(-exp(mean[1:2]) / sum(exp(mean[1:2])), 1)
  margin <- qnorm(0.975) * sqrt(sum(slopes * cov %*% slopes))
  expect_close(
    band$upr[3], plogis(mean[3] - log(sum(exp(mean[1:2]))) + margin)
  )
  withr::local_seed(1)
  draws <- draw_functions(fit, new, n = 20000)[1, , ]
  expect_close(var(draws[, 2] - draws[, 3]), spread[2, 3], 0.03)
})

test_that("a learned alpha maximises the evidence, with any weak prior", {
  for (d in list(iris[51:150, ], iris, iris[1:100, ])) {
    plain <- function(alpha) {
      textbook(bayes_logit, Species ~ ., d, alpha = alpha)
    }
    expect_peak(plain(NULL), plain, log_evidence, "alpha")
    refit <- function(alpha) bayes_logit(Species ~ ., d, alpha = alpha)
    # The four inputs make the latent sd 2 / sqrt(alpha), against a unit of 2.
    score <- function(fit) {
      log_evidence(fit) + log_half_cauchy(hyperparameters(fit)[["alpha"]]^-0.5)
    }
    expect_peak(refit(NULL), refit, score, "alpha")
    started <- refit(learn(100))
    expect_close(log_evidence(started), log_evidence(refit(NULL)), 1e-4)
  }
})

test_that("the evidence follows an alpha below the core's floor", {
  fit <- function(alpha) bayes_logit(type ~ glu, MASS::Pima.tr, alpha = alpha)
  expect_warning(
    bayes_logit(1:10, 1:10 > 5, alpha = 1e-20, weights = rep(1e12, 10)),
    "too small",
    class = "bayeskern_warning_numerical"
  )
  expect_close(log_evidence(fit(1e-20)) - log_evidence(fit(1e-10)), log(1e-10))
})

test_that("class weights are case weights", {
  d <- MASS::Pima.tr
  fit <- function(...) bayes_logit(type ~ ., d, alpha = 1, scale = FALSE, ...)
  expect_equal(
    coef(fit(class_weights = c(Yes = 3))),
    coef(fit(weights = 1 + 2 * (d$type == "Yes")))
  )
})

test_that("ard prunes, for two classes and for more", {
  fit <- bayes_logit(type ~ ., MASS::Pima.tr, ard = TRUE)
  expect_equal(unname(coef(fit)[c("bp", "skin")]), c(0, 0))
  expect_gt(coef(fit)[["glu"]], 0.02)
  expect_identical(hyperparameters(fit)[["alpha.bp"]], Inf)
  several <- bayes_logit(Species ~ ., iris, ard = TRUE)
  expect_gt(mean(fitted(several) == iris$Species), 0.95)
  expect_gt(sum(coef(several) == 0), 5)
  expect_equal(dim(vcov(several)), c(15, 15))
})

test_that("a measurement is not taken for labels", {
  expect_refusal(bayes_logit(mpg ~ wt, mtcars), "mpg", "type")
  expect_refusal(bayes_logit(Species ~ ., iris, link = "probit"), "link")
})

test_that("error bars add the error of a learned alpha, to first order", {
  x <- scale(mtcars[c("wt", "hp", "qsec")])
  refit <- function(alpha = NULL) bayes_logit(x, mtcars$am, alpha = alpha)
  fit <- refit()
  alpha <- hyperparameters(fit)[["alpha"]]
  latent <- function(fit) predict(fit, x, "latent", se.fit = TRUE)
  slopes <- latent(refit(1.01 * alpha))$fit - latent(refit(alpha / 1.01))$fit
  slopes <- slopes / (2 * log(1.01))
  gammas <- 1 - alpha * eigen(vcov(refit(alpha))[-1, -1])$values
  expect_equal(
    latent(fit)$se.fit^2 - latent(refit(alpha))$se.fit^2,
    slopes^2 / (sum(gammas^2) / 2 + 1 / pi^2),
    tolerance = 0.05
  )
})

test_that("the textbook's alpha is found on inputs of any size", {
  fit <- function(unit) {
    textbook(bayes_logit, unit * scale(mtcars[c("wt", "hp")]), mtcars$am)
  }
  for (unit in c(1e-5, 1e5)) {
    expect_close(log_evidence(fit(unit)), log_evidence(fit(1)), 1e-4)
  }
})

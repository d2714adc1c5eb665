additive <- function(variance = NULL) {
  kern_rbf(1, variance, columns = "wt") + kern_linear(variance, columns = "hp")
}

total <- function(terms) rowSums(terms) + attr(terms, "constant")

test_that("least squares has the terms of lm()", {
  formula <- mpg ~ poly(hp, 2) + factor(cyl) + wt * qsec
  fit <- penalized_lm(formula, mtcars, penalty = "none")
  own <- predict(fit, mtcars[1:5, ], "terms", se.fit = TRUE)
  peer <- lm(formula, mtcars)
  peer <- predict(peer, mtcars[1:5, ], se.fit = TRUE, type = "terms")
  expect_equal(own, peer[c("fit", "se.fit")])
})

test_that("a process's terms have the textbook's posterior", {
  data <- data.frame(scale(mtcars))
  x <- as.matrix(data[c("wt", "hp")])
  grams <- list(exp(-as.matrix(dist(x[, 1]))^2 / 2), tcrossprod(x[, 2]))
  for (intercept in c(FALSE, TRUE)) {
    fit <- gaussian_process(
      x, data$mpg, additive(1),
      noise_sd = 0.4, scale = FALSE, intercept = intercept
    )
    terms <- predict(fit, type = "terms", se.fit = TRUE, variance = "textbook")
    expect_identical(colnames(terms$fit), c("rbf(wt)", "linear(hp)"))
    covariance <- grams[[1]] + grams[[2]] + diag(0.16, 32) +
      fit$intercept_variance
    centring <- diag(32) - intercept / 32
    for (k in 1:2) {
      gain <- centring %*% grams[[k]] %*% solve(covariance)
      errors <- (centring - gain) %*% grams[[k]] %*% centring
      expect_close(terms$fit[, k], gain %*% data$mpg)
      expect_close(terms$se.fit[, k], sqrt(diag(errors)))
    }
  }
})

test_that("terms add up to the latent function", {
  fits <- list(
    rvm(mpg ~ wt + hp, mtcars, additive(), basis = basis_polynomial(2, FALSE)),
    rvm(carb ~ wt + hp, mtcars, 2 * additive(), family = poisson()),
    rvm(factor(am) ~ wt + hp, mtcars, kern_auto()),
    gaussian_process(mpg ~ wt + hp, mtcars, additive(), inducing = 12),
    gaussian_process(
      factor(am) ~ wt + hp, mtcars, kern_rbf(columns = 1),
      basis = basis_linear("hp")
    ),
    bayes_lm(mpg ~ wt + hp, mtcars, basis_gaussian(3) + basis_linear("hp"))
  )
  rows <- transform(mtcars[1:4, ], wt = c(NA, 2, 3, 4))
  for (fit in fits) {
    terms <- predict(fit, rows, "terms", se.fit = TRUE)
    expect_equal(total(terms$fit), predict(fit, rows, "latent"))
    expect_true(all(is.finite(terms$se.fit[-1, ])))
  }
  names <- lapply(fits, function(fit) colnames(predict(fit, rows, "terms")))
  expect_identical(names[[1]], c("polynomial", "rbf(wt)", "linear(hp)"))
  expect_identical(names[[2]], c("rbf(wt)", "linear(hp)"))
  expect_identical(names[[5]], c("linear(hp)", "rbf(wt)"))
  expect_identical(names[[6]], c("gaussian", "linear(hp)"))
  ridge <- kernel_ridge(mpg ~ wt + hp, mtcars, additive())
  expect_equal(total(predict(ridge, type = "terms")), fitted(ridge))
})

test_that("several functions have terms each", {
  fits <- list(
    rvm(factor(cyl) ~ wt + hp, mtcars, additive()),
    gaussian_process(factor(cyl) ~ wt + hp, mtcars, additive()),
    rvm(cbind(mpg, qsec) ~ wt + hp, mtcars, additive())
  )
  for (fit in fits) {
    terms <- predict(fit, type = "terms")
    sums <- sweep(apply(terms, c(1, 3), sum), 2, attr(terms, "constant"), "+")
    expect_equal(sums, predict(fit, type = "latent"))
  }
})

test_that("co2 splits into the trend and the season that stl() finds", {
  series <- window(co2, end = c(1973, 12))
  kernel <- kern_rbf() + kern_periodic(period = 1)
  fit <- gaussian_process(c(time(series)), c(series), kernel)
  terms <- predict(fit, type = "terms", se.fit = TRUE)
  parts <- stl(series, "periodic")$time.series
  expect_lt(sd(terms$fit[, "periodic"] - parts[, "seasonal"]), 0.15)
  expect_lt(sd(terms$fit[, "rbf"] - parts[, "trend"]), 0.2)
  expect_lt(max(terms$se.fit[, "periodic"]), 0.3)
})

test_that("a model without terms says so", {
  fit <- nadaraya_watson(dist ~ speed, cars)
  expect_refusal(predict(fit, type = "terms"), "terms", "unsupported")
  expect_refusal(
    predict(cars_rvm, type = "terms", interval = "confidence"), "interval"
  )
  expect_identical(dim(predict(cars_rvm, cars[0, ], "terms")), 0:1)
})

test_that("a long sum prints a term to a line, and names its columns", {
  kernel <- additive() + kern_matern(columns = 3)
  expect_length(grep("kern_", capture.output(kernel)), 3)
  expect_length(format(kernel), 1)
  fit <- gaussian_process(mpg ~ wt + hp + qsec, mtcars, kernel)
  expect_length(grep("^(Kernel:)? +kern_", capture.output(fit)), 3)
  table <- tidy(fit)
  expect_identical(table$term, names(hyperparameters(fit)))
  expect_identical(table$columns, c("wt", "wt", "hp", "qsec", "qsec", ""))
})

test_that("a process's terms are centred on rows that repeat, too", {
  for (neighbours in list(NULL, 60)) {
    fit <- gaussian_process(dist ~ speed, cars, neighbours = neighbours)
    expect_lt(abs(mean(predict(fit, type = "terms"))), 1e-4)
  }
})

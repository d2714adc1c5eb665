test_that("the error is that of a dense process about the RVM's mean", {
  withr::local_seed(1)
  x <- runif(300, -3, 3)
  y <- sinc(3 * x) + rnorm(300, sd = 0.1)
  new <- c(-5, -3.3, 0, 1, 4)
  fit <- rvm(x, y)
  dense <- gaussian_process(x, y, kern_matern(nu = NULL))
  theirs <- posterior_function(dense, new)
  moment <- theirs$cov + tcrossprod(theirs$mean - predict(fit, new))
  own <- predict(fit, new, se.fit = TRUE)
  expect_close(own$se.fit^2, diag(moment), 1e-6)
  expect_equal(
    own$residual.scale, predict(dense, 0, se.fit = TRUE)$residual.scale
  )
  expect_close(posterior_function(fit, new)$cov, moment, 1e-6)
  errors <- draw_functions(fit, new, 20000) - own$fit
  expect_close(
    tcrossprod(errors / own$se.fit) / 20000, cov2cor(moment), 0.04
  )
  slopes <- lapply(list(fit, dense), predict, new, "gradient", se.fit = TRUE)
  expect_equal(
    slopes[[1]]$se.fit^2,
    slopes[[2]]$se.fit^2 + (slopes[[2]]$fit - slopes[[1]]$fit)^2,
    tolerance = 0.01
  )
})

test_that("an average has the error of that one formula", {
  withr::local_seed(1)
  rows <- data.frame(a = runif(80), b = runif(80))
  fit <- rvm(sin(5 * a) * b + rnorm(80, sd = 0.1) ~ a + b, rows)
  effect <- partial_effects(fit, "a", at = list(a = 0.3))
  joint <- posterior_function(fit, transform(rows, a = 0.3))
  expect_equal(
    effect$upr - effect$estimate, qt(0.975, 79) * sqrt(mean(joint$cov))
  )
})

test_that("under a link the limits are the process's, and hold the fit", {
  withr::local_seed(1)
  x <- runif(200, -3, 3)
  y <- rpois(200, pmax(0.01, 20 * sin(x)))
  new <- seq(-3, 3, 0.25)
  fit <- rvm(x, y, family = poisson())
  dense <- gaussian_process(x, y, kern_matern(nu = NULL), family = poisson())
  limits <- function(fit, kind) predict(fit, new, interval = kind)
  own <- limits(fit, "confidence")
  theirs <- limits(dense, "confidence")
  expect_close(own[, "lwr"], pmin(theirs[, "lwr"], own[, "fit"]), 1e-6)
  expect_close(own[, "upr"], pmax(theirs[, "upr"], own[, "fit"]), 1e-6)
  expect_equal(
    limits(fit, "prediction")[, -1], limits(dense, "prediction")[, -1]
  )
  expect_lt(max(as.matrix(simulate(fit, 50, seed = 1))[x < -0.5, ]), 10)
})

test_that("draws at many inputs need no matrix for each pair of them", {
  withr::local_options(bayeskern.memory_limit = 1)
  for (count in c(300, 700)) {
    fit <- new_case("regression", count = count)$fit
    new <- withr::with_seed(1, case_inputs(15000))
    expect_identical(dim(draw_functions(fit, new, 2)), c(15000L, 2L))
  }
})

forms <- alist(
  rbf = list(), matern = list(kernel = kern_matern(nu = 1.5)),
  sum = list(kernel = kern_rbf() + kern_linear()),
  sigmoid = list(kernel = kern_sigmoid()),
  polynomial = list(kernel = kern_polynomial(3)),
  bumps = list(basis = basis_gaussian(10)),
  powers = list(basis = basis_polynomial(5)),
  both = list(kernel = kern_rbf(), basis = basis_linear())
)

for (form in names(forms)) {
  test_that(paste("error bars cover, and grow beyond the data:", form), {
    withr::local_seed(1)
    observe <- function(x) sin(x) + x / 3 + rnorm(length(x), sd = 0.2)
    near <- runif(2000, -3, 3)
    far <- runif(200, 5, 8)
    for (rows in c(60, 900)) {
      x <- runif(rows, -3, 3)
      fit <- do.call(rvm, c(list(x, observe(x)), eval(forms[[form]])))
      expect_close(covers(fit, near, observe(near)), 0.95, 0.045)
      errors <- predict(fit, c(0, 8), se.fit = TRUE)$se.fit
      expect_gt(errors[2], 4 * errors[1])
    }
  })
}

test_that("a forecast is covered where the textbook's is not", {
  covered <- sapply(1:5, function(seed) {
    withr::local_seed(seed)
    y <- log(1:150) + rnorm(150, sd = 0.05)
    fit <- rvm(21:110, y[21:110])
    covers(fit, 111:150, y[111:150])
  })
  expect_gt(mean(covered), 0.85)
})

test_that("a classifier is unsure far from its rows", {
  for (rows in c(100, 1500)) {
    case <- new_case("logit", count = rows)
    limits <- predict(case$fit, cbind(a = 30, b = 40), "prob",
      interval = "confidence"
    )
    expect_lt(limits$lwr[2], 0.1)
    expect_gt(limits$upr[2], 0.9)
  }
})

test_that("limits cover a probability, and are narrow where it is sure", {
  for (rows in c(200, 1000)) {
    setting <- list(
      rows = rows, columns = 2, shape = "smooth", strength = 3, share = 0.5
    )
    scores <- mean_scores(probability_scores, rvm, setting, 4)
    expect_gt(scores[["Chance"]], 0.88)
    x <- withr::with_seed(1, normal_inputs(rows, 2))
    limits <- predict(rvm(x, x[, 1] > 0), x, "prob", interval = "confidence")
    expect_lt(median(limits$upr - limits$lwr), 0.05)
  }
})

test_that("a rare cluster does not spread its probability over empty regions", {
  withr::local_seed(2)
  x <- matrix(runif(4e4, -4, 4), ncol = 2)
  chance <- 0.6 * exp(-rowSums((x + 1)^2) / (2 * 0.2^2))
  y <- runif(2e4) < chance
  expect_close(sum(predict(rvm(x, y), type = "prob")[, 2]) / sum(y), 1, 0.25)
})

test_that("an interval needs no training data, and a mean no reference", {
  for (count in c(60, 2500)) {
    case <- new_case("regression", count = count)
    bare <- case$fit
    bare$training$x[] <- NA
    expect_identical(
      predict(bare, case$new_x, interval = "prediction"),
      predict(case$fit, case$new_x, interval = "prediction")
    )
    bare$calibration$reference <- function() stop("It was used.")
    expect_identical(predict(bare, case$new_x), predict(case$fit, case$new_x))
  }
})

test_that("draws, simulations and added rows agree on many rows", {
  withr::local_seed(1)
  case <- new_case("regression", count = 800)
  new <- rbind(case$new_x, c(9, 0), c(9.1, 0))
  predicted <- predict(case$fit, new, se.fit = TRUE)
  joint <- posterior_function(case$fit, new)$cov
  expect_close(diag(joint), predicted$se.fit^2, 1e-6)
  expect_gt(cov2cor(joint)[8, 9], 0.95)

  own <- predict(case$fit, se.fit = TRUE)
  spread <- apply(simulate(case$fit, 300, seed = 1), 1, var)
  expect_close(mean(spread / (own$se.fit^2 + own$residual.scale^2)), 1, 0.02)

  more <- cbind(a = runif(70, 8, 10), b = runif(70, -1, 1))
  grown <- add_observations(case$fit, more, case_outcome("regression", more))
  errors <- predict(grown, rbind(c(9, 0), c(20, 0)), se.fit = TRUE)$se.fit
  expect_lt(errors[1], predicted$se.fit[8] / 3)
  expect_gt(errors[2], predicted$se.fit[8] / 2)
})

test_that("strings and precomputed kernels get calibrated error bars too", {
  withr::local_seed(1)
  words <- replicate(360, paste(sample(letters[1:4], 12, TRUE), collapse = ""))
  y <- lengths(gregexpr("ab|cd", words)) + rnorm(360, sd = 0.3)
  train <- 1:60
  fit <- rvm(words[train], y[train], kern_string(2))
  expect_gt(covers(fit, words[-train], y[-train]), 0.88)

  gram <- kernel_matrix(kern_string(2), words, words[train])
  fit <- rvm(gram[train, ], y[train], kern_precomputed())
  expect_gt(covers(fit, gram[-train, ], y[-train]), 0.88)
})

test_that("a forecast allows for a trend that a narrow kernel forgets", {
  withr::local_seed(1)
  y <- 1:220 / 5 + sin(1:220 / 2) + sin(1:220 / 3.3) + rnorm(220, sd = 0.1)
  band <- predict(rvm(1:200, y[1:200]), 201:220, interval = "prediction")
  expect_gte(mean(band[, "lwr"] < y[201:220] & y[201:220] < band[, "upr"]), 0.9)
})

test_that("a forecast is covered under a kernel with features of its own", {
  kernel <- kern_features(basis_gaussian(4))
  y <- 1:250 / 10 + sin(1:250)
  band <- predict(rvm(1:250, y, kernel), 260, interval = "prediction")
  expect_true(band[, "lwr"] < 26 && 26 < band[, "upr"])
})

test_that("scattered rare events do not get a vector each", {
  setting <- list(
    rows = 10000, columns = 2, strength = 3, share = 0.005, shape = "smooth"
  )
  scores <- withr::with_seed(3, probability_scores(rvm, setting))
  expect_lt(scores[["Log loss"]], 1.1 * scores[["The truth's"]])
})

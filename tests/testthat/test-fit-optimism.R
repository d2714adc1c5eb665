with_map_optimism <- function(fit, loss = 0, slope = 1) {
  if (inherits(fit, "bayeskern_rvm") && fit$family$conjugate) {
    reference <- fit$calibration$reference
    reference$training <- fit$training
    fit$calibration$reference <- with_map_optimism(reference, loss)
  }
  fit$calibration$optimism <- NULL
  fit$design$kernel$map$optimism <- list(loss = loss, slope = slope)
  with_optimism(fit)
}

test_that("a predictive variance grows by the ratio, in draws too", {
  new <- mtcars[1:5, ] * 1.1
  for (model in list(rvm, gaussian_process)) {
    for (rows in list(mtcars, mtcars[rep(1:32, 20), ] + sin(1:7040) / 50)) {
      fit <- model(mpg ~ wt + hp, rows, kern_auto())
      # An RVM's distance from its reference is not charged.
      x <- encode_inputs(fit$training$blueprint, new)$x
      shift <- if (is.null(fit$blocks)) 0 else c(reference_shift(fit, x))
      width <- function(fit) {
        band <- predict(fit, new, interval = "prediction")
        sd <- (band[, "upr"] - band[, "fit"]) / qt(0.975, nrow(rows) - 1)
        sqrt(sd^2 - shift^2)
      }
      charged <- with_map_optimism(fit, loss = log(1.3))
      expect_close(width(charged), 1.3 * width(with_map_optimism(fit)))
      expect_identical(predict(charged, new), predict(fit, new))
      expect_close(
        diag(posterior_function(charged, new)$cov),
        predict(charged, new, se.fit = TRUE)$se.fit^2, 1e-5
      )
    }
  }
})

test_that("log odds shrink, and a rare class keeps its expected count", {
  withr::local_seed(1)
  x <- matrix(rnorm(800), ncol = 2)
  rare <- runif(400) < plogis(2 * x[, 1] - 4)
  for (y in list(factor(rare), factor(ifelse(rare, 2, x[, 2] > 0)))) {
    fit <- with_map_optimism(rvm(x, y, kern_auto()))
    charged <- with_map_optimism(fit, slope = 0.6)
    latent <- function(fit) cbind(predict(fit, type = "latent"))[, 1]
    expect_close(sd(latent(charged)), 0.6 * sd(latent(fit)))
    counts <- function(fit) colSums(predict(fit, type = "prob"))
    expect_lt(max(abs(counts(charged) / counts(fit) - 1)), 0.1)
  }
})

test_that("added rows keep the map, and dilute its optimism", {
  withr::local_seed(1)
  x <- matrix(rnorm(2000), ncol = 10)
  y <- x[, 1] + rnorm(200, sd = 0.3)
  for (model in list(rvm, gaussian_process)) {
    first <- model(x[1:50, ], y[1:50], kern_auto())
    later <- add_observations(first, x[51:90, ], y[51:90])
    expect_identical(later$design$kernel$map, first$design$kernel$map)
    ratio <- function(fit) {
      (reference_of(fit) %||% fit)$calibration$optimism$ratio
    }
    expect_gt(ratio(first), 1)
    expect_equal(ratio(later), ratio(first)^(50 / 90))
  }
})

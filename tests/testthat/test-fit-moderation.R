held_out_loss <- function(fit, data, ...) {
  chances <- predict(fit, data, "prob", ...)
  -mean(log(chances[cbind(seq_len(nrow(data)), data$Species)]))
}

test_that("separable classes are not met with timid probabilities", {
  train <- seq(1, 150, 4)
  for (rows in list(1:100, 1:150)) {
    data <- droplevels(iris[rows, ])
    seen <- data[intersect(rows, train), ]
    fit <- gaussian_process(Species ~ ., seen, kern_rbf())
    laplace <- update(fit, inference = "laplace")
    test <- data[setdiff(rows, train), ]
    expect_lt(held_out_loss(fit, test), 0.75 * held_out_loss(laplace, test))
    # A named approximation is left as it is.
    expect_identical(
      held_out_loss(laplace, test),
      held_out_loss(laplace, test, variance = "textbook")
    )
  }
})

test_that("leaving a row out of Laplace's posterior is nearly a new fit", {
  for (data in list(droplevels(iris[51:150, ]), iris)) {
    refit <- function(rows) {
      textbook(bayes_logit, Species ~ Sepal.Length + Sepal.Width, data[rows, ],
        alpha = 0.5
      )
    }
    fit <- refit(TRUE)
    latent <- latent_prediction(fit, fit$training$x, "textbook")
    response <- encode_response(fit$family, fit$training$response)
    without <- without_own_rows(response, latent)
    for (row in c(7, 57, 69)) {
      expected <- predict(refit(-row), data[row, ], "latent")
      own <- latent$mean[row, ]
      expect_close(without$mean[row, ] - own, expected - own, 0.05)
    }
  }
})

test_that("bayes_logit() moderates by the share that predicts left-out rows", {
  data <- droplevels(iris[51:150, ])
  fit <- bayes_logit(Species ~ ., data)
  latent <- latent_prediction(fit, fit$training$x, "calibrated")
  response <- encode_response(fit$family, fit$training$response)
  without <- without_own_rows(response, latent)
  signs <- ifelse(data$Species == "virginica", 1, -1)
  normals <- qnorm(ppoints(200))
  loss <- function(share) {
    values <- c(without$mean) + sqrt(share * c(without$variance)) %o% normals
    -sum(log(rowMeans(plogis(signs * values)))) - log(share) / 2
  }
  best <- optimize(loss, c(0.001, 1))$minimum
  expect_lt(best, 0.9)
  expect_close(fit$calibration$moderation, best, 0.02)
})

for (link in c("logit", "probit")) {
  test_that(paste("probabilities are averaged over the posterior:", link), {
    case <- new_case(link)
    latent <- reference_latent(case, case$new_x)
    sd <- sqrt(diag(latent$cov))
    second <- mapply(reference_average, latent$mean, sd, link)
    expect_equal(
      predict(case$fit, case$new_x, "prob", variance = "textbook"),
      cbind(no = 1 - second, yes = second),
      tolerance = 1e-6
    )
    own <- predict(case$fit, case$new_x, "latent", se.fit = TRUE)
    averaged <- mapply(reference_average, own$fit, own$se.fit, link)
    plain <- if (link == "logit") plogis(own$fit) else pnorm(own$fit)
    dense <- gaussian_process(
      case$x, case$y, kern_matern(0.8, nu = NULL),
      link = link
    )
    theirs <- predict(dense, case$new_x, "prob")[, "yes"]
    # Of the values from the plain one to the average, that nearest to theirs.
    expect_close(
      predict(case$fit, case$new_x, "prob")[, "yes"],
      apply(cbind(plain, averaged, theirs), 1, median), 1e-6
    )
  })

  test_that(paste("the average is accurate at any mean and sd:", link), {
    grid <- expand.grid(
      mean = c(-300, -20, -3, -0.4, 0, 1, 8, 50),
      sd = c(1e-6, 0.3, 1, 2.49, 2.51, 6, 40, 1e3, 1e6)
    )
    latent <- list(mean = cbind(grid$mean), variance = cbind(grid$sd^2))
    probabilities <- outcome_mean(link_family(link), latent)
    expected <- mapply(reference_average, grid$mean, grid$sd, link)
    expect_lt(max(abs(probabilities - cbind(1 - expected, expected))), 1e-6)
  })

  test_that(paste("an interval is the link of the latent one:", link), {
    case <- new_case(link)
    inverse <- if (link == "logit") plogis else pnorm
    interval <- function(type) {
      predict(
        case$fit, case$new_x, type,
        interval = "confidence", variance = "textbook"
      )
    }
    latent <- interval("latent")
    limits <- interval("prob")
    expect_close(limits$lwr[, "yes"], inverse(latent[, "lwr"]))
    expect_close(limits$upr[, "yes"], inverse(latent[, "upr"]))
    expect_close(limits$lwr[, "no"], 1 - limits$upr[, "yes"])
  })
}

test_that("a rare class keeps its digits", {
  latent <- list(mean = cbind(c(-40, 40)))
  probabilities <- outcome_mean(link_family("logit"), latent)
  expect_close(log(probabilities[cbind(1:2, 2:1)]), c(-40, -40))
})

test_that("without variance the softmax is exact, and does not overflow", {
  mean <- rbind(c(0, 1, -2), c(5, 5, 5), c(900, -900, 899))
  odds <- exp(mean - apply(mean, 1, max))
  expect_close(
    outcome_mean(link_family("softmax", letters[1:3]), list(mean = mean)),
    odds / rowSums(odds), 1e-12
  )
})

test_that("softmax probabilities are near their average over draws", {
  withr::local_seed(1)
  case <- new_case("softmax")
  odds <- exp(
    draw_functions(case$fit, case$new_x, n = 5000, variance = "textbook")
  )
  shares <- odds / c(rowSums(odds, dims = 2))
  probabilities <- predict(case$fit, case$new_x, "prob", variance = "textbook")
  expect_close(rowSums(probabilities), rep(1, 7), 1e-12)
  expect_lt(max(abs(probabilities - apply(shares, c(1, 3), mean))), 0.03)
})

for (task in c("logit", "softmax")) {
  test_that(paste("the predicted class is the likeliest:", task), {
    fit <- new_case(task)$fit
    probabilities <- predict(fit, type = "prob")
    classes <- colnames(probabilities)
    expect_identical(
      predict(fit), factor(classes[max.col(probabilities, "first")], classes)
    )
  })

  test_that(paste("intervals are nested and hold the probability:", task), {
    fit <- new_case(task)$fit
    narrow <- predict(fit, NULL, "prob", interval = "confidence", level = 0.05)
    wide <- predict(fit, NULL, "prob", interval = "confidence", level = 0.99)
    expect_identical(wide$fit, predict(fit, type = "prob"))
    expect_true(all(0 <= wide$lwr & wide$lwr < narrow$lwr))
    expect_true(all(narrow$lwr <= narrow$fit & narrow$fit <= narrow$upr))
    expect_true(all(narrow$upr < wide$upr & wide$upr <= 1))
  })
}

test_that("a threshold moves the decision", {
  fit <- new_case("logit")$fit
  second <- predict(fit, type = "prob")[, "yes"]
  for (threshold in c(0.1, 0.5, 0.8)) {
    expect_identical(
      predict(fit, threshold = threshold) == "yes", second > threshold
    )
  }
})

test_that("an unused level keeps its column, at probability 0", {
  case <- new_case("logit")
  y <- factor(case$y, c("no", "maybe", "yes"))
  fit <- suppressMessages(rvm(case$x, y, case$kernel))
  probabilities <- predict(fit, type = "prob")
  expect_identical(levels(predict(fit)), levels(y))
  expect_identical(probabilities[, "maybe"], double(60))
  expect_equal(probabilities[, -2], predict(case$fit, type = "prob"))
})

test_that("an infinite latent variance leaves any probability possible", {
  latent <- list(mean = cbind(1), variance = cbind(Inf))
  for (link in c("logit", "probit")) {
    limits <- mean_interval(link_family(link), latent, 0.9)
    expect_equal(c(limits$lwr, limits$upr), c(0, 0, 1, 1))
  }
})

test_that("correlated latent functions are averaged by their differences", {
  withr::local_seed(1)
  covariance <- 9 + diag(c(4, 2, 3))
  latent <- list(
    mean = rbind(c(2, 0, -1)), variance = rbind(diag(covariance)),
    covariance = array(covariance, c(1, 3, 3))
  )
  odds <- exp(c(latent$mean) + t(chol(covariance)) %*% matrix(rnorm(3e4), 3))
  found <- outcome_mean(link_family("softmax", letters[1:3]), latent)
  expect_lt(max(abs(found - rowMeans(proportions(odds, 2)))), 0.04)
})

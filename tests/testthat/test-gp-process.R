# The evidence and its gradient by the logarithms of the hyperparameters.
gp_evidence <- function(fit, values, wanted) {
  problem <- new_problem(fit$training, fit$family)
  problem$response$weights <- problem$weights
  infer_process(with_values(fitted_process(fit), values), problem, wanted)
}

expect_gp_gradient <- function(fit, tolerance, step = 1e-4) {
  values <- hyperparameters(fit)
  numeric <- vapply(seq_along(values), function(place) {
    at <- function(move) {
      moved <- replace(values, place, values[place] * exp(move))
      gp_evidence(fit, moved, "posterior")$log_evidence
    }
    (at(step) - at(-step)) / (2 * step)
  }, 0)
  result <- gp_evidence(fit, values, "gradient")
  analytic <- c(result$gradient, result$family_gradient)[seq_along(values)]
  expect_close(analytic, numeric, tolerance)
}

test_that("every gradient matches finite differences", {
  kernel <- kern_matern(c(1.2, 2), 3) + kern_polynomial(2, 0.5, variance = 0.1)
  check <- function(task, tolerance, ..., count = 60) {
    case <- gp_case(task, count)
    weights <- rep_len(c(0.5, 1, 3), count)
    fit <- gaussian_process(case$x, case$y, kernel, ..., weights = weights)
    expect_gp_gradient(fit, tolerance)
  }
  check("regression", 1e-6, noise_sd = 0.4)
  check("regression", 1e-6, noise_sd = 0.4, count = 450)
  check("regression", 1e-6, noise_sd = 0.4, inducing = 12, count = 500)
  check("softmax", 1e-4)
  check("softmax", 1e-3, inference = "variational")
  check("softmax", 1e-3, inducing = 12)
  for (link in c("logit", "probit")) {
    check(link, 1e-4, link = link)
    check(link, 1e-3, link = link, inference = "ep")
    check(link, 1e-3, link = link, inference = "variational")
    check(link, 1e-3, link = link, inducing = 12)
  }
})

test_that("the gradient allows for the jitter", {
  x <- seq(0, 5, length.out = 40)
  fit <- gaussian_process(x, sin(x), kern_rbf(1, 1), noise_sd = 1e-9)
  expect_gp_gradient(fit, 1e-3, step = 0.01)
})

test_that("inducing inputs at every row change nothing", {
  weights <- rep(c(0.5, 1, 3), 10)
  arguments <- list(
    regression = list(noise_sd = 0.4), logit = list(link = "logit"),
    probit = list(link = "probit")
  )
  for (task in names(arguments)) {
    case <- gp_case(task)
    fit <- function(...) {
      do.call(held_gp, c(list(case, weights = weights, ...), arguments[[task]]))
    }
    dense <- if (task == "regression") fit() else fit(inference = "variational")
    for (inducing in list(30, 1000, case$x)) {
      sparse <- fit(inducing = inducing)
      expected <- posterior_function(dense, case$new_x)
      expect_gp_posterior(sparse, case, expected, 1e-5)
      for (method in c(log_evidence, logLik, effective_parameters)) {
        expect_close(method(sparse), method(dense), 1e-5)
      }
    }
  }
})

test_that("nor do they for more classes", {
  case <- gp_case("softmax")
  dense <- held_gp(case, inference = "variational")
  sparse <- held_gp(case, inducing = 30)
  expect_close(log_evidence(sparse), log_evidence(dense))
  expect_equal(
    posterior_function(sparse, case$new_x),
    posterior_function(dense, case$new_x),
    tolerance = 1e-5
  )
  withr::local_seed(1)
  draws <- draw_functions(sparse, case$x[1, , drop = FALSE], 5000)[1, , ]
  expect_lt(max(abs(cor(draws) - diag(3))), 0.05)
})

test_that("with fewer, the evidence is Titsias's bound", {
  case <- gp_case(count = 300)
  inducing <- case$x[1:8, ]
  fit <- held_gp(case, noise_sd = 0.4, inducing = inducing)
  through <- function(left, right) {
    gp_gram(left, inducing) %*%
      solve(gp_gram(inducing), gp_gram(inducing, right))
  }
  noisy <- through(case$x, case$x) + diag(0.16, 300)
  lost <- sum(3.16 - diag(noisy)) / (2 * 0.16)
  expect_close(log_evidence(fit), gp_log_density(case$y, noisy) - lost)
  cross <- through(case$new_x, case$x)
  expect_gp_posterior(fit, case, list(
    mean = cross %*% solve(noisy, case$y),
    cov = gp_gram(case$new_x) - cross %*% solve(noisy, t(cross))
  ))
  expect_output(print(fit), "Inducing inputs: +8")
})

test_that("chosen inducing inputs reach a small, distant cluster", {
  withr::local_seed(1)
  x <- c(rnorm(995, sd = 0.1), rnorm(5, 50, 0.1))
  fit <- held_gp(list(x = x, y = x / 25), noise_sd = 0.1, inducing = 8)
  expect_lt(abs(predict(fit, 50) - 2), 0.05)
})

test_that("inducing inputs are checked like new data", {
  fit_with <- function(inducing) {
    gaussian_process(dist ~ speed, cars, inducing = inducing)
  }
  expect_refusal(fit_with(data.frame(speed = c(1, NA))), "inducing", "missing")
  expect_refusal(fit_with(data.frame(a = 1:2, b = 1:2)), "speed", "column")
})

test_that("a fault in the inducing inputs is laid at their door", {
  expect_error(
    gaussian_process(mpg ~ wt + hp, mtcars, inducing = 1:3),
    "`inducing` has 3 columns"
  )
  expect_error(
    textbook(
      gaussian_process, mtcars$wt, mtcars$mpg, kern_spline(),
      inducing = c(-3, -1, 2)
    ),
    "kern_spline",
    class = "bayeskern_error_kernel"
  )
})

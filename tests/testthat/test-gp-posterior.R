case_rows <- function(case, rows) {
  list(x = case$x[rows, , drop = FALSE], y = case$y[rows])
}

test_that("leave-one-out equals refitting, with copies left out together", {
  case <- case_rows(gp_case(), c(1:15, 2))
  for (inducing in list(NULL, case$x[1:6, ])) {
    fit_to <- function(rows) {
      held_gp(case_rows(case, rows), noise_sd = 0.4, inducing = inducing)
    }
    expected <- vapply(1:16, function(row) {
      predict(fit_to(case$y != case$y[row]), case$x[row, , drop = FALSE])
    }, 0)
    expect_close(loo_predictions(fit_to(1:16)), expected)
  }
})

test_that("added rows give the fit to all of them", {
  case <- gp_case(count = 700)
  batches <- list(1:420, 421, integer(), c(422:450, 200), 451:700)
  settings <- list(list(), list(inducing = case$x[1:9, ]))
  for (setting in settings) {
    fit_to <- function(rows) {
      do.call(held_gp, c(list(case_rows(case, rows), noise_sd = 0.4), setting))
    }
    fit <- fit_to(batches[[1]])
    for (rows in batches[-1]) {
      added <- case_rows(case, rows)
      fit <- add_observations(fit, added$x, added$y)
    }
    whole <- fit_to(unlist(batches))
    expect_gp_posterior(fit, case, posterior_function(whole, case$new_x))
    for (method in c(log_evidence, effective_parameters, loo_predictions)) {
      expect_close(method(fit), method(whole))
    }
  }
})

test_that("the factor of the earlier rows is extended, not made again", {
  case <- gp_case()
  fit <- held_gp(case_rows(case, 1:20), noise_sd = 0.4)
  marked <- fit$posterior[[1]]$factor <- 1.5 * fit$posterior[[1]]$factor
  fit <- add_observations(fit, case$x[21:30, ], case$y[21:30])
  expect_identical(fit$posterior[[1]]$factor[1:20, 1:20], marked)
})

test_that("a classifier takes more rows, and under Laplace a new class", {
  case <- gp_case("softmax")
  first <- case$y != "c"
  more <- function(...) {
    fit <- held_gp(case_rows(case, first), ...)
    add_observations(fit, case$x[!first, ], case$y[!first])
  }
  expect_close(
    predict(more(), case$new_x, "prob"),
    predict(held_gp(case), case$new_x, "prob"), 1e-6
  )
  expect_refusal(more(inference = "ep"), "laplace", "unsupported")
})

test_that("intervals and draws follow the posterior", {
  withr::local_seed(1)
  case <- gp_case()
  fit <- held_gp(case, noise_sd = 0.4)
  joint <- posterior_function(fit, case$new_x)
  draws <- draw_functions(fit, case$new_x, 20000)
  expect_close(rowMeans(draws), joint$mean, 0.02)
  expect_close(cov(t(draws)), joint$cov, 0.05)
  expect_close(
    predict(fit, case$new_x, interval = "prediction")[, "upr"],
    qnorm(0.975, joint$mean, sqrt(diag(joint$cov) + 0.16))
  )
  expect_identical(dim(draw_functions(fit, case$new_x[0, ], 2)), c(0L, 2L))
})

# Evaluates calls in a new R process that cannot map more than `cap` GB, and
# gives the message of each that is refused for lack of memory.
refusals_under_cap <- function(calls, cap = 1.5) {
  script <- withr::local_tempfile()
  result <- withr::local_tempfile()
  writeLines(deparse(bquote({
    .libPaths(.(.libPaths()))
    library(bayeskern)
    x <- function(rows, columns = 1) matrix(sin(1:(rows * columns)), rows)
    y <- function(rows, classes = 0) {
      if (classes == 0) cos(1:rows) else factor(1:rows %% classes)
    }
    saveRDS(file = .(result), vapply(.(calls), function(call) {
      tryCatch(class(eval(call))[1], bayeskern_error_memory = conditionMessage)
    }, ""))
  })), script)
  rscript <- shQuote(file.path(R.home("bin"), "Rscript"))
  # A threaded BLAS maps a large buffer for each core.
  withr::local_envvar(OPENBLAS_NUM_THREADS = 1, R_TESTS = "")
  limit <- sprintf("ulimit -v %.0f &&", 1e6 * cap)
  system(paste(limit, rscript, shQuote(script)), timeout = 240)
  readRDS(result)
}

test_that("jobs just above the manual's limits are refused, and do not start", {
  skip_if_not_installed("posterior")
  skip_on_os(c("windows", "mac", "solaris"))
  messages <- refusals_under_cap(expression(
    rvm(x(12000), y(12000), control = rvm_control("reestimate", "all")),
    gaussian_process(x(22400), y(22400), neighbours = Inf),
    gaussian_process(x(15900), y(15900, 2), neighbours = Inf),
    gaussian_process(x(15900), y(15900, 2), inference = "ep", neighbours = Inf),
    gaussian_process(x(1e6), y(1e6), neighbours = 490),
    gaussian_process(x(7700), y(7700, 3), neighbours = Inf),
    gaussian_process(x(1810000), y(1810000), inducing = 500),
    beta_classifier(x(16400), y(16400, 2), inference = "mcmc"),
    kernel_ridge(x(22400), y(22400)),
    bayes_lm(x(8000), y(8000), basis_gaussian(x(15900), 1)),
    penalized_lm(x(8000), y(8000), basis_gaussian(x(15900), 1)),
    bayes_logit(x(2700), y(2700, 3), basis_gaussian(x(5300), 1)),
    bayes_lm(x(2600), y(2600), basis_gaussian(x(1e5), 1)),
    vcov(bayes_lm(x(5, 14200), y(5))),
    bayes_lm(factor(paste0("g", 1:1e5 %% 6000)), y(1e5)),
    posterior_function(bayes_lm(x(9), y(9)), x(23000)),
    draw_functions(gaussian_process(x(300), y(300), textbook = TRUE), x(16000)),
    kernel_matrix(kern_rbf(1), x(32000))
  ))
  expect_match(messages, "needs [89][.0-9]* GB of memory; the limit is 8 GB")
})

test_that("other limits are refused, and so is memory that is not there", {
  skip_on_os(c("windows", "mac", "solaris"))
  messages <- refusals_under_cap(expression(
    bayes_lm(x(5, 100), y(5), basis_polynomial(3)),
    kernel_ridge(x(15000), y(15000), kern_rbf(1), lambda = 1),
    gaussian_process(
      x(15000), y(15000), kern_rbf(1, 1), noise_sd = 1, neighbours = Inf
    ),
    {
      options(bayeskern.memory = 0.001)
      rvm(x(900), y(900), kern_rbf(1e-4), noise_sd = 0.01)
    }
  ))
  expect_match(messages[1], "limit is 100,000")
  expect_match(messages[2:3], "ran out")
  expect_match(messages[4], "so many vectors")
})

test_that("models without a limit never hold a value for each pair of rows", {
  skip_on_os(c("windows", "mac", "solaris"))
  classes <- refusals_under_cap(cap = 1, expression(
    fitted(rvm(x(11500), x(11500) + y(11500), kern_rbf(1))),
    fitted(nadaraya_watson(x(11500), y(11500), kern_rbf(0.01))),
    fitted(beta_classifier(x(11500), y(11500, 2), kern_rbf(0.01)))
  ))
  expect_identical(classes, c("numeric", "numeric", "factor"))
})

test_that("draws that would not fit in memory are refused before they start", {
  fits <- list(
    bayes_lm(dist ~ speed, cars), bayes_logit(Species ~ ., iris), cars_fit(),
    gaussian_process(dist ~ speed, cars), beta_classifier(Species ~ ., iris)
  )
  for (fit in fits) expect_refusal(simulate(fit, 1e9), "fewer", "memory")
  for (fit in fits[1:2]) {
    expect_refusal(draw_weights(fit, 2e9), "fewer", "memory")
  }
  withr::local_options(bayeskern.memory = 0.001)
  expect_refusal(simulate(fits[[1]], 1e4), "limit", "memory")
  expect_length(simulate(fits[[1]], 10), 10)
})

test_that("grids, shuffles and paths that would not fit are refused", {
  fit <- bayes_lm(mpg ~ wt + hp, mtcars)
  refused <- function(code, culprit) expect_refusal(code, culprit, "memory")
  refused(partial_effects(fit, "wt", points = 1e8), "points")
  refused(partial_effects(fit, "wt:hp", points = 1e5), "points")
  at <- list(wt = 1:1e5, hp = 1:1e5)
  refused(partial_effects(fit, "wt:hp", at = at), "points")
  refused(input_importance(fit, shuffles = 1e8), "shuffles")
  refused(predict(fit, mtcars[rep(1, 1e5), ], "density", at = 1:1e5), "at")
  classes <- gaussian_process(Species ~ ., iris, kern_rbf(2, 4))
  withr::local_options(bayeskern.memory = 0.001)
  refused(coef_path(fit, 1:1e4), "values")
  refused(predict(classes, iris[rep(1, 1e4), ], "prob"), "rows")
  expect_equal(nrow(partial_effects(fit, "wt", points = 5)), 5)
})

test_that("a latent model refuses thousands of classes, in order or not", {
  x <- sin(1:6000)
  y <- factor(rep(1:3000, 2), ordered = TRUE)
  for (model in list(rvm, gaussian_process)) {
    expect_refusal(model(x, y), "3000 classes", "classes")
    expect_refusal(model(x, y, family = family_ordinal()), "limit", "classes")
  }
  expect_refusal(bayes_logit(x, y), "merge", "classes")
})

x <- kernel_points()

test_that("the mixture kernel meets the contract", {
  low <- function(x) stats::dnorm(x, -1)
  high <- function(x) stats::dnorm(x, 1, 2)
  expect_kernel_contract(
    kern_mixture(low), x[, 1], function(x, z) low(x) * low(z)
  )
  expect_kernel_contract(
    kern_mixture(list(low, high), c(0.3, 0.7)), x[, 1],
    function(x, z) 0.3 * low(x) * low(z) + 0.7 * high(x) * high(z)
  )
})

test_that("the hidden Markov kernel meets the contract", {
  model <- coin_model()
  joint <- function(x, z) {
    if (nchar(x) == nchar(z)) over_all_paths(model, c(x, z)) else 0
  }
  tosses <- c("HHTH", "TTHT", "HHHH", "HT", "TT", "H")
  kernel <- function(...) do.call(kern_hmm, c(model, list(...)))
  expect_kernel_contract(kernel(normalize = FALSE), tosses, joint)
  expect_kernel_contract(kernel(), tosses, normalized(joint))
  expect_identical(
    kernel_matrix(kernel(), strsplit(tosses, "")),
    kernel_matrix(kernel(), tosses)
  )
  expect_error(
    kernel_matrix(kernel(), "HX"), "X", class = "bayeskern_error_level"
  )
})

test_that("long sequences do not underflow", {
  # With a new state at each step, the kernel is a product over the steps.
  model <- coin_model()
  model$transition <- rbind(model$initial, model$initial)
  step <- normalized(function(x, z) over_all_paths(model, c(x, z)))("H", "T")
  tosses <- paste0(strrep("HT", 10000), c("HHH", "TTT"))
  expect_equal(
    kernel_matrix(do.call(kern_hmm, model), tosses)[1, ], c(1, step^3)
  )
})

test_that("the Fisher kernel meets the contract", {
  score <- function(x) cbind(x - 1, x[, 1]^2)
  inverse <- solve(crossprod(score(x)) / nrow(x))
  expect_kernel_contract(kern_fisher(score), x, function(x, z) {
    drop(score(t(x)) %*% inverse %*% t(score(t(z))))
  })
  expect_kernel_contract(kern_fisher(score, "identity"), x, function(x, z) {
    sum(score(t(x)) * score(t(z)))
  })
})

test_that("the Fisher kernel does not depend on the parameterisation", {
  redundant <- function(x) cbind(1e9 * x[, 1], x[, 2], x[, 2] - x[, 1], 0)
  expect_equal(
    kernel_matrix(kern_fisher(redundant), x[1:2, ] + 1, x),
    kernel_matrix(kern_fisher(function(x) x[, 1:2]), x[1:2, ] + 1, x)
  )
})

test_that("a density sees the data's own units", {
  kernel <- kern_mixture(function(x) stats::dnorm(x, 20, 8))
  expect_equal(
    fitted(rvm(dist ~ speed, cars, kernel = kernel)),
    fitted(rvm(dist ~ speed, cars, kernel = kernel, scale = FALSE))
  )
})

test_that("a bad model is named", {
  model <- coin_model()
  calls <- alist(
    densities = kern_mixture(list()), weights = kern_mixture(stats::dnorm, 2),
    initial = kern_hmm(c(1, 1), model$transition, model$emission),
    transition = kern_hmm(model$initial, t(model$transition), model$emission),
    emission = kern_hmm(model$initial, model$transition, c(0.5, 0.5)),
    score = kern_fisher(1), information = kern_fisher(identity, "exact"),
    means = score_mixture("a"), sds = score_mixture(1:2, 1:3)
  )
  for (name in names(calls)) {
    expect_error(eval(calls[[name]]), name, class = "bayeskern_error_argument")
  }
})

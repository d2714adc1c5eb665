test_that("a damaged binding is an error, or gives a matrix", {
  x <- kernel_points()
  model <- coin_model()
  cases <- list(
    list(kern_normalize(kern_periodic(1, period = 2)^2 + kern_matern(1:3)), x),
    list(kern_modulate(exp(kern_polynomial()), rowSums) * 2, x),
    list(kern_function(function(x, z) 1), x),
    list(kern_precomputed(), diag(3)),
    list(kern_string(2, "subsequence"), c("abc", "bc")),
    list(kern_graph(), list(1 - diag(3), diag(2))),
    list(do.call(kern_hmm, model), c("HT", "TT"))
  )
  sources <- lapply(cases, function(case) {
    given <- given_inputs(list(x = case[[2]]), input_readers(case[[1]]))
    inputs <- given$sets[[1]]
    bind_kernel(
      prepare_kernel(case[[1]], inputs, given$blueprint), inputs, inputs
    )
  })
  basis <- basis_polynomial() + basis_gaussian(normalize = TRUE) +
    basis_sigmoid()
  sources <- c(sources, bind_basis(prepare_basis(basis, x), x))
  damage <- list(
    NULL, "a", -1L, NA, 99, double(), matrix(0, 0, 0), diag(2), list(),
    list(99L)
  )
  survives <- function(bound) {
    tryCatch(
      is.matrix(call_core(cpp_design_matrix, list(bound))),
      bayeskern_error = function(failure) TRUE
    )
  }
  for (bound in sources) {
    outcomes <- outer(names(bound), damage, Vectorize(function(name, value) {
      survives(replace(bound, name, list(value)))
    }))
    expect_true(all(outcomes))
  }
})

test_that("nesting has a limit", {
  bound <- bind_ones(1, 1)
  for (depth in 1:300) bound <- list(type = "sum", parts = list(bound))
  expect_error(call_core(cpp_design_matrix, list(bound)), "too deeply")
})

test_that("binding a design again does not call the user's functions", {
  calls <- new.env()
  calls$count <- 0
  counted <- function(x) {
    calls$count <- calls$count + 1
    x
  }
  design <- new_design(
    kern_warp(kern_rbf(1), counted), basis_function(counted), kernel_points(),
    list(intercept = TRUE, inputs = letters[1:3], assign = 1:3)
  )
  before <- calls$count
  values <- design_matrix(design, take_rows(design$centres, 5:2))
  expect_identical(calls$count, before)
  expect_equal(values, design_matrix(design, kernel_points()[5:2, ]))
  expect_gt(calls$count, before)
})

test_that("the kernel's gradient is found behind a basis", {
  x <- kernel_points()
  blueprint <- list(intercept = TRUE, inputs = letters[1:3], assign = 1:3)
  basis <- basis_constant() + basis_linear()
  design <- new_design(kern_linear(2), basis, x, blueprint)
  expect_identical(basis_size(design), 5L)
  gradient <- call_core(
    cpp_design_gradient, bind_design(design, x), matrix(1, 9, 14)
  )
  expect_equal(kernel_gradient(design, gradient), 2 * sum(tcrossprod(x)))
})

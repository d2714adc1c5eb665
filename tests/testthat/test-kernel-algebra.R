x <- kernel_points()

test_that("sums, products, multiples, powers and exp meet the contract", {
  expect_kernel_contract(
    kern_rbf(1) + 3 * kern_linear() + 0.5, x,
    function(x, z) plain_rbf(x, z, 1) + 3 * sum(x * z) + 0.5
  )
  expect_kernel_contract(
    kern_rbf(1:3) * (kern_linear() + kern_rbf(2)) * 2, x,
    function(x, z) 2 * plain_rbf(x, z, 1:3) * (sum(x * z) + plain_rbf(x, z, 2))
  )
  expect_kernel_contract(
    (kern_rbf(1) + kern_linear(0.2))^3, x,
    function(x, z) (plain_rbf(x, z, 1) + 0.2 * sum(x * z))^3
  )
  expect_kernel_contract(
    exp(kern_linear(0.3)), x, function(x, z) exp(0.3 * sum(x * z))
  )
})

test_that("modulating, warping and normalising meet the contract", {
  expect_kernel_contract(
    kern_modulate(kern_rbf(1), function(x) x - 1, columns = "b"), x,
    function(x, z) (x[2] - 1) * plain_rbf(x, z, 1) * (z[2] - 1)
  )
  expect_kernel_contract(
    kern_warp(kern_rbf(1:2), function(x) cbind(exp(x[, 1]), x[, 2] * x[, 3])),
    x,
    function(x, z) {
      plain_rbf(c(exp(x[1]), x[2] * x[3]), c(exp(z[1]), z[2] * z[3]), 1:2)
    }
  )
  expect_kernel_contract(
    kern_normalize(kern_polynomial(2, 0.5) + kern_rbf(1)), x,
    normalized(function(x, z) (sum(x * z) + 0.5)^2 + plain_rbf(x, z, 1))
  )
  expect_equal(
    kernel_matrix(kern_normalize(kern_linear()), c(0, 2)), diag(c(0, 1))
  )
})

test_that("a warp may change the kind of its inputs", {
  words <- c("Ab", "aB", "abc", "BCD")
  expect_kernel_contract(
    kern_warp(kern_rbf(1), nchar), words,
    function(x, z) plain_rbf(nchar(x), nchar(z), 1)
  )
  expect_equal(
    kernel_matrix(kern_warp(kern_string(2), tolower), words, words[3]),
    kernel_matrix(kern_string(2), tolower(words), "abc")
  )
})

test_that("a Gaussian kernel can be built from the rules", {
  built <- kern_modulate(exp(kern_linear()), function(x) exp(-rowSums(x^2) / 2))
  expect_equal(kernel_matrix(built, x), kernel_matrix(kern_rbf(1), x))
})

test_that("a composed kernel prints as the code that makes it", {
  codes <- c(
    "kern_rbf(lengthscale = 2) + 3 * kern_linear(columns = c(\"a\", \"b\"))",
    "(kern_rbf(ard = TRUE) + 1) * kern_periodic(period = 12)",
    "exp((2 * kern_linear())^2 + kern_normalize(kern_spline()))",
    "(kern_matern(nu = 1.5, variance = 4)^2)^3"
  )
  for (code in codes) expect_identical(format(eval(str2lang(code))), code)
  expect_output(
    print(kern_warp(kern_rbf(), log) + kern_linear()),
    paste0(
      "kern_warp(kern_rbf(), f = <function>) +\n  kern_linear()\n",
      "Learned: rbf.lengthscale, linear.variance"
    ),
    fixed = TRUE
  )
})

test_that("what would not give a kernel is refused", {
  k <- kern_rbf(1)
  calls <- alist(
    k - k, -k, k / k, -1 * k, k * 1:2, k + "a", k^0.5, 2^k, k == k, log(k),
    k + basis_linear(), kern_normalize(1), kern_warp(k, "log")
  )
  for (call in calls) {
    expect_error(eval(call), class = "bayeskern_error_argument")
  }
  expect_error(
    kernel_matrix(kern_normalize(kern_sigmoid(1, -1)), 0:1), "at least 0",
    class = "bayeskern_error_numerical"
  )
})

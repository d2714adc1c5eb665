x <- kernel_points()

test_that("stationary kernels meet the contract, with and without ARD", {
  profiles <- list(
    list(kern_rbf, list(), function(r) exp(-r^2 / 2)),
    list(kern_exponential, list(), function(r) exp(-r)),
    list(kern_matern, list(nu = 0.5), function(r) exp(-r)),
    list(kern_matern, list(nu = 1.5), function(r) {
      (1 + sqrt(3) * r) * exp(-sqrt(3) * r)
    }),
    list(kern_matern, list(), function(r) {
      (1 + sqrt(5) * r + 5 * r^2 / 3) * exp(-sqrt(5) * r)
    }),
    list(kern_rational_quadratic, list(shape = 0.7), function(r) {
      (1 + r^2 / 1.4)^-0.7
    })
  )
  for (profile in profiles) {
    for (scales in list(1.3, c(0.8, 2, 5))) {
      kernel <- do.call(profile[[1]], c(list(scales, 2.5), profile[[2]]))
      expect_kernel_contract(kernel, x, function(x, z) {
        2.5 * profile[[3]](sqrt(sum(((x - z) / scales)^2)))
      })
    }
  }
})

test_that("the periodic kernel meets the contract", {
  for (scales in list(1.3, c(0.8, 2, 5))) {
    kernel <- kern_periodic(scales, 2.5, period = 1.7)
    expect_kernel_contract(kernel, x, function(x, z) {
      2.5 * prod(exp(-2 * sin(pi * abs(x - z) / 1.7)^2 / scales^2))
    })
  }
})

test_that("inner product kernels meet the contract", {
  expect_kernel_contract(kern_linear(2), x, function(x, z) 2 * sum(x * z))
  expect_kernel_contract(kern_constant(2), x, function(x, z) 2)
  form <- crossprod(rbind(1:3, c(0, -1, 4)))
  expect_kernel_contract(kern_linear(A = form), x, function(x, z) {
    drop(x %*% form %*% z)
  })
  expect_kernel_contract(kern_polynomial(5, 0.4, 2), x, function(x, z) {
    2 * (sum(x * z) + 0.4)^5
  })
  expect_kernel_contract(
    kern_sigmoid(0.3, -0.5, 2), x,
    function(x, z) 2 * tanh(0.3 * sum(x * z) - 0.5),
    valid = FALSE
  )
  expect_kernel_contract(kern_spline(2), abs(x), function(x, z) {
    m <- pmin(x, z)
    2 * prod(1 + x * z + x * z * m - (x + z) * m^2 / 2 + m^3 / 3)
  })
})

test_that("numeric kernels agree with kernlab's", {
  skip_if_not_installed("kernlab")
  pairs <- list(
    list(kern_rbf(2), kernlab::rbfdot(1 / 8)),
    list(kern_exponential(2), kernlab::laplacedot(1 / 2)),
    list(kern_linear(), kernlab::vanilladot()),
    list(kern_polynomial(3, 0.5), kernlab::polydot(3, 1, 0.5)),
    list(kern_sigmoid(0.2, -1), kernlab::tanhdot(0.2, -1))
  )
  z <- x[1:4, ] + 0.3
  for (pair in pairs) {
    expected <- kernlab::kernelMatrix(pair[[2]], rbind(x[-9, ], z))[1:8, 9:12]
    expect_equal(
      kernel_matrix(pair[[1]], x[-9, ], z), expected, ignore_attr = TRUE
    )
    expect_equal(
      kernel_matrix(kern_function(pair[[2]]), x[-9, ], z), expected,
      ignore_attr = TRUE
    )
  }
})

test_that("close points far from the origin keep their distance", {
  near <- cbind(c(0, 1, 3), c(2, 0, 1)) / 1024
  kernels <- list(
    kern_rbf(0.001), kern_exponential(c(0.001, 0.003)), kern_matern(0.001),
    kern_rational_quadratic(0.001, shape = 2), kern_periodic(1, period = 0.007)
  )
  for (kernel in kernels) {
    expect_equal(
      kernel_matrix(kernel, near + 2^30), kernel_matrix(kernel, near),
      tolerance = 1e-13
    )
  }
})

test_that("extreme lengthscales give the limits", {
  for (maker in list(kern_rbf, kern_exponential, kern_matern)) {
    expect_equal(kernel_matrix(maker(1e-200), 1:3), diag(3))
    expect_equal(kernel_matrix(maker(1e200), 1:3), matrix(1, 3, 3))
  }
})

test_that("a period stays in the data's units", {
  days <- data.frame(day = as.Date("2020-01-01") + seq(0, 90, by = 1.3))
  days$y <- sin(2 * pi * as.numeric(days$day) / 7) + cos(1:70 * 50) / 50
  fit <- rvm(y ~ day, days, kernel = kern_periodic(1, period = 7))
  later <- data.frame(day = days$day + 7000)
  expect_equal(predict(fit, later), unname(fitted(fit)))
  expect_lt(sigma(fit), 0.05)
  expect_identical(hyperparameters(fit)[["period"]], 7)
})

test_that("a bad parameter is named", {
  calls <- alist(
    lengthscale = kern_rbf(-1), variance = kern_linear(0),
    ard = kern_rbf(ard = 1),
    nu = kern_matern(nu = 2), shape = kern_rational_quadratic(shape = "a"),
    period = kern_periodic(period = 1:2), degree = kern_polynomial(1.5),
    offset = kern_polynomial(offset = -1), slope = kern_sigmoid(NA),
    offset = kern_sigmoid(offset = Inf), columns = kern_rbf(columns = 0),
    A = kern_linear(A = diag(c(1, -1))),
    A = kernel_matrix(kern_linear(A = diag(2)), x),
    lengthscale = kernel_matrix(kern_rbf(1:2), x),
    period = kernel_matrix(kern_periodic(1), x)
  )
  for (place in seq_along(calls)) {
    expect_error(
      eval(calls[[place]]), names(calls)[place],
      class = "bayeskern_error_argument"
    )
  }
})
